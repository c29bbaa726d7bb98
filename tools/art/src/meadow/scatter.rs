//! Repeatable randomness for placing scenery.

use glam::{Vec2, vec2};

/// A linear congruential generator, which gives the same numbers on every platform.
pub struct Scatter(pub u32);

impl Scatter {
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        low + (high - low) * (self.0 >> 8) as f32 / (1 << 24) as f32
    }

    /// One position in each of `count` equal slots, which avoids clumps and gaps.
    pub fn across(&mut self, width: usize, count: usize) -> Vec<f32> {
        let slot = width as f32 / count as f32;
        (0..count).map(|i| (i as f32 + self.between(0.1, 0.9)) * slot).collect()
    }

    /// Points on a tiling square, by best-candidate sampling, which avoids both clumps and rows.
    pub fn spread(&mut self, side: f32, count: usize) -> Vec<Vec2> {
        let mut points: Vec<Vec2> = Vec::new();
        for _ in 0..count {
            let room = |at: &Vec2| {
                let gaps = points.iter().map(|&other| (other - *at).abs());
                gaps.map(|gap| gap.min(side - gap).length_squared()).fold(f32::MAX, f32::min)
            };
            let candidates = (0..6).map(|_| vec2(self.between(0.0, side), self.between(0.0, side)));
            points.extend(candidates.max_by(|a, b| room(a).total_cmp(&room(b))));
        }
        points
    }
}
