//! How a particle moves.

use glam::Vec2;

/// The exact effect of gravity and drag over some time, which is the same for every particle.
/// It is a closed-form solution, so the path is the same however the time is divided into steps.
/// Twin: `displacement` in `shaders/sprite/particles.wgsl`.
#[derive(Clone, Copy, Debug)]
pub(super) struct MotionStep {
    /// The fraction of the velocity that drag leaves.
    damping: f32,
    /// The displacement per unit of initial velocity. Without drag, it is the step's length in seconds.
    velocity_factor: f32,
    gravity_velocity: Vec2,
    gravity_displacement: Vec2,
}

impl MotionStep {
    #[inline]
    pub fn new(seconds: f32, gravity: Vec2, drag: f32) -> Self {
        // Drag scales the displacements by velocity and by gravity. When it is small, their closed forms lose their
        // precision to cancellation, so use the Taylor series.
        let decay = drag * seconds;
        let (by_velocity, by_gravity) = if decay < 0.5 {
            let terms = [1.0 / 5040.0, 1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5];
            let by_gravity = terms.into_iter().fold(1.0 / 40_320.0, |sum, term| term - decay * sum);
            (1.0 - decay * by_gravity, by_gravity)
        } else {
            let by_velocity = (1.0 - (-decay).exp()) / decay;
            (by_velocity, (1.0 - by_velocity) / decay)
        };
        let velocity_factor = seconds * by_velocity;
        Self {
            damping: 1.0 - drag * velocity_factor,
            velocity_factor,
            gravity_velocity: gravity * velocity_factor,
            gravity_displacement: gravity * (seconds * seconds * by_gravity),
        }
    }

    #[inline]
    pub fn apply(&self, position: &mut Vec2, velocity: &mut Vec2) {
        *position += *velocity * self.velocity_factor + self.gravity_displacement;
        *velocity = *velocity * self.damping + self.gravity_velocity;
    }
}
