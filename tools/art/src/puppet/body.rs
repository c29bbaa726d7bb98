//! The torso and limbs. Two parts that meet end in the same circle, so any bend has a smooth outline.

use super::{BLUE, GOLD, GRAIN, TEAL, WOOD, carved, peg};
use crate::draw::{Knot, Shape, rgb};
use crate::paint::{BARK, CREAM, Pen, RED, SHADOW, line};
use glam::vec2;

// The radii of the joints.
const SHOULDER: f32 = 11.0;
const ELBOW: f32 = 8.0;
const WRIST: f32 = 6.5;
const HIP: f32 = 12.5;
const KNEE: f32 = 9.5;
const ANKLE: f32 = 7.5;

#[rustfmt::skip]
const JACKET: &[Knot] = &[
    (0.0, -86.0, 1.0), (17.0, -78.0, 1.0), (26.0, -50.0, 1.0), (26.0, -20.0, 0.4), (0.0, -17.0, 1.0),
    (-25.0, -19.0, 0.4), (-22.0, -50.0, 1.0), (-17.0, -78.0, 1.0),
];

#[rustfmt::skip]
const SHOE: &[Knot] = &[
    (-9.0, 0.0, 0.6), (8.0, 0.0, 0.6), (15.0, 3.0, 1.0), (28.0, 0.0, 1.0), (38.0, 8.0, 1.0), (35.0, 17.0, 0.3),
    (-11.0, 17.0, 0.3), (-13.0, 9.0, 1.0),
];

pub fn torso(pen: &mut Pen) {
    let seat = [(-22.0, -24.0, 0.0), (23.0, -24.0, 0.0), (20.0, -2.0, 1.0), (0.0, 12.0, 1.0), (-20.0, -2.0, 1.0)];
    carved(pen, Shape::spline(&seat), BLUE, |_| {});
    carved(pen, Shape::spline(JACKET), TEAL, |pen| {
        let front = Shape::stroke(&[(9.0, -84.0, 6.0), (19.0, -54.0, 7.5), (20.0, -18.0, 6.5)]);
        pen.tint(front.clone().warp(|point| point - vec2(2.2, 0.0)), GOLD);
        pen.tint(front, CREAM);
        pen.tint(Shape::stroke(&[(-27.0, -23.0, 4.5), (0.0, -21.0, 4.5), (28.0, -24.0, 4.5)]), BARK);
        pen.canvas.shade(&pen.region(Shape::ellipse(0.0, -78.0, 22.0, 8.0)).blurred(1.5), SHADOW * 0.7);
    });
    for (x, y) in [(16.5, -61.0), (19.0, -49.0), (20.0, -37.0)] {
        pen.solid(Shape::circle(x, y, 2.6), RED);
    }
    pen.marked(Shape::rectangle(13.0, -27.5, 10.0, 10.0), GOLD, |pen| {
        pen.tint(Shape::rectangle(15.5, -25.0, 5.0, 5.0), rgb(0x74492f));
    });
    pen.marked(Shape::stroke(&[(-13.0, -84.0, 5.5), (0.0, -82.0, 6.0), (13.0, -83.0, 5.5)]), RED, |pen| {
        for x in [-8.0, 2.0, 12.0] {
            pen.tint(line((x + 1.5, -90.0), (x - 1.5, -75.0), 1.7), CREAM);
        }
    });
    peg(pen, -70.0, 3.8);
    peg(pen, 0.0, 4.2);
}

pub fn upper_arm(pen: &mut Pen) {
    bone(pen, 48.0, SHOULDER, ELBOW, |_| {});
    // Paler than the jacket, which it spends most of its time in front of.
    carved(pen, Shape::limb(&[(vec2(0.0, 0.0), SHOULDER), (vec2(0.0, 22.0), 10.5)]), rgb(0x5cd0c0), |_| {});
    pen.solid(line((-8.5, 29.5), (8.5, 29.5), 3.2), GOLD);
    peg(pen, 0.0, 3.8);
    peg(pen, 48.0, 3.2);
}

pub fn forearm(pen: &mut Pen) {
    bone(pen, 44.0, ELBOW, WRIST, |_| {});
    peg(pen, 0.0, 3.2);
    peg(pen, 44.0, 2.4);
}

pub fn hand(pen: &mut Pen) {
    carved(pen, Shape::ellipse(0.0, 12.5, 11.0, 11.5), CREAM, |pen| {
        for x in [-3.5, 1.5] {
            pen.tint(Shape::stroke(&[(x, 16.0, 0.3), (x + 0.3, 20.0, 0.7), (x, 24.0, 0.7)]), rgb(0xb49c9c));
        }
    });
    pen.solid(line((7.5, 8.0), (10.5, 13.0), 3.8), CREAM);
    pen.solid(Shape::circle(0.0, 0.0, WRIST), WOOD);
    peg(pen, 0.0, 2.4);
}

pub fn thigh(pen: &mut Pen) {
    bone(pen, 56.0, HIP, KNEE, |_| {});
    carved(pen, Shape::limb(&[(vec2(0.0, 0.0), HIP), (vec2(0.0, 27.0), HIP)]), BLUE, |pen| {
        pen.tint(line((0.0, 9.0), (0.0, 36.0), 0.6), rgb(0x3468b4));
    });
    pen.solid(line((-10.5, 36.0), (10.5, 36.0), 3.6), rgb(0x94c4f4));
    peg(pen, 0.0, 4.2);
    peg(pen, 56.0, 3.6);
}

pub fn shin(pen: &mut Pen) {
    bone(pen, 54.0, KNEE, ANKLE, |pen| {
        pen.tint(Shape::rectangle(-12.0, 24.0, 24.0, 40.0), CREAM);
        for y in [24.0, 32.0, 40.0] {
            pen.tint(Shape::stroke(&[(-11.0, y - 1.0, 2.0), (0.0, y + 0.6, 2.0), (11.0, y - 1.0, 2.0)]), RED);
        }
    });
    peg(pen, 0.0, 3.6);
    peg(pen, 54.0, 2.8);
}

pub fn shoe(pen: &mut Pen) {
    carved(pen, Shape::spline(SHOE), RED, |pen| {
        pen.tint(Shape::stroke(&[(24.0, 4.4, 0.6), (29.0, 3.8, 1.5), (33.5, 6.5, 0.6)]), CREAM * 0.7);
        pen.tint(line((13.0, 1.0), (10.0, 17.0), 1.8), GOLD);
    });
    // The outline adds a pixel, which brings the sole to 20 below the ankle.
    pen.solid(line((-11.0, 16.8), (35.5, 16.8), 2.2), rgb(0xe4b478));
    pen.solid(Shape::circle(0.0, 0.0, ANKLE), WOOD);
    peg(pen, 0.0, 2.8);
}

/// Runs left from the end that is tied.
pub fn scarf(pen: &mut Pen) {
    let tassel = |i: i32| Shape::limb(&[(vec2(-98.0, i as f32 * 4.0), 1.7), (vec2(-110.0, i as f32 * 4.5), 1.0)]);
    pen.solid((-2..=2).map(tassel).collect(), GOLD);
    let edge = [(-99.0, 10.0, 0.0), (-40.0, 10.0, 0.0), (-6.0, 7.0, 0.3)];
    let knots: Vec<_> = edge.into_iter().chain(edge.into_iter().rev().map(|(x, y, round)| (x, -y, round))).collect();
    pen.marked(Shape::spline(&knots).and(Shape::ellipse(-6.0, 0.0, 5.0, 7.0)), RED, |pen| {
        for i in 0..5 {
            pen.tint(Shape::rectangle(-93.0 + i as f32 * 17.0, -12.0, 6.0, 24.0), CREAM);
        }
        let fold = Shape::stroke(&[(-6.0, 0.0, 1.2), (-20.0, 1.5, 0.9), (-38.0, 2.0, 0.2)]);
        pen.canvas.shade(&pen.region(fold), SHADOW * 0.8);
    });
}

/// A turned length of wood that hangs from the origin, with a ball at each end.
fn bone(pen: &mut Pen, length: f32, top: f32, bottom: f32, markings: impl FnOnce(&mut Pen)) {
    let shaft = Shape::limb(&[(vec2(0.0, 0.0), top - 0.5), (vec2(0.0, length), bottom - 0.8)]);
    carved(pen, shaft, WOOD, |pen| {
        for (x, from, to) in [(-2.5, 0.25, 0.7), (2.5, 0.4, 0.85)] {
            let points = [(x, length * from, 0.2), (x + 1.0, length * (from + to) / 2.0, 0.6), (x, length * to, 0.2)];
            pen.tint(Shape::stroke(&points), GRAIN * 0.8);
        }
        markings(pen);
    });
    pen.solid(Shape::circle(0.0, 0.0, top), WOOD);
    pen.solid(Shape::circle(0.0, length, bottom), WOOD);
}
