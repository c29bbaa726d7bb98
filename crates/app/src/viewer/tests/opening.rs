//! Starting with no file, the ways to open one, and those that cannot be opened.

use kineograph::image::RgbaImage;

use super::support::*;

#[test]
fn a_file_is_opened_by_the_dialog_a_drop_or_the_recent_list() {
    let folder = tempfile::tempdir().unwrap();
    let knight = bare_sheet(folder.path());
    let atlas = save(&hero(), folder.path().join("hero.json"));
    let mut user = Setup::of(&[]).start();
    user.host.answer.replace(vec![knight.clone()]);
    user.click("Open…");
    assert_eq!(user.viewer().title(), "kineograph: knight.png");
    user.drop_files(&[&atlas.with_extension("png"), &atlas]);
    assert_eq!(user.viewer().title(), "kineograph: hero.json");
    user.host.answer.replace(vec![knight]);
    user.press_with(CTRL, Key::O);
    assert_eq!(user.viewer().title(), "kineograph: knight.png");

    let mut user = user.restart(&[]);
    user.click("Recent hero.json");
    assert_eq!(user.viewer().title(), "kineograph: hero.json");
    let mut user = user.restart(&[]);
    user.activate("Recent knight.png");
    assert_eq!(user.viewer().title(), "kineograph: knight.png");
}

#[test]
fn a_file_that_cannot_be_read_is_explained_and_opens_once_it_is_mended() {
    let folder = tempfile::tempdir().unwrap();
    let path = bare_sheet(folder.path());
    let whole = std::fs::read(&path).unwrap();
    std::fs::write(&path, &whole[..20]).unwrap();
    let user = &mut open(&path);
    user.assert_shows("knight.png cannot be opened");
    user.assert_shows("the file is cut short");
    std::fs::write(&path, whole).unwrap();
    user.eventually(|user| user.viewer().title() == "kineograph: knight.png");
}

#[test]
fn a_failure_leaves_the_open_file_as_it_was() {
    let (user, folder) = &mut play("hop");
    std::fs::write(folder.path().join("art.psd"), b"8BPS\0\x01").unwrap();
    user.drop_files(&[&folder.path().join("art.psd")]);
    user.assert_shows("Photoshop");
    user.press(&[Key::Escape]);
    assert_eq!((user.playback().name(), user.shows("Photoshop"), user.viewer().has_quit), ("hop", false, false));
}

#[test]
fn a_picture_that_has_outgrown_its_grid_can_still_be_opened() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.png");
    RgbaImage::from_pixel(8, 8, YELLOW.into()).save(&path).unwrap();
    std::fs::write(folder.path().join("a.kine.toml"), "version = 1\n[[source]]\npath = 'a.png'\ngrid = '32x32'\n")
        .unwrap();
    let user = &mut open(&path);
    user.click("Open it whole");
    assert_eq!(user.viewer().title(), "kineograph: a.png *");
}

#[test]
fn edits_wait_for_their_own_file_and_no_other_of_its_name() {
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let [first, second] = folders.each_ref().map(|folder| bare_sheet(folder.path()));
    let user = &mut open(&first);
    user.click("Cut it");
    user.drop_files(&[&second]);
    assert_eq!(user.playback().sheet.frames().len(), 1);
    user.drop_files(&[&first]);
    assert_eq!(user.playback().sheet.frames().len(), 12);
    user.click("Undo");
    assert!(!user.viewer().would_lose_work());
}

#[test]
fn control_codes_in_a_name_are_shown_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let mut sheet = hero();
    sheet.set_clip("英雄\u{1b}[31m\u{202e}", sheet.clip("hop").unwrap()).unwrap();
    open(&save(&sheet, folder.path().join("hero.json"))).assert_shows("Clip 英雄\u{fffd}[31m\u{fffd}");
}
