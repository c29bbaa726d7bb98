//! Writes GIF and APNG.

mod apng;
mod clip;
mod delta;
mod gif;
mod palette;
mod recording;

pub(super) use clip::write;
pub(crate) use recording::Recording;
