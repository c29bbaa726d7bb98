//! One source of glyphs: a face of a TrueType or OpenType file, or a bitmap font. Lengths are in ems.

use std::sync::Arc;

use super::open_type::OpenType;
use super::sfnt::Sfnt;
use super::unicode::needs_shaping;
use crate::error::notice_once;
use crate::formats::BitmapFont;
use crate::id::next_revision;

#[derive(Clone)]
pub(super) struct Face {
    pub source: Source,
    pub identity: u64,
    /// The size at which a bitmap or pixel font's pixels are one unit each.
    pub native_size: Option<f32>,
    /// From the top of a line to its baseline.
    pub ascent: f32,
    pub line_height: f32,
    pub has_color: bool,
    /// The glyph and the advance of each ASCII character, which saves most searches.
    ascii: Arc<[(u16, f32)]>,
}

#[derive(Clone)]
pub(super) enum Source {
    /// Only the built-in font has no shaper. So it looks the same with any features.
    File(Arc<Sfnt>, Option<Arc<dyn OpenType>>),
    Bitmaps(Arc<BitmapFont>),
}

impl Face {
    /// `pixel_size` makes a pixel font of outlines.
    pub fn new(source: Source, pixel_size: Option<f32>) -> Self {
        let (native_size, has_color, [ascent, line_height]) = match &source {
            Source::File(file, _) => (pixel_size, file.has_color(), line_metrics(file)),
            Source::Bitmaps(font) => (Some(font.size), false, [font.ascent / font.size, font.line_height / font.size]),
        };
        let identity = next_revision();
        let mut face = Self { source, identity, native_size, ascent, line_height, has_color, ascii: [].into() };
        face.ascent = face.snap(ascent);
        face.line_height = face.snap(line_height);
        face.ascii = ('\0'..='\x7f').map(|character| face.glyph(character)).collect();
        face
    }

    pub fn is_shaped(&self) -> bool {
        matches!(self.source, Source::File(_, Some(_)))
    }

    /// Rounds a length to whole font pixels, if this is a pixel font.
    pub fn snap(&self, length: f32) -> f32 {
        self.native_size.map_or(length, |size| (length * size).round() / size)
    }

    /// A character's glyph and its advance. The glyph is 0, the placeholder, if the face lacks the character.
    #[inline]
    pub fn glyph(&self, character: char) -> (u16, f32) {
        self.ascii.get(character as usize).copied().unwrap_or_else(|| self.find_glyph(character))
    }

    fn find_glyph(&self, character: char) -> (u16, f32) {
        match &self.source {
            Source::File(file, _) => {
                let glyph = file.font.charmap().map_unicode(character).unwrap_or_default();
                let advance = file.font.glyph_metrics().h_advance(glyph) / file.units_per_em();
                (u16::try_from(glyph.to_u32()).unwrap_or(0), self.snap(advance))
            }
            Source::Bitmaps(font) => {
                let mut glyph = font.indices.get(&character).copied().unwrap_or(0);
                if glyph != 0 && needs_shaping(character) {
                    notice_once!(
                        "a bitmap font cannot join or reorder letters such as {character:?}, so they come from its \
                         fallback; give it an OpenType font with `with_fallback`"
                    );
                    glyph = 0;
                }
                (glyph, self.snap(font.glyphs[usize::from(glyph)].advance / font.size))
            }
        }
    }

    pub fn has(&self, character: char) -> bool {
        self.glyph(character).0 != 0
    }

    /// The kerning of a face that is not shaped.
    #[inline]
    pub fn kerning(&self, left: u16, right: u16) -> f32 {
        let Source::Bitmaps(font) = &self.source else { return 0.0 };
        font.kerning.get(&(left, right)).map_or(0.0, |pixels| pixels / font.size)
    }
}

/// The ascent and the line height.
fn line_metrics(file: &Sfnt) -> [f32; 2] {
    let Some(line) = file.font.metrics().h_line() else { return [1.0; 2] };
    [line.ascender, line.ascender - line.descender + line.line_gap].map(|units| units.to_f32() / file.units_per_em())
}
