//! Particle systems, simulated on the CPU and drawn as sprites.
//!
//! An [`Effect`] describes the particles: their clip, [`Spawn`] shape, lifetime, motion and colour. An [`Emitter`]
//! spawns them, advances them and is passed to [`Painter::draw`](crate::Painter::draw). The result depends on the
//! seed and the elapsed time, and not on the frame rate.

mod appearance;
mod effect;
mod emitter;
mod motion;
mod rng;

pub use effect::{Effect, Spawn};
pub use emitter::Emitter;
