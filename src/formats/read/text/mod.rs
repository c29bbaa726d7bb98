//! What the readers of text formats share: a parser for each syntax, and the tree that they give.

mod decode;
pub(super) mod json;
pub(super) mod plist;
mod tree;
mod visitor;
pub(super) mod xml;
#[cfg(feature = "engines")]
pub(super) mod yaml;

pub(in crate::formats) use decode::MAX_TEXT_BYTES;
pub(super) use decode::{MAX_NESTING, decode, number, parsed_bytes};
pub(super) use tree::{FromValue, Member, Value};
