//! Lookup tables for a particle's scale, colour and frame, so that drawing one is cheap.
//!
//! A *phase* is a position in the clip as a 32-bit fraction of its length. It wraps when the clip loops.

use std::sync::Arc;
use std::time::Duration;

use glam::{UVec2, Vec2, Vec4};

use super::Effect;
use crate::anim::{Clip, Player, Repeat};
use crate::draw::births::{LIFETIME_SAMPLES, ParticleUniforms};
use crate::draw::retained::tween::wide;
use crate::error::{Result, require};
use crate::geom::Color;
use crate::id::FrameId;

/// The clip is divided into this many equal buckets, by the top 8 bits of the phase, to shorten the search for a step.
const BUCKETS: usize = 256;
/// A clip that ends has all its passes unrolled into steps. With more than this many it loops instead, which is
/// the same for a particle that dies before the end.
const MAX_STEPS: u64 = 1 << 16;

#[derive(Clone, Debug)]
pub(super) struct Appearance {
    over_lifetime: Box<[(f32, Color); LIFETIME_SAMPLES]>,
    /// Each display of a frame, in order.
    steps: Vec<Step>,
    /// The index of the step at the start of each bucket.
    bucket_starts: Box<[u32; BUCKETS]>,
    /// For each frame that a particle can start on, the phase at which it is first shown.
    start_phases: Vec<u32>,
    /// The increase in phase per microsecond, with 16 more fractional bits.
    phase_rate: u64,
    /// Whether the clip stops on its last frame instead of looping.
    ends: bool,
    pub mipmaps: bool,
    /// The furthest that any frame reaches from its centre, in its pixels.
    pub radius: f32,
    pub largest_scale: f32,
    /// The scales and colours, start phases and steps again, as `shaders/sprite/particles.wgsl` reads them.
    pub table: Arc<[[u32; 4]]>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub frame: FrameId,
    pub center: Vec2,
    /// The last phase at which it is shown.
    last_phase: u32,
}

/// Interpolates between evenly spaced values, at a fraction from 0 to 1.
fn interpolate<T: Copy>(values: &[T], fraction: f32, lerp: impl Fn(T, T, f32) -> T) -> T {
    let position = fraction * (values.len() - 1) as f32;
    let before = position as usize;
    lerp(values[before], values[(before + 1).min(values.len() - 1)], position - before as f32)
}

impl Appearance {
    /// `given` is the effect's clip, or a later edition of it.
    pub fn new(effect: &Effect, given: &Clip) -> Result<Self> {
        let channels = |Color { r, g, b, a }| Vec4::from([r, g, b, a].map(f32::from));
        let over_lifetime = std::array::from_fn(|index| {
            let fraction = index as f32 / (LIFETIME_SAMPLES - 1) as f32;
            let color = interpolate(&effect.colors, fraction, |from, to, fraction| {
                bytemuck::cast(
                    channels(from).lerp(channels(to), fraction).round().to_array().map(|channel| channel as u8),
                )
            });
            (interpolate(&effect.scales, fraction, |from, to, fraction| from + (to - from) * fraction), color)
        });

        let looping = given.clone().with_repeat(Repeat::Forever);
        let is_finite = given.repeat() != Repeat::Forever;
        let changes = given.changes_by(Duration::MAX);
        let ends = is_finite && changes < MAX_STEPS.max(2 * given.frames().len() as u64);
        require!(
            ends || !is_finite || *effect.lifetime.end() + looping.length() <= given.length(),
            "an effect's clip ends after {changes} frames, within a particle's lifetime; the limit is {MAX_STEPS}"
        );
        let clip = if ends { given.clone() } else { looping };
        let length = clip.length().as_nanos();
        let phase_at = |time: Duration| ((time.as_nanos() << 32) / length).min(u32::MAX.into()) as u32;
        let steps = list_steps(&clip, phase_at);
        let mut start_phases = Vec::new();
        for index in 0..=*effect.first_frame.end() {
            let mut player = Player::new(clip.clone());
            player.seek_frame(index % clip.frames().len())?;
            start_phases.push(phase_at(player.time()));
        }
        let radius = |step: &Step| step.center.max(step.frame.size() - step.center).length();
        Ok(Self {
            radius: steps.iter().map(radius).fold(0.0, f32::max),
            largest_scale: effect.scales.iter().map(|scale| scale.abs()).fold(0.0, f32::max),
            table: table(&over_lifetime, &start_phases, &steps),
            over_lifetime: Box::new(over_lifetime),
            bucket_starts: Box::new(std::array::from_fn(|bucket| {
                steps.partition_point(|step| step.last_phase < (bucket as u32) << 24) as u32
            })),
            steps,
            start_phases,
            phase_rate: (1000_u128 << 48).div_ceil(length) as u64,
            ends,
            mipmaps: clip.frames().iter().any(|frame| frame.has_mipmaps()),
        })
    }

    /// The scale and the colour at a fraction of the lifetime, from 0 to 1.
    #[inline]
    pub fn scale_and_color(&self, fraction: f32) -> (f32, Color) {
        // Adding 2^23 leaves the rounded number in the low bits, without the cost of a checked cast.
        let rounded = fraction * (LIFETIME_SAMPLES - 1) as f32 + 8_388_608.0;
        self.over_lifetime[rounded.to_bits() as usize % LIFETIME_SAMPLES]
    }

    /// The step that is shown after `age` microseconds from the start of the frame at `first_frame`.
    #[inline]
    pub fn step_at(&self, first_frame: u16, age: u32) -> &Step {
        let unwrapped = ((u128::from(age) * u128::from(self.phase_rate)) >> 16) as u64
            + u64::from(self.start_phases[usize::from(first_frame)]);
        let phase = if self.ends { unwrapped.min(u32::MAX.into()) } else { unwrapped } as u32;
        let mut index = self.bucket_starts[(phase >> 24) as usize] as usize;
        while self.steps[index].last_phase < phase {
            index += 1;
        }
        &self.steps[index]
    }

    /// What the shader needs, besides the births and the table, to draw the effect `now`.
    pub fn uniforms(&self, effect: &Effect, now: u32) -> ParticleUniforms {
        ParticleUniforms {
            gravity: effect.gravity,
            phase_rate: wide(self.phase_rate),
            drag: effect.drag,
            now,
            clip_ends: self.ends.into(),
            first_step: (self.table.len() - self.steps.len()) as u32,
            step_count: self.steps.len() as u32,
            unused: 0,
            padding: UVec2::ZERO,
        }
    }
}

fn table(over_lifetime: &[(f32, Color)], start_phases: &[u32], steps: &[Step]) -> Arc<[[u32; 4]]> {
    let samples = over_lifetime.iter().flat_map(|&(scale, color)| [scale.to_bits(), bytemuck::cast(color)]);
    let mut words: Vec<u32> = samples.chain(start_phases.iter().copied()).collect();
    words.resize(words.len().next_multiple_of(4), 0);
    for Step { frame, center, last_phase } in steps {
        words.extend([center.x.to_bits(), center.y.to_bits(), frame.serial(), *last_phase]);
    }
    words.as_chunks().0.into()
}

/// Lists the clip's steps by seeking through it, which skips frames of zero length.
fn list_steps(clip: &Clip, phase_at: impl Fn(Duration) -> u32) -> Vec<Step> {
    let mut player = Player::new(clip.clone());
    let mut time = Duration::ZERO;
    let mut steps = Vec::new();
    while time < clip.length() {
        player.seek(time);
        time += clip.durations()[player.index()];
        let frame = player.frame();
        let last_phase = if time < clip.length() { phase_at(time).checked_sub(1) } else { Some(u32::MAX) };
        if let Some(last_phase) = last_phase {
            steps.push(Step { frame, center: frame.pivot().unwrap_or(frame.size() / 2.0), last_phase });
        }
    }
    steps
}
