//! What the program makes of maps.

use std::fs;
use std::process::Command;

use kineograph::Sheet;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::map_files::{beside, plain};
use crate::program::{assert_fails, kineograph, succeed, text};
use crate::support::*;

/// A folder with `a.tmx` in it.
struct Folder(TempDir);

impl Folder {
    fn with(map: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, bytes) in beside() {
            fs::write(folder.path().join(name), bytes).unwrap();
        }
        fs::write(folder.path().join("a.tmx"), map).unwrap();
        Self(folder)
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = kineograph(arguments);
        command.current_dir(self.0.path());
        command
    }

    /// What was written, and the warnings.
    fn export(&self, name: &str, flags: &str) -> (Sheet, String) {
        let output = succeed(&mut self.command(&format!("export a.tmx -o {name} {flags}")));
        (kineograph::open(self.0.path().join(name)).unwrap(), text(&output.stderr).to_owned())
    }
}

/// A map whose tiles 0, 1 and 2 are animated with these durations.
fn animated(durations: [&[u32]; 3], layers: &str) -> Folder {
    let mut tiles = String::new();
    for (id, durations) in durations.iter().enumerate() {
        let frames =
            durations.iter().enumerate().map(|(tile, time)| format!(r#"<frame tileid="{tile}" duration="{time}"/>"#));
        tiles += &format!(r#"<tile id="{id}"><animation>{}</animation></tile>"#, String::from_iter(frames));
    }
    Folder::with(&format!(
        r#"<map width="2" height="1" tilewidth="1" tileheight="1"><tileset firstgid="1" tilewidth="1" tileheight="1">
        <image source="page.png"/>{tiles}</tileset>{layers}</map>"#
    ))
}

fn cells(ids: &str) -> String {
    format!(r#"<layer><data encoding="csv">{ids}</data></layer>"#)
}

/// Each frame's letters and milliseconds.
fn frames(sheet: &Sheet) -> Vec<String> {
    let clip = sheet.clip("all").unwrap();
    let describe = |(frame, time): (&usize, &std::time::Duration)| {
        format!("{} {}", letters(&sheet.frames()[*frame].image).concat(), time.as_millis())
    };
    clip.frames().iter().zip(clip.durations()).map(describe).collect()
}

#[test]
fn a_cycle_has_a_frame_for_each_change_of_a_tile_that_shows() {
    let hidden = r#"<layer visible="0"><data encoding="csv">3,3</data></layer><objectgroup><object gid="3" y="1" visible="0"/></objectgroup>"#;
    let folder = animated([&[25, 275], &[100, 50], &[130, 130, 130]], &(cells("1,2") + hidden));
    let (sheet, warnings) = folder.export("a.apng", "--strict");
    assert_eq!(frames(&sheet), ["RR 25", "GR 75", "GG 50", "GR 100", "GG 50"]);
    assert_eq!(warnings, "");
    assert_eq!(
        frames(&folder.export("b.apng", "--at 0.27").0),
        ["GG 30", "RR 25", "GR 75", "GG 50", "GR 100", "GG 20"]
    );
    assert_fails(&mut folder.command("export a.tmx -o c.gif --fps 5"), 1, &["a.tmx", "--fps"]);
}

#[test]
fn a_long_cycle_is_cut_with_a_warning_but_each_animation_plays_once() {
    let folder = animated([&[7000, 7000, 7000], &[11_000, 11_000], &[0]], &cells("1,2"));
    let (sheet, warnings) = folder.export("a.apng", "");
    assert_eq!(sheet.clip("all").unwrap().length(), MS * 30_000);
    assert!(warnings.contains("462 s") && warnings.contains("cut at 30 s"), "{warnings}");
    assert_fails(&mut folder.command("export a.tmx -o b.apng --strict"), 1, &["a.tmx", "cut at 30 s"]);
    assert!(!folder.0.path().join("b.apng").exists());
    assert_eq!(folder.export("a.png", "--strict").1, "");
    // The viewer plays all of it.
    let info: Value = serde_json::from_slice(&succeed(&mut folder.command("info a.tmx --json")).stdout).unwrap();
    assert_eq!(info["clips"][0]["length_ms"], 462_000);

    let slow = animated([&[20_000, 25_000], &[100, 0], &[0]], &cells("1,2"));
    assert_eq!(frames(&slow.export("a.apng", "--strict").0), ["RR 100", "RG 19900", "GG 25000"]);
}

#[test]
fn a_blended_layer_shows_as_it_is_where_nothing_is_under_it() {
    // Red at half strength is over green, and then over nothing.
    for (mode, blended) in [("add", [128, 255, 0, 255]), ("multiply", [0, 127, 0, 255]), ("screen", [128, 255, 0, 255])]
    {
        let over = format!(r#"<layer mode="{mode}" opacity="0.5"><data encoding="csv">1,1,0,0,0,0</data></layer>"#);
        let folder = Folder::with(&plain("", &(cells("2,0,0,0,0,0") + &over + &cells("0,0,3,0,0,0"))));
        let picture = pixels(&folder.export("a.png", "--strict").0.frames()[0].image);
        for (seen, expected) in picture.into_iter().zip([blended, [255, 0, 0, 128], BLUE, CLEAR]) {
            assert_near(seen, expected);
        }
    }
}

#[test]
fn an_export_says_that_it_lacks_text() {
    let folder =
        Folder::with(&plain("", r#"<objectgroup name="signs"><object><text>Hi</text></object></objectgroup>"#));
    assert!(folder.export("a.png", "").1.contains("text objects of the layer \"signs\""));
    assert_eq!(folder.export("b.png", "--hide-layer signs").1, "");
}

#[test]
fn info_shows_the_defaults_of_a_tiles_class() {
    let folder = Folder::with(&plain("", "<layer/>"));
    let class = json!({"type": "class", "name": "lava", "members": [{"name": "solid", "type": "bool", "value": true}]});
    fs::write(folder.0.path().join("game.tiled-project"), json!({"propertyTypes": [class]}).to_string()).unwrap();
    let info: Value = serde_json::from_slice(&succeed(&mut folder.command("info a.tmx --json")).stdout).unwrap();
    assert_eq!(info["map"]["tiles"][0]["properties"], json!({"solid": true, "heat": -3}));
}

#[test]
fn a_picture_that_would_pass_the_memory_limit_is_refused() {
    let folder = Folder::with(&plain("", r#"<layer width="4000" height="2000"/>"#));
    assert_fails(&mut folder.command("export a.tmx -o a.png --max-memory 64"), 1, &["a.tmx", "64 MiB", "--max-memory"]);
}
