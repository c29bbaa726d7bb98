//! Puts a text's glyphs in a batch: first its shadow, then its outline, and then the glyphs themselves.

use std::fmt::Display;

use glam::{Affine2, Mat2, Vec2, vec2};
use unicode_segmentation::UnicodeSegmentation;

use super::Text;
use super::block::{Block, PlacedLine};
use super::raster::rasterize;
use crate::atlas::{Atlas, GlyphKey};
use crate::draw::batch::Geometry;
use crate::draw::{Batch, Draw, Painter};
use crate::geom::{Color, Rect};
use crate::paint::Paint;

/// Larger glyphs are scaled up from this size, so that zooming in cannot flood the atlas.
const MAX_RASTER_PIXELS: f32 = 256.0;
/// Below this size, a shaped glyph is placed to a quarter of a pixel, so that letters meet and marks sit right.
const MAX_SHIFTED_PIXELS: f32 = 64.0;
/// A line is culled when its baseline is this many ems out of view. No usable font draws further from it.
const MAX_OVERHANG: f32 = 8.0;

/// One drawing of all the glyphs. Texels are those of the glyphs' pictures.
#[derive(Clone, Copy)]
struct Pass<'a> {
    block: Block<'a>,
    world_from_text: Affine2,
    texels_per_unit: f32,
    /// For an outline or a shadow: how far it reaches beyond the glyphs, in quarters of a texel.
    silhouette: Option<u16>,
    paint: Paint,
    runs: &'a [(&'a str, Color)],
    /// The first byte that is not revealed.
    hidden_from: usize,
    y: f32,
}

impl<T: Display> Draw for Text<'_, T> {
    fn draw(self, painter: &mut Painter<'_>) {
        // Without its content, the rest is compiled once and not for each type of content.
        let Self { format, position, angle, scale, paint, runs, outline, shadow, revealed, .. } = self;
        let settings = Text { content: (), format, position, angle, scale, paint, runs, outline, shadow, revealed };
        self.with_block(|block| settings.draw_block(block, painter));
    }
}

impl Text<'_, ()> {
    fn draw_block(&self, block: Block<'_>, painter: &mut Painter<'_>) {
        let size = block.format.size;
        let camera = painter.batch.pixels_from_world;
        let turned = if self.angle == 0.0 {
            Mat2::from_diagonal(self.scale)
        } else {
            Mat2::from_scale_angle(self.scale, self.angle)
        };
        let axes = camera.matrix2 * turned;
        if !axes.determinant().is_normal() {
            return;
        }
        let exact = axes.x_axis.length().max(axes.y_axis.length()).min(MAX_RASTER_PIXELS / size);
        let stand_in = painter.batch.text_sizes.stand_in(block.format.font.faces()[0].identity, size * exact);
        let texels_per_unit = stand_in.map_or(exact, |pixels| pixels / size);

        let world_from_pixels = camera.matrix2.inverse();
        let on_screen = camera.transform_point2(self.position);
        let origin = self.position + world_from_pixels * (on_screen.round() - on_screen);
        let first_hidden =
            if self.revealed < block.text.len() { block.text.grapheme_indices(true).nth(self.revealed) } else { None };
        let glyphs = Pass {
            block,
            world_from_text: Affine2::from_mat2_translation(turned, origin),
            texels_per_unit,
            silhouette: None,
            paint: self.paint,
            runs: self.runs,
            hidden_from: first_hidden.map_or(usize::MAX, |(byte, _)| byte),
            y: self.position.y,
        };

        let mut reach = self.outline.map_or(0.0, |(width, _)| width.min(size / 2.0) * texels_per_unit);
        if stand_in.is_some() && reach > 0.0 {
            // The outline's width in texels changes with the size, so it too needs few steps.
            reach = ((reach.log2() * 2.0).round() / 2.0).exp2();
        }
        let silhouette = |color: Color| {
            let color = Color { a: multiply(color, self.paint.color).a, ..color };
            Pass {
                silhouette: Some((reach * 4.0).round() as u16),
                paint: Paint { color, ..self.paint },
                runs: &[],
                ..glyphs
            }
        };
        if let Some((offset, color)) = self.shadow {
            let mut shadow = silhouette(color);
            shadow.world_from_text.translation += world_from_pixels * (camera.matrix2 * offset).round();
            shadow.draw(painter);
        }
        if let Some((_, color)) = self.outline {
            silhouette(color).draw(painter);
        }
        glyphs.draw(painter);
    }
}

impl Pass<'_> {
    fn draw(&self, Painter { batch, atlas, .. }: &mut Painter<'_>) {
        let overhang = MAX_OVERHANG * self.block.format.size + batch.culler.slack() / self.texels_per_unit;
        let view = batch.culler.view.transformed(self.world_from_text.inverse());
        let Rect { min, max } = view.grown(overhang);
        let mut colors = RunColors { runs: self.runs, index: 0, start: 0 };
        self.block.for_each_line(min.y..max.y, |line| {
            if line.start.x <= max.x && line.start.x + line.width >= min.x {
                atlas.with(|atlas| self.draw_line(&line, &mut colors, batch, atlas));
            }
        });
    }

    fn draw_line(&self, line: &PlacedLine<'_>, colors: &mut RunColors<'_>, batch: &mut Batch, atlas: &mut Atlas) {
        let faces = self.block.format.font.faces();
        let texels_per_em = self.block.format.size * self.texels_per_unit;
        let quarter_pixels = (texels_per_em * 4.0).round() as u16;
        let world_from_texels = self.world_from_text * Affine2::from_scale(Vec2::splat(self.texels_per_unit.recip()));
        let start = (line.start * self.texels_per_unit).round();
        for glyph in line.glyphs {
            let byte = line.first_byte + glyph.cluster as usize;
            if byte >= self.hidden_from {
                continue;
            }
            let face = &faces[usize::from(glyph.face)];
            let may_shift =
                face.is_shaped() && face.native_size.is_none() && !face.has_color && texels_per_em < MAX_SHIFTED_PIXELS;
            let place = glyph.position * texels_per_em;
            let quarters = if may_shift { nearest(place.x * 4.0) } else { nearest(place.x) * 4 };
            let key = GlyphKey {
                font: face.identity,
                glyph: glyph.index,
                quarter_pixels,
                shift: quarters.rem_euclid(4) as u8,
                silhouette: self.silhouette,
            };
            let Some(found) = atlas.glyph(key, || rasterize(face, key)) else { continue };
            let mut color = colors.at(byte).map_or(self.paint.color, |own| multiply(own, self.paint.color));
            if found.is_colored {
                color = Color { a: color.a, ..Color::WHITE };
            }
            let corner = start + vec2(quarters.div_euclid(4) as f32, nearest(place.y) as f32) + found.corner;
            let placed = Affine2 { translation: world_from_texels.transform_point2(corner), ..world_from_texels };
            batch.push(found.frame, placed, Geometry::WholeFrame, Paint { color, ..self.paint }, self.y);
        }
    }
}

/// Rounds without the library call that `round` is on most targets.
#[inline]
fn nearest(value: f32) -> i64 {
    ((value + 0.5_f32.copysign(value)) as i32).into()
}

fn multiply(one: Color, other: Color) -> Color {
    Color::from_channels(one.channels() * other.channels())
}

/// Finds the coloured piece that holds a byte. It is quick for bytes that are near each other, in either direction.
struct RunColors<'a> {
    runs: &'a [(&'a str, Color)],
    /// The piece that was found last, and its first byte.
    index: usize,
    start: usize,
}

impl RunColors<'_> {
    #[inline]
    fn at(&mut self, byte: usize) -> Option<Color> {
        while byte < self.start {
            self.index -= 1;
            self.start -= self.runs[self.index].0.len();
        }
        loop {
            let (text, color) = self.runs.get(self.index)?;
            if byte < self.start + text.len() {
                return Some(*color);
            }
            self.start += text.len();
            self.index += 1;
        }
    }
}
