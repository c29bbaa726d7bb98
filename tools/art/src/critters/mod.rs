//! Small fliers that face right. Each function draws one cell of a wingbeat.

mod bee;
mod bird;
mod butterfly;

pub use bee::bee;
pub use bird::bird;
pub use butterfly::butterfly;

use crate::draw::{Canvas, Shape, rgb};
use glam::Affine2;

/// The width and height of a cell.
pub const CELL: usize = 64;

fn eye(canvas: &mut Canvas, body: Affine2, x: f32, y: f32, radius: f32) {
    canvas.fill(&Shape::circle(x, y, radius).placed(body), rgb(0x2a2230));
    let glint = Shape::circle(x - radius * 0.25, y - radius * 0.35, radius * 0.38);
    canvas.fill(&glint.placed(body), rgb(0xffffff));
}
