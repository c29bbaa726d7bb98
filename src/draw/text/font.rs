//! Fonts: a face, and those that it falls back on.

use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use super::face::{Face, Source};
use super::layouts::Layouts;
use super::open_type;
use super::paragraph::Paragraph;
use super::sfnt::Sfnt;
use crate::error::{Result, require};
use crate::formats::{FontFile, Import};

/// A TrueType, OpenType or bitmap font. It is cheap to clone.
///
/// TrueType and OpenType fonts need the feature `fonts`, and are shaped: their ligatures, marks and kerning are applied,
/// and their letters join as their script requires. Keep a font from frame to frame, since it holds its shaped text.
#[derive(Clone)]
pub struct Font(Arc<Shared>);

struct Shared {
    /// The font's own face, and then the faces of its fallbacks.
    faces: Vec<Face>,
    layouts: Mutex<Layouts>,
}

impl Font {
    /// Reads a TrueType or OpenType font, or a BMFont `.fnt` in text, XML or binary with its images beside it.
    /// Of a collection, it gives the first face; [`face`](Self::face) gives the others.
    ///
    /// # Errors
    /// If a file cannot be read, is damaged, or is no font. A bad entry of a `.fnt` is left out, and
    /// [logged](crate::error).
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
        let source = match file {
            FontFile::Bitmaps(font) => Source::Bitmaps(Arc::new(font)),
            FontFile::Other(bytes) => open_type::open(Sfnt::new(path, bytes.into(), 0)?)?,
        };
        Ok(Self::of_faces(vec![Face::new(source, None)]))
    }

    fn of_faces(faces: Vec<Face>) -> Self {
        Self(Arc::new(Shared { faces, layouts: Mutex::default() }))
    }

    /// This font with another face of its own, and the same fallbacks.
    fn with_own_face(&self, face: Face) -> Self {
        let mut faces = self.faces().to_vec();
        faces[0] = face;
        Self::of_faces(faces)
    }

    /// The names of the faces in this font's file. A collection, such as a `.ttc`, has several, and a BMFont none.
    pub fn face_names(&self) -> Vec<String> {
        match &self.faces()[0].source {
            Source::File(file, _) => file.face_names(),
            Source::Bitmaps(_) => Vec::new(),
        }
    }

    /// The face at this index of [`face_names`](Self::face_names). It shares the file's memory.
    ///
    /// # Errors
    /// If there is no such face, or it is damaged.
    #[doc(alias = "collection", alias = "ttc")]
    pub fn face(&self, index: u32) -> Result<Self> {
        let own = &self.faces()[0];
        let Source::File(file, Some(_)) = &own.source else {
            require!(index == 0, "the font has no face {index}: it is not from a collection");
            return Ok(self.clone());
        };
        Ok(self.with_own_face(Face::new(open_type::open(file.sibling(index)?)?, own.native_size)))
    }

    /// This font, with `other` for the characters that it lacks. A letter and its accents, or the parts of an emoji, come
    /// from one font. Lines keep this one's height.
    #[must_use]
    pub fn with_fallback(&self, other: &Self) -> Self {
        Self::of_faces([self.faces(), other.faces()].concat())
    }

    /// Marks a TrueType font as a pixel font that was drawn for this size, often 8 or 16. Its pixels are then enlarged
    /// as hard squares. It changes no bitmap font, nor any font if the size is not from 1 to 256.
    #[must_use]
    #[doc(alias = "pixel font", alias = "nearest")]
    pub fn pixelated(&self, size: f32) -> Self {
        if !(1.0..=256.0).contains(&size) {
            return self.clone();
        }
        self.with_own_face(Face::new(self.faces()[0].source.clone(), Some(size)))
    }

    /// The size at which a bitmap or pixel font's pixels are one unit each. At multiples of it, all pixels have equal size.
    pub fn native_size(&self) -> Option<f32> {
        self.faces()[0].native_size
    }

    /// The distance from the top of a line to its baseline, at a size.
    #[doc(alias = "baseline")]
    pub fn ascent(&self, size: f32) -> f32 {
        self.faces()[0].ascent * size
    }

    /// The distance from one line to the next, at a size.
    pub fn line_height(&self, size: f32) -> f32 {
        self.faces()[0].line_height * size
    }

    /// Whether it or a fallback has a glyph for the character. Any other is drawn as its placeholder: usually a box, or
    /// a bitmap font's `?`. A bitmap font has no letters of a script that needs shaping, such as Arabic.
    pub fn has_glyph(&self, character: char) -> bool {
        self.faces().iter().any(|face| face.has(character))
    }

    /// Hack, a monospaced font.
    pub(super) fn built_in() -> &'static Self {
        static HACK: LazyLock<Font> = LazyLock::new(|| {
            let file = Sfnt::new(Path::new("Hack"), epaint_default_fonts::HACK_REGULAR.into(), 0);
            let source = Source::File(Arc::new(file.expect("the built-in font is valid")), None);
            Font::of_faces(vec![Face::new(source, None)])
        });
        &HACK
    }

    pub(super) fn faces(&self) -> &[Face] {
        &self.0.faces
    }

    /// Calls `read` with the layout of `text`, which has no line feed, in lines of up to `width` ems.
    pub(super) fn lay_out<R>(&self, text: &str, width: Option<f32>, read: impl FnOnce(Paragraph<'_>) -> R) -> R {
        let mut layouts = self.0.layouts.lock().unwrap_or_else(PoisonError::into_inner);
        read(layouts.get(self.faces(), text, width))
    }
}

/// The built-in monospaced font.
impl Default for Font {
    fn default() -> Self {
        Self::built_in().clone()
    }
}

impl std::fmt::Debug for Font {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Font({} faces)", self.faces().len())
    }
}
