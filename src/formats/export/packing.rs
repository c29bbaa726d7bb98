//! Trimming frames, merging those that are alike, and laying them out on one picture.

use std::collections::HashMap;

use glam::UVec2;
use image::RgbaImage;

use crate::sheet::{Frame, MAX_SIDE};

/// Clear pixels between pieces, so that a filter does not mix neighbours.
const GAP: u32 = 1;

/// Where a frame's visible pixels are.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    /// On the page.
    pub corner: UVec2,
    /// In the frame.
    pub offset: UVec2,
    pub size: UVec2,
}

/// The page and each frame's place on it, all enlarged by `scale`; `None` if they fit on no page.
pub(super) fn pack(frames: &[&Frame], scale: u32) -> Option<(RgbaImage, Vec<Placed>)> {
    let mut known: HashMap<RgbaImage, usize> = HashMap::new();
    let mut uses = Vec::new();
    for frame in frames {
        let (offset, piece) = trim(&frame.image);
        let next = known.len();
        uses.push((offset, *known.entry(piece).or_insert(next)));
    }
    let mut pieces: Vec<(RgbaImage, usize)> = known.into_iter().collect();
    pieces.sort_unstable_by_key(|(_, index)| *index);
    let sizes: Vec<UVec2> = pieces.iter().map(|(piece, _)| UVec2::from(piece.dimensions()) * scale).collect();
    let (size, corners) = arrange(&sizes)?;
    let mut page = RgbaImage::new(size.x, size.y);
    for ((piece, _), (corner, size)) in pieces.iter().zip(corners.iter().zip(&sizes)) {
        for (x, y) in (0..size.y).flat_map(|y| (0..size.x).map(move |x| (x, y))) {
            page[(corner.x + x, corner.y + y)] = piece[(x / scale, y / scale)];
        }
    }
    let place =
        |(offset, piece): (UVec2, usize)| Placed { corner: corners[piece], offset: offset * scale, size: sizes[piece] };
    Some((page, uses.into_iter().map(place).collect()))
}

/// The visible part and its corner. Colour that cannot be seen is dropped, so that twins merge.
fn trim(image: &RgbaImage) -> (UVec2, RgbaImage) {
    let (min, max) = bounds(image.enumerate_pixels().filter(|(.., pixel)| pixel[3] != 0).map(|(x, y, _)| (x, y)));
    let piece = RgbaImage::from_fn(max.x - min.x + 1, max.y - min.y + 1, |x, y| match image[(min.x + x, min.y + y)] {
        pixel if pixel[3] == 0 => [0; 4].into(),
        pixel => pixel,
    });
    (min, piece)
}

/// The least and the greatest of some points, or the origin if there are none.
pub(super) fn bounds(points: impl Iterator<Item = (u32, u32)>) -> (UVec2, UVec2) {
    let corners = points.map(|point| (UVec2::from(point), UVec2::from(point)));
    corners.reduce(|(min, max), (point, _)| (min.min(point), max.max(point))).unwrap_or_default()
}

/// Shelves, tallest first, at whichever of several widths gives the smallest and squarest page.
fn arrange(sizes: &[UVec2]) -> Option<(UVec2, Vec<UVec2>)> {
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse((sizes[index].y, sizes[index].x)));
    let shelve = |width: u32| {
        let (mut corners, mut next, mut page) = (vec![UVec2::ZERO; sizes.len()], UVec2::ZERO, UVec2::ZERO);
        for &index in &order {
            if next.x > 0 && next.x + sizes[index].x > width {
                next = UVec2::new(0, page.y + GAP);
            }
            (corners[index], page) = (next, page.max(next + sizes[index]));
            next.x += sizes[index].x + GAP;
            if page.max_element() > MAX_SIDE {
                return None;
            }
        }
        Some((page, corners))
    };
    let side = sizes.iter().map(|size| (size + GAP).as_dvec2().element_product()).sum::<f64>().sqrt();
    let widths = (16..32).map(|twentieths| ((side * f64::from(twentieths) / 20.0) as u32).min(MAX_SIDE));
    widths.filter_map(shelve).min_by_key(|(page, _)| page.element_sum())
}
