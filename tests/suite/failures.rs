//! Writing that cannot go on: no room, no reader, or Ctrl-C.

use std::fs::{self, File};
use std::process::{Command, Stdio};

use kineograph::image::RgbaImage;
use tempfile::{TempDir, tempdir};

use crate::exporting::names_in;
use crate::program::{assert_fails, kineograph, limited, succeed, text, trace};
use crate::support::*;
use crate::waiting::eventually;

const RESULTS: [&str; 5] =
    ["info noise.png", "info noise.png --json", "adapters", "bench crowd --sprites 1 --frames 1 --software", "--help"];

/// A folder with `noise.png`, which no format can make small.
fn noise() -> TempDir {
    let folder = tempdir().unwrap();
    let mut random = Random(1);
    let picture = RgbaImage::from_fn(128, 128, |_, _| [random.below(256) as u8, 0, 0, 255].into());
    picture.save(folder.path().join("noise.png")).unwrap();
    folder
}

/// The program, with no room in a file past so many blocks of 512 bytes.
fn with_room(blocks: u32, folder: &TempDir, arguments: &str) -> Command {
    let mut command = limited(&format!("-f {blocks}"), arguments);
    command.current_dir(folder).env("MESA_SHADER_CACHE_DISABLE", "true");
    command
}

#[test]
fn with_no_room_nothing_is_left_and_the_old_file_stays() {
    let folder = noise();
    fs::write(folder.path().join("old.png"), "old").unwrap();
    for (arguments, name) in [
        ("export noise.png -o frames/", "frames"),
        ("export noise.png -o x.gif", "x.gif"),
        ("export noise.png -o x.apng", "x.apng"),
        ("export noise.png -o old.json --force", "old."),
        ("play noise.png --software --size 128x128 --capture old.png --force", "old.png"),
        ("play noise.png --software --size 128x128 --capture x.gif", "x.gif"),
        ("play noise.png --software --size 128x128 --capture x.apng", "x.apng"),
        ("bench crowd --software --sprites 1 --frames 1 --capture old.png --force", "old.png"),
    ] {
        assert_fails(&mut with_room(1, &folder, arguments), 1, &[name, "cannot write", "too large"]);
        assert_eq!(names_in(folder.path()), ["noise.png", "old.png"], "{arguments}");
        assert_eq!(fs::read(folder.path().join("old.png")).unwrap(), b"old", "{arguments}");
    }
}

#[test]
fn a_trace_is_whole_rows_or_is_not_there() {
    let folder = tempdir().unwrap();
    let arguments = "demo lag --software --capture a.png --at 9 --trace a.csv";
    assert_fails(&mut with_room(1, &folder, arguments), 1, &["a.csv", "cannot write"]);
    let path = folder.path().join("a.csv");
    assert!(fs::read(&path).unwrap().ends_with(b"\n") && trace(&path).len() > 20);
    assert_fails(&mut with_room(0, &folder, &arguments.replace("a.csv", "b.csv")), 1, &["b.csv", "cannot write"]);
    let mut unbegun = kineograph("demo sequence --capture a.png --trace b.csv");
    assert_fails(unbegun.env("WGPU_BACKEND", "none").current_dir(&folder), 1, &["WGPU_BACKEND"]);
    assert_eq!(names_in(folder.path()), ["a.csv"]);
}

#[test]
fn a_full_output_is_a_failure_and_a_closed_pipe_is_none() {
    let folder = noise();
    for arguments in RESULTS {
        let full = File::options().write(true).open("/dev/full").unwrap();
        assert_fails(kineograph(arguments).current_dir(&folder).stdout(full), 1, &["standard output", "No space"]);
        let (_, closed) = std::io::pipe().unwrap();
        assert_eq!(text(&succeed(kineograph(arguments).current_dir(&folder).stdout(closed)).stderr), "");
    }
    let (_, closed) = std::io::pipe().unwrap();
    assert_eq!(kineograph("info absent.png").stderr(closed).status().unwrap().code(), Some(1));
}

#[test]
fn an_interrupted_export_says_so_and_leaves_nothing() {
    let folder = noise();
    let cells = ["1-2,1-2"; 10_000].join(",");
    for target in ["frames/", "x.gif", "x.apng"] {
        let mut command = kineograph(&format!("export noise.png --grid 64x64 --cells {cells} -o {target}"));
        let child = command.current_dir(&folder).stderr(Stdio::piped()).spawn().unwrap();
        eventually("the draft", || (names_in(folder.path()).len() == 2).then_some(()));
        succeed(Command::new("sh").arg("-c").arg(format!("kill -INT {}", child.id())));
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), text(&output.stderr)), (Some(130), "interrupted; nothing was written\n"));
        assert_eq!(names_in(folder.path()), ["noise.png"]);
    }
}

#[test]
fn earlier_frames_stay_unless_all_can_be_replaced() {
    let folder = noise();
    fs::create_dir_all(folder.path().join("frames/0001.png")).unwrap();
    fs::write(folder.path().join("frames/0000.png"), "old").unwrap();
    let mut command = kineograph("export noise.png --grid 64x64 -o frames --force");
    assert_fails(command.current_dir(&folder), 1, &["0001.png", "not an ordinary file"]);
    assert_eq!(fs::read(folder.path().join("frames/0000.png")).unwrap(), b"old");
}
