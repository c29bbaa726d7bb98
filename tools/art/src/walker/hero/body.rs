//! The raccoon from the neck down, apart from the sword arm.

use super::pose::Pose;
use super::{DARK_FUR, FUR, Facing};
use crate::draw::{Colour, Shape, Spine, rgb};
use crate::motion::{place, wave};
use crate::paint::{CREAM, Pen, RED, line};
use glam::{Vec2, vec2};

const TUNIC: Colour = rgb(0x4088dc);
const LEATHER: Colour = rgb(0x8e5636);

pub fn legs(pen: &mut Pen, pose: &Pose) {
    for (foot, side) in pose.feet.into_iter().zip([1.0, -1.0]).rev() {
        let hip = pose.torso.transform_point2(vec2(0.0, -11.0) + pose.sideways(4.2 * side));
        let sole = pose.sideways(4.8 * side) + pose.forward(foot.ahead) - vec2(0.0, foot.lift * 0.8);
        let ankle = sole - vec2(0.0, 3.5);
        pen.solid(Shape::limb(&[(hip, 3.0), (ankle, 2.3)]), DARK_FUR);
        if pose.facing == Facing::Right {
            let boot = [(-2.8, -1.5, 0.5), (2.0, -1.5, 0.5), (5.6, 1.2, 1.0), (5.0, 3.5, 0.5), (-3.0, 3.5, 0.4)];
            let colour = LEATHER.lerp(DARK_FUR, 0.15 - 0.15 * side);
            pen.at(place(ankle, foot.tilt)).solid(Shape::spline(&boot), colour);
        } else {
            pen.solid(Shape::ellipse(sole.x, sole.y - 1.8, 3.6, 3.0), LEATHER);
        }
    }
}

pub fn tunic(pen: &mut Pen, pose: &Pose) {
    let half = if pose.facing == Facing::Right { 8.5 } else { 10.0 };
    let cloth = Shape::spline(&[
        (half - 3.0, -27.0, 0.5),
        (half - 0.8, -18.0, 1.0),
        (half, -9.5, 0.3),
        (0.0, -7.5, 1.0),
        (-half, -9.5, 0.3),
        (0.8 - half, -18.0, 1.0),
        (3.0 - half, -27.0, 0.5),
    ]);
    pen.at(pose.torso).marked(cloth, TUNIC, |pen| {
        pen.tint(Shape::stroke(&[(-11.0, -14.5, 1.4), (0.0, -12.8, 1.4), (11.0, -14.5, 1.4)]), rgb(0x5e3a2a));
        if pose.facing != Facing::Up {
            pen.tint(Shape::circle(pose.forward(7.0).x, -13.0, 2.1), rgb(0xffd24a));
        }
    });
}

/// A sleeve from the shoulder on `side` (1 for the sword's, -1 for the other) to `hand`.
pub fn sleeve(pen: &mut Pen, pose: &Pose, side: f32, hand: Vec2) {
    let shoulder = pose.torso.transform_point2(vec2(0.0, -21.0) + pose.sideways(7.0 * side));
    pen.marked(Shape::limb(&[(shoulder, 2.8), (hand, 2.2)]), FUR, |pen| {
        pen.tint(Shape::circle(shoulder.x, shoulder.y, 5.0), rgb(0x5a9ee8));
    });
}

pub fn paw(pen: &mut Pen, at: Vec2) {
    pen.solid(Shape::circle(at.x, at.y, 2.7), DARK_FUR);
}

pub fn free_arm(pen: &mut Pen, pose: &Pose) {
    let hand = vec2(0.0, -14.5) + pose.sideways(-13.0) + pose.forward(9.0 * pose.free_arm);
    let hand = pose.torso.transform_point2(hand);
    sleeve(pen, pose, -1.0, hand);
    paw(pen, hand);
}

pub fn scarf(pen: &mut Pen, pose: &Pose) {
    let half = if pose.facing == Facing::Right { 6.5 } else { 8.0 };
    let mut cloth = Shape::stroke(&[(-half, -24.5, 2.6), (0.0, -22.6, 2.8), (half, -24.5, 2.6)]);
    if pose.facing == Facing::Down {
        cloth = cloth.and(Shape::spline(&[(-6.0, -22.0, 0.0), (6.0, -22.0, 0.0), (0.5, -17.0, 0.3)]));
    }
    pen.at(pose.torso).solid(cloth, RED);
}

pub fn scarf_ends(pen: &mut Pen, pose: &Pose) {
    let (knot, heading) = match pose.facing {
        Facing::Down => (vec2(7.0, -24.0), 12.0 - 22.0 * pose.wind),
        Facing::Up => (vec2(2.5, -23.0), 62.0 - 14.0 * pose.wind),
        Facing::Right => (vec2(-6.0, -24.0), 150.0 + 34.0 * pose.wind),
    };
    let mut pen = pen.at(pose.torso);
    for (length, splay) in [(11.0, 26.0), (14.5, 0.0)] {
        let flutter = |t: f32| (8.0 + 26.0 * pose.wind) * t * wave(pose.sway - 0.7 * t, splay * 0.01);
        let spine = Spine::new(knot, length, |t| heading + splay + flutter(t));
        let end = Shape::stroke(&[(0.0, 0.0, 1.3), (length * 0.6, 0.0, 2.4), (length, 0.0, 0.6)]);
        pen.solid(end.warp(|point| spine.bend(point)), RED);
    }
    pen.solid(Shape::circle(knot.x, knot.y, 2.2), RED);
}

pub fn tail(pen: &mut Pen, pose: &Pose) {
    let (root, heading, curl) = match pose.facing {
        Facing::Down => (vec2(5.0, -10.0), 18.0, -62.0),
        Facing::Up => (vec2(0.0, -12.0), 170.0, 62.0),
        Facing::Right => (vec2(-6.0, -12.0), 168.0, 55.0),
    };
    let swing = 6.0 + 6.0 * pose.wind;
    let spine = Spine::new(root, 22.0, |t| heading + curl * t + swing * wave(pose.sway - 0.3 * t, 0.1));
    let bent = |shape: Shape| shape.warp(|point| spine.bend(point));
    let brush = Shape::stroke(&[(1.0, 0.0, 2.4), (9.0, 0.0, 4.8), (15.5, 0.0, 4.9), (20.5, 0.0, 2.6)]);
    pen.at(pose.torso).marked(bent(brush), FUR.lerp(CREAM, 0.3), |pen| {
        let rings = [6.0, 12.5].map(|x| Shape::stroke(&[(x, -6.0, 1.6), (x + 1.2, 0.0, 1.6), (x, 6.0, 1.6)]));
        pen.tint(bent(rings.into_iter().fold(line((22.0, -4.0), (22.0, 4.0), 3.6), Shape::and)), DARK_FUR);
    });
}
