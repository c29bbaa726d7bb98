//! Counts the particles that are alive, without visiting those that do not die.

use std::collections::VecDeque;

/// A timing wheel. Deaths are put in buckets by their time, and a bucket that has passed is subtracted as a whole.
///
/// Particles are numbered from the first that was ever added. Times are microseconds of the emitter's clock.
#[derive(Clone, Debug)]
pub(super) struct Deaths {
    /// Every particle's death, starting with the oldest live particle.
    particles: VecDeque<Death>,
    /// That particle's number.
    first: u64,
    alive: usize,
    /// A ring, which spans more than the longest lifetime.
    buckets: Box<[Bucket]>,
    /// A bucket spans 2 to this power of microseconds.
    shift: u32,
    now: u64,
}

#[derive(Clone, Copy, Debug)]
struct Death {
    /// The time of death. It wraps, but no lifetime is long enough to make it ambiguous.
    time: u32,
    /// The low bits of the number of the next particle in its bucket.
    next: u32,
}

/// A linked list of the particles that are alive, and will die in one span of time.
#[derive(Clone, Copy, Debug, Default)]
struct Bucket {
    head: u32,
    count: u32,
}

impl Death {
    /// Whether the particle is dead at the time `before + elapsed`. `before` must be within a lifetime of its death.
    fn has_passed(self, before: u64, elapsed: u64) -> bool {
        i64::from(self.time.wrapping_sub(before as u32).cast_signed()) <= elapsed.cast_signed()
    }
}

impl Deaths {
    /// For about `expected` particles, of which none lives more than `longest` microseconds.
    pub fn new(expected: usize, longest: u32) -> Self {
        // Each advance walks one bucket, so buckets are kept short.
        let count = (expected / 64).clamp(4, 1 << 16).next_power_of_two();
        let shift = (longest as usize).div_ceil(count - 2).next_power_of_two().ilog2();
        let buckets = vec![Bucket::default(); count].into();
        Self { particles: VecDeque::with_capacity(expected), first: 0, alive: 0, buckets, shift, now: 0 }
    }

    pub fn alive(&self) -> usize {
        self.alive
    }

    /// The numbers from the oldest particle that is alive to the youngest.
    pub fn numbers(&self) -> std::ops::Range<u64> {
        self.first..self.first + self.particles.len() as u64
    }

    /// Adds a particle that has `remaining` microseconds to live, which is more than 0.
    #[inline]
    pub fn add(&mut self, remaining: u32) {
        let time = self.now + u64::from(remaining);
        let number = self.numbers().end as u32;
        let bucket = &mut self.buckets[(time >> self.shift) as usize & (self.buckets.len() - 1)];
        self.particles.push_back(Death { time: time as u32, next: std::mem::replace(&mut bucket.head, number) });
        bucket.count += 1;
        self.alive += 1;
    }

    /// Lets this many microseconds pass.
    pub fn advance(&mut self, elapsed: u128) {
        let mask = self.buckets.len() - 1;
        let earlier = self.now >> self.shift;
        if elapsed >= (mask as u128) << self.shift {
            // That is longer than any lifetime.
            self.first = self.numbers().end;
            self.alive = 0;
            self.particles.clear();
            return self.buckets.fill(Bucket::default());
        }
        let before = self.now;
        let elapsed = elapsed as u64;
        self.now += elapsed;
        for passed in earlier..self.now >> self.shift {
            self.alive -= std::mem::take(&mut self.buckets[passed as usize & mask]).count as usize;
        }
        let current = &mut self.buckets[(self.now >> self.shift) as usize & mask];
        let Bucket { head: mut number, count } = std::mem::take(current);
        for _ in 0..count {
            let death = &mut self.particles[number.wrapping_sub(self.first as u32) as usize];
            let next = death.next;
            if !death.has_passed(before, elapsed) {
                death.next = std::mem::replace(&mut current.head, number);
                current.count += 1;
            }
            number = next;
        }
        self.alive -= (count - current.count) as usize;
        while self.particles.pop_front_if(|death| death.has_passed(before, elapsed)).is_some() {
            self.first += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::rng::Rng;
    use super::*;

    #[test]
    fn it_agrees_with_a_plain_list() {
        for (expected, longest) in [(0, 1), (10, 50), (5000, 1000), (100_000, 1_800_000_000), (3, 1_800_000_000)] {
            let mut deaths = Deaths::new(expected, longest);
            let mut times = Vec::new();
            let mut now = 0;
            let mut rng = Rng(1);
            for _ in 0..2000 {
                let mut below = |limit: u64| rng.next_u64() % limit;
                for _ in 0..below(8) {
                    let remaining = 1 + below(longest.into());
                    deaths.add(remaining as u32);
                    times.push(now + remaining);
                }
                let elapsed = below(u64::from(longest) * 4) >> below(12);
                deaths.advance(elapsed.into());
                now += elapsed;
                assert_eq!(deaths.alive(), times.iter().filter(|&&time| time > now).count());
                let oldest = times.iter().position(|&time| time > now).unwrap_or(times.len());
                assert_eq!(deaths.numbers(), oldest as u64..times.len() as u64);
            }
        }
    }
}
