//! Picks the frame from the clock, and counts the frames that were passed over.

use std::time::Duration;

use kineograph::{Clip, Result, Timing};

pub struct Selector {
    clip: Clip<usize>,
    time: Duration,
    /// How often the frame had changed when one was last shown.
    changes_shown: Option<u64>,
    skipped: u64,
}

impl Selector {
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

    /// A function of the time alone: however few frames are drawn, the loop takes as long.
    pub fn frame(&self) -> usize {
        self.clip.frame_at(self.time)
    }

    /// How often the frame has changed, shown or not.
    pub fn changes(&self) -> u64 {
        self.clip.changes_by(self.time)
    }

    /// Notes that the current frame has reached the screen.
    pub fn shown(&mut self) {
        self.skipped = self.skipped();
        self.changes_shown = Some(self.changes());
    }

    /// The frames before the current one that never reached the screen.
    pub fn skipped(&self) -> u64 {
        self.skipped + self.changes_shown.map_or(0, |shown| (self.changes() - shown).saturating_sub(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_frame_is_either_shown_or_counted_as_skipped() {
        let mut selector = Selector::new(22, Duration::from_secs(2)).unwrap();
        let frames = [0, 10, 400, 800, 2000].map(|milliseconds| {
            selector.set_time(Duration::from_millis(milliseconds));
            selector.shown();
            selector.frame()
        });
        assert_eq!((frames, selector.skipped()), ([0, 0, 4, 8, 0], 22 - 3));
    }
}
