//! What the readers of text formats share.

mod decode;
mod json;

pub(in crate::formats) use decode::MAX_TEXT_BYTES;
pub(super) use decode::{MAX_NESTING, boolean, decode, number, pixels, read};
pub(super) use json::{FromJson, Json};
