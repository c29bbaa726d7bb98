//! Covering an area of any size with one frame.

use glam::{Affine2, Vec2, vec2};

use super::seams::Seams;
use super::{Draw, Painter, Sprite};
use crate::error::notice_once;
use crate::geom::Rect;

/// More visible tiles than this would each be smaller than a pixel or two.
const MAX_TILES: f32 = 4_194_304.0;

impl Sprite {
    /// Draws the frame as a nine-slice panel of `size`. The area `middle` is stretched both ways, the four edges
    /// along their length, and the corners not at all.
    ///
    /// The sprite's centre, scale, rotation and other settings apply to the whole panel.
    /// The corners shrink together if the panel is too small for them.
    #[doc(alias = "nine_patch")]
    pub fn nine_slice(self, middle: Rect, size: Vec2) -> impl Draw {
        NineSlice { sprite: self, middle, size }
    }

    /// An area of `size` filled with copies of the source, those at the far edges cut short.
    ///
    /// The sprite's centre, scale, rotation and other settings apply to the whole area.
    /// Only copies that the camera sees cost anything. If there are over 4 million of those, none is drawn, and a
    /// warning is [logged](crate::error).
    pub fn tiled(self, size: Vec2) -> impl Draw {
        Tiled { sprite: self, size }
    }

    /// The transform that places the filled area, or `None` if the area cannot be drawn.
    fn world_from_fill(&self, size: Vec2) -> Option<Affine2> {
        let fill = Rect::at(Vec2::ZERO, size);
        if !size.is_finite() || fill.is_empty() || self.area().is_empty() {
            return None;
        }
        let transform = self.world_from(fill);
        (transform.is_finite() && transform.matrix2.determinant().is_normal()).then_some(transform)
    }
}

/// Draws parts of one sprite's frame side by side.
struct Fill<'a> {
    sprite: &'a Sprite,
    world_from_fill: Affine2,
    seams: Seams,
}

impl<'a> Fill<'a> {
    fn new(sprite: &'a Sprite, size: Vec2, painter: &Painter<'_>) -> Option<Self> {
        let world_from_fill = sprite.world_from_fill(size)?;
        let batch = &painter.batch;
        let pixels_from_fill = batch.camera.pixels_from_world(batch.screen) * world_from_fill;
        Some(Self { sprite, world_from_fill, seams: Seams::new(pixels_from_fill, batch.snap_to_pixels) })
    }

    /// Stretches the area `from` of the frame over the area `to` of the fill.
    fn draw_part(&self, painter: &mut Painter<'_>, from: Rect, to: Rect) {
        let to = Rect { min: self.seams.place(to.min), max: self.seams.place(to.max) };
        if from.is_empty() || to.is_empty() {
            return;
        }
        let stretch = to.size() / from.size();
        let fill_from_frame = Affine2::from_scale_angle_translation(stretch, 0.0, to.min - from.min * stretch);
        painter.draw_part(self.sprite, from, self.world_from_fill * fill_from_frame);
    }
}

struct NineSlice {
    sprite: Sprite,
    middle: Rect,
    size: Vec2,
}

impl Draw for NineSlice {
    fn draw(mut self, painter: &mut Painter<'_>) {
        self.sprite = self.sprite.current(&painter.batch.replacements);
        let Some(fill) = Fill::new(&self.sprite, self.size, painter) else { return };
        let whole = self.sprite.area();
        let middle = self.middle.intersection(whole).unwrap_or(whole);
        let near = middle.min - whole.min;
        let far = whole.max - middle.max;
        let shrink = (self.size / (near + far)).min(Vec2::ONE);
        let from = [whole.min, middle.min, middle.max, whole.max];
        let to = [Vec2::ZERO, near * shrink, self.size - far * shrink, self.size];
        for row in 0..3 {
            for column in 0..3 {
                let cell = |edges: [Vec2; 4]| Rect {
                    min: vec2(edges[column].x, edges[row].y),
                    max: vec2(edges[column + 1].x, edges[row + 1].y),
                };
                fill.draw_part(painter, cell(from), cell(to));
            }
        }
    }
}

struct Tiled {
    sprite: Sprite,
    size: Vec2,
}

impl Draw for Tiled {
    fn draw(mut self, painter: &mut Painter<'_>) {
        self.sprite = self.sprite.current(&painter.batch.replacements);
        let Some(fill) = Fill::new(&self.sprite, self.size, painter) else { return };
        let visible = painter.visible().transformed(fill.world_from_fill.inverse());
        let Some(visible) = visible.intersection(Rect::at(Vec2::ZERO, self.size)) else { return };
        let source = self.sprite.area();
        let first = (visible.min / source.size()).floor();
        let count = (visible.max / source.size()).ceil() - first;
        if count.element_product() > MAX_TILES {
            notice_once!(
                "a tiled sprite is not drawn: {}x{} copies are in view, and the limit is {MAX_TILES}",
                count.x,
                count.y
            );
        }
        if !(1.0..=MAX_TILES).contains(&count.element_product()) {
            return;
        }
        for row in 0..count.y as u32 {
            for column in 0..count.x as u32 {
                let index = first + vec2(column as f32, row as f32);
                let to = Rect { min: index * source.size(), max: ((index + 1.0) * source.size()).min(self.size) };
                let from = Rect::at(source.min, source.size().min(self.size - to.min));
                fill.draw_part(painter, from, to);
            }
        }
    }
}
