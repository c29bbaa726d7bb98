//! Particles: seeded, and a function of time and not of the frames that it is cut into.

mod effect;
mod emitter;
mod looks;
mod motion;

pub use effect::{Effect, Spawn};
pub use emitter::Emitter;
