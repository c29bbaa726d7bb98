//! An instance of a skeleton. `state` defines it, and the other files each add one group of its methods.

mod animate;
mod attachments;
mod geometry;
mod nested_events;
mod playback;
mod pose;
mod reload;
mod state;

#[doc(hidden)]
pub use attachments::Drawable;
#[doc(hidden)]
pub use geometry::from_frame;
pub use state::Puppet;
