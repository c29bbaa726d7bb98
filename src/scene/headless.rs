//! Running a scene with no window and no clock.

use std::time::Duration;

use glam::UVec2;
use image::RgbaImage;
use web_time::Instant;

use super::clock::SimulatedFrames;
use super::offscreen_device::OffscreenDevice;
use super::stage::{MIN_FIXED_STEP, Stage};
use super::{Context, Input, Options, Scene, Stepping};
use crate::error::{Result, require};
use crate::gpu::{Gpu, Offscreen};

/// The most updates in one advance: 46 hours at 60 a second.
const MAX_UPDATES: u128 = 10_000_000;

/// Runs a [`Scene`] on a clock of your own and renders it to images. It needs no display, and the
/// same calls give the same pixels. A device is opened when the first image is drawn.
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
    device: OffscreenDevice,
    pub(super) now: Duration,
    frames: SimulatedFrames,
    /// Whether the scene is at a simulated frame that has not been drawn yet.
    is_frame_undrawn: bool,
    #[cfg(feature = "export")]
    pub(super) progress: crate::formats::Progress,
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
        grant_size(&mut stage.cx);
        if stage.scene.stepping() != Stepping::Clock {
            stage.shown(Duration::ZERO)?;
        }
        let frames = SimulatedFrames { start: Duration::ZERO, rate: 60.0, count: 0 };
        Ok(Self {
            stage,
            device: OffscreenDevice::new(options.software),
            now: Duration::ZERO,
            frames,
            is_frame_undrawn: true,
            #[cfg(feature = "export")]
            progress: Default::default(),
        })
    }

    /// Renders with this device in place of opening one, which saves time over many runs.
    ///
    /// # Errors
    /// If the image is too large for it.
    pub fn use_gpu(&mut self, gpu: &Gpu) -> Result<()> {
        self.device.borrow(gpu, &mut self.stage)
    }

    /// Lets `elapsed` pass, in the updates that the scene's [`Stepping`] asks for. It stops early if
    /// the scene quits.
    ///
    /// While the scene has a render target, every frame that a window would show is drawn, so that trails, decals and
    /// feedback end up as they would there. Otherwise only a screenshot is drawn.
    ///
    /// # Errors
    /// If the scene fails or cannot be drawn, or this would take over ten million updates.
    pub fn advance(&mut self, elapsed: Duration) -> Result<()> {
        self.run_until(self.now.saturating_add(elapsed), Duration::ZERO)
    }

    /// The last simulated frame is moved to `goal` if it is at most `snap` earlier, which saves a short extra update.
    pub(super) fn run_until(&mut self, goal: Duration, snap: Duration) -> Result<()> {
        let elapsed = goal.saturating_sub(self.now);
        let stepping = self.stage.scene.stepping();
        let step = match stepping {
            Stepping::Clock if !self.stage.cx.atlas.has_targets() => None,
            Stepping::Clock | Stepping::EveryFrame => Some(self.frame_rate().recip()),
            Stepping::Fixed(step) => Some(step.max(MIN_FIXED_STEP).as_secs_f64().min(self.frame_rate().recip())),
        };
        if let Some(step) = step {
            require!(
                elapsed.as_secs_f64() / step <= MAX_UPDATES as f64,
                "this scene is simulated, and {} s would take over the limit of {MAX_UPDATES} updates",
                elapsed.as_secs_f64()
            );
            while let Some(time) = self.next_frame(goal, snap) {
                self.update(time)?;
                self.is_frame_undrawn = true;
                if stepping != Stepping::Clock {
                    self.stage.shown(time)?;
                }
            }
        }
        if !self.stage.cx.quitting && (self.now < goal || elapsed.is_zero()) {
            self.update(goal)?;
        }
        self.take_screenshots()
    }

    /// Updates the scene until `is_done`, with a `dt` of zero, so that its clock stands still meanwhile. Use it to wait
    /// for another thread, as for a [`Loader`](crate::Loader) or a `Watcher`: the pictures that follow do not depend on the
    /// machine's speed.
    ///
    /// # Errors
    /// If the scene fails or quits first, or `limit` has passed in real time.
    #[doc(alias = "loading", alias = "block")]
    pub fn wait_until(&mut self, limit: Duration, mut is_done: impl FnMut(&S) -> bool) -> Result<()> {
        let began = Instant::now();
        while !is_done(&self.stage.scene) {
            require!(!self.has_quit(), "the scene quit while it was waited for");
            require!(began.elapsed() <= limit, "the scene was still not ready after {limit:?}");
            std::thread::sleep(Duration::from_millis(1));
            self.stage.step(Duration::ZERO)?;
            grant_size(&mut self.stage.cx);
            self.take_screenshots()?;
        }
        Ok(())
    }

    /// Draws a frame if a screenshot is waiting for one.
    fn take_screenshots(&mut self) -> Result<()> {
        if self.stage.cx.screenshots.wants_frame() { self.draw(|gpu, _| gpu.wait()) } else { Ok(()) }
    }

    /// A simulated frame is drawn only when time moves past it, and not if `render` has drawn it, so none is drawn
    /// twice.
    fn update(&mut self, now: Duration) -> Result<()> {
        self.take_screenshots()?;
        if now > self.now && std::mem::take(&mut self.is_frame_undrawn) && self.stage.cx.atlas.has_targets() {
            // Waiting keeps the queue, and its staging memory, from growing without bound.
            self.draw(|gpu, _| gpu.wait())?;
        }
        self.now = now;
        self.stage.update(now, Duration::MAX)?;
        grant_size(&mut self.stage.cx);
        Ok(())
    }

    /// The rate at which a window would show frames, if drawing took no time.
    pub(super) fn frame_rate(&self) -> f64 {
        let pacing = self.stage.cx.pacing;
        let capped = if pacing.interval().is_zero() { 60.0 } else { pacing.fps_cap };
        capped.min(pacing.lag.as_secs_f64().recip())
    }

    /// Takes the next simulated frame, if it comes by `goal`.
    fn next_frame(&mut self, goal: Duration, snap: Duration) -> Option<Duration> {
        let rate = self.frame_rate();
        // A scene with `Stepping::Clock` may have jumped past the frames.
        if rate != self.frames.rate || self.frames.time_ahead(1) < self.now {
            self.frames = SimulatedFrames { start: self.now, rate, count: 0 };
        }
        let time = self.frames.time_ahead(1);
        let is_last = self.frames.time_ahead(2) > goal;
        if time > goal || time == Duration::MAX || self.stage.cx.quitting {
            return None;
        }
        self.frames.count += 1;
        Some(if is_last && goal - time <= snap { goal } else { time })
    }

    /// Draws the scene as it is now, and returns the image, with straight alpha.
    ///
    /// If the device is lost, another is opened. That is an error instead if the device came from
    /// [`use_gpu`](Self::use_gpu), or if the scene has a render target, whose contents would be gone.
    ///
    /// # Errors
    /// If there is no adapter, or the scene cannot be drawn.
    pub fn render(&mut self) -> Result<RgbaImage> {
        self.draw(|_, image| image.read())
    }

    fn draw<T>(&mut self, finish: impl Fn(&Gpu, &Offscreen) -> Result<T>) -> Result<T> {
        let outcome = self.device.draw(&mut self.stage, finish)?;
        self.stage.cx.screenshots.finish();
        self.is_frame_undrawn = false;
        if self.stage.scene.stepping() == Stepping::Clock {
            self.stage.shown(self.now)?;
        }
        Ok(outcome)
    }

    /// Resizes the image, as a user would a window. The size is in logical pixels.
    pub fn resize(&mut self, width: u32, height: u32) {
        self.stage.cx.resize(width, height);
        grant_size(&mut self.stage.cx);
    }

    /// The input, to press keys and move the pointer. The next update sees the changes.
    pub fn input_mut(&mut self) -> &mut Input {
        &mut self.stage.cx.input
    }

    /// The scene.
    pub fn scene(&self) -> &S {
        &self.stage.scene
    }

    /// The scene, so that a test can set up its state.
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

/// Applies the size that the scene has asked for, if any.
fn grant_size(cx: &mut Context) {
    if let Some(size) = cx.wanted_size.take() {
        let size = size.max(cx.window_settings.min_size.unwrap_or_default());
        cx.screen.pixels = (size.as_vec2() * cx.screen.scale_factor).round().as_uvec2().max(UVec2::ONE);
    }
}
