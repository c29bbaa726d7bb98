//! The window's state, and its events.

mod closing;
mod frame;
mod hiding;
#[cfg(all(test, target_os = "linux", feature = "window"))]
mod tests;
mod waiting;

use std::sync::Arc;
use std::time::Duration;

use glam::{UVec2, Vec2};
use web_time::Instant;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::ModifiersState;

use super::clock::SceneClock;
use super::input;
use super::platform::Platform;
use super::surface::{Opening, Surface};
use super::timer::Timer;
use super::visibility::Visibility;
use crate::error::Result;
use crate::geom::Rect;
use crate::gpu::Retry;
use crate::scene::{MAX_CATCH_UP, Options, Scene, Stage, WindowSettings};
use crate::timing::FramePacer;

/// If the next frame is further off than this, a key gets an update of its own without waiting for it.
const MAX_INPUT_LATENCY: Duration = Duration::from_millis(20);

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

    fn scale_factor(&self) -> f64 {
        self.platform.as_ref().map_or(1.0, |platform| platform.window.scale_factor())
    }

    fn handle_input(&mut self, event: &WindowEvent) -> Result<()> {
        let now = self.start.elapsed();
        let time = self.clock.time(now);
        let is_between_frames = self.stage.cx.resting || self.due() > now + MAX_INPUT_LATENCY;
        let at_once = self.started && is_between_frames && input::key_change(event).is_some();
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
}
