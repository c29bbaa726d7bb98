//! Particle systems, which the vertex shader moves where it can.
//!
//! An [`Effect`] describes the particles: their clip, [`Spawn`] shape, lifetime, motion and colour. An [`Emitter`]
//! spawns them, advances them and is passed to [`Painter::draw`](crate::Painter::draw). The result depends on the
//! seed and the elapsed time, and not on the frame rate.

mod appearance;
mod deaths;
mod effect;
mod emitter;
mod extent;
mod motion;
mod population;
mod rng;

pub use effect::{Effect, Spawn};
pub use emitter::Emitter;
