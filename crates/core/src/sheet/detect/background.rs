//! Tells the background of a sheet from its sprites.

use glam::UVec2;
use image::{Rgba, RgbaImage};

/// How far a channel may be from a solid background's, which allows for JPEG noise.
const TOLERANCE: u8 = 8;
/// Coverage per level of difference from a solid background, so that ringing and faint glows count for little.
const COVERAGE_PER_LEVEL: u8 = 4;
/// A solid background fills at least one in this many border pixels. Sprites that touch the edge hide the rest.
const MIN_BORDER_SHARE: usize = 4;

/// What is behind the sprites: clear pixels, or one solid colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sheet) struct Background {
    solid: Option<Rgba<u8>>,
}

impl Background {
    /// The background is clear if any pixel is clear. Otherwise it is the commonest colour of the border, if that
    /// colour is common enough.
    pub(in crate::sheet) fn of(image: &RgbaImage) -> Self {
        let (width, height) = image.dimensions();
        // Skip the last row and column, since an opaque sheet may have a clear spare line there.
        let mut inside = image.rows().rev().skip(1).flat_map(|row| row.rev().skip(1));
        if width < 2 || height < 2 || inside.any(|pixel| pixel[3] == 0) {
            return Self { solid: None };
        }
        let rows = (0..width).flat_map(|x| [(x, 0), (x, height - 1)]);
        let columns = (0..height).flat_map(|y| [(0, y), (width - 1, y)]);
        let mut border: Vec<_> = rows.chain(columns).map(|at| image[at].0).filter(|pixel| pixel[3] > 0).collect();
        border.sort_unstable();
        let commonest = border.chunk_by(|a, b| a == b).max_by_key(|run| run.len());
        let background = Self { solid: commonest.map(|run| Rgba(run[0])) };
        let matching = border.iter().filter(|&&pixel| background.coverage(Rgba(pixel)) == 0).count();
        if matching * MIN_BORDER_SHARE >= border.len() { background } else { Self { solid: None } }
    }

    /// Whether this cell holds only background. Any part of it outside the image counts as background.
    pub(in crate::sheet) fn is_empty(&self, image: &RgbaImage, corner: UVec2, size: UVec2) -> bool {
        let end = corner.saturating_add(size).min(image.dimensions().into());
        (corner.y..end.y).all(|y| (corner.x..end.x).all(|x| self.coverage(image[(x, y)]) == 0))
    }

    /// The pixel to erase with.
    pub(super) fn color(&self) -> Rgba<u8> {
        self.solid.unwrap_or(Rgba([0; 4]))
    }

    /// How much of the background this pixel hides, from 0 to 255.
    #[inline]
    pub(super) fn coverage(&self, pixel: Rgba<u8>) -> u8 {
        let Some(solid) = self.solid else { return pixel[3] };
        let distance = (0..4).fold(0, |most, channel| pixel[channel].abs_diff(solid[channel]).max(most));
        distance.saturating_sub(TOLERANCE).saturating_mul(COVERAGE_PER_LEVEL).min(pixel[3])
    }
}
