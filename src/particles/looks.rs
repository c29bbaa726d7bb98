//! How a particle looks at each age, worked out once so that drawing only looks it up.

use std::f32::consts::TAU;
use std::sync::LazyLock;
use std::time::Duration;

use glam::{Vec2, Vec4};

use super::Effect;
use crate::anim::{Clip, Player, Repeat};
use crate::error::Result;
use crate::geom::Color;
use crate::id::FrameId;

/// Moments of a life at which the scale and the colour are tabled.
const MOMENTS: usize = 1024;
/// Equal parts of a clip, for each of which the frame at its start is tabled.
const PARTS: usize = 256;
const ANGLES: usize = 256;
/// A clip that ends is written out whole, unless it has more frames than this; then it loops.
const MOST_SHOWINGS: u64 = 1 << 16;

#[derive(Clone, Debug)]
pub(super) struct Looks {
    life: Box<[(f32, Color); MOMENTS]>,
    /// Each showing of a frame, in order.
    showings: Vec<Showing>,
    first_showing: Box<[u32; PARTS]>,
    /// For each frame of the clip, the fraction of it at which that is first shown.
    starts: Vec<u32>,
    /// Fractions of 2^32 of the clip in a microsecond, times 2^16.
    pace: u64,
    /// Whether the clip rests on its last frame, or else loops.
    ends: bool,
    turns: &'static [Vec2; ANGLES],
    pub mipmaps: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Showing {
    pub frame: FrameId,
    pub center: Vec2,
    /// The last fraction of the clip at which it shows.
    last: u32,
}

/// The value a part of the way through evenly spaced ones.
fn along<T: Copy>(values: &[T], part: f32, mix: impl Fn(T, T, f32) -> T) -> T {
    let place = part * (values.len() - 1) as f32;
    let before = place as usize;
    mix(values[before], values[(before + 1).min(values.len() - 1)], place - before as f32)
}

impl Looks {
    pub fn new(effect: &Effect) -> Result<Self> {
        static TURNS: LazyLock<[Vec2; ANGLES]> =
            LazyLock::new(|| std::array::from_fn(|step| Vec2::from_angle(step as f32 * TAU / ANGLES as f32)));
        let channels = |Color { r, g, b, a }| Vec4::from([r, g, b, a].map(f32::from));
        let life = std::array::from_fn(|moment| {
            let part = moment as f32 / (MOMENTS - 1) as f32;
            let color = along(&effect.colors, part, |from, to, part| {
                bytemuck::cast(channels(from).lerp(channels(to), part).round().to_array().map(|channel| channel as u8))
            });
            (along(&effect.scales, part, |from, to, part| from + (to - from) * part), color)
        });

        let ends = effect.clip.repeat() != Repeat::Forever && effect.clip.changes_by(Duration::MAX) < MOST_SHOWINGS;
        let clip = if ends { effect.clip.clone() } else { effect.clip.clone().with_repeat(Repeat::Forever) };
        let length = clip.length().as_nanos();
        let fraction = |time: Duration| ((time.as_nanos() << 32) / length).min(u32::MAX.into()) as u32;
        let showings = showings(&clip, fraction);
        let start = |index| {
            let mut player = Player::new(clip.clone());
            player.seek_frame(index).map(|()| fraction(player.time()))
        };
        Ok(Self {
            life: Box::new(life),
            first_showing: Box::new(std::array::from_fn(|part| {
                showings.partition_point(|showing| showing.last < (part as u32) << 24) as u32
            })),
            showings,
            starts: (0..=*effect.first_frame.end()).map(start).collect::<Result<_>>()?,
            pace: (1000_u128 << 48).div_ceil(length) as u64,
            ends,
            turns: &TURNS,
            mipmaps: clip.frames().iter().any(|frame| frame.has_mipmaps()),
        })
    }

    /// The scale and the colour at a part of a life, from 0 to 1.
    #[inline]
    pub fn at(&self, part: f32) -> (f32, Color) {
        // Adding 2^23 leaves the rounded number in the low bits, without the cost of a checked cast.
        self.life[(part * (MOMENTS - 1) as f32 + 8_388_608.0).to_bits() as usize % MOMENTS]
    }

    /// What shows after `age` microseconds from the start of the frame at `first_frame`.
    #[inline]
    pub fn showing(&self, first_frame: u16, age: u32) -> &Showing {
        let played =
            ((u128::from(age) * u128::from(self.pace)) >> 16) as u64 + u64::from(self.starts[usize::from(first_frame)]);
        let now = if self.ends { played.min(u32::MAX.into()) } else { played } as u32;
        let mut index = self.first_showing[(now >> 24) as usize] as usize;
        while self.showings[index].last < now {
            index += 1;
        }
        &self.showings[index]
    }

    /// The cosine and sine of an angle in turns, to a three-thousandth; the library's take longer than
    /// all the rest of a particle.
    #[inline]
    pub fn turn(&self, turns: f32) -> Vec2 {
        let steps = turns * ANGLES as f32;
        let rounded = steps + 12_582_912.0;
        let rest = (steps - (rounded - 12_582_912.0)) * (TAU / ANGLES as f32);
        let near = self.turns[rounded.to_bits() as usize % ANGLES];
        near + near.perp() * rest
    }
}

/// Walks the clip by time, which passes over frames of no length.
fn showings(clip: &Clip, fraction: impl Fn(Duration) -> u32) -> Vec<Showing> {
    let (mut player, mut time, mut showings) = (Player::new(clip.clone()), Duration::ZERO, Vec::new());
    while time < clip.length() {
        player.seek(time);
        time += clip.durations()[player.index()];
        let frame = player.frame();
        let last = if time < clip.length() { fraction(time).checked_sub(1) } else { Some(u32::MAX) };
        showings.extend(last.map(|last| Showing { frame, center: frame.pivot().unwrap_or(frame.size() / 2.0), last }));
    }
    showings
}
