//! Recording a headless run to a GIF or an APNG.

use std::time::Duration;

use super::Scene;
use super::clock::exact_time;
use super::headless::Headless;
use crate::anim::Repeat;
use crate::error::{Result, require};
use crate::formats::{Destination, Progress, Recording};

const MAX_RECORDED_FRAMES: f64 = 1_000_000.0;

impl<S: Scene> Headless<S> {
    /// Runs the scene for `length` more, and records that as a looping GIF or APNG, by the extension, at `rate`
    /// frames a second, or fewer if the frame cap or the lag is slower. Frames are written as they are drawn.
    /// Time passes as in [`advance`](Self::advance). It replaces any file of that name, unless a
    /// [`Destination`] says otherwise.
    ///
    /// # Errors
    /// As for [`render`](Self::render), or if the file cannot be written, or there would be no frames or over a
    /// million.
    pub fn record(&mut self, path: impl Into<Destination>, length: Duration, rate: f64) -> Result<()> {
        require!(
            rate > 0.0 && rate <= 50.0,
            "a recording's rate must be above 0 and, for browsers, 50 at most, not {rate}"
        );
        let rate = rate.min(self.frame_rate());
        // Slightly less, so that 2.2 s at 25 a second is 55 frames in spite of rounding.
        let count = (length.as_secs_f64() * rate * (1.0 - 1e-9)).ceil();
        require!(
            (1.0..=MAX_RECORDED_FRAMES).contains(&count),
            "a recording must have 1 to {MAX_RECORDED_FRAMES} frames, not {count}"
        );
        let ends: Vec<Duration> = (1..=count as u64).map(|shown| exact_time(shown, rate).min(length)).collect();
        let mut recording = Recording::create(path.into(), self.context().screen.pixels, &ends, Repeat::Forever)?;
        let start = self.now;
        for (recorded, &end) in (1..).zip(&ends) {
            recording.push(self.render()?)?;
            let next = if end < length { sample_time(recorded, rate).min(length) } else { length };
            // A recorded frame replaces the simulated frame before it. Otherwise render targets would be drawn into too
            // often.
            let snap = if self.context().atlas.has_targets() { Duration::MAX } else { next - end };
            self.run_until(start.saturating_add(next), snap)?;
            self.progress.report(recorded as usize, ends.len())?;
        }
        recording.finish()
    }

    /// Reports to `progress` after each frame that is [recorded](Self::record).
    pub fn set_progress(&mut self, progress: Progress) {
        self.progress = progress;
    }
}

/// When a recording samples its scene for a frame.
///
/// If the frame interval is not a whole number of nanoseconds, a clip at the recording's own rate has rounded frame
/// boundaries, and every one may be rounded up. Sampling just before a boundary would repeat one frame and skip the
/// next. So the interval is rounded up too, and a microsecond is added for players whose speed is not 1.
fn sample_time(frame: u64, rate: f64) -> Duration {
    let interval = 1e9 / rate;
    if frame == 0 || (interval - interval.round()).abs() < 1e-6 {
        return exact_time(frame, rate);
    }
    Duration::from_nanos((interval.ceil() as u64).saturating_mul(frame)) + Duration::from_micros(1)
}
