//! The headless runner: stepping, scripted input, recordings and snapshots.

use std::fs::File;
use std::io::BufReader;
use std::time::Duration;

use kineograph::glam::vec2;
use kineograph::{
    Camera, Canvas, Color, Context, Headless, Key, Options, Rect, Result, Scene, Shape, Snapshot, Stepping,
};

use crate::support::*;

/// Logs its updates, and draws a dot that moves a pixel every 100 ms.
struct Probe {
    stepping: Stepping,
    steps: Vec<Duration>,
    seen: Vec<(bool, bool, bool)>,
    x: f32,
}

impl Scene for Probe {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        self.steps.push(cx.dt);
        self.seen.push((cx.input.pressed(Key::A), cx.input.held(Key::A), cx.input.released(Key::A)));
        self.x = (cx.time.as_millis() / 100) as f32;
        if cx.input.pressed(Key::Escape) {
            cx.quit();
        }
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.background(Color::hex(0x0000ff));
        canvas.view(&Camera::default()).draw(Shape::rect(Rect::new(self.x, 0.0, 1.0, 1.0)));
    }

    fn stepping(&self) -> Stepping {
        self.stepping
    }
}

fn probe(stepping: Stepping, fps_cap: f64) -> Headless<Probe> {
    let mut options = Options::default().with_size(4, 1);
    options.pacing.fps_cap = fps_cap;
    Headless::new(options, |_| Ok(Probe { stepping, steps: Vec::new(), seen: Vec::new(), x: 0.0 })).unwrap()
}

#[test]
fn each_stepping_hands_out_the_time_its_own_way() {
    let steps = |stepping, elapsed| {
        let mut run = probe(stepping, 10.0);
        run.advance(elapsed).unwrap();
        run.scene().steps.iter().map(Duration::as_millis).collect::<Vec<_>>()
    };
    assert_eq!(steps(Stepping::EveryFrame, MS * 250), [0, 100, 100, 50]);
    assert_eq!(steps(Stepping::Fixed(MS * 60), MS * 250), [60; 4]);
    assert_eq!(steps(Stepping::Fixed(Duration::ZERO), MS * 3), [1; 3]);
    assert_eq!(steps(Stepping::Clock, MS * 4_000_000_000), [0, 4_000_000_000]);
    assert_refused(probe(Stepping::EveryFrame, 0.0).advance(Duration::MAX), &["simulated", "limit"]);
}

#[test]
fn sixty_simulated_frames_are_exactly_a_second() {
    let mut run = probe(Stepping::EveryFrame, 0.0);
    run.advance(MS * 1000).unwrap();
    assert_eq!((run.scene().steps.len(), run.context().status().fps), (61, Some(60.0)));
}

#[test]
fn a_press_and_a_release_are_each_seen_by_one_update() {
    let mut run = probe(Stepping::Fixed(MS * 100), 0.0);
    run.input_mut().press(Key::A);
    run.advance(MS * 200).unwrap();
    run.input_mut().release(Key::A);
    run.advance(MS * 200).unwrap();
    assert_eq!(
        run.scene().seen,
        [(true, true, false), (false, true, false), (false, false, true), (false, false, false)]
    );

    run.input_mut().move_pointer(Some(vec2(3.0, 0.5)));
    let camera = Camera::default().looking_at(vec2(50.0, 50.0)).with_zoom(2.0);
    assert_eq!(run.context().pointer_in(&camera), Some(vec2(50.5, 50.0)));
    let through = |viewport| run.context().pointer_in(&Camera::default().with_viewport(viewport));
    assert_eq!(through(Rect::new(2.0, 0.0, 2.0, 1.0)), Some(vec2(1.0, 0.5)));
    assert_eq!(through(Rect::new(0.0, 0.0, 3.0, 1.0)), None);
    assert_eq!(run.context().pointer_in(&camera.with_zoom(0.0)), None);

    run.input_mut().press(Key::Escape);
    run.advance(MS * 900).unwrap();
    assert_eq!((run.has_quit(), run.scene().steps.len()), (true, 5));
}

#[test]
fn a_size_out_of_range_is_refused() {
    for (width, height) in [(0, 0), (800, 0), (16_385, 1)] {
        let run = Headless::new(Options::default().with_size(width, height), |_| Ok(Still(|_: &mut Canvas<'_>| {})));
        assert_refused(run, &[&format!("{width}x{height}")]);
    }
}

/// Where the white dot is in each frame of a recording, and that frame's milliseconds.
fn dots(path: &std::path::Path) -> Vec<(usize, u32)> {
    let file = BufReader::new(File::open(path).unwrap());
    let mut dots = Vec::new();
    let mut note = |bytes: &[u8], left: u32, milliseconds| {
        dots.push((left as usize + bytes.chunks(4).position(|pixel| pixel == WHITE).unwrap(), milliseconds));
    };
    if path.extension().unwrap() == "gif" {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        for frame in options.read_info(file).unwrap().into_iter().map(Result::unwrap) {
            note(&frame.buffer, frame.left.into(), u32::from(frame.delay) * 10);
        }
    } else {
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        for _ in 0..reader.info().animation_control.unwrap().num_frames {
            let mut bytes = [0; 16];
            reader.next_frame(&mut bytes).unwrap();
            let control = reader.info().frame_control.unwrap();
            note(&bytes, control.x_offset, u32::from(control.delay_num) * 1000 / u32::from(control.delay_den));
        }
    }
    dots
}

#[test]
fn a_recording_has_each_frame_and_its_length_does_not_drift() {
    let gpu = gpu();
    let folder = tempfile::tempdir().unwrap();
    for (name, delays) in [("dot.gif", [130, 140, 130]), ("dot.apng", [133, 134, 133])] {
        let mut run = probe(Stepping::Clock, 0.0);
        let path = folder.path().join(name);
        run.use_gpu(&gpu).unwrap();
        run.record(&path, MS * 400, 7.5).unwrap();
        assert_eq!(dots(&path), (0..3).zip(delays).collect::<Vec<_>>());
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[test]
fn a_snapshot_fails_on_a_missing_reference_on_alpha_and_on_size() {
    let folder = tempfile::tempdir().unwrap();
    let [reference, new, diff] = ["dot.png", "dot.new.png", "dot.diff.png"].map(|name| folder.path().join(name));
    let snapshot = Snapshot::new(&reference);
    let picture = image(2, &[RED, [0, 0, 0, 100]]);
    assert_refused(snapshot.check(&picture), &["dot.png", "dot.new.png", "KINEOGRAPH_UPDATE_SNAPSHOTS"]);
    assert!(!reference.exists());
    std::fs::rename(&new, &reference).unwrap();

    let fainter = image(2, &[RED, [0, 0, 0, 97]]);
    assert_refused(snapshot.check(&fainter), &["1 pixels", "up to 3", "dot.diff.png"]);
    assert_eq!(kineograph::image::open(&diff).unwrap().into_rgba8()[(1, 0)].0, [255, 0, 255, 255]);
    assert_refused(snapshot.check(&solid(1, 2, RED)), &["1x2", "2x1"]);
    snapshot.clone().tolerance(3).check(&fainter).unwrap();
    snapshot.clone().outliers(1).check(&fainter).unwrap();
    snapshot.check(&picture).unwrap();
    assert!(!new.exists() && !diff.exists());
}
