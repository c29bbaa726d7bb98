//! Sprites that stay on the GPU, and are animated there.
//!
//! A layer keeps its records on the GPU, and a log of edits. The CPU keeps the sprites in a spatial grid, by the bounds
//! of everywhere that their tweens can take them, and lists those near the camera in drawing order.
//!
//! The shader reads a clip as a *track*, in which each frame is a *step*, and adds the sprite's *phase* to the time.
//! For tweens it gets the clock in 64-bit microseconds, and multiplies it by a 64-bit rate, so that whole cycles
//! overflow and no precision is lost.
//!
//! On the GPU a sprite takes 32 bytes, 4 for an animation, 16 for tweens or a flash, and 4 while it is near the camera.
//! A sprite that cannot share its tweens takes 16 more, and 32 for each tween. A frame without edits uploads 32 bytes
//! for the time, 16 for each track, and the list of visible sprites when the camera has moved far enough to change it.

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
