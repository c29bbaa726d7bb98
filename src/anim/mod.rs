//! Playback: time goes in, a frame and events come out. Nothing here reads a clock or a pixel.

mod clip;
mod controller;
mod events;
mod player;
mod timeline;

pub use clip::{Clip, Direction, Repeat, Timing};
pub use controller::Controller;
pub use events::{Event, Events, Marker};
pub use player::Player;
