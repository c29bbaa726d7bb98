//! Opens a face of a TrueType or OpenType file, and checks it. Glyphs are read only when they are drawn.

use std::path::{Path, PathBuf};

use read_fonts::model::glyph::bitmap::BitmapSource;
use read_fonts::model::name::NameId;
use read_fonts::model::{Blob, Font, Format};
use read_fonts::types::Tag;
use read_fonts::{FontRef, ReadError, TableProvider};

use crate::error::{Cause, Error, Result};

/// The tables that text depends on. A fault in any other does no harm.
const USED_TABLES: [&[u8; 4]; 21] = [
    b"head", b"maxp", b"hhea", b"hmtx", b"cmap", b"OS/2", b"loca", b"glyf", b"CFF ", b"CFF2", b"GDEF", b"GSUB",
    b"GPOS", b"kern", b"kerx", b"morx", b"COLR", b"CPAL", b"CBLC", b"CBDT", b"sbix",
];

pub(super) struct Sfnt {
    pub path: PathBuf,
    pub font: Font,
    /// The whole file, which the faces of a collection share.
    file: Blob,
}

impl Sfnt {
    /// The face with this index in a collection. Any other file has only the face 0.
    pub fn new(path: &Path, file: Blob, index: u32) -> Result<Self> {
        let font = open(&file, index).map_err(|cause| Error::in_file(path, cause))?;
        Ok(Self { path: path.to_owned(), font, file })
    }

    /// Another face of the same file.
    pub fn sibling(&self, index: u32) -> Result<Self> {
        Self::new(&self.path, self.file.clone(), index)
    }

    /// The full name of each face in the file.
    pub fn face_names(&self) -> Vec<String> {
        let name = |index| {
            let font = Font::new(self.file.clone(), index)?;
            Some(font.names().get(NameId::FULL_NAME)?.english_or_first()?.name().to_string())
        };
        (0..face_count(&self.file)).map(|index| name(index).unwrap_or_default()).collect()
    }

    pub fn units_per_em(&self) -> f32 {
        self.font.units_per_em().into()
    }

    pub fn has_svg(&self, glyph: u16) -> bool {
        self.font.tables().svg().is_ok_and(|table| table.glyph_data(glyph.into()).is_some())
    }

    pub fn has_color(&self) -> bool {
        let has_color_bitmaps =
            matches!(self.font.bitmap_strikes().source(), Some(BitmapSource::Sbix | BitmapSource::Cbdt));
        has_color_bitmaps || !self.font.color_glyphs().is_empty()
    }
}

/// Whether a file begins as a TrueType or OpenType font, or a collection of them, does.
fn has_signature(bytes: &[u8]) -> bool {
    matches!(bytes.first_chunk(), Some(b"\0\x01\0\0" | b"OTTO" | b"true" | b"ttcf"))
}

fn face_count(file: &[u8]) -> u32 {
    // Each face has an offset of four bytes in the header.
    Format::new(file).map_or(0, |format| format.num_fonts()).min(file.len() as u32 / 4)
}

fn unusable(cause: impl std::fmt::Display) -> Cause {
    Cause::corrupt(format!("not a usable font: {cause}"))
}

fn open(file: &Blob, index: u32) -> Result<Font, Cause> {
    if file.starts_with(b"wOF") {
        return Err(Cause::unsupported("it is a WOFF font, for web pages; use its TrueType or OpenType form"));
    }
    if !has_signature(file) {
        return Err(unusable("it is not TrueType, OpenType or BMFont"));
    }
    let count = face_count(file);
    if index > 0 && index >= count {
        return Err(Cause::invalid_input(format!(
            "it has no face {index}: they are counted from 0, and it has {count}"
        )));
    }
    check_tables(&FontRef::from_index(file, index).map_err(|_| unusable("its list of tables is damaged"))?)?;
    let font = Font::new(file.clone(), index).ok_or_else(|| unusable("its list of tables is damaged"))?;
    if font.metrics().raw_units_per_em != font.units_per_em() {
        return Err(unusable(format!("it has {} units to the em", font.metrics().raw_units_per_em)));
    }
    if !font.charmap().has_unicode() {
        return Err(unusable("it has no map from Unicode to its glyphs"));
    }
    if font.outline_glyphs().is_empty() && font.bitmap_strikes().is_empty() {
        return Err(unusable("its outlines are missing or damaged"));
    }
    Ok(font)
}

fn check_tables(font: &FontRef<'_>) -> Result<(), Cause> {
    let tags = font.table_directory().table_records().iter().map(|record| record.tag());
    for tag in tags.filter(|tag| USED_TABLES.contains(&&tag.to_be_bytes())) {
        if font.table_data(tag).is_none() {
            return Err(unusable(format!("the file ends before its table `{tag}` does")));
        }
    }
    let required = [
        (b"head", font.head().map(drop)),
        (b"maxp", font.maxp().map(drop)),
        (b"hhea", font.hhea().map(drop)),
        (b"hmtx", font.hmtx().map(drop)),
        (b"cmap", font.cmap().map(drop)),
    ];
    // The shaper would ignore a damaged one of these, and so draw the text wrongly.
    let substitution =
        font.gsub().and_then(|table| table.script_list().and(table.feature_list()).and(table.lookup_list()));
    let positioning =
        font.gpos().and_then(|table| table.script_list().and(table.feature_list()).and(table.lookup_list()));
    let optional = [(b"GSUB", substitution.map(drop)), (b"GPOS", positioning.map(drop))];
    let is_damaged =
        |outcome: &Result<(), _>| !matches!(outcome, Err(ReadError::TableIsMissing(_) | ReadError::NullOffset));
    for (tag, outcome) in required.into_iter().chain(optional.into_iter().filter(|(_, outcome)| is_damaged(outcome))) {
        outcome.map_err(|_| unusable(format!("its table `{}` is missing or damaged", Tag::new(tag))))?;
    }
    Ok(())
}
