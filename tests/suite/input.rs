//! What a scene sees of scripted input, and of the time between its steps.

use std::cell::Cell;

use kineograph::glam::{Vec2, uvec2, vec2};
use kineograph::scene::{Button, Side};
use kineograph::{Canvas, Context, Headless, Input, Key, Options, Result, Scene, Stepping};

use crate::support::*;

#[derive(Default)]
struct Recorder {
    input: Input,
    fraction: Cell<f32>,
    steps: u32,
}

impl Scene for Recorder {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        self.input = cx.input.clone();
        self.steps += 1;
        cx.window_settings.confirms_close = cx.input.held(Key::C);
        cx.window_settings.min_size = Some(uvec2(4, 4));
        if cx.input.pressed(Key::R) {
            cx.resize(9, 0);
        }
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas) {
        self.fraction.set(canvas.step_fraction());
    }

    fn stepping(&self) -> Stepping {
        Stepping::Fixed(MS * 50)
    }
}

fn start() -> Headless<Recorder> {
    Headless::new(Options::default().with_size(8, 8), |_| Ok(Recorder::default())).unwrap()
}

/// What the next step sees after `script`.
fn step(run: &mut Headless<Recorder>, script: impl FnOnce(&mut Input)) -> Input {
    script(run.input_mut());
    run.advance(MS * 50).unwrap();
    run.scene().input.clone()
}

#[test]
fn sides_and_the_number_pad_are_told_apart_and_still_count_as_the_merged_keys() {
    let run = &mut start();
    let seen = step(run, |input| {
        for key in [Key::ShiftLeft, Key::ShiftRight, Key::Numpad1] {
            input.press(key);
        }
    });
    assert_eq!(seen.presses(), [Key::ShiftLeft, Key::ShiftRight, Key::Numpad1]);
    let seen = step(run, |input| input.release(Key::ShiftLeft));
    assert!(seen.held(Key::Shift) && seen.released(Key::ShiftLeft) && !seen.released(Key::Shift));
    let seen = step(run, |input| input.set_focus(false));
    assert!(!seen.has_focus() && seen.released(Key::Shift) && !seen.held(Key::Numpad1));
}

#[test]
fn text_comes_once_and_a_composition_stays() {
    let run = &mut start();
    let seen = step(run, |input| {
        input.type_text("é\u{8}\u{1b}好");
        input.compose("ni");
    });
    assert_eq!((seen.text(), seen.composition()), ("é\u{8}好", "ni"));
    let seen = step(run, |_| {});
    assert_eq!((seen.text(), seen.composition()), ("", "ni"));
}

#[test]
fn each_finger_is_followed_and_only_the_first_is_the_pointer() {
    let run = &mut start();
    let touches =
        |input: &Input| Vec::from_iter(input.touches().iter().map(|it| (it.id, it.position.x, it.began, it.ended)));
    let seen = step(run, |input| {
        for id in [7, 3] {
            input.touch(id, Vec2::X * id as f32);
        }
    });
    assert_eq!(touches(&seen), [(7, 7.0, true, false), (3, 3.0, true, false)]);
    assert!(seen.pressed(Key::MouseLeft) && seen.pointer() == Some(Vec2::X * 7.0));
    let seen = step(run, |input| {
        input.touch(3, Vec2::X);
        input.lift(7);
    });
    assert_eq!(touches(&seen), [(7, 7.0, false, true), (3, 1.0, false, false)]);
    assert!(seen.released(Key::MouseLeft));
    assert_eq!(touches(&step(run, |_| {})), [(3, 1.0, false, false)]);
}

#[test]
fn gamepads_have_dead_zones_and_come_and_go() {
    let run = &mut start();
    assert!(!step(run, |_| {}).gamepad().is_connected());
    let seen = step(run, |input| {
        input.gamepad_mut(2).move_stick(Side::Left, vec2(0.1, -0.1));
        input.gamepad_mut(5).move_stick(Side::Left, vec2(0.0, 0.6));
        input.gamepad_mut(5).move_stick(Side::Right, Vec2::ONE);
        input.gamepad_mut(5).pull_trigger(Side::Right, 7.0);
    });
    let pad = seen.gamepad();
    assert_eq!((seen.gamepads()[0].stick(Side::Left), pad.id(), pad.trigger(Side::Right)), (Vec2::ZERO, 5, 1.0));
    assert!(pad.stick(Side::Left).abs_diff_eq(Vec2::Y * 0.5, 1e-6) && pad.stick(Side::Right).is_normalized());
    assert!(pad.pressed(Button::Trigger(Side::Right)));

    let seen = step(run, |input| {
        input.disconnect_gamepad(5);
        input.gamepad_mut(2).move_stick(Side::Right, Vec2::NAN);
        input.set_dead_zone(f32::NAN);
    });
    let [first, second] = seen.gamepads() else { panic!("an unplugged gamepad is listed once more") };
    assert!(first.stick(Side::Left).abs_diff_eq(vec2(0.1, -0.1), 1e-6) && first.stick(Side::Right) == Vec2::ZERO);
    assert!(!second.is_connected() && second.released(Button::Trigger(Side::Right)));
    assert_eq!(step(run, |_| {}).gamepads().len(), 1);
}

#[test]
fn a_scene_can_refuse_to_close() {
    let run = &mut start();
    step(run, |input| input.press(Key::C));
    assert!(step(run, Input::request_close).close_requested() && !run.has_quit());
    // It refuses this one too, though it turns the setting off as it answers.
    run.input_mut().release(Key::C);
    assert!(step(run, Input::request_close).close_requested() && !run.has_quit());
    step(run, Input::request_close);
    assert!(run.has_quit());
}

#[test]
fn a_scene_resizes_itself_and_is_told_how_far_it_is_into_a_step() {
    let gpu = gpu();
    let run = &mut start();
    run.use_gpu(&gpu).unwrap();
    step(run, |input| input.tap(Key::R));
    assert_eq!(run.render().unwrap().dimensions(), (9, 4));
    for (milliseconds, steps, fraction) in [(10, 1, 0.2), (25, 1, 0.7), (20, 2, 0.1)] {
        run.advance(MS * milliseconds).unwrap();
        run.render().unwrap();
        assert!(run.scene().steps == steps && (run.scene().fraction.get() - fraction).abs() < 1e-6, "{fraction}");
    }
}
