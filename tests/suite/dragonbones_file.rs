//! A small DragonBones export, which has one of nearly everything.

use std::io::Cursor;

use kineograph::image::ImageFormat;
use serde_json::{Value, json};

use crate::support::*;

/// The arm points along x, from (100, 50), with a joint after 30 and a length of 70.
pub fn skeleton() -> Value {
    let triangle = json!({
        "type": "mesh", "name": "cloth", "path": "bar",
        "vertices": [0, 0, 10, 0, 0, 10], "uvs": [0, 0, 1, 0, 0, 1], "triangles": [0, 1, 2],
    });
    let mut sleeve = triangle.clone();
    // It was bound 5 further right than its vertices say, to bones at 0 and 10.
    sleeve["weights"] = json!([1, 1, 1.0, 2, 1, 0.5, 2, 0.5, 1, 2, 1.0]);
    sleeve["slotPose"] = json!([1, 0, 0, 1, 5, 0]);
    sleeve["bonePose"] = json!([1, 1, 0, 0, 1, 0, 0, 2, 1, 0, 0, 1, 10, 0]);
    json!({"name": "arm", "version": "5.5", "frameRate": 10, "armature": [
        {
            "name": "arm",
            "bone": [
                {"name": "goal", "transform": {"x": 170, "y": 50}},
                {"name": "upper", "length": 30, "transform": {"x": 100, "y": 50}},
                {"name": "lower", "parent": "upper", "length": 40, "transform": {"x": 30}},
            ],
            "slot": [
                {"name": "bar", "parent": "upper"},
                {"name": "cloth", "parent": "lower", "blendMode": "add"},
                {"name": "sleeve", "parent": "upper"},
                {"name": "lamp", "parent": "lower", "displayIndex": -1},
            ],
            "ik": [{"name": "ik", "bone": "lower", "target": "goal", "chain": 1, "weight": 0}],
            "skin": [{"slot": [
                {"name": "bar", "display": [{"name": "bar", "transform": {"x": 4}}, {"name": "turned", "pivot": {"x": 0, "y": 1}}]},
                {"name": "cloth", "display": [triangle, {"type": "mesh", "name": "copy", "path": "bar", "share": "cloth"}]},
                {"name": "sleeve", "display": [sleeve]},
                {"name": "lamp", "display": [{"type": "armature", "name": "lamp"}]},
            ]}],
            "animation": [
                {
                    "name": "swing", "duration": 10, "playTimes": 0,
                    "frame": [{"duration": 3}, {"duration": 7, "events": [{"name": "step"}], "sound": "creak"}],
                    "bone": [{"name": "lower", "rotateFrame": [
                        {"duration": 5, "tweenEasing": 0}, {"duration": 5, "tweenEasing": 0, "rotate": 90},
                    ]}],
                    "slot": [
                        {"name": "bar", "displayFrame": [{"duration": 5}, {"value": 1}], "colorFrame": [{"value": {"aM": 50}}]},
                        {"name": "lamp", "displayFrame": [{"duration": 2, "value": -1}, {"actions": [{"gotoAndPlay": "flash"}]}]},
                    ],
                    "ffd": [{"name": "cloth", "slot": "cloth", "frame": [
                        {"duration": 10, "curve": [0.25, 0.25, 0.75, 0.75]}, {"duration": 0, "offset": 3, "vertices": [20]},
                    ]}],
                    "zOrder": {"frame": [{"duration": 5}, {"zOrder": [0, 3]}]},
                },
                {
                    "name": "reach", "duration": 4, "playTimes": 2,
                    "bone": [{"name": "goal", "translateFrame": [{"x": -20}]}],
                    "ik": [{"name": "ik", "frame": [{"duration": 2}, {"bendPositive": false}]}],
                },
            ],
        },
        {
            "name": "lamp", "frameRate": 20,
            "bone": [{"name": "root"}],
            "slot": [{"name": "glow", "parent": "root"}],
            "skin": [{"slot": [{"name": "glow", "display": [{"name": "bar"}]}]}],
            "animation": [{"name": "dark"}, {"name": "flash", "duration": 20}],
        },
    ]})
}

/// `bar` is two pixels in the middle of a frame of 4x3, and `turned` is red above green.
pub fn atlas() -> Value {
    json!({"name": "arm", "imagePath": "arm_tex.png", "width": 4, "height": 1, "SubTexture": [
        {"name": "bar", "x": 0, "y": 0, "width": 2, "height": 1, "frameX": -1, "frameY": -1, "frameWidth": 4, "frameHeight": 3},
        {"name": "turned", "x": 2, "y": 0, "width": 2, "height": 1, "rotated": true},
    ]})
}

/// The three files, by name.
pub fn files(skeleton: &Value, atlas: &Value) -> Vec<(&'static str, Vec<u8>)> {
    let mut page = Cursor::new(Vec::new());
    image(4, &[BLUE, WHITE, GREEN, RED]).write_to(&mut page, ImageFormat::Png).unwrap();
    let text = |json: &Value| json.to_string().into_bytes();
    vec![("arm_ske.json", text(skeleton)), ("arm_tex.json", text(atlas)), ("arm_tex.png", page.into_inner())]
}
