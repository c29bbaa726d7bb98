//! The sprites of `crowd` and `specks`, as `docs/performance.md` defines them.

use kineograph::glam::{Vec2, vec2};
use kineograph::{FrameId, Painter, Sprite};

use super::{CELL, CELLS};
use crate::random::Random;

pub struct Swarm {
    members: Vec<Member>,
    /// The furthest that a top-left corner goes before it turns round.
    room: Vec2,
    scale: f32,
}

struct Member {
    position: Vec2,
    velocity: Vec2,
    phase: f32,
}

impl Swarm {
    pub fn new(count: usize, size: f32, screen: Vec2) -> Self {
        let room = screen - size;
        let mut random = Random::STANDARD;
        let member = |_| Member {
            position: vec2(random.between(0.0, room.x), random.between(0.0, room.y)),
            velocity: vec2(random.between(-2.0, 2.0), random.between(-2.0, 2.0)),
            phase: random.between(0.0, CELLS as f32),
        };
        Self { members: (0..count).map(member).collect(), room, scale: size / CELL as f32 }
    }

    /// Moves every sprite on to frame `number`, and draws it.
    pub fn draw(&mut self, painter: &mut Painter<'_>, cells: &[FrameId], number: usize) {
        let played = (11 * number % (60 * CELLS)) as f32 / 60.0;
        for member in &mut self.members {
            member.position += member.velocity;
            let outside = member.position.cmplt(Vec2::ZERO) | member.position.cmpgt(self.room);
            member.velocity = Vec2::select(outside, -member.velocity, member.velocity);
            let cell = (member.phase + played) as u32 % CELLS as u32;
            painter.draw(Sprite::new(cells[cell as usize]).at(member.position).scale(self.scale));
        }
    }
}
