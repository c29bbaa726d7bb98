//! A scene with everything that it needs to run, apart from a clock and somewhere to draw.

use std::time::Duration;

use super::canvas::DrawList;
use super::compositor::Compositor;
use super::{Canvas, Context, Options, Scene, Stepping};
use crate::error::{Result, notice_once};
use crate::gpu::{DeviceRef, Gpu, PassFormat};
use crate::timing::FpsCounter;

pub(super) const MIN_FIXED_STEP: Duration = Duration::from_millis(1);
/// The most time that a scene with a fixed timestep catches up on after a stall, in a window or in a host.
pub(crate) const MAX_CATCH_UP: Duration = Duration::from_secs(1);

/// What the window, the headless runner and a host share, so that all show the same thing.
pub(crate) struct Stage<S> {
    pub scene: S,
    pub cx: Context,
    pub(super) draw_list: DrawList,
    compositor: Option<Compositor>,
    counter: FpsCounter,
    /// The time that a scene with a fixed timestep has skipped instead of catching up.
    skipped: Duration,
    /// The number of updates so far.
    pub updates: u64,
}

impl<S: Scene> Stage<S> {
    pub fn new(options: &Options, build: impl FnOnce(&mut Context) -> Result<S>) -> Result<Self> {
        let mut cx = Context::new(options)?;
        let scene = build(&mut cx)?;
        Ok(Self {
            scene,
            cx,
            draw_list: DrawList::default(),
            compositor: None,
            counter: FpsCounter::default(),
            skipped: Duration::ZERO,
            updates: 0,
        })
    }

    /// Brings the scene up to `now`. A scene with a fixed timestep catches up by `max_catch_up` at most.
    pub fn update(&mut self, now: Duration, max_catch_up: Duration) -> Result<()> {
        let mut behind = now.saturating_sub(self.skipped).saturating_sub(self.cx.time);
        self.cx.step_fraction = 1.0;
        let Stepping::Fixed(step) = self.scene.stepping() else { return self.step(behind) };
        if step < MIN_FIXED_STEP {
            notice_once!("a fixed timestep of {step:?} is raised to the shortest that is allowed, {MIN_FIXED_STEP:?}");
        }
        let step = step.max(MIN_FIXED_STEP);
        let excess = behind.saturating_sub(max_catch_up.max(step));
        self.skipped += excess;
        behind -= excess;
        while behind >= step && !self.cx.quitting {
            behind -= step;
            self.step(step)?;
        }
        self.cx.step_fraction = behind.div_duration_f32(step).min(1.0);
        Ok(())
    }

    /// Brings the scene up to `now`, and has it answer a request to close, even if no fixed step is due.
    #[cfg(feature = "winit")]
    pub fn ask_to_close(&mut self, now: Duration, max_catch_up: Duration) -> Result<()> {
        self.cx.input.request_close();
        self.update(now, max_catch_up)?;
        match self.scene.stepping() {
            Stepping::Fixed(step) if self.cx.input.close_requested() => self.step(step.max(MIN_FIXED_STEP)),
            _ => Ok(()),
        }
    }

    pub(super) fn step(&mut self, dt: Duration) -> Result<()> {
        self.cx.time += dt;
        self.cx.dt = dt;
        self.cx.resting = false;
        self.updates += 1;
        // Read the setting before the update, so that the scene may change it in answer to this request.
        let closes = self.cx.input.close_requested() && !self.cx.window_settings.confirms_close;
        self.cx.screenshots.poll();
        self.scene.update(&mut self.cx)?;
        // A screenshot moves on only while there are updates.
        self.cx.resting &= !self.cx.screenshots.is_busy();
        if self.cx.resting {
            self.counter = FpsCounter::default();
            self.cx.status.fps = None;
        }
        #[cfg(feature = "audio")]
        self.cx.audio.check()?;
        self.cx.quitting |= closes;
        self.cx.input.clear_events();
        Ok(())
    }

    /// Gives the scene a device, for the first time or in place of one that was lost.
    pub fn set_gpu(&mut self, gpu: &Gpu) {
        if self.cx.gpu.as_ref().is_some_and(|old| !old.is_same(gpu)) {
            self.release_gpu();
        }
        self.cx.status.adapter = gpu.description();
        self.cx.gpu = Some(gpu.clone());
    }

    #[cfg(feature = "winit")]
    pub fn finish_screenshots(&mut self) {
        self.cx.screenshots.finish();
    }

    /// Drops everything that holds the device. Direct3D 12 creates no new one until the lost device is released.
    pub fn release_gpu(&mut self) {
        self.cx.gpu = None;
        self.compositor = None;
        self.cx.renderer.release_device();
        self.cx.screenshots.release_device();
        self.scene.release_device();
    }

    /// Has the scene list what it draws.
    pub(super) fn fill_draw_list(&mut self) {
        self.cx.status.pacing = self.cx.pacing;
        self.scene.draw(&mut Canvas::new(&mut self.draw_list, &mut self.cx));
    }

    /// Draws the scene to `screen`, which must have the size of `cx.screen`, and submits it.
    pub fn render(&mut self, gpu: &Gpu, screen: &wgpu::TextureView) -> Result<()> {
        self.fill_draw_list();
        let Self { scene, cx, draw_list, compositor, .. } = self;
        let compositor = Compositor::reuse(compositor, &gpu.device, PassFormat::new(screen.texture().format()));
        cx.status.stats = compositor.draw_scene(DeviceRef::of_own(gpu), draw_list, cx, scene, screen)?;
        gpu.check()
    }

    /// Counts a frame that was shown at `now`.
    pub fn shown(&mut self, now: Duration) -> Result<()> {
        if !self.cx.resting {
            self.counter.tick(now);
        }
        self.cx.status.fps = self.counter.fps();
        self.scene.shown(&self.cx)
    }
}
