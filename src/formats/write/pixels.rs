//! Image operations that several writers share.

use std::borrow::Cow;

use glam::UVec2;
use image::RgbaImage;

/// Enlarges an image by a whole number, with nearest-neighbour sampling.
pub(super) fn upscale(image: &RgbaImage, scale: u32) -> Cow<'_, RgbaImage> {
    if scale == 1 {
        return Cow::Borrowed(image);
    }
    let (width, height) = (image.width() * scale, image.height() * scale);
    Cow::Owned(RgbaImage::from_fn(width, height, |x, y| image[(x / scale, y / scale)]))
}

/// The inclusive minimum and maximum corners of the points' bounding box, or the origin if there are no points.
pub(super) fn bounds(points: impl Iterator<Item = (u32, u32)>) -> (UVec2, UVec2) {
    let corners = points.map(|point| (UVec2::from(point), UVec2::from(point)));
    corners.reduce(|(min, max), (point, _)| (min.min(point), max.max(point))).unwrap_or_default()
}
