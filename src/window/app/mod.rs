//! The window's state: when to draw, and what to do between frames.

mod closing;
mod hiding;

use std::sync::Arc;
use std::task::{self, Poll, Waker};
use std::time::Duration;

use glam::{UVec2, Vec2};
use web_time::Instant;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::ModifiersState;

use super::clock::SceneClock;
use super::frame_texture::FrameTexture;
use super::platform::Platform;
use super::surface::{Acquired, Opening, Surface, SurfaceSettings};
use super::timer::Timer;
use super::visibility::Visibility;
use super::{input, settings};
use crate::error::{Result, notice};
use crate::geom::{Rect, Screen};
use crate::gpu::{DeviceRef, Gpu, PassFormat, Retry};
use crate::scene::{Options, Scene, Stage, WindowSettings};
use crate::timing::FramePacer;

/// The most time that a scene with a fixed timestep catches up on after a stall.
const MAX_CATCH_UP: Duration = Duration::from_secs(1);
/// If the next frame is further off than this, a key gets an update of its own without waiting for it.
const MAX_INPUT_LATENCY: Duration = Duration::from_millis(20);
/// The pause before a surface that gave no texture is asked again.
const ACQUIRE_INTERVAL: Duration = Duration::from_millis(16);
/// An event usually says that a hidden window shows again. In case none comes, a frame is attempted this often.
const HIDDEN_INTERVAL: Duration = Duration::from_secs(1);

pub(super) struct App<S> {
    options: Options,
    stage: Stage<S>,
    surface: Option<Surface>,
    opening: Option<Opening>,
    platform: Option<Platform>,
    /// The window's size in physical pixels.
    size: UVec2,
    /// Time zero: the first frame, or until then the opening of the window.
    start: Instant,
    started: bool,
    clock: SceneClock,
    visibility: Visibility,
    modifiers: ModifiersState,
    pacer: FramePacer,
    /// No frame is attempted before this time.
    retry_at: Duration,
    retry: Retry,
    /// Why the last surface was dropped, until there is a new one.
    loss: Option<String>,
    /// The full-screen state that was last requested of the window, or reported by it.
    fullscreen: bool,
    /// The settings that were last applied to the window.
    settings: WindowSettings,
    #[cfg(feature = "gamepad")]
    gamepads: super::gamepads::Gamepads,
    /// Whether anything has happened since the last frame, so that a resting scene must be drawn again.
    needs_redraw: bool,
    /// Whether pipelines may be left to precompile, which goes on while the scene rests.
    precompiles_at_rest: bool,
    /// Whether the last attempt at a frame found the window hidden.
    is_hidden: bool,
    /// Windows runs no event loop while a window is dragged or resized, but it does deliver the redraws that this timer
    /// requests.
    redraw_timer: Option<Timer>,
}

impl<S: Scene> App<S> {
    pub fn new(options: Options, stage: Stage<S>) -> Self {
        Self {
            options,
            stage,
            surface: None,
            opening: None,
            platform: None,
            size: UVec2::ZERO,
            start: Instant::now(),
            started: false,
            clock: SceneClock::default(),
            visibility: Visibility::default(),
            modifiers: ModifiersState::empty(),
            pacer: FramePacer::default(),
            retry_at: Duration::ZERO,
            retry: Retry::default(),
            loss: None,
            fullscreen: false,
            settings: WindowSettings::default(),
            #[cfg(feature = "gamepad")]
            gamepads: Default::default(),
            needs_redraw: true,
            precompiles_at_rest: false,
            is_hidden: false,
            redraw_timer: None,
        }
    }

    pub fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        if self.platform.is_some() {
            return Ok(());
        }
        let platform = self.platform.insert(Platform::new(event_loop, &self.options, self.stage.cx.waker())?);
        self.visibility = Visibility::new(platform.is_wayland());
        let window = &platform.window;
        self.size = <[u32; 2]>::from(window.inner_size()).into();
        if cfg!(windows) {
            let window = Arc::downgrade(window);
            let request_redraw = move || {
                if let Some(window) = window.upgrade() {
                    window.request_redraw();
                }
            };
            self.redraw_timer = Timer::new(request_redraw).ok();
        }
        self.stage.cx.window = Some(Arc::clone(window));
        self.start = Instant::now();
        Ok(())
    }

    fn due(&self) -> Duration {
        self.pacer.due(&self.stage.cx.pacing).max(self.retry_at)
    }

    /// Draws a frame if one is due. If the surface or the device fails, it is dropped and a later frame makes a new
    /// one.
    fn redraw(&mut self) -> Result<()> {
        // The system asks for frames too, such as while resizing, and the cap holds for those as well.
        if self.start.elapsed() < self.due() {
            return Ok(());
        }
        let began = self.start.elapsed();
        self.is_hidden = false;
        let cause = match self.acquire() {
            Ok(Acquired::Frame(texture, settings)) => {
                let is_first = !self.started;
                let (began, now) = self.update(settings, began)?;
                match self.draw(texture, settings) {
                    Ok(()) => {
                        if is_first {
                            // The first frame has compiled pipelines, which should not count as time that has passed.
                            self.start = Instant::now();
                            self.precompiles_at_rest = true;
                        }
                        return self.finish_frame(began, now);
                    }
                    Err(error) => match &self.surface {
                        Some(surface) => surface.gpu.recoverable_loss(error)?,
                        None => return Err(error),
                    },
                }
            }
            // A browser paces these attempts itself.
            Ok(Acquired::Later) if self.opening.is_some() => return Ok(()),
            Ok(Acquired::Later) => {
                self.retry_at = began + ACQUIRE_INTERVAL;
                return Ok(());
            }
            Ok(Acquired::Hidden) => {
                self.is_hidden = true;
                self.retry_at = began + HIDDEN_INTERVAL;
                self.stop_clock(began);
                return Ok(());
            }
            Err(cause) => cause,
        };
        self.needs_redraw = true;
        self.drop_surface();
        if self.started {
            self.loss.get_or_insert(cause.to_string());
        }
        let now = self.start.elapsed();
        let Some(delay) = self.retry.failed(now) else { return Err(cause) };
        self.retry_at = now + delay;
        Ok(())
    }

    pub fn drop_surface(&mut self) {
        self.stage.release_gpu();
        self.surface = None;
    }

    /// Gets the texture to draw to, from a new surface and device if there are none.
    fn acquire(&mut self) -> Result<Acquired> {
        let Some(platform) = &mut self.platform else { return Ok(Acquired::Later) };
        // The first frame is always drawn, since the scene's clock starts with it.
        if self.started && platform.is_hidden() {
            return Ok(Acquired::Hidden);
        }
        platform.check_context()?;
        let surface = match &mut self.surface {
            Some(surface) => surface,
            none => {
                let mut opening = match self.opening.take() {
                    Some(opening) => opening,
                    None => platform.open_surface(self.options.software)?,
                };
                // No waker is needed, since each frame polls it.
                let Poll::Ready(opened) = opening.as_mut().poll(&mut task::Context::from_waker(Waker::noop())) else {
                    self.opening = Some(opening);
                    return Ok(Acquired::Later);
                };
                let surface = none.insert(opened?);
                self.stage.set_gpu(&surface.gpu);
                surface
            }
        };
        if self.started {
            self.stage.cx.precompile_next(DeviceRef::of_own(&surface.gpu), PassFormat::new(surface.format()?))?;
        }
        surface.acquire(self.size, self.stage.cx.pacing.vsync)
    }

    /// Updates the scene for a frame that `began` before its texture was acquired. Returns `began` and the
    /// scene's time, which are both zero for the first frame.
    fn update(&mut self, settings: SurfaceSettings, mut began: Duration) -> Result<(Duration, Duration)> {
        if let Some(loss) = self.loss.take() {
            notice(format_args!("{loss}; opening it again"));
        }
        // The clock is read after the wait for a texture, so the frame is as recent as it can be.
        let mut now = self.start.elapsed();
        if !self.started {
            self.started = true;
            self.start = Instant::now();
            began = Duration::ZERO;
            now = Duration::ZERO;
            self.retry_at = Duration::ZERO;
            self.retry.succeeded();
        }
        self.stage.cx.screen = Screen { pixels: settings.size, scale_factor: self.scale_factor() as f32 };
        self.stage.cx.status.present_mode = Some(settings.present_mode);
        self.clock.resume(now);
        let time = self.clock.time(now);
        let updates = self.stage.updates;
        self.stage.update(time, MAX_CATCH_UP)?;
        // With a fixed timestep no update may be due yet, and then the scene has not seen what woke it.
        self.needs_redraw &= self.stage.updates == updates;
        if self.stage.cx.gpu().is_some_and(Gpu::is_lost) {
            // The scene lost the device on purpose, perhaps in every frame. That is no reason to give up on the driver.
            self.retry.succeeded();
        }
        Ok((began, time))
    }

    fn draw(&mut self, texture: FrameTexture, settings: SurfaceSettings) -> Result<()> {
        let (Some(Platform { window, .. }), Some(Surface { gpu, .. })) = (&self.platform, &self.surface) else {
            return Ok(());
        };
        self.stage.render(gpu, &texture.view())?;
        // On Wayland this waits for the compositor, which would undo turning vsync off.
        if settings.present_mode == wgpu::PresentMode::Fifo {
            window.pre_present_notify();
        }
        texture.present();
        gpu.check()
    }

    fn finish_frame(&mut self, began: Duration, now: Duration) -> Result<()> {
        self.retry.succeeded();
        self.pacer.record(&self.stage.cx.pacing, began, self.start.elapsed());
        self.stage.shown(now)
    }

    fn scale_factor(&self) -> f64 {
        self.platform.as_ref().map_or(1.0, |platform| platform.window.scale_factor())
    }

    fn handle_input(&mut self, event: &WindowEvent) -> Result<()> {
        let now = self.start.elapsed();
        let time = self.clock.time(now);
        let at_once = self.started && input::key_change(event).is_some() && self.due() > now + MAX_INPUT_LATENCY;
        if at_once {
            // The time up to the key event passes with the keys as they were before it.
            self.stage.update(time, MAX_CATCH_UP)?;
        }
        if let WindowEvent::ModifiersChanged(modifiers) = event {
            self.modifiers = modifiers.state();
        }
        let scale_factor = self.scale_factor();
        input::apply(&mut self.stage.cx.input, event, self.modifiers, scale_factor);
        self.stage.cx.input.window_events.push(event.clone());
        // X11 reports the pointer when the focus comes, wherever it is. A drag may leave the window.
        let cx = &mut self.stage.cx;
        let dragging = input::is_dragging(&cx.input);
        let inside = Rect::at(Vec2::ZERO, self.size.as_vec2() / scale_factor as f32);
        cx.input.move_pointer(cx.input.pointer().filter(|pointer| dragging || inside.contains(*pointer)));
        if at_once { self.stage.update(time, MAX_CATCH_UP) } else { Ok(()) }
    }

    pub fn handle(&mut self, event: &WindowEvent) -> Result<()> {
        if self.stage.cx.quitting {
            return Ok(());
        }
        self.needs_redraw = true;
        self.check_visibility();
        self.visibility.handle(event);
        if self.is_hidden
            && matches!(event, WindowEvent::Resized(_) | WindowEvent::Occluded(false) | WindowEvent::Focused(true))
        {
            self.retry_at = self.retry_at.min(self.start.elapsed());
        }
        match event {
            WindowEvent::CloseRequested => self.request_close()?,
            WindowEvent::Destroyed => self.stage.cx.quit(),
            WindowEvent::Resized(size) => {
                self.size = UVec2::new(size.width, size.height);
                self.stage.cx.input.window_events.push(event.clone());
            }
            WindowEvent::RedrawRequested => {
                self.redraw()?;
                if let Some(timer) = &self.redraw_timer
                    && let Some(due) = self.next_redraw()
                {
                    timer.set(self.start + due.min(self.start.elapsed() + Platform::MAX_WAIT));
                }
            }
            _ => self.handle_input(event)?,
        }
        Ok(())
    }

    pub fn wake(&mut self) {
        self.needs_redraw = true;
        self.check_visibility();
        if self.is_hidden {
            self.retry_at = self.retry_at.min(self.start.elapsed());
        }
    }

    /// When the next frame is due, unless the scene is resting.
    fn next_redraw(&self) -> Option<Duration> {
        (self.needs_redraw || !self.stage.cx.resting).then(|| self.due())
    }

    fn precompile_at_rest(&mut self) {
        let cx = &mut self.stage.cx;
        let compile =
            |surface: &Surface| cx.precompile_next(DeviceRef::of_own(&surface.gpu), PassFormat::new(surface.format()?));
        // The next frame meets the same failure, and deals with it.
        let has_compiled = matches!(self.surface.as_ref().map(compile), Some(Ok(())));
        self.precompiles_at_rest = has_compiled && cx.status.pending_pipelines > 0;
    }

    /// The scene can change full screen, and so can the user, as with Esc in a browser.
    fn sync_fullscreen(&mut self) {
        let Some(platform) = &mut self.platform else { return };
        if self.fullscreen != self.stage.cx.fullscreen {
            self.fullscreen = self.stage.cx.fullscreen;
            platform.set_fullscreen(self.fullscreen);
        }
        if let Some(fullscreen) = platform.take_fullscreen_change() {
            self.fullscreen = fullscreen;
            self.stage.cx.fullscreen = fullscreen;
            self.needs_redraw = true;
        }
    }

    /// Applies the scene's requests to the window, and tells the event loop how long to sleep.
    pub fn before_waiting(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        self.sync_fullscreen();
        if self.platform.as_ref().is_some_and(Platform::take_quit_request) {
            self.request_close()?;
        }
        let Some(platform @ Platform { window, .. }) = &self.platform else { return Ok(()) };
        let now = self.start.elapsed();
        // Even the shortest run shows a frame, if the window can be drawn to.
        let tried = self.started || !(self.retry_at.is_zero() || self.retry.is_failing());
        let deadline = match self.options.exit_after {
            Some(limit) if tried => limit,
            _ => Duration::MAX,
        };
        if self.stage.cx.quitting || now >= deadline {
            event_loop.exit();
            return Ok(());
        }
        self.needs_redraw |= platform.check_context().is_err() || self.stage.cx.gpu().is_some_and(Gpu::is_lost);
        if self.options.title != self.stage.cx.title {
            self.options.title.clone_from(&self.stage.cx.title);
            window.set_title(&self.options.title);
        }
        let cx = &mut self.stage.cx;
        if self.settings != cx.window_settings {
            let old = std::mem::replace(&mut self.settings, cx.window_settings.clone());
            settings::apply(event_loop, window, &old, &self.settings);
            platform.apply(&self.settings);
        }
        // Some systems answer at once, and then send no event.
        if let Some(wanted) = cx.wanted_size.take()
            && let Some(size) = window.request_inner_size(settings::logical(wanted))
        {
            self.size = UVec2::new(size.width, size.height);
            self.needs_redraw = true;
        }
        let mut wake = deadline.min(now + Platform::MAX_WAIT);
        #[cfg(feature = "gamepad")]
        {
            let (has_changed, interval) = self.gamepads.poll(&mut cx.input);
            self.needs_redraw = self.needs_redraw || has_changed;
            wake = wake.min(now.saturating_add(interval));
        }
        // Linux is left out, since there most builds do without the feature, which needs libudev's headers.
        if cfg!(not(any(feature = "gamepad", target_os = "linux"))) && cx.input.wants_gamepads() {
            crate::error::notice_once!("no gamepad is read: kineograph was built without its feature `gamepad`");
        }
        match self.next_redraw() {
            Some(due) if due <= now => {
                self.visibility.redraw_requested(now);
                window.request_redraw();
            }
            Some(due) => wake = wake.min(due),
            None if self.precompiles_at_rest => {
                self.precompile_at_rest();
                wake = wake.min(now + ACQUIRE_INTERVAL);
            }
            None => {}
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(self.start + wake));
        Ok(())
    }
}
