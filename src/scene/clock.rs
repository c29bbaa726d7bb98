//! The times of simulated and of recorded frames.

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

/// When a recording samples its scene for a frame.
///
/// If the frame interval is not a whole number of nanoseconds, a clip at the recording's own rate has rounded frame
/// boundaries, and every one may be rounded up. Sampling just before a boundary would repeat one frame and skip the
/// next. So the interval is rounded up too, and a microsecond is added for players whose speed is not 1.
pub(super) fn sample_time(frame: u64, rate: f64) -> Duration {
    let interval = 1e9 / rate;
    if frame == 0 || (interval - interval.round()).abs() < 1e-6 {
        return exact_time(frame, rate);
    }
    Duration::from_nanos((interval.ceil() as u64).saturating_mul(frame)) + Duration::from_micros(1)
}
