//! What the viewer and the flags need to know of a grid's numbers.

use kineograph::Rect;
pub use kineograph::formats::{Cells, Cutting};
use kineograph::glam::UVec2;

/// Recovers a grid from its cells' rectangles. Its count stops at the last rectangle.
pub fn through(rects: &[Rect], picture: UVec2) -> Option<Cells> {
    let size = rects.first()?.size().as_uvec2();
    let corners = || rects.iter().map(|rect| rect.min.as_uvec2());
    let margin = corners().reduce(UVec2::min)?;
    let pitch = |axis: usize| corners().map(|corner| corner[axis] - margin[axis]).filter(|at| *at > 0).min();
    let spacing = UVec2::from([0, 1].map(|axis| pitch(axis).map_or(0, |pitch| pitch - size[axis])));
    let cells = Cells { size, margin, spacing, ..Cells::default() };
    let fitting = fitting(cells, picture);
    let last = (corners().next_back()? - margin) / (size + spacing);
    let count = Some(last.y * fitting.x + last.x + 1).filter(|count| *count < fitting.element_product());
    Some(Cells { count: count.map(|count| count as usize), ..cells })
}

/// How many columns and rows fit in a picture.
pub fn fitting(cells: Cells, picture: UVec2) -> UVec2 {
    (picture.saturating_sub(cells.margin) + cells.spacing) / (cells.size + cells.spacing)
}

/// A warning if the cell size was probably meant as columns and rows. `count` is how many cells it made.
pub fn mistaken_for_count(cells: Cells, count: usize) -> Option<String> {
    let UVec2 { x, y } = cells.size;
    let is_usual_tile = x == y && x >= 8 && x.is_power_of_two();
    // If the size were columns and rows, each cell would have `count` pixels.
    let is_far_too_many = count as u64 >= (8 * cells.size.as_u64vec2().element_product()).max(64);
    (is_far_too_many && !is_usual_tile && cells.size != UVec2::ONE).then(|| {
            format!("--grid {x}x{y} is a size in pixels, and gives {count} cells; for columns and rows, use --grid-count {x}x{y}")
        })
}
