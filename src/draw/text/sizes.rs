//! Chooses the size at which glyphs are rasterised.
//!
//! Text of a steady size gets just that size. Text that grows or shrinks would need new glyphs in every frame, so until it
//! settles it gets one of a few sizes, and is scaled from that.

use std::collections::HashMap;

use foldhash::fast::FixedState;

/// A size has settled when it has been drawn for this many frames.
const SETTLING_FRAMES: u64 = 8;
/// The largest of the few sizes. Each of the others is half of the one above.
const TOP_STEP: f32 = 160.0;
/// Glyphs of the other steps are magnified by this much at most.
const MAX_MAGNIFICATION: f32 = 1.2;
/// A size counts as changing when the number of changes in a row, times its pixels, reaches this. So small text, which is
/// cheap to rasterise, stays crisp for longer.
const PATIENCE: f32 = 96.0;
/// Sizes count as steps of one change if they are in the same band or in neighbours.
const BANDS_PER_OCTAVE: f32 = 4.0;

/// The sizes that a batch has drawn lately. Each fill of the batch is a frame.
#[derive(Clone, Debug, Default)]
pub(crate) struct SizeHistory {
    frame: u64,
    /// By font, and by size in 256ths of a pixel.
    sizes: HashMap<(u64, u32), Size, FixedState>,
    /// By font and band: the last frame that brought a new size, and how many frames had done so before it.
    bands: HashMap<(u64, i32), (u64, u32), FixedState>,
}

#[derive(Clone, Copy, Debug)]
struct Size {
    /// The frame from which it is rasterised exactly.
    settles: u64,
    last_frame: u64,
}

impl SizeHistory {
    pub fn next_frame(&mut self) {
        self.frame += 1;
        let oldest = self.frame.saturating_sub(SETTLING_FRAMES);
        self.sizes.retain(|_, size| size.last_frame >= oldest);
        self.bands.retain(|_, (frame, _)| *frame >= oldest);
    }

    /// Notes that a font is drawn at this size. If its size is changing, it returns the one to rasterise instead.
    pub(super) fn stand_in(&mut self, font: u64, pixels: f32) -> Option<f32> {
        let Self { frame, sizes, bands } = self;
        let size = sizes.entry((font, (pixels * 256.0).round() as u32)).or_insert_with(|| {
            let band = (pixels.max(1.0).log2() * BANDS_PER_OCTAVE) as i32;
            let near = (band - 1..=band + 1).filter_map(|band| bands.get(&(font, band)));
            let changes =
                near.map(|&(latest, changes)| changes.saturating_add((latest < *frame).into())).max().unwrap_or(0);
            bands.insert((font, band), (*frame, changes));
            let is_changing = changes >= 2 && changes as f32 * pixels >= PATIENCE;
            Size { settles: *frame + if is_changing { SETTLING_FRAMES } else { 0 }, last_frame: *frame }
        });
        size.last_frame = *frame;
        let halvings = || (TOP_STEP * MAX_MAGNIFICATION / pixels).log2().floor().clamp(0.0, 5.0);
        (*frame < size.settles).then(|| TOP_STEP / halvings().exp2())
    }
}
