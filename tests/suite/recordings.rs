//! What a headless run shows, against what a window would.

use std::time::Duration;

use kineograph::atlas::{TargetFormat, TargetSize};
use kineograph::glam::vec2;
use kineograph::{
    Camera, Canvas, Clip, Color, Context, Headless, Options, Player, Rect, Result, Scene, Shape, Sprite, Stepping,
    TargetId, Timing,
};

use crate::support::*;

const STEPPINGS: [Stepping; 2] = [Stepping::Clock, Stepping::EveryFrame];

/// Shows the index of its clip's frame as the red of the background.
struct FrameIndex {
    player: Player<u8>,
    stepping: Stepping,
    updates: usize,
}

impl Scene for FrameIndex {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        self.player.advance(cx.dt);
        self.updates += 1;
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.background(Color::rgb(self.player.frame(), 0, 0));
    }

    fn stepping(&self) -> Stepping {
        self.stepping
    }
}

const FRAMES: u8 = 22;

fn frame_index(timing: Timing, speed: f64, stepping: Stepping, with_target: bool) -> Headless<FrameIndex> {
    let mut player = Player::new(Clip::new(0..FRAMES, timing).unwrap());
    player.set_speed(speed);
    let build = |cx: &mut Context| {
        with_target.then(|| cx.atlas.add_target(TargetSize::Fixed(1, 1), TargetFormat::Rgba8)).transpose()?;
        Ok(FrameIndex { player, stepping, updates: 0 })
    };
    Headless::new(Options::default().with_size(1, 1), build).unwrap()
}

/// Records `count` frames, and returns the red of each.
fn record<S: Scene>(run: &mut Headless<S>, count: u8, rate: f64) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("recording.apng");
    let gpu = gpu();
    run.use_gpu(&gpu).unwrap();
    run.record(&path, Duration::from_secs_f64(f64::from(count) / rate), rate).unwrap();
    kineograph::open(path).unwrap().frames().iter().map(|frame| frame.image[(0, 0)][0]).collect()
}

#[test]
fn a_recording_at_the_rate_of_a_clip_has_each_frame_once_however_the_rate_was_given() {
    let expected: Vec<u8> = (0..50).map(|frame| frame % FRAMES).collect();
    for rate in [7.0, 11.0, 12.0, 23.976, 24.0, 25.0, 29.97, 30.0, 48.0] {
        let seconds = |frames: f64| Duration::from_secs_f64(frames / rate);
        let ways = [
            (Timing::Rate(rate), 1.0),
            (Timing::Period(seconds(FRAMES.into())), 1.0),
            (Timing::Each(seconds(1.0)), 1.0),
            (Timing::Rate(rate * 2.0), 0.5),
            (Timing::Rate(rate / 3.0), 3.0),
        ];
        for (index, (timing, speed)) in ways.into_iter().enumerate() {
            for stepping in STEPPINGS {
                let mut run = frame_index(timing.clone(), speed, stepping, index == 0);
                assert_eq!(record(&mut run, 50, rate), expected, "{timing:?} at a speed of {speed}, {stepping:?}");
            }
        }
    }
}

#[test]
fn a_clip_with_a_rate_is_on_frame_k_at_k_over_the_rate() {
    for rate in [12, 24, 30, 60] {
        let clip = Clip::new(0..FRAMES, Timing::Rate(rate.into())).unwrap();
        for half_seconds in 0..200 {
            assert_eq!(u32::from(clip.frame_at(MS * 500 * half_seconds)), half_seconds * rate / 2 % 22, "{rate} fps");
        }
    }
}

#[test]
fn recording_at_a_rate_that_divides_60_adds_no_updates() {
    let mut run = frame_index(Timing::Rate(30.0), 1.0, Stepping::EveryFrame, false);
    record(&mut run, 30, 30.0);
    assert_eq!((run.scene().updates, run.context().time), (61, MS * 1000));
}

/// Adds 1 to the red of a render target each time that it is drawn, and shows the target.
struct Trail(TargetId, Stepping);

impl Scene for Trail {
    fn update(&mut self, _: &mut Context) -> Result<()> {
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        let mark = Shape::rect(Rect::new(0.0, 0.0, 1.0, 1.0)).color(Color::rgb(1, 0, 0)).blend(kineograph::Blend::Add);
        canvas.view_into(self.0, None, &Camera::default()).draw(mark);
        canvas.view(&Camera::default()).draw(Sprite::new(self.0.frame()).at(vec2(0.0, 0.0)));
    }

    fn stepping(&self) -> Stepping {
        self.1
    }
}

fn trail(stepping: Stepping) -> Headless<Trail> {
    let options = Options::default().with_size(1, 1).in_software();
    Headless::new(options, |cx| Ok(Trail(cx.atlas.add_target(TargetSize::Fixed(1, 1), TargetFormat::Rgba8)?, stepping)))
        .unwrap()
}

#[test]
fn a_render_target_gets_a_mark_for_each_frame_that_a_window_would_show() {
    for stepping in [Stepping::Clock, Stepping::EveryFrame, Stepping::Fixed(MS * 5)] {
        let gpu = gpu();
        let mut run = trail(stepping);
        run.use_gpu(&gpu).unwrap();
        // The frames at 0 to 29 sixtieths of a second, and the one that is asked for.
        run.advance(MS * 500).unwrap();
        assert_eq!(run.render().unwrap()[(0, 0)][0], 31, "{stepping:?}");
        run.advance(MS * 500).unwrap();
        assert_eq!(run.render().unwrap()[(0, 0)][0], 61, "{stepping:?}");
    }
}

#[test]
fn so_does_one_in_a_recording_at_any_rate() {
    for (stepping, rate) in STEPPINGS.into_iter().flat_map(|stepping| [10, 24, 25].map(|rate| (stepping, rate))) {
        let expected: Vec<u8> = (0..30_u32).map(|frame| (frame * 60 / rate + 1) as u8).collect();
        assert_eq!(record(&mut trail(stepping), 30, rate.into()), expected, "{stepping:?} at {rate}");
    }
}

#[test]
fn a_lost_device_is_replaced_unless_a_render_target_would_be_lost_with_it() {
    let _turn = gpu();
    let scene = Still(|canvas: &mut Canvas<'_>| {
        canvas.view(&Camera::default()).draw(Shape::rect(Rect::new(0.0, 0.0, 1.0, 1.0)));
    });
    let mut run = Headless::new(Options::default().with_size(2, 1).in_software(), |_| Ok(scene)).unwrap();
    for _ in 0..2 {
        assert_eq!(letters(&run.render().unwrap()), ["W."]);
        run.context().gpu().unwrap().device.destroy();
    }
    let mut run = trail(Stepping::Clock);
    run.render().unwrap();
    run.context().gpu().unwrap().device.destroy();
    assert_refused(run.render(), &["device was lost"]);
}
