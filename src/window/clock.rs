//! The scene's clock, which stands still while the window is hidden.

use std::time::Duration;

/// Turns real time into the scene's time. Both count from the first frame.
#[derive(Debug, Default)]
pub(super) struct SceneClock {
    stopped_at: Option<Duration>,
    /// The length of all earlier stops.
    left_out: Duration,
}

impl SceneClock {
    /// If the clock has stopped already, nothing happens.
    pub fn stop(&mut self, real_time: Duration) {
        self.stopped_at.get_or_insert(real_time);
    }

    pub fn resume(&mut self, real_time: Duration) {
        if let Some(stopped_at) = self.stopped_at.take() {
            self.left_out += real_time.saturating_sub(stopped_at);
        }
    }

    pub fn time(&self, real_time: Duration) -> Duration {
        self.stopped_at.unwrap_or(real_time).saturating_sub(self.left_out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_time_between_a_stop_and_a_resume_is_left_out() {
        let seconds = Duration::from_secs;
        let mut clock = SceneClock::default();
        clock.resume(seconds(1));
        assert_eq!(clock.time(seconds(2)), seconds(2));
        clock.stop(seconds(3));
        clock.stop(seconds(5));
        assert_eq!(clock.time(seconds(9)), seconds(3));
        clock.resume(seconds(10));
        assert_eq!(clock.time(seconds(14)), seconds(7));
        clock.stop(seconds(15));
        clock.resume(seconds(20));
        assert_eq!(clock.time(seconds(21)), seconds(9));
    }
}
