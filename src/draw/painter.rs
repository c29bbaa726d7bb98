//! Adds sprites to a batch.

use std::panic::RefUnwindSafe;
use std::sync::{Mutex, PoisonError};

use glam::{Affine2, Vec2};

use super::batch::{Batch, Geometry, Mask, Part};
use super::births::ParticleDraw;
use super::cull::Culler;
use super::filter::Filter;
use super::record::{Layout, Placement, Pose, Record, SourceRect};
use super::resident::ResidentSprites;
use super::runs::{DrawState, ShaderTier, Source};
use super::sort::Sort;
use super::sprite::Sprite;
use super::style::Style;
use crate::atlas::Atlas;
use crate::geom::{Camera, Color, Rect, Screen};
use crate::id::{FrameId, TargetId};
use crate::paint::Paint;

/// Something that a [`Painter`] can draw. Implement it for things made of sprites, shapes and text.
pub trait Draw {
    /// Adds this to the painter's batch.
    fn draw(self, painter: &mut Painter<'_>);
}

/// Adds sprites, shapes and text to one batch, which has one camera. It comes from [`Canvas::view`](crate::Canvas::view) or [`Batch::begin`].
///
/// What is out of view is dropped early wherever it would cost sorting or a draw call, so there is no need to test for
/// that. Sprites that do not overlap may be drawn in another order, to save draw calls.
///
/// The filter, snapping, the scissor and the mask apply to the whole batch. To use other settings, begin another.
#[derive(Debug)]
pub struct Painter<'a> {
    pub(crate) batch: &'a mut Batch,
    pub(super) atlas: AtlasAccess<'a>,
    /// Whether it fills one part of a `split`, and not a whole batch.
    pub(super) is_part: bool,
}

/// The atlas that text adds its glyphs to. The parts of a split take turns with it.
#[derive(Debug)]
pub(super) enum AtlasAccess<'a> {
    Exclusive(&'a mut Atlas),
    Shared(&'a dyn SharedAtlas),
}

/// A `Mutex<&mut Atlas>`. Naming that type would make a painter invariant in its lifetime, which could break callers.
pub(super) trait SharedAtlas: Sync + RefUnwindSafe + std::fmt::Debug {
    fn lock_for(&self, work: &mut dyn FnMut(&mut Atlas));
}

impl SharedAtlas for Mutex<&mut Atlas> {
    fn lock_for(&self, work: &mut dyn FnMut(&mut Atlas)) {
        work(&mut self.lock().unwrap_or_else(PoisonError::into_inner));
    }
}

impl AtlasAccess<'_> {
    pub fn reborrow(&mut self) -> AtlasAccess<'_> {
        match self {
            Self::Exclusive(atlas) => AtlasAccess::Exclusive(atlas),
            Self::Shared(atlas) => AtlasAccess::Shared(*atlas),
        }
    }

    pub fn with(&mut self, mut work: impl FnMut(&mut Atlas)) {
        match self {
            Self::Exclusive(atlas) => work(atlas),
            Self::Shared(atlas) => atlas.lock_for(&mut work),
        }
    }
}

impl Batch {
    /// Empties the batch and starts to fill it, for a render target of the size of `screen`.
    /// The batch is complete when the painter is dropped.
    ///
    /// Text adds its glyphs to `atlas`, which evicts glyphs that go unused for long. So a batch with text must be
    /// refilled every frame.
    pub fn begin<'a>(&'a mut self, atlas: &'a mut Atlas, screen: Screen, camera: &Camera) -> Painter<'a> {
        self.restart(atlas, screen, camera);
        atlas.evict_unused();
        Painter { batch: self, atlas: AtlasAccess::Exclusive(atlas), is_part: false }
    }
}

impl Painter<'_> {
    /// Draws a [`Sprite`], a [`Shape`](crate::Shape), a [`Text`](crate::Text) or any
    /// other [`Draw`], over what came before.
    #[inline(always)]
    pub fn draw(&mut self, item: impl Draw) {
        item.draw(self);
    }

    /// Like [`draw`](Self::draw), with a style.
    pub fn draw_styled(&mut self, item: impl Draw, style: Style) {
        if self.batch.styles.last() != Some(&style.0) {
            self.batch.styles.push(style.0);
        }
        self.with_style(self.batch.styles.len() as u32, |painter| item.draw(painter));
    }

    fn with_style(&mut self, number: u32, draw: impl FnOnce(&mut Self)) {
        let outer = self.batch.set_style(number);
        draw(self);
        self.batch.set_style(outer);
    }

    /// Lets several threads draw at once. `fill` gets a painter for each of `count` parts, with this one's camera and
    /// settings. The result is as if all of the first part had been drawn here, then all of the second, and so on.
    ///
    /// It starts no thread, so use the pool that you have. Parts are joined without copying their sprites.
    ///
    /// ```
    /// # use kineograph::{Atlas, Batch, Camera, Screen, Shape, glam::Vec2};
    /// # let mut atlas = Atlas::new();
    /// # let mut batch = Batch::new();
    /// # let bullets = vec![Vec2::ZERO; 100];
    /// # let mut painter = batch.begin(&mut atlas, Screen::new(800, 600), &Camera::default());
    /// let halves = bullets.chunks(bullets.len().div_ceil(2).max(1));
    /// painter.split(2, |parts| {
    ///     std::thread::scope(|scope| {
    ///         for (part, half) in parts.iter_mut().zip(halves) {
    ///             scope.spawn(move || part.extend(half.iter().map(|&bullet| Shape::circle(bullet, 2.0))));
    ///         }
    ///     })
    /// });
    /// ```
    #[doc(alias = "parallel", alias = "threads", alias = "rayon")]
    pub fn split(&mut self, count: usize, fill: impl FnOnce(&mut [Painter<'_>])) {
        let whole = &mut *self.batch;
        let mutex = &mut None;
        let atlas = match &mut self.atlas {
            AtlasAccess::Exclusive(atlas) => mutex.insert(Mutex::new(&mut **atlas)),
            AtlasAccess::Shared(atlas) => *atlas,
        };
        let mut parts = std::mem::take(&mut whole.parts);
        parts.resize_with(parts.len().max(count), Part::default);
        let painters = parts[..count].iter_mut().map(|Part(batch)| {
            batch.restart_within(whole, whole.nesting);
            if let Some(style) = whole.current_style() {
                batch.styles.push(style);
                batch.set_style(1);
            }
            Painter { batch, atlas: AtlasAccess::Shared(atlas), is_part: true }
        });
        fill(&mut painters.collect::<Vec<_>>());
        for Part(part) in &mut parts[..count] {
            whole.join(part);
        }
        whole.stream.leave_fast_path();
        whole.parts = parts;
    }

    /// Draws many whole frames of the atlas that share a paint. Each comes with its pose, its tint, and its y.
    #[inline]
    pub(crate) fn draw_alike(
        &mut self,
        paint: Paint,
        mipmaps: bool,
        quads: impl Iterator<Item = (FrameId, Pose, Color, f32)>,
    ) {
        if paint.color != Color::WHITE || paint.flash.a != 0 || paint.sort_key.is_some() || self.batch.style != 0 {
            for (frame, pose, color, y) in quads {
                let placement = Placement::posed(pose, false, false);
                let color = Color::from_channels(color.channels() * paint.color.channels());
                self.batch.push(frame, placement, Geometry::WholeFrame, Paint { color, ..paint }, y);
            }
            return;
        }
        // The usual paint needs no work for each quad, so the state and the layout are chosen only once.
        let Paint { blend, material, layer, .. } = paint;
        let Batch { stream, sorter, culler, .. } = &mut *self.batch;
        let shader = ShaderTier::for_sprite(false, mipmaps);
        stream.continue_with(DrawState::new(Source::Atlas, shader, blend, material), Layout::Full);
        #[expect(clippy::disallowed_methods, reason = "over a chain of iterators, it is faster than `for`")]
        quads.for_each(|(frame, pose, color, y)| {
            let record = Record::quad(Placement::posed(pose, false, false), frame.serial(), color, blend);
            if sorter.is_sorting() {
                if culler.hides_quad(&record, frame, Geometry::WholeFrame) {
                    return sorter.skip(layer, y);
                }
                sorter.add_key(layer, y, stream.next_address());
            }
            stream.push(Layout::Full, record);
        });
        stream.leave_fast_path();
    }

    /// Whether what is drawn now is sorted by y.
    pub(crate) fn sorts_by_y(&self) -> bool {
        self.batch.sorter.sort == Sort::LayerThenY
    }

    /// Draws particles that the vertex shader moves.
    pub(crate) fn draw_particles(&mut self, particles: ParticleDraw, paint: Paint, is_in_view: bool) {
        if is_in_view {
            self.batch.push_resident(ResidentSprites::Particles(particles), paint);
        } else {
            self.batch.push_hidden_resident(ResidentSprites::Particles(particles));
        }
    }

    pub(crate) fn culler(&self) -> &Culler {
        &self.batch.culler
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

    /// Chooses the filter, in place of [`Filter::Linear`] or [the scene's](crate::Context::filter).
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        self.batch.filter = filter;
        self
    }

    /// Sorts what is drawn from here on.
    #[must_use]
    pub fn sort(self, sort: Sort) -> Self {
        if !self.is_part {
            self.batch.begin_sort(sort);
        }
        self
    }

    /// Moves each sprite so that the corner of its frame, or of its source rectangle, lies on a whole physical pixel.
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

    /// Draws only where `mask` has been drawn on, and in part where that is translucent. The mask is stretched over
    /// the screen, so give it [the screen's size](crate::atlas::TargetSize::Screen). A removed mask is empty.
    ///
    /// ```
    /// # use kineograph::{Camera, Canvas, Color, Shape, Sprite, TargetId, glam::Vec2};
    /// fn porthole(canvas: &mut Canvas, mask: TargetId, sea: Sprite) {
    ///     let camera = Camera::default();
    ///     canvas.view_into(mask, Some(Color::TRANSPARENT), &camera).draw(Shape::circle(Vec2::splat(200.0), 80.0));
    ///     canvas.view(&camera).inside(mask).draw(sea);
    /// }
    /// ```
    #[must_use]
    #[doc(alias = "mask", alias = "stencil", alias = "clip")]
    pub fn inside(self, mask: TargetId) -> Self {
        self.batch.mask = Some(Mask { target: mask, shows_inside: true, shift: None });
        self
    }

    /// Draws only where [`inside`](Self::inside) would not.
    #[must_use]
    pub fn outside(self, mask: TargetId) -> Self {
        self.batch.mask = Some(Mask { target: mask, shows_inside: false, shift: None });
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
        let sprite = self.current(&painter.batch.replacements);
        if let Some(source) = sprite.source {
            painter.draw_part(&sprite, source, sprite.world_from(source));
        } else if let Some(posed) = sprite.posed() {
            painter.batch.push(sprite.frame, posed, Geometry::WholeFrame, sprite.paint, sprite.y());
        } else {
            painter.batch.push(sprite.frame, sprite.placement(), Geometry::WholeFrame, sprite.paint, sprite.y());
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
        if !self.is_part {
            self.atlas.with(|atlas| self.batch.finish(atlas));
        }
    }
}
