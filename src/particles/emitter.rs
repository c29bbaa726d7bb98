//! The birth, life and death of particles.

use std::f32::consts::TAU;
use std::ops::RangeInclusive;
use std::time::Duration;

use glam::{Affine2, Vec2};

use super::effect::{LONGEST_LIFE, check_rate};
use super::looks::Looks;
use super::motion::Flight;
use super::{Effect, Spawn};
use crate::draw::{Draw, Painter};
use crate::error::Result;
use crate::geom::Rect;

/// A rate is in millionths of a particle a second, so this much of nanoseconds times rate is one birth.
const BIRTH: u128 = 1_000_000_000_000_000;

#[derive(Clone, Copy, Debug)]
struct Particle {
    position: Vec2,
    velocity: Vec2,
    /// The emitter's microseconds, which wrap.
    born: u32,
    /// The part of its life that a microsecond is.
    ageing: f32,
    /// In turns a microsecond.
    spin: f32,
    /// In 65,536ths of a turn.
    angle: u16,
    first_frame: u16,
}

const _: () = assert!(size_of::<Particle>() == 32);

/// Gives birth to the particles of an [`Effect`], and keeps them until they die. Draw a reference to it.
///
/// Births follow time and not frames: the same particles are in the same places at any frame rate,
/// and a moving emitter leaves them along its path. The same seed gives the same particles.
///
/// ```
/// use std::time::Duration;
/// use kineograph::glam::vec2;
/// use kineograph::{Atlas, Effect, Emitter, Grid};
///
/// let puff = Atlas::new().add(kineograph::open("assets/shooter/puff.png")?.cut(Grid::new(32, 32))?)?;
/// let mut smoke = Emitter::new(Effect::new(puff.clip("all")?).rate(100.0).speed(5.0..=20.0), 1)?;
/// smoke.move_to(vec2(100.0, 0.0));
/// smoke.advance(Duration::from_millis(100));
/// assert_eq!(smoke.len(), 10);
/// # Ok::<(), kineograph::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Emitter {
    effect: Effect,
    looks: Looks,
    seed: u64,
    /// Oldest first.
    particles: Vec<Particle>,
    /// Nanoseconds, which wrap along with the microseconds.
    clock: u128,
    rate: u128,
    /// Progress towards the next birth.
    owed: u128,
    /// How many the rate, and bursts, have called for. A particle's number is what its dice are seeded by.
    streamed: u64,
    burst: u64,
    /// `None` until it has been anywhere.
    from: Option<Vec2>,
    to: Vec2,
}

/// A particle's own random numbers: SplitMix64.
struct Dice(u64);

impl Dice {
    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    fn within(&mut self, range: RangeInclusive<f32>) -> f32 {
        range.start() + (range.end() - range.start()) * ((self.bits() >> 40) as f32 / (1 << 24) as f32)
    }
}

fn microseconds(clock: u128) -> u32 {
    (clock / 1000) as u32
}

impl Emitter {
    /// An emitter at the origin, with no particles yet.
    ///
    /// # Errors
    /// If a number of the effect is not finite or out of range, or a range falls.
    pub fn new(effect: Effect, seed: u64) -> Result<Self> {
        effect.check()?;
        let mut emitter = Self {
            looks: Looks::new(&effect)?,
            effect,
            seed: Dice(seed).bits(),
            particles: Vec::new(),
            clock: 0,
            rate: 0,
            owed: 0,
            streamed: 0,
            burst: 0,
            from: None,
            to: Vec2::ZERO,
        };
        emitter.set_rate(emitter.effect.rate)?;
        Ok(emitter)
    }

    /// Changes how many are born in a second; 0 stops it.
    ///
    /// # Errors
    /// Unless the rate is from 0 to a thousand million.
    pub fn set_rate(&mut self, rate: f64) -> Result<()> {
        check_rate(rate)?;
        self.rate = (rate * 1e6).round() as u128;
        Ok(())
    }

    /// Has the emitter travel to `position` in a straight line during the next advance. A new
    /// emitter just begins there.
    pub fn move_to(&mut self, position: Vec2) {
        self.to = position;
    }

    /// Puts the emitter at `position` at once, leaving nothing on the way.
    pub fn jump_to(&mut self, position: Vec2) {
        (self.from, self.to) = (Some(position), position);
    }

    /// Gives birth to `count` particles now, about `position`, as far as the cap allows.
    pub fn burst(&mut self, position: Vec2, count: usize) {
        for number in 0..count.min(self.effect.cap - self.len()) as u64 {
            self.bear(!self.burst.wrapping_add(number), position, 0);
        }
        self.burst = self.burst.wrapping_add(count as u64);
    }

    /// Lets time pass. However long it is, the work is bounded by the cap.
    pub fn advance(&mut self, elapsed: Duration) {
        self.clock = self.clock.wrapping_add(elapsed.as_nanos());
        let (now, area) = (microseconds(self.clock), self.area());
        let flight = Flight::new(elapsed.as_secs_f64(), self.effect.gravity, self.effect.drag);
        if elapsed > LONGEST_LIFE {
            self.particles.clear();
        }
        // Without a branch, since deaths come at random.
        let (particles, mut kept) = (self.particles.as_mut_slice(), 0);
        for index in 0..particles.len() {
            let mut particle = particles[index];
            flight.apply(&mut particle.position, &mut particle.velocity);
            particles[kept.min(index)] = particle;
            kept += usize::from(particle.lives(now, area));
        }
        self.particles.truncate(kept);
        self.stream(elapsed.as_nanos());
        self.from = Some(self.to);
    }

    /// Gives birth to those that the rate called for in the last `elapsed` nanoseconds.
    fn stream(&mut self, elapsed: u128) {
        let due = self.owed.saturating_add(elapsed.saturating_mul(self.rate));
        let (count, owed) = (due / BIRTH, due % BIRTH);
        (self.owed, self.streamed) = (owed, self.streamed.wrapping_add(count as u64));
        // Those born longer ago than any lives need not be looked at, nor many more than there is room for.
        let recent = self.effect.lifetime.end().as_nanos() * self.rate / BIRTH + 1;
        for later in (0..count.min(recent).min(self.effect.cap as u128 * 8)).rev() {
            if self.len() == self.effect.cap {
                break;
            }
            let age = (owed + later * BIRTH) / self.rate;
            let position = self.to.lerp(self.from.unwrap_or(self.to), (age as f64 / elapsed as f64) as f32);
            self.bear(self.streamed.wrapping_sub(later as u64), position, age);
        }
    }

    /// Adds a particle that was born `age` nanoseconds ago, if it still lives.
    fn bear(&mut self, number: u64, place: Vec2, age: u128) {
        let (effect, mut dice) = (&self.effect, Dice(Dice(self.seed ^ number).bits()));
        let (offset, outwards) = match effect.spawn {
            Spawn::Point => (Vec2::ZERO, 0.0),
            Spawn::Line(span) => (span * dice.within(-0.5..=0.5), 0.0),
            Spawn::Box(size) => (size * Vec2::new(dice.within(-0.5..=0.5), dice.within(-0.5..=0.5)), 0.0),
            Spawn::Ring { inner, outer } => {
                let outwards = dice.within(0.0..=TAU);
                (Vec2::from_angle(outwards) * dice.within(inner * inner..=outer * outer).sqrt(), outwards)
            }
        };
        let [shortest, longest] = [effect.lifetime.start(), effect.lifetime.end()].map(|life| life.as_micros() as f32);
        let frames = (effect.first_frame.end() - effect.first_frame.start() + 1) as u64;
        let mut particle = Particle {
            position: place + offset,
            velocity: Vec2::from_angle(outwards + dice.within(effect.direction.clone()))
                * dice.within(effect.speed.clone()),
            born: microseconds(self.clock.wrapping_sub(age)),
            // Rounded up, so that it has died when exactly its lifetime has passed.
            ageing: dice.within(shortest..=longest).max(1.0).recip().next_up(),
            spin: dice.within(effect.spin.clone()) / TAU / 1e6,
            angle: (dice.within(effect.angle.clone()) / TAU * 65_536.0).round() as i64 as u16,
            first_frame: (*effect.first_frame.start() as u64 + dice.bits() % frames) as u16,
        };
        Flight::new(age as f64 / 1e9, effect.gravity, effect.drag)
            .apply(&mut particle.position, &mut particle.velocity);
        if particle.lives(microseconds(self.clock), self.area()) {
            self.particles.push(particle);
        }
    }

    /// Without an area of its own this is all the finite plane, so a particle at NaN dies.
    fn area(&self) -> Rect {
        self.effect.area.unwrap_or(Rect { min: Vec2::MIN, max: Vec2::MAX })
    }

    /// The number of living particles.
    pub fn len(&self) -> usize {
        self.particles.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.particles.is_empty()
    }

    /// Where each one is, oldest first.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = Vec2> {
        self.particles.iter().map(|particle| particle.position)
    }
}

impl Particle {
    #[inline]
    fn lives(&self, now: u32, area: Rect) -> bool {
        let Vec2 { x, y } = self.position;
        let inside = (x >= area.min.x) & (y >= area.min.y) & (x < area.max.x) & (y < area.max.y);
        inside & (now.wrapping_sub(self.born) as f32 * self.ageing < 1.0)
    }
}

impl Draw for &Emitter {
    /// The youngest are in front.
    fn draw(self, painter: &mut Painter<'_>) {
        let (now, looks) = (microseconds(self.clock), &self.looks);
        let quads = self.particles.iter().map(|particle| {
            let age = now.wrapping_sub(particle.born);
            let (scale, color) = looks.at(age as f32 * particle.ageing);
            let axis = looks.turn(f32::from(particle.angle) / 65_536.0 + age as f32 * particle.spin) * scale;
            let showing = looks.showing(particle.first_frame, age);
            let placement = Affine2::from_cols(axis, axis.perp(), particle.position - axis.rotate(showing.center));
            (showing.frame, placement, color)
        });
        let alike = (self.effect.blend, self.effect.layer, self.looks.mipmaps);
        painter.draw_alike(alike, quads, self.positions().map(|position| position.y));
    }
}
