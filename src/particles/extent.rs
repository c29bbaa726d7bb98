//! A bounding box of an emitter's particles, computed without visiting them.

use std::time::Duration;

use glam::Vec2;

use super::motion::MotionStep;
use super::{Effect, Spawn};
use crate::geom::Rect;

#[derive(Clone, Debug)]
pub(super) struct Extent {
    /// Where a particle can get to, from the point that it was emitted at.
    travel: Rect,
    /// A little over the longest lifetime.
    period: Duration,
    /// The points that particles were emitted at, in this period and in the one before.
    origins: [Option<Rect>; 2],
    /// The time since this period began.
    elapsed: Duration,
}

impl Extent {
    pub fn new(effect: &Effect) -> Self {
        let period = effect.lifetime.end().mul_f64(1.01) + Duration::from_millis(1);
        let spawn_reach = match effect.spawn {
            Spawn::Point => Vec2::ZERO,
            Spawn::Line(size) | Spawn::Box(size) => size.abs() / 2.0,
            Spawn::Ring { outer, .. } => Vec2::splat(outer),
        };
        // The displacements by velocity and by gravity each only grow with time.
        let displacement = |mut velocity: Vec2, gravity| {
            let mut position = Vec2::ZERO;
            MotionStep::new(period.as_secs_f32(), gravity, effect.drag).apply(&mut position, &mut velocity);
            position
        };
        let speed = effect.speed.start().abs().max(effect.speed.end().abs());
        let reach = spawn_reach + displacement(Vec2::splat(speed), Vec2::ZERO);
        let fall = displacement(Vec2::ZERO, effect.gravity);
        let travel = Rect { min: fall.min(Vec2::ZERO) - reach, max: fall.max(Vec2::ZERO) + reach };
        Self { travel, period, origins: [None; 2], elapsed: Duration::ZERO }
    }

    pub fn advance(&mut self, elapsed: Duration) {
        self.elapsed = self.elapsed.saturating_add(elapsed);
        if self.elapsed >= self.period {
            self.elapsed = Duration::ZERO;
            self.origins = [None, self.origins[0]];
        }
    }

    pub fn add_origin(&mut self, point: Vec2) {
        if point.is_finite() {
            let point = Rect { min: point, max: point };
            self.origins[0] = Some(self.origins[0].map_or(point, |others| others.union(point)));
        }
    }

    /// It holds the position of every live particle, and is `None` if there can be none.
    pub fn bounds(&self) -> Option<Rect> {
        let origins = self.origins.into_iter().flatten().reduce(Rect::union)?;
        Some(Rect { min: origins.min + self.travel.min, max: origins.max + self.travel.max })
    }
}
