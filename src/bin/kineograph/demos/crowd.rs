//! Any number of animated critters from three sheets, each at its own phase.

use std::time::Duration;

use kineograph::glam::vec2;
use kineograph::{Clip, Color, Loop, Painter, Rect, Result, RetainedLayer, Sprite};

use super::art::{Critters, WING_COLORS};
use crate::random::Random;

pub const WORLD_SPRITES: usize = 1_000_000;
pub const WORLD_SIDE: f32 = 30_000.0;

pub struct Crowd {
    wings: [Clip; 3],
    members: Vec<Member>,
    first: Random,
}

/// Places are fractions of 2^32 of the way across, so that they wrap exactly at any time.
struct Member {
    x: u32,
    y: u32,
    /// Per millisecond.
    speed: i32,
    head_start_ns: u32,
    color: Color,
    kind: u8,
}

impl Crowd {
    pub fn new(critters: Critters, count: usize, seed: u64) -> Self {
        let mut crowd = Self {
            wings: [critters.butterfly, critters.bird, critters.bee],
            members: Vec::new(),
            first: Random::seeded(seed),
        };
        crowd.resize(count);
        crowd
    }

    pub fn count(&self) -> usize {
        self.members.len()
    }

    /// Those who stay keep their places, since all are drawn from the seed again.
    pub fn resize(&mut self, count: usize) {
        let mut random = self.first.clone();
        self.members.clear();
        self.members.extend((0..count).map(|_| {
            let kind = random.pick(&[0, 0, 1, 2]);
            Member {
                x: random.bits(),
                y: random.bits(),
                speed: random.between(1.5e5, 5e5) as i32 * random.pick(&[-1, 1]),
                head_start_ns: (self.wings[kind].length().as_nanos() as f32 * random.between(0.0, 1.0)) as u32,
                color: if kind == 0 { random.pick(&WING_COLORS) } else { Color::WHITE },
                kind: kind as u8,
            }
        }));
    }

    /// A million of the same critters, standing in a field that is far larger than the screen.
    pub fn world(&self) -> Result<RetainedLayer> {
        let (mut layer, mut random) = (RetainedLayer::new(), self.first.clone());
        for _ in 0..WORLD_SPRITES {
            let kind = random.pick(&[0, 0, 1, 2]);
            let (wings, color) = (&self.wings[kind], if kind == 0 { random.pick(&WING_COLORS) } else { Color::WHITE });
            let position = vec2(random.between(-0.5, 0.5), random.between(-0.5, 0.5)) * WORLD_SIDE;
            let sprite = Sprite::new(wings.frames()[0]).centered().at(position).scale(0.5).color(color);
            let animation = Loop::new(wings)
                .speed(random.pick(&[0.5, 1.0, 1.5]))
                .phase(wings.length().mul_f32(random.between(0.0, 1.0)));
            layer.insert(sprite.flip_x(random.pick(&[false, true])), Some(animation))?;
        }
        Ok(layer)
    }

    pub fn draw(&self, painter: &mut Painter<'_>, area: Rect, time: Duration) {
        // They shrink as they multiply, so that a million are still a picture.
        let scale = (6.0 / (self.count() as f32).sqrt()).clamp(0.03, 0.8);
        let across = (area.size() + vec2(64.0, -64.0) * scale) / u32::MAX as f32;
        let corner = area.min + vec2(-32.0, 32.0) * scale;
        let milliseconds = time.as_millis() as u32;
        // The clock is reduced to each beat once, so that each sprite has only small numbers.
        let beats = self.wings.each_ref().map(|clip| (time.as_nanos() % clip.length().as_nanos()) as u64);
        for member in &self.members {
            let kind = usize::from(member.kind);
            let frame = self.wings[kind].frame_at(Duration::from_nanos(beats[kind] + u64::from(member.head_start_ns)));
            let x = member.x.wrapping_add(member.speed.cast_unsigned().wrapping_mul(milliseconds));
            let position = corner + across * vec2(x as f32, member.y as f32);
            painter.draw(
                Sprite::new(frame).centered().at(position).scale(scale).flip_x(member.speed < 0).color(member.color),
            );
        }
    }
}
