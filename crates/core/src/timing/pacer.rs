//! The frame rate limiter.

use std::time::Duration;

/// What limits the frame rate. A scene may change it at any time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pacing {
    /// Wait for the display between frames. On by default.
    pub vsync: bool,
    /// The maximum frame rate. 0, the default, means no cap, as does a negative value or NaN.
    pub fps_cap: f64,
    /// An artificial delay after every frame, to see how a scene behaves on a slow machine.
    pub lag: Duration,
}

impl Default for Pacing {
    fn default() -> Self {
        Self { vsync: true, fps_cap: 0.0, lag: Duration::ZERO }
    }
}

impl Pacing {
    /// The time between frames that the cap asks for; zero without one.
    pub fn interval(&self) -> Duration {
        if self.fps_cap > 0.0 {
            Duration::try_from_secs_f64(self.fps_cap.recip()).unwrap_or(Duration::MAX)
        } else {
            Duration::ZERO
        }
    }
}

/// Limits the frame rate as a [`Pacing`] asks.
///
/// Each frame is scheduled one interval after the previous one was scheduled, not after it actually began.
/// So the time that a sleep overshoots is made up, and the average rate is exact.
#[derive(Clone, Debug, Default)]
#[doc(alias = "FrameLimiter")]
pub struct FramePacer {
    /// When the last frame was scheduled to begin, and when it ended.
    last: Option<(Duration, Duration)>,
}

impl FramePacer {
    /// The earliest time for the next frame. A change of `pacing` takes effect at once.
    pub fn due(&self, pacing: &Pacing) -> Duration {
        let Some((scheduled, ended)) = self.last else { return Duration::ZERO };
        scheduled.saturating_add(pacing.interval()).max(ended.saturating_add(pacing.lag))
    }

    /// Records a frame that ran from `began` to `ended`.
    pub fn record(&mut self, pacing: &Pacing, began: Duration, ended: Duration) {
        let interval = pacing.interval();
        let scheduled = self.last.map(|(scheduled, _)| scheduled.saturating_add(interval));
        // A frame that is a whole interval late restarts the schedule. Otherwise a burst would follow a stall.
        let on_schedule = scheduled.filter(|scheduled| began.abs_diff(*scheduled) < interval);
        self.last = Some((on_schedule.unwrap_or(began), ended));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: Duration = Duration::from_millis(1);

    fn capped(fps_cap: f64) -> Pacing {
        Pacing { fps_cap, ..Pacing::default() }
    }

    /// When frames begin in ten seconds, if each wakes 0.5 ms late and then works for `work`.
    fn starts(pacing: &Pacing, work: impl Fn(usize) -> Duration) -> Vec<Duration> {
        let mut pacer = FramePacer::default();
        let mut starts = Vec::new();
        loop {
            let began = pacer.due(pacing) + MS / 2;
            if began >= MS * 10_000 {
                return starts;
            }
            pacer.record(pacing, began, began + work(starts.len()));
            starts.push(began);
        }
    }

    #[test]
    fn overhead_does_not_lower_the_rate() {
        assert!(starts(&capped(200.0), |_| MS / 2).len().abs_diff(2000) <= 1);
        assert_eq!(starts(&capped(2.5), |_| MS).len(), 25);
    }

    #[test]
    fn no_burst_follows_a_stall() {
        let starts = starts(&capped(200.0), |frame| if frame == 100 { MS * 1000 } else { MS / 2 });
        assert!(starts.windows(2).all(|pair| pair[1] - pair[0] >= MS * 5));
        assert!(starts.len().abs_diff(1801) <= 1);
    }

    #[test]
    fn lag_is_added_to_the_work() {
        let pacing = Pacing { lag: MS * 90, ..capped(60.0) };
        assert_eq!(starts(&pacing, |_| MS * 19 / 2).len(), 100);
    }

    #[test]
    fn raising_the_cap_ends_the_wait() {
        let mut pacer = FramePacer::default();
        pacer.record(&capped(0.1), MS, MS * 2);
        assert_eq!(pacer.due(&capped(0.1)), MS * 10_001);
        assert_eq!(pacer.due(&capped(100.0)), MS * 11);
    }

    #[test]
    fn odd_caps_are_harmless() {
        for cap in [0.0, -1.0, f64::NAN, f64::INFINITY] {
            assert_eq!(capped(cap).interval(), Duration::ZERO);
        }
        assert_eq!(starts(&capped(1e-18), |_| Duration::ZERO).len(), 1);
    }
}
