//! Finds the visible part of an image.

use glam::IVec2;
use image::RgbaImage;

/// The corners of the smallest rectangle that holds every pixel that is not transparent.
#[doc(hidden)]
pub fn visible_bounds(image: &RgbaImage) -> Option<(IVec2, IVec2)> {
    let shows = |pixel: &[u8; 4]| pixel[3] != 0;
    let rows = image.as_raw().as_chunks().0.chunks(image.width().max(1) as usize);
    let spans = rows.zip(0..).filter_map(|(row, y)| {
        let first = row.iter().position(shows)?;
        let last = row.iter().rposition(shows)?;
        Some((IVec2::new(first as i32, y), IVec2::new(last as i32 + 1, y + 1)))
    });
    spans.reduce(|(min, max), (row_min, row_max)| (min.min(row_min), max.max(row_max)))
}
