//! A wooden toy in an acorn cap, drawn in parts for a skeleton to move, and the theatre that it plays in.

mod body;
mod head;
mod props;
mod scenery;
mod stage;

pub use scenery::{ball, flag, pole};
pub use stage::stage;

use crate::draw::{Canvas, Colour, Shape, rgb};
use crate::motion::place;
use crate::paint::{CREAM, Pen, SHADOW};
use glam::vec2;
use head::Face;

/// The width and height of a cell of [`parts`].
pub const CELL: usize = 128;

const WOOD: Colour = rgb(0xf3c98e);
const GRAIN: Colour = rgb(0xcf9558);
const TEAL: Colour = rgb(0x2fb3a8);
const BLUE: Colour = rgb(0x4a8fe0);
const GOLD: Colour = rgb(0xf8c440);
const LEAF: Colour = rgb(0x72bf58);

/// Four rows of four: the heads, the torso and arm, the leg and scarf, and things to hold.
pub fn parts() -> Canvas {
    let faces = [Face::Awake, Face::Drowsy, Face::Asleep, Face::Happy];
    let rows = [
        faces.map(|face| cell(64.0, 112.0, |pen| head::head(pen, face))),
        [
            cell(64.0, 112.0, body::torso),
            cell(64.0, 24.0, body::upper_arm),
            cell(64.0, 24.0, body::forearm),
            cell(64.0, 24.0, body::hand),
        ],
        [
            cell(64.0, 24.0, body::thigh),
            cell(64.0, 24.0, body::shin),
            cell(48.0, 48.0, body::shoe),
            cell(120.0, 64.0, body::scarf),
        ],
        [
            cell(64.0, 108.0, props::flower),
            cell(64.0, 108.0, props::wand),
            cell(64.0, 108.0, props::stick),
            cell(64.0, 64.0, props::wheel),
        ],
    ];
    Canvas::stack(&rows.map(|row| Canvas::strip(&row)))
}

/// A part is drawn about the joint that it turns on, which lands at `(x, y)` in its cell.
fn cell(x: f32, y: f32, draw: impl FnOnce(&mut Pen)) -> Canvas {
    let mut canvas = Canvas::new(CELL, CELL);
    draw(&mut Pen { canvas: &mut canvas, frame: place(vec2(x, y), 0.0) });
    canvas
}

/// [`Pen::marked`] with deeper shading, because these parts are large enough to look flat without it.
fn carved(pen: &mut Pen, shape: Shape, colour: Colour, markings: impl FnOnce(&mut Pen)) {
    let part = pen.region(shape.clone());
    pen.marked(shape, colour, |pen| {
        markings(pen);
        pen.canvas.shade(&part.rim(3, -2, 2.2), SHADOW * 0.45);
        pen.canvas.tint(&part.rim(-2, 2, 1.4), CREAM * 0.2);
    });
}

/// A brass pin. It is alike from every side, so it hides which of two parts lies on top.
fn peg(pen: &mut Pen, y: f32, radius: f32) {
    pen.fill(Shape::circle(0.0, y, radius + 1.0), rgb(0x7a4a2a));
    pen.fill(Shape::circle(0.0, y, radius), rgb(0xe8a42c));
    pen.fill(Shape::circle(0.0, y, radius * 0.55), rgb(0xffe89a));
}
