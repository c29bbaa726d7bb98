//! An image sequence, drawn by the flipbook pipeline alone.

use std::time::Duration;

use kineograph::{Canvas, Context, Flipbook, Result, Scene, Sheet, Stepping};

use crate::scenes::shared::palette::BACKGROUND;
use crate::scenes::shared::{Demo, FrameClock};

pub struct Sequence {
    flipbook: Flipbook,
    frame_clock: FrameClock,
}

impl Sequence {
    /// Loops the frames of `sheet`. One loop takes `period`.
    pub fn new(sheet: Sheet, period: Duration) -> Result<Self> {
        Ok(Self { frame_clock: FrameClock::new(sheet.frames().len(), period)?, flipbook: Flipbook::new(sheet)? })
    }
}

impl Scene for Sequence {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        self.frame_clock.set_time(cx.time);
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.background(BACKGROUND);
        canvas.flipbook(&self.flipbook, self.frame_clock.frame(), canvas.screen().rect().fit(self.flipbook.size()));
    }

    fn stepping(&self) -> Stepping {
        Stepping::Clock
    }

    fn shown(&mut self, _: &Context) -> Result<()> {
        self.frame_clock.shown();
        Ok(())
    }
}

impl Demo for Sequence {
    fn frame(&self) -> usize {
        self.frame_clock.frame()
    }

    fn skipped(&self) -> Option<u64> {
        Some(self.frame_clock.skipped())
    }
}
