//! Projectiles. Each has a bright core, which stands out against the sea.

use super::airframe::hull;
use crate::draw::{Canvas, Shape, rgb};
use crate::paint::{CREAM, Pen, RED, WHITE, centred};
use glam::vec2;

/// The bullet, the pellet, the missile and the enemy's orb.
pub fn shots() -> Canvas {
    Canvas::strip(&[bullet, pellet, missile, orb].map(|draw| centred(24, 24, draw)))
}

fn bullet(pen: &mut Pen) {
    let streak = |tail: f32, radius: f32| Shape::limb(&[(vec2(tail, 0.0), radius * 0.3), (vec2(4.0, 0.0), radius)]);
    pen.glow(streak(-6.5, 3.8), 0.66, rgb(0xffa028) * 0.7);
    pen.fill(streak(-8.5, 3.0), rgb(0xffdc38));
    pen.fill(streak(-2.0, 1.6), WHITE);
}

fn pellet(pen: &mut Pen) {
    pen.glow(Shape::circle(0.0, 0.0, 5.8), 1.3, rgb(0x30e0ff) * 0.7);
    pen.fill(Shape::ellipse(0.0, 0.0, 5.0, 4.2), rgb(0x58f0ff));
    pen.fill(Shape::ellipse(0.8, 0.0, 2.9, 2.4), WHITE);
}

fn missile(pen: &mut Pen) {
    pen.fill(Shape::limb(&[(vec2(-5.5, 0.0), 2.2), (vec2(-9.4, 0.0), 0.5)]), rgb(0xffc030));
    pen.fill(hull(&[(1.5, 0.0, 0.0), (-3.0, 5.0, 0.0), (-6.0, 5.5, 0.0), (-4.0, 0.0, 0.0)]), rgb(0x60f0d8));
    let body = hull(&[(8.9, 0.0, 0.2), (3.5, 3.1, 1.0), (-4.5, 2.5, 0.3), (-4.7, 0.0, 1.0)]);
    pen.marked(body, CREAM, |pen| pen.tint(Shape::rectangle(4.5, -4.0, 6.0, 8.0), RED));
}

fn orb(pen: &mut Pen) {
    pen.glow(Shape::circle(0.0, 0.0, 7.0), 1.0, rgb(0xff38b0) * 0.75);
    pen.fill(Shape::circle(0.0, 0.0, 6.2), rgb(0xff2450));
    pen.glow(Shape::circle(0.0, 0.0, 4.2), 0.6, rgb(0xff80d0));
    pen.fill(Shape::circle(0.0, 0.0, 2.5), WHITE);
}
