//! Godot's `AnimationPlayer` and Unity's `.anim`.

use kineograph::{Repeat, Result, Sheet, decode, open};

use crate::files::{Tree, assert_complains, assert_warns, clips, milliseconds};
use crate::projects::{png, story};
use crate::support::*;

fn track(number: usize, path: &str, times: &str, values: &str, update: u32) -> String {
    let kind = if path.contains(':') { "value" } else { "method" };
    format!(
        "tracks/{number}/type = \"{kind}\"\ntracks/{number}/path = NodePath(\"{path}\")\ntracks/{number}/interp = 1\n\
         tracks/{number}/keys = {{\n\"times\": PackedFloat32Array({times}),\n\"update\": {update},\n\"values\": [{values}]\n}}\n"
    )
}

/// A scene of Godot 4 whose animation `go` has these properties, and whose sprite these.
fn scene(animation: &str, sprite: &str) -> String {
    format!(
        r#"[gd_scene format=3]
[ext_resource type="Texture2D" path="page.png" id="1"]
[sub_resource type="AtlasTexture" id="corner"]
atlas = ExtResource("1")
region = Rect2(1, 1, 1, 1)
[sub_resource type="SpriteFrames" id="frames"]
animations = [{{"name": &"idle", "frames": [{{"texture": ExtResource("1")}}, {{"texture": SubResource("corner")}}]}}]
[sub_resource type="Animation" id="2"]
{animation}
[sub_resource type="AnimationLibrary" id="3"]
_data = {{&"go": SubResource("2"), &"RESET": SubResource("2")}}
[node name="Hero" type="Node2D"]
[node name="Body" type="Sprite2D" parent="."]
texture = ExtResource("1")
{sprite}
[node name="Player" type="AnimationPlayer" parent="."]
libraries = {{"": SubResource("3")}}
"#
    )
}

const GRID: &str = "hframes = 2\nvframes = 2";

fn read(scene: &str) -> Result<Sheet> {
    decode(&[("a.tscn", scene.as_bytes()), ("page.png", &png("RG/BW"))])
}

fn rounded_ms(sheet: &Sheet) -> Vec<u128> {
    sheet.clip("go").unwrap().durations().iter().map(|duration| (duration.as_micros() + 500) / 1000).collect()
}

fn as_godot_3(scene: &str) -> String {
    let scene = scene.replace("format=3", "format=2").replace("PackedFloat32Array", "PoolRealArray");
    scene.replace(r#"libraries = {"": SubResource("3")}"#, r#"anims/go = SubResource("2")"#)
}

pub fn godot_sample() -> Vec<u8> {
    let tracks = track(0, "Body:frame", "0, 0.6", "0, 3", 0) + &track(1, ".", "0.2", r#"{"method": &"step"}"#, 0);
    scene(&format!("loop_mode = 2\n{tracks}{}", track(2, "Body:flip_h", "0.5", "true", 1)), GRID).into()
}

#[test]
fn stepped_keys_keep_their_times_and_method_calls_become_markers() {
    let frames = track(0, "Body:frame", "0, 0.1, 0.4, 0.7", "2, 1, 3, 0", 1);
    let calls = track(1, ".", "0.1, 0.25", r#"{"method": &"step", "args": []}, {"method": &"hit"}"#, 0);
    let sheet = read(&scene(&format!("length = 0.5\nloop_mode = 1\n{frames}{calls}"), GRID)).unwrap();
    assert_eq!((story(&sheet, "go").as_str(), rounded_ms(&sheet)), ("B,G!step,G!hit,W", vec![100, 150, 150, 100]));
    assert_eq!((sheet.clip("go").unwrap().repeat(), sheet.warnings()), (Repeat::Forever, &[][..]));
    assert!(sheet.clip("RESET").is_err());
}

#[test]
fn an_interpolated_frame_is_rounded_by_godot_4_and_cut_by_godot_3() {
    let once = scene(&format!("length = 0.8\n{}", track(0, "Body:frame", "0, 0.6", "0, 3", 0)), GRID);
    let sheet = read(&once).unwrap();
    assert_eq!((story(&sheet, "go").as_str(), rounded_ms(&sheet)), ("R,G,B,W", vec![100, 200, 200, 300]));
    assert_eq!(sheet.clip("go").unwrap().repeat(), Repeat::ONCE);
    assert_eq!(rounded_ms(&read(&as_godot_3(&once)).unwrap()), [200; 4]);

    // A loop runs back from its last key to its first: three frames in 0.3 s.
    let looped = read(&once.replace("length = 0.8", "length = 0.9\nloop_mode = 1")).unwrap();
    assert_eq!(
        (story(&looped, "go").as_str(), rounded_ms(&looped)),
        ("R,G,B,W,B,G,R", vec![100, 200, 200, 150, 100, 100, 50])
    );
    // With an easing of 2, the value is 3 (t / 0.6)^2, which passes a half at 0.245 s.
    let eased = read(&once.replace("\"update\"", "\"transitions\": PackedFloat32Array(2, 1),\n\"update\"")).unwrap();
    assert_eq!(rounded_ms(&eased)[0], 245);
}

/// Barry and Goldman's pyramid of interpolations, which Godot 4 evaluates, through four keys of a time and a value.
fn spline(keys: [(f64, f64); 4], time: f64) -> f64 {
    let mix = |from: f64, to: f64, first: usize, last: usize| {
        let span = keys[last].0 - keys[first].0;
        if span == 0.0 { from } else { from + (to - from) * (time - keys[first].0) / span }
    };
    let lines = [0, 1, 2].map(|index| mix(keys[index].1, keys[index + 1].1, index, index + 1));
    mix(mix(lines[0], lines[1], 0, 2), mix(lines[1], lines[2], 1, 3), 1, 2)
}

#[test]
fn cubic_keys_follow_godots_spline_even_where_it_overshoots() {
    let cubic = track(0, "Body:frame", "0, 0.1, 0.7, 0.9", "1, 2, 2, 1", 0).replace("interp = 1", "interp = 2");
    let own = [(0.0, 1.0), (0.1, 2.0), (0.7, 2.0), (0.9, 1.0)];
    for (mode, before, after) in [(0, own[0], [own[3]; 2]), (1, (-0.1, 1.0), [(1.0, 1.0), (1.1, 2.0)])] {
        let sheet = read(&scene(&format!("loop_mode = {mode}\n{cubic}"), GRID)).unwrap();
        assert_eq!((story(&sheet, "go").as_str(), sheet.warnings()), ("G,B,W,B,G", &[][..]));
        let keys = [&[before], &own[..], &after].concat();
        let clip = sheet.clip("go").unwrap();
        for time in (0..900).map(|step| (f64::from(step) + 0.5) / 1000.0) {
            let around = keys.windows(4).find(|keys| time < keys[2].0).unwrap();
            let expected = [RED, GREEN, BLUE, WHITE][spline(around.try_into().unwrap(), time).round() as usize];
            let shown = clip.frame_at(std::time::Duration::from_secs_f64(time));
            assert_eq!(sheet.frames()[shown].image[(0, 0)].0, expected, "at {time} s");
        }
    }
    let in_godot_3 = |track: &str| rounded_ms(&read(&as_godot_3(&scene(track, GRID))).unwrap());
    assert_eq!(in_godot_3(&cubic), in_godot_3(&cubic.replace("interp = 2", "interp = 1")));
}

/// Godot 3.2 gives these.
#[test]
fn a_continuous_track_applies_its_first_key_early_if_it_is_alone_or_loops() {
    let alone = scene(&track(0, "Body:frame", "0.5", "2", 0), GRID);
    assert_eq!(story(&read(&as_godot_3(&alone)).unwrap(), "go"), "B");
    let nearest =
        track(0, "Body:frame", "0.3, 0.6", "2, 1", 0).replace("interp = 1", "interp = 0\ntracks/0/loop_wrap = false");
    assert_eq!(story(&read(&as_godot_3(&scene(&format!("loop = true\n{nearest}"), GRID))).unwrap(), "go"), "B,G");
}

#[test]
fn regions_textures_cells_flips_and_sprite_frames_are_all_followed() {
    let two = |path: &str, values: &str| track(0, path, "0, 0.5", values, 1);
    let animated = "sprite_frames = SubResource(\"frames\")\nanimation = &\"idle\"";
    for (tracks, sprite, expected) in [
        (two("Body:region_rect", "Rect2(0, 0, 2, 1), Rect2(1, 0, 1, 2)"), "region_enabled = true", "RG,G/W"),
        (two("Body:frame", "1, 0"), "region_enabled = true\nregion_rect = Rect2(0, 1, 2, 1)\nhframes = 2", "W,B"),
        (two("Body:texture", "SubResource(\"corner\"), null"), "", "W, "),
        (two("%Body:frame_coords", "Vector2i(0, 1), Vector2i(1, 0)"), GRID, "B,G"),
        (two("Body:frame", "1, 1") + &track(1, "Body:flip_h", "0.5", "true", 1), "vframes = 2", "BW,WB"),
        (two("Body:frame", "1, 1") + &track(1, "Body:visible", "0.5", "false", 1), "vframes = 2", "BW,  "),
        (two("Body:frame_coords:x", "1, 0"), "hframes = 2\nvframes = 2\nframe = 2", "W,B"),
        (two("Body:region_rect:position:y", "1, 0"), "region_enabled = true\nregion_rect = Rect2(1, 0, 1, 1)", "W,G"),
        (two("Body:frame", "1, 0"), animated, "W,RG/BW"),
    ] {
        let sheet = read(&scene(&tracks, sprite)).unwrap();
        assert_eq!((story(&sheet, "go").as_str(), rounded_ms(&sheet)), (expected, vec![500, 500]), "{tracks}");
    }
}

#[test]
fn a_ping_pong_runs_time_backwards_and_the_players_speed_counts() {
    let tracks = track(0, "Body:frame", "0, 0.1, 0.2", "0, 1, 2", 1);
    let sheet = read(&(scene(&format!("length = 0.3\nloop_mode = 2\n{tracks}"), GRID) + "speed_scale = 2.0")).unwrap();
    assert_eq!((story(&sheet, "go").as_str(), rounded_ms(&sheet)), ("R,G,B,G,R", vec![50, 50, 100, 50, 50]));
}

#[test]
fn what_is_not_applied_is_named() {
    let frames = track(0, "Body:frame", "0, 0.5", "0, 1", 1);
    let moving = frames.clone() + &track(1, "Body:position", "0, 1", "Vector2(0, 0), Vector2(0, 9)", 0);
    assert_warns(&read(&scene(&moving, GRID)).unwrap(), &["\"go\"", "without its position"]);
    assert_warns(&read(&scene(&frames, "")).unwrap(), &["a frame that its sprite lacks"]);
    assert_complains(
        read(&scene(&frames, GRID).replace("texture = ExtResource(\"1\")\n", "")),
        &["\"Body\" has no texture"],
    );
    assert_refused(
        read(&scene(&track(0, "Body:region_rect", "0, 1", "Rect2(0, 0, 1, 1), Rect2(9e6, 0, 1, 1)", 0), "")),
        &["limit"],
    );
}

pub const GUID: &str = "00112233445566778899001122334455";

pub fn meta(ids: &str) -> String {
    let sprite = |(x, name)| format!("    - name: {name}\n      rect: {{x: {x}, y: 0, width: 1, height: 1}}\n");
    let sprites: String = [(0, "a"), (1, "b")].map(sprite).concat();
    format!(
        "fileFormatVersion: 2\nguid: {GUID}\nTextureImporter:\n  spriteMode: 2\n  spriteSheet:\n    sprites:\n{sprites}{ids}"
    )
}

/// Three keys at 12 a second, of which the second is held for two samples and the last shows nothing.
pub fn anim([first, second]: [&str; 2]) -> String {
    format!(
        "%YAML 1.1
%TAG !u! tag:unity3d.com,2011:
--- !u!74 &7400000
AnimationClip:
  m_Name: boom
  m_PPtrCurves:
  - curve:
    - time: 0
      value: {{fileID: {second}, guid: {GUID}, type: 3}}
    - time: 0.083333336
      value: {{fileID: {first}, guid: {GUID},
        type: 3}}
    - time: 0.25
      value: {{fileID: 0}}
    attribute: m_Sprite
  m_SampleRate: 12
  m_AnimationClipSettings:
    m_StopTime: 0.33333334
    m_LoopTime: 0
  m_Events:
  - time: 0.083333336
    functionName: Shake
  - time: 0.33333334
    functionName: Destroy
"
    )
}

#[test]
fn unitys_sprites_are_found_by_guid_and_by_each_kind_of_id() {
    let big = ["-4611686018427387905", "4611686018427387905"];
    let table = format!(
        "  internalIDToNameTable:\n  - first:\n      213: {}\n    second: a\n  - first:\n      213: {}\n    second: b\n",
        big[0], big[1]
    );
    for (ids, table) in [
        (["21300000", "21300002"], ""),
        (["21300006", "21300002"], "  fileIDToRecycleName:\n    21300002: b\n    21300006: a\n"),
        (big, &table),
        (["7", "-8"], "    nameFileIdTable:\n      a: 7\n      b: -8\n"),
    ] {
        let tree = Tree::new();
        tree.write("Assets/Art/Effects/fire.png", png("RG"));
        tree.write("Assets/Art/Effects/fire.png.meta", meta(table));
        let sheet = open(tree.write("Assets/Clips/Far/Down/Here/x.anim", anim(ids))).unwrap();
        assert_eq!((clips(&sheet).as_str(), sheet.warnings()), ("all [0, 1, 2, 2], boom [0, 1, 2, 2]", &[][..]));
        assert_eq!(
            (story(&sheet, "boom").as_str(), milliseconds(&sheet, "boom")),
            ("G,R!Shake, , !Destroy", vec![83, 166, 83, 0])
        );
        assert_eq!(sheet.clip("boom").unwrap().repeat(), Repeat::ONCE);
    }
}

#[test]
fn a_missing_picture_or_sprite_of_unitys_is_named() {
    let tree = Tree::new();
    let path = tree.write("Assets/x.anim", anim(["21300000", "5"]).replace("m_LoopTime: 0", "m_LoopTime: 1"));
    assert_refused(open(&path), &["x.anim", GUID]);
    tree.write("Assets/fire.png", png("RG"));
    tree.write("Assets/fire.png.meta", meta(""));
    let sheet = open(&path).unwrap();
    assert_warns(&sheet, &["no sprite with the id 5"]);
    assert_eq!(story(&sheet, "boom"), " !Destroy,R!Shake, ");
}

#[test]
fn a_single_key_is_named_only_if_it_changes_the_node() {
    let tinted = |color, sprite: &str| {
        let tracks = track(0, "Body:frame", "0, 0.5", "0, 1", 1) + &track(1, "Body:modulate", "0", color, 0);
        read(&scene(&tracks, &format!("{GRID}\n{sprite}"))).unwrap()
    };
    assert_warns(&tinted("Color(1, 0, 0, 1)", ""), &["without its modulate"]);
    assert!(tinted("Color(1, 1, 1, 1)", "").warnings().is_empty());
    assert!(tinted("Color(1, 0, 0, 1)", "modulate = Color(1, 0, 0, 1)").warnings().is_empty());
}
