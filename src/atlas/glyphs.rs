//! The atlas's cache of rasterised glyphs.

use std::collections::HashMap;

use glam::Vec2;
use image::RgbaImage;

use crate::id::FrameId;

/// The texels that glyphs may take before unused ones are evicted. Zooming text keeps making new ones.
pub(super) const BUDGET: usize = 1 << 20;
/// A glyph counts as unused after this many batches without it, which is more batches than one frame draws.
const BATCHES_KEPT: u64 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct GlyphKey {
    pub font: u64,
    pub glyph: u16,
    /// The font's size.
    pub quarter_pixels: u16,
    /// How far the glyph is moved to the right, in quarters of a pixel.
    pub shift: u8,
    /// For a white silhouette in place of the glyph: how far it is grown, in quarters of a pixel.
    pub silhouette: Option<u16>,
}

pub(crate) struct GlyphPicture {
    pub image: RgbaImage,
    /// Its top-left corner, from the glyph's origin.
    pub corner: Vec2,
    /// Whether it keeps its colours, whatever the text's are.
    pub is_colored: bool,
}

/// A [`GlyphPicture`] that is in the atlas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct GlyphFrame {
    pub frame: FrameId,
    pub corner: Vec2,
    pub is_colored: bool,
}

#[derive(Default)]
pub(super) struct GlyphCache {
    /// Each glyph's frame, unless it has no ink, and the number of the last batch that used it.
    frames: HashMap<GlyphKey, (Option<GlyphFrame>, u64), foldhash::fast::FixedState>,
    pub texels: usize,
    batches: u64,
}

/// A glyph with no ink counts for the memory of its entry.
fn texels(glyph: Option<GlyphFrame>) -> usize {
    glyph.map_or(16, |glyph| (glyph.frame.size() + 2.0).element_product() as usize)
}

impl GlyphCache {
    /// Looks a glyph up, and marks it as used.
    #[inline]
    pub fn get(&mut self, key: GlyphKey) -> Option<Option<GlyphFrame>> {
        let (glyph, last_used) = self.frames.get_mut(&key)?;
        *last_used = self.batches;
        Some(*glyph)
    }

    pub fn insert(&mut self, key: GlyphKey, glyph: Option<GlyphFrame>) {
        self.texels += texels(glyph);
        self.frames.insert(key, (glyph, self.batches));
    }

    /// Counts another batch. If the cache is over its budget, it evicts unused glyphs and returns their frames.
    pub fn begin_batch(&mut self) -> Vec<FrameId> {
        self.batches += 1;
        if self.texels <= BUDGET || !self.batches.is_multiple_of(BATCHES_KEPT / 8) {
            return Vec::new();
        }
        let unused = self.frames.extract_if(|_, (_, last_used)| self.batches - *last_used > BATCHES_KEPT);
        let mut evicted = Vec::new();
        for (_, (glyph, _)) in unused {
            self.texels -= texels(glyph);
            evicted.extend(glyph.map(|glyph| glyph.frame));
        }
        evicted
    }
}
