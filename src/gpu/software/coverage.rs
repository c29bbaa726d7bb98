//! A bitmap of the pixels that opaque texels have covered, and the cropping of sprites against it.

use glam::{Affine2, UVec2, Vec2, Vec4, Vec4Swizzles};

use super::record::Crop;
use super::silhouette::Silhouette;
use crate::geom::Rect;

/// A pixel's centre this near to a quad's edge may be on either side: most rasterisers round a vertex to
/// 1/256 of a pixel, but SwiftShader rounds to 1/16.
const EDGE: f32 = 1.0 / 32.0 + 1.0 / 128.0;
/// A sprite up to this size is a speck: its two triangles cost more than its pixels, and it occludes almost nothing.
const SPECK_SIDE: u32 = 6;
/// Further from the screen, an origin has too few bits left to say which pixels a sprite covers.
const MAX_ORIGIN: f32 = 32_768.0;
/// The columns that are handled at a time: as many as a 64-bit word holds, starting from any bit of its first byte.
const STRIP: u32 = 56;

/// A bit for each pixel, set once it is covered.
#[derive(Debug, Default)]
pub(super) struct Coverage {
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
    pub fn clear(&mut self, size: UVec2) {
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

    /// Crops a sprite that lies behind all those so far, and adds what it occludes. Returns `None` if it is hidden.
    #[inline]
    pub fn crop(
        &mut self,
        transform: Affine2,
        silhouette: &Silhouette,
        clip_rect: Rect,
        occludes: bool,
    ) -> Option<Crop> {
        if transform.translation.abs().max_element() > MAX_ORIGIN {
            return Some(Crop::None);
        }
        let quad = silhouette.quad.transformed(transform);
        let outer = quad.grown(EDGE).intersection(clip_rect)?;
        let (min, max) = centres_in(outer);
        let is_axis_aligned = transform.matrix2.x_axis.y == 0.0 && transform.matrix2.y_axis.x == 0.0;
        if (max - min).max_element() <= SPECK_SIDE {
            let is_certain =
                is_axis_aligned && quad.grown(-EDGE).intersection(clip_rect).map(centres_in) == Some((min, max));
            return min.cmplt(max).all().then_some(if is_certain { Crop::Speck(min, max) } else { Crop::None });
        }
        if self.is_covered(min, max) {
            return None;
        }
        if !is_axis_aligned {
            return Some(Crop::None);
        }
        let inner = quad.grown(-EDGE).intersection(clip_rect).filter(|_| occludes).map(centres_in).unwrap_or_default();
        let (min, max) = self.rasterise(silhouette, transform, (min, max), inner)?;
        Some(Crop::To(min, max))
    }

    fn is_covered(&mut self, min: UVec2, max: UVec2) -> bool {
        (min.x..max.x).step_by(STRIP as usize).all(|x| {
            let wanted = bits(0, STRIP.min(max.x - x)) << (x % 8);
            (min.y..max.y).all(|y| u64::from_le_bytes(*self.word(x, y)) & wanted == wanted)
        })
    }

    /// Marks the pixels within `inner` that an axis-aligned sprite occludes. Returns the bounds of the pixels within
    /// `outer` where it shows and which were not covered before.
    fn rasterise(
        &mut self,
        silhouette: &Silhouette,
        transform: Affine2,
        outer: (UVec2, UVec2),
        inner: (UVec2, UVec2),
    ) -> Option<(UVec2, UVec2)> {
        let (scale, origin) =
            (Vec2::new(transform.matrix2.x_axis.x, transform.matrix2.y_axis.y), transform.translation);
        let bands_per_row = scale.y.recip();
        let band_of_row_0 = (0.5 - origin.y) * bands_per_row - silhouette.top;
        let (mut min, mut max) = (UVec2::MAX, UVec2::ZERO);
        for x in (outer.0.x..outer.1.x).step_by(STRIP as usize) {
            let within = |column: u32| column.saturating_sub(x).min(STRIP);
            let (outer_bits, inner_bits) = (bits(0, within(outer.1.x)), bits(within(inner.0.x), within(inner.1.x)));
            // Rounding then gives the first pixel whose centre is in each span, and the first past it.
            let offset = Vec4::splat(origin.x - x as f32) + Vec4::new(-EDGE, EDGE, -0.001, 0.001);
            let mut columns = 0;
            for y in outer.0.y..outer.1.y {
                let band = ((band_of_row_0 + y as f32 * bands_per_row) as u32 as usize).min(silhouette.bands.len() - 1);
                let ends = if scale.x < 0.0 { silhouette.bands[band].yxwz() } else { silhouette.bands[band] };
                let ends = (ends * scale.x + offset).max(Vec4::ZERO).min(Vec4::splat(STRIP as f32));
                // Adding 2^23 leaves the rounded number in the low bits, without the cost of a checked cast.
                let ends = (ends + 8_388_608.0).to_array().map(|end| end.to_bits() & 63);
                let word = self.word(x, y);
                let covered = u64::from_le_bytes(*word);
                let showing = bits(ends[0], ends[1]) & outer_bits & !(covered >> (x % 8));
                let occluding =
                    if (inner.0.y..inner.1.y).contains(&y) { bits(ends[2], ends[3]) & inner_bits } else { 0 };
                *word = (covered | occluding << (x % 8)).to_le_bytes();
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
