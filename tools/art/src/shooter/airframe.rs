//! The parts that aircraft share.

use crate::draw::{Canvas, Colour, Knot, Shape, rgb};
use crate::paint::{Pen, WHITE, centred, line};
use glam::vec2;

/// The cells in an aircraft's loop.
pub const FRAMES: usize = 4;
const CELL: usize = 64;

pub const STEEL: Colour = rgb(0x565068);

/// One loop. `draw` takes the number of the frame.
pub fn row(draw: impl Fn(&mut Pen, usize)) -> Canvas {
    let cells: Vec<_> = (0..FRAMES).map(|frame| centred(CELL, CELL, |pen| draw(pen, frame))).collect();
    Canvas::strip(&cells)
}

/// A shape on both sides of the line of flight.
pub fn both(shape: Shape) -> Shape {
    shape.clone().warp(|point| point * vec2(1.0, -1.0)).and(shape)
}

/// A symmetrical outline from one half, which starts and ends on the line of flight.
pub fn hull(half: &[Knot]) -> Shape {
    let back = half[1..half.len() - 1].iter().rev().map(|&(x, y, roundness)| (x, -y, roundness));
    Shape::spline(&half.iter().copied().chain(back).collect::<Vec<_>>())
}

pub fn canopy(pen: &mut Pen, x: f32, length: f32, width: f32, glass: Colour) {
    pen.marked(Shape::ellipse(x, 0.0, length, width), glass, |pen| {
        pen.tint(line((x - length * 0.3, -width * 0.4), (x + length * 0.4, -width * 0.3), width * 0.22), WHITE * 0.85);
    });
}

/// Seen edge on, with its hub at the origin. One blade is brighter, so that no two frames match.
pub fn propeller(pen: &mut Pen, radius: f32, frame: usize) {
    pen.fill(Shape::ellipse(0.0, 0.0, 2.0, radius), WHITE * 0.3);
    let reach = radius * [0.98, 0.45, -0.9, -0.4][frame];
    for (side, strength) in [(1.0, 0.95), (-1.0, 0.6)] {
        pen.fill(Shape::ellipse(0.0, side * reach * 0.55, 1.3, reach.abs() * 0.45), WHITE * strength);
    }
}
