//! Reads BMFont's bitmap fonts.

#[cfg(feature = "bmfont")]
mod bmfont;
#[cfg(feature = "bmfont")]
mod glyphs;

use std::collections::HashMap;
use std::path::Path;

use glam::Vec2;
use image::RgbaImage;

use super::job::Job;
use super::options::Import;
use super::text::{self, MAX_TEXT_BYTES};
use crate::error::Result;
use crate::files::{InputFile, Store};

/// What a font's file holds.
#[doc(hidden)]
pub enum FontFile {
    /// The bytes of any other file, which may be TrueType or OpenType.
    Other(Vec<u8>),
    Bitmaps(BitmapFont),
}

/// A bitmap font. Lengths are in the font's own pixels.
#[derive(Debug)]
#[doc(hidden)]
pub struct BitmapFont {
    pub size: f32,
    pub ascent: f32,
    pub line_height: f32,
    /// The first glyph is the placeholder for missing characters.
    pub glyphs: Vec<BitmapGlyph>,
    pub indices: HashMap<char, u16>,
    pub kerning: HashMap<(u16, u16), f32>,
    /// Whether every pixel is solid or clear, so that it is to be enlarged without smoothing.
    pub is_pixel_art: bool,
}

#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct BitmapGlyph {
    pub image: RgbaImage,
    /// Its top-left corner, from the pen at the top of the line.
    pub offset: Vec2,
    pub advance: f32,
}

impl FontFile {
    pub fn open(import: &Import, path: &Path) -> Result<Self> {
        Self::read(Job::new(import, Store::Disk), &InputFile::on_disk(path.to_owned()))
    }

    /// The font is the first of `files`, which must not be empty.
    pub fn decode(files: &[(&str, &[u8])]) -> Result<Self> {
        let files: Vec<_> = files.iter().map(|(name, bytes)| InputFile::in_memory(name, bytes)).collect();
        Self::read(Job::new(&Import::default(), Store::Memory(files.as_slice().into())), &files[0])
    }

    fn read(job: Job, file: &InputFile) -> Result<Self> {
        let bytes = file.bytes(MAX_TEXT_BYTES)?;
        match syntax(&bytes) {
            Some(syntax) => read_bitmaps(job, file, &bytes, syntax).map(Self::Bitmaps),
            None => Ok(Self::Other(bytes.into_owned())),
        }
    }
}

/// The three ways in which BMFont writes a font.
enum Syntax {
    Binary,
    Xml,
    Text,
}

fn syntax(bytes: &[u8]) -> Option<Syntax> {
    let head = text::decode(&bytes[..bytes.len().min(256)]).0.trim_start().to_ascii_lowercase();
    if bytes.starts_with(b"BMF") {
        Some(Syntax::Binary)
    } else if head.starts_with('<') {
        Some(Syntax::Xml)
    } else if head.starts_with("info") || head.starts_with("common") {
        Some(Syntax::Text)
    } else {
        None
    }
}

#[cfg(feature = "bmfont")]
fn read_bitmaps(mut job: Job, file: &InputFile, bytes: &[u8], syntax: Syntax) -> Result<BitmapFont> {
    let description = bmfont::parse(&mut job, file, bytes, syntax)?;
    let font = glyphs::cut_glyphs(&mut job, file, &description)?;
    for warning in job.warnings.take() {
        crate::error::notice(warning);
    }
    Ok(font)
}

#[cfg(not(feature = "bmfont"))]
fn read_bitmaps(_: Job, file: &InputFile, _: &[u8], _: Syntax) -> Result<BitmapFont> {
    Err(super::readers::needs_feature(file, "a bitmap font", "bmfont"))
}
