//! A lawn with little contrast, so that its repeats are hard to spot.

use crate::draw::{Canvas, Region, Shape, rgb};
use crate::meadow::{PETALS, Scatter, flower, tuft};
use glam::{Vec2, vec2};

const SIZE: usize = 256;

pub fn grass() -> Canvas {
    let mut canvas = Canvas::carpet(SIZE, SIZE);
    let mut scatter = Scatter(8);
    let side = SIZE as f32;
    let square = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| corner * side);
    canvas.fill(&Shape::polygon(square), rgb(0x8fc962));
    for (i, at) in scatter.spread(side, 22).into_iter().enumerate() {
        let patch = Shape::ellipse(at.x, at.y, scatter.between(16.0, 30.0), scatter.between(9.0, 15.0));
        canvas.fill(&Region::of(&patch).blurred(6.0), rgb([0x9bd06a, 0x84c25e][i % 2]) * 0.5);
    }
    for (i, at) in scatter.spread(side, 90).into_iter().enumerate() {
        let blades = [0.0, 3.0].map(|x| {
            let tip = vec2(x * 1.6 - 1.0, -scatter.between(2.5, 4.5));
            Shape::limb(&[(at + vec2(x, 0.0), 0.8), (at + tip, 0.3)])
        });
        canvas.fill(&blades.into_iter().collect::<Shape>(), rgb([0xa3d671, 0x80be5a][i % 2]));
    }
    for (i, at) in scatter.spread(side, 18).into_iter().enumerate() {
        canvas.fill(&tuft(&mut scatter, at, 9.0), rgb(0x78b856));
        if i % 3 == 0 {
            flower(&mut canvas, at + vec2(7.0, -6.0), 1.4, PETALS[i / 3 % 4]);
        }
    }
    canvas
}
