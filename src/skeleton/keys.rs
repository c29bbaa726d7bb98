//! Values at frames.

use glam::{FloatExt, Vec2, Vec4};

use super::curve::{Curve, Ease};
use crate::error::{Result, require};

/// Each value with its frame and its curve to the next. There is at least one once they are checked.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Keys<T>(pub Box<[(f32, T, Ease)]>);

impl<T> Keys<T> {
    pub fn new(keys: impl IntoIterator<Item = (f32, T, Curve)>) -> Self {
        // Keys mostly have one curve, whose table they then share.
        let mut last = (Curve::Linear, Ease::Exact(Curve::Linear));
        let ease = |(frame, value, curve)| {
            if curve != last.0 {
                last = (curve, Ease::new(curve));
            }
            (frame, value, last.1.clone())
        };
        Self(keys.into_iter().map(ease).collect())
    }

    pub fn check(&self) -> Result<()> {
        require!(!self.0.is_empty(), "there are no keys");
        let mut last = f32::MIN;
        for (frame, _, curve) in &self.0 {
            require!(frame.is_finite() && *frame >= last, "keys must be in order of time, but one is at {frame}");
            last = *frame;
            if let Ease::Exact(curve) = curve {
                curve.check()?;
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
        let keys = self.0.iter().map(|(frame, value, curve)| Ok((*frame, exchange(value)?, curve.clone())));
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
