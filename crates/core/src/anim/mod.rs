//! Frame animation: elapsed time goes in, and the frame to show and its events come out.
//!
//! - A [`Clip`] is the shared data: frames, their [`Timing`], a [`Direction`], a [`Repeat`] count and [`Marker`]s.
//! - A [`Player`] is one playhead on a clip. Advancing it returns every [`Event`] that it passed.
//! - A [`Controller`] is a small state machine that switches a player between clips, such as idle, walk and attack.
//!
//! Nothing here reads the system clock or an image, so a frame can be any value, such as an index.

mod clip;
mod controller;
mod events;
mod link;
mod marker;
mod order;
mod player;
mod timeline;

pub use clip::{Clip, Timing};
pub use controller::Controller;
pub use events::{Event, Events};
pub use marker::Marker;
pub use order::{Direction, Repeat};
pub use player::Player;
