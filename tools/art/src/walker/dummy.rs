//! A straw training dummy on a springy post.

use super::{CELL, PIVOT};
use crate::draw::{Canvas, Colour, Shape, rgb};
use crate::motion::place;
use crate::paint::{BARK, CREAM, Pen, RED, ground_shadow, line, pair};
use glam::{Vec2, vec2};

/// The lean in each cell, in degrees clockwise.
pub const WOBBLE: [f32; 6] = [0.0, 19.0, -13.0, 8.0, -4.0, 1.5];

const STRAW: Colour = rgb(0xf5cb55);
const SACK: Colour = rgb(0xecd3a2);
const TWINE: Colour = rgb(0x7a4e34);

pub fn dummy() -> Canvas {
    Canvas::strip(&WOBBLE.map(cell))
}

fn cell(lean: f32) -> Canvas {
    let mut canvas = Canvas::new(CELL, CELL);
    ground_shadow(&mut canvas, PIVOT + vec2(lean * 0.25, 0.0), vec2(15.0, 5.5));
    let mut pen = Pen { canvas: &mut canvas, frame: place(PIVOT, 0.0) };
    pen.canvas.fill(&pen.region(Shape::ellipse(0.0, 0.0, 7.5, 3.2)), rgb(0xb39a66));
    let mut pen = pen.at(place(Vec2::ZERO, lean));
    pen.solid(line((0.0, -2.0), (0.0, -20.0), 2.6), BARK);
    pen.solid(line((-22.0, -32.0), (22.0, -32.0), 1.7), BARK);
    for (x, y, degrees) in [(-10.0, -32.0, 180.0), (10.0, -32.0, 0.0)] {
        sheaf(&mut pen.at(place(vec2(x, y), degrees - lean * 0.5)), 3.0);
    }
    sheaf(&mut pen.at(place(vec2(0.0, -18.0), 90.0 - lean * 0.5)), 6.5);
    let sack = [(0.0, -38.0, 1.0), (10.5, -34.0, 1.0), (11.0, -22.0, 1.0), (6.5, -15.5, 0.6)];
    let mirrored = sack[1..].iter().rev().map(|&(x, y, round)| (-x, y, round));
    pen.marked(Shape::spline(&sack.into_iter().chain(mirrored).collect::<Vec<_>>()), SACK, |pen| {
        for (radius, colour) in [(7.6, RED), (5.1, CREAM), (2.6, RED)] {
            pen.tint(Shape::circle(0.0, -26.0, radius), colour);
        }
        pen.tint(line((-9.0, -16.0), (9.0, -16.0), 1.1), TWINE);
    });
    head(&mut pen.at(place(vec2(0.0, -36.0), lean * 0.7)), lean.abs() > 6.0);
    canvas
}

/// Straw that fans out along the x axis.
fn sheaf(pen: &mut Pen, spread: f32) {
    let stalk = |across: f32, length: f32, radius: f32| {
        Shape::limb(&[(vec2(0.0, across * spread * 0.6), radius), (vec2(length, across * spread * 1.5), 0.3)])
    };
    let stalks = [(-1.0, 7.5), (-0.5, 9.5), (0.0, 8.5), (0.5, 10.0), (1.0, 7.0)];
    pen.marked(stalks.into_iter().map(|(across, length)| stalk(across, length, 2.2)).collect(), STRAW, |pen| {
        pen.tint(stalk(-0.3, 8.0, 0.4).and(stalk(0.3, 8.0, 0.4)), rgb(0xd09a38));
    });
}

fn head(pen: &mut Pen, dazed: bool) {
    sheaf(&mut pen.at(place(vec2(0.0, -14.0), -86.0)), 3.2);
    pen.solid(line((-4.5, -0.5), (4.5, -0.5), 1.5), TWINE);
    pen.marked(Shape::ellipse(0.0, -9.0, 10.0, 8.5), SACK, |pen| {
        let cross = line((2.5, -11.0), (5.7, -7.8), 0.65).and(line((2.5, -7.8), (5.7, -11.0), 0.65));
        let (eye, mouth) = if dazed {
            (cross, Shape::ellipse(0.0, -4.6, 1.5, 1.7))
        } else {
            (Shape::circle(4.0, -9.4, 1.5), Shape::stroke(&[(-3.0, -5.6, 0.5), (0.0, -4.4, 0.6), (3.0, -5.6, 0.5)]))
        };
        pen.tint(pair(Shape::ellipse(6.6, -6.2, 1.8, 1.1)), RED * 0.3);
        pen.tint(pair(eye).and(mouth), rgb(0x54352a));
    });
}
