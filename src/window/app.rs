//! The event loop: when to draw, and what to do between frames.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{UVec2, Vec2};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::{Fullscreen, Window, WindowId};

use super::surface::{Acquired, Surface};
use super::{input, notice, without_location};
use crate::error::{Error, Result};
use crate::geom::{Rect, Screen};
use crate::gpu::Gpu;
use crate::scene::{Key, Options, Scene, Stage};
use crate::timing::FramePacer;

/// The most that a scene with a fixed step makes up after a stall.
const MOST_BEHIND: Duration = Duration::from_secs(1);
/// If the next frame is further off than this, a key is answered without waiting for it.
const PROMPT: Duration = Duration::from_millis(20);
/// The pause before a surface that gave no texture is asked again.
const RETRY: Duration = Duration::from_millis(16);
/// After this many losses with no frame between them, the device is not coming back.
const MOST_LOSSES: u32 = 3;
/// Waits are cut to this, since an `Instant` cannot be any distance away.
const LONGEST_WAIT: Duration = Duration::from_secs(3600);

pub(super) struct App<S> {
    options: Options,
    stage: Stage<S>,
    surface: Option<Surface>,
    window: Option<(Arc<Window>, wgpu::Instance)>,
    /// The window's size in physical pixels.
    size: UVec2,
    /// Time zero: the first frame, or until then the opening of the window.
    start: Instant,
    started: bool,
    pacer: FramePacer,
    retry_at: Duration,
    losses: u32,
    fullscreen: bool,
    /// Whether anything has happened since the last frame, which a resting scene should answer.
    stirred: bool,
    failure: Option<Error>,
}

impl<S: Scene> App<S> {
    pub fn new(options: Options, stage: Stage<S>) -> Self {
        Self {
            options,
            stage,
            surface: None,
            window: None,
            size: UVec2::ZERO,
            start: Instant::now(),
            started: false,
            pacer: FramePacer::default(),
            retry_at: Duration::ZERO,
            losses: 0,
            fullscreen: false,
            stirred: true,
            failure: None,
        }
    }

    pub fn finish(self) -> Result<()> {
        self.failure.map_or(Ok(()), Err)
    }

    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let size = winit::dpi::LogicalSize::new(self.options.size.x, self.options.size.y);
        let attributes = Window::default_attributes().with_title(&self.options.title).with_inner_size(size);
        let instance = Gpu::instance(Some(Box::new(event_loop.owned_display_handle())))?;
        let window = event_loop.create_window(attributes).map_err(|cause| Error::NoDisplay(without_location(cause)))?;
        self.size = <[u32; 2]>::from(window.inner_size()).into();
        self.window = Some((Arc::new(window), instance));
        self.start = Instant::now();
        Ok(())
    }

    fn due(&self) -> Duration {
        self.pacer.due(&self.stage.cx.pacing).max(self.retry_at)
    }

    /// Draws a frame if one is due, and outlives the loss of the device.
    fn redraw(&mut self) -> Result<()> {
        // The system asks for frames too, such as while resizing, and the cap holds for those as well.
        if self.start.elapsed() < self.due() {
            return Ok(());
        }
        let Err(error) = self.frame() else { return Ok(()) };
        let Some(Surface { gpu, .. }) = &self.surface else { return Err(error) };
        // The news of a loss comes with the next poll.
        let loss = gpu.wait().err().filter(|_| gpu.is_lost());
        loss.map_or(Err(error), |loss| self.start_over(loss))
    }

    /// Drops the surface and its device, so that the next frame makes new ones.
    fn start_over(&mut self, cause: Error) -> Result<()> {
        self.surface = None;
        self.losses += 1;
        if self.losses > MOST_LOSSES {
            return Err(cause);
        }
        notice(format_args!("{cause}; opening it again"));
        Ok(())
    }

    fn frame(&mut self) -> Result<()> {
        let Some((window, instance)) = &self.window else { return Ok(()) };
        let surface = match &mut self.surface {
            Some(surface) => surface,
            none => {
                let surface = none.insert(Surface::new(instance, window, self.options.software)?);
                self.stage.set_gpu(&surface.gpu);
                surface
            }
        };
        let mut began = self.start.elapsed();
        let (texture, setup) = match surface.acquire(self.size, self.stage.cx.pacing.vsync)? {
            Acquired::Frame(texture, setup) => (texture, setup),
            Acquired::Later => {
                self.retry_at = began + RETRY;
                return Ok(());
            }
            Acquired::Lost => {
                surface.gpu.wait()?;
                return self.start_over(Error::Gpu("the window's surface was lost".into()));
            }
        };
        // The clock is read after the wait for a texture, so the picture is as fresh as it can be.
        let mut now = self.start.elapsed();
        if !std::mem::replace(&mut self.started, true) {
            (self.start, began, now, self.retry_at) = (Instant::now(), Duration::ZERO, Duration::ZERO, Duration::ZERO);
        }
        let cx = &mut self.stage.cx;
        cx.screen = Screen { pixels: setup.size, scale_factor: window.scale_factor() as f32 };
        cx.status.present_mode = Some(setup.present_mode);
        self.stage.update(now, MOST_BEHIND)?;
        self.stage.render(&surface.gpu, &texture.texture.create_view(&Default::default()))?;
        // On Wayland this waits for the compositor, which would undo turning vsync off.
        if setup.present_mode == wgpu::PresentMode::Fifo {
            window.pre_present_notify();
        }
        surface.gpu.queue.present(texture);
        (self.losses, self.stirred) = (0, false);
        self.pacer.record(&self.stage.cx.pacing, began, self.start.elapsed());
        self.stage.shown(now)
    }

    fn feed(&mut self, event: &WindowEvent) -> Result<()> {
        let now = self.start.elapsed();
        let at_once = self.started && input::key_change(event).is_some() && self.due() > now + PROMPT;
        if at_once {
            // The time before the change passes with the keys as they were.
            self.stage.update(now, MOST_BEHIND)?;
        }
        let scale_factor = self.window.as_ref().map_or(1.0, |(window, _)| window.scale_factor());
        input::apply(&mut self.stage.cx.input, event, scale_factor);
        // X11 reports the pointer when the focus comes, wherever it is. A drag may leave the window.
        let cx = &mut self.stage.cx;
        let dragging = [Key::MouseLeft, Key::MouseRight, Key::MouseMiddle].into_iter().any(|key| cx.input.held(key));
        let inside = Rect::at(Vec2::ZERO, self.size.as_vec2() / scale_factor as f32);
        cx.input.move_pointer(cx.input.pointer().filter(|pointer| dragging || inside.contains(*pointer)));
        if at_once { self.stage.update(now, MOST_BEHIND) } else { Ok(()) }
    }

    fn settle(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.failure.get_or_insert(error);
            event_loop.exit();
        }
    }
}

impl<S: Scene> ApplicationHandler for App<S> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_none() {
            let opened = self.open(event_loop);
            self.settle(event_loop, opened);
        }
    }

    fn suspended(&mut self, _: &ActiveEventLoop) {
        self.surface = None;
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.stirred = true;
        let outcome = match event {
            _ if event_loop.exiting() || self.stage.cx.quitting => Ok(()),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => {
                self.stage.cx.quit();
                Ok(())
            }
            WindowEvent::Resized(size) => {
                self.size = UVec2::new(size.width, size.height);
                Ok(())
            }
            WindowEvent::RedrawRequested => self.redraw(),
            _ => self.feed(&event),
        };
        self.settle(event_loop, outcome);
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.stirred = true;
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some((window, _)) = &self.window else { return };
        let now = self.start.elapsed();
        // Even the shortest run shows a frame, if the window can be drawn to.
        let tried = self.started || !self.retry_at.is_zero();
        let deadline = self.options.exit_after.filter(|_| tried).unwrap_or(Duration::MAX);
        if self.stage.cx.quitting || now >= deadline {
            return event_loop.exit();
        }
        if std::mem::replace(&mut self.fullscreen, self.stage.cx.fullscreen) != self.fullscreen {
            window.set_fullscreen(self.fullscreen.then_some(Fullscreen::Borderless(None)));
        }
        if self.options.title != self.stage.cx.title {
            self.options.title.clone_from(&self.stage.cx.title);
            window.set_title(&self.options.title);
        }
        let mut wake = deadline.min(now + LONGEST_WAIT);
        match self.due() {
            _ if self.stage.cx.resting && !self.stirred => {}
            due if due <= now => window.request_redraw(),
            due => wake = wake.min(due),
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(self.start + wake));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.surface = None;
    }
}
