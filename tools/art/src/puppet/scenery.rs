//! The flag, its pole and the ball.

use super::{BLUE, GOLD, GRAIN, TEAL, WOOD, carved};
use crate::draw::{Canvas, Shape, rgb};
use crate::motion::place;
use crate::paint::{CREAM, Pen, RED, SHADOW, WHITE, centred, line, star_shape};
use glam::{Vec2, vec2};
use std::f32::consts::{PI, TAU};

/// Flat and unshaded, because a mesh supplies the waves. The pole is on the left.
pub fn flag() -> Canvas {
    centred(200, 128, |pen| {
        let cloth = pen.region(Shape::rectangle(-96.0, -60.0, 192.0, 120.0));
        pen.canvas.fill(&cloth, TEAL);
        for (half, colour) in [(46.0, CREAM), (36.0, RED), (22.0, CREAM), (12.0, GOLD)] {
            pen.tint(Shape::rectangle(-96.0, -half, 192.0, half * 2.0), colour);
        }
        pen.tint(Shape::rectangle(-96.0, -60.0, 10.0, 120.0), rgb(0xecd3a2));
        for y in [-50.0, 0.0, 50.0] {
            pen.tint(Shape::circle(-91.0, y, 2.2), rgb(0x7a4a2a));
        }
        pen.solid(Shape::circle(0.0, 0.0, 40.0), GOLD);
        pen.fill(Shape::circle(0.0, 0.0, 35.5), rgb(0x34509c));
        acorn(&mut pen.at(place(vec2(0.0, 1.0), 14.0)));
        pen.canvas.shade(&cloth.without(&pen.region(Shape::rectangle(-94.0, -58.0, 188.0, 116.0))), SHADOW);
    })
}

fn acorn(pen: &mut Pen) {
    let nut = [(-16.0, -6.0, 0.0), (16.0, -6.0, 0.0), (13.0, 15.0, 1.0), (0.0, 26.0, 0.2), (-13.0, 15.0, 1.0)];
    carved(pen, Shape::spline(&nut), WOOD, |pen| pen.tint(line((9.0, 4.0), (7.0, 13.0), 1.6), CREAM));
    pen.solid(Shape::stroke(&[(0.0, -17.0, 2.6), (0.5, -24.0, 2.0), (4.0, -28.0, 2.2)]), GRAIN);
    let cap = [(-20.0, -2.0, 0.6), (-14.0, -15.0, 1.0), (14.0, -15.0, 1.0), (20.0, -2.0, 0.6)];
    carved(pen, Shape::spline(&cap), rgb(0xc4884a), |pen| {
        for i in -3..=3 {
            let x = i as f32 * 8.0;
            let lattice = line((x - 9.0, 2.0), (x + 9.0, -22.0), 0.5).and(line((x + 9.0, 2.0), (x - 9.0, -22.0), 0.5));
            pen.tint(lattice, rgb(0x7f4e2c));
        }
    });
}

pub fn pole() -> Canvas {
    let mut canvas = Canvas::new(48, 400);
    let pen = &mut Pen { canvas: &mut canvas, frame: place(vec2(24.0, 392.0), 0.0) };
    carved(pen, line((0.0, -20.0), (0.0, -372.0), 4.5), WOOD, |pen| {
        for i in 0..9 {
            let x = [-1.2, 1.4][i % 2];
            let y = -44.0 - i as f32 * 35.0;
            pen.tint(Shape::stroke(&[(x, y, 0.2), (x + 0.6, y - 13.0, 0.6), (x, y - 26.0, 0.2)]), GRAIN);
        }
    });
    pen.solid(line((-4.5, -366.0), (4.5, -366.0), 2.5), RED);
    carved(pen, Shape::circle(0.0, -377.0, 9.5), GOLD, |pen| pen.tint(Shape::circle(3.0, -380.5, 2.4), CREAM));
    let bell = [(-5.5, -30.0, 0.0), (5.5, -30.0, 0.0), (9.0, -16.0, 1.0), (17.0, -6.0, 0.0)];
    let bell: Vec<_> = bell.into_iter().chain([(-17.0, -6.0, 0.0), (-9.0, -16.0, 1.0)]).collect();
    carved(pen, Shape::spline(&bell), RED, |_| {});
    pen.solid(line((-5.0, -30.0), (5.0, -30.0), 2.6), GOLD);
    pen.solid(line((-16.5, -4.2), (16.5, -4.2), 3.2), GOLD);
    canvas
}

pub fn ball() -> Canvas {
    // The outline adds the last pixel.
    const RADIUS: f32 = 57.0;
    let axis = vec2(14.0, -24.0);
    // Seams leave the axis straight and then curl away from the middle, as meridians do.
    let seam = |turn: f32, t: f32| {
        let rim = Vec2::from_angle(turn * TAU + 0.1) * (RADIUS + 2.0);
        axis.lerp(rim, t) + (rim - axis).normalize().perp() * (t * PI).sin() * rim.perp_dot(axis) / RADIUS * 0.42
    };
    centred(128, 128, |pen| {
        let skin = Shape::circle(0.0, 0.0, RADIUS);
        let whole = pen.region(skin.clone());
        pen.marked(skin, CREAM, |pen| {
            for (i, colour) in [RED, GOLD, TEAL, BLUE].into_iter().enumerate() {
                let from = i as f32 / 4.0;
                let to = (i as f32 + 0.58) / 4.0;
                let steps = || (0..=24).map(|step| step as f32 / 24.0);
                let out = steps().map(|t| seam(from, t));
                let round = steps().map(|t| seam(from + (to - from) * t, 1.0));
                pen.tint(Shape::polygon(out.chain(round).chain(steps().map(|t| seam(to, 1.0 - t)))), colour);
            }
            let mut cap = pen.at(place(axis, 30.0));
            cap.solid(Shape::ellipse(0.0, 0.0, 11.0, 9.8), CREAM);
            cap.tint(star_shape(5, 7.0, 3.2), RED);
            pen.canvas.shade(&whole.rim(5, -12, 6.0), SHADOW * 0.75);
            let shine = pen.region(Shape::stroke(&[(-40.0, -22.0, 1.5), (-30.0, -35.0, 4.0), (-15.0, -44.0, 1.5)]));
            pen.canvas.tint(&shine.blurred(0.9), WHITE * 0.6);
        });
    })
}
