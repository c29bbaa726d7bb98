//! The torso and neck, with the tail and the near legs growing out of them.

use super::coat::{self, CREAM, GOLD, ORANGE, RUST, SHADOW, SUNLIGHT};
use super::gait::{self, Leg, Torso};
use super::{legs, tail};
use crate::draw::{Canvas, Knot, Region, Shape};
use crate::motion::wave;
use glam::vec2;

#[rustfmt::skip]
const BELLY: &[Knot] = &[
    (14.0, 30.0, 0.0), (48.0, 23.0, 1.0), (76.0, 22.5, 0.0), (69.0, 26.0, 0.0),
    (84.0, 26.5, 1.0), (100.0, 26.5, 0.0), (92.0, 31.0, 0.0), (120.0, 31.0, 1.0),
    (168.0, 10.0, 0.0), (160.0, 60.0, 1.0), (40.0, 54.0, 1.0),
];

/// Drawn hanging from the throat at the origin to the breastbone at y = 70.
#[rustfmt::skip]
const RUFF: &[Knot] = &[
    (18.0, -14.0, 1.0), (23.0, 6.0, 1.0), (28.0, 20.0, 1.0), (29.0, 37.0, 0.0), (25.0, 32.0, 0.0),
    (25.0, 44.0, 1.0), (20.0, 57.0, 0.0), (17.5, 50.0, 0.0), (12.0, 63.0, 1.0), (0.0, 74.0, 0.0),
    (-10.0, 58.0, 1.0), (-11.0, 30.0, 0.0), (-20.0, 34.0, 0.0), (-19.5, 24.0, 1.0),
    (-17.0, 16.0, 0.0), (-28.0, 19.0, 0.0), (-25.0, 5.0, 1.0), (-16.0, -8.0, 1.0),
];

pub fn draw(canvas: &mut Canvas, torso: &Torso, phase: f32) {
    let bent = |shape: Shape| Region::of(&shape.warp(|point| torso.bend(point)));
    let ruff = ruff(torso, phase);
    let brush = tail::outline(torso, phase);
    let near = [Leg::NearFore, Leg::NearHind].map(|leg| (leg, legs::outline(leg, phase)));
    let dock = brush.within(&bent(Shape::circle(-24.0, -12.0, 36.0)));
    let thigh = near[1].1.within(&bent(Shape::circle(-10.0, 0.0, 40.0)));
    let core = trunk(torso, phase).union(&dock).union(&thigh).filleted(5.0).union(&brush);
    let silhouette = core.union(&ruff);

    canvas.fill(&core, ORANGE);
    tail::markings(canvas, torso, phase);
    canvas.tint(&bent(Shape::spline(BELLY)), CREAM);
    canvas.fill(&ruff, CREAM);
    canvas.shade(&silhouette.rim(1, -11, 3.0), SHADOW * 0.5);
    for (leg, outline) in &near {
        near_leg(canvas, *leg, outline, phase);
    }
    let saddle = Shape::stroke(&[(-20.0, -28.0, 14.0), (56.0, -36.0, 22.0), (140.0, -44.0, 20.0)]);
    canvas.tint(&bent(saddle).blurred(7.0), RUST * 0.65);
    coat::sunlight(canvas, &silhouette.union(&near[0].1).union(&near[1].1));
}

fn trunk(torso: &Torso, phase: f32) -> Region {
    let head = gait::head(phase);
    let on_back = |x, y| torso.bend(vec2(x, y)).extend(1.0).into();
    let on_head = |x, y| head.transform_point2(vec2(x, y)).extend(1.0).into();
    Region::of(&Shape::spline(&[
        on_back(-27.0, 0.0),
        on_back(-12.0, -25.0),
        on_back(26.0, -34.0),
        on_back(68.0, -33.0),
        on_back(112.0, -38.0),
        on_head(-46.0, -6.0),
        on_head(-20.0, -26.0),
        on_head(20.0, 10.0),
        on_head(6.0, 38.0),
        on_back(160.0, 26.0),
        on_back(126.0, 47.0),
        on_back(86.0, 44.0),
        on_back(44.0, 32.0),
        on_back(-4.0, 26.0),
    ]))
}

fn ruff(torso: &Torso, phase: f32) -> Region {
    let throat = gait::head(phase).transform_point2(vec2(-2.0, 30.0));
    let down = (torso.bend(vec2(148.0, 38.0)) - throat) / 70.0;
    let across = -down.normalize().perp();
    // The lower tufts swing a moment after the chest does.
    let sway = 0.04 * wave(phase, 0.85);
    let hung = Shape::spline(RUFF).warp(|point| throat + down * point.y + across * (point.x + sway * point.y));
    Region::of(&hung)
}

fn near_leg(canvas: &mut Canvas, leg: Leg, outline: &Region, phase: f32) {
    let [root, knee, ankle, ..] = leg.joints(phase);
    // A leg has no edge where it leaves the body, and gains one further down.
    let socket = root.lerp(knee, -0.3);
    let socket = Region::of(&Shape::circle(socket.x, socket.y, 34.0)).blurred(7.0);
    canvas.shade(&outline.shifted(0, 2).blurred(2.5).without(&socket), SHADOW * 0.75);
    canvas.layer(|layer| {
        layer.fill(outline, ORANGE);
        legs::stocking(layer, leg, phase);
        layer.shade(&outline.rim(2, -5, 1.6).without(&socket), SHADOW * 0.5);
        // Stockings that cross would merge into one shape without a lit edge between them.
        let shin = outline.rim(-1, 2, 0.7).faded(knee, ankle);
        layer.tint(&shin, SUNLIGHT * 0.14);
        let girth = if leg.is_hind() { 13.0 } else { 7.0 };
        let muscle = Shape::limb(&[(root, girth), (root.lerp(knee, 0.7), girth * 0.7)]);
        layer.tint(&Region::of(&muscle).blurred(6.0).within(&outline.blurred(4.0)), GOLD * 0.3);
    });
}
