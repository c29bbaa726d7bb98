//! A gold coin. Its faces are alike, so half a turn makes a loop.

use crate::draw::{Canvas, Shape, rgb};
use crate::paint::{WHITE, centred, line, star_shape};
use glam::vec2;
use std::f32::consts::PI;

const RADIUS: f32 = 12.5;

pub fn coin(phase: f32) -> Canvas {
    let (sin, cos) = (phase * PI).sin_cos();
    let width = cos.abs().max(0.06);
    let depth = 2.0 * sin * if phase <= 0.5 { 1.0 } else { -1.0 };
    let turned = |shape: Shape, x: f32| shape.warp(|point| vec2(point.x * width + x, point.y));
    let disc = |radius: f32, x: f32| turned(Shape::circle(0.0, 0.0, radius), x);
    centred(32, 32, |pen| {
        let edge = Shape::rectangle(-depth.abs(), -RADIUS, depth.abs() * 2.0, RADIUS * 2.0);
        pen.solid(edge.and(disc(RADIUS, -depth)).and(disc(RADIUS, depth)), rgb(0xe89c24));
        pen.fill(disc(RADIUS, depth), rgb(0xffdc50));
        pen.fill(disc(9.8, depth), rgb(0xe09420));
        pen.fill(disc(9.2, depth).warp(|point| point + vec2(0.0, 0.6)), rgb(0xf8b830));
        pen.fill(turned(star_shape(5, 7.6, 3.6), depth).warp(|point| point + vec2(0.0, 1.4)), rgb(0xd8881c));
        pen.fill(turned(star_shape(5, 7.6, 3.6), depth).warp(|point| point + vec2(0.0, 0.3)), rgb(0xfff0a0));
        let sweep = -6.0 + 14.0 * sin;
        pen.tint(line((-14.0, sweep + 9.0), (14.0, sweep - 13.0), 1.8), WHITE * 0.3);
    })
}
