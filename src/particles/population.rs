//! The two ways to keep an emitter's particles: by their births alone, or moved step by step.
//!
//! Births are in a ring buffer, of which the GPU has a copy. The vertex shader works out each particle from its birth
//! and the clock, and skips those that have died. A batch pins the births that it refers to, so an emitter can advance
//! after it has been drawn.

use std::sync::Arc;
use std::time::Duration;

use glam::Vec2;

use super::Effect;
use super::deaths::Deaths;
use super::effect::MAX_LIFETIME;
use super::motion::MotionStep;
use crate::draw::births::{BirthRing, Particle, PinnedBirths};
use crate::geom::Rect;

/// The ring buffer reserves room for a steady stream of up to this many particles, since growing uploads it all again.
const MAX_RESERVED: f64 = (1 << 21) as f64;
/// If a particle can travel this far, its position might overflow, which kills it.
const MAX_REACH: f32 = 1e30;

#[derive(Clone, Debug)]
pub(super) enum Population {
    /// For particles that die only of age. An advance then costs only its births and deaths.
    Born(Births),
    /// For particles that can also die because of their position. Oldest first.
    Stepped(Vec<Particle>),
}

#[derive(Debug)]
pub(super) struct Births {
    ring: Arc<BirthRing>,
    deaths: Deaths,
    /// The first number whose slot is known to be taken.
    room_until: u64,
}

impl Particle {
    #[inline]
    fn is_too_old(&self, age: u32) -> bool {
        age as f32 * self.inverse_lifetime >= 1.0
    }

    #[inline]
    pub(super) fn age(&self, now: u32) -> u32 {
        now.wrapping_sub(self.spawned_at)
    }

    /// The default area is the whole finite plane, so that a particle at NaN dies.
    #[inline]
    fn is_alive(&self, now: u32, area: Option<Rect>) -> bool {
        let Vec2 { x, y } = self.position;
        let area = area.unwrap_or(Rect { min: Vec2::MIN, max: Vec2::MAX });
        let inside = (x >= area.min.x) & (y >= area.min.y) & (x < area.max.x) & (y < area.max.y);
        inside & !self.is_too_old(self.age(now))
    }

    /// The first age at which it is too old.
    #[inline]
    fn lifetime(&self) -> u32 {
        let estimate = self.inverse_lifetime.recip() as u32;
        let error = (estimate >> 21) + 1;
        let mut young = estimate.saturating_sub(error);
        let mut old = estimate + error + 1;
        while old - young > 1 {
            let middle = young.midpoint(old);
            if self.is_too_old(middle) {
                old = middle;
            } else {
                young = middle;
            }
        }
        old
    }

    #[inline]
    fn moved(mut self, seconds: f32, effect: &Effect) -> Self {
        MotionStep::new(seconds, effect.gravity, effect.drag).apply(&mut self.position, &mut self.velocity);
        self
    }
}

impl Population {
    pub fn new(effect: &Effect) -> Self {
        let seconds = effect.lifetime.end().as_secs_f32();
        let speed = effect.speed.start().abs().max(effect.speed.end().abs());
        let reach = (speed + effect.gravity.abs().max_element() * seconds) * seconds;
        if effect.area.is_some() || reach.max(effect.drag) > MAX_REACH {
            return Self::Stepped(Vec::new());
        }
        // The ring also holds dead particles that are younger than the oldest live one, and those that the last frame drew.
        let steady = (effect.rate * f64::from(seconds)).min(2.0 * effect.cap as f64);
        let expected = (steady * 1.1).min(MAX_RESERVED) as usize;
        let longest = effect.lifetime.end().as_micros() as u32;
        // A lifetime is rounded to a float.
        let deaths = Deaths::new(expected, longest + (longest >> 20) + 2);
        Self::Born(Births { ring: Arc::new(BirthRing::new(expected)), deaths, room_until: 0 })
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Born(births) => births.deaths.alive(),
            Self::Stepped(particles) => particles.len(),
        }
    }

    /// Lets `elapsed` pass, which is `ticks` of the microsecond clock and brings that to `now`.
    pub fn advance(&mut self, effect: &Effect, elapsed: Duration, ticks: u128, now: u32) {
        let particles = match self {
            Self::Born(births) => return births.deaths.advance(ticks),
            Self::Stepped(particles) if elapsed > MAX_LIFETIME => return particles.clear(),
            Self::Stepped(particles) => particles,
        };
        let step = MotionStep::new(elapsed.as_secs_f32(), effect.gravity, effect.drag);
        // Dead particles are removed without a branch, which would be mispredicted.
        let slice = particles.as_mut_slice();
        let mut kept = 0;
        for index in 0..slice.len() {
            let mut particle = slice[index];
            step.apply(&mut particle.position, &mut particle.velocity);
            slice[kept.min(index)] = particle;
            kept += usize::from(particle.is_alive(now, effect.area));
        }
        particles.truncate(kept);
    }

    /// Adds a particle as it was at its birth, `age` nanoseconds ago, if it is still alive.
    #[inline]
    pub fn add(&mut self, effect: &Effect, birth: Particle, age: u64, now: u32) {
        match self {
            // Its age in microseconds may have wrapped.
            _ if u128::from(age) > MAX_LIFETIME.as_nanos() => {}
            Self::Born(births) if birth.is_alive(now, None) => births.add(birth, now),
            Self::Born(_) => {}
            Self::Stepped(particles) => {
                let particle = birth.moved(age as f32 / 1e9, effect);
                if particle.is_alive(now, effect.area) {
                    particles.push(particle);
                }
            }
        }
    }

    /// Each live particle where it is `now`, oldest first.
    #[inline]
    pub fn iter(&self, effect: &Effect, now: u32) -> impl Iterator<Item = Particle> {
        let (births, stepped) = match self {
            Self::Born(births) => (Some(births), &[][..]),
            Self::Stepped(particles) => (None, &**particles),
        };
        let born = births.into_iter().flat_map(|births| births.deaths.numbers().map(|number| births.ring.get(number)));
        let alive = born.filter(move |birth| !birth.is_too_old(birth.age(now)));
        alive.map(move |birth| birth.moved(birth.age(now) as f32 * 1e-6, effect)).chain(stepped.iter().copied())
    }
}

impl Births {
    #[inline]
    fn add(&mut self, birth: Particle, now: u32) {
        let number = self.deaths.numbers().end;
        if number == self.room_until {
            self.make_room();
        }
        self.ring.set(number, birth);
        self.deaths.add(birth.lifetime() - birth.age(now));
    }

    /// Finds out how many more births fit. If none does, this moves to a new ring. Batches keep the old ring alive.
    #[cold]
    fn make_room(&mut self) {
        let numbers = self.deaths.numbers();
        let oldest = self.ring.oldest_pinned().unwrap_or(u64::MAX).min(numbers.start);
        self.room_until = oldest + self.ring.capacity() as u64;
        if self.room_until <= numbers.end {
            // A batch that is never filled again must not make the ring grow for ever.
            let needed = (numbers.end - oldest).min(2 * (numbers.end - numbers.start)) as usize + 1;
            self.ring = self.copy_ring(needed.max(self.ring.capacity()));
            self.room_until = numbers.start + self.ring.capacity() as u64;
        }
    }

    fn copy_ring(&self, capacity: usize) -> Arc<BirthRing> {
        let ring = BirthRing::new(capacity);
        for number in self.deaths.numbers() {
            ring.set(number, self.ring.get(number));
        }
        Arc::new(ring)
    }

    pub fn pin(&self) -> PinnedBirths {
        PinnedBirths::new(&self.ring, self.deaths.numbers())
    }
}

impl Clone for Births {
    fn clone(&self) -> Self {
        Self { ring: self.copy_ring(self.ring.capacity()), deaths: self.deaths.clone(), room_until: self.room_until }
    }
}
