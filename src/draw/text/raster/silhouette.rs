//! Grows a glyph's silhouette, for an outline or a shadow. It works on the picture, so it suits every kind of font.

use glam::{IVec2, ivec2};
use image::RgbaImage;

use crate::atlas::GlyphPicture;

/// A white picture of all that is within `radius` pixels of the glyph. For pixel art it has hard, square corners.
pub(super) fn grown(glyph: &GlyphPicture, radius: f32, is_pixel_art: bool) -> GlyphPicture {
    let radius = if is_pixel_art { radius.round() } else { radius };
    let reach = radius.ceil() as i32;
    let source = &glyph.image;
    let alpha = |at: IVec2| source.get_pixel_checked(at.x as u32, at.y as u32).map_or(0, |pixel| pixel[3]);
    let side = 2 * reach as u32 + 1;
    let offsets = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| ivec2(x, y)));
    // Each neighbour's coverage by distance alone. The source pixel's alpha is added to it.
    let stamp =
        offsets.map(|offset| if is_pixel_art { 0 } else { ((radius - offset.as_vec2().length()) * 255.0) as i32 });
    let stamp: Vec<i32> = stamp.collect();

    let width = source.width() + side - 1;
    let height = source.height() + side - 1;
    let mut coverage = vec![0_u8; (width * height) as usize];
    for (x, y, pixel) in source.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0) {
        let at = ivec2(x as i32, y as i32);
        if [IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y].iter().all(|&step| alpha(at + step) == 255) && pixel[3] == 255 {
            // The pixels nearer to the edge reach further.
            coverage[((y + reach as u32) * width + x + reach as u32) as usize] = 255;
            continue;
        }
        for (row, gifts) in (y..).zip(stamp.chunks(side as usize)) {
            for (covered, gift) in coverage[(row * width + x) as usize..].iter_mut().zip(gifts) {
                *covered = (*covered).max((gift + i32::from(pixel[3])).clamp(0, 255) as u8);
            }
        }
    }
    let image = RgbaImage::from_fn(width, height, |x, y| [255, 255, 255, coverage[(y * width + x) as usize]].into());
    GlyphPicture { image, corner: glyph.corner - reach as f32, is_colored: false }
}
