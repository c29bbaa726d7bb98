//! A timeline's frames, each with a duration and a tween, as keys.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec2, Vec4, vec2};

use super::Reader;
use super::values::groups;
use crate::formats::json::Json;
use crate::skeleton::rig::Curve;
use crate::skeleton::{bezier_at, short_way};

/// What a key costs in memory at most, besides what its value holds.
const KEY_BYTES: u64 = 128;
const CURVE_BYTES: u64 = 1100;

/// An animation's number of frames, and whether it comes round again.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub frames: usize,
    pub loops: bool,
}

impl Span {
    /// The frames of a timeline that begin in time, each with its start.
    pub fn starts(self, frames: &[Json]) -> Result<Vec<(usize, &Json)>, String> {
        let (mut starts, mut next) = (Vec::new(), 0_usize);
        for json in frames {
            if next <= self.frames {
                starts.push((next, json));
            }
            next = next.saturating_add(json.optional::<f64>("duration")?.unwrap_or(1.0) as usize);
        }
        Ok(starts)
    }
}

/// A value that a tween can change.
pub(super) trait Tweened: Clone {
    fn towards(&self, other: &Self, share: f32) -> Self;

    /// What follows this one, the last, when the animation comes round to `first`.
    fn wrapped_to(&self, first: &Self) -> Self {
        first.clone()
    }

    fn heap_bytes(&self) -> u64 {
        0
    }
}

macro_rules! tweened {
    ($($kind:ty),+) => {$(
        impl Tweened for $kind {
            fn towards(&self, other: &Self, share: f32) -> Self {
                self.lerp(*other, share)
            }
        }
    )+};
}
tweened!(f32, Vec2, Vec4);

impl Tweened for Vec<Vec2> {
    fn towards(&self, other: &Self, share: f32) -> Self {
        self.iter().zip(other).map(|(from, to)| from.lerp(*to, share)).collect()
    }

    fn heap_bytes(&self) -> u64 {
        2 * size_of_val(self.as_slice()) as u64
    }
}

/// An angle that counts whole turns.
#[derive(Clone, Copy)]
pub(super) struct Turn(pub f32);

impl Tweened for Turn {
    fn towards(&self, other: &Self, share: f32) -> Self {
        Self(self.0.lerp(other.0, share))
    }

    fn wrapped_to(&self, first: &Self) -> Self {
        self.followed_by(first.0, 0.0)
    }
}

impl Turn {
    /// The next key's angle. With 0 `turns` it is the short way. With 1 it is the first time that the
    /// angle comes clockwise, with 2 the second, and with a negative number anticlockwise.
    pub fn followed_by(self, angle: f32, turns: f32) -> Self {
        if turns == 0.0 {
            return Self(self.0 + short_way(angle - self.0));
        }
        let is_ahead = (angle - self.0) * turns >= 0.0;
        Self(angle + TAU * if is_ahead { turns - turns.signum() } else { turns })
    }
}

impl Reader<'_, '_> {
    /// The keys of a timeline; none if it has no frames.
    pub(super) fn keys<T: Tweened>(
        &mut self,
        frames: &[Json],
        span: Span,
        mut read: impl FnMut(&mut Self, &Json) -> Result<T, String>,
    ) -> Result<Vec<(f32, T, Curve)>, String> {
        let mut given = Vec::new();
        for (start, json) in span.starts(frames)? {
            let value = read(self, json)?;
            self.job.reserve(KEY_BYTES + value.heap_bytes())?;
            given.push((start, value, Some(json)));
        }
        // In a loop, the last frame tweens back to the first.
        if let [(_, first, _), .., (start, last, _)] = given.as_slice()
            && span.loops
            && *start < span.frames
        {
            given.push((span.frames, last.wrapped_to(first), None));
        }
        let mut keys = Vec::new();
        for (index, (start, value, json)) in given.iter().enumerate() {
            let next = given.get(index + 1).filter(|(end, ..)| end > start);
            let Some((json, (end, next, _))) = json.zip(next) else {
                keys.push((*start as f32, value.clone(), Curve::Step));
                continue;
            };
            let handles: Vec<Vec2> = groups(json, "curve")?.into_iter().map(Vec2::from).collect();
            if handles.is_empty() {
                // Some exporters write "NaN" for none.
                let is_none = matches!(json.get("tweenEasing"), Some(Json::Text(text)) if text == "NaN");
                let amount = if is_none { None } else { json.optional("tweenEasing")? };
                self.job.reserve(if matches!(easing(amount), Curve::Bezier(..)) { CURVE_BYTES } else { 0 })?;
                keys.push((*start as f32, value.clone(), easing(amount)));
                continue;
            }
            // DragonBones plays a curve as this many straight lines, so that is what the artist saw.
            let lines = end - start + 2;
            self.job.reserve(lines as u64 * (KEY_BYTES + value.heap_bytes()))?;
            let path = path(handles)?;
            keys.extend((0..lines).map(|line| {
                let time = line as f32 / lines as f32;
                let frame = (*start as f32 + time * (end - start) as f32).min(*end as f32);
                (frame, value.towards(next, height(&path, time)), Curve::Linear)
            }));
        }
        Ok(keys)
    }
}

/// None is a step, and 0 a line. Towards -1 the line bends into a parabola that starts slowly, towards
/// 1 into one that ends slowly, and from there to 2 into half of a sine wave.
fn easing(amount: Option<f32>) -> Curve {
    let (full, share) = match amount {
        None | Some(-2.0) => return Curve::Step,
        Some(0.0) => return Curve::Linear,
        Some(amount @ ..0.0) => (Curve::Bezier(vec2(1.0, 0.0) / 3.0, vec2(2.0, 1.0) / 3.0), -amount),
        Some(amount @ ..=1.0) => (Curve::Bezier(vec2(1.0, 2.0) / 3.0, vec2(2.0, 3.0) / 3.0), amount),
        Some(amount) => (Curve::EASE, amount - 1.0),
    };
    let bent = |handle: Vec2| vec2(handle.x, handle.x.lerp(handle.y, share));
    if let Curve::Bezier(first, second) = full { Curve::Bezier(bent(first), bent(second)) } else { full }
}

/// The points of one or more Bézier curves, end to end from (0, 0) to (1, 1).
fn path(handles: Vec<Vec2>) -> Result<Vec<Vec2>, String> {
    if handles.len() % 3 != 2 {
        return Err(format!("a \"curve\" has {} numbers, but must have 4, 10, 16 and so on", 2 * handles.len()));
    }
    Ok([Vec2::ZERO].into_iter().chain(handles).chain([Vec2::ONE]).collect())
}

fn height(path: &[Vec2], x: f32) -> f32 {
    // Each of these begins with the start of a curve, and the last curve's end is left over.
    let curve = path.as_chunks::<3>().0.partition_point(|[start, ..]| start.x < x).saturating_sub(1);
    bezier_at(std::array::from_fn(|index| path[3 * curve + index]), x)
}
