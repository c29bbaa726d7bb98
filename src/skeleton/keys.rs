//! Values at frames, and the curves between them.

use glam::{FloatExt, Vec2, Vec4, vec2};

use crate::error::{Result, require};

/// How far off a curve's time may be, as a share of that between its keys.
const TOLERANCE: f32 = 2e-6;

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

    /// How far the value has come at this share of the time.
    #[inline(always)]
    fn at(self, time: f32) -> f32 {
        match self {
            Self::Step => 0.0,
            Self::Linear => time,
            Self::Bezier(first, second) => bezier_at([Vec2::ZERO, first, second, Vec2::ONE], time),
        }
    }
}

/// The y at `x` of a cubic curve that does not double back.
#[inline(always)]
pub(crate) fn bezier_at([start, first, second, end]: [Vec2; 4], x: f32) -> f32 {
    let (linear, square) = (3.0 * (first - start), 3.0 * (start - 2.0 * first + second));
    let cubic = end - start - linear - square;
    let error = |t: f32| ((cubic.x * t + square.x) * t + linear.x) * t + start.x - x;
    // Two steps of Newton's method settle most curves, and with no branch the next can be begun meanwhile.
    let mut t = (x - start.x) / (end.x - start.x);
    for _ in 0..2 {
        t -= error(t) / ((3.0 * cubic.x * t + 2.0 * square.x) * t + linear.x);
    }
    if !(error(t).abs() < TOLERANCE && (0.0..=1.0).contains(&t)) {
        t = root([start.x - x, linear.x, square.x, cubic.x], t);
    }
    ((cubic.y * t + square.y) * t + linear.y) * t + start.y
}

/// Where a cubic that rises from 0 to 1 is zero: Newton's method, with halving wherever that strays.
#[inline(never)]
fn root([constant, linear, square, cubic]: [f32; 4], mut t: f32) -> f32 {
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..24 {
        t = if low < t && t < high { t } else { f32::midpoint(low, high) };
        let error = ((cubic * t + square) * t + linear) * t + constant;
        if error.abs() < TOLERANCE {
            return t;
        }
        (low, high) = if error > 0.0 { (low, t) } else { (t, high) };
        t -= error / ((3.0 * cubic * t + 2.0 * square) * t + linear);
    }
    f32::midpoint(low, high)
}

/// Each value with its frame and its curve to the next. There is at least one once they are checked.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Keys<T>(pub Box<[(f32, T, Curve)]>);

impl<T> Keys<T> {
    pub fn check(&self) -> Result<()> {
        require!(!self.0.is_empty(), "there are no keys");
        let mut last = f32::MIN;
        for (frame, _, curve) in &self.0 {
            require!(frame.is_finite() && *frame >= last, "keys must be in order of time, but one is at {frame}");
            last = *frame;
            if let Curve::Bezier(first, second) = curve {
                let fits = [first, second].iter().all(|handle| (0.0..=1.0).contains(&handle.x) && handle.y.is_finite());
                require!(fits, "a curve's handles are {first} and {second}, but their x must be from 0 to 1");
            }
        }
        Ok(())
    }

    /// The last key at or before `frame`, or else the first.
    #[inline(always)]
    pub fn index_at(&self, frame: f32) -> usize {
        self.0.partition_point(|(at, ..)| *at <= frame).saturating_sub(1)
    }

    /// The values on each side of `frame`, and how far it has come from one to the other.
    #[inline(always)]
    pub fn around(&self, frame: f32) -> (&T, &T, f32) {
        match &self.0[self.index_at(frame)..] {
            [(from, value, curve), (to, next, _), ..] if frame > *from => {
                (value, next, curve.at((frame - from) / (to - from)))
            }
            rest => (&rest[0].1, &rest[0].1, 0.0),
        }
    }

    /// The value that holds at `frame`, for those that cannot be mixed.
    #[inline]
    pub fn held(&self, frame: f32) -> &T {
        &self.0[self.index_at(frame)].1
    }

    pub fn try_map<U>(&self, exchange: impl Fn(&T) -> Result<U>) -> Result<Keys<U>> {
        let keys = self.0.iter().map(|(frame, value, curve)| Ok((*frame, exchange(value)?, *curve)));
        keys.collect::<Result<_>>().map(Keys)
    }
}

macro_rules! mixable {
    ($($kind:ty),+) => {$(
        impl Keys<$kind> {
            #[inline(always)]
            pub fn at(&self, frame: f32) -> $kind {
                let (from, to, share) = self.around(frame);
                from.lerp(*to, share)
            }
        }
    )+};
}
mixable!(f32, Vec2, Vec4);
