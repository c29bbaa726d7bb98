//! The sprites of `crowd` and `specks`, as `docs/performance.md` defines them.

use kineograph::glam::{Vec2, vec2};
use kineograph::{FrameId, Painter, Sprite};

use super::{CELL, CELLS, SCREEN, Scenery};
use crate::random::Random;

pub struct Swarm {
    members: Vec<Member>,
    cells: Vec<FrameId>,
    /// The furthest that a top-left corner goes before it turns round.
    room: Vec2,
    scale: f32,
}

pub struct Member {
    pub position: Vec2,
    velocity: Vec2,
    /// In cells.
    pub phase: f32,
}

pub fn members(count: usize, room: Vec2) -> impl Iterator<Item = Member> {
    let mut random = Random::STANDARD;
    (0..count).map(move |_| Member {
        position: vec2(random.between(0.0, room.x), random.between(0.0, room.y)),
        velocity: vec2(random.between(-2.0, 2.0), random.between(-2.0, 2.0)),
        phase: random.between(0.0, CELLS as f32),
    })
}

impl Swarm {
    pub fn new(count: usize, size: f32, cells: &[FrameId]) -> Self {
        let room = SCREEN.rect().size() - size;
        Self { members: members(count, room).collect(), cells: cells.to_vec(), room, scale: size / CELL as f32 }
    }
}

impl Scenery for Swarm {
    fn draw(&mut self, painter: &mut Painter<'_>, number: usize) {
        let played = (11 * number % (60 * CELLS)) as f32 / 60.0;
        let (cells, room, scale) = (&*self.cells, self.room, self.scale);
        for member in &mut self.members {
            member.position += member.velocity;
            if member.position.min(room - member.position).min_element() < 0.0 {
                let outside = member.position.cmplt(Vec2::ZERO) | member.position.cmpgt(room);
                member.velocity = Vec2::select(outside, -member.velocity, member.velocity);
            }
            // Both are under a cycle, so one subtraction is the remainder.
            let cell = (member.phase + played) as u8;
            let cell = cell.min(cell.wrapping_sub(CELLS as u8));
            painter.draw(Sprite::new(cells[usize::from(cell)]).at(member.position).scale(scale));
        }
    }
}
