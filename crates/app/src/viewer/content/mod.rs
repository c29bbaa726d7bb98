//! What is opened, and what can be played in it. `info` and `export` use this too, so they agree with the viewer.

mod alignment;
pub mod animation;
pub mod cutting;
mod export;
pub mod map;
mod skeleton;
mod source;

pub use alignment::Alignment;
pub use animation::{Animation, MotionName};
pub use cutting::{Cells, Cutting};
pub use export::ExportJob;
#[cfg(not(target_arch = "wasm32"))]
pub use export::is_packed;
pub use skeleton::PosedSkeleton;
pub use source::{Source, decoded_bytes};
