//! An export over existing files: what it replaces, what it keeps, and what happens when several run at once.

use std::fs;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Arc, Barrier};

use kineograph::error::ErrorKind;
use kineograph::formats::{Progress, save_png};
use kineograph::{Export, Result, Sheet, Warning, open};
use tempfile::tempdir;

use crate::exporting::names_in;
use crate::files::pictures;
use crate::support::*;

fn frames(color: Pixel, count: usize) -> Sheet {
    sheet(vec![solid(1, 1, color); count])
}

fn export(replace: bool) -> Export {
    let mut export = Export::default();
    export.replace = replace;
    export
}

#[test]
fn the_users_numbered_files_are_kept_and_mentioned() {
    for replace in [false, true] {
        let folder = tempdir().unwrap();
        for name in ["0001.png", "2024.png", "cover.png"] {
            save_png(folder.path().join(name), &solid(1, 1, BLUE)).unwrap();
        }
        let warnings = export(replace).write(&frames(RED, 1), folder.path()).unwrap();
        assert!(matches!(&warnings[..], [only] if only.ends_with("kept: 0001.png, 2024.png")), "{warnings:?}");
        assert_eq!(pictures(&open(folder.path()).unwrap()), ["R", "B", "B", "B"]);
    }
}

#[test]
fn only_surplus_frames_that_an_export_wrote_are_removed() {
    let folder = tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    assert_eq!(export(false).write(&frames(GREEN, 6), folder.path()).unwrap(), [""; 0]);
    // The user repaints one frame, keeps a copy of another, and adds some of their own.
    solid(1, 1, BLUE).save(path("0003.png")).unwrap();
    fs::copy(path("0004.png"), path("0100.png")).unwrap();
    for name in ["0006.png", "7.jpg", "0008.txt"] {
        fs::write(path(name), "mine").unwrap();
    }
    let warnings = export(true).write(&frames(RED, 2), folder.path()).unwrap();
    let kept = ["0000.png", "0001.png", "0003.png", "0006.png", "0008.txt", "0100.png", "7.jpg"];
    assert_eq!(names_in(folder.path()), kept);
    assert!(warnings[0].ends_with("kept: 0003.png, 0006.png, 7.jpg and 1 more"), "{warnings:?}");
}

#[test]
fn a_surplus_frame_is_not_removed_without_replace_or_if_it_is_an_input() {
    let folder = tempdir().unwrap();
    export(false).write(&frames(GREEN, 2), folder.path()).unwrap();
    fs::remove_file(folder.path().join("0000.png")).unwrap();
    assert_refused(export(false).write(&frames(RED, 1), folder.path()), &["0001.png", "exists"]);
    let input = open(folder.path().join("0001.png")).unwrap();
    assert_refused(export(true).write(&input, folder.path()), &["0001.png", "input"]);
    assert_eq!(names_in(folder.path()), ["0001.png"]);
}

#[test]
fn a_file_that_appears_during_an_export_is_not_replaced() {
    for (target, theirs) in [("x.gif", "x.gif"), ("x.apng", "x.apng"), ("x.json", "x.png"), ("", "0001.png")] {
        let folder = tempdir().unwrap();
        let mut export = export(false);
        let path = folder.path().join(theirs);
        export.progress = Progress::new(move |_, _| {
            fs::write(&path, "theirs").unwrap();
            ControlFlow::Continue(())
        });
        assert_refused(export.write(&frames(RED, 2), folder.path().join(target)), &[theirs, "exists"]);
        assert_eq!(names_in(folder.path()), [theirs]);
        assert_eq!(fs::read(folder.path().join(theirs)).unwrap(), b"theirs");
    }
}

#[test]
#[cfg(unix)]
fn a_link_is_replaced_and_its_target_stays() {
    let folder = tempdir().unwrap();
    let elsewhere = tempdir().unwrap();
    let link = folder.path().join("x.png");
    let target = elsewhere.path().join("page.png");
    fs::write(&target, "old").unwrap();
    std::os::unix::fs::symlink(&target, &link).unwrap();
    export(true).write(&frames(RED, 1), folder.path().join("x.json")).unwrap();
    assert!(!link.is_symlink() && fs::read(&target).unwrap() == b"old");
    assert_eq!(pictures(&open(&link).unwrap()), ["R"]);
    assert_eq!([folder.path(), elsewhere.path()].map(|it| names_in(it).join(" ")), ["x.json x.png", "page.png"]);
}

#[test]
#[cfg(windows)]
fn an_old_file_that_another_program_has_open_is_named_and_the_old_output_stays_whole() {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    // 0004.png is a surplus frame, which the export would remove.
    let frames_held = ["0000.png", "0002.png", "0004.png"].map(|held| ("", held));
    let files_held = [("x.json", "x.json"), ("x.json", "x.png"), ("x.gif", "x.gif"), ("x.apng", "x.apng")];
    for (target, held) in frames_held.into_iter().chain(files_held) {
        let folder = tempdir().unwrap();
        let path = folder.path().join(target);
        let contents = || -> Vec<_> {
            names_in(folder.path()).into_iter().map(|name| (fs::read(folder.path().join(&name)).ok(), name)).collect()
        };
        export(false).write(&frames(GREEN, 5), &path).unwrap();
        let before = contents();
        let file = fs::File::options().read(true).share_mode(FILE_SHARE_READ).open(folder.path().join(held)).unwrap();
        assert_refused(export(true).write(&frames(RED, 3), &path), &[held, "cannot write"]);
        assert_eq!(contents(), before, "{held}");
        drop(file);
        export(true).write(&frames(RED, 3), &path).unwrap();
        assert_eq!(pictures(&open(&path).unwrap()), ["R"; 3], "{held}");
    }
}

/// Sheets that differ in colour, size and length, so that any mixture of two is none of them.
fn rivals() -> Vec<Sheet> {
    [RED, GREEN, BLUE, WHITE]
        .into_iter()
        .zip(1..)
        .map(|(color, n)| sheet(vec![solid(n, 1, color); 8 * n as usize]))
        .collect()
}

/// Exports each sheet from a thread of its own. They wait for each other just before they commit.
fn race(sheets: &[Sheet], path: &Path, replace: bool) -> Vec<Result<Vec<Warning>>> {
    let mut export = export(replace);
    let barrier = Arc::new(Barrier::new(sheets.len()));
    export.progress = Progress::new(move |done, total| {
        if done == total {
            barrier.wait();
        }
        ControlFlow::Continue(())
    });
    std::thread::scope(|scope| {
        let threads: Vec<_> = sheets.iter().map(|sheet| scope.spawn(|| export.write(sheet, path))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

/// Each target, and the names that its parent folder has afterwards.
const TARGETS: [(&str, &str); 5] =
    [("x.gif", "x.gif"), ("x.apng", "x.apng"), ("x.json", "x.json x.png"), ("new/", "new"), ("empty/", "empty")];

#[test]
fn exports_to_one_place_never_mix_and_without_replace_only_one_succeeds() {
    let sheets = rivals();
    for (replace, (target, names)) in
        [false, true].into_iter().flat_map(|it| [it; 50].into_iter().zip(TARGETS.iter().cycle()))
    {
        let folder = tempdir().unwrap();
        let path = folder.path().join(target);
        if *target == "empty/" {
            fs::create_dir(&path).unwrap();
        }
        let results = race(&sheets, &path, replace);
        let written = pictures(&open(&path).unwrap());
        let winner = sheets.iter().position(|sheet| pictures(sheet) == written).expect("the output is a mixture");
        for (index, result) in results.into_iter().enumerate() {
            let expected = if replace || index == winner { Ok(Vec::new()) } else { Err(ErrorKind::AlreadyExists) };
            assert_eq!(result.map_err(|error| error.kind()), expected, "{target}");
        }
        assert_eq!(names_in(folder.path()).join(" "), *names);
        assert!(!path.is_dir() || names_in(&path).len() == written.len(), "{:?}", names_in(&path));
    }
}
