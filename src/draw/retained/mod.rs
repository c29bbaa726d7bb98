//! Sprites that stay on the GPU, and are animated there.

mod animation;
pub(crate) mod ease;
mod edits;
mod grid;
mod layer;
pub(crate) mod layer_draw;
pub(crate) mod store;
pub(crate) mod tracks;
pub(crate) mod tween;
mod tween_sets;
mod visible;

pub use animation::Loop;
pub use ease::{Ease, EaseCurve};
pub(crate) use edits::{EditCursor, merged_edits};
pub use layer::{LayerAtTime, RetainedLayer};
pub(crate) use layer_draw::LayerDraw;
pub use store::SpriteId;
pub(crate) use store::Store;
pub use tween::Tween;
pub(crate) use visible::VisibleSprites;
