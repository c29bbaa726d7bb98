//! What is opened, and what can be played in it. `info` and `export` use this too, so they agree with the viewer.

mod alignment;
pub mod animation;
pub mod cutting;
pub mod map;
mod skeleton;
mod source;

pub use alignment::Alignment;
pub use animation::{Animation, MotionName};
pub use cutting::{Cells, Cutting};
pub use skeleton::PosedSkeleton;
pub use source::{CELLS_CLIP, Source, decoded_bytes};
