//! Fonts: a face, and those that it falls back on.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use glam::Vec2;
use image::{RgbaImage, imageops};

use super::face::{Face, Glyphs};
use crate::atlas::{Atlas, GlyphKey};
use crate::error::{Cause, Error, Result, require};
use crate::formats::{FontFile, Import};
use crate::id::FrameId;

const SPACES_PER_TAB: f32 = 4.0;

/// A TrueType, OpenType or bitmap font. It is cheap to clone.
///
/// Glyphs are laid out one after another, with kerning from the `kern` table but no shaping, so scripts
/// that join or reorder their letters are not supported.
#[derive(Clone, Debug)]
pub struct Font {
    /// The font's own face, and then the faces of its fallbacks.
    faces: Arc<[Face]>,
}

/// A glyph of one of a font's faces.
#[derive(Clone, Copy, Debug)]
pub(super) struct Glyph {
    face: usize,
    index: u16,
}

impl Font {
    /// Reads a TrueType or OpenType font, or a BMFont `.fnt` in text, XML or binary with its images beside it.
    ///
    /// # Errors
    /// If a file cannot be read, or is no font. A bad entry of a `.fnt` is left out, and [logged](crate::error).
    #[doc(alias = "bmfont", alias = "fnt", alias = "load")]
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(&Import::default(), path)
    }

    /// Like [`open`](Self::open), with an import's [`roots`](Import::roots), [`image`](Import::image) and memory limit.
    ///
    /// # Errors
    /// As for `open`.
    pub fn open_with(import: &Import, path: impl AsRef<Path>) -> Result<Self> {
        Self::of_file(path.as_ref(), FontFile::open(import, path.as_ref())?)
    }

    /// Like [`open`](Self::open), for files in memory, each with its name. The font comes first, and then any images.
    ///
    /// # Errors
    /// As for `open`.
    pub fn decode(files: &[(&str, &[u8])]) -> Result<Self> {
        require!(!files.is_empty(), "there are no files to read");
        Self::of_file(files[0].0.as_ref(), FontFile::decode(files)?)
    }

    fn of_file(path: &Path, file: FontFile) -> Result<Self> {
        match file {
            FontFile::Bitmaps(font) => Ok(Self { faces: [Face::new(Glyphs::Bitmaps(Arc::new(font)))].into() }),
            FontFile::Other(bytes) => Self::of_outlines(path, &bytes),
        }
    }

    fn of_outlines(path: &Path, bytes: &[u8]) -> Result<Self> {
        let settings = fontdue::FontSettings { load_substitutions: false, ..Default::default() };
        let outlines = fontdue::Font::from_bytes(bytes, settings)
            .map_err(|cause| Error::in_file(path, Cause::corrupt(format!("not a usable font: {cause}"))))?;
        Ok(Self { faces: [Face::new(Glyphs::Outlines(Arc::new(outlines)))].into() })
    }

    /// This font, with `other` for the characters that it lacks. Lines keep this one's height.
    #[must_use]
    pub fn with_fallback(&self, other: &Self) -> Self {
        Self { faces: self.faces.iter().chain(&*other.faces).cloned().collect() }
    }

    /// Marks a TrueType font as a pixel font that was drawn for this size, often 8 or 16. Its pixels are then enlarged
    /// as hard squares. It changes no bitmap font, nor any font if the size is not from 1 to 256.
    #[must_use]
    #[doc(alias = "pixel font", alias = "nearest")]
    pub fn pixelated(&self, size: f32) -> Self {
        let mut faces = self.faces.to_vec();
        if let (Glyphs::Outlines(font) | Glyphs::PixelOutlines(font, _), 1.0..=256.0) = (&faces[0].glyphs, size) {
            faces[0] = Face::new(Glyphs::PixelOutlines(Arc::clone(font), size));
        }
        Self { faces: faces.into() }
    }

    /// The size at which a bitmap or pixel font's pixels are one unit each. At multiples of it, all pixels have equal size.
    pub fn native_size(&self) -> Option<f32> {
        self.faces[0].native_size()
    }

    /// The distance from the top of a line to its baseline, at a size.
    #[doc(alias = "baseline")]
    pub fn ascent(&self, size: f32) -> f32 {
        self.faces[0].line_metrics(size).0
    }

    /// The distance from one line to the next, at a size.
    pub fn line_height(&self, size: f32) -> f32 {
        self.faces[0].line_metrics(size).1
    }

    /// Whether it or a fallback has a glyph for the character. Any other is drawn as its placeholder: usually a box, or
    /// a bitmap font's `?`.
    pub fn has_glyph(&self, character: char) -> bool {
        self.glyph(character).index != 0
    }

    fn glyph(&self, character: char) -> Glyph {
        for (number, face) in self.faces.iter().enumerate() {
            let index = face.index(character);
            if index != 0 {
                return Glyph { face: number, index };
            }
        }
        Glyph { face: 0, index: 0 }
    }

    /// Hack, a monospaced font.
    pub(super) fn built_in() -> &'static Self {
        static HACK: LazyLock<Font> = LazyLock::new(|| {
            Font::of_outlines(Path::new("Hack"), epaint_default_fonts::HACK_REGULAR)
                .expect("the built-in font is valid")
        });
        &HACK
    }

    /// Moves `pen` past a character. Returns its glyph and that glyph's x, unless it is a control character.
    pub(super) fn advance(&self, pen: &mut Pen, character: char, size: f32) -> Option<(Glyph, f32)> {
        if character.is_control() {
            if character == '\t' {
                let tab = SPACES_PER_TAB * self.faces[0].advance(self.faces[0].index(' '), size);
                pen.x = if tab > 0.0 { (pen.x / tab + 1.001).floor() * tab } else { pen.x };
            }
            pen.previous = None;
            return None;
        }
        let glyph = self.glyph(character);
        let face = &self.faces[glyph.face];
        let previous = pen.previous.filter(|previous| previous.face == glyph.face);
        let start = pen.x + previous.map_or(0.0, |previous| face.kerning(previous.index, glyph.index, size));
        *pen = Pen { x: start + face.advance(glyph.index, size), previous: Some(glyph) };
        Some((glyph, start))
    }

    /// A glyph's frame at a size in quarter pixels, and its top-left corner relative to the pen on the baseline.
    pub(super) fn glyph_frame(&self, atlas: &mut Atlas, glyph: Glyph, quarter_pixels: u16) -> Option<(FrameId, Vec2)> {
        let face = &self.faces[glyph.face];
        let size = f32::from(quarter_pixels) / 4.0;
        let (corner, extent) = face.bounds(glyph.index, size)?;
        let frame = atlas.glyph(GlyphKey { font: face.identity, glyph: glyph.index, quarter_pixels }, || {
            // Transparent padding keeps the edges smooth when the camera rotates.
            let mut padded = RgbaImage::new(extent.x + 2, extent.y + 2);
            imageops::replace(&mut padded, &face.rasterize(glyph.index, size, extent), 1, 1);
            padded
        })?;
        Some((frame, corner - 1.0))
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
    previous: Option<Glyph>,
}
