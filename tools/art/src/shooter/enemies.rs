//! Three kinds of hostile aircraft.

use super::airframe::{FRAMES, STEEL, both, canopy, hull, propeller, row};
use crate::draw::{Canvas, Colour, Shape, rgb};
use crate::motion::place;
use crate::paint::{CREAM, INK, Pen, RED, WHITE, line};
use glam::{Vec2, vec2};

const AMBER: Colour = rgb(0xffc94a);
const ORANGE: Colour = rgb(0xff8a2e);
const PURPLE: Colour = rgb(0xbb58d8);
const SOOT: Colour = rgb(0x42304a);

/// A row each for the dart, the fighter and the gunship.
pub fn enemies() -> Canvas {
    Canvas::stack(&[row(dart), row(fighter), row(gunship)])
}

fn dart(pen: &mut Pen, frame: usize) {
    let length = [12.0, 8.5, 13.5, 10.0][frame];
    let flame = |scale: f32| Shape::limb(&[(vec2(-14.0, 0.0), 3.2 * scale), (vec2(-14.0 - length * scale, 0.0), 0.4)]);
    pen.fill(flame(1.0), rgb(0xff9a3c));
    pen.fill(flame(0.62), rgb(0xfff6c0));
    let wing = hull(&[(14.0, 0.0, 0.0), (-2.0, 11.0, 0.8), (-16.0, 17.0, 0.0), (-10.5, 6.0, 0.3), (-11.0, 0.0, 0.0)]);
    pen.marked(wing, RED, |pen| {
        pen.tint(both(line((2.0, 3.0), (-12.0, 10.5), 1.3)), CREAM);
        pen.tint(both(Shape::rectangle(-20.0, 13.0, 20.0, 6.0)), SOOT);
    });
    let body = hull(&[(21.0, 0.0, 0.0), (6.0, 4.2, 1.0), (-13.0, 3.2, 0.4), (-13.5, 0.0, 1.0)]);
    pen.marked(body, rgb(0xff6450), |pen| {
        pen.tint(Shape::rectangle(14.5, -5.0, 9.0, 10.0), CREAM);
        pen.tint(Shape::rectangle(-15.0, -5.0, 4.5, 10.0), SOOT);
    });
    canopy(pen, 4.0, 5.0, 2.3, SOOT);
}

fn fighter(pen: &mut Pen, frame: usize) {
    let tail = hull(&[(-17.5, 0.0, 1.0), (-19.0, 16.0, 0.5), (-24.5, 17.0, 0.5), (-23.5, 0.0, 1.0)]);
    pen.solid(tail, ORANGE);
    let wing = hull(&[(10.0, 0.0, 0.0), (7.0, 25.0, 0.3), (-4.0, 28.0, 0.2), (-5.5, 17.0, 0.0), (-9.0, 0.0, 0.0)]);
    pen.marked(wing, ORANGE, |pen| {
        pen.tint(both(line((-7.0, 28.0), (11.0, 24.0), 3.0)), RED);
        pen.tint(both(line((-7.0, 23.5), (11.0, 19.5), 1.2)), SOOT);
    });
    for y in [-12.0, 12.0] {
        let side = &mut pen.at(place(Vec2::Y * y, 0.0));
        let boom = Shape::limb(&[(vec2(12.5, 0.0), 3.7), (vec2(0.0, 0.0), 2.8), (vec2(-24.5, 0.0), 1.5)]);
        side.marked(boom, rgb(0xffa244), |pen| {
            pen.tint(Shape::rectangle(11.0, -5.0, 7.0, 10.0), SOOT);
            pen.tint(Shape::rectangle(9.0, -5.0, 2.0, 10.0), RED);
        });
        propeller(&mut side.at(place(Vec2::X * 18.5, 0.0)), 8.0, (frame + usize::from(y > 0.0)) % FRAMES);
        side.solid(Shape::ellipse(18.5, 0.0, 2.0, 1.4), AMBER);
    }
    pen.solid(line((18.0, 0.0), (26.5, 0.0), 1.0), STEEL);
    let pod = hull(&[(23.0, 0.0, 0.6), (11.0, 5.2, 1.0), (-3.0, 4.6, 1.0), (-12.0, 0.0, 0.6)]);
    pen.marked(pod, RED, |pen| pen.tint(Shape::rectangle(18.0, -5.0, 7.0, 10.0), CREAM));
    canopy(pen, 7.0, 6.5, 3.0, SOOT);
}

fn gunship(pen: &mut Pen, frame: usize) {
    pen.solid(both(line((20.0, 3.0), (27.0, 3.0), 1.2)), STEEL);
    pen.solid(line((-22.0, -8.0), (-22.0, 8.0), 2.4), RED);
    pen.solid(Shape::limb(&[(vec2(-6.0, 0.0), 5.5), (vec2(-26.0, 0.0), 2.0)]), PURPLE);
    pen.solid(line((1.0, -17.0), (1.0, 17.0), 4.0), rgb(0x8a44b0));
    pen.marked(both(line((-5.0, 19.0), (10.0, 19.0), 3.7)), rgb(0xcfc4dc), |pen| {
        pen.tint(Shape::rectangle(8.5, -25.0, 8.0, 50.0), RED);
        pen.tint(Shape::rectangle(-5.0, -25.0, 2.0, 50.0), SOOT);
    });
    let body = hull(&[(24.0, 0.0, 1.0), (18.0, 9.5, 1.0), (2.0, 12.5, 1.0), (-10.0, 8.5, 1.0), (-14.0, 0.0, 1.0)]);
    pen.marked(body, PURPLE, |pen| {
        // The windows slant like scowling eyes.
        let window = Shape::spline(&[(20.5, 1.4, 0.2), (18.5, 6.5, 1.0), (11.5, 9.0, 0.2), (14.5, 1.4, 0.2)]);
        pen.tint(both(window), AMBER);
        pen.tint(both(line((13.5, 0.8), (10.3, 9.3), 0.9)), SOOT);
        pen.tint(both(line((-8.0, 5.0), (2.0, 6.5), 2.0)), SOOT * 0.7);
    });
    pen.fill(Shape::circle(0.0, 0.0, 28.5), WHITE * 0.1);
    for blade in 0..4 {
        // The blades are alike, so a quarter turn makes a loop.
        let degrees = 12.0 + 90.0 * (blade as f32 + frame as f32 / FRAMES as f32);
        let arm = &mut pen.at(place(Vec2::ZERO, degrees));
        for steps in [4, 8, 12] {
            let arc = (0..=steps).map(|step| Vec2::from_angle(step as f32 * -0.05) * 28.5);
            arm.fill(Shape::polygon(arc.chain([Vec2::ZERO])), WHITE * 0.08);
        }
        arm.fill(Shape::limb(&[(Vec2::ZERO, 1.0), (vec2(27.0, 0.0), 1.6)]), INK * 0.85);
        arm.fill(line((24.0, 0.0), (27.0, 0.0), 1.5), rgb(0xff7a6a));
    }
    pen.solid(Shape::circle(0.0, 0.0, 3.2), RED);
}
