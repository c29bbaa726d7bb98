//! Parsing the command line, and the flags of a scene.

mod parse;
mod scene;
pub mod values;

pub use parse::{parse, usage_error};
pub use scene::SceneFlags;
