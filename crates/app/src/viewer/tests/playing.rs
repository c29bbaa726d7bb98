//! Playing, seeking, the view, and reloading.

use kineograph::glam::vec2;
use kineograph::{Key, Snapshot, Timing};

use super::support::*;
use kineograph_demos::scenes::shared::Demo;

#[test]
fn a_pause_costs_no_time_and_steps_follow_the_ping_pong() {
    let (run, _folder) = &mut play("sway");
    assert_eq!([after(run, &[], 150), after(run, &[Key::Space], 5000), after(run, &[Key::Space], 49)], [1, 1, 1]);
    assert_eq!([(); 4].map(|()| after(run, &[Key::Right], 1000)), [2, 1, 0, 1]);
    assert_eq!([after(run, &[Key::Left], 0), after(run, &[Key::Left], 0)], [0, 1]);
}

#[test]
fn a_held_key_repeats() {
    let (run, _folder) = &mut play("all");
    run.input_mut().press(Key::Right);
    assert_eq!([399, 1, 80].map(|milliseconds| after(run, &[], milliseconds)), [1, 2, 3]);
    run.input_mut().release(Key::Right);
    assert_eq!(after(run, &[], 900), 3);
}

#[test]
fn speed_and_direction_change() {
    let (run, _folder) = &mut play("all");
    assert_eq!(after(run, &[Key::BracketRight, Key::BracketRight], 125), 2);
    assert_eq!(after(run, &[Key::R, Key::BracketLeft, Key::BracketLeft], 100), 1);
}

#[test]
fn a_clip_that_ends_rests_until_it_is_played_again_reversed_or_looped() {
    let (run, _folder) = &mut play("hop");
    assert_eq!((after(run, &[], 900), run.scene().workspace.main.playback.is_idle()), (2, true));
    assert_eq!([after(run, &[Key::Space], 50), after(run, &[], 900), after(run, &[Key::R], 150)], [0, 2, 1]);
    assert_eq!((after(run, &[Key::R, Key::Enter], 160), run.scene().workspace.main.playback.is_idle()), (0, false));
}

#[test]
fn the_mouse_chooses_a_clip_and_scrubs_by_time() {
    let (run, _folder) = &mut play("all");
    click(run, "hop");
    assert_eq!(run.scene().workspace.main.playback.name, "hop");
    run.input_mut().press(Key::MouseLeft);
    // The track runs from 8 to 552, so the frames change at 144 and 416.
    let frames = [(140.0, 385.0), (155.0, 385.0), (405.0, 100.0), (420.0, 385.0), (900.0, 0.0)].map(|(x, y)| {
        run.input_mut().move_pointer(Some(vec2(x, y)));
        after(run, &[], 1000)
    });
    assert_eq!(frames, [0, 1, 1, 2, 2]);
}

#[test]
fn a_drag_pans_and_the_wheel_zooms_about_the_pointer() {
    let (run, _folder) = &mut play("all");
    let block = |run: &mut Run| {
        let image = run.render().unwrap();
        let mut yellow = image.enumerate_pixels().filter(|(.., pixel)| pixel.0 == YELLOW);
        (yellow.next().map(|(x, y, _)| (x, y)).unwrap(), yellow.count() + 1)
    };
    after(run, &[Key::Space, Key::Digit1, Key::O], 0);
    assert_eq!(block(run), ((272, 198), 32));
    run.input_mut().press(Key::MouseLeft);
    for pointer in [vec2(272.0, 198.0), vec2(200.0, 150.0)] {
        run.input_mut().move_pointer(Some(pointer));
        after(run, &[], 0);
    }
    run.input_mut().turn_wheel(vec2(0.0, 2.0));
    after(run, &[], 0);
    assert_eq!(block(run), ((200, 150), 32 * 9));
}

#[test]
fn a_save_keeps_the_clip_the_frame_and_the_view() {
    let (run, folder) = &mut play("sway");
    after(run, &[Key::Right, Key::Digit1, Key::Equal], 0);
    let mut slower = hero();
    slower.set_timing(Timing::Each(MS * 700)).unwrap();
    save(&slower, folder);
    eventually(run, |run| run.scene().workspace.main.playback.cycle() == MS * 2800);
    let viewer = run.scene();
    assert_eq!(
        (&*viewer.workspace.main.playback.name, viewer.frame(), viewer.workspace.viewport.zoom()),
        ("sway", 1, 2.0)
    );
}

#[test]
fn a_dropped_file_is_opened_unless_it_is_broken() {
    let (run, folder) = &mut play("hop");
    run.input_mut().drop_file(folder.path().join("absent.gif"));
    after(run, &[], 0);
    assert!(
        run.scene().workspace.error.as_ref().unwrap().starts_with("reported absent.gif")
            && run.scene().workspace.main.playback.name == "hop"
    );
    run.input_mut().drop_file(folder.path().join("hero.png"));
    after(run, &[], 0);
    assert_eq!(
        (&run.scene().workspace.error, run.scene().workspace.main.document.sheet.frames().len(), &*run.context().title),
        (&None, 1, "kineograph: hero.png")
    );
}

#[test]
fn the_timeline_onion_skins_and_guides_look_as_they_did() {
    let (run, _folder) = &mut play("hop");
    eventually(run, |run| (0..3).all(|frame| run.scene().workspace.main.document.stream.is_cached(frame)));
    after(run, &[Key::N, Key::P], 150);
    let snapshot = Snapshot::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/snapshots/viewer.png"))
        .tolerance(3)
        .outliers(10);
    snapshot.check(&run.render().unwrap()).unwrap_or_else(|error| panic!("{error}"));
}
