//! `particles`: one large emitter.

use std::time::Duration;

use kineograph::glam::vec2;
use kineograph::particles::Spawn;
use kineograph::{Clip, Color, Effect, Emitter, FrameId, Painter, Result, Timing};

use super::workload::{SCREEN, Workload, time_of};

const SECOND: Duration = Duration::from_secs(1);

pub struct Fountain(Emitter);

impl Fountain {
    /// About `count` particles are alive from the first frame on.
    pub fn new(count: usize, cells: &[FrameId]) -> Result<Self> {
        let effect = Effect::new(Clip::new(cells.iter().copied(), Timing::Period(SECOND * 2))?)
            .rate(count as f64 / 4.0)
            .lifetime(SECOND * 3..=SECOND * 5)
            .cap(2 * count)
            .spawn(Spawn::Box(SCREEN.rect().size()))
            .speed(20.0..=200.0)
            .spin(-3.0..=3.0)
            .gravity(vec2(0.0, 90.0))
            .drag(0.5)
            .scale_over_life(&[0.05, 0.125, 0.0])
            .color_over_life(&[Color::WHITE, Color::hex(0xff4000)]);
        let mut emitter = Emitter::new(effect, 1)?;
        emitter.jump_to(SCREEN.rect().center());
        emitter.advance(SECOND * 5);
        Ok(Self(emitter))
    }
}

impl Workload for Fountain {
    fn draw(&mut self, painter: &mut Painter<'_>, frame: usize) {
        self.0.advance(time_of(frame + 1) - time_of(frame));
        painter.draw(&self.0);
    }
}
