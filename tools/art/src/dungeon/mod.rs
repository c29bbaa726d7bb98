//! The tilesets of the dungeon, each with a normal map of the same layout. The `.tsx` files refer to cells by index.

mod props;
mod relief;
mod tiles;

pub use props::props;
pub use relief::Relief;
pub use tiles::tiles;

/// Of both tilesets. It is also the number of frames in the water and the flames.
pub const COLUMNS: usize = 8;
