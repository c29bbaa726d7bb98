//! Grass and flowers on both sides of a sandy path, whose middle is row 50.

use super::land;
use super::scatter::Scatter;
use crate::draw::{Canvas, Colour, Shape, rgb};
use glam::{Vec2, vec2};
use std::f32::consts::TAU;

const WIDTH: usize = 800;
const HEIGHT: usize = 130;
const GRASS: Colour = rgb(0x93cc62);
const STEM: Colour = rgb(0x529e4c);
pub const PETALS: [Colour; 4] = [rgb(0xfffaf0), rgb(0xffdb58), rgb(0xfffaf0), rgb(0xf9a8c4)];

pub fn ground() -> Canvas {
    let mut canvas = Canvas::tile(WIDTH, HEIGHT);
    let mut scatter = Scatter(3);
    verge(&mut canvas, &mut scatter, 12.0, rgb(0xa3d46e));
    for (i, x) in scatter.across(WIDTH, 18).into_iter().enumerate() {
        flower(&mut canvas, vec2(x, scatter.between(11.0, 21.0)), 1.5, PETALS[i % 4]);
    }
    path(&mut canvas, &mut scatter);
    verge(&mut canvas, &mut scatter, 73.0, GRASS);
    for x in scatter.across(WIDTH, 26) {
        let root = vec2(x, scatter.between(86.0, 102.0));
        canvas.fill(&tuft(&mut scatter, root, 11.0), rgb(0x78ba56));
    }
    verge(&mut canvas, &mut scatter, 108.0, rgb(0x80c05a));
    for x in scatter.across(WIDTH, 16) {
        let root = vec2(x, scatter.between(120.0, 132.0));
        canvas.fill(&tuft(&mut scatter, root, 17.0), rgb(0x63ab50));
    }
    for (i, x) in scatter.across(WIDTH, 20).into_iter().enumerate() {
        let y = scatter.between(80.0, 114.0);
        flower(&mut canvas, vec2(x, y), y * 0.027, PETALS[i % 4]);
    }
    canvas
}

fn path(canvas: &mut Canvas, scatter: &mut Scatter) {
    let swells = [(3, 1.6, 0.2), (8, 1.0, 0.6), (19, 0.5, 0.0)];
    canvas.fill(&land(WIDTH, HEIGHT, 31.0, &swells), rgb(0xd8c08a));
    canvas.fill(&land(WIDTH, HEIGHT, 34.5, &swells), rgb(0xecd8a4));
    for (i, x) in scatter.across(WIDTH, 22).into_iter().enumerate() {
        let streak = Shape::ellipse(x, scatter.between(40.0, 66.0), scatter.between(10.0, 26.0), 1.5);
        canvas.fill(&streak, rgb([0xe2cb96, 0xf4e4b8][i % 2]));
    }
    for x in scatter.across(WIDTH, 15) {
        let y = scatter.between(39.0, 64.0);
        let size = scatter.between(1.8, 3.8);
        canvas.fill(&Shape::ellipse(x - 0.8, y + 1.0, size * 1.2, size * 0.6), rgb(0xc9b180));
        canvas.fill(&Shape::ellipse(x, y, size, size * 0.62), rgb(0xf8eed6));
    }
}

/// Grass from about `level` down, with a ragged top.
fn verge(canvas: &mut Canvas, scatter: &mut Scatter, level: f32, colour: Colour) {
    canvas.fill(&land(WIDTH, HEIGHT, level, &[(4, 1.5, level * 0.1), (9, 1.0, 0.3)]), colour);
    for x in scatter.across(WIDTH, 56) {
        canvas.fill(&tuft(scatter, vec2(x, level + 3.0), 12.0), colour);
    }
}

pub fn tuft(scatter: &mut Scatter, root: Vec2, height: f32) -> Shape {
    let height = height * scatter.between(0.6, 1.0);
    let blades = [-1.0, 0.0, 1.0_f32].map(|side| {
        let lean = (side * 0.5 + scatter.between(-0.15, 0.15)) * height;
        let x = root.x + side * 2.0;
        let rise = height * (1.0 - 0.25 * side.abs());
        Shape::stroke(&[(x, root.y, 1.6), (x + lean * 0.3, root.y - rise * 0.55, 1.2), (x + lean, root.y - rise, 0.2)])
    });
    blades.into_iter().collect()
}

pub fn flower(canvas: &mut Canvas, at: Vec2, size: f32, colour: Colour) {
    let Vec2 { x, y } = at;
    let stem = Shape::stroke(&[(x, y, 0.6), (x - size * 0.5, y + size * 3.0, 0.7), (x, y + size * 5.5, 0.5)]);
    canvas.fill(&stem, STEM);
    let petals = (0..5).map(|i| {
        let centre = at + Vec2::from_angle(x + i as f32 / 5.0 * TAU) * size * 1.25;
        Shape::circle(centre.x, centre.y, size * 0.85)
    });
    canvas.fill(&petals.collect::<Shape>(), colour);
    canvas.fill(&Shape::circle(x, y, size * 0.7), rgb(0xf5a623));
}
