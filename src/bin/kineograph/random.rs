//! Repeatable random numbers.

/// The Lehmer generator of Park and Miller. It is short enough for a peer's benchmark to repeat.
#[derive(Clone, Debug)]
pub struct Random(u64);

const MODULUS: u64 = 2_147_483_647;

impl Random {
    /// The sequence that starts from 1, which the benchmarks are defined by.
    pub const STANDARD: Self = Self(1);

    pub fn seeded(seed: u64) -> Self {
        // Spread out, since small states all begin with small numbers.
        Self((seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 16) % (MODULUS - 1) + 1)
    }

    /// A number between `low` and `high`.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.step();
        (f64::from(low) + self.0 as f64 / MODULUS as f64 * f64::from(high - low)) as f32
    }

    /// A number that is spread over all 32 bits.
    pub fn bits(&mut self) -> u32 {
        self.step();
        (self.0 << 1) as u32
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        self.step();
        choices[(self.0 * choices.len() as u64 / MODULUS) as usize]
    }

    fn step(&mut self) {
        self.0 = self.0 * 16_807 % MODULUS;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ten_thousandth_state_is_the_published_one() {
        let mut random = Random::STANDARD;
        (0..10_000).for_each(|_| random.step());
        assert_eq!(random.0, 1_043_618_065);
    }
}
