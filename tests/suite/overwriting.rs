//! What an export, a capture or a trace may take the place of.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Stdio};

use kineograph::image::ImageFormat;
use kineograph::open;

use crate::exporting::names_in;
use crate::files::{Tree, encoded, pictures};
use crate::map_files;
use crate::program::{assert_fails, kineograph, limited, succeed, text};
use crate::support::*;
use crate::waiting::eventually;

/// A folder with `in.png`, whose pixels are red, green and blue.
fn folder() -> Tree {
    let folder = Tree::new();
    folder.write("in.png", encoded(image(3, &[RED, GREEN, BLUE]), ImageFormat::Png));
    folder
}

fn run(folder: &Tree, arguments: &str) -> Command {
    let mut command = kineograph(arguments);
    command.current_dir(folder);
    command
}

/// Exports the three pixels as frames, and returns the warnings.
#[track_caller]
fn export(folder: &Tree, flags: &str) -> String {
    text(&succeed(&mut run(folder, &format!("export in.png --grid 1x1 {flags}"))).stderr).to_owned()
}

#[test]
fn no_capture_or_trace_replaces_an_input_by_any_name() {
    let folder = folder();
    let picture = folder.read("in.png");
    symlink("in.png", folder.path("link.png")).unwrap();
    fs::hard_link(folder.path("in.png"), folder.path("twin.png")).unwrap();
    for output in ["--capture in.png", "--capture link.png", "--capture twin.png", "--capture a.png --trace ./in.png"] {
        for command in ["play in.png", "demo sequence --frames in.png"] {
            assert_fails(&mut run(&folder, &format!("{command} --software --force {output}")), 1, &["is an input"]);
        }
    }
    assert_eq!(folder.read("in.png"), picture);
    assert_eq!(names_in(folder.as_ref()), ["in.png", "link.png", "twin.png"]);
}

#[test]
fn the_files_that_a_listed_map_needs_are_inputs() {
    let folder = Tree::new();
    folder.write("pack/a.tmx", map_files::TMX);
    folder.write("pack/b.tmx", map_files::TMX);
    for (name, bytes) in map_files::beside() {
        folder.write(&format!("pack/{name}"), bytes);
    }
    let (tileset, bytes) = map_files::beside().remove(0);
    let arguments = format!("play pack --software --force --trace pack/{tileset}");
    assert_fails(&mut run(&folder, &arguments), 1, &[tileset, "is an input"]);
    assert_eq!(folder.read(&format!("pack/{tileset}")), bytes);
}

#[test]
fn a_link_is_replaced_itself() {
    let folder = folder();
    folder.write("precious", "old");
    for (arguments, link) in [
        ("export in.png -o h.json", "h.png"),
        ("export in.png -o x.gif", "x.gif"),
        ("play in.png --software --size 4x4 --capture shot.png", "shot.png"),
        ("play in.png --software --size 4x4 --capture other.png --trace a.csv", "a.csv"),
    ] {
        symlink("precious", folder.path(link)).unwrap();
        assert_fails(&mut run(&folder, arguments), 1, &[link, "--force"]);
        succeed(run(&folder, arguments).arg("--force"));
        assert!(!folder.path(link).is_symlink() && folder.read("precious") == b"old", "{arguments}");
    }
}

#[test]
fn a_replaced_file_keeps_its_mode() {
    let folder = folder();
    for (target, file) in [("x.gif", "x.gif"), ("h.json", "h.png"), ("frames/", "frames/0001.png")] {
        export(&folder, &format!("-o {target}"));
        fs::set_permissions(folder.path(file), Permissions::from_mode(0o400)).unwrap();
        export(&folder, &format!("-o {target} --force"));
        assert_eq!(folder.path(file).metadata().unwrap().permissions().mode() & 0o777, 0o400, "{file}");
    }
}

#[test]
fn the_page_of_another_sheet_is_left_alone() {
    let folder = folder();
    export(&folder, "-o h.json");
    let page = folder.read("h.png");
    assert!(export(&folder, "-o h.tres --count 1 --force").contains("h.tres.png"));
    assert_fails(&mut run(&folder, "export in.png -o h.png --force"), 1, &["h.png", "h.json"]);
    assert_eq!(folder.read("h.png"), page);
    assert_eq!(pictures(&open(folder.path("h.json")).unwrap()), ["R", "G", "B"]);
    assert_eq!(pictures(&open(folder.path("h.tres")).unwrap()), ["R"]);
}

#[test]
fn our_surplus_pages_go_and_the_user_s_stay() {
    let folder = folder();
    export(&folder, "-o h.atlas --max-size 1");
    assert_eq!(names_in(folder.as_ref()), ["h.2.png", "h.3.png", "h.atlas", "h.png", "in.png"]);
    folder.write("h.3.png", encoded(solid(1, 1, WHITE), ImageFormat::Png));
    assert!(export(&folder, "-o h.atlas --force").contains("\"h.3.png\" is no longer part of it"));
    assert_eq!(names_in(folder.as_ref()), ["h.3.png", "h.atlas", "h.png", "in.png"]);

    let folder = self::folder();
    export(&folder, "-o h.json --max-size 1");
    export(&folder, "-o h.json --force");
    assert_eq!(names_in(folder.as_ref()), ["h.json", "h.png", "in.png"]);
}

#[test]
fn a_lock_that_is_no_ordinary_file_is_an_error() {
    let folder = folder();
    let lock = folder.path(".kineograph-lock");
    succeed(Command::new("mkfifo").arg(&lock));
    assert_fails(&mut run(&folder, "export in.png -o x.gif"), 1, &[".kineograph-lock", "not an ordinary file"]);
    fs::remove_file(&lock).unwrap();
    symlink("absent", &lock).unwrap();
    assert_fails(&mut run(&folder, "export in.png -o x.gif"), 1, &[".kineograph-lock", "not an ordinary file"]);
    assert_eq!(names_in(folder.as_ref()), [".kineograph-lock", "in.png"]);
}

#[test]
fn the_next_export_clears_away_what_a_killed_one_left() {
    let folder = folder();
    let cells = ["1-3,1"; 20_000].join(",");
    let mut command = run(&folder, &format!("export in.png --grid 1x1 --cells {cells} --scale 512 -o x.apng"));
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    let draft = eventually("the draft", || {
        names_in(folder.as_ref()).into_iter().find(|name| folder.path(name).join("new/0").exists())
    });
    export(&folder, "-o one.gif");
    let was_kept_while_in_use = folder.path(&draft).exists();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(was_kept_while_in_use);
    folder.write(".kineograph-backup/mine.txt", "");
    export(&folder, "-o two.gif");
    assert_eq!(names_in(folder.as_ref()), [".kineograph-backup", "in.png", "one.gif", "two.gif"]);
}

#[test]
fn many_clips_need_few_open_files() {
    let folder = Tree::new();
    for clip in 0..300 {
        folder.write(&format!("in/{clip}/1.png"), encoded(solid(1, 1, RED), ImageFormat::Png));
    }
    for _ in 0..2 {
        succeed(limited("-n 64", "export in --each-clip -o out/{clip}/ --force").current_dir(&folder));
    }
    assert_eq!(names_in(&folder.path("out")).len(), 300);
}

/// Exports over an old video, with a script in the place of ffmpeg. `$out` is the file that it is to write.
#[track_caller]
fn assert_video_fails(name: &str, script: &str, words: &[&str]) {
    let folder = folder();
    folder.write(name, "old");
    let path = std::env::var("PATH").unwrap();
    let ffmpeg = folder
        .write("bin/ffmpeg", format!("#!/bin/sh\nPATH='{path}'\nfor out; do :; done\nout=${{out#file:}}\n{script}\n"));
    fs::set_permissions(ffmpeg, Permissions::from_mode(0o755)).unwrap();
    let mut command = run(&folder, &format!("export in.png --grid 1x1 --scale 16 -o {name} --force"));
    assert_fails(command.env("PATH", folder.path("bin")), 1, words);
    assert_eq!(folder.read(name), b"old");
    assert_eq!(names_in(folder.as_ref()), ["bin", "in.png", name]);
}

#[test]
fn a_status_of_0_from_ffmpeg_is_not_enough() {
    let full = "cat >\"$out\"; echo '[error] Error writing trailer: No space left on device' >&2";
    assert_video_fails("x.webm", full, &["x.webm", "No space left"]);
    assert_video_fails("x.mp4", "cat >/dev/null", &["x.mp4", "wrote no file"]);
    assert_video_fails("x.mp4", "cat >/dev/null; : >\"$out\"", &["x.mp4", "0 of the 3 frames"]);
}

#[test]
#[ignore = "needs ffmpeg; scripts/test runs it"]
fn a_video_that_is_cut_short_replaces_nothing() {
    let cut = "ffmpeg \"$@\"; head -c $(($(wc -c <\"$out\") - 9)) \"$out\" >\"$out.cut\"; mv \"$out.cut\" \"$out\"";
    for name in ["x.mp4", "x.webm"] {
        assert_video_fails(name, cut, &[name, "cut short"]);
    }
}
