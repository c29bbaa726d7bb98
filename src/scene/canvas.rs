//! The list of what a frame draws.

use std::time::Duration;

use super::{Context, Status};
use crate::atlas::Atlas;
use crate::draw::{Batch, Flipbook, Painter};
use crate::geom::{Camera, Color, Rect, Screen};
use crate::id::TargetId;

/// One step of a frame.
#[derive(Debug)]
pub(super) enum Step {
    /// The batch at this index, drawn to the screen.
    View(usize),
    /// The batch at this index, drawn to a target that is first cleared if there is a colour.
    TargetView(usize, TargetId, Option<Color>),
    Flipbook(Flipbook, usize, Rect),
}

/// A frame's steps. The batches are kept from frame to frame, for their memory.
#[derive(Debug, Default)]
pub(super) struct Steps {
    pub background: Option<Color>,
    pub list: Vec<Step>,
    pub batches: Vec<Batch>,
    batches_used: usize,
}

/// Collects the views of one frame. They are drawn in the order in which they were begun.
#[derive(Debug)]
pub struct Canvas<'a> {
    steps: &'a mut Steps,
    atlas: &'a mut Atlas,
    screen: Screen,
    time: Duration,
    status: &'a Status,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(steps: &'a mut Steps, cx: &'a mut Context) -> Self {
        steps.list.clear();
        // Or a batch that is not needed again would keep a dropped layer alive.
        steps.batches.iter_mut().for_each(|batch| batch.layers.clear());
        (steps.background, steps.batches_used) = (None, 0);
        Self { steps, atlas: &mut cx.atlas, screen: cx.screen, time: cx.time, status: &cx.status }
    }

    /// The size of the window or image.
    pub fn screen(&self) -> Screen {
        self.screen
    }

    /// The [time](Context::time) of the last update.
    pub fn time(&self) -> Duration {
        self.time
    }

    /// How the run is going.
    pub fn status(&self) -> &'a Status {
        self.status
    }

    /// Sets the colour behind everything, in place of black.
    pub fn background(&mut self, color: Color) {
        self.steps.background = Some(color);
    }

    /// Begins a view of the screen. Each view costs a draw call, so keep the painter for all that
    /// shares a camera.
    pub fn view(&mut self, camera: &Camera) -> Painter<'_> {
        self.begin(Step::View, self.screen, camera)
    }

    /// Begins a view that is drawn into `target`, which is first cleared if there is a colour.
    /// Later views can draw the target as a sprite. If this one does, the frame fails with an error.
    pub fn view_into(&mut self, target: TargetId, clear: Option<Color>, camera: &Camera) -> Painter<'_> {
        let size = target.frame().size().as_uvec2();
        self.begin(|batch| Step::TargetView(batch, target, clear), Screen::new(size.x, size.y), camera)
    }

    fn begin(&mut self, step: impl FnOnce(usize) -> Step, screen: Screen, camera: &Camera) -> Painter<'_> {
        let Steps { list, batches, batches_used, .. } = self.steps;
        if *batches_used == batches.len() {
            batches.push(Batch::new());
        }
        list.push(step(*batches_used));
        *batches_used += 1;
        batches[*batches_used - 1].begin(self.atlas, screen, camera)
    }

    /// Draws the frame at `index` of a flipbook over `area` of the screen, in logical pixels.
    /// An index past the end counts round again; [`Rect::fit`] gives an area that keeps the aspect.
    pub fn flipbook(&mut self, book: &Flipbook, index: usize, area: Rect) {
        if !area.is_empty() && area.size().is_finite() {
            self.steps.list.push(Step::Flipbook(book.clone(), index, area));
        }
    }
}
