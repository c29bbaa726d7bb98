//! Draws tile maps.
//!
//! A cell is two bytes, an index into its layer's palette of *stacks* of tiles. A tile layer is one draw call of a quad
//! for each cell in view. The vertex shader finds the cell, and picks its tile's frame by the clock. Neighbours compute
//! a shared corner from the same numbers, so no crack opens between them. A repeating image is one quad.

mod latest;
mod layer_painter;
mod looks;
mod map_at_time;
pub(crate) mod overview;
pub(crate) mod tile_draw;
