//! Picks the frame from the clock, and counts the frames that were skipped.

use std::time::Duration;

use kineograph::{Clip, Result, Timing};

pub struct FrameClock {
    clip: Clip<usize>,
    time: Duration,
    /// The value of `changes` when a frame was last shown.
    changes_shown: Option<u64>,
    skipped: u64,
}

impl FrameClock {
    pub fn new(frames: usize, period: Duration) -> Result<Self> {
        Ok(Self {
            clip: Clip::new(0..frames, Timing::Period(period))?,
            time: Duration::ZERO,
            changes_shown: None,
            skipped: 0,
        })
    }

    pub fn set_time(&mut self, time: Duration) {
        self.time = time;
    }

    /// The frame depends only on the time, so a loop takes the same time at any frame rate.
    pub fn frame(&self) -> usize {
        self.clip.frame_at(self.time)
    }

    /// How many times the frame has changed, including changes that were never shown.
    pub fn changes(&self) -> u64 {
        self.clip.changes_by(self.time)
    }

    /// Records that the current frame has reached the screen.
    pub fn shown(&mut self) {
        self.skipped = self.skipped();
        self.changes_shown = Some(self.changes());
    }

    /// How many frames before the current one never reached the screen.
    pub fn skipped(&self) -> u64 {
        self.skipped + self.changes_shown.map_or(0, |shown| (self.changes() - shown).saturating_sub(1))
    }
}

/// How far `time` is through a cycle, from 0 to 1. It loses no precision as the time grows.
pub fn phase(time: Duration, cycle: Duration) -> f32 {
    ((time.as_nanos() % cycle.as_nanos()) as f64 / cycle.as_nanos() as f64) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_frame_is_either_shown_or_counted_as_skipped() {
        let mut frame_clock = FrameClock::new(22, Duration::from_secs(2)).unwrap();
        let frames = [0, 10, 400, 800, 2000].map(|milliseconds| {
            frame_clock.set_time(Duration::from_millis(milliseconds));
            frame_clock.shown();
            frame_clock.frame()
        });
        assert_eq!((frames, frame_clock.skipped()), ([0, 0, 4, 8, 0], 22 - 3));
    }
}
