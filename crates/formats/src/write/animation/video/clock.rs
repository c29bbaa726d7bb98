//! Chooses the unit of time in which a video's frames are stamped.

use std::time::Duration;

/// Video sites and phones take no higher frame rate.
const MAX_RATE: u64 = 120;
/// A constant rate repeats frames, which takes time to encode. Past this many copies of each, the rate varies.
const MAX_REPEATS: u64 = 32;
/// How far a frame's end may be from a tick. Durations such as 1/24 s are rounded to nanoseconds.
const TOLERANCE_SECONDS: f64 = 1e-6;

/// There are `ticks` ticks in `seconds` seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::write::animation) struct Clock {
    pub ticks: u64,
    pub seconds: u64,
    /// Whether each tick has a frame, which every player and editor handles.
    pub is_constant: bool,
}

impl Clock {
    /// The lowest constant rate at which all frames end on a tick, or else milliseconds at a variable rate.
    pub fn fitting(ends: &[Duration]) -> Self {
        let gcd = |mut one: u64, mut other: u64| {
            while other > 0 {
                let remainder = one % other;
                one = other;
                other = remainder;
            }
            one
        };
        let milliseconds = ends.iter().map(|end| end.as_millis() as u64).fold(0, gcd).max(1);
        let usual = (1..=MAX_RATE).flat_map(|rate| [(rate, 1), (rate * 1000, 1001)]);
        let clocks =
            usual.chain([(1000, milliseconds)]).map(|(ticks, seconds)| Self { ticks, seconds, is_constant: true });
        let count = |clock: &Self| ends.last().map_or(0, |end| clock.tick_at(*end));
        let fits = |clock: &Self| {
            let error = |end: &Duration| (clock.tick_at(*end) as f64 / clock.rate() - end.as_secs_f64()).abs();
            clock.rate() <= MAX_RATE as f64
                && (1..=MAX_REPEATS * ends.len() as u64).contains(&count(clock))
                && ends.iter().all(|end| error(end) < TOLERANCE_SECONDS)
        };
        clocks.filter(fits).min_by_key(count).unwrap_or(Self { ticks: 1000, seconds: 1, is_constant: false })
    }

    fn rate(self) -> f64 {
        self.ticks as f64 / self.seconds as f64
    }

    fn tick_at(self, time: Duration) -> u64 {
        (time.as_secs_f64() * self.rate()).round() as u64
    }

    /// How many ticks each frame lasts. The video lasts at least one tick.
    pub fn delays(self, ends: &[Duration]) -> Vec<u64> {
        let mut written = 0;
        let mut delays = Vec::with_capacity(ends.len());
        for (index, end) in ends.iter().enumerate() {
            let is_last = index + 1 == ends.len();
            let tick = self.tick_at(*end).max(is_last.into());
            delays.push(tick - written);
            written = tick;
        }
        delays
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_is_the_lowest_that_is_exact() {
        let fitted = |ends: &[f64]| {
            let ends: Vec<_> = ends.iter().copied().map(Duration::from_secs_f64).collect();
            let clock = Clock::fitting(&ends);
            (clock.is_constant.then(|| clock.rate()), clock.delays(&ends))
        };
        assert_eq!(fitted(&[1.0 / 24.0, 3.0 / 24.0]), (Some(24.0), vec![1, 2]));
        assert_eq!(fitted(&[0.08, 0.2]), (Some(25.0), vec![2, 3]));
        assert_eq!(fitted(&[1.001 / 30.0]), (Some(30000.0 / 1001.0), vec![1]));
        assert_eq!(fitted(&[0.033, 0.1]), (None, vec![33, 67]));
        assert_eq!(fitted(&[0.01, 600.0]), (None, vec![10, 599_990]));
    }
}
