//! On a phone.

use eframe::egui::{Event, Modifiers, PointerButton, Pos2, TouchDeviceId, TouchId, TouchPhase, pos2};

use super::support::*;
use crate::viewer::stage::Slot;

fn phone(path: &std::path::Path) -> User {
    Setup { size: vec2(376.0, 720.0), os: eframe::egui::os::OperatingSystem::Android, ..Setup::of(&[path]) }.start()
}

/// Moves each finger from one point to another. The first is the pointer too, as eframe has it.
fn touch(user: &mut User, fingers: &[[Pos2; 2]]) {
    const STEPS: usize = 10;
    for step in 0..=STEPS + 1 {
        let at = |[from, to]: [Pos2; 2]| from.lerp(to, step.min(STEPS) as f32 / STEPS as f32);
        let phase = match step {
            0 => TouchPhase::Start,
            1..=STEPS => TouchPhase::Move,
            _ => TouchPhase::End,
        };
        let touches = fingers.iter().zip(0..).map(|(finger, id)| Event::Touch {
            device_id: TouchDeviceId(0),
            id: TouchId(id),
            phase,
            pos: at(*finger),
            force: None,
        });
        let pos = at(fingers[0]);
        let pointer = match phase {
            TouchPhase::Move => Event::PointerMoved(pos),
            _ => Event::PointerButton {
                pos,
                button: PointerButton::Primary,
                pressed: step == 0,
                modifiers: Modifiers::NONE,
            },
        };
        user.send([pointer].into_iter().chain(touches));
    }
    user.send([Event::PointerGone]);
    user.settle();
}

#[test]
fn a_swipe_scrolls_the_files_and_a_tap_opens_one() {
    let folder = tempfile::tempdir().unwrap();
    for number in 0..30 {
        save(&hero(), folder.path().join(format!("{number}.gif")));
    }
    let user = &mut phone(folder.path());
    touch(user, &[[pos2(100.0, 600.0), pos2(100.0, 200.0)]]);
    assert!(user.viewer().document().is_none() && !user.texts().contains(&"0.gif".to_owned()));
    user.harness.run_steps(200);
    touch(user, &[[pos2(100.0, 400.0); 2]]);
    assert!(user.viewer().document().is_some());
}

#[test]
fn a_pinch_zooms_and_rows_are_high_enough_for_a_finger() {
    let folder = tempfile::tempdir().unwrap();
    let user = &mut phone(&save(&hero(), folder.path().join("hero.json")));
    user.press(&[Key::Num1, Key::X]);
    let center = user.point(Slot::Main, 8.0, 6.0);
    touch(user, &[-1.0, 1.0].map(|side| [30.0, 120.0].map(|distance| center + vec2(side * distance, 0.0))));
    let zoom = user.viewer().stage().view(Slot::Main).zoom();
    assert!((3.0..=4.01).contains(&zoom), "{zoom}");
    assert!(!user.viewer().would_lose_work(), "a pinch draws no box");
    user.click("Clips");
    assert!(user.control("Clip hop").rect().height() >= 38.0);
}
