//! Godot's `SpriteFrames`, the textures that they show, and the nodes that play them.

use std::fs;

use kineograph::anim::Direction;
use kineograph::glam::vec2;
use kineograph::image::ImageFormat;
use kineograph::{Repeat, Sheet, decode, open};

use crate::atlases::{page, read};
use crate::files::{Tree, assert_warns, clips, encoded, milliseconds, pictures};
use crate::support::{BLUE, assert_refused, pixels, solid};

pub const GODOT_4: &str = r#"[gd_resource type="SpriteFrames" load_steps=4 format=3 uid="uid://b"]

[ext_resource type="Texture2D" uid="uid://a" path="res://page.png" id="1_a"]

[sub_resource type="AtlasTexture" id="AtlasTexture_b"]
atlas = ExtResource("1_a")
region = Rect2(1, 0, 1, 1)

[sub_resource type="AtlasTexture" id="AtlasTexture_g"]
atlas = ExtResource("1_a")
region = Rect2(0, 1, 1, 1)
margin = Rect2(1, 0, 2, 0)

[resource]
animations = [{
"frames": [], "loop": true, "name": &"default", "speed": 5.0
}, {
"frames": [{"duration": 1.0, "texture": SubResource("AtlasTexture_g")}, {"duration": 2.5, "texture": SubResource("AtlasTexture_b")}],
"loop": false, "name": &"hit", "speed": 10.0
}, {
"frames": [{"duration": 1.0, "texture": SubResource("AtlasTexture_b")}, {"duration": 1.0, "texture": null}],
"loop": true, "name": &"blink", "speed": 4.0
}]
"#;

pub const GODOT_3: &str = r#"[gd_scene load_steps=4 format=2]

[ext_resource path="res://page.png" type="Texture" id=1]

[sub_resource type="AtlasTexture" id=1]
flags = 4
atlas = ExtResource( 1 )
region = Rect2( 1, 1, 1, 1 )

[sub_resource type="SpriteFrames" id=2]
animations = [ {
"frames": [ SubResource( 1 ), ExtResource( 1 ) ],
"loop": true,
"name": "run",
"speed": 8.0
} ]

[node name="Hero" type="AnimatedSprite"]
frames = SubResource( 2 )
"#;

#[test]
fn godot_4_has_regions_margins_speeds_and_durations() {
    let sheet = read(GODOT_4).unwrap();
    assert_eq!((sheet.format().name(), sheet.warnings()), ("godot", &[][..]));
    assert_eq!(
        (pictures(&sheet).join("|"), clips(&sheet)),
        (" G |B| ".into(), "all [0, 1, 2], hit [0, 1], blink [1, 2]".into())
    );
    assert_eq!((milliseconds(&sheet, "hit"), milliseconds(&sheet, "blink")), (vec![100, 250], vec![250, 250]));
    assert_eq!(["hit", "blink"].map(|name| sheet.clip(name).unwrap().repeat()), [Repeat::ONCE, Repeat::Forever]);
}

#[test]
fn godot_3_lists_textures_and_has_numbers_as_ids() {
    let sheet = read(GODOT_3).unwrap();
    assert_eq!((pictures(&sheet).join("|"), milliseconds(&sheet, "run")), ("W|RB/GW".into(), vec![125, 125]));
}

#[test]
fn a_godot_scene_finds_its_resources_from_the_project_s_root() {
    let project = Tree::new();
    let nodes = "[ext_resource path=\"res://art/bat.tres\" type=\"SpriteFrames\" id=2]\n[sub_resource type=\"Atlas";
    let text = GODOT_3.replace("[sub_resource type=\"Atlas", nodes)
        + "[node name=\"Bat\" parent=\".\"]\nframes = ExtResource( 2 )\n";
    let scene = project.write("scenes/level/hero.tscn", text.as_bytes());
    project.write("art/bat.tres", GODOT_4.as_bytes());
    project.write("page.png", page());
    let expected = "all [0, 1, 2, 3, 4], Bat/hit [0, 1], Bat/blink [1, 2], Hero/run [3, 4]";
    assert_eq!(clips(&open(&scene).unwrap()), expected);
    // With a project file, a nearer image of the same path is not taken.
    project.write("project.godot", b"");
    project.write("scenes/page.png", b"not this one");
    let sheet = open(&scene).unwrap();
    assert_eq!((&*clips(&sheet), sheet.warnings()), (expected, &[][..]));
}

#[test]
fn a_missing_godot_texture_costs_only_its_frames() {
    let text = GODOT_3.replace("ExtResource( 1 ) ]", "ExtResource( 2 ) ]");
    let text = text.replace(
        "[sub_resource type=\"Atlas",
        "[ext_resource path=\"res://gone.png\" id=2]\n[sub_resource type=\"Atlas",
    );
    let sheet = read(&text).unwrap();
    assert_eq!(pictures(&sheet), ["W", " "]);
    assert_warns(&sheet, &["res://gone.png"]);
    assert_refused(decode(&[("a.tscn", text.as_bytes())]), &["a.tscn", "res://page.png"]);
    assert_refused(decode(&[("a.tscn", b"[gd_scene format=3]\n[node name=\"A\"]\n")]), &["no SpriteFrames"]);
}

/// A scene whose one node has `settings`, and shows the resource `top` and then the page. Each of `resources` is a
/// type, an id and properties.
fn scene(resources: &[(&str, &str, &str)], settings: &str) -> String {
    let mut text =
        "[gd_scene format=3]\n[ext_resource type=\"Texture2D\" path=\"res://page.png\" id=\"p\"]\n".to_owned();
    for (class, id, properties) in resources {
        text += &format!("[sub_resource type=\"{class}\" id=\"{id}\"]\n{properties}\n");
    }
    text + r#"[sub_resource type="SpriteFrames" id="frames"]
animations = [{"frames": [{"duration": 1.0, "texture": SubResource("top")}, {"duration": 1.0, "texture": ExtResource("p")}],
"loop": true, "name": &"run", "speed": 10.0}]
[node name="Hero" type="AnimatedSprite2D"]
sprite_frames = SubResource("frames")
"# + settings
}

const TOP_ROW: (&str, &str, &str) = ("AtlasTexture", "top", "atlas = ExtResource(\"p\")\nregion = Rect2(0, 0, 2, 1)");
const TRIMMED: (&str, &str, &str) =
    ("AtlasTexture", "trimmed", "atlas = ExtResource(\"p\")\nregion = Rect2(0, 0, 2, 1)\nmargin = Rect2(3, 0, 3, 0)");
const CUT_AGAIN: (&str, &str, &str) =
    ("AtlasTexture", "top", "atlas = SubResource(\"trimmed\")\nregion = Rect2(1, 0, 3, 1)");
const IMAGE: [(&str, &str, &str); 2] = [
    (
        "Image",
        "pixels",
        r#"data = {"data": PackedByteArray(0, 255, 0, 0, 0, 255), "format": "RGB8", "height": 1, "mipmaps": false, "width": 2}"#,
    ),
    ("ImageTexture", "top", "image = SubResource(\"pixels\")"),
];
const GRADIENT: [(&str, &str, &str); 2] = [
    ("Gradient", "ramp", "colors = PackedColorArray(1, 0, 0, 1, 0, 0, 1, 1)"),
    ("GradientTexture1D", "top", "gradient = SubResource(\"ramp\")\nwidth = 3"),
];

pub fn samples() -> Vec<Vec<u8>> {
    let settings = "flip_h = true\noffset = Vector2(1, 2)\nspeed_scale = 2.0\nmodulate = Color(1, 1, 0, 1)";
    let scenes =
        [scene(&[TRIMMED, CUT_AGAIN], settings), scene(&IMAGE, ""), scene(&GRADIENT, "scale = Vector2(-1, 1)")];
    [GODOT_4.to_owned(), GODOT_3.to_owned()].into_iter().chain(scenes).map(String::into_bytes).collect()
}

#[track_caller]
fn clean(text: &str) -> Sheet {
    let sheet = read(text).unwrap();
    assert_eq!(sheet.warnings(), [""; 0]);
    sheet
}

#[test]
fn each_kind_of_texture_shows_its_picture() {
    let canvas = ("CanvasTexture", "top", "diffuse_texture = SubResource(\"trimmed\")");
    // A 1x1 white PNG, after Godot's header of 20 bytes, the file's length and a tag.
    let png = [b"PNG ".to_vec(), encoded(solid(1, 1, [255; 4]), ImageFormat::Png)].concat();
    let stored = [vec![0; 20], (png.len() as u32).to_le_bytes().to_vec(), png].concat();
    let portable = format!("_data = PackedByteArray({})", format!("{stored:?}").trim_matches(['[', ']']));
    for (resources, expected) in [
        (&[TRIMMED, CUT_AGAIN][..], "  R"),
        (&[TRIMMED, canvas], "   RB"),
        (&IMAGE, "GB"),
        (&[("PortableCompressedTexture2D", "top", &portable)], "W"),
        (&[("PlaceholderTexture2D", "top", "size = Vector2(2, 1)")], "  "),
    ] {
        assert_eq!(pictures(&clean(&scene(resources, "")))[0], expected, "{resources:?}");
    }
    let ramp = pixels(&clean(&scene(&GRADIENT, "")).frames()[0].image);
    assert_eq!(ramp, [[255, 0, 0, 255], [128, 0, 128, 255], [0, 0, 255, 255]]);
}

#[test]
fn a_texture_that_only_godot_can_draw_is_named() {
    assert_warns(&read(scene(&[("NoiseTexture2D", "top", "")], "")).unwrap(), &["NoiseTexture2D", "transparent"]);
    let endless = ("AtlasTexture", "top", "atlas = SubResource(\"top\")");
    assert_warns(&read(scene(&[endless], "")).unwrap(), &["cut from itself"]);
}

#[test]
fn a_node_s_speed_scale_is_its_timing() {
    assert_eq!(milliseconds(&clean(&scene(&[TOP_ROW], "speed_scale = 2.0")), "run"), [50, 50]);
    let backwards = clean(&scene(&[TOP_ROW], "speed_scale = -0.5"));
    assert_eq!(milliseconds(&backwards, "run"), [200, 200]);
    assert_eq!(backwards.clip("run").unwrap().direction(), Direction::Reverse);
}

#[test]
fn a_node_s_flips_and_colour_are_its_pixels() {
    for (settings, expected) in [
        ("flip_h = true", "BR/WG"),
        ("flip_v = true", "GW/RB"),
        ("scale = Vector2(-2, 2)", "BR/WG"),
        ("scale = Vector2(-1, 1)\nflip_h = true", "RB/GW"),
        ("modulate = Color(1, 0, 0, 1)", "R./.R"),
    ] {
        assert_eq!(pictures(&clean(&scene(&[TOP_ROW], settings)))[1], expected, "{settings}");
    }
    let margin = ("CanvasTexture", "top", "diffuse_texture = SubResource(\"trimmed\")");
    assert_eq!(pictures(&clean(&scene(&[TRIMMED, margin], "flip_h = true")))[0], "BR   ");
    assert_warns(&read(scene(&[TOP_ROW], "rotation = 0.5")).unwrap(), &["Hero", "rotation"]);
}

#[test]
fn a_node_s_origin_is_its_pivot() {
    for (settings, expected) in [
        ("", None),
        ("offset = Vector2(0, -1)", Some(vec2(1.0, 2.0))),
        ("centered = false", Some(vec2(0.0, 0.0))),
        ("centered = false\noffset = Vector2(-3, 1)\nflip_h = true", Some(vec2(3.0, -1.0))),
    ] {
        assert_eq!(clean(&scene(&[TOP_ROW], settings)).frames()[1].pivot, expected, "{settings}");
    }
}

#[test]
fn a_picture_that_has_moved_is_found_by_its_uid() {
    let project = Tree::new();
    project.write("project.godot", "");
    let frames = project.write("hero.tres", GODOT_4);
    project.write("art/moved.png", page());
    project.write("art/moved.png.import", "[remap]\n\nimporter=\"texture\"\nuid=\"uid://a\"\n");
    let expected = pictures(&read(GODOT_4).unwrap());
    assert_eq!(pictures(&open(&frames).unwrap()), expected);
    // Another picture has taken its old name.
    project.write("page.png", encoded(solid(2, 2, BLUE), ImageFormat::Png));
    project.write("page.png.import", "[remap]\nuid=\"uid://other\"\n");
    let sheet = open(&frames).unwrap();
    assert_eq!((pictures(&sheet), sheet.warnings()), (expected, &[][..]));
    fs::remove_file(project.path("art/moved.png.import")).unwrap();
    assert_eq!(pictures(&open(&frames).unwrap())[1], "B");
}

#[test]
fn a_scene_that_inherits_a_sprite_overrides_its_settings() {
    let base = scene(&[TOP_ROW], "speed_scale = 2.0\nflip_v = true");
    let derived = "[gd_scene format=3]\n[ext_resource type=\"PackedScene\" path=\"res://base.tscn\" id=\"1\"]\n\
        [node name=\"Boss\" instance=ExtResource(\"1\")]\nspeed_scale = 0.5\n";
    let files = [("boss.tscn", derived.as_bytes()), ("base.tscn", base.as_bytes()), ("page.png", &page())];
    let project = Tree::new();
    for (name, bytes) in files {
        project.write(name, bytes);
    }
    let sheet = open(project.path("boss.tscn")).unwrap();
    assert_eq!((milliseconds(&sheet, "run"), &*pictures(&sheet)[1]), (vec![200, 200], "GW/RB"));
}

#[test]
fn nodes_of_one_name_go_by_their_paths() {
    let mut text = scene(&[TOP_ROW], "");
    text.truncate(text.find("[node").unwrap());
    text += "[node name=\"Level\" type=\"Node2D\"]\n";
    for (owner, speed) in [("Scout", 1), ("Mage", 2)] {
        text += &format!(
            "[node name=\"{owner}\" type=\"Node2D\" parent=\".\"]\n\
             [node name=\"Body\" type=\"AnimatedSprite2D\" parent=\"{owner}\"]\n\
             sprite_frames = SubResource(\"frames\")\nspeed_scale = {speed}\n"
        );
    }
    assert_eq!(clips(&clean(&text)), "all [0, 1], Scout/Body/run [0, 1], Mage/Body/run [0, 1]");
}
