//! A sandy island with palms, in shallows that fade into any sea.

use crate::draw::{Canvas, Shape, rgb};
use crate::meadow::Scatter;
use crate::motion::place;
use crate::paint::{BARK, CREAM, Pen, SHADOW, WHITE, centred, line, star_shape};
use glam::{Vec2, vec2};

/// The shore, moved `offset` pixels out to sea.
fn coast(offset: f32) -> Shape {
    let knots = [
        (-68.0, 2.0),
        (-54.0, -30.0),
        (-20.0, -47.0),
        (16.0, -42.0),
        (46.0, -38.0),
        (69.0, -12.0),
        (62.0, 22.0),
        (43.0, 30.0),
        (22.0, 25.0),
        (2.0, 42.0),
        (-26.0, 48.0),
        (-54.0, 32.0),
    ];
    Shape::spline(&knots.map(|(x, y)| (x, y, 1.0))).warp(|point| point + point.normalize() * offset)
}

pub fn island() -> Canvas {
    centred(200, 160, |pen| {
        pen.glow(coast(17.0), 3.3, rgb(0x2c9cc0) * 0.6);
        pen.glow(coast(9.0), 2.0, rgb(0x58d0cc) * 0.8);
        let ripple = |point: Vec2| point + point.normalize() * (point.to_angle() * 13.0).sin();
        let breaker = pen.region(coast(8.5).warp(ripple)).without(&pen.region(coast(7.3).warp(ripple)));
        pen.canvas.fill(&breaker, WHITE * 0.35);
        pen.fill(coast(2.8).warp(ripple), WHITE * 0.8);
        pen.fill(coast(0.0), rgb(0xdfc48e));
        pen.glow(coast(-3.0), 0.8, rgb(0xf3e0ae));
        pen.marked(coast(-14.0).warp(|point| ripple(point) + vec2(-3.0, -3.0)), rgb(0x8fc962), |pen| {
            pen.glow(Shape::ellipse(-14.0, -6.0, 22.0, 14.0), 4.0, rgb(0xa8d874) * 0.8);
        });
        for (x, y, radius) in [(61.0, 33.0, 4.5), (68.0, 28.0, 2.8), (-59.0, -33.0, 3.6)] {
            pen.fill(Shape::circle(x, y, radius + 2.0), WHITE * 0.6);
            pen.solid(Shape::ellipse(x, y, radius, radius * 0.85), rgb(0xa8a4b4));
        }
        pen.at(place(vec2(-16.0, 39.0), 20.0)).fill(star_shape(5, 4.0, 1.7), rgb(0xf58060));
        let boat =
            Shape::spline(&[(10.0, 0.0, 0.0), (0.0, 4.2, 1.0), (-8.0, 3.0, 0.2), (-8.0, -3.0, 0.2), (0.0, -4.2, 1.0)]);
        pen.at(place(vec2(21.0, 29.0), 55.0)).marked(boat, CREAM, |pen| {
            pen.tint(Shape::limb(&[(vec2(-4.5, 0.0), 2.2), (vec2(1.0, 0.0), 2.6), (vec2(6.5, 0.0), 0.6)]), BARK);
            pen.tint(line((-1.0, -3.0), (-1.0, 3.0), 0.9), CREAM);
        });
        let mut scatter = Scatter(6);
        for (x, y) in [(-8.0, -27.0), (-47.0, 9.0), (12.0, 6.0), (-13.0, 22.0), (27.0, -24.0)] {
            let leaves = [(0.0, 0.0, 4.6), (5.0, 2.0, 3.6), (-3.0, 4.0, 3.4)];
            pen.solid(leaves.iter().map(|&(dx, dy, r)| Shape::circle(x + dx, y + dy, r)).collect(), rgb(0x68b458));
            pen.fill(Shape::circle(x + 1.0, y, 1.2).and(Shape::circle(x - 3.0, y + 3.5, 1.0)), rgb(0xffb0c8));
        }
        for (x, y, radius) in [(-33.0, -16.0, 19.0), (42.0, -6.0, 17.0), (5.0, -14.0, 15.0), (-29.0, 16.0, 14.0)] {
            palm(&mut pen.at(place(vec2(x, y), scatter.between(0.0, 90.0))), radius);
        }
    })
}

fn palm(pen: &mut Pen, radius: f32) {
    let fronds = |scale: f32, turn: f32| -> Shape {
        let frond = Shape::spline(&[(0.0, 0.0, 0.0), (0.55, -0.2, 1.0), (1.0, 0.14, 0.0), (0.5, 0.14, 1.0)]);
        let frond = frond.warp(|point| point * radius * scale);
        (0..5).map(|i| frond.clone().placed(place(Vec2::ZERO, turn + i as f32 * 72.0))).collect()
    };
    let shadow = pen.region(fronds(1.0, 0.0).and(fronds(0.85, 36.0))).blurred(1.0).shifted(2, 5);
    pen.canvas.shade(&shadow, SHADOW * 0.7);
    pen.solid(fronds(1.0, 0.0), rgb(0x35945c));
    pen.solid(fronds(0.85, 36.0), rgb(0x58bc68));
    pen.solid(Shape::circle(1.2, 0.0, 1.7).and(Shape::circle(-1.4, 0.8, 1.6)), BARK);
}
