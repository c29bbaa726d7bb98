//! Running a scene with no window and no clock.

use std::path::Path;
use std::time::Duration;

use image::RgbaImage;

use super::stage::{SHORTEST_FIXED_STEP, Stage};
use super::{Context, Input, Options, Scene, Stepping};
use crate::anim::Repeat;
use crate::error::{Result, require};
use crate::formats::{Progress, Recording};
use crate::gpu::{Gpu, Offscreen};

/// The most updates in one advance: 46 hours at 60 a second.
const MAX_UPDATES: u128 = 10_000_000;
const MAX_RECORDED_FRAMES: f64 = 1_000_000.0;

/// Runs a [`Scene`] on a clock of your own and renders it to images. It needs no display, and the
/// same calls give the same pixels. A device is opened when the first picture is asked for.
///
/// ```
/// use std::time::Duration;
/// use kineograph::{Canvas, Color, Context, Headless, Options, Result, Scene};
///
/// struct Dawn(f32);
///
/// impl Scene for Dawn {
///     fn update(&mut self, cx: &mut Context) -> Result<()> {
///         self.0 = cx.time.as_secs_f32();
///         Ok(())
///     }
///     fn draw(&self, canvas: &mut Canvas) {
///         canvas.background(Color::rgba((self.0 * 100.0) as u8, 0, 0, 255));
///     }
/// }
///
/// let mut run = Headless::new(Options::default().with_size(8, 8), |_| Ok(Dawn(0.0)))?;
/// run.advance(Duration::from_secs(2))?;
/// assert_eq!(run.render()?[(0, 0)].0, [200, 0, 0, 255]);
/// # Ok::<(), kineograph::Error>(())
/// ```
pub struct Headless<S> {
    stage: Stage<S>,
    software: bool,
    image: Option<(Gpu, Offscreen)>,
    now: Duration,
    frames: Frames,
    progress: Progress,
}

/// The simulated frames: `count` have been shown since `start`, when their rate became `rate`.
#[derive(Clone, Copy, Debug)]
struct Frames {
    start: Duration,
    rate: f64,
    count: u64,
}

impl Frames {
    /// Worked out from the start each time, so that 60 frames come to exactly a second.
    fn time_of(self, count: u64) -> Duration {
        self.start.saturating_add(Duration::try_from_secs_f64(count as f64 / self.rate).unwrap_or(Duration::MAX))
    }
}

impl<S: std::fmt::Debug> std::fmt::Debug for Headless<S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Headless")
            .field("scene", &self.stage.scene)
            .field("now", &self.now)
            .finish_non_exhaustive()
    }
}

impl<S: Scene> Headless<S> {
    /// Builds the scene, and updates it to time zero.
    ///
    /// # Errors
    /// If the size is out of range, or the scene fails.
    pub fn new(options: Options, build: impl FnOnce(&mut Context) -> Result<S>) -> Result<Self> {
        let mut stage = Stage::new(&Options { mute: true, ..options.clone() }, build)?;
        stage.update(Duration::ZERO, Duration::MAX)?;
        if stage.scene.stepping() != Stepping::Clock {
            stage.shown(Duration::ZERO)?;
        }
        let frames = Frames { start: Duration::ZERO, rate: 60.0, count: 0 };
        Ok(Self {
            stage,
            software: options.software,
            image: None,
            now: Duration::ZERO,
            frames,
            progress: Progress::default(),
        })
    }

    /// Renders with this device in place of opening one, which saves time over many runs.
    ///
    /// # Errors
    /// If the image is too large for it.
    pub fn use_gpu(&mut self, gpu: &Gpu) -> Result<()> {
        let size = self.stage.cx.screen.pixels;
        self.image = Some((gpu.clone(), Offscreen::new(gpu, size.x, size.y)?));
        self.stage.set_gpu(gpu);
        Ok(())
    }

    /// Lets `elapsed` pass, in the updates that the scene's [`Stepping`] asks for. It stops early if
    /// the scene quits.
    ///
    /// # Errors
    /// If the scene fails, or this would take over ten million updates.
    pub fn advance(&mut self, elapsed: Duration) -> Result<()> {
        let goal = self.now.saturating_add(elapsed);
        let step = match self.stage.scene.stepping() {
            Stepping::Clock => None,
            Stepping::EveryFrame => Some(self.frame_rate().recip()),
            Stepping::Fixed(step) => Some(step.max(SHORTEST_FIXED_STEP).as_secs_f64().min(self.frame_rate().recip())),
        };
        if let Some(step) = step {
            require!(
                elapsed.as_secs_f64() / step <= MAX_UPDATES as f64,
                "this scene is simulated, and {} s would take over the limit of {MAX_UPDATES} updates",
                elapsed.as_secs_f64()
            );
            while let Some(time) = self.next_frame(goal) {
                self.update(time)?;
                self.stage.shown(time)?;
            }
        }
        if !self.stage.cx.quitting && (self.now < goal || elapsed.is_zero()) {
            self.update(goal)?;
        }
        Ok(())
    }

    fn update(&mut self, now: Duration) -> Result<()> {
        self.now = now;
        self.stage.update(now, Duration::MAX)
    }

    /// The rate at which a window would show frames, if drawing took no time.
    fn frame_rate(&self) -> f64 {
        let pacing = self.stage.cx.pacing;
        let capped = if pacing.interval().is_zero() { 60.0 } else { pacing.fps_cap };
        capped.min(pacing.lag.as_secs_f64().recip())
    }

    /// Takes the next simulated frame, if it comes by `goal`.
    fn next_frame(&mut self, goal: Duration) -> Option<Duration> {
        let rate = self.frame_rate();
        if rate != self.frames.rate {
            self.frames = Frames { start: self.now, rate, count: 0 };
        }
        let time = self.frames.time_of(self.frames.count + 1);
        (time <= goal && time < Duration::MAX && !self.stage.cx.quitting).then(|| {
            self.frames.count += 1;
            time
        })
    }

    /// The picture now, with straight alpha.
    ///
    /// # Errors
    /// If there is no adapter, or the scene cannot be drawn.
    pub fn render(&mut self) -> Result<RgbaImage> {
        let Some((gpu, image)) = &self.image else {
            self.use_gpu(&Gpu::new(self.software)?)?;
            return self.render();
        };
        self.stage.render(gpu, image.view())?;
        if self.stage.scene.stepping() == Stepping::Clock {
            self.stage.shown(self.now)?;
        }
        image.read()
    }

    /// Runs on for `length` and records it as a looping GIF or APNG, by the extension, at `rate`
    /// frames a second or as few as the cap and the lag allow. Frames are written as they are drawn.
    ///
    /// # Errors
    /// As for [`render`](Self::render), or if the file cannot be written, or there would be no frames or over a million.
    pub fn record(&mut self, path: impl AsRef<Path>, length: Duration, rate: f64) -> Result<()> {
        require!(
            rate > 0.0 && rate <= 50.0,
            "a recording's rate must be above 0 and, for browsers, 50 at most, not {rate}"
        );
        let frames = Frames { start: Duration::ZERO, rate: rate.min(self.frame_rate()), count: 0 };
        // Less a hair, so that 2.2 s at 25 a second is 55 frames in spite of rounding.
        let count = (length.as_secs_f64() * frames.rate * (1.0 - 1e-9)).ceil();
        require!(
            (1.0..=MAX_RECORDED_FRAMES).contains(&count),
            "a recording must have 1 to {MAX_RECORDED_FRAMES} frames, not {count}"
        );
        let ends: Vec<Duration> = (1..=count as u64).map(|shown| frames.time_of(shown).min(length)).collect();
        let mut recording = Recording::create(path.as_ref(), self.stage.cx.screen.pixels, &ends, Repeat::Forever)?;
        for (index, end) in ends.iter().enumerate() {
            recording.push(self.render()?)?;
            self.advance(end.saturating_sub(frames.time_of(index as u64)))?;
            self.progress.report(index + 1, ends.len())?;
        }
        recording.finish().map(drop)
    }

    /// Has `progress` hear of each frame that is [recorded](Self::record).
    pub fn set_progress(&mut self, progress: Progress) {
        self.progress = progress;
    }

    /// The input, to press keys and move the pointer. The next update sees the changes.
    pub fn input_mut(&mut self) -> &mut Input {
        &mut self.stage.cx.input
    }

    /// The scene.
    pub fn scene(&self) -> &S {
        &self.stage.scene
    }

    /// The same, to set up what a test is about.
    pub fn scene_mut(&mut self) -> &mut S {
        &mut self.stage.scene
    }

    /// The scene's context.
    pub fn context(&self) -> &Context {
        &self.stage.cx
    }

    /// Whether the scene has asked to [quit](Context::quit).
    pub fn has_quit(&self) -> bool {
        self.stage.cx.quitting
    }
}
