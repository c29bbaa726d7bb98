//! No way of leaving loses work without a question.

use std::fs;

use super::support::*;

fn marked() -> (User, tempfile::TempDir) {
    let (mut user, folder) = play("hop");
    user.press(&[Key::M, Key::Enter]);
    (user, folder)
}

fn drafts(user: &User) -> usize {
    user.host.stored.borrow().keys().filter(|key| key.starts_with("draft")).count()
}

#[test]
fn with_nothing_to_lose_it_just_quits() {
    assert!(play("hop").0.close_window());
    let (user, _folder) = &mut play("hop");
    user.press(&[Key::Escape]);
    assert!(user.viewer().has_quit);
}

#[test]
fn every_way_out_asks_first() {
    let (user, folder) = &mut marked();
    // The edits are no longer even on screen.
    user.drop_files(&[&bare_sheet(folder.path())]);
    let ways: [fn(&mut User); 3] =
        [|user| user.press(&[Key::Escape]), |user| user.press_with(CTRL, Key::Q), |user| assert!(!user.close_window())];
    for leave in ways {
        leave(user);
        user.assert_shows("Your edits to hero.json are not saved");
        user.press(&[Key::Escape]);
        assert!(!user.viewer().has_quit && !user.shows("Save before quitting?"));
    }
    user.press(&[Key::Escape, Key::Enter]);
    assert_eq!((user.viewer().has_quit, drafts(user)), (true, 0));
    assert_eq!(kineograph::open(folder.path().join("hero.kine.toml")).unwrap().clip("hop").unwrap().markers().len(), 2);
}

#[test]
fn a_name_that_is_being_typed_counts_as_work() {
    let (user, _folder) = &mut play("hop");
    user.press(&[Key::F2]);
    user.type_text("bound");
    assert!(!user.close_window());
    user.assert_shows("Save before quitting?");
}

#[test]
fn quitting_without_saving_leaves_nothing_behind() {
    let (user, folder) = &mut marked();
    user.press(&[Key::Escape]);
    user.click("Quit without saving");
    assert_eq!((user.viewer().has_quit, drafts(user), folder.path().join("hero.kine.toml").exists()), (true, 0, false));
}

#[test]
fn after_a_crash_the_work_is_offered_back_until_it_is_saved() {
    let (user, folder) = marked();
    // An offer that is ignored stands, and so does work that is restored but not saved.
    let mut user = user.restart(&[]).restart(&[]);
    user.assert_shows("Your work on hero.json was not saved");
    user.activate("Restore");
    let mut user = user.restart(&[&folder.path().join("hero.json")]);
    assert_eq!(drafts(&user), 1);
    user.click("Restore");
    assert_eq!(user.playback().sheet.clip("hop").unwrap().markers().len(), 2);
    user.click("Save");
    assert_eq!((drafts(&user), user.restart(&[]).shows("was not saved")), (0, false));
}

#[test]
fn a_draft_is_discarded_only_after_a_question() {
    let (user, _folder) = marked();
    let user = &mut user.restart(&[]);
    user.click("Discard");
    assert_eq!(drafts(user), 1);
    user.click("Discard it");
    assert_eq!(drafts(user), 0);
}

#[test]
fn another_programs_save_is_taken_up_or_else_asked_about() {
    let (user, folder) = &mut marked();
    user.click("Save");
    let path = folder.path().join("hero.kine.toml");
    let theirs = fs::read_to_string(&path).unwrap() + "\n[clips.theirs]\nframes = '1'\n";
    fs::write(&path, &theirs).unwrap();
    user.eventually(|user| user.shows("Clip theirs"));
    assert!(!user.viewer().would_lose_work());

    user.press(&[Key::M, Key::Enter]);
    let later = theirs.replace("theirs", "later");
    fs::write(&path, &later).unwrap();
    user.click("Save");
    user.assert_shows("hero.kine.toml has changed");
    assert_eq!(fs::read_to_string(&path).unwrap(), later);
    user.click("Load it");
    user.assert_shows("Clip later");
    user.click("Undo");
    user.click("Save");
    assert!(fs::read_to_string(&path).unwrap().contains("marker 2"));
}

#[test]
fn a_failed_save_says_so_and_keeps_the_window_and_the_draft() {
    let (user, folder) = &mut marked();
    fs::create_dir(folder.path().join("hero.kine.toml")).unwrap();
    user.press(&[Key::Escape, Key::Enter]);
    user.assert_shows("It could not be saved");
    assert_eq!((user.viewer().has_quit, drafts(user)), (false, 1));
}

#[test]
fn quitting_waits_for_an_export_and_abandoning_one_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let path = bare_sheet(folder.path());
    for abandons in [true, false] {
        let user = &mut Setup { waits: false, ..Setup::of(&[&path]) }.start();
        user.eventually(|user| user.shows("Clip all"));
        let viewer = user.viewer_mut();
        viewer.start_export(crate::viewer::exporting::Order::Form);
        viewer.quit();
        assert!(!viewer.has_quit);
        if abandons {
            viewer.quit_anyway();
        } else {
            user.eventually(|user| user.viewer().has_quit);
        }
        assert_eq!(
            (user.viewer_mut().finish().is_err(), folder.path().join("knight-export.gif").exists()),
            (abandons, !abandons)
        );
    }
}
