//! A line of trees above a hedge, in cool greens that set off an orange animal.

use super::land;
use super::scatter::Scatter;
use crate::draw::{Canvas, Colour, Region, Shape, rgb};
use glam::{Vec2, vec2};
use std::f32::consts::TAU;

const WIDTH: usize = 400;
const HEIGHT: usize = 170;
const BARK: Colour = rgb(0x84806a);

pub fn trees() -> Canvas {
    let mut canvas = Canvas::tile(WIDTH, HEIGHT);
    let mut scatter = Scatter(11);
    fir(&mut canvas, 168.0, 52.0, rgb(0x74b59c));
    fir(&mut canvas, 372.0, 62.0, rgb(0x74b59c));
    broadleaf(&mut canvas, &mut scatter, vec2(292.0, 78.0), vec2(36.0, 31.0), rgb(0x8cc67f));
    fir(&mut canvas, 200.0, 22.0, rgb(0x5ba58b));
    broadleaf(&mut canvas, &mut scatter, vec2(72.0, 54.0), vec2(52.0, 43.0), rgb(0x6fb77a));
    canvas.fill(&land(WIDTH, HEIGHT, 140.0, &[(2, 3.0, 0.3)]), rgb(0x7dbb78));
    for (count, y, colour) in [(6, 140.0, 0x7fbf84), (7, 154.0, 0x62ab70)] {
        for x in scatter.across(WIDTH, count) {
            let size = vec2(scatter.between(26.0, 38.0), scatter.between(15.0, 23.0));
            foliage(&mut canvas, &mut scatter, vec2(x, y), size, rgb(colour));
        }
    }
    canvas
}

fn broadleaf(canvas: &mut Canvas, scatter: &mut Scatter, crown: Vec2, size: Vec2, colour: Colour) {
    let Vec2 { x, y } = crown;
    let girth = size.x * 0.1;
    let fork = y + size.y * 1.35;
    let trunk = Shape::stroke(&[(x, y, girth * 0.6), (x + 1.5, fork, girth), (x, 150.0, girth * 1.4)]);
    let bough =
        Shape::stroke(&[(x + 1.0, fork, girth * 0.6), (x + 13.0, fork - 12.0, girth * 0.5), (x + 20.0, y, 1.5)]);
    canvas.fill(&trunk.and(bough), BARK);
    foliage(canvas, scatter, crown, size, colour);
}

pub fn foliage(canvas: &mut Canvas, scatter: &mut Scatter, at: Vec2, size: Vec2, colour: Colour) {
    let mut clump = |at: Vec2, size: Vec2| {
        let puffs = (0..11).map(|i| {
            let direction = Vec2::from_angle((i as f32 + scatter.between(-0.2, 0.2)) / 11.0 * TAU);
            let centre = at + direction * size * 0.72;
            Shape::circle(centre.x, centre.y, size.element_sum() * scatter.between(0.14, 0.19))
        });
        Region::of(&puffs.fold(Shape::ellipse(at.x, at.y, size.x * 0.8, size.y * 0.8), Shape::and))
    };
    canvas.layer(|layer| {
        layer.fill(&clump(at, size), colour * rgb(0xd8e6f0));
        layer.tint(&clump(at + size * vec2(0.14, -0.24), size * 0.92), colour);
        layer.tint(&clump(at + size * vec2(0.3, -0.48), size * 0.55), rgb(0xdff5a8) * 0.25);
    });
}

fn fir(canvas: &mut Canvas, x: f32, top: f32, colour: Colour) {
    canvas.fill(&Shape::limb(&[(vec2(x, top + 30.0), 2.0), (vec2(x, 150.0), 3.5)]), BARK);
    let step = (128.0 - top) / 4.8;
    for tier in [3.0, 2.0, 1.0, 0.0] {
        let peak = top + tier * step * 0.85;
        let half = step * (0.7 + 0.27 * tier);
        let hem = top + (tier + 1.5) * step;
        let skirt = Region::of(&Shape::spline(&[
            (x, peak, 0.15),
            (x + half, hem, 0.2),
            (x, hem + 4.0, 1.0),
            (x - half, hem, 0.2),
        ]));
        canvas.layer(|layer| {
            layer.fill(&skirt, colour.lerp(rgb(0xdff5c8), 0.05 * (3.0 - tier)));
            layer.shade(&skirt.rim(half as i32 / 2, -1, 0.5), rgb(0xd8e6f0));
        });
    }
}
