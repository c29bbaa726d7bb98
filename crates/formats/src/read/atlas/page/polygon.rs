//! Masks a region with its polygon, since the pixels outside that belong to other regions.

use glam::{DVec2, IVec2, Vec2};
use image::RgbaImage;

use super::region::Region;
use crate::error::Cause;

/// The limit on the rows that an atlas's triangles span in total, which is about a second's work. A page of 4096x4096
/// that is packed with polygons has about a million.
const MAX_SCANLINES: u64 = 1 << 27;

/// How many rows of the region its triangles span in total.
pub(super) fn scanlines(region: &Region) -> u64 {
    let rows =
        |[a, b, c]: &[Vec2; 3]| ((a.y.max(b.y).max(c.y) - a.y.min(b.y).min(c.y)) as u64).min(region.size.y as u64);
    region.triangles.iter().map(rows).sum()
}

pub(super) fn check_scanlines(total: u64) -> Result<(), Cause> {
    if total > MAX_SCANLINES {
        return Err(Cause::past_limit(format!("the polygons' triangles span over {MAX_SCANLINES} rows, the limit")));
    }
    Ok(())
}

/// Clears each pixel whose centre is outside every triangle, if there are any. `corner` is the image's position in
/// the triangles' coordinates.
pub(super) fn mask(image: &mut RgbaImage, corner: IVec2, triangles: &[[Vec2; 3]]) {
    if triangles.is_empty() {
        return;
    }
    let width = image.width() as usize;
    let height = image.height() as usize;
    // A span is stored as its end, at the index of its start, so a triangle takes time per row and not per pixel.
    let mut span_ends = vec![0u16; width * height];
    for triangle in triangles {
        // In these coordinates the centres of pixels are whole numbers.
        let mut points = triangle.map(|point| point.as_dvec2() - corner.as_dvec2() - 0.5);
        points.sort_by(|one, other| one.y.total_cmp(&other.y));
        let [top, middle, bottom] = points;
        if (middle - top).perp_dot(bottom - top) == 0.0 {
            continue;
        }
        for y in top.y.ceil() as usize..((bottom.y.floor() + 1.0) as usize).min(height) {
            let crossing = |from: DVec2, to: DVec2| from.x + (to.x - from.x) * (y as f64 - from.y) / (to.y - from.y);
            let is_upper = (y as f64) < middle.y || middle.y == bottom.y;
            let one = crossing(top, bottom);
            let other = crossing(middle, if is_upper { top } else { bottom });
            let start = one.min(other).ceil() as usize;
            let end = ((one.max(other).floor() + 1.0) as usize).min(width);
            if start < end {
                span_ends[y * width + start] = span_ends[y * width + start].max(end as u16);
            }
        }
    }
    for (row, span_ends) in image.rows_mut().zip(span_ends.chunks(width)) {
        let mut covered_until = 0;
        for (x, (pixel, &end)) in (0..).zip(row.zip(span_ends)) {
            covered_until = end.max(covered_until);
            if x >= covered_until {
                pixel.0 = [0; 4];
            }
        }
    }
}
