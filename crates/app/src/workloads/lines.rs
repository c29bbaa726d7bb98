//! `lines`: translucent polylines that change in every frame.

use std::f32::consts::TAU;

use kineograph::glam::{Vec2, vec2};
use kineograph::{Color, Painter, Path};

use super::workload::{CELL_COUNT, Member, SCREEN, Workload, spawn};

const POINTS: usize = 16;
const SPACING: f32 = 6.0;
const AMPLITUDE: f32 = 8.0;
const WIDTH: f32 = 2.0;
const SIZE: f32 = POINTS as f32 * SPACING;

pub struct Lines {
    members: Vec<Member>,
    wave: [f32; CELL_COUNT],
}

impl Lines {
    pub fn new(count: usize) -> Self {
        let wave =
            std::array::from_fn(|index| AMPLITUDE * (1.0 + (2.0 * TAU * index as f32 / CELL_COUNT as f32).sin()));
        Self { members: spawn(count, SCREEN.rect().size() - SIZE).collect(), wave }
    }
}

impl Workload for Lines {
    fn draw(&mut self, painter: &mut Painter<'_>, frame: usize) {
        for member in &mut self.members {
            member.step(SCREEN.rect().size() - SIZE);
            let height = |index: usize| self.wave[(member.phase as usize + frame + index) % CELL_COUNT];
            let points: [Vec2; POINTS] =
                std::array::from_fn(|index| member.position + vec2(SPACING * index as f32, height(index)));
            painter.draw(Path::polyline(&points).stroke(WIDTH).color(Color::WHITE.with_alpha(0.5)));
        }
    }
}
