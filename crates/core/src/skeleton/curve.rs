//! Easing curves between keyframes.

use std::sync::Arc;

use glam::{FloatExt, Vec2, vec2};

use crate::error::{Result, require};

/// The allowed error when solving a curve for a time, as a fraction of the time between its keyframes.
const TOLERANCE: f32 = 2e-6;
const TABLE_STEPS: usize = 256;
/// The allowed error of a lookup table, as a fraction of the change between two keyframes. A curve that is too sharp
/// for a table is solved each time.
const TABLE_TOLERANCE: f32 = 5e-5;

/// How a value is interpolated from one keyframe to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias("Easing", "Interpolation", "tween"))]
pub enum Curve {
    /// The value stays constant, and jumps at the next keyframe.
    Step,
    /// Linear interpolation.
    #[default]
    Linear,
    /// Along a cubic Bézier curve from (0, 0) to (1, 1) with these two control points, as in CSS. The x of
    /// each, from 0 to 1, is time, and the y is the progress of the value.
    Bezier(Vec2, Vec2),
}

impl Curve {
    /// Ease in and out, like half of a sine wave.
    pub const EASE: Self = Self::Bezier(vec2(0.3642, 0.0), vec2(0.6358, 1.0));

    pub(super) fn check(self) -> Result<()> {
        if let Self::Bezier(first, second) = self {
            let is_valid = [first, second].iter().all(|handle| (0.0..=1.0).contains(&handle.x) && handle.y.is_finite());
            require!(is_valid, "a curve's handles are {first} and {second}, but their x must be from 0 to 1");
        }
        Ok(())
    }
}

/// A curve in a form that is fast to evaluate.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Easing {
    /// The value at evenly spaced times. Solving a Bézier curve takes as long as all the other work on a bone.
    Table(Arc<[f32; TABLE_STEPS + 1]>),
    Exact(Curve),
}

impl Easing {
    pub fn new(curve: Curve) -> Self {
        let exact = Self::Exact(curve);
        if !matches!(curve, Curve::Bezier(..)) || curve.check().is_err() {
            return exact;
        }
        let time = |step: f32| step / TABLE_STEPS as f32;
        let table = Self::Table(Arc::new(std::array::from_fn(|step| exact.at(time(step as f32)))));
        let mut midpoints = (0..TABLE_STEPS).map(|step| time(step as f32 + 0.5));
        if midpoints.all(|time| (table.at(time) - exact.at(time)).abs() < TABLE_TOLERANCE) { table } else { exact }
    }

    /// The interpolation factor at `time`, a fraction of the time between two keyframes.
    #[inline(always)]
    pub fn at(&self, time: f32) -> f32 {
        match self {
            Self::Table(table) => {
                let position = time * TABLE_STEPS as f32;
                let step = position as u8;
                table[usize::from(step)].lerp(table[usize::from(step) + 1], position - f32::from(step))
            }
            Self::Exact(Curve::Step) => 0.0,
            Self::Exact(Curve::Linear) => time,
            Self::Exact(Curve::Bezier(first, second)) => bezier_at([Vec2::ZERO, *first, *second, Vec2::ONE], time),
        }
    }
}

/// The y at `x` of a cubic Bézier curve whose x never decreases.
#[doc(hidden)]
pub fn bezier_at([start, first, second, end]: [Vec2; 4], x: f32) -> f32 {
    let linear = 3.0 * (first - start);
    let square = 3.0 * (start - 2.0 * first + second);
    let cubic = end - start - linear - square;
    let mut low = 0.0;
    let mut high = 1.0;
    let mut t = (x - start.x) / (end.x - start.x);
    // Newton's method, falling back to bisection whenever a step leaves the bracket around the root.
    for _ in 0..24 {
        let error = ((cubic.x * t + square.x) * t + linear.x) * t + start.x - x;
        if error.abs() < TOLERANCE {
            break;
        }
        if error > 0.0 {
            high = t;
        } else {
            low = t;
        }
        let next = t - error / ((3.0 * cubic.x * t + 2.0 * square.x) * t + linear.x);
        t = if low < next && next < high { next } else { f32::midpoint(low, high) };
    }
    ((cubic.y * t + square.y) * t + linear.y) * t + start.y
}
