//! A grumpy thundercloud.

use crate::draw::{Canvas, Shape, rgb};
use crate::motion::{place, wave};
use crate::paint::{CREAM, INK, Pen, SHADOW, WHITE, centred, pair};
use glam::{Affine2, Vec2, vec2};

/// `(x, y, radius)`, from back to front.
const BILLOWS: [(f32, f32, f32); 9] = [
    (-7.0, -19.0, 17.0),
    (14.0, -17.0, 14.5),
    (-24.0, -7.0, 13.5),
    (27.0, -3.0, 13.0),
    (-28.0, 9.0, 12.0),
    (26.0, 12.0, 12.0),
    (-13.0, 17.0, 13.0),
    (9.0, 17.5, 13.5),
    (0.0, 0.0, 22.0),
];

/// `(x, y, degrees, scale)` of the two bolts in each cell.
const BOLTS: [[(f32, f32, f32, f32); 2]; 4] = [
    [(-19.0, 19.0, 8.0, 1.0), (33.0, 7.0, -50.0, 0.8)],
    [(-20.0, 22.0, 14.0, 0.65), (2.0, 26.0, -8.0, 0.6)],
    [(18.0, 19.0, -20.0, 1.0), (-33.0, 8.0, 35.0, 0.8)],
    [(21.0, 21.0, -26.0, 0.65), (-4.0, 26.0, 0.0, 0.6)],
];

pub fn storm(phase: f32) -> Canvas {
    let cell = (phase * BOLTS.len() as f32) as usize;
    centred(112, 96, |pen| {
        let billow = |i: usize, scale: f32, lift: f32| {
            let (x, y, radius) = BILLOWS[i];
            Shape::circle(x, y - lift, (radius + 0.6 * wave(phase, i as f32 * 0.37)) * scale)
        };
        let outline: Shape = (0..BILLOWS.len()).map(|i| billow(i, 1.0, 0.0)).collect();
        let cloud = pen.region(outline.clone());
        pen.marked(outline, rgb(0x747ca4), |pen| {
            for (i, (_, y, _)) in BILLOWS.into_iter().enumerate() {
                let lit = pen.region(billow(i, 0.86, 2.0)).blurred(if i == BILLOWS.len() - 1 { 3.0 } else { 0.8 });
                pen.canvas.tint(&lit, rgb(0xa0a8cc).lerp(rgb(0x8088b0), (y + 19.0) / 37.0));
            }
            pen.canvas.shade(&cloud.rim(0, -7, 2.5), SHADOW * 0.7);
            pen.canvas.tint(&cloud.rim(0, -3, 1.5), rgb(0xffe070) * [0.5, 0.12][cell % 2]);
        });
        for (x, y, degrees, scale) in BOLTS[cell] {
            bolt(&mut pen.at(place(vec2(x, y), degrees) * Affine2::from_scale(Vec2::splat(scale))));
        }
        face(&mut pen.at(place(vec2(1.0, 0.5 * wave(phase, 0.0)), 0.0)));
    })
}

fn bolt(pen: &mut Pen) {
    let corners = [(-1.5, 0.0), (6.0, 0.0), (2.0, 8.5), (7.0, 8.5), (-3.5, 24.0), (-0.5, 13.0), (-5.5, 13.0)];
    let shape = Shape::polygon(corners.map(Vec2::from));
    pen.glow(shape.clone().warp(|point| point * vec2(1.4, 0.85)), 1.3, rgb(0xffc840) * 0.7);
    pen.fill(shape, rgb(0xffec70));
}

fn face(pen: &mut Pen) {
    let brows = pair(Shape::stroke(&[(3.5, -4.0, 1.7), (10.0, -7.5, 2.1), (18.0, -10.0, 1.2)]));
    let eye = Shape::spline(&[(4.5, -3.5, 0.0), (16.5, -8.0, 0.0), (15.8, 1.0, 1.0), (9.0, 3.5, 1.0)]);
    pen.marked(pair(eye), CREAM, |pen| {
        pen.tint(pair(Shape::circle(10.0, -1.5, 3.0)), INK);
        pen.tint(Shape::circle(9.0, -2.3, 0.9).and(Shape::circle(-11.0, -2.3, 0.9)), WHITE);
    });
    pen.fill(
        brows.and(Shape::stroke(&[(-7.5, 14.0, 1.0), (-3.5, 10.5, 1.4), (3.5, 10.5, 1.4), (7.5, 14.0, 1.0)])),
        INK,
    );
}
