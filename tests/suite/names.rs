//! Names from files stay text: they choose no path, break no JSON and steer no terminal.

use std::fs;
use std::path::Path;

use kineograph::open;
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::aseprite_file::*;
use crate::atlases::page;
use crate::exporting::names_in;
use crate::program::{kineograph, succeed, text};
use crate::support::*;

/// C0, DEL, C1, the line and paragraph separators, and Unicode's Bidi_Control.
const CODES: &str = "\u{1b}\u{7}\r\u{7f}\u{85}\u{9b}\u{2028}\u{2029}\u{61c}\u{200e}\u{200f}\u{202a}\u{202b}\u{202c}\u{202d}\
    \u{202e}\u{2066}\u{2067}\u{2068}\u{2069}";

fn name() -> String {
    format!("../../up\"}}\\{CODES}\n英")
}

#[track_caller]
fn assert_plain(bytes: &[u8]) {
    assert!(!text(bytes).contains(|letter| CODES.contains(letter)), "{:?}", text(bytes));
}

/// A folder with `in/a.json` and `in/a.ase`, in which every name is the bad one.
fn hostile() -> TempDir {
    let folder = tempdir().unwrap();
    let name = name();
    let path = |file: &str| folder.path().join("in").join(file);
    fs::create_dir(path("")).unwrap();
    let area = json!({"x": 0, "y": 0, "w": 1, "h": 1});
    let atlas = json!({"frames": [{"filename": name, "frame": area}], "meta": {
        "image": name,
        "frameTags": [{"name": name, "from": 0, "to": 0}],
        "layers": [{"cels": [{"frame": 0, "data": name}]}],
        "slices": [{"name": name, "keys": [{"bounds": area}]}],
    }});
    fs::write(path("a.json"), atlas.to_string()).unwrap();
    fs::write(path("a.png"), page()).unwrap();
    let chunks = [
        PLAIN.named(&name),
        on(0, 0).row(&[RED]),
        user_text(&name),
        tag(&name, 0, 0, 0, 0),
        slice(&name, 0, &[&[0, 0, 0, 1, 1]]),
    ];
    fs::write(path("a.ase"), file([1, 1], 32, 0, &[&chunks])).unwrap();
    folder
}

#[test]
fn no_result_warning_or_error_holds_a_control_code() {
    let folder = hostile();
    let run = |arguments: &str, last: &str| kineograph(arguments).arg(last).current_dir(&folder).output().unwrap();
    for (arguments, last, status) in [
        ("info", "in/a.json", 0),
        ("info", "in/a.ase", 0),
        ("info --json", "in/a.json", 0),
        ("info --json", "in/a.ase", 0),
        ("info --clip absent", "in/a.json", 1),
        ("info --layer absent", "in/a.ase", 1),
        ("info", &name(), 1),
        // A shell's `*` can bring a file whose name looks like a flag.
        ("info", &format!("--up{CODES}"), 2),
    ] {
        let output = run(arguments, last);
        let both = [output.stdout, output.stderr].concat();
        assert!(output.status.code() == Some(status) && text(&both).contains("up"), "{arguments}: {}", text(&both));
        assert_plain(&both);
    }
    for source in ["in/a.json", "in/a.ase"] {
        let described: Value = serde_json::from_slice(&run("info --json", source).stdout).unwrap();
        for place in ["/clips/1/name", "/clips/1/markers/0/name", "/frames/0/rects/0/name"] {
            assert_eq!(described.pointer(place), Some(&json!(name())), "{place} of {source}");
        }
    }
}

#[test]
fn an_export_goes_where_it_is_told_and_keeps_the_names() {
    let folder = hostile();
    let out = folder.path().join("deep/er/out");
    fs::create_dir_all(&out).unwrap();
    for target in ["frames/", "x.gif", "x.apng", "x.json"] {
        let mut command = kineograph("export ../../../in/a.json --clip");
        assert_plain(&succeed(command.arg(name()).args(["-o", target]).current_dir(&out)).stderr);
    }
    let listed = ["", "deep", "deep/er", "deep/er/out", "deep/er/out/frames", "in"]
        .map(|inner| names_in(&folder.path().join(Path::new(inner))).join(" "));
    assert_eq!(listed, ["deep in", "er", "out", "frames x.apng x.gif x.json x.png", "0000.png", "a.ase a.json a.png"]);
    assert_plain(&fs::read(out.join("x.json")).unwrap());
    let again = open(out.join("x.json")).unwrap();
    let frame = &again.frames()[0];
    let clip = again.clip(&name()).unwrap();
    assert_eq!([&*frame.name, &frame.rects[0].0, &clip.markers()[0].1], [name().as_str(); 3]);
}
