use kineograph::{Audio, Headless, Options};

use super::*;
use crate::scenes::shared::hero::{Action, Facing};

const MS: Duration = Duration::from_millis(1);

fn start(fps_cap: f64, lag: Duration) -> Headless<Walker> {
    let mut options = Options::default();
    options.pacing.fps_cap = fps_cap;
    options.pacing.lag = lag;
    Headless::new(options, |cx| Walker::new(cx, 1)).unwrap()
}

fn hold(run: &mut Headless<Walker>, keys: &[Key], time: Duration) {
    for key in keys {
        run.input_mut().press(*key);
    }
    run.advance(time).unwrap();
    run.input_mut().release_all();
}

#[test]
fn the_speed_is_the_same_at_any_rate_and_on_diagonals() {
    for fps in [10.0, 240.0] {
        for (keys, expected) in [
            (&[Key::D][..], vec2(48.0, 0.0)),
            (&[Key::Up], vec2(0.0, -48.0)),
            (&[Key::A, Key::Down], vec2(-33.94, 33.94)),
            (&[Key::Left, Key::Shift], vec2(-96.0, 0.0)),
        ] {
            let mut run = start(fps, Duration::ZERO);
            hold(&mut run, keys, MS * 500);
            let position = run.scene().hero.position;
            assert!(position.abs_diff_eq(expected, 0.01), "{keys:?} at {fps} fps: {position}");
        }
    }
}

#[test]
fn the_feet_keep_pace_with_the_ground() {
    // A cycle of eight frames covers 48 pixels, so a frame covers 6, walking or running.
    for keys in [&[Key::D][..], &[Key::D, Key::Shift]] {
        let mut run = start(60.0, Duration::ZERO);
        hold(&mut run, keys, MS * 420);
        let walker = run.scene();
        assert_eq!(walker.hero.controller.state(), Action::Walk(Facing::Side));
        assert_eq!(walker.frame(), (walker.hero.position.x / 6.0) as usize % 8);
    }
}

#[test]
fn an_attack_hits_once_under_any_lag() {
    for lag in [0, 90, 400, 2000] {
        let mut run = start(0.0, MS * lag);
        hold(&mut run, &[Key::D], MS * 1150);
        hold(&mut run, &[Key::Space], MS * 5000);
        assert_eq!(run.scene().garden.hits, 1, "with {lag} ms of lag");
        assert_eq!(run.scene().hero.controller.state(), Action::Idle(Facing::Side));
    }
}

#[test]
fn the_sword_follows_the_flip() {
    let mut run = start(0.0, Duration::ZERO);
    hold(&mut run, &[Key::D], MS * 1200);
    hold(&mut run, &[Key::A], MS * 20);
    hold(&mut run, &[Key::Space], MS * 1000);
    assert_eq!(run.scene().garden.hits, 0);
}

#[test]
fn a_long_step_does_not_pass_through_a_dummy() {
    let mut run = start(0.0, MS * 3000);
    hold(&mut run, &[Key::D], MS * 3000);
    assert!(run.scene().hero.position.abs_diff_eq(vec2(132.0, 0.0), 0.01));
}

#[test]
fn it_patrols_until_a_key_is_pressed_and_the_camera_follows() {
    let mut run = start(0.0, Duration::ZERO);
    run.advance(MS * 8500).unwrap();
    assert_eq!(run.scene().garden.hits, 3);
    hold(&mut run, &[Key::W], MS * 20);
    let stopped = run.scene().hero.position;
    run.advance(MS * 5000).unwrap();
    assert_eq!(run.scene().hero.position, stopped);
    assert!(run.scene().camera.abs_diff_eq(stopped, 0.01));
}

#[test]
fn each_footstep_and_each_hit_is_heard() {
    let (audio, mut mixer) = Audio::offline();
    let build = |cx: &mut Context| {
        cx.audio = audio;
        Walker::new(cx, 1)
    };
    let mut run = Headless::new(Options::default(), build).unwrap();
    let mut sounds_while = |key, updates| {
        run.input_mut().release_all();
        run.input_mut().press(key);
        let is_loud = |_| {
            let mut samples = [[0.0_f32; 2]; 960];
            run.advance(MS * 20).unwrap();
            mixer.mix(&mut samples);
            samples.iter().any(|[left, _]| *left != 0.0)
        };
        let loud: Vec<bool> = (0..updates).map(is_loud).collect();
        loud.chunk_by(PartialEq::eq).filter(|stretch| stretch[0]).count()
    };
    // A foot lands at the start, and every 250 ms.
    assert_eq!(sounds_while(Key::D, 60), 5);
    assert_eq!(sounds_while(Key::Space, 40), 1);
}

#[test]
fn a_stick_that_is_half_tilted_walks_at_half_the_speed() {
    let mut run = start(60.0, Duration::ZERO);
    run.input_mut().gamepad_mut(0).move_stick(kineograph::scene::Side::Left, vec2(0.0, -0.6));
    run.advance(MS * 500).unwrap();
    assert!(run.scene().hero.position.abs_diff_eq(vec2(0.0, -24.0), 0.01));
}
