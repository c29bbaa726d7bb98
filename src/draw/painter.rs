//! Adds sprites to a batch.

use glam::{Affine2, Vec2};

use super::batch::{Batch, Filter, Geometry};
use super::paint::Paint;
use super::record::{Kind, Record, SourceRect};
use super::sort::Sort;
use super::sprite::Sprite;
use crate::atlas::Atlas;
use crate::geom::{Blend, Camera, Color, Rect, Screen};
use crate::id::FrameId;

/// Something that a [`Painter`] can draw. Implement it for things made of sprites, shapes and text.
pub trait Draw {
    /// Adds this to the painter's batch.
    fn draw(self, painter: &mut Painter<'_>);
}

/// Adds sprites, shapes and text to one batch, which has one camera. It comes from [`Canvas::view`](crate::Canvas::view) or [`Batch::begin`].
///
/// The filter, snapping and the scissor apply to the whole batch. To use other settings, begin another.
#[derive(Debug)]
pub struct Painter<'a> {
    pub(super) batch: &'a mut Batch,
    pub(super) atlas: &'a mut Atlas,
}

impl Batch {
    /// Empties the batch and starts to fill it, for a render target of the size of `screen`.
    /// The batch is complete when the painter is dropped.
    ///
    /// Text adds its glyphs to `atlas`, which evicts those that go unused for long. So refill a batch that has text in
    /// it every frame.
    pub fn begin<'a>(&'a mut self, atlas: &'a mut Atlas, screen: Screen, camera: &Camera) -> Painter<'a> {
        self.reset(screen, camera);
        atlas.evict_unused_glyphs();
        Painter { batch: self, atlas }
    }
}

impl Painter<'_> {
    /// Draws a [`Sprite`], a [`Shape`](crate::Shape), a [`Text`](crate::Text) or any
    /// other [`Draw`], over what came before.
    #[inline(always)]
    pub fn draw(&mut self, item: impl Draw) {
        item.draw(self);
    }

    /// Draws many whole frames of the atlas that share a blend mode and a sort layer, testing those only once.
    /// `sort_ys` gives each one's key in a sort by y, and is read only if the batch is sorted.
    #[inline]
    pub(crate) fn draw_alike(
        &mut self,
        (blend, layer, mipmaps): (Blend, i16, bool),
        quads: impl ExactSizeIterator<Item = (FrameId, Affine2, Color)>,
        sort_ys: impl Iterator<Item = f32>,
    ) {
        if quads.len() > 0 {
            let batch = &mut *self.batch;
            batch.expand();
            batch.set_state(Kind::Frame, (None, mipmaps), blend, None);
            batch.sorter.add_keys(layer, sort_ys);
            batch.records.extend(quads.map(|(frame, placement, color)| {
                Record::quad(placement, (Kind::Frame, frame.serial()), Paint { color, blend, ..Paint::DEFAULT })
            }));
        }
    }

    /// Draws `area` of a sprite's frame with the sprite's paint.
    #[inline(always)]
    pub(super) fn draw_part(&mut self, sprite: &Sprite, area: Rect, world_from_frame: Affine2) {
        let whole = Rect { min: Vec2::ZERO, max: sprite.frame.size() };
        if let Some(area @ Rect { min, max }) = area.intersection(whole) {
            let geometry =
                if area == whole { Geometry::WholeFrame } else { Geometry::SourceRect(SourceRect { min, max }) };
            self.batch.push(sprite.frame, world_from_frame, geometry, sprite.paint, sprite.y());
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
        self.batch.apply_sort();
        self.batch.sorter.begin(sort, self.batch.records.len());
        self
    }

    /// Moves each sprite so that the corner of its frame lies on a whole physical pixel.
    #[must_use]
    pub fn snap_to_pixels(self) -> Self {
        self.batch.snap_to_pixels = true;
        self
    }

    /// Draws nothing outside this rectangle of the screen, in logical pixels.
    #[must_use]
    pub fn scissor(self, area: Rect) -> Self {
        self.batch.scissor = Some(area);
        self
    }

    /// The size of the render target.
    pub fn screen(&self) -> Screen {
        self.batch.screen
    }

    /// The axis-aligned bounds, in the world, of everything that the camera sees.
    pub fn visible(&self) -> Rect {
        self.batch.camera.visible(self.batch.screen)
    }
}

impl Draw for Sprite {
    #[inline(always)]
    fn draw(self, painter: &mut Painter<'_>) {
        let world_from_frame = self.world_from(self.area());
        match self.source {
            None => painter.batch.push(self.frame, world_from_frame, Geometry::WholeFrame, self.paint, self.y()),
            Some(source) => painter.draw_part(&self, source, world_from_frame),
        }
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
        self.batch.apply_sort();
    }
}
