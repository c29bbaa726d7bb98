//! The times of simulated frames.

use std::time::Duration;

/// The frames that a window would show. The frame rate became `rate` at `start`, and `count` frames have followed.
#[derive(Clone, Copy, Debug)]
pub(super) struct SimulatedFrames {
    pub start: Duration,
    pub rate: f64,
    pub count: u64,
}

impl SimulatedFrames {
    /// The time of the frame that is `frames` ahead; 1 is the next. It is computed from the start, so that 60 frames
    /// take exactly a second.
    pub fn time_ahead(self, frames: u64) -> Duration {
        self.start.saturating_add(exact_time(self.count + frames, self.rate))
    }
}

/// The time of a frame, to the nearest nanosecond.
pub(super) fn exact_time(frame: u64, rate: f64) -> Duration {
    Duration::try_from_secs_f64(frame as f64 / rate).unwrap_or(Duration::MAX)
}
