//! One frame in a window: acquire a texture, update the scene, draw it and present it.

use std::task::{self, Poll, Waker};
use std::time::Duration;

use web_time::Instant;

use super::App;
use crate::error::{Result, notice};
use crate::geom::Screen;
use crate::gpu::{DeviceRef, Gpu, PassFormat};
use crate::scene::{MAX_CATCH_UP, Scene};
use crate::window::frame_texture::FrameTexture;
use crate::window::platform::Platform;
use crate::window::surface::{Acquired, Surface, SurfaceSettings};

/// The pause before a surface that gave no texture is asked again.
pub(super) const ACQUIRE_INTERVAL: Duration = Duration::from_millis(16);
/// An event usually says that a hidden window shows again. In case none comes, a frame is attempted this often.
const HIDDEN_INTERVAL: Duration = Duration::from_secs(1);

impl<S: Scene> App<S> {
    /// Draws a frame if one is due. If the surface or the device fails, it is dropped and a later frame makes a new
    /// one.
    pub(super) fn redraw(&mut self) -> Result<()> {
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

    /// Ends the run. A screenshot of its last frame still needs the device.
    pub fn end(mut self) {
        self.stage.finish_screenshots();
        self.drop_surface();
    }

    pub(super) fn drop_surface(&mut self) {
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
}
