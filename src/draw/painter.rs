//! The hand that fills a batch.

use glam::Affine2;

use super::batch::{Outline, Paint};
use super::{Batch, Filter, Record, Sort};
use crate::atlas::Atlas;
use crate::geom::{Blend, Color, Rect, Screen};
use crate::id::FrameId;

/// Something that a [`Painter`] can draw. Implement it for things made of sprites, shapes and text.
pub trait Draw {
    /// Adds this to the painter's view.
    fn draw(self, painter: &mut Painter<'_>);
}

/// Draws into one view. It comes from [`Canvas::view`](crate::Canvas::view) or [`Batch::begin`].
///
/// The filter, snapping and the scissor apply to the whole view; for others, begin another view.
#[derive(Debug)]
pub struct Painter<'a> {
    pub(super) batch: &'a mut Batch,
    pub(super) atlas: &'a mut Atlas,
}

impl Painter<'_> {
    /// Draws a [`Sprite`](crate::Sprite), a [`Shape`](crate::Shape), a [`Text`](crate::Text) or any
    /// other [`Draw`], over what came before.
    #[inline(always)]
    pub fn draw(&mut self, item: impl Draw) {
        item.draw(self);
    }

    /// Draws many whole frames of the atlas that share a blend and a layer, testing those only once.
    /// `heights` gives each one's place in a sort, and is read only if there is one.
    #[inline]
    pub(crate) fn draw_alike(
        &mut self,
        (blend, layer, mipmaps): (Blend, i16, bool),
        quads: impl ExactSizeIterator<Item = (FrameId, Affine2, Color)>,
        heights: impl Iterator<Item = f32>,
    ) {
        if quads.len() > 0 {
            let batch = &mut *self.batch;
            batch.expand();
            batch.prepare_for((0, None, mipmaps), Outline::Whole, (Color::TRANSPARENT, blend, None));
            batch.sorter.note_all(layer, heights);
            batch.records.extend(quads.map(|(frame, placement, color)| {
                Record::new(placement, frame.serial(), Paint { color, blend, ..Paint::PLAIN })
            }));
        }
    }

    /// Chooses the filter, in place of [`Filter::Linear`].
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        self.batch.filter = filter;
        self
    }

    /// Sorts what is drawn from here on.
    #[must_use]
    pub fn sort(self, sort: Sort) -> Self {
        self.batch.expand();
        let Batch { sorter, records, runs, .. } = self.batch;
        sorter.apply(records, runs);
        sorter.begin(sort, records.len());
        self
    }

    /// Moves each sprite so that the corner of its frame lies on a whole physical pixel.
    #[must_use]
    pub fn snap_to_pixels(self) -> Self {
        self.batch.snap = true;
        self
    }

    /// Draws nothing outside this rectangle of the screen, in logical pixels.
    #[must_use]
    pub fn scissor(self, area: Rect) -> Self {
        self.batch.scissor = Some(area);
        self
    }

    /// The size of what is drawn into.
    pub fn screen(&self) -> Screen {
        self.batch.screen
    }

    /// An upright rectangle of the world that holds all that the camera sees.
    pub fn visible(&self) -> Rect {
        self.batch.camera.visible(self.batch.screen)
    }
}

impl<D: Draw> Extend<D> for Painter<'_> {
    #[inline(always)]
    fn extend<I: IntoIterator<Item = D>>(&mut self, items: I) {
        for item in items {
            item.draw(self);
        }
    }
}

impl Drop for Painter<'_> {
    fn drop(&mut self) {
        let Batch { sorter, records, runs, .. } = self.batch;
        sorter.apply(records, runs);
    }
}
