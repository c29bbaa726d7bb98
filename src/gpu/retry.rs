//! When to try again after a device or surface has failed.

use std::time::Duration;

/// A driver reset takes a few seconds, during which no device can be created.
const PATIENCE: Duration = Duration::from_secs(10);
/// Until a device has worked once, a failure more likely means that none ever will, so the error comes sooner.
const FIRST_PATIENCE: Duration = Duration::from_millis(500);
const MIN_DELAY: Duration = Duration::from_millis(20);
const MAX_DELAY: Duration = Duration::from_millis(500);

/// Backs off between attempts, and gives up after some seconds without a success.
#[derive(Debug, Default)]
pub(crate) struct Retry {
    has_succeeded: bool,
    /// The number of failures in a row, and the time of the first.
    failing: Option<(u32, Duration)>,
}

impl Retry {
    /// This many attempts are made, however long they take.
    const MIN_ATTEMPTS: u32 = 3;

    pub fn succeeded(&mut self) {
        *self = Self { has_succeeded: true, failing: None };
    }

    /// Notes a failure at `now`. Returns how long to wait before the next attempt, or `None` to give up.
    pub fn failed(&mut self, now: Duration) -> Option<Duration> {
        let (attempts, since) = self.failing.get_or_insert((0, now));
        *attempts += 1;
        let elapsed = now.saturating_sub(*since);
        let patience = if self.has_succeeded { PATIENCE } else { FIRST_PATIENCE };
        if *attempts >= Self::MIN_ATTEMPTS && elapsed >= patience {
            self.failing = None;
            return None;
        }
        Some(elapsed.clamp(MIN_DELAY, MAX_DELAY))
    }

    #[cfg(feature = "winit")]
    pub fn is_failing(&self) -> bool {
        self.failing.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The number of attempts and the time that pass before it gives up, if each attempt takes `attempt`.
    fn until_giving_up(retry: &mut Retry, attempt: Duration) -> (u32, Duration) {
        let mut attempts = 1;
        let mut now = Duration::ZERO;
        while let Some(delay) = retry.failed(now) {
            attempts += 1;
            now = now + delay + attempt;
        }
        (attempts, now)
    }

    #[test]
    fn it_outlasts_a_driver_reset_but_soon_reports_a_device_that_never_worked() {
        let mut retry = Retry::default();
        assert!(until_giving_up(&mut retry, Duration::ZERO).1 < Duration::from_secs(1));
        retry.succeeded();
        let (attempts, time) = until_giving_up(&mut retry, Duration::ZERO);
        assert!(attempts < 30 && (10..11).contains(&time.as_secs()), "{attempts} attempts in {time:?}");
        assert_eq!(until_giving_up(&mut Retry::default(), Duration::from_secs(60)).0, 3);
    }
}
