//! A baby whale with feathered wings.

use crate::draw::{Canvas, Colour, Shape, rgb};
use crate::motion::{place, wave};
use crate::paint::{CREAM, INK, Pen, WHITE, centred, line, pair, star_shape};
use glam::{Affine2, Vec2, vec2};

const SKIN: Colour = rgb(0x6cc4f4);
const FIN: Colour = rgb(0x52a8e8);

pub fn flier(phase: f32) -> Canvas {
    centred(96, 96, |pen| {
        // The downstroke lifts the body.
        let pen = &mut pen.at(place(vec2(1.0, 2.0 + 1.6 * wave(phase, 0.08)), 2.0 * wave(phase, 0.85)));
        wing(&mut pen.at(place(vec2(2.0, -13.0), 16.0)), phase - 0.03, 0.85, rgb(0xd0ccf0));
        let swish = wave(phase, 0.3);
        let fluke = |side: f32| {
            let knots = [(3.0, 0.0, 0.5), (-1.0, 7.5, 1.0), (-11.0, 11.0, 0.1), (-9.0, 4.0, 1.0), (-5.0, 0.0, 0.0)];
            Shape::spline(&knots).warp(|point| point * vec2(1.0, side))
        };
        let tail = place(vec2(-27.0, -1.5 + swish * 2.4), 10.0 - 16.0 * wave(phase, 0.42));
        pen.at(tail).solid(fluke(1.0).and(fluke(-1.0)), FIN);
        body(pen, swish);
        face(pen);
        spout(&mut pen.at(place(vec2(20.0, -17.5), 20.0 + 6.0 * wave(phase, 0.3))), phase);
        let flipper = Shape::spline(&[(3.0, -1.0, 1.0), (0.0, 6.0, 1.0), (-8.0, 9.0, 0.4), (-4.0, 0.0, 1.0)]);
        pen.at(place(vec2(5.0, 11.5), 14.0 * wave(phase, 0.6))).solid(flipper, FIN);
        wing(&mut pen.at(place(vec2(-1.0, -7.0), 0.0)), phase, 1.0, WHITE);
    })
}

fn body(pen: &mut Pen, swish: f32) {
    let bend = |point: Vec2| point + Vec2::Y * swish * 2.4 * (point.x.min(0.0) / 27.0).powi(2);
    let outline = Shape::spline(&[
        (32.0, 1.0, 1.0),
        (27.0, -13.0, 1.0),
        (11.0, -19.0, 1.0),
        (-6.0, -13.5, 1.0),
        (-19.0, -4.0, 1.0),
        (-28.0, -4.5, 1.0),
        (-28.5, 1.0, 1.0),
        (-16.0, 12.0, 1.0),
        (6.0, 19.5, 1.0),
        (25.0, 15.0, 1.0),
    ]);
    pen.marked(outline.warp(bend), SKIN, |pen| {
        let belly = [
            (36.0, 5.0, 0.0),
            (23.0, 8.5, 1.0),
            (4.0, 9.5, 1.0),
            (-24.0, 7.0, 0.0),
            (0.0, 28.0, 1.0),
            (30.0, 20.0, 1.0),
        ];
        pen.tint(Shape::spline(&belly).warp(bend), CREAM);
        for y in [12.5, 15.8] {
            pen.tint(Shape::stroke(&[(-11.0, y - 1.5, 0.2), (4.0, y + 0.5, 0.45), (20.0, y, 0.2)]), rgb(0xd8c4cc));
        }
        for (x, y, radius) in [(-17.0, 1.0, 1.3), (-12.0, 4.0, 1.0), (-21.5, 1.5, 0.8), (12.0, -13.5, 1.2)] {
            pen.tint(Shape::circle(x, y, radius).warp(bend), WHITE * 0.55);
        }
        pen.tint(Shape::stroke(&[(16.0, -15.0, 0.9), (22.0, -13.0, 1.4), (26.5, -8.5, 0.7)]), WHITE * 0.5);
    });
}

fn face(pen: &mut Pen) {
    pen.glow(Shape::ellipse(13.5, 5.0, 4.0, 2.6), 0.6, rgb(0xff9cb8) * 0.9);
    pen.fill(Shape::ellipse(18.5, -2.0, 3.7, 4.4), INK);
    pen.fill(Shape::ellipse(18.8, 0.2, 2.2, 1.4), rgb(0x4c58a8));
    pen.fill(Shape::circle(17.5, -3.7, 1.55).and(Shape::circle(20.1, -0.4, 0.7)), WHITE);
    let mouth = Shape::spline(&[(21.5, 6.0, 0.0), (26.0, 6.8, 1.0), (30.3, 5.4, 0.0), (26.3, 11.2, 1.0)]);
    pen.fill(mouth, rgb(0x70304c));
    pen.fill(Shape::ellipse(26.0, 9.6, 2.1, 1.3), rgb(0xff8ca4));
    pen.fill(line((20.9, 6.4), (22.0, 5.2), 0.5), rgb(0x70304c));
}

/// A star bobs on top of the water.
fn spout(pen: &mut Pen, phase: f32) {
    let jet = Shape::stroke(&[(0.0, 1.0, 0.6), (0.8, -3.5, 0.9), (3.0, -5.8, 1.2), (5.5, -4.6, 1.5)]);
    pen.fill(pair(jet), rgb(0xc8ecff));
    pen.at(place(vec2(0.0, -12.5 + wave(phase, 0.3)), 72.0 * phase)).fill(star_shape(5, 4.6, 2.3), rgb(0xffe070));
}

/// Drawn raised, with the shoulder at the origin. The tip trails the shoulder, which softens the beat.
fn wing(pen: &mut Pen, phase: f32, scale: f32, colour: Colour) {
    let flex = 0.7 * wave(phase, 0.75);
    let length = scale * (0.9 + 0.1 * wave(phase, 0.15));
    let pen =
        &mut pen.at(place(Vec2::ZERO, -46.0 + 48.0 * wave(phase, 0.0)) * Affine2::from_scale(Vec2::splat(length)));
    let bend = |point: Vec2| Vec2::from_angle(-flex * point.length() / 70.0).rotate(point);
    for (root, tip) in [((-1.0, -3.0), (-11.0, -6.0)), ((0.0, -7.0), (-13.5, -13.5)), ((1.0, -11.0), (-12.5, -22.0))] {
        let feather = Shape::limb(&[(root.into(), 3.6), (tip.into(), 3.0)]);
        pen.solid(feather.warp(bend), colour * rgb(0xf0e8ff));
    }
    let arm = Shape::stroke(&[(0.0, 0.0, 3.6), (2.0, -11.0, 4.6), (-1.0, -22.0, 3.8), (-7.5, -30.0, 2.0)]);
    let coverts =
        Shape::circle(-3.0, -4.0, 3.6).and(Shape::circle(-3.5, -10.0, 3.8)).and(Shape::circle(-3.5, -16.0, 3.4));
    pen.solid(arm.and(coverts).warp(bend), colour);
}
