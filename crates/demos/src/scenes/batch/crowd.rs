//! Any number of animated critters from three sheets, each at its own phase.

use std::time::Duration;

use kineograph::glam::vec2;
use kineograph::{Clip, Color, Painter, Rect, Sprite};

use crate::scenes::shared::Rng;
use crate::scenes::shared::assets::{Critters, WING_COLORS};

pub struct Crowd {
    pub clips: [Clip; 3],
    critters: Vec<Critter>,
    pub initial_rng: Rng,
}

/// Positions are 32-bit fixed-point fractions of the area, so they wrap around exactly however large the time is.
struct Critter {
    x: u32,
    y: u32,
    /// In the units of `x` per millisecond.
    speed: i32,
    time_offset_ns: u32,
    color: Color,
    kind: u8,
}

impl Crowd {
    pub fn new(critters: Critters, count: usize, seed: u64) -> Self {
        let mut crowd = Self {
            clips: [critters.butterfly, critters.bird, critters.bee],
            critters: Vec::new(),
            initial_rng: Rng::seeded(seed),
        };
        crowd.resize(count);
        crowd
    }

    pub fn count(&self) -> usize {
        self.critters.len()
    }

    /// Regenerates the crowd from the same seed, so the critters that remain keep their positions.
    pub fn resize(&mut self, count: usize) {
        let mut rng = self.initial_rng.clone();
        self.critters.clear();
        self.critters.reserve(count);
        for _ in 0..count {
            let kind = rng.pick(&[0, 0, 1, 2]);
            self.critters.push(Critter {
                x: rng.next_u32(),
                y: rng.next_u32(),
                speed: rng.range(1.5e5, 5e5) as i32 * rng.pick(&[-1, 1]),
                time_offset_ns: (self.clips[kind].length().as_nanos() as f32 * rng.range(0.0, 1.0)) as u32,
                color: if kind == 0 { rng.pick(&WING_COLORS) } else { Color::WHITE },
                kind: kind as u8,
            });
        }
    }

    pub fn draw(&self, painter: &mut Painter<'_>, area: Rect, time: Duration) {
        // A larger crowd has smaller sprites, so that they can still be told apart.
        let scale = (6.0 / (self.count() as f32).sqrt()).clamp(0.03, 0.8);
        let pixels_per_unit = (area.size() + vec2(64.0, -64.0) * scale) / u32::MAX as f32;
        let corner = area.min + vec2(-32.0, 32.0) * scale;
        let milliseconds = time.as_millis() as u32;
        // The time is reduced modulo each clip's length here, so that the loop needs only 64-bit arithmetic.
        let clip_times = self.clips.each_ref().map(|clip| (time.as_nanos() % clip.length().as_nanos()) as u64);
        for critter in &self.critters {
            let kind = usize::from(critter.kind);
            let frame =
                self.clips[kind].frame_at(Duration::from_nanos(clip_times[kind] + u64::from(critter.time_offset_ns)));
            let x = critter.x.wrapping_add(critter.speed.cast_unsigned().wrapping_mul(milliseconds));
            let position = corner + pixels_per_unit * vec2(x as f32, critter.y as f32);
            painter.draw(
                Sprite::new(frame).centered().at(position).scale(scale).flip_x(critter.speed < 0).color(critter.color),
            );
        }
    }
}
