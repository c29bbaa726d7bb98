//! The sprites of `crowd` and `specks`, as `docs/performance.md` defines them.

use kineograph::glam::{Vec2, vec2};
use kineograph::{FrameId, Painter, Sprite};

use super::workload::{CELL_COUNT, CELL_SIZE, SCREEN, Workload};
use crate::demos::shared::Rng;

pub struct Swarm {
    sprites: Vec<MovingSprite>,
    cells: Vec<FrameId>,
    /// A sprite bounces when its top-left corner passes this.
    max_position: Vec2,
    scale: f32,
}

pub struct MovingSprite {
    pub position: Vec2,
    velocity: Vec2,
    /// The offset of its animation, in cells.
    pub phase: f32,
}

pub fn spawn(count: usize, max_position: Vec2) -> impl Iterator<Item = MovingSprite> {
    let mut rng = Rng::STANDARD;
    (0..count).map(move |_| MovingSprite {
        position: vec2(rng.range(0.0, max_position.x), rng.range(0.0, max_position.y)),
        velocity: vec2(rng.range(-2.0, 2.0), rng.range(-2.0, 2.0)),
        phase: rng.range(0.0, CELL_COUNT as f32),
    })
}

impl Swarm {
    pub fn new(count: usize, size: f32, cells: &[FrameId]) -> Self {
        let max_position = SCREEN.rect().size() - size;
        Self {
            sprites: spawn(count, max_position).collect(),
            cells: cells.to_vec(),
            max_position,
            scale: size / CELL_SIZE as f32,
        }
    }
}

impl Workload for Swarm {
    fn draw(&mut self, painter: &mut Painter<'_>, frame: usize) {
        let played = (11 * frame % (60 * CELL_COUNT)) as f32 / 60.0;
        let (cells, max_position, scale) = (&*self.cells, self.max_position, self.scale);
        for sprite in &mut self.sprites {
            sprite.position += sprite.velocity;
            if sprite.position.min(max_position - sprite.position).min_element() < 0.0 {
                let outside = sprite.position.cmplt(Vec2::ZERO) | sprite.position.cmpgt(max_position);
                sprite.velocity = Vec2::select(outside, -sprite.velocity, sprite.velocity);
            }
            // Both terms are less than one cycle, so a single subtraction gives the remainder.
            let cell = (sprite.phase + played) as u8;
            let cell = cell.min(cell.wrapping_sub(CELL_COUNT as u8));
            painter.draw(Sprite::new(cells[usize::from(cell)]).at(sprite.position).scale(scale));
        }
    }
}
