//! A red fox that gallops on the spot, facing right.

mod body;
mod coat;
pub mod gait;
mod head;
mod legs;
mod tail;

use crate::draw::{Canvas, Region, Shape, rgb};
use gait::{Leg, Torso};
use glam::vec2;

pub const FRAMES: usize = 22;
pub const WIDTH: usize = 600;
pub const HEIGHT: usize = 360;
/// The y on which planted paws rest.
pub const GROUND: f32 = 330.0;
/// How far the ground moves in one loop.
pub const STRIDE: f32 = 500.0;

/// The loop opens on the outstretched leap, because the first frame also serves as a still.
pub fn phase_of(frame: usize) -> f32 {
    0.40 + frame as f32 / FRAMES as f32
}

pub fn draw(phase: f32) -> Canvas {
    let torso = Torso::at(phase);
    let mut fox = Canvas::new(WIDTH, HEIGHT);
    shadow(&mut fox, &torso, phase);
    fox.layer(|fox| {
        fox.layer(|layer| legs::draw_far(layer, Leg::FarHind, phase));
        fox.layer(|layer| legs::draw_far(layer, Leg::FarFore, phase));
        fox.layer(|layer| body::draw(layer, &torso, phase));
        head::draw(fox, phase);
    });
    fox
}

fn shadow(canvas: &mut Canvas, torso: &Torso, phase: f32) {
    let ink = rgb(0x14121c);
    let middle = torso.bend(vec2(70.0, 0.0));
    let nearness = (middle.y - 180.0) / 30.0;
    let pool = Shape::ellipse(middle.x - 6.0, GROUND + 1.0, 168.0 - 22.0 * nearness, 9.0);
    canvas.fill(&Region::of(&pool).blurred(4.0), ink * (0.18 + 0.08 * nearness));
    for leg in Leg::ALL {
        let ball = leg.joints(phase)[3];
        let contact = (1.0 - (GROUND - gait::PAW_RADIUS - ball.y) / 24.0).max(0.0);
        let spot = Shape::ellipse(ball.x + 5.0, GROUND + 1.0, 20.0, 3.5);
        canvas.fill(&Region::of(&spot).blurred(2.0), ink * 0.3 * contact);
    }
}
