//! What the feature `fonts` adds to a face: shaping, and colour glyphs.

use super::face::Face;
use super::paragraph::{Glyph, Run};
use super::raster::Rasterized;

/// It is a trait so that a program which opens no such font links none of it, even with the feature on.
pub(super) trait OpenType: Send + Sync {
    /// Adds a run's glyphs, from left to right. Each one's position is its offset from the pen.
    fn shape(&self, face: &Face, run: Run<'_>, glyphs: &mut Vec<Glyph>);

    /// The picture of a glyph that is not a plain outline.
    fn picture(&self, glyph: u16, size: f32) -> Option<Rasterized>;
}

#[cfg(feature = "fonts")]
pub(super) use self::with_feature::open;

#[cfg(feature = "fonts")]
mod with_feature {
    use std::sync::{Arc, Mutex, PoisonError};

    use super::{Face, Glyph, OpenType, Rasterized, Run};
    use crate::draw::text::face::Source;
    use crate::draw::text::raster::{color_layers, embedded};
    use crate::draw::text::sfnt::Sfnt;
    use crate::draw::text::shaper::Shaper;
    use crate::error::Result;

    struct Full {
        file: Arc<Sfnt>,
        shaper: Mutex<Shaper>,
    }

    pub fn open(file: Sfnt) -> Result<Source> {
        let file = Arc::new(file);
        Ok(Source::File(Arc::clone(&file), Some(Arc::new(Full { file, shaper: Mutex::default() }))))
    }

    impl OpenType for Full {
        fn shape(&self, face: &Face, run: Run<'_>, glyphs: &mut Vec<Glyph>) {
            self.shaper.lock().unwrap_or_else(PoisonError::into_inner).shape(face, &self.file, run, glyphs);
        }

        fn picture(&self, glyph: u16, size: f32) -> Option<Rasterized> {
            match self.file.font.color_glyphs().get(glyph.into()) {
                Some(layers) => Some(color_layers::rasterize(&self.file, &layers, size)),
                None => Some(embedded::rasterize(&self.file, &embedded::find(&self.file, glyph, size)?, size)),
            }
        }
    }
}

/// Without a shaper, much text would be drawn wrongly.
#[cfg(not(feature = "fonts"))]
pub(super) fn open(file: super::sfnt::Sfnt) -> crate::Result<super::face::Source> {
    let message = "it is a TrueType or OpenType font, which is read only with the feature `fonts`";
    Err(crate::Error::in_file(file.path, crate::error::Cause::unsupported(message)))
}
