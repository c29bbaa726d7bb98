//! The atlas's cache of rasterised letters.

use std::collections::HashMap;

use image::RgbaImage;

use super::Atlas;
use crate::id::FrameId;

/// Texels that glyphs may take before unused ones are dropped. Zooming text makes new ones forever.
const BUDGET: usize = 1 << 20;
/// A glyph is unused after this many views without it, which is more than a frame has.
const VIEWS_KEPT: u64 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct GlyphKey {
    pub font: u64,
    pub glyph: u16,
    pub quarter_pixels: u16,
}

#[derive(Default)]
pub(super) struct Glyphs {
    /// Each glyph's frame, and the last view that used it.
    frames: HashMap<GlyphKey, (FrameId, u64)>,
    texels: usize,
    views: u64,
}

fn texels(frame: FrameId) -> usize {
    (frame.size() + 2.0).element_product() as usize
}

impl Atlas {
    /// The frame of a glyph, which `rasterise` supplies the first time.
    pub(crate) fn glyph(&mut self, key: GlyphKey, rasterise: impl FnOnce() -> RgbaImage) -> Option<FrameId> {
        if let Some((frame, used)) = self.glyphs.frames.get_mut(&key) {
            *used = self.glyphs.views;
            return Some(*frame);
        }
        let frame = self.store(None, rasterise(), false).ok()?;
        self.pack();
        self.glyphs.texels += texels(frame);
        self.glyphs.frames.insert(key, (frame, self.glyphs.views));
        Some(frame)
    }

    /// Notes that another view begins, and drops unused glyphs if there are too many.
    pub(crate) fn age_glyphs(&mut self) {
        self.glyphs.views += 1;
        if self.glyphs.texels > BUDGET && self.glyphs.views.is_multiple_of(VIEWS_KEPT / 8) {
            let mut glyphs = std::mem::take(&mut self.glyphs);
            for (_, (frame, _)) in glyphs.frames.extract_if(|_, (_, used)| glyphs.views - *used > VIEWS_KEPT) {
                glyphs.texels -= texels(frame);
                self.discard(frame.serial());
            }
            self.glyphs = glyphs;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ever_new_glyphs_take_bounded_room_and_one_in_use_stays() {
        let mut atlas = Atlas::new();
        let mut glyph = |glyph| {
            atlas.age_glyphs();
            let key = GlyphKey { font: 1, glyph, quarter_pixels: 4 };
            atlas.glyph(key, || RgbaImage::from_pixel(62, 62, [255; 4].into()))
        };
        let first = glyph(0);
        for other in 1..3000 {
            glyph(other);
            assert_eq!(glyph(0), first);
        }
        assert!(atlas.glyphs.texels < 2 * BUDGET);
        assert_eq!(atlas.pages.layers(), 1);
    }
}
