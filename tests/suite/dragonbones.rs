//! DragonBones files, against poses worked out by hand from the format's description.

use std::time::Duration;

use kineograph::glam::Vec2;
use kineograph::{Atlas, Camera, Filter, Import, Puppet, Repeat, Result, Sheet, Timing};
use serde_json::{Value, json};

use crate::dragonbones_file::{atlas, files, skeleton};
use crate::files::assert_complains;
use crate::skeletons::{assert_at, assert_points};
use crate::support::*;

fn decode(files: &[(&str, Vec<u8>)]) -> Result<Sheet> {
    kineograph::decode(&files.iter().map(|(name, bytes)| (*name, bytes.as_slice())).collect::<Vec<_>>())
}

/// The sample with the value at each JSON pointer replaced or added.
fn changed(changes: &[(&str, Value)]) -> Result<Sheet> {
    let mut root = skeleton();
    for (pointer, value) in changes {
        let pointer = pointer.replace('~', "/armature/0");
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        match root.pointer_mut(parent).unwrap() {
            Value::Array(items) => items[key.parse::<usize>().unwrap()] = value.clone(),
            object => object[key] = value.clone(),
        }
    }
    decode(&files(&root, &atlas()))
}

fn at(sheet: &Sheet, motion: &str, milliseconds: u32) -> Puppet {
    let mut puppet = Puppet::new(Atlas::new().add(sheet.clone()).unwrap().skeleton("arm").unwrap());
    puppet.play(motion, Duration::ZERO).unwrap();
    puppet.advance(MS * milliseconds);
    puppet
}

/// The forearm's angle in degrees at these times, with this timeline for it.
fn angles<const N: usize>(timeline: Value, times: [u32; N]) -> [i32; N] {
    let sheet = changed(&[("~/animation/0/bone/0", timeline)]).unwrap();
    let direction = |time| at(&sheet, "swing", time).bone("lower").unwrap().transform_vector2(Vec2::X);
    times.map(|time| direction(time).to_angle().to_degrees().round() as i32)
}

#[test]
fn textures_become_frames_and_animations_keep_their_timing_and_events() {
    let mut sheet = changed(&[]).unwrap();
    assert_eq!((sheet.format().name(), sheet.warnings()), ("dragonbones", &[][..]));
    let frames: Vec<_> = sheet.frames().iter().map(|frame| letters(&frame.image).join("|")).collect();
    assert_eq!(frames, ["    | BW |    ", "R|G"]);
    let lengths = |sheet: &Sheet| -> Vec<_> {
        let motions = sheet.skeletons().flat_map(|(_, skeleton)| skeleton.motions());
        motions.map(|(name, clip)| (name.to_owned(), clip.length().as_millis(), clip.repeat())).collect()
    };
    let expected = [
        ("swing", 1000, Repeat::Forever),
        ("reach", 800, Repeat::Times(2)),
        ("dark", 50, Repeat::ONCE),
        ("flash", 1000, Repeat::ONCE),
    ];
    assert_eq!(lengths(&sheet), expected.map(|(name, length, repeat)| (name.to_owned(), length, repeat)));
    let puppet = at(&sheet, "swing", 0);
    let markers: Vec<_> = puppet.player().clip().markers().iter().map(|(frame, name)| (*frame, &**name)).collect();
    assert_eq!(markers, [(3, "creak"), (3, "step")]);
    sheet.set_timing(Timing::Rate(50.0)).unwrap();
    assert_eq!(lengths(&sheet)[0].1, 200);
}

#[test]
fn images_meshes_and_weights_are_placed() {
    let sheet = changed(&[]).unwrap();
    let rest = at(&sheet, "swing", 0);
    assert_points(&rest.vertices("bar").unwrap(), &[(102.0, 48.5), (106.0, 48.5), (106.0, 51.5), (102.0, 51.5)]);
    // The forearm points down, and the second vertex of the cloth has gone 10 along the forearm's y.
    let mut bent = at(&sheet, "swing", 500);
    assert_points(&bent.vertices("bar").unwrap(), &[(100.0, 48.0), (101.0, 48.0), (101.0, 50.0), (100.0, 50.0)]);
    assert_points(&bent.vertices("cloth").unwrap(), &[(130.0, 50.0), (120.0, 60.0), (120.0, 50.0)]);
    // Seen from the forearm, the last two vertices are (5, 0) and (-5, 10).
    assert_points(&bent.vertices("sleeve").unwrap(), &[(105.0, 50.0), (122.5, 52.5), (120.0, 45.0)]);
    bent.show("cloth", Some("copy")).unwrap();
    assert_points(&bent.vertices("cloth").unwrap(), &[(130.0, 50.0), (120.0, 60.0), (120.0, 50.0)]);
}

#[test]
fn an_atlas_at_half_scale_draws_at_full_size() {
    let mut small = atlas();
    small["scale"] = json!(0.5);
    let corners = at(&decode(&files(&skeleton(), &small)).unwrap(), "swing", 0).vertices("bar").unwrap();
    assert_points(&[corners[0], corners[2]], &[(100.0, 47.0), (108.0, 53.0)]);
}

#[test]
fn a_mesh_over_a_trimmed_texture_spans_what_was_kept() {
    let square = json!({"type": "mesh", "name": "bar", "vertices": [-100, -50, -96, -50, -100, -49, -96, -49],
        "uvs": [0, 0, 1, 0, 0, 1, 1, 1], "triangles": [0, 1, 2, 2, 1, 3]});
    let sheet = changed(&[("~/skin/0/slot/0/display/0", square)]).unwrap();
    let seen = render(4, 1, |cx| {
        let mut puppet = Puppet::new(cx.atlas.add(sheet).unwrap().skeleton("arm").unwrap());
        puppet.play("reach", Duration::ZERO).unwrap();
        puppet.reach("ik", Vec2::new(500.0, 50.0), 1.0).unwrap();
        move |canvas| canvas.view(&Camera::default()).filter(Filter::Nearest).draw(&puppet)
    });
    assert_eq!(letters(&seen), ["BBWW"]);
}

#[test]
fn keys_start_nested_animations_and_drive_constraints() {
    let sheet = changed(&[]).unwrap();
    assert!(at(&sheet, "swing", 199).nested("lamp").is_err());
    let puppet = at(&sheet, "swing", 650);
    let lamp = puppet.nested("lamp").unwrap();
    assert_eq!((lamp.motion(), lamp.player().index()), ("flash", 9));
    // A 3-4-5 triangle.
    assert_at(&at(&sheet, "reach", 0), "lower", 118.0, 26.0);
    assert_at(&at(&sheet, "reach", 200), "lower", 118.0, 74.0);
}

#[test]
fn tweens_step_ease_wrap_and_count_their_turns() {
    let tween = |mut first: Value, to: i32| {
        first["duration"] = json!(8);
        json!({"name": "lower", "rotateFrame": [first, {"rotate": to}]})
    };
    let quarters = [200, 400, 600, 800];
    assert_eq!(angles(tween(json!({}), 80), quarters), [0, 0, 0, 80]);
    assert_eq!(angles(tween(json!({"tweenEasing": null}), 80), quarters), [0, 0, 0, 80]);
    assert_eq!(angles(tween(json!({"tweenEasing": "NaN"}), 80), quarters), [0, 0, 0, 80]);
    assert_eq!(angles(tween(json!({"tweenEasing": 0}), 80), quarters), [20, 40, 60, 80]);
    assert_eq!(angles(tween(json!({"tweenEasing": -1}), 80), quarters), [5, 20, 45, 80]);
    assert_eq!(angles(tween(json!({"tweenEasing": 1}), 80), quarters), [35, 60, 75, 80]);
    assert_eq!(angles(tween(json!({"tweenEasing": 2}), 80), quarters), [12, 40, 68, 80]);
    // Two straight pieces, which meet at (0.5, 0.9).
    let bent = json!({"curve": [0.1, 0.18, 0.4, 0.72, 0.5, 0.9, 0.6, 0.92, 0.9, 0.98]});
    assert_eq!(angles(tween(bent, 100), quarters), [45, 90, 95, 100]);
    assert_eq!(angles(tween(json!({"tweenEasing": 0, "rotate": 170}), -150), [400]), [-170]);
    assert_eq!(angles(tween(json!({"tweenEasing": 0, "clockwise": -1}), 80), [200]), [-70]);
    assert_eq!(angles(tween(json!({"tweenEasing": 0, "clockwise": 2}), 80), [200]), [110]);
    let sample = skeleton()["armature"][0]["animation"][0]["bone"][0].take();
    assert_eq!(angles(sample, [250, 750, 1100]), [45, 45, 18]);
}

#[test]
fn the_combined_frames_of_5_0_give_the_same_poses() {
    let last = json!({"duration": 0, "transform": {"x": 8, "skX": 90, "skY": 90, "scX": 3}, "event": "end"});
    let sheet = changed(&[
        ("/version", json!("5.0")),
        ("~/animation/0/bone/0", json!({"name": "lower", "frame": [{"duration": 10, "tweenEasing": 0}, last]})),
        ("~/animation/0/slot/0", json!({"name": "bar", "frame": [{"duration": 5}, {"displayIndex": -1}]})),
    ]);
    let puppet = at(&sheet.unwrap(), "swing", 500);
    assert_points(&[puppet.bone("lower").unwrap().transform_point2(Vec2::X)], &[(135.414, 51.414)]);
    assert_eq!((puppet.vertices("bar").unwrap().len(), puppet.player().clip().markers()[2].0), (0, 10));
}

#[test]
fn slots_are_tinted_and_reordered() {
    let over_bar = json!({"name": "turned", "transform": {"x": 3.5, "y": 0.5, "skX": 180, "skY": 180}});
    let colors = |changes: &[(&str, Value)], milliseconds| {
        let fixed = [("~/skin/0/slot/2/display/0", over_bar.clone()), ("~/animation/0/slot/0/displayFrame", json!([]))];
        let moved = [("~/bone/1/transform", json!({"x": -3, "y": 0.5}))];
        let sheet = changed(&[&fixed[..], &moved, changes].concat()).unwrap();
        pixels(&render(2, 1, |cx| {
            let mut puppet = Puppet::new(cx.atlas.add(sheet).unwrap().skeleton("arm").unwrap());
            puppet.advance(MS * milliseconds);
            move |canvas| canvas.view(&Camera::default()).filter(Filter::Nearest).draw(&puppet)
        }))
    };
    assert_eq!(colors(&[], 0), [GREEN, [128, 128, 128, 255]]);
    assert_near(colors(&[], 500)[0], [0, 127, 128, 255]);
    assert_eq!(colors(&[("~/slot/2/color", json!({"gM": 20}))], 0)[0], [0, 51, 0, 255]);
}

#[test]
fn faults_are_errors_or_warnings_that_say_where() {
    let faults: [(&str, Value, &[&str]); 18] = [
        ("~/slot/1/name", json!("bar"), &["more than one slot \"bar\""]),
        ("~/name", json!("n".repeat(257)), &["limit of 256 bytes"]),
        ("~/aabb", (0..65).map(|key| (key.to_string(), json!(0))).collect(), &["65 keys"]),
        ("~/bone/1/parent", json!("lower"), &["armature \"arm\"", "its own ancestor"]),
        ("~/bone/2/parent", json!("nose"), &["bone \"lower\"", "no bone \"nose\""]),
        ("~/ik/0/target", json!("lower"), &["constraint \"ik\"", "moves with the bones"]),
        (
            "/armature/1/skin/0/slot/0/display/0",
            json!({"type": "armature", "name": "arm"}),
            &["\"arm\" is nested in itself"],
        ),
        ("~/skin/0/slot/3/display/0/name", json!("torch"), &["no armature \"torch\""]),
        ("~/skin/0/slot/0/display/0/name", json!("beam"), &["slot \"bar\"", "no texture \"beam\""]),
        ("~/skin/0/slot/1/display/0/triangles/2", json!(3), &["display \"cloth\"", "vertex 3"]),
        ("~/skin/0/slot/1/display/0/uvs", json!([0, 0]), &["3 vertices", "1 \"uvs\""]),
        ("~/skin/0/slot/2/display/0/weights/1", json!(7), &["bone 7", "there are 3"]),
        ("~/skin/0/slot/2/display/0/weights/8", json!(5), &["vertex 2", "cut short"]),
        ("~/animation/0/zOrder/frame/1/zOrder", json!([4, 0]), &["zOrder", "slot 4"]),
        ("~/animation/0/ffd/0/frame/1/offset", json!(6), &["ffd timeline \"cloth\"", "3 vertices"]),
        ("~/animation/0/duration", json!(1_048_577), &["limit of 1048576"]),
        ("~/bone/0/transform/x", json!("left"), &["\"goal\"", "\"x\" is \"left\""]),
        ("/version", json!("2.3"), &["version 2.3"]),
    ];
    for (pointer, value, words) in faults {
        assert_complains(changed(&[(pointer, value)]), &[words, &["arm_ske.json"]].concat());
    }
    let all = files(&skeleton(), &atlas());
    assert_refused(decode(&all[..1]), &["arm_ske.json", "arm_tex.json"]);
    assert_refused(decode(&all[..2]), &["arm_tex.json", "\"arm_tex.png\" is missing"]);
    let mut import = Import::default();
    import.max_bytes = 4000;
    let all: Vec<_> = all.iter().map(|(name, bytes)| (*name, bytes.as_slice())).collect();
    assert_refused(import.decode(&all), &["over the limit"]);
}

#[test]
fn one_bad_entry_costs_neither_the_skeleton_nor_an_animation() {
    let faults = [
        ("~/animation/0/zOrder/frame/1/zOrder", json!([0, 4]), "there are 4 slots"),
        ("~/animation/0/zOrder/frame/1/zOrder", json!([1, -2]), "there are 4 slots"),
        ("~/animation/0/zOrder/frame/1/zOrder", json!([0, 1, 1, 0]), "that place already"),
        ("~/animation/0/ffd/0/frame/1/vertices", json!([20, 0, 0, 9]), "4 numbers after 3"),
        ("~/animation/0/ffd/0/frame/0/curve", json!([0, 0, 0, 0, 1, 1]), "has 6 numbers"),
        ("~/skin/0/slot/2/display/0/weights", json!([1, 1, 1, 0, 1, 1, 1]), "vertex 1 has no bone"),
        ("~/skin/0/slot/2/display/0/weights", json!([1, 1, 1, 1, 1, 1]), "vertex 2 has no bone"),
        ("~/skin/0/slot/2/display/0/bonePose/1", json!(0), "at a scale of 0"),
        ("~/ik/0/target", json!("lower"), "moves with the bones"),
        ("~/bone/1/parent", json!("nose"), "no bone \"nose\""),
        ("~/slot/0/parent", json!("nose"), "no bone \"nose\""),
        ("~/slot/2/name", json!("bar"), "more than one slot"),
    ];
    for (pointer, value, words) in faults {
        let sheet = changed(&[(pointer, value)]).unwrap();
        assert!(sheet.warnings()[0].contains(words), "{words}: {:?}", sheet.warnings());
        let cloth = at(&sheet, "swing", 500).vertices("cloth").unwrap();
        assert_points(&cloth, &[(130.0, 50.0), (120.0, 60.0), (120.0, 50.0)]);
    }
}

#[test]
fn a_slots_own_action_is_for_the_display_that_it_starts_with() {
    let motion = |index: i32| {
        let sheet = changed(&[
            ("~/slot/3/displayIndex", json!(index)),
            ("~/slot/3/actions", json!([{"gotoAndPlay": "flash"}])),
            ("~/animation/0/slot/1/displayFrame", json!([{"value": 0}])),
        ]);
        at(&sheet.unwrap(), "swing", 0).nested("lamp").unwrap().motion().to_owned()
    };
    assert_eq!([motion(0), motion(-1)], ["flash", "dark"]);
}

#[test]
fn what_is_not_supported_is_named_once() {
    let features = [
        ("~/slot/0/blendMode", json!("overlay"), "blend mode \"overlay\""),
        ("~/slot/0/color", json!({"rO": 20}), "adding to a colour"),
        ("~/skin/0/slot/0/display/1", json!({"type": "boundingBox"}), "\"boundingBox\""),
        ("~/bone/0/type", json!("surface"), "\"surface\""),
        ("~/path", json!([{}]), "path constraint"),
        ("~/ik/0/chain", json!(2), "third bone"),
        ("~/animation/0/bone/0/offset", json!(0.5), "\"offset\""),
        ("~/animation/0/frame/1/events/0/ints", json!([3]), "event's data"),
        ("~/animation/0/bone/0/name", json!("gone"), "does not exist"),
        ("~/animation/0/slot/0/name", json!("gone"), "does not exist"),
        ("~/animation/0/ffd/0/name", json!("gone"), "does not exist"),
        ("~/animation/1/ik/0/name", json!("gone"), "does not exist"),
        ("~/animation/0/timeline", json!([{}]), "5.6"),
        ("/version", json!("5.6"), "version 5.6"),
    ];
    for (pointer, value, words) in features {
        let sheet = changed(&[(pointer, value)]).unwrap();
        assert!(matches!(sheet.warnings(), [only] if only.contains(words)), "{words}: {:?}", sheet.warnings());
    }
    let bare = changed(&[("~/skin", json!([{"name": ""}, {"name": "winter"}])), ("~/animation/0/ffd", json!([]))]);
    assert!(bare.unwrap().warnings()[0].contains("any skin but the default"));
    assert!(changed(&[("/name", json!("n".repeat(256))), ("/userData", json!("n".repeat(9999)))]).is_ok());
}

#[test]
fn spine_and_binary_skeletons_say_that_they_are_not_supported() {
    let spine = br#"{"skeleton": {"spine": "4.2"}, "bones": [{"name": "root"}], "slots": []}"#;
    for (name, bytes) in [("hero.json", &spine[..]), ("hero_ske.json", spine), ("hero.skel", b"\x1c\x9b\x07\x044.2")] {
        assert_refused(kineograph::decode(&[(name, bytes)]), &[name, "Spine", "not supported"]);
    }
    assert_refused(kineograph::decode(&[("a_ske.dbbin", b"DBDT\0\0\0\x02")]), &["binary DragonBones", "JSON"]);
}

#[test]
fn files_as_people_have_them_give_the_same_skeleton() {
    fn quoted(value: &Value) -> Value {
        match value {
            Value::Number(number) => json!(format!("{:?}", number.as_f64().unwrap())),
            Value::Array(items) => items.iter().map(quoted).collect(),
            Value::Object(entries) => entries.iter().map(|(key, value)| (key.to_uppercase(), quoted(value))).collect(),
            other => other.clone(),
        }
    }
    let clean = changed(&[]).unwrap();
    let plain = files(&skeleton(), &atlas());
    let mut embedded = skeleton();
    embedded["textureAtlas"] = json!([atlas()]);
    let renamed = |names: [&'static str; 3]| names.into_iter().zip(plain.iter().map(|file| file.1.clone())).collect();
    let utf16 = |json: Value| {
        format!("\u{feff}{json:#}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let variants: [Vec<_>; 9] = [
        files(&quoted(&skeleton()), &quoted(&atlas())),
        vec![("arm_ske.json", utf16(skeleton())), ("arm_tex.json", utf16(atlas())), plain[2].clone()],
        renamed(["ARM_SKE.JSON", "Arm_Tex.json", "ARM_TEX.PNG"]),
        renamed(["hero.txt", "arm_tex.json", "arm_tex.png"]),
        renamed(["手 ske_ske (1).json", "手 ske_tex (1).json", "手 ske_tex (1).png"]),
        renamed(["x_skeleton.json", "x_skeleton_tex.json", "arm_tex.png"]),
        renamed(["x_skeleton.json", "x_texture.json", "arm_tex.png"]),
        renamed(["x_ske.json", "x_tex_0.json", "arm_tex.png"]),
        vec![("arm_ske.json", embedded.to_string().into_bytes()), plain[2].clone()],
    ];
    for variant in variants {
        let sheet = decode(&variant).unwrap();
        assert!(sheet.skeletons().eq(clean.skeletons()) && sheet.frames() == clean.frames(), "{}", variant[0].0);
    }
    let parts = decode(&plain[1..]).unwrap();
    assert!(parts.frames() == clean.frames() && parts.warnings()[0].contains("_ske.json"));
}

#[test]
fn the_program_describes_plays_and_exports_a_skeleton() {
    use crate::program::{assert_fails, capture, kineograph, succeed};
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files(&skeleton(), &atlas()) {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    let run = |arguments: &str| {
        let mut command = kineograph(arguments);
        command.current_dir(folder.path());
        command
    };
    let info: Value = serde_json::from_slice(&succeed(&mut run("info . --json")).stdout).unwrap();
    let clip = |index: usize| ["name", "length_ms", "repeat"].map(|key| info["clips"][index][key].clone());
    assert_eq!(
        json!([clip(0), clip(1), clip(4)]),
        json!([["arm/swing", 1000, null], ["arm/reach", 400, 2], ["all", 200, null]])
    );
    assert_fails(&mut run("info arm_ske.json --clip run"), 1, &["no clip \"run\"", "arm/swing"]);

    let bones = |flags: &str| {
        let seen = capture(&mut run(&format!("play arm_ske.json --no-overlay --size 300x200 {flags}")));
        pixels(&seen).into_iter().filter(|pixel| *pixel == [0x5c, 0xd6, 0xff, 255]).count()
    };
    assert!(bones("") == 0 && bones("--guides --at 0.3") > 100);

    // The lamp's one picture is 4x3, so at twice the size its two pixels are in the middle of 8x8.
    succeed(&mut run("export arm_ske.json --clip flash --scale 2 -o lamp.apng"));
    let baked = kineograph::open(folder.path().join("lamp.apng")).unwrap();
    assert_eq!((baked.frames()[0].image.dimensions(), baked.clip("all").unwrap().length()), ((8, 8), MS * 1000));
    assert!(baked.frames()[0].image[(2, 3)][2] > 200 && baked.frames()[0].image[(0, 0)][3] == 0);
    assert_fails(&mut run("export arm_ske.json -o arm_tex.json --force"), 1, &["arm_tex.json", "input"]);
    std::fs::create_dir(folder.path().join("out")).unwrap();
    std::fs::copy(folder.path().join("arm_tex.png"), folder.path().join("out/0001.png")).unwrap();
    assert_fails(
        &mut run("export arm_ske.json --clip swing --image out/0001.png -o out/ --force"),
        1,
        &["0001.png", "input"],
    );

    assert_fails(&mut run("export arm_ske.json -o one.gif --strict"), 1, &["arm/swing", "--each-clip"]);
    succeed(&mut run("export arm_ske.json -o sheet.json --strict"));
    let packed = kineograph::open(folder.path().join("sheet.json")).unwrap();
    let [swing, reach] = ["arm/swing", "arm/reach"].map(|name| packed.clip(name).unwrap());
    assert_eq!((packed.clips().count(), swing.length(), reach.length()), (5, MS * 1000, MS * 800));
    let canvas = |clip: &kineograph::Clip<usize>| {
        let frame = &packed.frames()[clip.frames()[0]];
        (frame.image.dimensions(), frame.pivot.unwrap())
    };
    assert_eq!(canvas(&swing), canvas(&reach));
}
