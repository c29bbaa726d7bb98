//! Lookup tables for a particle's scale, colour, frame and rotation, so that drawing one is cheap.
//!
//! A *phase* is a position in the clip as a 32-bit fraction of its length. It wraps when the clip loops.

use std::f32::consts::TAU;
use std::sync::LazyLock;
use std::time::Duration;

use glam::{Vec2, Vec4};

use super::Effect;
use crate::anim::{Clip, Player, Repeat};
use crate::error::Result;
use crate::geom::Color;
use crate::id::FrameId;

/// The number of entries in the table of scale and colour over a lifetime.
const LIFETIME_SAMPLES: usize = 1024;
/// The clip is divided into this many equal buckets, by the top 8 bits of the phase, to shorten the search for a step.
const BUCKETS: usize = 256;
const ANGLES: usize = 256;
/// A clip that ends has all its passes unrolled into steps. If that would take more than this many, it loops instead.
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
    unit_circle: &'static [Vec2; ANGLES],
    pub mipmaps: bool,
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
    pub fn new(effect: &Effect) -> Result<Self> {
        static UNIT_CIRCLE: LazyLock<[Vec2; ANGLES]> =
            LazyLock::new(|| std::array::from_fn(|step| Vec2::from_angle(step as f32 * TAU / ANGLES as f32)));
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

        let ends = effect.clip.repeat() != Repeat::Forever && effect.clip.changes_by(Duration::MAX) < MAX_STEPS;
        let clip = if ends { effect.clip.clone() } else { effect.clip.clone().with_repeat(Repeat::Forever) };
        let length = clip.length().as_nanos();
        let phase_at = |time: Duration| ((time.as_nanos() << 32) / length).min(u32::MAX.into()) as u32;
        let steps = list_steps(&clip, phase_at);
        let start = |index| {
            let mut player = Player::new(clip.clone());
            player.seek_frame(index).map(|()| phase_at(player.time()))
        };
        Ok(Self {
            over_lifetime: Box::new(over_lifetime),
            bucket_starts: Box::new(std::array::from_fn(|bucket| {
                steps.partition_point(|step| step.last_phase < (bucket as u32) << 24) as u32
            })),
            steps,
            start_phases: (0..=*effect.first_frame.end()).map(start).collect::<Result<_>>()?,
            phase_rate: (1000_u128 << 48).div_ceil(length) as u64,
            ends,
            unit_circle: &UNIT_CIRCLE,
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

    /// The cosine and sine of an angle in turns, accurate to 1/3000. `f32::sin_cos` would take longer
    /// than all the other work on a particle.
    #[inline]
    pub fn cos_sin(&self, turns: f32) -> Vec2 {
        let scaled = turns * ANGLES as f32;
        // Adding 1.5 * 2^23 rounds to a whole number of either sign, and leaves it in the low bits.
        let rounded = scaled + 12_582_912.0;
        let remainder = (scaled - (rounded - 12_582_912.0)) * (TAU / ANGLES as f32);
        let nearest = self.unit_circle[rounded.to_bits() as usize % ANGLES];
        nearest + nearest.perp() * remainder
    }
}

/// Lists the clip's steps by seeking through it, which skips frames of zero length.
fn list_steps(clip: &Clip, phase_at: impl Fn(Duration) -> u32) -> Vec<Step> {
    let (mut player, mut time, mut steps) = (Player::new(clip.clone()), Duration::ZERO, Vec::new());
    while time < clip.length() {
        player.seek(time);
        time += clip.durations()[player.index()];
        let frame = player.frame();
        let last_phase = if time < clip.length() { phase_at(time).checked_sub(1) } else { Some(u32::MAX) };
        steps.extend(last_phase.map(|last_phase| Step {
            frame,
            center: frame.pivot().unwrap_or(frame.size() / 2.0),
            last_phase,
        }));
    }
    steps
}
