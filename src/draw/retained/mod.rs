//! Sprites that stay on the GPU, and are animated there.

mod animation;
mod grid;
mod layer;
mod store;
pub(crate) mod tracks;

pub use animation::Loop;
pub(crate) use grid::VisibleCells;
pub use layer::RetainedLayer;
pub use store::SpriteId;
pub(crate) use store::{SharedStore, Store};
