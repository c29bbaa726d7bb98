//! Trims frames, merges duplicates, and packs them into one image.

use std::collections::HashMap;

use glam::UVec2;
use image::RgbaImage;

use crate::formats::write::pixels::bounds;
use crate::sheet::{Frame, MAX_SIDE};

/// Transparent pixels between frames, so that texture filtering does not bleed between neighbours.
const PADDING: u32 = 1;

/// Where a frame's visible pixels are.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    /// Their top-left corner on the page.
    pub corner: UVec2,
    /// Their top-left corner in the untrimmed frame.
    pub offset: UVec2,
    pub size: UVec2,
}

/// The page and each frame's placement on it, enlarged by `scale`. `None` if they do not fit on the largest page.
pub(super) fn pack(frames: &[&Frame], scale: u32) -> Option<(RgbaImage, Vec<Placement>)> {
    let mut unique: HashMap<RgbaImage, usize> = HashMap::new();
    let mut references = Vec::new();
    for frame in frames {
        let (offset, trimmed) = trim(&frame.image);
        let next = unique.len();
        references.push((offset, *unique.entry(trimmed).or_insert(next)));
    }
    let mut images: Vec<(RgbaImage, usize)> = unique.into_iter().collect();
    images.sort_unstable_by_key(|(_, index)| *index);
    let sizes: Vec<UVec2> = images.iter().map(|(trimmed, _)| UVec2::from(trimmed.dimensions()) * scale).collect();
    let (size, corners) = arrange(&sizes)?;
    let mut page = RgbaImage::new(size.x, size.y);
    for ((trimmed, _), (corner, size)) in images.iter().zip(corners.iter().zip(&sizes)) {
        for (x, y) in (0..size.y).flat_map(|y| (0..size.x).map(move |x| (x, y))) {
            page[(corner.x + x, corner.y + y)] = trimmed[(x / scale, y / scale)];
        }
    }
    let placement = |(offset, trimmed): (UVec2, usize)| Placement {
        corner: corners[trimmed],
        offset: offset * scale,
        size: sizes[trimmed],
    };
    Some((page, references.into_iter().map(placement).collect()))
}

/// The offset and the pixels of the visible part. The colour of transparent pixels is zeroed, so that frames which
/// look the same are merged.
fn trim(image: &RgbaImage) -> (UVec2, RgbaImage) {
    let (min, max) = bounds(image.enumerate_pixels().filter(|(.., pixel)| pixel[3] != 0).map(|(x, y, _)| (x, y)));
    let trimmed =
        RgbaImage::from_fn(max.x - min.x + 1, max.y - min.y + 1, |x, y| match image[(min.x + x, min.y + y)] {
            pixel if pixel[3] == 0 => [0; 4].into(),
            pixel => pixel,
        });
    (min, trimmed)
}

/// Shelf packing, tallest first, at whichever of several widths gives the smallest and squarest page. Returns the
/// size of the page and the corner of each image.
fn arrange(sizes: &[UVec2]) -> Option<(UVec2, Vec<UVec2>)> {
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse((sizes[index].y, sizes[index].x)));
    let pack_shelves = |width: u32| {
        let (mut corners, mut next, mut page) = (vec![UVec2::ZERO; sizes.len()], UVec2::ZERO, UVec2::ZERO);
        for &index in &order {
            if next.x > 0 && next.x + sizes[index].x > width {
                next = UVec2::new(0, page.y + PADDING);
            }
            (corners[index], page) = (next, page.max(next + sizes[index]));
            next.x += sizes[index].x + PADDING;
            if page.max_element() > MAX_SIDE {
                return None;
            }
        }
        Some((page, corners))
    };
    let side = sizes.iter().map(|size| (size + PADDING).as_dvec2().element_product()).sum::<f64>().sqrt();
    let widths = (16..32).map(|twentieths| ((side * f64::from(twentieths) / 20.0) as u32).min(MAX_SIDE));
    widths.filter_map(pack_shelves).min_by_key(|(page, _)| page.element_sum())
}
