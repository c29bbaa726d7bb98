//! The animation of a retained sprite.

use std::time::Duration;

use crate::anim::Clip;

/// How a sprite of a [`RetainedLayer`](crate::RetainedLayer) is animated.
///
/// It shows the frame that a [`Player`](crate::Player) would, with this speed, after a seek to the
/// phase and an advance by the layer's time. Each combination of clip, speed, anchor and flips uploads 16 bytes every frame,
/// so let sprites share a few combinations and differ in phase.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Loop<'a> {
    pub(super) clip: &'a Clip,
    pub(super) speed: f64,
    pub(super) phase: Duration,
}

impl<'a> Loop<'a> {
    /// Plays `clip`, which must repeat forever, from its start at normal speed.
    pub const fn new(clip: &'a Clip) -> Self {
        Self { clip, speed: 1.0, phase: Duration::ZERO }
    }

    /// The [speed](crate::Player::set_speed).
    pub const fn speed(mut self, speed: f64) -> Self {
        self.speed = speed;
        self
    }

    /// How far into the clip it is at time zero.
    pub const fn phase(mut self, phase: Duration) -> Self {
        self.phase = phase;
        self
    }
}
