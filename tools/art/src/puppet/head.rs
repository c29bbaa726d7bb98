//! The head, in three-quarter view, about the neck joint.

use super::{GRAIN, LEAF, WOOD, carved};
use crate::draw::{Colour, Knot, Shape, rgb};
use crate::motion::place;
use crate::paint::{BARK, CREAM, INK, Pen, RED, SHADOW, WHITE, line};
use glam::{Affine2, vec2};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Face {
    Awake,
    Drowsy,
    Asleep,
    Happy,
}

const PAINT: Colour = rgb(0x54302a);
const HAIR: Colour = rgb(0xe0702c);

#[rustfmt::skip]
const LOCKS: &[Knot] = &[
    (20.0, -72.0, 0.0), (8.0, -60.0, 1.0), (-4.0, -54.0, 0.0), (-3.0, -59.0, 0.0), (-12.0, -47.0, 1.0),
    (-14.0, -35.0, 0.0), (-21.0, -28.0, 1.0), (-25.0, -17.0, 0.0), (-42.0, -22.0, 0.0), (-42.0, -70.0, 0.0),
];

#[rustfmt::skip]
const CAP: &[Knot] = &[
    (-35.0, 1.0, 0.8), (-27.0, -14.0, 1.0), (0.0, -22.0, 1.0), (27.0, -14.0, 1.0), (35.0, 1.0, 0.8), (0.0, -1.0, 1.0),
];

pub fn head(pen: &mut Pen, face: Face) {
    // A turn of the scarf stands in for a neck, so the head may lie over the torso or under it.
    pen.solid(line((-9.0, -3.0), (9.0, -3.0), 6.0), RED);
    carved(pen, Shape::ellipse(1.0, -37.0, 35.0, 32.0), WOOD, |pen| {
        for (x, y) in [(-20.0, -22.0), (-13.0, -21.0)] {
            pen.tint(Shape::stroke(&[(x, y, 0.2), (x + 5.0, y + 7.0, 0.6), (x + 14.0, y + 12.0, 0.2)]), GRAIN * 0.6);
        }
        pen.tint(Shape::spline(LOCKS), HAIR);
        pen.tint(Shape::stroke(&[(-24.0, -50.0, 0.3), (-29.0, -39.0, 0.8), (-28.0, -27.0, 0.3)]), rgb(0xb4501e));
        pen.canvas.shade(&pen.region(Shape::spline(CAP).placed(tilt())).shifted(0, 5).blurred(1.5), SHADOW * 0.7);
        pen.tint(Shape::ellipse(-3.0, -25.0, 6.5, 5.2).and(Shape::ellipse(32.0, -25.0, 4.0, 4.6)), RED * 0.42);
        for (x, width) in [(5.0, 1.0), (25.5, 0.8)] {
            eye(&mut pen.at(place(vec2(x, -40.0), 0.0) * Affine2::from_scale(vec2(width, 1.0))), face);
        }
        mouth(pen, face);
    });
    pen.marked(Shape::ellipse(-19.0, -32.0, 5.5, 6.5), WOOD, |pen| pen.tint(Shape::circle(-18.5, -32.0, 2.6), GRAIN));
    pen.marked(Shape::ellipse(20.0, -30.0, 6.0, 4.8), rgb(0xf08a5c), |pen| {
        pen.tint(Shape::ellipse(21.5, -32.0, 2.0, 1.2), CREAM * 0.8);
    });
    cap(&mut pen.at(tilt()));
}

fn tilt() -> Affine2 {
    place(vec2(-3.0, -59.0), -14.0)
}

fn eye(pen: &mut Pen, face: Face) {
    let lift = if face == Face::Happy { 1.5 } else { 0.0 };
    let brow = Shape::stroke(&[(-3.5, -11.0 - lift, 0.4), (0.0, -12.4 - lift, 0.9), (3.5, -11.6 - lift, 0.4)]);
    pen.tint(brow, rgb(0xb4501e));
    if face == Face::Asleep {
        pen.tint(Shape::stroke(&[(-6.0, 1.5, 0.6), (-3.0, 4.2, 1.1), (2.5, 4.4, 1.1), (6.0, 1.8, 0.6)]), PAINT);
        return;
    }
    let frame = pen.frame;
    let drowsy = face == Face::Drowsy;
    let below_lid = Shape::rectangle(-9.0, if drowsy { 0.0 } else { -10.0 }, 18.0, 20.0);
    let opening = pen.region(Shape::ellipse(0.0, 0.0, 6.2, 7.8)).within(&pen.region(below_lid));
    pen.tint(Shape::ellipse(0.0, -0.6, 6.8, 8.4), if drowsy { GRAIN * 0.6 } else { PAINT });
    pen.canvas.layer(|canvas| {
        canvas.fill(&opening, WHITE);
        let mut pen = Pen { canvas, frame };
        pen.tint(Shape::ellipse(1.4, 0.4, 4.6, 6.2), rgb(0x7a4a2a));
        pen.tint(Shape::ellipse(1.6, -0.2, 3.4, 4.6), INK);
        pen.tint(Shape::circle(2.8, -2.6, 1.7).and(Shape::circle(-0.2, 3.0, 0.8)), WHITE);
    });
    if drowsy {
        pen.tint(Shape::stroke(&[(-6.5, 0.2, 0.7), (0.0, -0.2, 1.2), (6.5, 0.2, 0.7)]), PAINT);
    }
}

fn mouth(pen: &mut Pen, face: Face) {
    if face != Face::Happy {
        pen.tint(
            Shape::stroke(&[(7.0, -21.0, 0.6), (11.5, -17.2, 1.1), (18.0, -16.8, 1.1), (23.0, -19.6, 0.6)]),
            PAINT,
        );
        return;
    }
    let grin = [(4.5, -23.5, 0.2), (15.0, -21.8, 1.0), (25.5, -22.5, 0.2), (21.0, -13.0, 1.0), (10.0, -12.0, 1.0)];
    let frame = pen.frame;
    pen.canvas.layer(|canvas| {
        let mut pen = Pen { canvas, frame };
        pen.fill(Shape::spline(&grin), rgb(0x6a2430));
        pen.tint(Shape::ellipse(14.0, -11.5, 6.5, 4.6), rgb(0xf4788a));
        pen.tint(Shape::ellipse(15.0, -22.5, 8.5, 3.2), WHITE);
    });
}

fn cap(pen: &mut Pen) {
    let leaf = [(0.0, -23.0, 0.0), (-9.0, -32.0, 1.0), (-25.0, -31.0, 0.0), (-14.0, -22.0, 1.0)];
    pen.marked(Shape::spline(&leaf), LEAF, |pen| {
        pen.tint(Shape::stroke(&[(-1.0, -23.0, 0.7), (-11.0, -27.0, 0.6), (-21.0, -30.0, 0.2)]), rgb(0x3f8f5a));
    });
    pen.solid(Shape::stroke(&[(0.0, -20.0, 3.0), (1.0, -27.0, 2.2), (5.0, -31.0, 2.4)]), BARK);
    carved(pen, Shape::spline(CAP), rgb(0xb47a42), |pen| {
        for (row, y) in [-6.0, -11.5, -17.0].into_iter().enumerate() {
            for i in -4..=4 {
                let x = (i as f32 + row as f32 * 0.5) * 9.0;
                let y = y + x * x * 0.003;
                let scale = Shape::stroke(&[(x - 4.0, y - 3.0, 0.4), (x, y, 0.8), (x + 4.0, y - 3.0, 0.4)]);
                pen.tint(scale, rgb(0x7f4e2c));
            }
        }
    });
    pen.solid(Shape::stroke(&[(-34.0, 2.5, 3.2), (0.0, -1.0, 3.6), (34.0, 2.5, 3.2)]), rgb(0xd29c5c));
}
