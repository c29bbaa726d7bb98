//! A deterministic random number generator.

/// The Lehmer generator of Park and Miller. It is short enough to copy into the benchmarks of other libraries.
#[derive(Clone, Debug)]
pub struct Rng(u64);

const MODULUS: u64 = 2_147_483_647;

impl Rng {
    /// The sequence that starts from the state 1. The benchmarks are defined in terms of it.
    pub const STANDARD: Self = Self(1);

    pub fn seeded(seed: u64) -> Self {
        // The seed is hashed, because every small state begins its sequence with a small number.
        Self((seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 16) % (MODULUS - 1) + 1)
    }

    /// A number between `low` and `high`.
    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        self.step();
        (f64::from(low) + self.0 as f64 / MODULUS as f64 * f64::from(high - low)) as f32
    }

    /// A number from the whole range of `u32`. Its lowest bit is always 0.
    pub fn next_u32(&mut self) -> u32 {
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
        let mut rng = Rng::STANDARD;
        for _ in 0..10_000 {
            rng.step();
        }
        assert_eq!(rng.0, 1_043_618_065);
    }
}
