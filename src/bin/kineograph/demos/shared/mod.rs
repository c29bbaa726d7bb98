//! What the demos have in common. It is copied along with any of them.

pub mod assets;
mod bones;
mod demo;
mod frame_clock;
pub mod game;
pub mod hero;
pub mod palette;
mod rng;

pub use bones::draw_bones;
pub use demo::Demo;
pub use frame_clock::{FrameClock, phase};
pub use rng::Rng;
