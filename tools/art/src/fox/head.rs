//! The head, drawn about the middle of the skull.

use super::coat::{self, CREAM, GOLD, INK, ORANGE, RUST, SHADOW, STOCKING, SUNLIGHT};
use super::gait;
use crate::draw::{Canvas, Knot, Region, Shape, rgb};
use crate::motion::{place, wave};
use glam::{Affine2, Vec2, vec2};

#[rustfmt::skip]
const SKULL: &[Knot] = &[
    (-37.0, -10.0, 1.0), (-24.0, -30.0, 1.0), (2.0, -37.0, 1.0), (26.0, -29.0, 1.0),
    (40.0, -11.0, 1.0), (54.0, -3.0, 1.0), (70.0, 0.0, 1.0), (73.0, 10.0, 1.0),
    (62.0, 19.5, 1.0), (44.0, 22.5, 1.0), (31.0, 20.5, 1.0), (23.0, 15.0, 0.0),
    (22.0, 35.0, 0.0), (2.0, 39.5, 1.0),
    (-14.0, 40.0, 1.0), (-28.0, 37.0, 0.0), (-21.0, 32.5, 0.0),
    (-33.0, 31.0, 1.0), (-43.0, 25.0, 0.0), (-33.0, 21.0, 0.0),
    (-42.0, 16.0, 1.0), (-49.0, 8.0, 0.0), (-40.0, 4.0, 1.0),
];

#[rustfmt::skip]
const MASK: &[Knot] = &[
    (84.0, 6.0, 0.0), (60.0, 8.5, 1.0), (40.0, 6.5, 1.0), (22.0, 6.0, 1.0), (4.0, 3.0, 1.0),
    (-18.0, 8.0, 1.0), (-36.0, 10.5, 1.0), (-58.0, 4.0, 0.0), (-50.0, 60.0, 0.0), (84.0, 50.0, 0.0),
];

/// Drawn upright, from its base at the origin.
#[rustfmt::skip]
const EAR: &[Knot] = &[
    (-18.0, 6.0, 1.0), (-19.0, -20.0, 1.0), (-11.0, -43.0, 1.0), (-1.0, -58.0, 0.25),
    (12.0, -41.0, 1.0), (19.0, -18.0, 1.0), (17.0, 6.0, 1.0), (0.0, 12.0, 1.0),
];

#[rustfmt::skip]
const HOLLOW: &[Knot] = &[
    (-9.0, -2.0, 1.0), (-10.0, -22.0, 1.0), (-0.5, -46.0, 0.2), (11.0, -23.0, 1.0),
    (10.0, -3.0, 1.0),
];

#[rustfmt::skip]
const FLUFF: &[Knot] = &[
    (-10.0, 4.0, 0.0), (-8.0, -13.0, 0.0), (-5.0, -9.5, 1.0), (-0.5, -8.0, 0.0),
    (-3.5, -15.0, 1.0), (-4.5, -23.0, 0.0), (-1.0, -19.0, 1.0), (3.5, -17.0, 0.0),
    (0.8, -24.0, 1.0), (0.0, -32.0, 0.0), (4.5, -28.0, 0.0), (0.0, -48.0, 0.0),
    (18.0, -30.0, 0.0), (16.0, 4.0, 0.0),
];

#[rustfmt::skip]
const GAPE: &[Knot] = &[
    (-2.0, -2.0, 0.0), (32.0, 2.0, 0.0), (27.0, 10.0, 1.0), (28.0, 18.0, 0.0), (0.0, 17.0, 0.0),
];

#[rustfmt::skip]
const CHIN: &[Knot] = &[
    (-12.0, 0.0, 0.0), (-0.5, -0.5, 0.0), (5.0, 9.5, 1.0), (16.0, 15.5, 1.0), (31.0, 16.5, 0.7),
    (30.0, 20.5, 1.0), (16.0, 23.0, 1.0), (-20.0, 24.0, 0.0),
];

#[rustfmt::skip]
const NOSE: &[Knot] = &[
    (64.5, 1.0, 0.8), (71.0, -2.5, 1.0), (78.5, 0.5, 1.0), (77.0, 7.5, 1.0), (72.0, 10.5, 0.8),
];

#[rustfmt::skip]
const EYE: &[Knot] = &[
    (10.0, -7.0, 0.8), (13.5, -16.0, 1.0), (21.0, -18.0, 1.0), (27.5, -11.0, 1.0),
    (28.5, -2.0, 0.4), (17.0, -0.5, 1.0),
];

#[rustfmt::skip]
const LASH: &[(f32, f32, f32)] = &[
    (7.0, -7.5, 0.3), (10.2, -10.0, 1.2), (14.2, -16.2, 1.5), (21.0, -18.0, 1.4),
    (27.3, -11.5, 1.0), (29.3, -1.5, 0.5),
];

pub fn draw(canvas: &mut Canvas, phase: f32) {
    let head = gait::head(phase);
    let on = |shape: Shape| Region::of(&shape.placed(head));
    let skull = on(Shape::spline(SKULL));
    let jaw = head * place(vec2(23.0, 15.0), 2.5 * wave(phase, 0.85));

    let fade =
        |region: Region, from: Vec2, to: Vec2| region.faded(head.transform_point2(from), head.transform_point2(to));

    // The back of the head melts into the neck, so neither its shadow nor its highlight go there.
    let shadow = skull.shifted(-3, 5).blurred(2.5);
    canvas.shade(&fade(fade(shadow, Vec2::ZERO, vec2(0.0, 16.0)), vec2(16.0, 0.0), vec2(-8.0, 0.0)), SHADOW * 0.6);
    canvas.layer(|layer| far_ear(layer, head, phase));
    canvas.layer(|layer| mouth(layer, jaw));
    canvas.layer(|layer| {
        layer.fill(&skull, ORANGE);
        layer.tint(&on(Shape::ellipse(-24.0, -24.0, 26.0, 20.0)).blurred(7.0), RUST * 0.65);
        layer.tint(&on(Shape::ellipse(20.0, -14.0, 20.0, 14.0)).blurred(6.0), GOLD * 0.55);
        layer.tint(&on(Shape::spline(MASK)), CREAM);
        layer.tint(&on(Shape::ellipse(4.0, 13.0, 10.0, 5.5)).blurred(3.0), rgb(0xff9c86) * 0.5);
        layer.tint(&fade(skull.rim(-1, 3, 0.7), vec2(0.0, -8.0), vec2(0.0, -20.0)), SUNLIGHT * 0.34);
        face(layer, head);
    });
    let jawline = Shape::stroke(&[(-22.0, 42.0, 2.0), (4.0, 42.5, 4.0), (36.0, 40.0, 4.5), (54.0, 37.0, 3.0)]);
    canvas.shade(&on(jawline).blurred(2.0), SHADOW * 0.25);
    canvas.layer(|layer| near_ear(layer, head, phase));
}

/// Bends an ear back from its base, by more at the tip and a moment behind the head's bob.
fn ear(head: Affine2, base: Vec2, lean: f32, phase: f32) -> impl Fn(Shape) -> Region {
    let flop = -11.0 + 11.0 * wave(phase, 0.36);
    move |shape| {
        let bent = shape.warp(|point| place(base, lean - flop * point.y / 58.0).transform_point2(point));
        Region::of(&bent.placed(head))
    }
}

fn far_ear(canvas: &mut Canvas, head: Affine2, phase: f32) {
    let on = ear(head, vec2(5.0, -22.0), -6.0, phase - 0.05);
    let outline = on(Shape::spline(EAR));
    canvas.fill(&outline, RUST);
    canvas.tint(&on(Shape::circle(0.0, -62.0, 30.0)).blurred(4.0), STOCKING);
    coat::sunlight(canvas, &outline);
}

fn near_ear(canvas: &mut Canvas, head: Affine2, phase: f32) {
    let on = ear(head, vec2(-16.0, -21.0), -27.0, phase);
    let outline = on(Shape::spline(EAR));
    let [low, high] = [vec2(-10.0, -11.0), vec2(-14.0, -22.0)].map(|p| head.transform_point2(p));
    canvas.fill(&outline.faded(low, high), ORANGE.lerp(RUST, 0.35));
    canvas.tint(&on(Shape::circle(-4.0, -62.0, 30.0)).blurred(4.0), STOCKING);
    let hollow = on(Shape::spline(HOLLOW));
    canvas.tint(&hollow, rgb(0xb25848));
    let fluff = on(Shape::spline(FLUFF));
    canvas.tint(&fluff.within(&hollow), rgb(0xffe6cf));
    canvas.tint(&outline.rim(-1, 3, 0.7).faded(low, high), SUNLIGHT * 0.34);
}

/// Drawn about the corner of the mouth.
fn mouth(canvas: &mut Canvas, jaw: Affine2) {
    let on = |knots| Region::of(&Shape::spline(knots).placed(jaw));
    canvas.fill(&on(GAPE), rgb(0x702833));
    let tongue = Shape::stroke(&[(12.0, 13.0, 2.5), (21.0, 15.0, 3.8), (29.0, 15.5, 3.2)]);
    canvas.fill(&tongue.placed(jaw), rgb(0xf57f8a));
    canvas.fill(&on(CHIN), CREAM);
}

fn face(canvas: &mut Canvas, head: Affine2) {
    let on = |shape: Shape| Region::of(&shape.placed(head));
    let white = rgb(0xffffff);
    let smile = Shape::stroke(&[(46.0, 22.6, 0.3), (38.0, 22.2, 0.8), (30.0, 20.0, 1.0), (22.5, 14.5, 0.9)]);
    let dimple = Shape::stroke(&[(18.5, 16.5, 0.3), (21.5, 13.6, 0.9), (25.5, 12.6, 0.3)]);
    canvas.fill(&on(smile.and(dimple)), rgb(0x702833));

    canvas.fill(&on(Shape::spline(NOSE)), rgb(0x52302f));
    canvas.fill(&on(Shape::ellipse(72.3, 0.5, 3.4, 1.5)), white * 0.6);

    let eye = on(Shape::spline(EYE));
    canvas.fill(&eye, white);
    canvas.fill(&on(Shape::ellipse(21.0, -8.6, 7.8, 9.4)).within(&eye), rgb(0x7a3a16));
    canvas.fill(&on(Shape::ellipse(21.4, -3.6, 5.4, 3.6)).blurred(1.2).within(&eye), rgb(0xd98a24));
    canvas.fill(&on(Shape::ellipse(22.2, -9.6, 5.0, 6.6)).within(&eye), INK);
    canvas.fill(&on(Shape::stroke(LASH)), INK);
    canvas.fill(&on(Shape::circle(19.6, -12.4, 2.5).and(Shape::circle(24.6, -5.6, 1.1))), white);
    let brow = Shape::stroke(&[(10.0, -22.5, 0.4), (15.5, -25.6, 1.4), (22.0, -25.2, 0.8)]);
    canvas.fill(&on(brow), rgb(0xb8471c));
}
