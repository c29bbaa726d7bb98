//! Draws tile maps.

mod latest;
mod layer_painter;
mod looks;
mod map_at_time;
pub(crate) mod overview;
pub(crate) mod tile_draw;
