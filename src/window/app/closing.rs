//! Asking the scene before its window or its page is closed.

use super::App;
use crate::error::Result;
use crate::scene::{MAX_CATCH_UP, Scene};

impl<S: Scene> App<S> {
    /// Closes the window, unless the scene confirms closing and does not agree.
    pub(super) fn request_close(&mut self) -> Result<()> {
        if !(self.started && self.stage.cx.window_settings.confirms_close) {
            self.stage.cx.quit();
            return Ok(());
        }
        // A window that is minimised gets no frames, so the scene is asked now.
        self.stage.ask_to_close(self.clock.time(self.start.elapsed()), MAX_CATCH_UP)?;
        self.needs_redraw = true;
        if let Some(platform) = &self.platform
            && platform.is_hidden()
            && !self.stage.cx.quitting
        {
            // The user has to see the scene's question.
            platform.window.set_minimized(false);
        }
        Ok(())
    }

    /// Whether the scene agrees to the page being left.
    #[cfg(target_arch = "wasm32")]
    pub fn may_leave_page(&mut self) -> Result<bool> {
        self.check_visibility();
        self.request_close()?;
        self.stage.cx.waker().wake();
        // The page may stay after all, as when a link turns out to be a download. If the page does go, the run ends
        // with it.
        Ok(std::mem::take(&mut self.stage.cx.quitting))
    }
}
