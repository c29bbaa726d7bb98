//! Converts a timeline's keyframes, each with a duration and a tween, into a motion's keys.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec2, Vec4, vec2};

use crate::error::Cause;
use crate::read::dragonbones::reader::Reader;
use crate::read::dragonbones::values::groups;
use crate::read::text::Value;
use crate::skeleton::rig::Curve;
use crate::skeleton::{bezier_at, wrap_angle};

/// An upper bound on the memory for one key, not counting its value's heap memory.
const KEY_BYTES: u64 = 128;
const CURVE_BYTES: u64 = 1100;

/// An animation's length in frames, and whether it loops.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub frames: usize,
    pub loops: bool,
}

impl Span {
    /// The keyframes that start within the animation, each with its start frame.
    pub fn starts(self, frames: &[Value]) -> Vec<(usize, &Value)> {
        let mut starts = Vec::new();
        let mut next = 0_usize;
        for json in frames {
            if next <= self.frames {
                starts.push((next, json));
            }
            next = next.saturating_add(json.optional::<f64>("duration").unwrap_or(1.0) as usize);
        }
        starts
    }
}

/// A value that can be interpolated.
pub(super) trait Tweened: Clone {
    fn interpolate(&self, other: &Self, t: f32) -> Self;

    /// The value that this one, the last, tweens to when the animation loops back to `first`.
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
            fn interpolate(&self, other: &Self, t: f32) -> Self {
                self.lerp(*other, t)
            }
        }
    )+};
}
tweened!(f32, Vec2, Vec4);

impl Tweened for Vec<Vec2> {
    fn interpolate(&self, other: &Self, t: f32) -> Self {
        self.iter().zip(other).map(|(from, to)| from.lerp(*to, t)).collect()
    }

    fn heap_bytes(&self) -> u64 {
        2 * size_of_val(self.as_slice()) as u64
    }
}

/// An angle that is not wrapped, so it can hold whole turns.
#[derive(Clone, Copy)]
pub(super) struct UnwrappedAngle(pub f32);

impl Tweened for UnwrappedAngle {
    fn interpolate(&self, other: &Self, t: f32) -> Self {
        Self(self.0.lerp(other.0, t))
    }

    fn wrapped_to(&self, first: &Self) -> Self {
        self.followed_by(first.0, 0.0)
    }
}

impl UnwrappedAngle {
    /// The next keyframe's angle. With 0 `turns` it takes the shortest way. With 1 it turns clockwise until it first
    /// reaches `angle`, and with 2 it makes a whole turn more. Negative numbers turn anticlockwise.
    pub fn followed_by(self, angle: f32, turns: f32) -> Self {
        if turns == 0.0 {
            return Self(self.0 + wrap_angle(angle - self.0));
        }
        let is_ahead = (angle - self.0) * turns >= 0.0;
        Self(angle + TAU * if is_ahead { turns - turns.signum() } else { turns })
    }
}

impl Reader<'_> {
    /// A timeline's keys, with each keyframe's value from `read`.
    pub(super) fn keys<T: Tweened>(
        &mut self,
        frames: &[Value],
        span: Span,
        mut read: impl FnMut(&mut Self, &Value) -> Result<T, Cause>,
    ) -> Result<Vec<(f32, T, Curve)>, Cause> {
        let mut keyframes = Vec::new();
        for (start, json) in span.starts(frames) {
            let value = read(self, json)?;
            self.job.reserve(KEY_BYTES + value.heap_bytes())?;
            keyframes.push((start, value, Some(json)));
        }
        // In a loop, the last keyframe tweens back to the first.
        if let [(_, first, _), .., (start, last, _)] = keyframes.as_slice()
            && span.loops
            && *start < span.frames
        {
            keyframes.push((span.frames, last.wrapped_to(first), None));
        }
        let mut keys = Vec::new();
        for (index, (start, value, json)) in keyframes.iter().enumerate() {
            let next = keyframes.get(index + 1).filter(|(end, ..)| end > start);
            let Some((json, (end, next, _))) = json.zip(next) else {
                keys.push((*start as f32, value.clone(), Curve::Step));
                continue;
            };
            let handles: Vec<Vec2> = groups(json, "curve")?.into_iter().map(Vec2::from).collect();
            if handles.is_empty() {
                // Some exporters write "NaN" for none.
                let is_none = matches!(json.get("tweenEasing"), Some(Value::Text(text)) if text == "NaN");
                let amount = if is_none { None } else { json.optional("tweenEasing") };
                self.job.reserve(if matches!(easing(amount), Curve::Bezier(..)) { CURVE_BYTES } else { 0 })?;
                keys.push((*start as f32, value.clone(), easing(amount)));
                continue;
            }
            let Some(path) = self.forgive(path(handles))? else {
                keys.push((*start as f32, value.clone(), Curve::Linear));
                continue;
            };
            // DragonBones approximates a curve by this many line segments, so that is what the artist saw.
            let segments = end - start + 2;
            self.job.reserve(segments as u64 * (KEY_BYTES + value.heap_bytes()))?;
            keys.extend((0..segments).map(|segment| {
                let time = segment as f32 / segments as f32;
                let frame = (*start as f32 + time * (end - start) as f32).min(*end as f32);
                (frame, value.interpolate(next, curve_at(&path, time)), Curve::Linear)
            }));
        }
        Ok(keys)
    }
}

/// The curve for a `tweenEasing` value. `None` is a step and 0 is linear. Towards -1 it becomes a quadratic ease-in,
/// towards 1 a quadratic ease-out, and from there to 2 a sine ease-in-out.
fn easing(amount: Option<f32>) -> Curve {
    let (full, strength) = match amount {
        None | Some(-2.0) => return Curve::Step,
        Some(0.0) => return Curve::Linear,
        Some(amount @ ..0.0) => (Curve::Bezier(vec2(1.0, 0.0) / 3.0, vec2(2.0, 1.0) / 3.0), -amount),
        Some(amount @ ..=1.0) => (Curve::Bezier(vec2(1.0, 2.0) / 3.0, vec2(2.0, 3.0) / 3.0), amount),
        Some(amount) => (Curve::EASE, amount - 1.0),
    };
    let scaled = |handle: Vec2| vec2(handle.x, handle.x.lerp(handle.y, strength));
    if let Curve::Bezier(first, second) = full { Curve::Bezier(scaled(first), scaled(second)) } else { full }
}

/// The points of one or more Bézier curves, end to end from (0, 0) to (1, 1).
fn path(handles: Vec<Vec2>) -> Result<Vec<Vec2>, Cause> {
    if handles.len() % 3 != 2 {
        let count = 2 * handles.len();
        return Err(Cause::corrupt(format!("a \"curve\" has {count} numbers, but must have 4, 10, 16 and so on")));
    }
    Ok([Vec2::ZERO].into_iter().chain(handles).chain([Vec2::ONE]).collect())
}

fn curve_at(path: &[Vec2], x: f32) -> f32 {
    // Each chunk of three points starts one curve. The end point of the last curve is the remainder.
    let curve = path.as_chunks::<3>().0.partition_point(|[start, ..]| start.x < x).saturating_sub(1);
    bezier_at(std::array::from_fn(|index| path[3 * curve + index]), x)
}
