//! A bumblebee.

use super::{CELL, eye};
use crate::draw::{Canvas, Colour, Region, Shape, rgb};
use crate::motion::{place, wave};
use glam::{Affine2, vec2};

const BROWN: Colour = rgb(0x5c4036);

pub fn bee(phase: f32) -> Canvas {
    let mut canvas = Canvas::new(CELL, CELL);
    let body = place(vec2(32.0, 39.0 + 0.8 * wave(phase, 0.1)), -6.0);
    let on = |shape: Shape| Region::of(&shape.placed(body));
    let beat = -38.0 + 34.0 * wave(phase, 0.04);
    wing(&mut canvas, body * place(vec2(2.0, -9.0), beat + 26.0), rgb(0xd3e6f7));

    let legs = [-6.0, 0.0, 6.0].map(|x| Shape::stroke(&[(x, 10.0, 1.0), (x - 0.5, 14.0, 0.9), (x - 3.0, 16.0, 0.9)]));
    let feelers = [(14.0, -19.0), (21.0, -16.0)].map(|(x, y)| {
        Shape::stroke(&[(x * 0.5 + 3.0, -8.0, 0.7), (x - 3.0, y + 3.5, 0.6), (x, y, 0.6)]).and(Shape::circle(x, y, 1.5))
    });
    let sting = Shape::polygon([vec2(-16.0, -2.5), vec2(-24.0, 1.0), vec2(-16.0, 3.5)]);
    canvas.fill(&on(legs.into_iter().chain(feelers).fold(sting, Shape::and)), BROWN);
    canvas.layer(|layer| {
        let outline = on(Shape::ellipse(0.0, 0.0, 18.5, 13.0));
        layer.fill(&outline, rgb(0xffcd38));
        for x in [-11.0, -1.0] {
            layer.tint(&on(Shape::stroke(&[(x + 2.0, -14.0, 2.4), (x - 0.5, 0.0, 2.6), (x + 2.0, 14.0, 2.4)])), BROWN);
        }
        layer.tint(&on(Shape::ellipse(8.0, 3.5, 2.8, 1.9)), rgb(0xff8a5c) * 0.7);
        layer.tint(&on(Shape::stroke(&[(12.0, 3.5, 0.5), (14.2, 4.8, 0.6), (16.5, 3.8, 0.5)])), BROWN);
        layer.shade(&outline.rim(0, -4, 1.2), rgb(0xdca880) * 0.6);
        layer.tint(&outline.rim(0, 2, 0.8), rgb(0xffffff) * 0.25);
    });
    eye(&mut canvas, body, 11.5, -2.5, 2.5);
    wing(&mut canvas, body * place(vec2(-1.0, -9.0), beat), rgb(0xf4faff));
    canvas
}

fn wing(canvas: &mut Canvas, root: Affine2, colour: Colour) {
    let blade = Shape::spline(&[(0.0, 0.0, 0.2), (-6.0, -12.0, 1.0), (-1.0, -21.0, 1.0), (6.0, -13.0, 1.0)]);
    let blade = Region::of(&blade.placed(root));
    canvas.fill(&blade, colour * 0.8);
    canvas.fill(&blade.without(&blade.blurred(1.0)), rgb(0x7fa8cc));
}
