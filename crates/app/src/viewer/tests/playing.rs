//! Playing, seeking, the view, and reloading.

use eframe::egui::{Event, Modifiers, MouseWheelSource, MouseWheelUnit, TouchPhase};
use kineograph::Timing;

use super::support::*;
use crate::viewer::stage::Slot;

fn after(user: &mut User, keys: &[Key], milliseconds: u32) -> usize {
    user.press(keys);
    user.wait(milliseconds)
}

#[test]
fn a_pause_costs_no_time_and_steps_follow_the_ping_pong() {
    let (user, _folder) = &mut play("sway");
    assert_eq!([after(user, &[], 150), after(user, &[Key::Space], 5000), after(user, &[Key::Space], 49)], [1, 1, 1]);
    assert_eq!([(); 4].map(|()| after(user, &[Key::ArrowRight], 1000)), [2, 1, 0, 1]);
    assert_eq!([after(user, &[Key::ArrowLeft], 0), after(user, &[Key::Comma], 0)], [0, 1]);
}

#[test]
fn speed_and_direction_change_but_the_rate_that_is_shown_is_the_clips() {
    let (user, _folder) = &mut play("all");
    assert_eq!(after(user, &[Key::CloseBracket, Key::CloseBracket], 125), 2);
    user.assert_shows("10 fps");
    assert_eq!(after(user, &[Key::R, Key::OpenBracket, Key::OpenBracket], 100), 1);
}

#[test]
fn a_clip_that_ends_rests_until_it_is_played_again_reversed_or_looped() {
    let (user, _folder) = &mut play("hop");
    assert_eq!((after(user, &[], 900), user.viewer().is_moving()), (2, false));
    assert_eq!([after(user, &[Key::Space], 50), after(user, &[], 900), after(user, &[Key::R], 150)], [0, 2, 1]);
    assert_eq!((after(user, &[Key::R, Key::Enter], 160), user.viewer().is_moving()), (0, true));
}

#[test]
fn a_paused_viewer_asks_for_no_frames_in_any_mode() {
    let folder = tempfile::tempdir().unwrap();
    let user = &mut open(&bare_sheet(folder.path()));
    user.click("Cut it");
    user.press(&[Key::Space]);
    for keys in [&[][..], &[Key::Escape], &[Key::S, Key::I], &[Key::D]] {
        user.press(keys);
        user.send([Event::PointerMoved(user.point(Slot::Main, 3.0, 3.0))]);
        user.eventually(|user| !user.viewer().is_moving() && !user.harness.ctx.has_requested_repaint());
    }
}

#[test]
fn the_mouse_chooses_a_clip_and_scrubs_by_time() {
    let (user, _folder) = &mut play("all");
    user.click("Clip hop");
    let bar = user.control("Time").rect();
    let frames = [0.24, 0.26, 0.74, 0.76, 1.5].map(|fraction| {
        user.drag(&[bar.center(), bar.lerp_inside(vec2(fraction, 0.5))]);
        user.wait(1000)
    });
    assert_eq!((user.playback().name(), frames), ("hop", [0, 1, 1, 2, 2]));
}

#[test]
fn a_drag_pans_and_the_wheel_zooms_about_the_pointer() {
    let (user, _folder) = &mut play("all");
    user.press(&[Key::Num1]);
    let from = user.point(Slot::Main, 0.0, 4.0);
    let to = from - vec2(70.0, 50.0);
    user.drag(&[from, from - vec2(20.0, 20.0), to]);
    let unit = MouseWheelUnit::Line;
    let source = MouseWheelSource::Wheel;
    user.send([Event::MouseWheel {
        unit,
        delta: vec2(0.0, 2.0),
        phase: TouchPhase::Move,
        source,
        modifiers: Modifiers::NONE,
    }]);
    assert_eq!([user.point(Slot::Main, 0.0, 4.0), user.point(Slot::Main, 4.0, 4.0)], [to, to + vec2(12.0, 0.0)]);
}

#[test]
fn a_save_keeps_the_clip_the_frame_the_view_and_the_edits() {
    let (user, folder) = &mut play("sway");
    user.press(&[Key::ArrowRight, Key::Num1, Key::Equals, Key::M, Key::Enter]);
    let mut slower = hero();
    slower.set_timing(Timing::Each(MS * 700)).unwrap();
    save(&slower, folder.path().join("hero.json"));
    user.eventually(|user| user.playback().cycle() == MS * 2800);
    let viewer = user.viewer();
    assert_eq!((user.playback().name(), viewer.frame(), viewer.stage().view(Slot::Main).zoom()), ("sway", 1, 2.0));
    assert_eq!(viewer.own_markers(), ["marker"]);
}

#[test]
fn a_duration_stays_with_its_drawing_when_a_file_is_added() {
    let folder = tempfile::tempdir().unwrap();
    let frames = folder.path().join("run");
    std::fs::create_dir(&frames).unwrap();
    let write = |number: usize| hero().frames()[number % 4].image.save(frames.join(format!("{number}.png"))).unwrap();
    write(2);
    write(3);
    let user = &mut open(&frames);
    user.press(&[Key::End]);
    user.fill("Duration", "400");
    write(1);
    user.eventually(|user| user.playback().steps.len() == 3);
    assert_eq!(user.playback().player.clip().durations(), [100, 100, 400].map(|ms| MS * ms));
}

#[test]
fn every_panel_fits_in_a_small_window() {
    let folder = tempfile::tempdir().unwrap();
    for size in [vec2(800.0, 600.0), vec2(660.0, 400.0), vec2(360.0, 640.0)] {
        let user = &mut Setup { size, ..Setup::of(&[&bare_sheet(folder.path())]) }.start();
        user.click("Cut it");
        for mode in ["Animate", "Export", "Cut"] {
            user.click(mode);
            for name in ["Save", "Browse", if mode == "Export" { "Export now" } else { "Fit the window" }] {
                assert!(
                    user.harness.ctx.content_rect().contains_rect(user.control(name).rect()),
                    "{name} in {mode} at {size:?}"
                );
            }
            let area = user.viewer().stage().pane(user.viewer().front_slot()).unwrap().area.unwrap();
            assert!(area.size().min_element() >= 100.0, "the stage in {mode} at {size:?} is {area:?}");
        }
    }
}
