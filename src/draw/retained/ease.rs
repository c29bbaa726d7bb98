//! The usual easing functions. `shaders/sprite/tween.wgsl` evaluates them.

/// How a [`Tween`](super::Tween) speeds up and slows down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias = "Easing")]
pub enum Ease {
    /// At a constant speed.
    #[default]
    Linear,
    /// It starts along this curve.
    In(EaseCurve),
    /// It ends along this curve.
    Out(EaseCurve),
    /// It does both, each for half of the time.
    InOut(EaseCurve),
}

/// Robert Penner's easing curves, as most tweening libraries have them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EaseCurve {
    /// The square of the time.
    Quad = 1,
    /// Its cube.
    Cubic = 2,
    /// Its fourth power.
    Quart = 3,
    /// Its fifth power.
    Quint = 4,
    /// A quarter of a sine wave.
    Sine = 5,
    /// Exponential: it doubles ten times.
    Expo = 6,
    /// A quarter of a circle.
    Circ = 7,
    /// It overshoots by a tenth.
    Back = 8,
    /// It oscillates like a spring, and overshoots by 37% at most.
    Elastic = 9,
    /// It bounces like a ball.
    Bounce = 10,
}

/// The bits of an ease's code that say at which ends it applies. Those below are its curve.
pub(crate) const EASE_IN: u32 = 1 << 4;
pub(crate) const EASE_OUT: u32 = 1 << 5;

impl Ease {
    pub(super) fn code(self) -> u32 {
        match self {
            Self::Linear => EASE_IN,
            Self::In(curve) => EASE_IN | curve as u32,
            Self::Out(curve) => EASE_OUT | curve as u32,
            Self::InOut(curve) => EASE_IN | EASE_OUT | curve as u32,
        }
    }
}

/// A bound on how far the ease with this code goes beyond either end, as a fraction of the way between them.
pub(super) fn overshoot(code: u32) -> f32 {
    match code % EASE_IN {
        curve if curve == EaseCurve::Back as u32 => 0.11,
        curve if curve == EaseCurve::Elastic as u32 => 0.38,
        _ => 0.0,
    }
}
