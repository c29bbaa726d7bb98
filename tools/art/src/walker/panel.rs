//! A dark panel in a wooden frame.

use crate::draw::{Canvas, Region, Shape, rgb};
use crate::paint::{CREAM, INK};
use glam::{Vec2, vec2};

/// The side of the corner squares that nine-slicing leaves unstretched.
pub const PANEL_CORNER: usize = 16;
const SIZE: usize = 3 * PANEL_CORNER;

pub fn panel() -> Canvas {
    let mut canvas = Canvas::new(SIZE, SIZE);
    let frame = rounded(1.0, 6.0);
    let well = rounded(7.0, 3.0);
    canvas.fill(&rounded(0.0, 7.0), rgb(0x4a2e26));
    canvas.fill(&frame, rgb(0xb97f48));
    canvas.tint(&rounded(3.0, 4.5).without(&rounded(4.0, 4.0)), rgb(0xa66c3c));
    canvas.tint(&frame.without(&frame.shifted(0, 1)), rgb(0xecc088));
    canvas.tint(&frame.without(&frame.shifted(0, -1)), rgb(0x855232));
    canvas.tint(&rounded(6.0, 4.0), rgb(0x5e3a2a));
    canvas.tint(&well, rgb(0x1a1c28));
    canvas.tint(&well.within(&well.shifted(0, 2)), rgb(0x272c3c));
    for Vec2 { x, y } in corners(5.0) {
        canvas.tint(&Shape::circle(x, y + 0.3, 3.0), INK * 0.6);
        canvas.tint(&Shape::circle(x, y, 2.2), rgb(0xf5c04a));
        canvas.tint(&Shape::circle(x - 0.5, y - 0.6, 0.9), CREAM);
    }
    canvas
}

fn corners(inset: f32) -> [Vec2; 4] {
    let far = SIZE as f32 - inset;
    [vec2(inset, inset), vec2(far, inset), vec2(far, far), vec2(inset, far)]
}

fn rounded(inset: f32, radius: f32) -> Region {
    let centres = corners(inset + radius);
    let border = [0, 1, 2, 3, 0].map(|i| (centres[i], radius));
    Region::of(&Shape::limb(&border).and(Shape::polygon(centres)))
}
