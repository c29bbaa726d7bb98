//! `world`: a retained layer that is far larger than the screen.

use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::{Camera, Clip, FrameId, Loop, Painter, Result, RetainedLayer, Sprite, Timing};

use super::workload::{CELL_COUNT, CELL_SIZE, SCREEN, Workload, spawn, time_of};

const CYCLE: Duration = Duration::from_secs(2);

pub struct World(RetainedLayer);

impl World {
    /// `area` multiplies the area that the sprites are spread over.
    pub fn new(count: usize, area: f32, cells: &[FrameId]) -> Result<Self> {
        let clip = Clip::new(cells.iter().copied(), Timing::Period(CYCLE))?;
        let max_position: Vec2 = (SCREEN.rect().size() - CELL_SIZE as f32) * 30.0 * area.sqrt();
        let mut layer = RetainedLayer::new();
        for sprite in spawn(count, max_position) {
            let phase = CYCLE.mul_f64(f64::from(sprite.phase) / CELL_COUNT as f64);
            layer.insert(Sprite::new(cells[0]).at(sprite.position), Some(Loop::new(&clip).phase(phase)))?;
        }
        Ok(Self(layer))
    }
}

impl Workload for World {
    fn camera(&self, frame: usize) -> Camera {
        let mut camera = Camera::default();
        camera.position = 10_000.0 + vec2(4.0, 2.0) * frame as f32;
        camera
    }

    fn draw(&mut self, painter: &mut Painter<'_>, frame: usize) {
        painter.draw(self.0.at_time(time_of(frame)));
    }
}
