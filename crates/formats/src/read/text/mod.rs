//! What the readers of text formats share: a parser for each syntax, and the tree that they give.

#[cfg(feature = "text")]
mod declared;
mod decode;
pub(super) mod gdx;
#[cfg(feature = "text")]
pub(super) mod json;
#[cfg(feature = "text")]
pub(super) mod plist;
mod tree;
#[cfg(feature = "text")]
mod visitor;
#[cfg(feature = "text")]
pub(super) mod xml;
#[cfg(feature = "engines")]
pub(super) mod yaml;

pub(super) use decode::{MAX_NESTING, number, parsed_bytes};
pub(crate) use decode::{MAX_TEXT_BYTES, decode};
pub(super) use tree::{FromValue, Member, Value};
