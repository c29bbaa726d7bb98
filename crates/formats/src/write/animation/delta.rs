//! Finds what changed between two frames, so that only that is stored.

use glam::UVec2;
use image::{RgbaImage, imageops};

use crate::write::pixels::bounds;

/// The top-left corner and the pixels of the smallest rectangle in which `image` differs from `before`, and whose
/// corner is a multiple of `alignment`. If nothing changed, it is one pixel.
pub(super) fn changed_part(before: &RgbaImage, image: &RgbaImage, alignment: u32) -> (UVec2, RgbaImage) {
    let (min, max) = bounds(before, image, |old, new| old != new).unwrap_or((UVec2::ZERO, UVec2::ONE));
    let min = min / alignment * alignment;
    (min, imageops::crop_imm(image, min.x, min.y, max.x - min.x, max.y - min.y).to_image())
}

/// Returns whether blending `part` over `before` gives the same picture, which needs every changed pixel to be opaque.
/// If so, it makes the unchanged pixels transparent, which compresses well.
pub(super) fn prepare_to_blend(before: &RgbaImage, corner: UVec2, part: &mut RgbaImage) -> bool {
    let old = |x, y| before[(corner.x + x, corner.y + y)];
    let can_blend = part.enumerate_pixels().all(|(x, y, new)| new[3] == 255 || (*new == old(x, y) && new.0 == [0; 4]));
    if can_blend {
        for (.., new) in part.enumerate_pixels_mut().filter(|(x, y, new)| **new == old(*x, *y)) {
            new.0 = [0; 4];
        }
    }
    can_blend
}
