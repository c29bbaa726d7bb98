//! The sprites of `world`, as `docs/performance.md` defines them.

use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::{Camera, Clip, FrameId, Loop, Painter, Result, RetainedLayer, Sprite, Timing};

use super::swarm::members;
use super::{CELL, CELLS, SCREEN, Scenery};

const CYCLE: Duration = Duration::from_secs(2);

pub struct World(RetainedLayer);

impl World {
    /// `area` multiplies the ground that the sprites are spread over.
    pub fn new(count: usize, area: f32, cells: &[FrameId]) -> Result<Self> {
        let clip = Clip::new(cells.iter().copied(), Timing::Period(CYCLE))?;
        let room: Vec2 = (SCREEN.rect().size() - CELL as f32) * 30.0 * area.sqrt();
        let mut layer = RetainedLayer::new();
        for member in members(count, room) {
            let phase = CYCLE.mul_f64(f64::from(member.phase) / CELLS as f64);
            layer.insert(Sprite::new(cells[0]).at(member.position), Some(Loop::new(&clip).phase(phase)))?;
        }
        Ok(Self(layer))
    }
}

impl Scenery for World {
    fn camera(&self, number: usize) -> Camera {
        let mut camera = Camera::default();
        camera.position = 10_000.0 + vec2(4.0, 2.0) * number as f32;
        camera
    }

    fn draw(&mut self, painter: &mut Painter<'_>, number: usize) {
        painter.draw(self.0.at_time(Duration::from_secs(number as u64) / 60));
    }
}
