//! Spawning, simulating and drawing particles.

use std::f32::consts::TAU;
use std::time::Duration;

use glam::{Affine2, Vec2};

use super::appearance::Appearance;
use super::effect::{MAX_LIFETIME, check_rate};
use super::motion::MotionStep;
use super::rng::Rng;
use super::{Effect, Spawn};
use crate::draw::{Draw, Painter};
use crate::error::Result;
use crate::geom::Rect;

/// One particle, in units of nanoseconds times rate. The rate is in millionths of a particle per second.
const ONE_PARTICLE: u128 = 1_000_000_000_000_000;

#[derive(Clone, Copy, Debug)]
struct Particle {
    position: Vec2,
    velocity: Vec2,
    /// The emitter's clock when it spawned, in microseconds, which wrap.
    spawned_at: u32,
    /// 1 divided by its lifetime in microseconds.
    inverse_lifetime: f32,
    /// In turns per microsecond.
    spin: f32,
    /// In 65,536ths of a turn.
    angle: u16,
    first_frame: u16,
}

const _: () = assert!(size_of::<Particle>() == 32);

/// Spawns and simulates the particles of an [`Effect`]. To draw them, pass `&emitter` to a [`Painter`].
///
/// Spawning depends on time and not on frames: the same particles are in the same places at any frame rate,
/// and a moving emitter leaves them along its path. The same seed gives the same particles. The exceptions are
/// the effect's [`cap`](Effect::cap) and [bounds](Effect::within), which are checked once in each advance.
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
#[doc(alias = "ParticleSystem")]
pub struct Emitter {
    effect: Effect,
    appearance: Appearance,
    seed: u64,
    /// Oldest first.
    particles: Vec<Particle>,
    /// In nanoseconds. Particles store it as wrapping microseconds.
    clock: u128,
    /// In millionths of a particle per second.
    rate: u128,
    /// Progress towards the next spawn, out of `ONE_PARTICLE`.
    spawn_progress: u128,
    /// How many particles the rate and the bursts have asked for, spawned or not. Each one's number seeds its `Rng`.
    continuous_count: u64,
    burst_count: u64,
    /// Where the next advance starts; `None` until the first advance or jump.
    previous_position: Option<Vec2>,
    position: Vec2,
}

fn microseconds(clock: u128) -> u32 {
    (clock / 1000) as u32
}

impl Emitter {
    /// An emitter at the origin, with no particles yet.
    ///
    /// # Errors
    /// If a number of the effect is not finite or out of range, or a range starts above its end.
    pub fn new(effect: Effect, seed: u64) -> Result<Self> {
        effect.check()?;
        let mut emitter = Self {
            appearance: Appearance::new(&effect)?,
            effect,
            seed: Rng(seed).next_u64(),
            particles: Vec::new(),
            clock: 0,
            rate: 0,
            spawn_progress: 0,
            continuous_count: 0,
            burst_count: 0,
            previous_position: None,
            position: Vec2::ZERO,
        };
        emitter.set_rate(emitter.effect.rate)?;
        Ok(emitter)
    }

    /// Sets how many particles spawn per second; 0 stops spawning.
    ///
    /// # Errors
    /// Unless the rate is from 0 to 1,000,000,000.
    pub fn set_rate(&mut self, rate: f64) -> Result<()> {
        check_rate(rate)?;
        self.rate = (rate * 1e6).round() as u128;
        Ok(())
    }

    /// Moves the emitter to `position` in a straight line during the next advance. A new
    /// emitter just begins there.
    pub fn move_to(&mut self, position: Vec2) {
        self.position = position;
    }

    /// Puts the emitter at `position` at once, without spawning particles along the way.
    pub fn jump_to(&mut self, position: Vec2) {
        (self.previous_position, self.position) = (Some(position), position);
    }

    /// Spawns `count` particles now, around `position`, as far as the cap allows.
    pub fn burst(&mut self, position: Vec2, count: usize) {
        for number in 0..count.min(self.effect.cap - self.len()) as u64 {
            self.spawn(!self.burst_count.wrapping_add(number), position, 0);
        }
        self.burst_count = self.burst_count.wrapping_add(count as u64);
    }

    /// Advances the simulation. However long `elapsed` is, the work is bounded by the cap.
    pub fn advance(&mut self, elapsed: Duration) {
        self.clock = self.clock.wrapping_add(elapsed.as_nanos());
        let (now, area) = (microseconds(self.clock), self.area());
        let step = MotionStep::new(elapsed.as_secs_f64(), self.effect.gravity, self.effect.drag);
        if elapsed > MAX_LIFETIME {
            self.particles.clear();
        }
        // Dead particles are removed without a branch, which would be mispredicted.
        let (particles, mut kept) = (self.particles.as_mut_slice(), 0);
        for index in 0..particles.len() {
            let mut particle = particles[index];
            step.apply(&mut particle.position, &mut particle.velocity);
            particles[kept.min(index)] = particle;
            kept += usize::from(particle.is_alive(now, area));
        }
        self.particles.truncate(kept);
        self.spawn_continuous(elapsed.as_nanos());
        self.previous_position = Some(self.position);
    }

    /// Spawns the particles that the rate asks for in the last `elapsed` nanoseconds.
    fn spawn_continuous(&mut self, elapsed: u128) {
        let progress = self.spawn_progress.saturating_add(elapsed.saturating_mul(self.rate));
        let (count, spawn_progress) = (progress / ONE_PARTICLE, progress % ONE_PARTICLE);
        (self.spawn_progress, self.continuous_count) =
            (spawn_progress, self.continuous_count.wrapping_add(count as u64));
        // Skip those that would have died of age already, and try at most a few times the cap.
        let max_alive = self.effect.lifetime.end().as_nanos() * self.rate / ONE_PARTICLE + 1;
        for newer_count in (0..count.min(max_alive).min(self.effect.cap as u128 * 8)).rev() {
            if self.len() == self.effect.cap {
                break;
            }
            let age = (spawn_progress + newer_count * ONE_PARTICLE) / self.rate;
            let start = self.previous_position.unwrap_or(self.position);
            let position = self.position.lerp(start, (age as f64 / elapsed as f64) as f32);
            self.spawn(self.continuous_count.wrapping_sub(newer_count as u64), position, age);
        }
    }

    /// Adds a particle that spawned `age` nanoseconds ago, if it is still alive.
    fn spawn(&mut self, number: u64, origin: Vec2, age: u128) {
        let (effect, mut rng) = (&self.effect, Rng(Rng(self.seed ^ number).next_u64()));
        let (offset, outwards) = match effect.spawn {
            Spawn::Point => (Vec2::ZERO, 0.0),
            Spawn::Line(span) => (span * rng.range(-0.5..=0.5), 0.0),
            Spawn::Box(size) => (size * Vec2::new(rng.range(-0.5..=0.5), rng.range(-0.5..=0.5)), 0.0),
            Spawn::Ring { inner, outer } => {
                let outwards = rng.range(0.0..=TAU);
                (Vec2::from_angle(outwards) * rng.range(inner * inner..=outer * outer).sqrt(), outwards)
            }
        };
        let [shortest, longest] = [effect.lifetime.start(), effect.lifetime.end()].map(|life| life.as_micros() as f32);
        let frames = (effect.first_frame.end() - effect.first_frame.start() + 1) as u64;
        let mut particle = Particle {
            position: origin + offset,
            velocity: Vec2::from_angle(outwards + rng.range(effect.direction.clone()))
                * rng.range(effect.speed.clone()),
            spawned_at: microseconds(self.clock.wrapping_sub(age)),
            // Rounded up, so that it has died when exactly its lifetime has passed.
            inverse_lifetime: rng.range(shortest..=longest).max(1.0).recip().next_up(),
            spin: rng.range(effect.spin.clone()) / TAU / 1e6,
            angle: (rng.range(effect.angle.clone()) / TAU * 65_536.0).round() as i64 as u16,
            first_frame: (*effect.first_frame.start() as u64 + rng.next_u64() % frames) as u16,
        };
        MotionStep::new(age as f64 / 1e9, effect.gravity, effect.drag)
            .apply(&mut particle.position, &mut particle.velocity);
        if particle.is_alive(microseconds(self.clock), self.area()) {
            self.particles.push(particle);
        }
    }

    /// Particles die outside this. The default is the whole finite plane, so that a particle at NaN dies.
    fn area(&self) -> Rect {
        self.effect.area.unwrap_or(Rect { min: Vec2::MIN, max: Vec2::MAX })
    }

    /// The number of live particles.
    pub fn len(&self) -> usize {
        self.particles.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.particles.is_empty()
    }

    /// Each particle's position, oldest first.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = Vec2> {
        self.particles.iter().map(|particle| particle.position)
    }
}

impl Particle {
    #[inline]
    fn is_alive(&self, now: u32, area: Rect) -> bool {
        let Vec2 { x, y } = self.position;
        let inside = (x >= area.min.x) & (y >= area.min.y) & (x < area.max.x) & (y < area.max.y);
        inside & (now.wrapping_sub(self.spawned_at) as f32 * self.inverse_lifetime < 1.0)
    }
}

impl Draw for &Emitter {
    /// The youngest are in front.
    fn draw(self, painter: &mut Painter<'_>) {
        let (now, appearance) = (microseconds(self.clock), &self.appearance);
        let quads = self.particles.iter().map(|particle| {
            let age = now.wrapping_sub(particle.spawned_at);
            let (scale, color) = appearance.scale_and_color(age as f32 * particle.inverse_lifetime);
            let axis = appearance.cos_sin(f32::from(particle.angle) / 65_536.0 + age as f32 * particle.spin) * scale;
            let step = appearance.step_at(particle.first_frame, age);
            let placement = Affine2::from_cols(axis, axis.perp(), particle.position - axis.rotate(step.center));
            (step.frame, placement, color)
        });
        let shared = (self.effect.blend, self.effect.layer, self.appearance.mipmaps);
        painter.draw_alike(shared, quads, self.positions().map(|position| position.y));
    }
}
