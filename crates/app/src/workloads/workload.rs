//! What the workloads have in common.

use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::{Camera, Color, Painter, Screen, Sort, TargetId};

use kineograph_demos::scenes::shared::Rng;

pub const SCREEN: Screen = Screen::new(1280, 720);
/// The side of a cell of the sprite sheet, in pixels.
pub const CELL_SIZE: u32 = 32;
pub const CELL_COUNT: usize = 22;

/// Something to draw, frame by frame. Frames are numbered from 0.
pub trait Workload {
    fn camera(&self, _frame: usize) -> Camera {
        Camera::default()
    }

    fn sort(&self) -> Sort {
        Sort::None
    }

    /// Draws what is behind the sorted sprites.
    fn draw_behind(&mut self, _painter: &mut Painter<'_>, _frame: usize) {}

    /// Draws the sprites that `sort` orders.
    fn draw(&mut self, painter: &mut Painter<'_>, frame: usize);

    /// Draws what is in front of the sorted sprites.
    fn draw_in_front(&mut self, _painter: &mut Painter<'_>, _frame: usize) {}

    /// A render target of the screen's size that is drawn before the screen, and the colour to clear it to.
    fn target(&self) -> Option<(TargetId, Color)> {
        None
    }

    fn draw_target(&mut self, _painter: &mut Painter<'_>, _frame: usize) {}
}

pub fn time_of(frame: usize) -> Duration {
    Duration::from_secs(frame as u64) / 60
}

pub struct Member {
    pub position: Vec2,
    pub velocity: Vec2,
    /// The offset of its animation, in cells.
    pub phase: f32,
}

impl Member {
    /// Moves it by one frame. It turns round when it is outside the area from the origin to `room`.
    #[inline(always)]
    pub fn step(&mut self, room: Vec2) {
        step(&mut self.position.x, &mut self.velocity.x, room.x);
        step(&mut self.position.y, &mut self.velocity.y, room.y);
    }
}

fn step(position: &mut f32, velocity: &mut f32, room: f32) {
    *position += *velocity;
    if *position < 0.0 || *position > room {
        *velocity = -*velocity;
    }
}

pub fn spawn(count: usize, max_position: Vec2) -> impl Iterator<Item = Member> {
    let mut rng = Rng::STANDARD;
    (0..count).map(move |_| Member {
        position: vec2(rng.range(0.0, max_position.x), rng.range(0.0, max_position.y)),
        velocity: vec2(rng.range(-2.0, 2.0), rng.range(-2.0, 2.0)),
        phase: rng.range(0.0, CELL_COUNT as f32),
    })
}
