//! `info`, `export` and `play`, with no window.

use std::process::Command;

use kineograph::open;
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::files::{milliseconds, pictures};
use crate::program::{assert_fails, capture, kineograph, succeed, text};
use crate::support::*;

/// A folder with `strip.png`: red, green and blue, above white and two black pixels.
fn strip() -> TempDir {
    let folder = tempdir().unwrap();
    image(3, &[RED, GREEN, BLUE, WHITE, BLACK, BLACK]).save(folder.path().join("strip.png")).unwrap();
    folder
}

fn run_in(folder: &TempDir, arguments: &str) -> Command {
    let mut command = kineograph(arguments);
    command.current_dir(folder.path());
    command
}

#[test]
fn info_describes_frames_and_clips_with_no_adapter() {
    let folder = strip();
    let info = |flags| {
        succeed(
            run_in(&folder, &format!("info strip.png --grid 1x1 --count 4 --cells 3-2,1 --fps 8 {flags}"))
                .env("WGPU_BACKEND", "none"),
        )
        .stdout
    };
    let described: Value = serde_json::from_slice(&info("--json")).unwrap();
    assert_eq!(
        (&described["format"], &described["frames"][3]),
        (&json!("grid"), &json!({"name": "strip.png 3", "width": 1, "height": 1}))
    );
    let clip = json!({"name": "cells", "frames": [2, 1], "durations_ms": [125, 125], "length_ms": 250,
        "direction": "forward", "repeat": null, "markers": []});
    assert_eq!(described["clips"][1], clip);
    let summary = info("");
    let lines: Vec<&str> = text(&summary).lines().collect();
    assert!(lines[0].starts_with("strip.png (grid): 4 frames of 1x1"), "{lines:?}");
    assert_eq!(lines[3], "all    0-3     125 ms  500 ms  forward, forever");
}

#[test]
fn export_takes_the_source_flags_and_needs_force_to_replace() {
    let folder = strip();
    let arguments = "export strip.png --grid 1x1 --cells 1-3,1 --color-key 00ff00 --period 0.9 --scale 2 -o out.gif";
    succeed(run_in(&folder, arguments).env("WGPU_BACKEND", "none"));
    let sheet = open(folder.path().join("out.gif")).unwrap();
    assert_eq!(pictures(&sheet), ["RR/RR", "  /  ", "BB/BB"]);
    assert_eq!(milliseconds(&sheet, "all"), [300; 3]);
    assert_fails(&mut run_in(&folder, arguments), 1, &["out.gif", "--force"]);
    succeed(run_in(&folder, arguments).arg("--force"));
}

#[test]
fn mistakes_are_one_line_that_names_the_cause() {
    let folder = strip();
    // Each system has its own words for this.
    let system_message = folder.path().join("absent").metadata().unwrap_err().to_string();
    let not_found = system_message.split(" (os error").next().unwrap();
    for (arguments, status, words) in [
        ("info", 2, ["PATH", "required"]),
        ("info strip.png --cells 1,1", 2, ["--grid", "required"]),
        ("info strip.png --fps 5 --period 1", 2, ["--fps", "--period"]),
        ("info strip.png --color-key pink", 2, ["pink", "hexadecimal"]),
        ("export strip.png -o out.avi", 2, ["out.avi", ".apng"]),
        ("play strip.png --zoom 0", 2, ["--zoom", "0.01"]),
        ("info strip.png --clip run", 1, ["strip.png", "has: all"]),
        ("info strip.png --grid 4x4", 1, ["strip.png", "4x4"]),
        ("info strip.png --layer hat", 1, ["strip.png", "layers"]),
        ("info strip.png absent.ase", 1, ["absent.ase", not_found]),
        // With a display, and without `--strict`, a window would explain these two.
        ("play absent.gif --strict", 1, ["absent.gif", not_found]),
        ("absent.gif --fps 5 --strict", 1, ["absent.gif", not_found]),
        ("plya strip.png", 2, ["plya", "play"]),
        // Other systems always have a display.
        #[cfg(target_os = "linux")]
        ("play strip.png", 1, ["DISPLAY", "--capture"]),
        #[cfg(target_os = "linux")]
        ("play absent.gif", 1, ["absent.gif", not_found]),
        ("play strip.png --capture strip.png", 1, ["strip.png", "input"]),
    ] {
        assert_fails(&mut run_in(&folder, arguments), status, &words);
    }
}

#[test]
fn play_centres_the_current_frame_at_an_integer_zoom() {
    let folder = strip();
    let shot =
        |flags| letters(&capture(&mut run_in(&folder, &format!("play strip.png --no-overlay {flags}")))).join("/");
    assert_eq!(shot("--zoom 1 --size 3x2"), "RGB/W..");
    assert_eq!(
        shot("--size 8x5 --background 0000ff --color-key 000000"),
        "BRRGGBBB/BRRGGBBB/BWWBBBBB/BWWBBBBB/BBBBBBBB"
    );
    assert_eq!(shot("--grid 1x1 --size 3x1 --at 0.1"), " G ");
    assert_eq!(shot("--grid 1x1 --size 1x1 --at 0.1 --speed 2"), "B");
    assert_eq!(shot("--grid 1x1 --size 1x1 --at 0.25 --speed -1"), "W");
}

#[cfg(windows)]
#[test]
fn wildcards_are_expanded_and_brackets_alone_are_part_of_a_name() {
    let folder = tempdir().unwrap();
    std::fs::create_dir(folder.path().join("fox")).unwrap();
    for (name, color) in [("run1.png", RED), ("run2.png", GREEN), ("run10.png", BLUE), ("run[1].png", WHITE)] {
        solid(1, 1, color).save(folder.path().join("fox").join(name)).unwrap();
    }
    let exported = |path: &str| {
        succeed(run_in(&folder, "export --force -o out.apng").arg(path));
        pictures(&open(folder.path().join("out.apng")).unwrap()).concat()
    };
    assert_eq!(exported(r"fox\run1*.png"), "RB");
    assert_eq!(exported("fox/RUN?.png"), "RG");
    assert_eq!(exported(r"fox\run[1].png"), "W");
    assert_eq!(exported(folder.path().join("fox/run[1].png").canonicalize().unwrap().to_str().unwrap()), "W");
    assert_fails(&mut run_in(&folder, r"info fox\walk*.png"), 1, &["walk*.png"]);
}

#[cfg(unix)]
#[test]
fn an_interrupted_recording_leaves_no_file() {
    let folder = strip();
    let mut command = run_in(&folder, "play strip.png --software --size 64x64 --capture long.gif --seconds 30000");
    let mut child = command.stderr(std::process::Stdio::null()).spawn().unwrap();
    let files = || folder.path().read_dir().unwrap().count();
    crate::waiting::eventually("the temporary file", || (files() == 2).then_some(()));
    succeed(Command::new("sh").arg("-c").arg(format!("kill -INT {}", child.id())));
    assert_eq!((child.wait().unwrap().code(), files()), (Some(130), 1));
}

/// On Windows the main thread has 1 MiB, of which the shader compiler needs a share.
#[cfg(target_os = "linux")]
#[test]
fn the_viewer_needs_little_stack() {
    let folder = strip();
    let mut command = crate::program::limited("-s 640", "play strip.png --software --size 640x480 --capture a.png");
    succeed(command.current_dir(&folder));
}
