//! Spawning, simulating and drawing particles.

use std::f32::consts::TAU;
use std::sync::Arc;
use std::time::Duration;

use glam::Vec2;

use super::appearance::Appearance;
use super::effect::check_rate;
use super::extent::Extent;
use super::population::Population;
use super::rng::Rng;
use super::{Effect, Spawn};
use crate::anim::Clip;
use crate::draw::births::{Particle, ParticleDraw};
use crate::draw::record::Pose;
use crate::draw::{Draw, Painter};
use crate::error::{Result, notice};
use crate::geom::rotation;
use crate::reload::{Memo, Replacements};

/// One particle, in units of nanoseconds times rate. The rate is in millionths of a particle per second.
const ONE_PARTICLE: u128 = 1_000_000_000_000_000;
/// Fewer particles than this are drawn as ordinary sprites, which costs less than a draw call of their own.
const MIN_FOR_SHADER: usize = 512;

/// Spawns and simulates the particles of an [`Effect`]. To draw them, pass `&emitter` to a [`Painter`].
///
/// Spawning depends on time and not on frames: the same particles are in the same places at any frame rate,
/// and a moving emitter leaves them along its path. The same seed gives the same particles. The exceptions are
/// the effect's [`cap`](Effect::cap) and [bounds](Effect::within), which are checked once in each advance.
///
/// The vertex shader moves the particles, so a frame costs only its births and one draw call. The CPU moves them instead,
/// and draws them as ordinary sprites, if the effect has bounds, the batch is sorted by y, or there are fewer than 512.
/// An emitter whose particles cannot reach the view costs nothing to draw.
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
    appearance: Arc<Appearance>,
    reloaded: Memo<Reloaded>,
    seed: u64,
    population: Population,
    extent: Extent,
    /// In nanoseconds. Particles store it as wrapping microseconds.
    clock: u128,
    /// In millionths of a particle per second.
    rate: u128,
    /// Progress towards the next spawn, out of `ONE_PARTICLE`.
    spawn_progress: u128,
    /// How many particles the rate and the bursts have asked for, spawned or not. A particle's number seeds its `Rng`.
    continuous_count: u64,
    burst_count: u64,
    /// Where the next advance starts; `None` until the first advance or jump.
    previous_position: Option<Vec2>,
    position: Vec2,
}

/// The appearance after a sheet was replaced, and what it was made from.
struct Reloaded {
    appearance: Arc<Appearance>,
    clip: Clip,
    replacements: Replacements,
}

/// An emitter's clock, in the form that spawning needs.
#[derive(Clone, Copy)]
struct ClockReading {
    /// In microseconds, which wrap.
    now: u32,
    /// The nanoseconds from the clock to the last nanosecond of the current microsecond.
    rest_of_now: u64,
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
            appearance: Arc::new(Appearance::new(&effect, &effect.clip.clone().latest())?),
            reloaded: Memo::default(),
            population: Population::new(&effect),
            extent: Extent::new(&effect),
            effect,
            seed: Rng(seed).next_u64(),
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
        self.previous_position = Some(position);
        self.position = position;
    }

    /// Spawns `count` particles now, around `position`, as far as the cap allows.
    pub fn burst(&mut self, position: Vec2, count: usize) {
        let clock = self.read_clock();
        self.extent.add_origin(position);
        let room = self.effect.cap - self.len();
        if count > room {
            self.effect.report_cap();
        }
        for number in 0..count.min(room) as u64 {
            self.spawn(!self.burst_count.wrapping_add(number), position, 0, clock);
        }
        self.burst_count = self.burst_count.wrapping_add(count as u64);
    }

    /// Advances the simulation. However long `elapsed` is, the work is bounded by the cap.
    pub fn advance(&mut self, elapsed: Duration) {
        let ticks = (self.clock % 1000 + elapsed.as_nanos()) / 1000;
        self.clock = self.clock.wrapping_add(elapsed.as_nanos());
        self.population.advance(&self.effect, elapsed, ticks, microseconds(self.clock));
        self.extent.advance(elapsed);
        self.spawn_continuous(elapsed.as_nanos());
        self.previous_position = Some(self.position);
    }

    /// Spawns the particles that the rate asks for in the last `elapsed` nanoseconds.
    fn spawn_continuous(&mut self, elapsed: u128) {
        let progress = self.spawn_progress.saturating_add(elapsed.saturating_mul(self.rate));
        let count = progress / ONE_PARTICLE;
        let spawn_progress = progress % ONE_PARTICLE;
        self.spawn_progress = spawn_progress;
        self.continuous_count = self.continuous_count.wrapping_add(count as u64);
        // Skip those that would have died of age already, and try at most a few times the cap.
        let max_alive = self.effect.lifetime.end().as_nanos() * self.rate / ONE_PARTICLE + 1;
        let tries = count.min(max_alive).min(self.effect.cap as u128 * 8) as u64;
        let Some(oldest) = tries.checked_sub(1) else { return };
        // Each age is `(spawn_progress + newer_count * ONE_PARTICLE) / rate`, found from the previous age
        // without a division.
        // The rate is at most `ONE_PARTICLE`, and an age exceeds a lifetime by at most that many nanoseconds.
        let rate = self.rate as u64;
        let progress = spawn_progress + u128::from(oldest) * ONE_PARTICLE;
        let mut age = (progress / self.rate) as u64;
        let mut remainder = (progress % self.rate) as u64;
        let interval = ONE_PARTICLE as u64 / rate;
        let interval_remainder = ONE_PARTICLE as u64 % rate;
        let start = self.previous_position.unwrap_or(self.position);
        self.extent.add_origin(start);
        self.extent.add_origin(self.position);
        let elapsed = elapsed as f64;
        let clock = self.read_clock();
        for newer_count in (0..tries).rev() {
            if self.len() == self.effect.cap {
                self.effect.report_cap();
                break;
            }
            let position = self.position.lerp(start, (age as f64 / elapsed) as f32);
            self.spawn(self.continuous_count.wrapping_sub(newer_count), position, age, clock);
            let borrow = u64::from(remainder < interval_remainder);
            age = age.wrapping_sub(interval + borrow);
            remainder = remainder + borrow * rate - interval_remainder;
        }
    }

    fn read_clock(&self) -> ClockReading {
        ClockReading { now: microseconds(self.clock), rest_of_now: 999 - (self.clock % 1000) as u64 }
    }

    /// Adds a particle that spawned `age` nanoseconds ago, if it is still alive.
    fn spawn(&mut self, number: u64, origin: Vec2, age: u64, clock: ClockReading) {
        let ClockReading { now, rest_of_now } = clock;
        let effect = &self.effect;
        let mut rng = Rng(Rng(self.seed ^ number).next_u64());
        let (offset, outwards) = match effect.spawn {
            Spawn::Point => (Vec2::ZERO, 0.0),
            Spawn::Line(span) => (span * rng.range(-0.5..=0.5), 0.0),
            Spawn::Box(size) => (size * Vec2::new(rng.range(-0.5..=0.5), rng.range(-0.5..=0.5)), 0.0),
            Spawn::Ring { inner, outer } => {
                let outwards = rng.range(0.0..=TAU);
                (rotation(outwards) * rng.range(inner * inner..=outer * outer).sqrt(), outwards)
            }
        };
        let [shortest, longest] = [effect.lifetime.start(), effect.lifetime.end()].map(|life| life.as_micros() as f32);
        let frames = (effect.first_frame.end() - effect.first_frame.start() + 1) as u64;
        let birth = Particle {
            position: origin + offset,
            velocity: rotation(outwards + rng.range(effect.direction.clone())) * rng.range(effect.speed.clone()),
            spawned_at: now.wrapping_sub(((age + rest_of_now) / 1000) as u32),
            // Rounded up, so that it has died when exactly its lifetime has passed.
            inverse_lifetime: rng.range(shortest..=longest).max(1.0).recip().next_up(),
            spin: rng.range(effect.spin.clone()) / TAU / 1e6,
            angle_and_frame: [
                (rng.range(effect.angle.clone()) / TAU * 65_536.0).round() as i64 as u16,
                (*effect.first_frame.start() as u64 + rng.next_u64() % frames) as u16,
            ],
        };
        self.population.add(effect, birth, age, now);
    }

    /// The appearance with the frames and the timing that the effect's clip has now, unless it is the first one.
    fn reloaded_appearance(&self, replacements: &Replacements) -> Option<Arc<Appearance>> {
        if replacements.is_empty() && !self.effect.clip.is_stale() {
            return None;
        }
        let mut reloaded = self.reloaded.lock();
        reloaded.take_if(|known| known.clip.is_stale() || known.replacements != *replacements);
        let reloaded = reloaded.get_or_insert_with(|| {
            let clip = self.effect.clip.clone().latest();
            let appearance = Appearance::new(&self.effect, &clip.map(|frame| replacements.current(frame)));
            let appearance = appearance.map(Arc::new).unwrap_or_else(|cause| {
                notice(format_args!("{cause}, so it keeps its old timing"));
                Arc::clone(&self.appearance)
            });
            Reloaded { appearance, clip, replacements: replacements.clone() }
        });
        Some(Arc::clone(&reloaded.appearance))
    }

    /// The number of live particles.
    pub fn len(&self) -> usize {
        self.population.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Each particle's position, oldest first.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = Vec2> {
        let particles = self.population.iter(&self.effect, microseconds(self.clock));
        Counted { items: particles.map(|particle| particle.position), remaining: self.len() }
    }
}

/// An iterator whose length is known by other means.
struct Counted<I> {
    items: I,
    remaining: usize,
}

impl<I: Iterator> Iterator for Counted<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        let item = self.items.next()?;
        self.remaining -= 1;
        Some(item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining, Some(self.remaining))
    }
}

impl<I: Iterator> ExactSizeIterator for Counted<I> {}

impl Draw for &Emitter {
    /// The youngest are in front.
    fn draw(self, painter: &mut Painter<'_>) {
        let Emitter { effect, population, .. } = self;
        let reloaded = self.reloaded_appearance(&painter.batch.replacements);
        let appearance = &**reloaded.as_ref().unwrap_or(&self.appearance);
        let now = microseconds(self.clock);
        let culler = painter.culler();
        let radius = appearance.largest_scale * (appearance.radius + culler.slack());
        let is_in_view = self.extent.bounds().is_some_and(|bounds| !culler.hides(bounds.grown(radius)));
        if let Population::Born(births) = population
            && self.len() >= MIN_FOR_SHADER
            && !painter.sorts_by_y()
        {
            let particles = ParticleDraw {
                births: births.pin(),
                alive: self.len(),
                appearance: appearance.table.clone(),
                uniforms: appearance.uniforms(effect, now),
                mipmaps: appearance.mipmaps,
            };
            return painter.draw_particles(particles, effect.paint, is_in_view);
        }
        if !is_in_view {
            return;
        }
        // Twin: `resident_sprite_at` in `shaders/sprite/particles.wgsl`.
        let quads = population.iter(effect, now).map(|particle| {
            let age = particle.age(now);
            let [angle, first_frame] = particle.angle_and_frame;
            let (scale, color) = appearance.scale_and_color(age as f32 * particle.inverse_lifetime);
            let angle = Pose::angle_of((f32::from(angle) / 65_536.0 + age as f32 * particle.spin).into());
            let step = appearance.step_at(first_frame, age);
            let position = particle.position;
            (step.frame, Pose { position, angle, scale, anchor: step.center }, color, position.y)
        });
        painter.draw_alike(effect.paint, appearance.mipmaps, quads);
    }
}
