//! `drift`: retained sprites that sway, turn and fade in the shader.

use std::f32::consts::TAU;
use std::time::Duration;

use kineograph::draw::{Ease, EaseCurve, Tween};
use kineograph::glam::Vec2;
use kineograph::{FrameId, Painter, Result, RetainedLayer, Sprite};

use super::workload::{CELL_COUNT, CELL_SIZE, SCREEN, Workload, spawn, time_of};

const SIZE: f32 = 4.0;
const SECOND: Duration = Duration::from_secs(1);

pub struct Drift(RetainedLayer);

impl Drift {
    pub fn new(count: usize, cells: &[FrameId]) -> Result<Self> {
        let sway =
            |way: Vec2, duration| Tween::offset(-way, way, duration).ease(Ease::InOut(EaseCurve::Sine)).ping_pong();
        let tweens = [
            sway(Vec2::X * 4.0, SECOND),
            sway(Vec2::Y * 4.0, SECOND * 3 / 2),
            Tween::angle(0.0, TAU, SECOND * 3).looping(),
            Tween::alpha(1.0, 0.25, SECOND * 2).ping_pong(),
        ];
        let mut layer = RetainedLayer::new();
        for member in spawn(count, SCREEN.rect().size() - SIZE) {
            let sprite = Sprite::new(cells[member.phase as usize % CELL_COUNT]).centered().at(member.position);
            let id = layer.insert(sprite.scale(SIZE / CELL_SIZE as f32), None)?;
            let phase = SECOND.mul_f64(12.0 * f64::from(member.phase) / CELL_COUNT as f64);
            layer.set_tweens(id, &tweens.map(|tween| tween.phase(phase)))?;
        }
        Ok(Self(layer))
    }
}

impl Workload for Drift {
    fn draw(&mut self, painter: &mut Painter<'_>, frame: usize) {
        painter.draw(self.0.at_time(time_of(frame)));
    }
}
