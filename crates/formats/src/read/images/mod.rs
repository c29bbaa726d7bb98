//! Reads still images, sequences of them, and animated GIF, APNG and WebP.

mod animation;
mod decoder;
mod deep;
mod magic;
mod profile;
mod sequence;
pub(super) mod still;
mod tga;

pub(crate) use animation::MAX_IGNORED_DELAY;
pub(super) use animation::{AnimationFormat, detect as detect_animation, read as read_animation};
pub(super) use decoder::unpremultiply;
pub(super) use magic::{detect_format, format_by_magic};
pub(super) use profile::{PROFILE_IGNORED, is_srgb};
pub(super) use sequence::read as read_sequence;
pub(super) use tga::is_tga;
