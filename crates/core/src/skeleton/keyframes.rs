//! The keyframes of one property, and sampling them.

use glam::{FloatExt, Vec2, Vec4};

use super::curve::{Curve, Easing};
use crate::error::{Result, require};

/// Each keyframe's frame number, value and curve to the next. `check` ensures that there is at least one.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Keyframes<T>(pub Box<[(f32, T, Easing)]>);

impl<T> Keyframes<T> {
    pub fn new(keys: impl IntoIterator<Item = (f32, T, Curve)>) -> Self {
        // Consecutive keyframes usually have the same curve, and then share its lookup table.
        let mut last_curve = Curve::Linear;
        let mut easing = Easing::Exact(Curve::Linear);
        let with_easing = |(frame, value, curve)| {
            if curve != last_curve {
                last_curve = curve;
                easing = Easing::new(curve);
            }
            (frame, value, easing.clone())
        };
        Self(keys.into_iter().map(with_easing).collect())
    }

    pub fn check(&self) -> Result<()> {
        require!(!self.0.is_empty(), "there are no keys");
        let mut last = f32::MIN;
        for (frame, _, curve) in &self.0 {
            require!(frame.is_finite() && *frame >= last, "keys must be in order of time, but one is at {frame}");
            last = *frame;
            if let Easing::Exact(curve) = curve {
                curve.check()?;
            }
        }
        Ok(())
    }

    /// The index of the last keyframe at or before `frame`, or else the first.
    #[inline(always)]
    pub fn index_at(&self, frame: f32) -> usize {
        self.0.partition_point(|(at, ..)| *at <= frame).saturating_sub(1)
    }

    /// The values before and after `frame`, and the interpolation factor between them.
    #[inline(always)]
    pub fn segment_at(&self, frame: f32) -> (&T, &T, f32) {
        match &self.0[self.index_at(frame)..] {
            [(from, value, curve), (to, next, _), ..] if frame > *from => {
                (value, next, curve.at((frame - from) / (to - from)))
            }
            rest => (&rest[0].1, &rest[0].1, 0.0),
        }
    }

    /// The value at `frame` without interpolation, for types that have none.
    #[inline]
    pub fn stepped_at(&self, frame: f32) -> &T {
        &self.0[self.index_at(frame)].1
    }

    pub fn try_map<U>(&self, convert: impl Fn(&T) -> Result<U>) -> Result<Keyframes<U>> {
        let keys = self.0.iter().map(|(frame, value, curve)| Ok((*frame, convert(value)?, curve.clone())));
        keys.collect::<Result<_>>().map(Keyframes)
    }
}

macro_rules! impl_interpolation {
    ($($kind:ty),+) => {$(
        impl Keyframes<$kind> {
            #[inline(always)]
            pub fn at(&self, frame: f32) -> $kind {
                let (from, to, factor) = self.segment_at(frame);
                from.lerp(*to, factor)
            }
        }
    )+};
}
impl_interpolation!(f32, Vec2, Vec4);
