//! Leaving a file or quitting the viewer never loses work without asking.

use std::time::Duration;

use kineograph::{Error, Key, Result};

use super::support::*;
use crate::viewer::content::ExportJob;
use kineograph_demos::scenes::shared::Demo;

const QUESTION: &str = "loses your edits to hero.json";

fn retime(run: &mut Run) {
    click(run, "Timing");
    set_number(run, "Frame ms", "500");
}

fn close(run: &mut Run) {
    run.input_mut().request_close();
    after(run, &[], 0);
}

#[test]
fn closing_and_escape_ask_while_there_are_edits() {
    let (run, _folder) = &mut play("hop");
    assert!(!run.scene().takes_key(Key::Escape));
    retime(run);
    close(run);
    assert!(shows(run, QUESTION) && !run.has_quit());
    click(run, "Stay (Esc)");
    assert!(!shows(run, QUESTION) && run.scene().takes_key(Key::Escape));
    after(run, &[Key::Escape], 0);
    assert!(shows(run, QUESTION));
    after(run, &[Key::Escape], 0);
    assert!(!shows(run, QUESTION) && !run.has_quit());
    close(run);
    after(run, &[Key::Q], 0);
    assert!(run.has_quit());
}

#[test]
fn edits_that_were_undone_or_wholly_exported_need_no_question() {
    for (buttons, quits) in [
        (&["Reset timing"][..], true),
        (&["Export", "Godot", "Save"], true),
        // This holds one clip of three.
        (&["Export", "GIF", "Save"], false),
    ] {
        let (run, _folder) = &mut play("hop");
        retime(run);
        for button in buttons {
            click(run, button);
        }
        close(run);
        assert_eq!(run.has_quit(), quits, "{buttons:?}");
    }
}

#[test]
fn edits_outlive_a_drop_of_another_file() {
    let (run, folder) = &mut play("hop");
    retime(run);
    run.input_mut().drop_file("../../assets/critters/bird.png");
    after(run, &[], 0);
    close(run);
    assert!(shows(run, "bird.png") && shows(run, QUESTION));
    click(run, "Stay (Esc)");
    run.input_mut().drop_file(folder.path().join("hero.json"));
    after(run, &[], 0);
    assert_eq!(run.scene().workspace.main.playback.cycle(), MS * (500 + 200 + 100));
}

/// An export that lasts until `go` appears beside it. It fails if that is a folder.
fn held_export(job: ExportJob) -> Result<Vec<String>> {
    let signal = job.path.with_file_name("go");
    while !signal.exists() && job.path.parent().unwrap().exists() {
        std::thread::sleep(MS);
    }
    if signal.is_dir() {
        return Err(Error::invalid("the disk is full"));
    }
    write(&job)
}

fn close_during_an_export() -> (Run, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let mut run = open_exporting_by(&save(&hero(), &folder), held_export);
    click(&mut run, "Export");
    // This format loses nothing, so it has no warnings to show.
    click(&mut run, "Aseprite");
    click(&mut run, "Save");
    close(&mut run);
    (run, folder)
}

#[test]
fn closing_waits_for_an_export() {
    let (mut run, folder) = close_during_an_export();
    let was_waiting = shows(&run, "Waiting for hero") && !run.has_quit();
    std::fs::write(folder.path().join("go"), "").unwrap();
    assert!(was_waiting);
    eventually(&mut run, |run| run.has_quit());
    let names = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    assert_eq!(names.filter(|name| name.ends_with(".json")).count(), 2);
}

#[test]
fn an_export_that_fails_keeps_the_viewer_open() {
    let (mut run, folder) = close_during_an_export();
    std::fs::create_dir(folder.path().join("go")).unwrap();
    eventually(&mut run, |run| shows(run, "the disk is full"));
    assert!(!run.has_quit());
}

#[test]
fn abandoning_an_export_is_an_error() {
    let (mut run, _folder) = close_during_an_export();
    run.input_mut().tap(Key::Q);
    let error = run.advance(Duration::ZERO).unwrap_err();
    assert!(error.to_string().contains("before this export had finished"), "{error}");
}
