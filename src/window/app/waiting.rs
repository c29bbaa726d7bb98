//! Between frames: applies the scene's requests to the window, and decides how long to sleep.

use std::time::Duration;

use glam::UVec2;
use winit::event_loop::{ActiveEventLoop, ControlFlow};

use super::App;
use super::frame::ACQUIRE_INTERVAL;
use crate::error::Result;
use crate::gpu::{DeviceRef, Gpu, PassFormat};
use crate::scene::Scene;
use crate::window::platform::Platform;
use crate::window::settings;
use crate::window::surface::Surface;

impl<S: Scene> App<S> {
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
