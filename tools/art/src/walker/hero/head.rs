//! The raccoon's head, drawn about its centre.

use super::pose::Pose;
use super::{DARK_FUR, FUR, Facing};
use crate::draw::{Knot, Shape, rgb};
use crate::motion::place;
use crate::paint::{CREAM, INK, Pen, WHITE, line, pair};
use glam::{Vec2, vec2};

/// The right half of the head, from the front or the back.
#[rustfmt::skip]
const HALF: &[Knot] = &[
    (0.0, -13.0, 1.0), (11.0, -10.0, 1.0), (15.5, -2.0, 1.0), (19.5, 2.5, 0.0), (16.5, 3.8, 0.0),
    (18.0, 7.0, 0.0), (11.0, 10.3, 1.0), (0.0, 12.0, 1.0),
];

#[rustfmt::skip]
const PROFILE: &[Knot] = &[
    (0.0, -13.0, 1.0), (10.0, -9.5, 1.0), (14.5, -1.0, 0.7), (20.0, 2.5, 0.8), (17.0, 8.0, 1.0), (4.0, 12.0, 1.0),
    (-8.0, 10.5, 1.0), (-15.5, 7.0, 0.0), (-13.8, 4.2, 0.0), (-17.0, 2.5, 0.0), (-14.0, -2.5, 1.0), (-10.0, -10.0, 1.0),
];

/// A pen whose origin is the centre of the head.
pub fn on_head<'a>(pen: &'a mut Pen, pose: &Pose) -> Pen<'a> {
    pen.at(pose.head * place(vec2(0.0, -36.5), 0.0))
}

pub fn head(pen: &mut Pen, pose: &Pose) {
    let pen = &mut on_head(pen, pose);
    let fierce = pose.attack.is_some_and(|cell| cell < 5);
    match pose.facing {
        Facing::Down => front(pen, fierce),
        Facing::Up => back(pen),
        Facing::Right => side(pen, fierce),
    }
}

fn skull() -> Shape {
    let left = HALF[1..HALF.len() - 1].iter().rev().map(|&(x, y, round)| (-x, y, round));
    Shape::spline(&HALF.iter().copied().chain(left).collect::<Vec<_>>()).and(forelock())
}

fn forelock() -> Shape {
    Shape::spline(&[(-4.0, -11.0, 0.0), (-2.0, -16.0, 0.0), (0.2, -13.6, 0.0), (3.0, -15.2, 0.0), (4.0, -11.0, 0.0)])
}

fn front(pen: &mut Pen, fierce: bool) {
    for side in [-1.0, 1.0] {
        ear(pen, vec2(9.5 * side, -8.5), 26.0 * side, true);
    }
    pen.marked(skull(), FUR, |pen| {
        pen.tint(pair(Shape::ellipse(8.0, -0.5, 7.2, 6.6)).and(Shape::ellipse(0.0, 8.0, 22.0, 7.0)), CREAM);
        let mask =
            [(1.5, 0.0, 1.0), (7.0, -4.0, 1.0), (13.0, -1.5, 1.0), (17.0, 4.5, 0.1), (9.0, 6.6, 1.0), (3.5, 4.0, 1.0)];
        pen.tint(pair(Shape::spline(&mask)), DARK_FUR);
        pen.tint(Shape::stroke(&[(0.0, -10.0, 0.4), (0.0, -4.0, 1.5), (0.0, 2.0, 1.4)]), DARK_FUR.lerp(FUR, 0.35));
        pen.tint(Shape::ellipse(0.0, 6.6, 5.4, 4.2), CREAM);
        pen.tint(pair(Shape::ellipse(9.0, 8.0, 2.4, 1.2)), rgb(0xff8a8c) * 0.55);
        for side in [-1.0, 1.0] {
            eye(pen, vec2(7.2 * side, 1.0), -side, fierce);
        }
        nose(pen, vec2(0.0, 4.6));
        if fierce {
            pen.tint(Shape::ellipse(0.0, 8.7, 2.0, 1.5), rgb(0x9c3444));
        } else {
            pen.tint(pair(Shape::stroke(&[(0.0, 7.0, 0.45), (1.5, 8.3, 0.5), (3.2, 7.4, 0.4)])), INK);
        }
    });
}

fn back(pen: &mut Pen) {
    for side in [-1.0, 1.0] {
        ear(pen, vec2(9.5 * side, -8.5), 26.0 * side, false);
    }
    pen.marked(skull(), FUR, |pen| {
        pen.tint(pair(Shape::ellipse(20.0, 6.0, 5.5, 5.5)), CREAM);
        let stripe = |x: f32, top: f32, radius: f32| {
            Shape::stroke(&[(x * 0.8, top, 0.3), (x, top * 0.5 + 1.0, radius), (x * 0.85, 4.0 - x * 0.3, 0.3)])
        };
        pen.tint(stripe(0.0, -11.0, 1.9).and(pair(stripe(5.5, -8.0, 1.2))), DARK_FUR.lerp(FUR, 0.5));
    });
}

fn side(pen: &mut Pen, fierce: bool) {
    ear(pen, vec2(5.0, -9.0), 14.0, false);
    pen.marked(Shape::spline(PROFILE).and(forelock()), FUR, |pen| {
        pen.tint(Shape::ellipse(6.0, -0.8, 8.0, 6.6).and(Shape::ellipse(8.0, 8.0, 18.0, 7.5)), CREAM);
        let mask = [
            (13.0, 0.0, 1.0),
            (7.0, -4.4, 1.0),
            (-1.0, -1.5, 1.0),
            (-8.0, 5.0, 0.1),
            (3.0, 6.4, 1.0),
            (10.0, 4.2, 1.0),
        ];
        pen.tint(Shape::spline(&mask), DARK_FUR);
        pen.tint(Shape::ellipse(5.0, 8.0, 2.6, 1.2), rgb(0xff8a8c) * 0.55);
        eye(pen, vec2(7.0, 0.5), 1.0, fierce);
        if fierce {
            pen.tint(Shape::ellipse(14.5, 8.0, 3.0, 1.7), rgb(0x9c3444));
        } else {
            pen.tint(Shape::stroke(&[(11.0, 6.2, 0.4), (13.5, 7.4, 0.5), (17.0, 6.8, 0.4)]), INK);
        }
    });
    nose(pen, vec2(19.3, 2.6));
    ear(pen, vec2(-6.0, -8.5), -16.0, true);
    // Fur over the root of the near ear joins it to the head.
    pen.tint(Shape::stroke(&[(-10.2, -5.4, 1.2), (-5.6, -6.4, 2.5), (-0.6, -8.8, 1.4)]), FUR);
}

fn ear(pen: &mut Pen, root: Vec2, degrees: f32, open: bool) {
    let flap =
        Shape::spline(&[(-5.0, 0.0, 0.6), (-4.0, -6.5, 1.0), (0.0, -11.0, 0.5), (4.0, -6.5, 1.0), (5.0, 0.0, 0.6)]);
    pen.at(place(root, degrees)).marked(flap.clone(), CREAM, |pen| {
        let (size, colour) =
            if open { (vec2(0.58, 0.74), DARK_FUR) } else { (vec2(1.1, 0.8), DARK_FUR.lerp(FUR, 0.3)) };
        pen.tint(flap.warp(|point| point * size), colour);
    });
}

/// `inward` is 1 if the nose is to the right of the eye and -1 if it is to the left.
fn eye(pen: &mut Pen, Vec2 { x, y }: Vec2, inward: f32, fierce: bool) {
    pen.tint(Shape::ellipse(x, y, 3.2, 3.6), WHITE);
    pen.tint(Shape::ellipse(x + inward * 0.5, y, 2.6, 3.2), INK);
    pen.tint(Shape::circle(x + inward * 0.5 - 0.6, y - 1.1, 1.0), WHITE);
    if fierce {
        pen.tint(line((x - inward * 2.5, y - 3.9), (x + inward * 3.2, y - 2.0), 1.3), DARK_FUR);
    }
}

fn nose(pen: &mut Pen, Vec2 { x, y }: Vec2) {
    pen.canvas.fill(&pen.region(Shape::ellipse(x, y, 2.3, 1.8)), INK);
    pen.tint(Shape::ellipse(x - 0.4, y - 0.7, 0.9, 0.5), WHITE * 0.6);
}
