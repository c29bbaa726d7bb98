//! Draws tile maps.

mod looks;
mod map_draw;
pub(crate) mod overview;
pub(crate) mod tile_draw;

pub use map_draw::MapDraw;
