//! Things to hold, which rise from a grip at the origin.

use super::{BLUE, GOLD, LEAF, WOOD, carved, peg};
use crate::draw::{Shape, rgb};
use crate::motion::place;
use crate::paint::{CREAM, INK, Pen, RED, WHITE, line, star_shape};
use glam::{Vec2, vec2};

pub fn flower(pen: &mut Pen) {
    let leaf = Shape::spline(&[(0.0, 0.0, 0.0), (9.0, -5.5, 1.0), (23.0, 0.0, 0.0), (10.0, 5.0, 1.0)]);
    for (y, degrees) in [(-22.0, -40.0), (-32.0, -142.0)] {
        pen.at(place(vec2(-1.0, y), degrees)).marked(leaf.clone(), LEAF, |pen| {
            pen.tint(line((0.0, 0.0), (17.0, 0.0), 0.5), rgb(0x3f8f5a));
        });
    }
    pen.solid(Shape::stroke(&[(0.0, 13.0, 2.2), (0.0, 0.0, 2.3), (-1.5, -34.0, 2.2), (0.0, -70.0, 2.0)]), LEAF);
    let mut pen = pen.at(place(vec2(0.0, -72.0), 0.0));
    for i in 0..8 {
        let mut pen = pen.at(place(Vec2::ZERO, i as f32 * 45.0));
        pen.marked(Shape::ellipse(0.0, -15.0, 7.0, 10.5), rgb(0xffa4c4), |pen| {
            pen.tint(Shape::ellipse(0.0, -10.0, 2.6, 8.0), CREAM * 0.75);
        });
    }
    carved(&mut pen, Shape::circle(0.0, 0.0, 8.5), GOLD, |pen| {
        for (x, y) in [(-3.0, -2.0), (2.5, -3.0), (3.5, 2.0), (-1.0, 3.0)] {
            pen.tint(Shape::circle(x, y, 0.9), rgb(0xd8881c));
        }
    });
}

pub fn wand(pen: &mut Pen) {
    let top = place(vec2(0.0, -72.0), 0.0);
    pen.at(top).glow(star_shape(5, 24.0, 14.0), 2.5, GOLD * 0.6);
    pen.marked(line((0.0, 12.0), (0.0, -64.0), 2.8), CREAM, |pen| {
        for i in 0..8 {
            let y = 10.0 - i as f32 * 10.0;
            pen.tint(line((-4.0, y + 2.5), (4.0, y - 2.5), 1.8), rgb(0xa070e0));
        }
    });
    let mut pen = pen.at(top);
    pen.marked(star_shape(5, 24.0, 11.5), rgb(0xffdc50), |pen| {
        for i in 0..5 {
            let facet = Shape::polygon([Vec2::ZERO, vec2(0.0, -26.0), vec2(-8.8, -12.1)]);
            pen.at(place(Vec2::ZERO, i as f32 * 72.0)).tint(facet, rgb(0xf4ac28));
        }
    });
    for (x, y, size) in [(24.0, -21.0, 5.5), (-25.0, 11.0, 4.0), (-18.0, -22.0, 3.0)] {
        pen.at(place(vec2(x, y), 0.0)).fill(star_shape(4, size, size * 0.3), CREAM);
    }
}

pub fn stick(pen: &mut Pen) {
    pen.solid(line((0.0, 12.0), (0.0, -64.0), 2.6), WOOD);
    peg(pen, -64.0, 3.6);
}

/// Centred on its hub, and lit from no side, because it spins.
pub fn wheel(pen: &mut Pen) {
    let sail = Shape::polygon([Vec2::ZERO, vec2(17.0, -19.0), vec2(21.0, 0.0)]);
    let curl = Shape::spline(&[(0.0, 0.0, 0.0), (0.0, -36.0, 0.0), (17.0, -20.0, 1.0), (12.0, -7.0, 1.0)]);
    for (shape, paleness) in [(sail, 0.45), (curl, 0.0)] {
        for (i, colour) in [RED, GOLD, LEAF, BLUE].into_iter().enumerate() {
            let part = pen.at(place(Vec2::ZERO, i as f32 * 90.0)).region(shape.clone());
            pen.canvas.fill(&part.grown(), colour.lerp(INK, 0.65) * 0.7);
            pen.canvas.fill(&part, colour.lerp(WHITE, paleness));
        }
    }
    peg(pen, 0.0, 3.6);
}
