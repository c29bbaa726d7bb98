//! Writes GIF, APNG, WebP and video.

mod apng;
mod clip;
mod delta;
mod encoder;
mod gif;
mod recording;
mod video;
mod webp;

pub(super) use clip::write;
pub(super) use encoder::Container;
pub use recording::Recording;
