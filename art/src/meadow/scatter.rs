//! Repeatable randomness for placing scenery.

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
}
