//! Parsing the command line, and the flags that several commands share.

mod parse;
mod scene;
mod source;
pub mod values;

pub use parse::{parse, usage_error};
pub use scene::SceneFlags;
pub use source::SourceFlags;
