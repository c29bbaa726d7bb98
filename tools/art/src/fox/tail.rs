//! The tail, which follows the hips as a travelling wave.

use super::coat::{CREAM, GOLD, RUST};
use super::gait::Torso;
use crate::draw::{Canvas, Knot, Region, Shape, Spine};
use crate::motion::wave;
use glam::vec2;

const LENGTH: f32 = 200.0;

/// Drawn straight, from the root at the origin to the tip on the x axis.
#[rustfmt::skip]
const BRUSH: &[Knot] = &[
    (-12.0, 0.0, 1.0), (0.0, -14.0, 1.0), (28.0, -19.0, 1.0), (60.0, -32.0, 1.0),
    (84.0, -38.0, 1.0), (108.0, -42.0, 0.0), (101.0, -36.5, 0.0),
    (124.0, -36.0, 1.0), (148.0, -33.0, 0.0), (140.0, -29.0, 0.0),
    (172.0, -18.0, 1.0), (204.0, -2.0, 0.0), (188.0, 10.0, 1.0), (170.0, 17.0, 0.0),
    (178.0, 21.0, 0.0), (156.0, 29.0, 1.0), (130.0, 33.0, 0.0),
    (138.0, 39.0, 0.0), (112.0, 40.0, 1.0), (88.0, 36.0, 0.0),
    (94.0, 43.0, 0.0), (62.0, 33.0, 1.0), (30.0, 18.0, 1.0), (0.0, 14.0, 1.0),
];

#[rustfmt::skip]
const TIP: &[Knot] = &[
    (170.0, -40.0, 0.0), (140.0, -29.0, 0.0), (124.0, -27.0, 0.0),
    (135.0, -24.0, 1.0), (144.0, -18.0, 0.0),
    (134.0, -16.5, 1.0), (122.0, -11.0, 0.0), (137.0, -8.0, 1.0), (149.0, -1.0, 0.0),
    (138.0, 2.0, 1.0), (127.0, 9.0, 0.0), (138.0, 11.0, 1.0), (148.0, 16.0, 0.0),
    (134.0, 25.0, 0.0), (146.0, 30.0, 0.0), (160.0, 50.0, 0.0), (220.0, 30.0, 0.0), (220.0, -40.0, 0.0),
];

pub fn outline(torso: &Torso, phase: f32) -> Region {
    pose(torso, phase)(Shape::spline(BRUSH))
}

/// Colours a tail that is already on the canvas.
pub fn markings(canvas: &mut Canvas, torso: &Torso, phase: f32) {
    let bent = pose(torso, phase);
    let ridge = Shape::stroke(&[(14.0, -16.0, 10.0), (50.0, -26.0, 14.0), (110.0, -40.0, 12.0)]);
    canvas.tint(&bent(ridge).blurred(7.0), RUST * 0.65);
    canvas.tint(&bent(Shape::ellipse(96.0, -2.0, 42.0, 14.0)).blurred(8.0), GOLD * 0.5);
    let strands = [(52.0, 6.0, 5.0), (70.0, -14.0, -3.0), (82.0, 18.0, 4.0)].map(|(x, y, drift)| {
        Shape::stroke(&[(x, y, 0.2), (x + 15.0, y + drift * 0.8, 1.3), (x + 31.0, y + drift, 0.2)])
    });
    canvas.tint(&bent(strands.into_iter().collect()), RUST * 0.5);
    canvas.tint(&bent(Shape::spline(TIP)), CREAM);
}

fn pose(torso: &Torso, phase: f32) -> impl Fn(Shape) -> Region {
    let spine = Spine::new(torso.bend(vec2(-10.0, -11.0)), LENGTH, |t| {
        187.0 + 12.0 * t + (13.0 + 20.0 * t) * wave(phase - 0.6 * t, 0.52)
    });
    // The spine points left, which would otherwise turn the drawing upside down.
    move |shape| Region::of(&shape.warp(|point| spine.bend(point * vec2(1.0, -1.0))))
}
