//! The outlines of the legs around their bones, and their dark lower parts (stockings).

use super::coat::{self, INK, ORANGE, STOCKING};
use super::gait::{Leg, PAW_RADIUS};
use crate::draw::{Canvas, Knot, Region, Shape, rgb};
use glam::{Affine2, Vec2};

/// Drawn flat on the ground, about the ball of the foot.
#[rustfmt::skip]
const PAW: &[Knot] = &[
    (-7.5, 0.0, 1.0), (-1.0, -7.5, 1.0), (10.0, -7.5, 1.0), (18.5, 1.5, 1.0),
    (14.0, PAW_RADIUS - 0.6, 0.7), (-1.0, PAW_RADIUS - 0.6, 0.7),
];

pub fn outline(leg: Leg, phase: f32) -> Region {
    let [root, knee, ankle, ball, toe] = leg.joints(phase);
    let shape = if leg.is_hind() {
        // Cutting the corner at the knee keeps a folded leg round.
        let bend = knee.lerp(root.midpoint(ankle), 0.14);
        let front = (root - knee).normalize().perp();
        let haunch = root.lerp(knee, 0.4) + front * 2.0;
        let thigh =
            Shape::limb(&[(root.lerp(knee, 0.1), 26.0), (haunch, 27.0), (root.lerp(knee, 0.7), 22.0), (bend, 15.0)]);
        let hamstring = Shape::limb(&[(haunch, 22.0), (knee.lerp(ankle, 0.4), 9.0)]);
        let shank = Shape::limb(&[
            (bend, 15.0),
            (knee.lerp(ankle, 0.7), 8.2),
            (ankle, 8.4),
            (ankle.lerp(ball, 0.5), 6.6),
            (ball, 7.0),
        ]);
        thigh.and(hamstring).and(shank)
    } else {
        Shape::limb(&[(root, 20.0), (knee, 12.5), (knee.lerp(ankle, 0.6), 8.4), (ankle, 7.4), (ball, 6.8)])
    };
    let paw = Shape::spline(PAW);
    Region::of(&shape.and(paw.placed(paw_frame(ball, toe)))).filleted(3.5)
}

/// Darkens the lower part of a leg that is already on the canvas.
pub fn stocking(canvas: &mut Canvas, leg: Leg, phase: f32) {
    let [_, knee, ankle, ball, toe] = leg.joints(phase);
    let (top, full) = if leg.is_hind() { (0.4, 0.85) } else { (0.15, 0.6) };
    let shin = Region::of(&Shape::limb(&[(knee, 20.0), (knee.lerp(ankle, 0.6), 14.0), (ankle, 12.0)]));
    let foot = Shape::limb(&[(ankle, 10.0), (ankle.lerp(ball, 0.4), 10.5), (ball, 13.0), (toe, 13.0)]);
    let sock = shin.faded(knee.lerp(ankle, top), knee.lerp(ankle, full)).union(&foot);
    canvas.tint(&sock, STOCKING);
    let toes = Shape::stroke(&[(10.0, 0.5, 0.3), (12.5, 3.5, 0.7), (12.5, 7.5, 0.7)]).and(Shape::stroke(&[
        (4.0, 1.5, 0.3),
        (6.5, 4.5, 0.7),
        (6.5, 8.0, 0.7),
    ]));
    canvas.tint(&toes.placed(paw_frame(ball, toe)), INK * 0.7);
}

pub fn draw_far(canvas: &mut Canvas, leg: Leg, phase: f32) {
    let outline = outline(leg, phase);
    canvas.fill(&outline, ORANGE);
    stocking(canvas, leg, phase);
    coat::sunlight(canvas, &outline);
    canvas.shade(&outline.grown(), rgb(0xd2b8c8));
}

fn paw_frame(ball: Vec2, toe: Vec2) -> Affine2 {
    let along = (toe - ball).normalize();
    Affine2::from_cols(along, along.perp(), ball)
}
