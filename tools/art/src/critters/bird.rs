//! A bluebird.

use super::{CELL, eye};
use crate::draw::{Canvas, Colour, Knot, Region, Shape, rgb};
use crate::motion::{place, wave};
use glam::{Affine2, Vec2, vec2};

#[rustfmt::skip]
const BODY: &[Knot] = &[
    (-17.0, -1.0, 0.4), (-6.0, -5.0, 1.0), (4.0, -7.5, 1.0), (12.0, -12.0, 1.0), (19.5, -7.0, 1.0),
    (18.5, 2.0, 1.0), (10.0, 9.5, 1.0), (-3.0, 9.5, 1.0), (-12.0, 4.5, 1.0),
];

#[rustfmt::skip]
const TAIL: &[Knot] = &[
    (3.0, -2.0, 0.0), (-13.0, -5.0, 0.5), (-11.0, -0.5, 0.0), (-13.0, 3.5, 0.5), (3.0, 3.0, 0.0),
];

/// Drawn raised, from the shoulder at the origin.
#[rustfmt::skip]
const WING: &[Knot] = &[
    (6.0, 0.0, 0.8), (7.0, -10.0, 1.0), (1.0, -19.0, 1.0), (-9.0, -25.0, 0.4), (-7.5, -19.5, 0.0),
    (-12.0, -18.5, 0.6), (-9.0, -14.0, 0.0), (-13.0, -11.5, 0.6), (-9.5, -8.0, 0.0),
    (-11.5, -4.5, 0.6), (-6.0, 0.5, 0.8),
];

pub fn bird(phase: f32) -> Canvas {
    let mut canvas = Canvas::new(CELL, CELL);
    let body = place(vec2(32.0, 33.0 + 2.0 * wave(phase, 0.08)), -4.0) * Affine2::from_scale(Vec2::splat(0.94));
    let on = |shape: Shape| Region::of(&shape.placed(body));
    canvas.layer(|layer| wing(layer, body * place(vec2(4.0, -3.0), 0.0), phase, 0.88, rgb(0x4a8ae0)));
    let tail = place(vec2(-14.0, 0.0), 8.0 * wave(phase, 0.3));
    canvas.fill(&on(Shape::spline(TAIL).placed(tail)), rgb(0x3878cc));
    let beak = Shape::polygon([vec2(18.0, -7.0), vec2(26.0, -3.8), vec2(18.0, -1.5)]);
    canvas.fill(&on(beak), rgb(0xffbe3d));
    canvas.layer(|layer| {
        let outline = on(Shape::spline(BODY));
        layer.fill(&outline, rgb(0x4f9bea));
        layer.tint(&on(Shape::ellipse(0.0, 10.0, 17.0, 7.5)), rgb(0xfff6e8));
        layer.tint(&on(Shape::ellipse(14.0, 5.0, 9.5, 7.5)), rgb(0xffa05c));
        layer.shade(&outline.rim(0, -3, 1.0), rgb(0xb8aec8) * 0.5);
    });
    eye(&mut canvas, body, 14.0, -5.8, 1.9);
    canvas.layer(|layer| wing(layer, body * place(vec2(0.0, -1.0), 0.0), phase, 1.0, rgb(0x72b6f7)));
    canvas
}

fn wing(canvas: &mut Canvas, shoulder: Affine2, phase: f32, size: f32, colour: Colour) {
    // The tip trails the arm, and the wing sweeps back on the way up.
    let flap = |point: Vec2| {
        let out = -point.y / 25.0;
        let lift = wave(phase - 0.07 * out, 0.97);
        vec2(point.x - 4.0 * out * wave(phase, 0.75), point.y * lift + (6.0 - point.x) * 0.3 * wave(phase, 0.77)) * size
    };
    let on = |shape: Shape| Region::of(&shape.warp(flap).placed(shoulder));
    let arm = Shape::stroke(&[(4.0, 0.0, 2.2), (-3.0, 0.3, 2.6), (-9.0, 0.0, 0.8)]).placed(shoulder);
    canvas.fill(&on(Shape::spline(WING)).union(&arm), colour * rgb(0x88a8d8));
    canvas.tint(&on(Shape::ellipse(4.0, -5.0, 9.5, 13.0)), colour);
}
