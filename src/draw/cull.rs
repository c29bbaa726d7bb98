//! Leaving out what cannot be seen, for adapters that draw on the CPU.
//!
//! The batch is walked from front to back, with a bit for each pixel that an opaque texel has covered.
//! A sprite is dropped if it would show in no pixel, and else cropped to those where it might.

use std::ops::Range;

use glam::{Affine2, UVec2, Vec2, Vec4, Vec4Swizzles};

use super::batch::{Source, State};
use super::{Batch, Record};
use crate::atlas::{Atlas, Silhouette};
use crate::geom::{Blend, Rect, Screen};

/// A pixel's centre this near to a quad's edge may be on either side: rasterisers round to 1/256.
const EDGE: f32 = 1.0 / 128.0;
/// A sprite no larger costs more for its two triangles than for its pixels, and hides next to nothing.
const SPECK_SIDE: u32 = 6;
/// Further from the screen, an origin has too few bits left to say which pixels a sprite covers.
const FURTHEST_ORIGIN: f32 = 32_768.0;
/// Columns handled at a time: what a word holds from any bit of its first byte.
const STRIP: u32 = 56;

/// What is left of a batch, with the camera applied. It keeps its memory from frame to frame.
#[derive(Debug, Default)]
pub(crate) struct Culled {
    pub records: Vec<Record>,
    pub runs: Vec<(Range<usize>, State)>,
    /// Whether any sprite has a tint, or adds.
    pub tinted: bool,
    /// Whether any is drawn as one triangle.
    pub specks: bool,
    covered: Coverage,
}

impl Culled {
    /// A cropped record has 16 bits for each coordinate.
    pub fn can_hold(screen: Screen) -> bool {
        screen.pixels.max_element() <= u16::MAX.into()
    }

    /// `area` is the pixels that may be drawn to. The batch has no details and no mipmaps.
    pub fn fill(&mut self, batch: &Batch, atlas: &Atlas, area: Rect) {
        let camera = batch.camera.pixels_from_world(batch.screen);
        let Self { records, runs, tinted, specks, covered } = self;
        records.clear();
        runs.clear();
        runs.extend(batch.runs());
        (*tinted, *specks) = (false, false);
        covered.clear(batch.screen.pixels);

        for (run, state) in runs.iter_mut().rev() {
            let before = records.len();
            // The others may colour a frame's clear pixels, or have no silhouette.
            let is_plain = state.source == Source::Atlas && state.material.is_none() && state.blend != Blend::Opaque;
            for record in run.clone().rev().map(|index| batch.record(index)) {
                let mut placement = camera * record.placement();
                if batch.snap {
                    placement.translation = (placement.translation + 0.5).floor();
                }
                let record = record.placed(placement);
                let hides = state.blend == Blend::Alpha && record.can_hide();
                let kept = match is_plain {
                    true => {
                        atlas.silhouette(record.number()).and_then(|shape| covered.crop(record, shape, area, hides))
                    }
                    false => Some(record),
                };
                *tinted |= kept.is_some() && record.is_tinted();
                *specks |= kept.is_some_and(|kept| kept.is_speck());
                records.extend(kept);
            }
            *run = before..records.len();
        }
        records.reverse();
        for (run, _) in runs.iter_mut() {
            *run = records.len() - run.end..records.len() - run.start;
        }
        runs.retain(|(run, _)| !run.is_empty());
    }
}

/// A bit for each pixel, set once it is covered.
#[derive(Debug, Default)]
struct Coverage {
    bytes: Vec<u8>,
    stride: usize,
}

/// The pixels whose centres lie in a rectangle that is not left of or above the screen.
fn centres_in(rect: Rect) -> (UVec2, UVec2) {
    ((rect.min + 0.5).as_uvec2(), (rect.max + 0.5).as_uvec2())
}

/// The bits from `start` up to `end`; none if that is not after it.
#[inline]
fn bits(start: u32, end: u32) -> u64 {
    (u64::MAX << start) & !(u64::MAX << end)
}

impl Coverage {
    fn clear(&mut self, size: UVec2) {
        // A word can be read from a row's last byte.
        self.stride = size.x as usize / 8 + 8;
        self.bytes.clear();
        self.bytes.resize(self.stride * size.y as usize, 0);
    }

    /// The word that begins with the byte of the pixel (x, y).
    #[inline]
    fn word(&mut self, x: u32, y: u32) -> &mut [u8; 8] {
        let start = y as usize * self.stride + x as usize / 8;
        self.bytes[start..start + 8].first_chunk_mut().expect("the range is eight bytes")
    }

    /// What is left of a sprite that lies behind all those so far, if anything is.
    #[inline]
    fn crop(&mut self, record: Record, shape: &Silhouette, area: Rect, hides: bool) -> Option<Record> {
        let placement = record.placement();
        if placement.translation.abs().max_element() > FURTHEST_ORIGIN {
            return Some(record);
        }
        let quad = shape.quad.transformed(placement);
        let reach = quad.grown(EDGE).intersection(area)?;
        let (min, max) = centres_in(reach);
        let is_upright = placement.matrix2.x_axis.y == 0.0 && placement.matrix2.y_axis.x == 0.0;
        if (max - min).max_element() <= SPECK_SIDE {
            let is_certain = is_upright && quad.grown(-EDGE).intersection(area).map(centres_in) == Some((min, max));
            return min.cmplt(max).all().then(|| if is_certain { record.speck(min, max) } else { record });
        }
        if self.is_covered(min, max) {
            return None;
        }
        if !is_upright {
            return Some(record);
        }
        let sure = quad.grown(-EDGE).intersection(area).filter(|_| hides).map(centres_in).unwrap_or_default();
        let (min, max) = self.paint(shape, placement, (min, max), sure)?;
        Some(record.cropped(min, max))
    }

    fn is_covered(&mut self, min: UVec2, max: UVec2) -> bool {
        (min.x..max.x).step_by(STRIP as usize).all(|x| {
            let wanted = bits(0, STRIP.min(max.x - x)) << (x % 8);
            (min.y..max.y).all(|y| u64::from_le_bytes(*self.word(x, y)) & wanted == wanted)
        })
    }

    /// Covers what an upright sprite hides within `sure`, and returns the box of the pixels within
    /// `reach` where it shows and which were not covered before.
    fn paint(
        &mut self,
        shape: &Silhouette,
        placement: Affine2,
        reach: (UVec2, UVec2),
        sure: (UVec2, UVec2),
    ) -> Option<(UVec2, UVec2)> {
        let (scale, origin) =
            (Vec2::new(placement.matrix2.x_axis.x, placement.matrix2.y_axis.y), placement.translation);
        let bands_per_row = scale.y.recip();
        let band_of_row_0 = (0.5 - origin.y) * bands_per_row - shape.top;
        let (mut min, mut max) = (UVec2::MAX, UVec2::ZERO);
        for x in (reach.0.x..reach.1.x).step_by(STRIP as usize) {
            let within = |column: u32| column.saturating_sub(x).min(STRIP);
            let (reach_bits, sure_bits) = (bits(0, within(reach.1.x)), bits(within(sure.0.x), within(sure.1.x)));
            // Rounding then gives the first pixel whose centre is in each stretch, and the first past it.
            let offset = Vec4::splat(origin.x - x as f32) + Vec4::new(-0.001, 0.001, -0.001, 0.001);
            let mut columns = 0;
            for y in reach.0.y..reach.1.y {
                let band = ((band_of_row_0 + y as f32 * bands_per_row) as u32 as usize).min(shape.bands.len() - 1);
                let ends = if scale.x < 0.0 { shape.bands[band].yxwz() } else { shape.bands[band] };
                let ends = (ends * scale.x + offset).max(Vec4::ZERO).min(Vec4::splat(STRIP as f32));
                // Adding 2^23 leaves the rounded number in the low bits, without the cost of a checked cast.
                let ends = (ends + 8_388_608.0).to_array().map(|end| end.to_bits() & 63);
                let word = self.word(x, y);
                let covered = u64::from_le_bytes(*word);
                let showing = bits(ends[0], ends[1]) & reach_bits & !(covered >> (x % 8));
                let hiding = if (sure.0.y..sure.1.y).contains(&y) { bits(ends[2], ends[3]) & sure_bits } else { 0 };
                *word = (covered | hiding << (x % 8)).to_le_bytes();
                columns |= showing;
                min.y = min.y.min(if showing == 0 { u32::MAX } else { y });
                max.y = max.y.max(if showing == 0 { 0 } else { y + 1 });
            }
            if columns != 0 {
                min.x = min.x.min(x + columns.trailing_zeros());
                max.x = x + columns.ilog2() + 1;
            }
        }
        (min.x < max.x).then_some((min, max))
    }
}
