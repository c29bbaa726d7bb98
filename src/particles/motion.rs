//! How a particle moves.

use glam::Vec2;

/// The exact effect of gravity and drag over some time, which is the same for every particle.
/// It is a closed-form solution, so the path is the same however the time is divided into steps.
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
    pub fn new(seconds: f64, gravity: Vec2, drag: f32) -> Self {
        let drag = f64::from(drag);
        let decay = drag * seconds;
        // With little drag the closed forms lose their precision to cancellation, so use their Taylor series.
        let (velocity_factor, gravity_factor) = if decay < 1e-4 {
            (seconds * (1.0 - decay / 2.0), seconds * seconds * (0.5 - decay / 6.0))
        } else {
            let velocity_factor = -(-decay).exp_m1() / drag;
            (velocity_factor, (seconds - velocity_factor) / drag)
        };
        Self {
            damping: (1.0 - drag * velocity_factor) as f32,
            velocity_factor: velocity_factor as f32,
            gravity_velocity: gravity * velocity_factor as f32,
            gravity_displacement: gravity * gravity_factor as f32,
        }
    }

    #[inline]
    pub fn apply(&self, position: &mut Vec2, velocity: &mut Vec2) {
        *position += *velocity * self.velocity_factor + self.gravity_displacement;
        *velocity = *velocity * self.damping + self.gravity_velocity;
    }
}
