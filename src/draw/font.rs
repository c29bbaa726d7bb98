//! Fonts: where each letter goes, and its pixels.

use std::sync::{Arc, LazyLock};

use glam::{Vec2, vec2};
use image::RgbaImage;

use crate::atlas::{Atlas, GlyphKey};
use crate::error::{Error, Result};
use crate::id::{FrameId, next_revision};

/// A glyph this many times the font's size is broken, and would take a page of the atlas.
const MAX_GLYPH_SIDE: usize = 1024;
const SPACES_PER_TAB: f32 = 4.0;

/// A TrueType or OpenType font. A clone is a pointer.
///
/// Letters are set one after another, with kerning from the `kern` table but no shaping, so scripts
/// that join or reorder their letters are not supported.
#[derive(Clone, Debug)]
pub struct Font {
    outlines: Arc<fontdue::Font>,
    identity: u64,
}

impl Font {
    /// Reads a font from the bytes of its file. `name` is for messages.
    ///
    /// # Errors
    /// If the bytes are not a font.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self> {
        let settings = fontdue::FontSettings { load_substitutions: false, ..Default::default() };
        let outlines = fontdue::Font::from_bytes(bytes, settings)
            .map_err(|cause| Error::file(name, format!("not a usable font: {cause}")))?;
        Ok(Self { outlines: Arc::new(outlines), identity: next_revision() })
    }

    /// Hack, a monospaced font.
    pub(super) fn built_in() -> &'static Self {
        static HACK: LazyLock<Font> = LazyLock::new(|| {
            Font::decode("Hack", epaint_default_fonts::HACK_REGULAR).expect("the built-in font is valid")
        });
        &HACK
    }

    /// The distance from the top of a line to its baseline, and to the top of the next.
    pub(super) fn line_metrics(&self, size: f32) -> (f32, f32) {
        let metrics = self.outlines.horizontal_line_metrics(size);
        metrics.map_or((size, size), |line| (line.ascent, line.new_line_size))
    }

    /// Moves `pen` over a letter of a line. Returns its glyph and where that starts, if it has one.
    pub(super) fn set(&self, pen: &mut Pen, letter: char, size: f32) -> Option<(u16, f32)> {
        if letter.is_control() {
            if letter == '\t' {
                let tab = SPACES_PER_TAB * self.outlines.metrics(' ', size).advance_width;
                pen.x = (pen.x / tab + 1.001).floor() * tab;
            }
            pen.previous = None;
            return None;
        }
        let glyph = self.outlines.lookup_glyph_index(letter);
        let kerning = pen.previous.and_then(|previous| self.outlines.horizontal_kern_indexed(previous, glyph, size));
        let start = pen.x + kerning.unwrap_or(0.0);
        *pen = Pen { x: start + self.outlines.metrics_indexed(glyph, size).advance_width, previous: Some(glyph) };
        Some((glyph, start))
    }

    /// A glyph's frame at a size in quarter pixels, and its corner as seen from the baseline.
    pub(super) fn frame(&self, atlas: &mut Atlas, glyph: u16, quarter_pixels: u16) -> Option<(FrameId, Vec2)> {
        let size = f32::from(quarter_pixels) / 4.0;
        let metrics = self.outlines.metrics_indexed(glyph, size);
        if ![metrics.width, metrics.height].iter().all(|side| (1..=MAX_GLYPH_SIDE).contains(side)) {
            return None;
        }
        let frame = atlas.glyph(GlyphKey { font: self.identity, glyph, quarter_pixels }, || {
            let (_, coverage) = self.outlines.rasterize_indexed(glyph, size);
            // A clear rim keeps the edges smooth when the camera turns.
            RgbaImage::from_fn(metrics.width as u32 + 2, metrics.height as u32 + 2, |x, y| {
                let (x, y) = ((x as usize).wrapping_sub(1), (y as usize).wrapping_sub(1));
                let inside = x < metrics.width && y < metrics.height;
                [255, 255, 255, if inside { coverage[y * metrics.width + x] } else { 0 }].into()
            })
        })?;
        Some((frame, vec2(metrics.xmin as f32, -(metrics.ymin as f32 + metrics.height as f32)) - 1.0))
    }
}

/// How far a line has got.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pen {
    pub x: f32,
    previous: Option<u16>,
}
