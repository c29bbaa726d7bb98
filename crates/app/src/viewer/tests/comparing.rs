//! Comparing two versions, and reading pixels.

use eframe::egui::Event;
use kineograph::{Frame, Sheet};

use super::support::*;
use crate::viewer::stage::Slot;
use crate::viewer::stills::DIFFERENT;

/// The hero's frames as a GIF. In the new version, two pixels of the second frame are red.
fn version(folder: &std::path::Path, is_new: bool) -> std::path::PathBuf {
    let mut images: Vec<_> = hero().frames().iter().map(|frame| frame.image.clone()).collect();
    for x in [5, 8].into_iter().filter(|_| is_new) {
        images[1][(x, 6)].0 = [255, 0, 0, 255];
    }
    let sheet = Sheet::new(images.into_iter().map(|image| Frame::new("", image))).unwrap();
    save(&sheet, folder.join(if is_new { "new.gif" } else { "old.gif" }))
}

fn assert_shows_the_two_pixels(user: &User) {
    user.assert_shows("2 pixels differ");
    let image = user.viewer().stage().pane(Slot::Difference).unwrap().sheet().frames()[0].image.decode().unwrap();
    let marked = image.enumerate_pixels().filter(|(.., pixel)| pixel.0 == DIFFERENT).map(|(x, y, _)| (x, y));
    assert_eq!(Vec::from_iter(marked), [(5, 6), (8, 6)]);
    for words in ["x 5, y 6", "#ff0000", "was #fac83c"] {
        user.assert_shows(words);
    }
}

#[test]
fn with_the_mouse_a_pinned_version_stays_while_another_is_opened() {
    let folder = tempfile::tempdir().unwrap();
    let user = &mut open(&version(folder.path(), false));
    user.click("Pin this version to compare");
    user.drop_files(&[&version(folder.path(), true)]);
    user.click("Show the pixels that differ");
    user.assert_shows("No pixel differs");
    user.click("Next frame");
    user.send([Event::PointerMoved(user.point(Slot::Difference, 5.5, 6.5))]);
    user.settle();
    assert_shows_the_two_pixels(user);
}

#[test]
fn with_the_keyboard_a_file_is_chosen_and_the_pixel_tool_is_moved() {
    let folder = tempfile::tempdir().unwrap();
    let user = &mut open(&version(folder.path(), true));
    user.host.answer.replace(vec![version(folder.path(), false)]);
    user.press_with(CTRL, Key::D);
    user.press_with(SHIFT, Key::S);
    user.press(&[Key::ArrowRight, Key::I]);
    user.assert_shows("was transparent");
    for _ in 0..3 {
        user.press_with(SHIFT, Key::ArrowLeft);
    }
    assert_shows_the_two_pixels(user);
}

#[test]
fn a_maps_pixels_are_read_too() {
    let folder = tempfile::tempdir().unwrap();
    let user = &mut open(&super::browsing::map(folder.path()));
    user.send([Event::PointerMoved(user.point(Slot::Main, 80.5, 20.5))]);
    user.settle();
    user.assert_shows("#285ac8");
}

#[test]
fn an_older_picture_is_cut_as_the_open_one_is() {
    let folder = tempfile::tempdir().unwrap();
    let old = folder.path().join("old.png");
    std::fs::rename(bare_sheet(folder.path()), &old).unwrap();
    let user = &mut open(&bare_sheet(folder.path()));
    user.click("Cut it");
    user.host.answer.replace(vec![old]);
    user.press_with(CTRL, Key::D);
    user.press_with(SHIFT, Key::J);
    user.press_with(SHIFT, Key::S);
    user.press(&[Key::End]);
    user.assert_shows("No pixel differs");
}
