//! The atlas's cache of rasterised glyphs.

use std::collections::HashMap;

use crate::id::FrameId;

/// The texels that glyphs may take before unused ones are evicted. Zooming text keeps making new ones.
pub(super) const BUDGET: usize = 1 << 20;
/// A glyph counts as unused after this many batches without it, which is more batches than one frame draws.
const BATCHES_KEPT: u64 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct GlyphKey {
    pub font: u64,
    pub glyph: u16,
    pub quarter_pixels: u16,
}

#[derive(Default)]
pub(super) struct GlyphCache {
    /// Each glyph's frame, and the number of the last batch that used it.
    frames: HashMap<GlyphKey, (FrameId, u64)>,
    pub texels: usize,
    batches: u64,
}

fn texels(frame: FrameId) -> usize {
    (frame.size() + 2.0).element_product() as usize
}

impl GlyphCache {
    /// Looks a glyph up, and marks it as used.
    pub fn get(&mut self, key: GlyphKey) -> Option<FrameId> {
        let (frame, last_used) = self.frames.get_mut(&key)?;
        *last_used = self.batches;
        Some(*frame)
    }

    pub fn insert(&mut self, key: GlyphKey, frame: FrameId) {
        self.texels += texels(frame);
        self.frames.insert(key, (frame, self.batches));
    }

    /// Counts another batch. If the cache is over its budget, it evicts unused glyphs and returns their frames.
    pub fn begin_batch(&mut self) -> Vec<FrameId> {
        self.batches += 1;
        if self.texels <= BUDGET || !self.batches.is_multiple_of(BATCHES_KEPT / 8) {
            return Vec::new();
        }
        let unused = self.frames.extract_if(|_, (_, last_used)| self.batches - *last_used > BATCHES_KEPT);
        let mut evicted = Vec::new();
        for (_, (frame, _)) in unused {
            self.texels -= texels(frame);
            evicted.push(frame);
        }
        evicted
    }
}
