//! Hats for the raccoon, each a sheet that lines up with its own.

use super::Facing;
use super::head::on_head;
use super::pose::Pose;
use crate::draw::{Shape, rgb};
use crate::paint::{CREAM, Pen, RED};

pub fn straw_hat(pen: &mut Pen, pose: &Pose) {
    let pen = &mut on_head(pen, pose);
    let straw = rgb(0xf0cf7a);
    let forward = if pose.facing == Facing::Right { 1.5 } else { 0.0 };
    pen.solid(Shape::ellipse(forward, -11.0, 18.0, 4.6), straw);
    let crown = [(-8.5, -11.0, 0.3), (-6.5, -19.0, 1.0), (6.5, -19.0, 1.0), (8.5, -11.0, 0.3), (0.0, -9.5, 1.0)];
    pen.marked(Shape::spline(&crown), straw, |pen| {
        pen.tint(Shape::stroke(&[(-9.0, -13.0, 1.4), (0.0, -11.6, 1.4), (9.0, -13.0, 1.4)]), RED);
    });
}

pub fn helmet(pen: &mut Pen, pose: &Pose) {
    let pen = &mut on_head(pen, pose);
    let trail = if pose.facing == Facing::Right { -6.0 } else { 0.0 };
    pen.solid(Shape::stroke(&[(0.0, -16.0, 1.4), (trail * 0.4, -21.0, 2.8), (trail, -23.0, 1.2)]), RED);
    let dome = [(-13.0, -6.0, 0.2), (-9.0, -15.5, 1.0), (9.0, -15.5, 1.0), (13.0, -6.0, 0.2), (0.0, -5.5, 1.0)];
    pen.marked(Shape::spline(&dome), rgb(0x8fb0d0), |pen| {
        pen.tint(Shape::stroke(&[(-14.0, -7.0, 1.5), (0.0, -6.2, 1.5), (14.0, -7.0, 1.5)]), rgb(0xf0c050));
        pen.tint(Shape::ellipse(0.0, -13.5, 4.0, 1.4), CREAM * 0.6);
    });
}
