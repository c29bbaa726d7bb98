//! The flipbook alone.

use std::path::Path;
use std::time::Duration;

use kineograph::{Canvas, Context, Flipbook, Result, Scene, Stepping};

use super::selector::Selector;
use super::{BACKDROP, Demo, art};
use crate::flags::Flags;
use crate::{console, source};

pub struct Sequence {
    book: Flipbook,
    selector: Selector,
}

impl Sequence {
    pub fn new(frames: Option<&Path>, period: Duration, flags: &Flags) -> Result<Self> {
        let sheet = frames.map_or_else(art::fox, kineograph::open)?;
        source::protect(sheet.files(), flags.capture.iter().chain(&flags.trace))?;
        console::warnings(&sheet);
        Ok(Self { selector: Selector::new(sheet.frames().len(), period)?, book: Flipbook::new(sheet)? })
    }
}

impl Scene for Sequence {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        self.selector.set_time(cx.time);
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.background(BACKDROP);
        canvas.flipbook(&self.book, self.selector.frame(), canvas.screen().rect().fit(self.book.size()));
    }

    fn stepping(&self) -> Stepping {
        Stepping::Clock
    }

    fn shown(&mut self, _: &Context) -> Result<()> {
        self.selector.shown();
        Ok(())
    }
}

impl Demo for Sequence {
    fn frame(&self) -> usize {
        self.selector.frame()
    }

    fn skipped(&self) -> Option<u64> {
        Some(self.selector.skipped())
    }
}
