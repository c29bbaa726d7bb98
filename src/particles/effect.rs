//! The settings of a particle system.

use std::f32::consts::TAU;
use std::ops::RangeInclusive;
use std::time::Duration;

use glam::Vec2;

use crate::anim::Clip;
use crate::draw::births::LIFETIME_SAMPLES;
use crate::error::{Result, notice_once, require, require_within_limit};
use crate::geom::{Color, Rect};
use crate::paint::Paint;

/// Ages are microseconds in 32 bits, which wrap after 71 minutes.
pub(super) const MAX_LIFETIME: Duration = Duration::from_secs(30 * 60);
const MAX_RATE: f64 = 1e9;
const MAX_CAP: usize = 100_000_000;

/// The shape that particles spawn in, centred on the emitter. They are distributed uniformly over it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias = "EmissionShape")]
pub enum Spawn {
    /// At the position itself.
    #[default]
    Point,
    /// On a line through it, with this vector from end to end.
    Line(Vec2),
    /// In a box of this size around it.
    Box(Vec2),
    /// Between two circles around it. Directions are then relative to the outward direction.
    Ring {
        /// The inner radius; 0 makes a disc.
        inner: f32,
        /// The outer radius.
        outer: f32,
    },
}

/// The settings of a particle system, for an [`Emitter`](crate::Emitter).
///
/// Each particle takes a random value from each range. By default particles spawn only in
/// bursts, do not move, live for a second, and are capped at 10,000. A particle is positioned by its frame's
/// pivot, or else its centre, and lives for its lifetime whether or not its clip has ended.
#[derive(Clone, Debug)]
#[must_use]
#[doc(alias("ParticleEffect", "ParticleSettings"))]
pub struct Effect {
    pub(super) clip: Clip,
    pub(super) rate: f64,
    pub(super) spawn: Spawn,
    pub(super) lifetime: RangeInclusive<Duration>,
    pub(super) speed: RangeInclusive<f32>,
    pub(super) direction: RangeInclusive<f32>,
    pub(super) angle: RangeInclusive<f32>,
    pub(super) spin: RangeInclusive<f32>,
    pub(super) first_frame: RangeInclusive<usize>,
    pub(super) gravity: Vec2,
    pub(super) drag: f32,
    pub(super) scales: Vec<f32>,
    pub(super) colors: Vec<Color>,
    pub(super) paint: Paint,
    pub(super) area: Option<Rect>,
    pub(super) cap: usize,
    /// Whether the cap was chosen, so that reaching it is no surprise.
    pub(super) has_own_cap: bool,
}

impl Effect {
    /// Particles that each play `clip` from the moment that they spawn.
    pub fn new(clip: Clip) -> Self {
        Self {
            clip,
            rate: 0.0,
            spawn: Spawn::Point,
            lifetime: Duration::from_secs(1)..=Duration::from_secs(1),
            speed: 0.0..=0.0,
            direction: 0.0..=TAU,
            angle: 0.0..=0.0,
            spin: 0.0..=0.0,
            first_frame: 0..=0,
            gravity: Vec2::ZERO,
            drag: 0.0,
            scales: vec![1.0],
            colors: vec![Color::WHITE],
            paint: Paint::DEFAULT,
            area: None,
            cap: 10_000,
            has_own_cap: false,
        }
    }

    /// Spawns this many particles per second, at regular intervals.
    pub fn rate(self, rate: f64) -> Self {
        Self { rate, ..self }
    }

    /// The shape that they spawn in.
    pub fn spawn(self, spawn: Spawn) -> Self {
        Self { spawn, ..self }
    }

    /// How long they live; half an hour at most.
    pub fn lifetime(self, lifetime: RangeInclusive<Duration>) -> Self {
        Self { lifetime, ..self }
    }

    /// Their initial speed, in units per second.
    pub fn speed(self, speed: RangeInclusive<f32>) -> Self {
        Self { speed, ..self }
    }

    /// Their initial direction, in radians clockwise from the x axis; any direction by default.
    pub fn direction(self, direction: RangeInclusive<f32>) -> Self {
        Self { direction, ..self }
    }

    /// Their initial rotation, in radians.
    pub fn angle(self, angle: RangeInclusive<f32>) -> Self {
        Self { angle, ..self }
    }

    /// Their angular velocity, in radians per second.
    pub fn spin(self, spin: RangeInclusive<f32>) -> Self {
        Self { spin, ..self }
    }

    /// The index of the clip's frame that they start on.
    pub fn first_frame(self, first_frame: RangeInclusive<usize>) -> Self {
        Self { first_frame, ..self }
    }

    /// Their acceleration, in units per second squared.
    pub fn gravity(self, gravity: Vec2) -> Self {
        Self { gravity, ..self }
    }

    /// Slows them: each second multiplies their velocity by `exp(-drag)`.
    pub fn drag(self, drag: f32) -> Self {
        Self { drag, ..self }
    }

    /// Their scale at evenly spaced points of their lifetime, with linear interpolation between.
    pub fn scale_over_life(self, scales: &[f32]) -> Self {
        Self { scales: scales.to_vec(), ..self }
    }

    /// Their tint at evenly spaced points of their lifetime, with linear interpolation between.
    pub fn color_over_life(self, colors: &[Color]) -> Self {
        Self { colors: colors.to_vec(), ..self }
    }

    crate::paint_methods!();

    /// They die when an advance leaves them outside this rectangle of the world. The CPU then has to move and upload
    /// every particle in every frame, so for a large effect prefer a shorter lifetime.
    pub fn within(self, area: Rect) -> Self {
        Self { area: Some(area), ..self }
    }

    /// The maximum number of live particles; no more spawn while it is reached. Each takes about 40 bytes.
    /// An effect that reaches the default, 10,000, [logs](crate::error) a warning.
    #[doc(alias = "max_particles")]
    pub fn cap(self, cap: usize) -> Self {
        Self { cap, has_own_cap: true, ..self }
    }

    /// Says that particles were left out, unless the cap was chosen.
    pub(super) fn report_cap(&self) {
        if !self.has_own_cap {
            notice_once!("an effect has reached its default cap of {} particles; `Effect::cap` raises it", self.cap);
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        check_rate(self.rate)?;
        for (name, range) in
            [("speed", &self.speed), ("direction", &self.direction), ("angle", &self.angle), ("spin", &self.spin)]
        {
            require!(
                (range.end() - range.start()).is_finite() && !range.is_empty(),
                "an effect's {name} must be a finite, rising range, not {range:?}"
            );
        }
        let lifetime = &self.lifetime;
        let first_frame = &self.first_frame;
        let frames = self.clip.frames().len();
        require!(
            !lifetime.is_empty() && !lifetime.end().is_zero() && *lifetime.end() <= MAX_LIFETIME,
            "an effect's lifetime must be a rising range above 0 and up to {MAX_LIFETIME:?}, not {lifetime:?}"
        );
        require!(
            !first_frame.is_empty() && *first_frame.end() < frames.min(1 << 16),
            "an effect's first frame must be a rising range within 0..={}, not {first_frame:?}",
            frames.min(1 << 16) - 1
        );
        require!(
            self.clip.frames().iter().all(|frame| frame.target().is_none()),
            "an effect cannot show a render target"
        );
        let spawn_is_valid = match self.spawn {
            Spawn::Point => true,
            Spawn::Line(size) | Spawn::Box(size) => size.is_finite(),
            Spawn::Ring { inner, outer } => (0.0..=outer).contains(&inner) && outer.is_finite(),
        };
        require!(spawn_is_valid, "an effect cannot spawn in {:?}", self.spawn);
        require!(self.gravity.is_finite(), "an effect's gravity must be finite, not {}", self.gravity);
        require!(
            self.drag >= 0.0 && self.drag.is_finite(),
            "an effect's drag must be finite and not below 0, not {}",
            self.drag
        );
        require!(
            !self.scales.is_empty() && self.scales.iter().all(|scale| scale.is_finite()),
            "an effect needs finite scales, not {:?}",
            self.scales
        );
        require!(!self.colors.is_empty(), "an effect needs at least one colour");
        let points = self.scales.len().max(self.colors.len());
        if points > LIFETIME_SAMPLES {
            notice_once!(
                "an effect has {points} scales or colours, but is sampled at {LIFETIME_SAMPLES} points of its life"
            );
        }
        require_within_limit!(self.cap <= MAX_CAP, "an effect's cap may be {MAX_CAP} at most, not {}", self.cap);
        Ok(())
    }
}

pub(super) fn check_rate(rate: f64) -> Result<()> {
    require!((0.0..=MAX_RATE).contains(&rate), "an effect's rate must be from 0 to {MAX_RATE} a second, not {rate}");
    Ok(())
}
