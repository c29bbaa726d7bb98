//! Fills a glyph's outline, with each pixel's exact coverage.

use ab_glyph_rasterizer::Rasterizer;
use glam::{Vec2, vec2};
use image::RgbaImage;
use read_fonts::model::glyph::outline::{DrawMemory, DrawOptions, PathSink};

use super::{Rasterized, checked_size};
use crate::atlas::GlyphPicture;
use crate::draw::path::curves::{cubic_at, quadratic_at};
use crate::draw::text::sfnt::Sfnt;
use crate::error::Cause;
use crate::geom::Rect;

/// A piece of a curve counts as straight when its length times its bulge is under this many square ems.
/// Users' snapshots of text depend on it.
const FLATNESS: f32 = 0.15 / 2048.0;
const MAX_HALVINGS: u32 = 8;

pub(super) fn rasterize(file: &Sfnt, glyph: u16, size: f32, shift: f32) -> Rasterized {
    let mut edges = edges_of(file, glyph.into())?;
    let scale = vec2(size, -size) / file.units_per_em();
    let mut bounds = Rect { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };
    for point in edges.as_flattened_mut() {
        *point = *point * scale + Vec2::X * shift;
        bounds = bounds.union(Rect { min: point.floor(), max: point.ceil() });
    }
    let Some(size) = checked_size(bounds)? else { return Ok(None) };
    let mut rasterizer = Rasterizer::new(size.x as usize, size.y as usize);
    for edge in edges {
        let [from, to] = edge.map(|point| (point - bounds.min).to_array().into());
        rasterizer.draw_line(from, to);
    }
    let mut image = RgbaImage::new(size.x, size.y);
    rasterizer.for_each_pixel_2d(|x, y, coverage| image[(x, y)].0 = [255, 255, 255, (coverage * 255.9) as u8]);
    Ok(Some(GlyphPicture { image, corner: bounds.min, is_colored: false }))
}

/// A glyph's closed contours as straight edges, in the font's units.
pub(super) fn edges_of(file: &Sfnt, glyph: u32) -> Result<Vec<[Vec2; 2]>, Cause> {
    let outlines = file.font.outline_glyphs();
    let flatness = FLATNESS * file.units_per_em().powi(2);
    let mut pen = Pen { edges: Vec::new(), start: Vec2::ZERO, position: Vec2::ZERO, flatness };
    if !outlines.is_empty() {
        let draw = |outline: read_fonts::model::glyph::outline::OutlineGlyph<'_>| {
            outline.draw(&DrawOptions::new(), DrawMemory::Scratch, &mut pen).ok()
        };
        outlines.get(glyph.into()).and_then(draw).ok_or_else(|| Cause::corrupt("its outline is damaged"))?;
    }
    pen.close();
    Ok(pen.edges)
}

struct Pen {
    edges: Vec<[Vec2; 2]>,
    start: Vec2,
    position: Vec2,
    flatness: f32,
}

impl Pen {
    fn go_to(&mut self, point: Vec2) {
        if point != self.position {
            self.edges.push([self.position, point]);
        }
        self.position = point;
    }

    /// Follows a curve from the parameter `from`, where the pen is, to `to`.
    fn follow(&mut self, curve: &impl Fn(f32) -> Vec2, from: f32, to: f32) {
        let middle = from.midpoint(to);
        let end = curve(to);
        let bulge = (curve(middle) - self.position).perp_dot(end - self.position).abs();
        if bulge > self.flatness && (to - from) * (1 << MAX_HALVINGS) as f32 > 1.0 {
            self.follow(curve, from, middle);
            self.follow(curve, middle, to);
        } else {
            self.go_to(end);
        }
    }
}

impl PathSink for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.close();
        self.start = vec2(x, y);
        self.position = self.start;
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.go_to(vec2(x, y));
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        let points = [self.position, vec2(control_x, control_y), vec2(x, y)];
        self.follow(&|t| quadratic_at(points, t), 0.0, 1.0);
    }

    fn curve_to(&mut self, first_x: f32, first_y: f32, second_x: f32, second_y: f32, x: f32, y: f32) {
        let points = [self.position, vec2(first_x, first_y), vec2(second_x, second_y), vec2(x, y)];
        // The middle of an S is on its chord, so the whole curve would pass for straight.
        for from in [0.0, 0.25, 0.5, 0.75] {
            self.follow(&|t| cubic_at(points, t), from, from + 0.25);
        }
    }

    fn close(&mut self) {
        self.go_to(self.start);
    }
}
