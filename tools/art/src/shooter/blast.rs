//! Fire and smoke. Neither loops: `phase` runs once from 0.

use crate::draw::{Canvas, Shape, rgb};
use crate::meadow::Scatter;
use crate::paint::{Pen, SHADOW, WHITE, centred, star_shape};
use glam::Vec2;
use std::f32::consts::TAU;

/// For each cell: how far out the billows are, their radius, the share that still burns, and their opacity.
const STAGES: [(f32, f32, f32, f32); 8] = [
    (0.0, 0.0, 0.0, 0.0),
    (11.0, 10.0, 1.3, 1.0),
    (18.0, 13.0, 1.12, 1.0),
    (23.0, 14.0, 0.88, 1.0),
    (26.5, 13.5, 0.58, 0.95),
    (29.5, 11.5, 0.28, 0.8),
    (32.0, 9.0, 0.0, 0.55),
    (34.0, 6.0, 0.0, 0.28),
];

pub fn explosion(phase: f32) -> Canvas {
    let stage = (phase * STAGES.len() as f32) as usize;
    centred(96, 96, |pen| {
        if let Some(&radius) = [23.0, 36.0].get(stage) {
            pen.glow(Shape::circle(0.0, 0.0, radius * 0.75), 4.0, rgb(0xffc850) * 0.6);
            pen.fill(star_shape(9, radius, radius * 0.45), rgb(0xffe070));
            pen.fill(star_shape(9, radius * 0.72, radius * 0.38), WHITE);
        }
        if stage > 0 {
            billows(pen, stage);
        }
        if (2..6).contains(&stage) {
            sparks(pen, (stage - 2) as f32);
        }
    })
}

fn billows(pen: &mut Pen, stage: usize) {
    let (distance, radius, fire, opacity) = STAGES[stage];
    let mut scatter = Scatter(5);
    let mut balls = ring(&mut scatter, 9, distance, radius);
    // The inner billows shrink as the fire dies, which leaves a ring of smoke.
    balls.extend(ring(&mut scatter, 4, distance * 0.42, radius * (0.6 + fire * 0.5).min(1.1)));
    if stage > 3 {
        // Small lobes keep the scattered billows from looking like bubbles.
        let lobe = |&(at, radius): &(Vec2, f32)| {
            (at + Vec2::from_angle(at.to_angle() + scatter.between(1.5, 2.6)) * radius * 0.8, radius * 0.7)
        };
        let lobes: Vec<_> = balls.iter().map(lobe).collect();
        balls.extend(lobes);
    }
    let cloud = |scale: f32, pull: f32| -> Shape {
        balls.iter().map(|&(at, radius)| Shape::circle(at.x * pull, at.y * pull, radius * scale)).collect()
    };
    let frame = pen.frame;
    pen.canvas.layer(|canvas| {
        let pen = &mut Pen { canvas, frame };
        let smoke = rgb(0x6c5c70).lerp(rgb(0xd0ccdc), stage as f32 / 4.0 - 0.75);
        let heart = Shape::circle(0.0, 0.0, if fire > 0.0 { distance * 0.8 } else { 0.0 });
        let body = cloud(1.0, 1.0).and(heart);
        pen.glow(body.clone(), 0.3 + (1.0 - opacity), smoke * opacity);
        for &(at, radius) in &balls {
            pen.tint(Shape::circle(at.x - radius * 0.12, at.y - radius * 0.2, radius * 0.68), WHITE * 0.16);
        }
        for (colour, cooling) in [(0xf0502c, 0.0), (0xff9a30, 0.2), (0xffdc58, 0.44), (0xfffbe8, 0.72)] {
            let heat = fire - cooling;
            if heat > 0.1 {
                // Size and spread shrink together, so that the flames stay in one piece.
                let size = (0.25 + heat * 0.68).min(1.0) - cooling * 0.2;
                let flames = cloud(size * 1.1, size * 0.95).and(Shape::circle(0.0, 0.0, distance * size * 0.7));
                let flames = pen.region(flames).blurred(0.2 + 3.0 * (0.8 - fire).max(0.0));
                pen.canvas.tint(&flames, rgb(colour) * (heat * 2.0).min(1.0));
            }
        }
        let rim = pen.region(body).rim(0, -3, 1.0);
        pen.canvas.shade(&rim, SHADOW * 0.35 * (1.3 - fire));
    });
}

fn sparks(pen: &mut Pen, age: f32) {
    let mut scatter = Scatter(2);
    for (at, radius) in ring(&mut scatter, 11, 33.0 + age * 2.3, 1.9 - age * 0.3) {
        pen.fill(Shape::limb(&[(at * (0.8 + age * 0.05), 0.3), (at, radius)]), rgb(0xffe890));
    }
}

/// Pure white, so that any tint gives its own colour.
pub fn puff(phase: f32) -> Canvas {
    centred(32, 32, |pen| {
        let balls = ring(&mut Scatter(3), 5, 4.2 + phase * 5.4, 5.8 - phase * 4.2);
        let core = Shape::circle(0.0, 0.0, (6.0 - phase * 9.0).max(0.0));
        let cloud = balls.iter().fold(core, |cloud, &(at, radius)| cloud.and(Shape::circle(at.x, at.y, radius)));
        pen.glow(cloud, 0.9, WHITE * (1.0 - phase * 0.45));
    })
}

/// `(centre, radius)` of circles that stand unevenly about the origin.
fn ring(scatter: &mut Scatter, count: usize, distance: f32, radius: f32) -> Vec<(Vec2, f32)> {
    let ball = |i| {
        let angle = (i as f32 + scatter.between(0.25, 0.75)) / count as f32 * TAU;
        (Vec2::from_angle(angle) * distance * scatter.between(0.85, 1.08), radius * scatter.between(0.78, 1.1))
    };
    (0..count).map(ball).collect()
}
