//! How a value goes from one key to the next.

use std::sync::Arc;

use glam::{FloatExt, Vec2, vec2};

use crate::error::{Result, require};

/// How far off a curve's time may be, as a share of that between its keys.
const TOLERANCE: f32 = 2e-6;
const TABLE_STEPS: usize = 256;
/// How far off a table may be, as a share of the way between two keys. A sharper curve is solved each time.
const TABLE_TOLERANCE: f32 = 5e-5;

/// How a value goes from one key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Curve {
    /// It holds, and then jumps.
    Step,
    /// At a steady rate.
    #[default]
    Linear,
    /// Along a cubic Bézier curve from (0, 0) to (1, 1) with these two handles, as in CSS. The x of
    /// each, from 0 to 1, is time, and the y is how far the value has come.
    Bezier(Vec2, Vec2),
}

impl Curve {
    /// Slow at both ends, like half of a sine wave.
    pub const EASE: Self = Self::Bezier(vec2(0.3642, 0.0), vec2(0.6358, 1.0));

    pub(super) fn check(self) -> Result<()> {
        if let Self::Bezier(first, second) = self {
            let fits = [first, second].iter().all(|handle| (0.0..=1.0).contains(&handle.x) && handle.y.is_finite());
            require!(fits, "a curve's handles are {first} and {second}, but their x must be from 0 to 1");
        }
        Ok(())
    }
}

/// A curve that is quick to read.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Ease {
    /// The value at evenly spaced times. Solving a Bézier curve takes as long as all the rest of a bone.
    Table(Arc<[f32; TABLE_STEPS + 1]>),
    Exact(Curve),
}

impl Ease {
    pub fn new(curve: Curve) -> Self {
        let exact = Self::Exact(curve);
        if !matches!(curve, Curve::Bezier(..)) || curve.check().is_err() {
            return exact;
        }
        let time = |step: f32| step / TABLE_STEPS as f32;
        let table = Self::Table(Arc::new(std::array::from_fn(|step| exact.at(time(step as f32)))));
        let mut middles = (0..TABLE_STEPS).map(|step| time(step as f32 + 0.5));
        if middles.all(|time| (table.at(time) - exact.at(time)).abs() < TABLE_TOLERANCE) { table } else { exact }
    }

    /// How far the value has come at this share of the time.
    #[inline(always)]
    pub fn at(&self, time: f32) -> f32 {
        match self {
            Self::Table(table) => {
                let place = time * TABLE_STEPS as f32;
                let step = place as u8;
                table[usize::from(step)].lerp(table[usize::from(step) + 1], place - f32::from(step))
            }
            Self::Exact(Curve::Step) => 0.0,
            Self::Exact(Curve::Linear) => time,
            Self::Exact(Curve::Bezier(first, second)) => bezier_at([Vec2::ZERO, *first, *second, Vec2::ONE], time),
        }
    }
}

/// The y at `x` of a cubic curve that does not double back.
pub(crate) fn bezier_at([start, first, second, end]: [Vec2; 4], x: f32) -> f32 {
    let (linear, square) = (3.0 * (first - start), 3.0 * (start - 2.0 * first + second));
    let cubic = end - start - linear - square;
    let (mut low, mut high, mut t) = (0.0, 1.0, (x - start.x) / (end.x - start.x));
    // Newton's method, with halving wherever that leaves what is known to hold the answer.
    for _ in 0..24 {
        let error = ((cubic.x * t + square.x) * t + linear.x) * t + start.x - x;
        if error.abs() < TOLERANCE {
            break;
        }
        (low, high) = if error > 0.0 { (low, t) } else { (t, high) };
        let next = t - error / ((3.0 * cubic.x * t + 2.0 * square.x) * t + linear.x);
        t = if low < next && next < high { next } else { f32::midpoint(low, high) };
    }
    ((cubic.y * t + square.y) * t + linear.y) * t + start.y
}
