//! What is opened, and what can be played in it. `info` and `export` use this too, so they agree with the viewer.

pub mod animation;
mod cutting;
mod skeleton;
mod source;
mod stage;
pub mod text;

pub use animation::{Animation, MotionName};
pub use cutting::Cutting;
pub use skeleton::PosedSkeleton;
pub use source::{Source, decoded_bytes};
pub use stage::Stage;
