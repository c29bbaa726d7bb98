//! The files of game engines: Godot's `SpriteFrames`, Unity's `.meta` and the plists of Cocos2d.

use std::fs;

use kineograph::glam::vec2;
use kineograph::{Rect, Repeat, decode, open};

use crate::atlases::{page, read};
use crate::files::{assert_warns, clips, milliseconds, pictures};
use crate::support::assert_refused;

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
    assert_eq!((sheet.format(), sheet.warnings()), ("godot", &[][..]));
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
    let project = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| {
        let path = project.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(&path, bytes)).map(|()| path).unwrap()
    };
    let nodes = "[ext_resource path=\"res://art/bat.tres\" type=\"SpriteFrames\" id=2]\n[sub_resource type=\"Atlas";
    let text = GODOT_3.replace("[sub_resource type=\"Atlas", nodes)
        + "[node name=\"Bat\" parent=\".\"]\nframes = ExtResource( 2 )\n";
    let scene = write("scenes/level/hero.tscn", text.as_bytes());
    write("art/bat.tres", GODOT_4.as_bytes());
    write("page.png", &page());
    let expected = "all [0, 1, 2, 3, 4], Bat/hit [0, 1], Bat/blink [1, 2], Hero/run [3, 4]";
    assert_eq!(clips(&open(&scene).unwrap()), expected);
    // With a project file, a nearer image of the same path is not taken.
    write("project.godot", b"");
    write("scenes/page.png", b"not this one");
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

pub const UNITY: &str = "fileFormatVersion: 2
TextureImporter:
  spriteMode: 2
  alignment: 7
  spriteSheet:
    sprites:
    - name: page_0
      rect: {x: 0, y: 1, width: 2, height: 1}
      alignment: 9
      pivot: {x: 0.25, y: 1}
      border: {x: 1, y: 0, z: 0, w: 0}
      customData: 
    - name: page_1
      rect:
        x: 1
        y: 0
        width: 1
        height: 2
      alignment: 8
      border: {x: 0, y: 1, z: 0, w: 0}
";

#[test]
fn unity_counts_from_the_bottom_and_has_pivots_and_borders() {
    let read = |text: &str| decode(&[("page.png.meta", text.as_bytes())]);
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("page.png"), page()).and(fs::write(path("page.png.meta"), UNITY)).unwrap();
    for sheet in [open(path("page.png.meta")).unwrap(), open(&folder).unwrap()] {
        assert_eq!(
            (sheet.format(), &*pictures(&sheet).join("|"), &*clips(&sheet)),
            ("unity-meta", "RB|B/W", "all [0, 1], page [0, 1]")
        );
        let details = Vec::from_iter(sheet.frames().iter().map(|frame| (frame.pivot.unwrap(), frame.rects[0].1)));
        assert_eq!(
            details,
            [(vec2(0.5, 0.0), Rect::new(1.0, 0.0, 1.0, 1.0)), (vec2(1.0, 2.0), Rect::new(0.0, 0.0, 1.0, 1.0))]
        );
    }
    assert_eq!(open(path("page.png")).unwrap().format(), "still");
    fs::write(path("page.png.meta"), UNITY.replace("Mode: 2", "Mode: 1")).unwrap();
    assert_eq!(open(path("page.png.meta")).unwrap().frames()[0].pivot, Some(vec2(1.0, 2.0)));
    assert_eq!(open(&folder).unwrap().format(), "still");
    assert_refused(read("fileFormatVersion: 2\nfolderAsset: yes"), &["page.png.meta", "no sprites"]);
}

/// A plist with one frame `a` that has these keys, as `key=value` with semicolons between.
pub fn plist(keys: &str) -> String {
    let entry = |entry: &str| match entry.split_once('=').unwrap() {
        (key, "true") => format!("<key>{key}</key><true/>"),
        (key, value) if value.starts_with('<') => format!("<key>{key}</key>{value}"),
        (key, value) => format!("<key>{key}</key><string>{value}</string>"),
    };
    format!(
        "<?xml version=\"1.0\"?>\n<!DOCTYPE plist PUBLIC \"-//Apple//DTD PLIST 1.0//EN\" \"PropertyList-1.0.dtd\">\n<plist><dict>\n\
         <key>frames</key><dict><key>a</key><dict>{}</dict></dict>\n\
         <key>metadata</key><dict><key>textureFileName</key><string>page.png</string></dict></dict></plist>",
        keys.split(';').map(entry).collect::<String>()
    )
}

pub const COCOS_3: &str = "textureRect={{0,0},{2,1}};spriteSize={2,1};spriteOffset={1,1};spriteSourceSize={4,3};\
    textureRotated=true;anchor={0.25,0};aliases=<array><string>b</string></array>";

pub fn binary_plist() -> Vec<u8> {
    let mut bytes = Vec::new();
    plist::Value::from_reader_xml(plist(COCOS_3).as_bytes()).unwrap().to_writer_binary(&mut bytes).unwrap();
    bytes
}

#[test]
fn cocos_formats_0_to_3_are_untrimmed_and_turned_back() {
    // Each is two pixels in a frame of 4x3, one to the right of its centre and one above.
    for (keys, top_row) in [
        ("x=0;y=0;width=2;height=1;offsetX=1;offsetY=1;originalWidth=-4;originalHeight=3", "  RB"),
        ("frame={{0, 0}, {2, 1}};offset={1,1};sourceSize={4,3}", "  RB"),
        ("frame={{0,0},{2,1}};offset={1,1};sourceSize={4,3};rotated=true", "  RG"),
        (COCOS_3, "  RG"),
    ] {
        let sheet = read(plist(keys)).unwrap();
        assert_eq!((sheet.format(), sheet.warnings()), ("cocos-plist", &[][..]));
        assert_eq!(pictures(&sheet)[0], format!("{top_row}/    /    "), "{keys}");
    }
    let sheet = read(plist(COCOS_3)).unwrap();
    assert_eq!((&*sheet.frames()[1].name, sheet.frames()[1].pivot), ("b", Some(vec2(1.0, 3.0))));
    assert_eq!(read(binary_plist()).unwrap(), sheet);
}
