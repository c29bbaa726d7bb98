//! How a particle moves.

use glam::Vec2;

/// The exact effect of gravity and drag over some time, which is the same for every particle.
/// Being exact, it gives the same path however the time is cut into steps.
#[derive(Clone, Copy, Debug)]
pub(super) struct Flight {
    /// What is left of a velocity.
    kept: f32,
    /// How many seconds' worth of a velocity is travelled.
    coasted: f32,
    gained: Vec2,
    fallen: Vec2,
}

impl Flight {
    pub fn new(seconds: f64, gravity: Vec2, drag: f32) -> Self {
        let drag = f64::from(drag);
        let lost = drag * seconds;
        // The closed forms cancel to nothing as the drag vanishes; there their series is exact enough.
        let (coasted, pulled) = if lost < 1e-4 {
            (seconds * (1.0 - lost / 2.0), seconds * seconds * (0.5 - lost / 6.0))
        } else {
            let coasted = -(-lost).exp_m1() / drag;
            (coasted, (seconds - coasted) / drag)
        };
        Self {
            kept: (1.0 - drag * coasted) as f32,
            coasted: coasted as f32,
            gained: gravity * coasted as f32,
            fallen: gravity * pulled as f32,
        }
    }

    #[inline]
    pub fn apply(&self, position: &mut Vec2, velocity: &mut Vec2) {
        *position += *velocity * self.coasted + self.fallen;
        *velocity = *velocity * self.kept + self.gained;
    }
}
