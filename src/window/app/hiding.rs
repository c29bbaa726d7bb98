//! What stops while the window is hidden.

use std::time::Duration;

use winit::keyboard::ModifiersState;

use super::App;
use crate::scene::Scene;
use crate::window::platform::Platform;

impl<S: Scene> App<S> {
    /// The clock stays stopped until the next frame is drawn.
    pub(super) fn stop_clock(&mut self, at: Duration) {
        if self.started && !self.stage.cx.window_settings.counts_hidden_time {
            self.clock.stop(at);
        }
    }

    /// Stops the clock if the window has been hidden. A hidden window may get no frames, so every event checks.
    pub(super) fn check_visibility(&mut self) {
        let now = self.start.elapsed();
        if let Some(since) = self.visibility.withheld_since(now) {
            self.stop_clock(since);
        }
        if self.platform.as_ref().is_some_and(Platform::is_hidden) {
            self.stop_clock(now);
            self.release_keys();
        }
    }

    /// Releases every key, for when the window will not receive the release events.
    fn release_keys(&mut self) {
        self.stage.cx.input.release_all();
        self.modifiers = ModifiersState::empty();
    }

    /// The page was left, and may be shown again by the Back button.
    pub fn suspend(&mut self) {
        self.stop_clock(self.start.elapsed());
        self.release_keys();
        self.needs_redraw = true;
        self.drop_surface();
    }
}
