//! Fonts: glyph metrics and rasterisation.

use std::sync::{Arc, LazyLock};

use glam::{Vec2, vec2};
use image::RgbaImage;

use crate::atlas::{Atlas, GlyphKey};
use crate::error::{Cause, Error, Result};
use crate::id::{FrameId, next_revision};

/// A larger glyph comes from a broken font, and would fill a page of the atlas.
const MAX_GLYPH_SIDE: usize = 1024;
const SPACES_PER_TAB: f32 = 4.0;

/// A TrueType or OpenType font. It is cheap to clone.
///
/// Glyphs are laid out one after another, with kerning from the `kern` table but no shaping, so scripts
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
            .map_err(|cause| Error::in_file(name, Cause::corrupt(format!("not a usable font: {cause}"))))?;
        Ok(Self { outlines: Arc::new(outlines), identity: next_revision() })
    }

    /// Whether it has a glyph for the character. One that it lacks is drawn as the font's placeholder, usually a box.
    pub fn has_glyph(&self, character: char) -> bool {
        self.outlines.has_glyph(character)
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

    /// Moves `pen` past a character. Returns its glyph and that glyph's x, unless it is a control character.
    pub(super) fn advance(&self, pen: &mut Pen, character: char, size: f32) -> Option<(u16, f32)> {
        if character.is_control() {
            if character == '\t' {
                let tab = SPACES_PER_TAB * self.outlines.metrics(' ', size).advance_width;
                pen.x = (pen.x / tab + 1.001).floor() * tab;
            }
            pen.previous = None;
            return None;
        }
        let glyph = self.outlines.lookup_glyph_index(character);
        let kerning = pen.previous.and_then(|previous| self.outlines.horizontal_kern_indexed(previous, glyph, size));
        let start = pen.x + kerning.unwrap_or(0.0);
        *pen = Pen { x: start + self.outlines.metrics_indexed(glyph, size).advance_width, previous: Some(glyph) };
        Some((glyph, start))
    }

    /// A glyph's frame at a size in quarter pixels, and its top-left corner relative to the pen on the baseline.
    pub(super) fn glyph_frame(&self, atlas: &mut Atlas, glyph: u16, quarter_pixels: u16) -> Option<(FrameId, Vec2)> {
        let size = f32::from(quarter_pixels) / 4.0;
        let metrics = self.outlines.metrics_indexed(glyph, size);
        if ![metrics.width, metrics.height].iter().all(|side| (1..=MAX_GLYPH_SIDE).contains(side)) {
            return None;
        }
        let frame = atlas.glyph(GlyphKey { font: self.identity, glyph, quarter_pixels }, || {
            let (_, coverage) = self.outlines.rasterize_indexed(glyph, size);
            // Transparent padding keeps the edges smooth when the camera rotates.
            RgbaImage::from_fn(metrics.width as u32 + 2, metrics.height as u32 + 2, |x, y| {
                let (x, y) = ((x as usize).wrapping_sub(1), (y as usize).wrapping_sub(1));
                let inside = x < metrics.width && y < metrics.height;
                [255, 255, 255, if inside { coverage[y * metrics.width + x] } else { 0 }].into()
            })
        })?;
        Some((frame, vec2(metrics.xmin as f32, -(metrics.ymin as f32 + metrics.height as f32)) - 1.0))
    }
}

/// The built-in monospaced font.
impl Default for Font {
    fn default() -> Self {
        Self::built_in().clone()
    }
}

/// The position on a line of text, and the previous glyph for kerning.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pen {
    pub x: f32,
    previous: Option<u16>,
}
