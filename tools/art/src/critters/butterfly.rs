//! A butterfly whose wings are nearly white, so that a tint decides their colour.

use super::CELL;
use crate::draw::{Canvas, Knot, Region, Shape, rgb};
use crate::motion::{place, wave};
use glam::{Affine2, Vec2, vec2};

#[rustfmt::skip]
const FOREWING: &[Knot] = &[
    (3.0, 0.0, 0.0), (12.0, -9.0, 1.0), (17.0, -22.0, 1.0), (12.0, -27.0, 1.0),
    (0.0, -23.0, 1.0), (-4.0, -13.0, 1.0), (-1.0, 0.0, 0.0),
];

#[rustfmt::skip]
const HINDWING: &[Knot] = &[
    (1.0, 0.0, 0.0), (-1.0, -13.0, 1.0), (-10.0, -20.0, 1.0), (-18.0, -16.0, 1.0),
    (-19.0, -8.0, 1.0), (-12.0, -2.0, 1.0),
];

pub fn butterfly(phase: f32) -> Canvas {
    let mut canvas = Canvas::new(CELL, CELL);
    let body = place(vec2(32.0, 35.0 + 1.5 * wave(phase, 0.05)), -14.0);
    // Seen from above and to one side, so that the two wings are never edge-on together.
    let lift = wave(phase - 0.03, 0.0);
    let span = |height: f32| body * Affine2::from_scale(vec2(1.0, height));
    canvas.layer(|layer| wing(layer, span(0.9 + 0.1 * lift) * place(Vec2::X, 5.0), 0.06));
    canvas.layer(|layer| wing(layer, span(0.85 * lift), 0.0));

    let trunk = Shape::stroke(&[(-12.0, 1.5, 1.1), (-5.0, 0.6, 2.1), (4.0, 0.0, 2.4)]);
    let feelers = [(20.0, -5.5), (21.5, 1.0)].map(|(x, y)| {
        Shape::stroke(&[(9.0, -0.5, 0.5), (15.0, y * 0.5 - 1.5, 0.45), (x, y, 0.45)]).and(Shape::circle(x, y, 1.0))
    });
    let trunk = feelers.into_iter().fold(trunk.and(Shape::circle(8.5, -0.3, 2.9)), Shape::and);
    canvas.fill(&trunk.placed(body), rgb(0x857889));
    canvas
}

fn wing(canvas: &mut Canvas, span: Affine2, shadow: f32) {
    let on = |shape: Shape| Region::of(&shape.placed(span));
    for (knots, centre, colour) in [(HINDWING, vec2(-6.0, -7.0), 0xf1eff3), (FOREWING, vec2(4.0, -10.0), 0xffffff)] {
        canvas.fill(&on(Shape::spline(knots)), rgb(0xd4cfda));
        canvas.fill(&on(Shape::spline(knots).warp(|point| centre.lerp(point, 0.84))), rgb(colour));
    }
    let spots =
        [(9.0, -19.0, 2.7), (2.5, -16.0, 1.5), (-11.5, -11.5, 2.4)].map(|(x, y, radius)| Shape::circle(x, y, radius));
    canvas.tint(&on(spots.into_iter().collect()), rgb(0xb3acbd));
    canvas.shade(&Shape::circle(32.0, 32.0, 46.0), rgb(0) * shadow);
}
