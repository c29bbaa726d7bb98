//! The frame rate counter.

use std::time::Duration;

/// Measures the frame rate. It counts frames over periods of at least a second, and divides by each period's
/// actual length.
#[derive(Clone, Debug, Default)]
pub struct FpsCounter {
    period_start: Option<Duration>,
    frames: u32,
    reading: Option<f64>,
}

impl FpsCounter {
    const MIN_PERIOD: Duration = Duration::from_secs(1);

    /// Records a frame shown at `now`. The first call only starts the period, since a rate counts the intervals
    /// between frames.
    pub fn tick(&mut self, now: Duration) {
        let Some(start) = self.period_start else {
            self.period_start = Some(now);
            return;
        };
        self.frames = self.frames.saturating_add(1);
        let length = now.saturating_sub(start);
        if length >= Self::MIN_PERIOD {
            self.reading = Some(f64::from(self.frames) / length.as_secs_f64());
            self.period_start = Some(now);
            self.frames = 0;
        }
    }

    /// Frames per second in the last complete period; `None` until one has passed.
    pub fn fps(&self) -> Option<f64> {
        self.reading
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_reading(frame_ms: u64) -> Option<f64> {
        let mut counter = FpsCounter::default();
        (0..1000).find_map(|frame| {
            counter.tick(Duration::from_millis(7000 + frame * frame_ms));
            assert_eq!(counter.fps(), counter.fps());
            counter.fps()
        })
    }

    #[test]
    fn the_first_reading_of_20_ms_frames_is_50() {
        assert_eq!(first_reading(20), Some(50.0));
    }

    #[test]
    fn a_long_period_is_divided_by_its_actual_length() {
        assert_eq!(first_reading(400), Some(2.5));
        assert_eq!(first_reading(4000), Some(0.25));
    }
}
