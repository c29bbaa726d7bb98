//! The jobs of editing, with the keyboard alone.

use eframe::egui::Event;

use super::support::*;

fn shifted(user: &mut User, keys: &[Key]) {
    for &key in keys {
        user.press_with(SHIFT, key);
    }
}

fn enter(user: &mut User, key: Key, text: &str) {
    user.press(&[key]);
    user.type_text(text);
    user.press(&[Key::Enter]);
}

#[test]
fn a_bare_sheet_is_cut_timed_and_marked_up_and_then_undone_redone_and_saved() {
    let folder = tempfile::tempdir().unwrap();
    let user = &mut open(&bare_sheet(folder.path()));
    user.press(&[Key::G]);
    user.fill("Columns", "4");
    user.fill("Cell height", "32");
    user.press(&[Key::ArrowRight, Key::ArrowRight]);
    shifted(user, &[Key::ArrowDown, Key::ArrowDown]);
    enter(user, Key::Enter, "jump");
    user.press(&[Key::ArrowRight; 3]);
    shifted(user, &[Key::ArrowRight; 3]);
    enter(user, Key::Enter, "run");
    enter(user, Key::T, "12");
    user.activate("Plays: Once");
    user.press(&[Key::Escape, Key::Escape, Key::Home, Key::ArrowRight]);
    enter(user, Key::D, "103.3");
    enter(user, Key::M, "step");
    shifted(user, &[Key::J]);
    user.press(&[Key::W]);
    shifted(user, &[Key::ArrowRight, Key::ArrowRight, Key::ArrowUp, Key::X, Key::ArrowDown]);
    user.press_with(CTRL | SHIFT, Key::ArrowRight);

    let mut edits = 0;
    while user.viewer().would_lose_work() {
        user.press_with(CTRL, Key::Z);
        edits += 1;
    }
    assert_eq!((edits, user.playback().sheet.frames().len()), (18, 1));
    for _ in 0..edits {
        user.press_with(CTRL, Key::Y);
    }
    user.press_with(CTRL, Key::S);
    assert_knight_is_done(folder.path());
}

#[test]
fn a_shortcut_is_not_its_letters_key_and_saving_takes_what_is_being_typed() {
    let (user, folder) = &mut play("sway");
    user.press(&[Key::V, Key::L, Key::F2]);
    user.send([Event::Paste("揺れ".to_owned())]);
    user.press_with(CTRL, Key::S);
    assert_eq!((user.viewer().is_comparing(), user.viewer().pacing), (false, Default::default()));
    assert_eq!(
        kineograph::open(folder.path().join("hero.kine.toml")).unwrap().clip("揺れ").unwrap().frames(),
        [1, 2, 3]
    );
    user.press(&[Key::F12, Key::V, Key::L]);
    assert_eq!((user.viewer().pacing.vsync, user.viewer().pacing.lag), (false, MS * 10));
}

#[test]
fn the_menus_are_reached_by_f10() {
    let (user, _folder) = &mut play("all");
    user.press(&[Key::F10, Key::Tab, Key::Tab, Key::Enter]);
    user.activate("Menu: Onion skins");
    assert!(user.viewer().stage().look.onion_skins);
}

#[test]
fn no_two_commands_share_a_key() {
    let keys: Vec<_> = crate::viewer::Command::all().flat_map(|command| command.look().keys).collect();
    assert!(keys.iter().enumerate().all(|(index, key)| !keys[..index].contains(key)));
}

#[test]
fn a_name_that_is_taken_is_refused_with_the_reason() {
    let (user, _folder) = &mut play("sway");
    enter(user, Key::F2, "hop");
    user.assert_shows("there is a clip \"hop\" already");
    assert!(!user.viewer().would_lose_work());
}

#[test]
fn a_grid_that_was_found_stays_put_once_it_has_a_clip() {
    let folder = tempfile::tempdir().unwrap();
    let path = bare_sheet(folder.path());
    let user = &mut open(&path);
    user.press(&[Key::G, Key::Enter]);
    shifted(user, &[Key::ArrowDown, Key::ArrowDown]);
    enter(user, Key::Enter, "jump");
    enter(user, Key::T, "0");
    user.assert_shows("a rate must be over 0");
    user.press_with(CTRL, Key::S);
    let project = folder.path().join("knight.kine.toml");
    let before = kineograph::open(&project).unwrap();
    assert_eq!(before.clip("jump").unwrap().frames(), [0, 4, 8]);
    assert!(std::fs::read_to_string(&project).unwrap().contains("grid = \"32x32\"\nrows = true\n"));

    let mut larger = kineograph::image::RgbaImage::new(138, 140);
    kineograph::image::imageops::replace(&mut larger, &kineograph::image::open(&path).unwrap().into_rgba8(), 0, 0);
    larger.save(&path).unwrap();
    assert_eq!(kineograph::open(&project).unwrap().frames(), before.frames());
}
