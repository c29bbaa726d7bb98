//! An apple tree and a berry bush, in greens that are darker than the lawn.

use crate::draw::{Canvas, Colour, Knot, Region, Shape, rgb};
use crate::meadow::{Scatter, foliage};
use crate::motion::place;
use crate::paint::{BARK, CREAM, Pen, RED, SHADOW, ground_shadow};
use glam::{Vec2, vec2};

#[rustfmt::skip]
const TRUNK: &[Knot] = &[
    (-20.0, -70.0, 0.0), (-11.0, -44.0, 1.0), (-11.5, -16.0, 1.0), (-21.0, -2.0, 0.4), (-9.0, -2.0, 0.5),
    (-2.0, 3.0, 0.6), (7.0, -2.0, 0.5), (20.0, -1.0, 0.4), (11.5, -16.0, 1.0), (11.0, -42.0, 1.0), (22.0, -70.0, 0.0),
];

pub fn tree() -> Canvas {
    let mut canvas = Canvas::new(160, 192);
    let base = vec2(80.0, 176.0);
    ground_shadow(&mut canvas, base - vec2(0.0, 5.0), vec2(52.0, 13.0));
    Pen { canvas: &mut canvas, frame: place(base, 0.0) }.marked(Shape::spline(TRUNK), BARK, |pen| {
        for (x, y, drift) in [(-6.0, -24.0, -3.0), (5.0, -22.0, 3.0), (-2.0, -44.0, 0.0)] {
            let furrow = Shape::stroke(&[(x, y, 0.3), (x + drift * 0.2, y + 8.0, 0.9), (x + drift, y + 17.0, 0.3)]);
            pen.tint(furrow, rgb(0x74492f));
        }
        pen.tint(Shape::ellipse(4.0, -30.0, 3.4, 4.6), rgb(0xb07e52));
        pen.tint(Shape::ellipse(4.0, -30.0, 2.0, 3.2), rgb(0x54352a));
        pen.canvas.shade(&pen.region(Shape::ellipse(0.0, -56.0, 30.0, 19.0)).blurred(2.0), SHADOW);
    });
    let clumps = [
        (80.0, 104.0, 42.0, 0x3f8f5a),
        (44.0, 99.0, 33.0, 0x489a5c),
        (116.0, 98.0, 33.0, 0x489a5c),
        (48.0, 62.0, 34.0, 0x54a660),
        (112.0, 61.0, 34.0, 0x54a660),
        (80.0, 78.0, 38.0, 0x58aa62),
        (79.0, 42.0, 37.0, 0x66b667),
    ];
    crown(&mut canvas, Scatter(5), &clumps);
    for at in [(38.0, 70.0), (100.0, 54.0), (66.0, 90.0), (122.0, 78.0), (102.0, 112.0), (36.0, 108.0), (64.0, 36.0)] {
        fruit(&mut canvas, at.into(), 3.8, RED);
    }
    canvas
}

pub fn bush() -> Canvas {
    let mut canvas = Canvas::new(64, 64);
    ground_shadow(&mut canvas, vec2(32.0, 50.0), vec2(25.0, 7.0));
    let clumps = [
        (32.0, 42.0, 14.0, 0x3f8f5a),
        (20.0, 39.0, 14.0, 0x4c9e5e),
        (44.0, 39.0, 14.0, 0x4c9e5e),
        (32.0, 29.0, 17.0, 0x5eb064),
    ];
    crown(&mut canvas, Scatter(2), &clumps);
    for at in [(17.0, 38.0), (27.0, 26.0), (40.0, 32.0), (31.0, 44.0), (48.0, 42.0)] {
        fruit(&mut canvas, at.into(), 2.3, rgb(0xffb3cc));
    }
    canvas
}

/// Each clump is `(x, y, radius, colour)`, and shades the ones before it.
fn crown(canvas: &mut Canvas, mut scatter: Scatter, clumps: &[(f32, f32, f32, u32)]) {
    canvas.layer(|layer| {
        for &(x, y, radius, colour) in clumps {
            let size = vec2(radius, radius * 0.78);
            let below = Region::of(&Shape::ellipse(x, y + radius * 0.16, size.x, size.y));
            layer.shade(&below.blurred(radius * 0.07), rgb(0xb8ccd8) * 0.7);
            foliage(layer, &mut scatter, vec2(x, y), size, rgb(colour));
        }
        layer.outline(rgb(0x24523c) * 0.7);
    });
}

fn fruit(canvas: &mut Canvas, Vec2 { x, y }: Vec2, radius: f32, colour: Colour) {
    canvas.shade(&Shape::circle(x, y + radius * 0.4, radius * 1.1), SHADOW * 0.7);
    canvas.fill(&Shape::circle(x, y, radius), colour);
    canvas.fill(&Shape::circle(x + radius * 0.3, y - radius * 0.35, radius * 0.3), CREAM * 0.75);
}
