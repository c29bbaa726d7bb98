//! Finds what changed between two frames, so that only that is stored.

use glam::UVec2;
use image::RgbaImage;

use crate::formats::write::pixels::bounds;

/// The top-left corner and the pixels of the smallest rectangle in which `image` differs from `before`. Unchanged
/// pixels in it are transparent, which compresses well. If nothing changed, it is one transparent pixel.
pub(super) fn difference(before: &RgbaImage, image: &RgbaImage) -> (UVec2, RgbaImage) {
    let changed = image.enumerate_pixels().zip(before.pixels()).filter(|((_, _, new), old)| new != old);
    let (min, max) = bounds(changed.map(|((x, y, _), _)| (x, y)));
    let patch = RgbaImage::from_fn(max.x - min.x + 1, max.y - min.y + 1, |x, y| {
        let at = (min.x + x, min.y + y);
        if image[at] == before[at] { [0; 4].into() } else { image[at] }
    });
    (min, patch)
}
