//! An instance of a skeleton. `state` defines it, and the other files each add one group of its methods.

mod animate;
mod attachments;
mod playback;
mod pose;
mod state;

pub(crate) use attachments::Drawable;
pub use state::Puppet;
