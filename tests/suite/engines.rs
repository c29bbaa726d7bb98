//! The files of game engines: Unity's `.meta` and the plists of Cocos2d.

use std::fs;

use kineograph::glam::vec2;
use kineograph::{Rect, decode, open};

use crate::atlases::{page, read};
use crate::files::{clips, pictures};
use crate::support::assert_refused;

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
            (sheet.format().name(), &*pictures(&sheet).join("|"), &*clips(&sheet)),
            ("unity-meta", "RB|B/W", "all [0, 1], page [0, 1]")
        );
        let details = Vec::from_iter(sheet.frames().iter().map(|frame| (frame.pivot.unwrap(), frame.rects[0].1)));
        assert_eq!(
            details,
            [(vec2(0.5, 0.0), Rect::new(1.0, 0.0, 1.0, 1.0)), (vec2(1.0, 2.0), Rect::new(0.0, 0.0, 1.0, 1.0))]
        );
    }
    assert_eq!(open(path("page.png")).unwrap().format().name(), "still");
    fs::write(path("page.png.meta"), UNITY.replace("Mode: 2", "Mode: 1")).unwrap();
    assert_eq!(open(path("page.png.meta")).unwrap().frames()[0].pivot, Some(vec2(1.0, 2.0)));
    assert_eq!(open(&folder).unwrap().format().name(), "still");
    // An image that is set to have several sprites, and has not been sliced yet.
    fs::write(path("page.png.meta"), &UNITY[..UNITY.find("    - name").unwrap()]).unwrap();
    assert_eq!(pictures(&open(path("page.png.meta")).unwrap()), ["RB/GW"]);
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
        assert_eq!((sheet.format().name(), sheet.warnings()), ("cocos-plist", &[][..]));
        assert_eq!(pictures(&sheet)[0], format!("{top_row}/    /    "), "{keys}");
    }
    let sheet = read(plist(COCOS_3)).unwrap();
    assert_eq!((&*sheet.frames()[1].name, sheet.frames()[1].pivot), ("b", Some(vec2(1.0, 3.0))));
    assert_eq!(read(binary_plist()).unwrap(), sheet);
}
