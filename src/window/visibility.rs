//! Notices a window that is hidden where the system does not say so.
//!
//! Wayland tells a minimised window nothing, and a browser may hold back an `iframe` that is scrolled out of view. Both
//! just stop delivering the redraws that are asked for.

use std::time::Duration;

use winit::event::WindowEvent;

/// A redraw that is this late was held back.
const OVERDUE: Duration = Duration::from_millis(250);

#[derive(Debug, Default)]
pub(super) struct Visibility {
    is_wayland: bool,
    has_focus: bool,
    is_occluded: bool,
    /// When a redraw that has not come yet was first asked for.
    requested_at: Option<Duration>,
}

impl Visibility {
    pub fn new(is_wayland: bool) -> Self {
        Self { is_wayland, ..Self::default() }
    }

    pub fn redraw_requested(&mut self, now: Duration) {
        self.requested_at.get_or_insert(now);
    }

    pub fn handle(&mut self, event: &WindowEvent) {
        match event {
            WindowEvent::Focused(has_focus) => self.has_focus = *has_focus,
            WindowEvent::Occluded(is_occluded) => self.is_occluded = *is_occluded,
            WindowEvent::RedrawRequested => self.requested_at = None,
            _ => {}
        }
    }

    /// Since when the system has held back a redraw. For a window that is surely in view, a late redraw is only lag.
    pub fn withheld_since(&self, now: Duration) -> Option<Duration> {
        let may_be_hidden = self.is_occluded || (self.is_wayland && !self.has_focus);
        self.requested_at.filter(|requested_at| may_be_hidden && now > *requested_at + OVERDUE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn after_a_long_wait(is_wayland: bool, events: &[WindowEvent]) -> Option<Duration> {
        let mut visibility = Visibility::new(is_wayland);
        visibility.handle(&WindowEvent::Focused(true));
        visibility.redraw_requested(SECOND);
        for event in events {
            visibility.handle(event);
        }
        assert_eq!(visibility.withheld_since(SECOND + SECOND / 30), None);
        visibility.redraw_requested(SECOND * 2);
        visibility.withheld_since(SECOND * 9)
    }

    #[test]
    fn a_late_redraw_is_lag_unless_the_window_may_be_hidden() {
        assert_eq!(after_a_long_wait(true, &[]), None);
        assert_eq!(after_a_long_wait(true, &[WindowEvent::Focused(false)]), Some(SECOND));
        assert_eq!(after_a_long_wait(false, &[WindowEvent::Focused(false)]), None);
        assert_eq!(after_a_long_wait(false, &[WindowEvent::Occluded(true)]), Some(SECOND));
        assert_eq!(after_a_long_wait(false, &[WindowEvent::Occluded(true), WindowEvent::Occluded(false)]), None);
    }
}
