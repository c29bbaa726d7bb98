//! The jobs of editing, with the mouse alone.

use kineograph::Rect;

use super::support::*;
use crate::viewer::stage::Slot;

fn cell(user: &User, number: u32) -> eframe::egui::Pos2 {
    user.point(Slot::Picture, (number % 4 * 32 + 16) as f32, (number / 4 * 32 + 16) as f32)
}

fn add_clip(user: &mut User, path: &[u32], name: &str) {
    user.drag(&Vec::from_iter(path.iter().map(|number| cell(user, *number))));
    user.click("New clip");
    user.click("Clip name: usual names");
    user.click(name);
}

#[test]
fn a_bare_sheet_is_cut_timed_and_marked_up_and_then_undone_redone_and_saved() {
    let folder = tempfile::tempdir().unwrap();
    let picture = bare_sheet(folder.path());
    let pixels = std::fs::read(&picture).unwrap();
    let user = &mut open(&picture);
    user.click("Cut it");
    add_clip(user, &[1, 5, 9], "jump");
    add_clip(user, &[2, 3, 5], "run");
    user.click("Raise Rate");
    user.click("Raise Rate");
    user.click("Plays: Once");

    user.click("Animate");
    let timeline = user.control("Timeline").rect();
    user.drag(&[timeline.left_center() + vec2(100.0, 0.0)]);
    user.click("Raise Duration");
    user.click("Raise Duration");
    user.click("Add a marker");
    user.click("Marker name: usual names");
    user.click("step");
    user.click("Align the feet of all frames");
    user.click("Pivot tool");
    let feet = feet(3);
    user.drag(&[user.point(Slot::Main, feet.x, feet.y), user.point(Slot::Main, feet.x + 2.0, feet.y - 1.0)]);
    user.click("Hit box tool");
    user.drag(&[user.point(Slot::Main, 20.0, 22.0), user.point(Slot::Main, 8.0, 9.0)]);
    assert_eq!(user.viewer().boxes(), [("hit".to_owned(), Rect::new(8.0, 9.0, 12.0, 13.0))]);
    user.drag(&[user.point(Slot::Main, 20.0, 22.0), user.point(Slot::Main, 25.0, 25.0)]);

    let mut edits = 0;
    while user.viewer().title().ends_with('*') {
        user.click("Undo");
        edits += 1;
    }
    assert_eq!((edits, user.playback().sheet.frames().len()), (16, 1));
    for _ in 0..edits {
        user.click("Redo");
    }
    user.click("Save");
    assert_eq!(user.viewer().title(), "kineograph: knight.png");
    assert_knight_is_done(folder.path());
    assert_eq!(std::fs::read(&picture).unwrap(), pixels);
    open(&picture).assert_shows("Clip run");
}

#[test]
fn a_typed_duration_stays_with_its_frame_when_another_is_clicked() {
    let (user, _folder) = &mut play("all");
    user.click("Duration");
    user.type_text("250");
    let timeline = user.control("Timeline").rect();
    user.drag(&[timeline.right_center() - vec2(10.0, 0.0)]);
    assert_eq!(
        (user.viewer().frame(), user.playback().player.clip().durations()),
        (3, &[250, 100, 100, 100].map(|ms| MS * ms)[..])
    );
    user.click("Undo");
    assert!(!user.viewer().would_lose_work(), "typing one number is one edit");
}

#[test]
fn a_typed_name_stays_with_its_clip_when_another_is_clicked() {
    let (user, _folder) = &mut play("hop");
    user.press(&[Key::F2]);
    user.type_text("bound");
    user.click("Clip sway");
    let sheet = &user.playback().sheet;
    assert_eq!((user.playback().name(), sheet.clip("bound").unwrap()), ("sway", hero().clip("hop").unwrap()));
}

#[test]
fn a_rate_is_one_clips_and_a_nudged_grid_keeps_the_clips() {
    let folder = tempfile::tempdir().unwrap();
    let user = &mut open(&bare_sheet(folder.path()));
    user.click("Cut it");
    add_clip(user, &[4, 6], "walk");
    user.click("Lower Rate");
    user.click("Lower Cell width");
    user.click("Raise Left margin");
    let sheet = &user.playback().sheet;
    let walk = sheet.clip("walk").unwrap();
    assert_eq!((walk.frames(), walk.durations()[0].as_millis()), (&[4, 5, 6][..], 111));
    assert_eq!((sheet.frames()[0].image.dimensions(), sheet.clip("all").unwrap().durations()[4]), ((31, 32), MS * 100));
    user.assert_shows("9 fps");
}

#[test]
fn a_drag_over_the_timeline_selects_frames_for_a_duration_and_a_clip() {
    let (user, _folder) = &mut play("all");
    let start = user.control("Timeline").rect().left_center();
    user.drag(&[start + vec2(100.0, 0.0), start + vec2(140.0, 0.0), start + vec2(170.0, 0.0)]);
    user.click("Lower Duration");
    user.click("Add a clip");
    let clip = user.playback().sheet.clip("clip").unwrap();
    assert_eq!(clip.frames(), [1, 2]);
    assert_eq!(user.playback().sheet.clip("all").unwrap().durations(), [100, 90, 90, 100].map(|ms| MS * ms));
}

#[test]
fn an_open_menu_follows_the_pointer() {
    let (user, _folder) = &mut play("all");
    user.click("File");
    user.assert_shows("Quit");
    let over = user.control("Help").rect().center();
    user.send([eframe::egui::Event::PointerMoved(over)]);
    user.settle();
    assert!(!user.shows("Quit"));
    user.assert_shows("Diagnostics");
}
