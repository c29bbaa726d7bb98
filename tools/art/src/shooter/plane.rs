//! The player's plane.

use super::airframe::{STEEL, both, canopy, hull, propeller, row};
use crate::draw::{Canvas, Colour, Shape, rgb};
use crate::motion::place;
use crate::paint::{CREAM, Pen, SHADOW, line};
use glam::{Vec2, vec2};

const YELLOW: Colour = rgb(0xffcd38);
const TEAL: Colour = rgb(0x1fb5b0);

/// Rows that bank left, fly level and bank right. The left wing is the upper one.
pub fn plane() -> Canvas {
    Canvas::stack(&[-1.0, 0.0, 1.0].map(|bank| row(|pen, frame| draw(pen, bank, frame))))
}

fn draw(pen: &mut Pen, bank: f32, frame: usize) {
    // The low wing is further away, so it shrinks.
    let roll = |shape: Shape| {
        shape.warp(|point| {
            let scale = 1.0 / (1.0 + bank * point.y * 0.0065);
            vec2(5.0 + (point.x - 5.0) * scale, point.y * scale * (1.0 - 0.24 * bank.abs()))
        })
    };
    let raised = |height: f32| place(vec2(0.0, bank * height), 0.0);
    let dim = |pen: &mut Pen| {
        if bank != 0.0 {
            let low = pen.region(Shape::rectangle(-30.0, bank * 15.0 - 15.0, 60.0, 30.0));
            pen.canvas.shade(&low, SHADOW * 0.55);
        }
    };

    pen.solid(roll(both(line((10.0, 11.0), (17.0, 11.0), 1.1))), STEEL);
    let tail = hull(&[(-16.0, 0.0, 0.0), (-19.5, 10.0, 1.0), (-24.5, 11.0, 1.0), (-25.5, 3.0, 0.6), (-23.0, 0.0, 0.0)]);
    pen.marked(roll(tail), CREAM, |pen| {
        pen.tint(roll(both(Shape::rectangle(-30.0, 7.5, 20.0, 6.0))), TEAL);
        dim(pen);
    });
    let wing = hull(&[
        (14.0, 0.0, 1.0),
        (13.0, 21.5, 1.0),
        (6.5, 27.5, 1.0),
        (0.0, 23.5, 1.0),
        (-3.5, 8.0, 1.0),
        (-5.0, 0.0, 0.0),
    ]);
    pen.marked(roll(wing), CREAM, |pen| {
        pen.tint(roll(both(Shape::rectangle(-5.0, 22.0, 22.0, 8.0))), YELLOW);
        pen.tint(roll(both(Shape::rectangle(-5.0, 17.0, 22.0, 3.5))), TEAL);
        pen.tint(roll(both(line((0.0, 7.0), (1.5, 15.5), 0.4))), SHADOW);
        dim(pen);
    });
    let body = hull(&[(23.0, 0.0, 1.0), (20.5, 5.5, 1.0), (7.0, 6.8, 1.0), (-12.0, 4.0, 1.0), (-26.0, 0.0, 0.5)]);
    pen.marked(body, YELLOW, |pen| {
        pen.tint(Shape::rectangle(17.0, -8.0, 8.0, 16.0), TEAL);
        pen.tint(Shape::rectangle(-13.0, -8.0, 2.5, 16.0), TEAL);
        pen.at(raised(2.0)).tint(line((9.5, -1.5), (15.0, -1.5), 1.0), CREAM * 0.7);
    });
    let fin = Shape::limb(&[(vec2(-17.0, 0.0), 0.6), (vec2(-24.0, bank * 4.5), 1.4), (vec2(-26.5, 0.0), 0.7)]);
    pen.solid(fin.and(Shape::polygon([vec2(-17.0, 0.0), vec2(-24.0, bank * 4.5), vec2(-26.5, 0.0)])), TEAL);
    canopy(&mut pen.at(raised(2.6)), 1.5, 6.5, 3.7, rgb(0x58b8f0));
    propeller(&mut pen.at(place(Vec2::X * 25.0, 0.0)), 13.0, frame);
    pen.solid(Shape::ellipse(25.0, 0.0, 3.0, 2.2), YELLOW);
}
