//! One source of glyphs: the outlines of a TrueType font, or the pictures of a bitmap font.

use std::sync::Arc;

use glam::{UVec2, Vec2, vec2};
use image::RgbaImage;
use image::imageops::{self, FilterType};

use crate::error::notice_once;
use crate::formats::{BitmapFont, BitmapGlyph};
use crate::geom::{premultiply, unpremultiply};
use crate::id::next_revision;

/// A larger glyph comes from a broken font, and would fill a page of the atlas.
const MAX_GLYPH_SIDE: u32 = 1024;

#[derive(Clone, Debug)]
pub(super) struct Face {
    pub glyphs: Glyphs,
    pub identity: u64,
}

#[derive(Clone, Debug)]
pub(super) enum Glyphs {
    Outlines(Arc<fontdue::Font>),
    /// Outlines of squares, which are whole pixels at this size.
    PixelOutlines(Arc<fontdue::Font>, f32),
    Bitmaps(Arc<BitmapFont>),
}

impl Face {
    pub fn new(glyphs: Glyphs) -> Self {
        Self { glyphs, identity: next_revision() }
    }

    /// The index of a character's glyph, or 0 if the face lacks the character.
    pub fn index(&self, character: char) -> u16 {
        match &self.glyphs {
            Glyphs::Outlines(font) | Glyphs::PixelOutlines(font, _) => font.lookup_glyph_index(character),
            Glyphs::Bitmaps(font) => font.indices.get(&character).copied().unwrap_or(0),
        }
    }

    pub fn native_size(&self) -> Option<f32> {
        match &self.glyphs {
            Glyphs::Outlines(_) => None,
            Glyphs::PixelOutlines(_, size) => Some(*size),
            Glyphs::Bitmaps(font) => Some(font.size),
        }
    }

    /// A length at `size`, from a function that gives it at any size. A pixel font rounds it to whole font pixels.
    fn scaled(&self, size: f32, length_at: impl Fn(f32) -> f32) -> f32 {
        match self.native_size() {
            Some(native) => length_at(native).round() * size / native,
            None => length_at(size),
        }
    }

    /// The distance from the top of a line to its baseline, and to the top of the next.
    pub fn line_metrics(&self, size: f32) -> (f32, f32) {
        let at = |size| match &self.glyphs {
            Glyphs::Outlines(font) | Glyphs::PixelOutlines(font, _) => {
                font.horizontal_line_metrics(size).map_or((size, size), |line| (line.ascent, line.new_line_size))
            }
            Glyphs::Bitmaps(font) => (font.ascent, font.line_height),
        };
        (self.scaled(size, |size| at(size).0), self.scaled(size, |size| at(size).1))
    }

    pub fn advance(&self, glyph: u16, size: f32) -> f32 {
        self.scaled(size, |size| match &self.glyphs {
            Glyphs::Outlines(font) | Glyphs::PixelOutlines(font, _) => font.metrics_indexed(glyph, size).advance_width,
            Glyphs::Bitmaps(font) => font.glyphs[usize::from(glyph)].advance,
        })
    }

    pub fn kerning(&self, left: u16, right: u16, size: f32) -> f32 {
        self.scaled(size, |size| match &self.glyphs {
            Glyphs::Outlines(font) | Glyphs::PixelOutlines(font, _) => {
                font.horizontal_kern_indexed(left, right, size).unwrap_or(0.0)
            }
            Glyphs::Bitmaps(font) => font.kerning.get(&(left, right)).copied().unwrap_or(0.0),
        })
    }

    /// The top-left corner of a glyph's picture, from the pen on the baseline, and its size. Both are in whole pixels.
    pub fn bounds(&self, glyph: u16, size: f32) -> Option<(Vec2, UVec2)> {
        let native = self.native_size().unwrap_or(size);
        let (corner, extent) = match &self.glyphs {
            Glyphs::Outlines(font) | Glyphs::PixelOutlines(font, _) => {
                let fontdue::Metrics { xmin, ymin, width, height, .. } = font.metrics_indexed(glyph, native);
                (vec2(xmin as f32, -(ymin as f32 + height as f32)), vec2(width as f32, height as f32))
            }
            Glyphs::Bitmaps(font) => {
                let BitmapGlyph { image, offset, .. } = &font.glyphs[usize::from(glyph)];
                (offset - Vec2::Y * font.ascent, UVec2::from(image.dimensions()).as_vec2())
            }
        };
        let [min, max] = [corner, corner + extent].map(|point| (point * (size / native)).round());
        let side = extent.max(max - min).max_element();
        if side > MAX_GLYPH_SIDE as f32 {
            notice_once!("a glyph is not drawn: a side of it has {side} pixels, and the limit is {MAX_GLYPH_SIDE}");
        }
        let fits = |extent: Vec2| extent.min_element() >= 1.0 && extent.max_element() <= MAX_GLYPH_SIDE as f32;
        (fits(extent) && fits(max - min)).then(|| (min, (max - min).as_uvec2()))
    }

    /// A glyph's picture, whose [`bounds`](Self::bounds) have this `extent`.
    pub fn rasterize(&self, glyph: u16, size: f32, extent: UVec2) -> RgbaImage {
        let from_outlines = |font: &fontdue::Font, size: f32, alpha: fn(u8) -> u8| {
            let (metrics, coverage) = font.rasterize_indexed(glyph, size);
            let pixel =
                |x: u32, y: u32| [255, 255, 255, alpha(coverage[y as usize * metrics.width + x as usize])].into();
            RgbaImage::from_fn(metrics.width as u32, metrics.height as u32, pixel)
        };
        let (mut image, is_pixel_art) = match &self.glyphs {
            Glyphs::Outlines(font) => return from_outlines(font, size, |coverage| coverage),
            Glyphs::PixelOutlines(font, native) => {
                (from_outlines(font, *native, |coverage| if coverage < 128 { 0 } else { 255 }), true)
            }
            Glyphs::Bitmaps(font) => (font.glyphs[usize::from(glyph)].image.clone(), font.is_pixel_art),
        };
        if is_pixel_art && extent.cmpge(image.dimensions().into()).all() {
            return imageops::resize(&image, extent.x, extent.y, FilterType::Nearest);
        }
        premultiply(&mut image);
        let mut resized = imageops::resize(&image, extent.x, extent.y, FilterType::Triangle);
        unpremultiply(&mut resized);
        resized
    }
}
