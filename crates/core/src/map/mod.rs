//! Tile maps: layers of tiles, objects and images.
//!
//! With the feature `maps`, `kineograph::open` reads a Tiled or LDtk file into a sheet whose frames are its tiles.
//! Once the sheet is in an atlas, `SheetHandle::map` gives the [`Map`]. A map can also be built in code:
//!
//! ```
//! # use kineograph_core as kineograph;
//! use kineograph::glam::{IVec2, UVec2, Vec2, ivec2};
//! use kineograph::map::{Content, Layer, Map, MapGrid, Orientation, TileLayer};
//! # let frame = kineograph::FrameId::WHITE;
//!
//! let grid = MapGrid::new(Orientation::Orthogonal, Vec2::splat(32.0));
//! let mut map = Map::default();
//! let mut ground = TileLayer::new(grid, IVec2::ZERO, UVec2::splat(100))?;
//! let grass = map.add_tile(frame);
//! ground.set(ivec2(3, 4), &[grass.into()])?;
//! map.layers.push(Layer::new("ground", Content::Tiles(ground)));
//! // Then `painter.draw(map.at_time(canvas.time()))`.
//! # Ok::<(), kineograph::Error>(())
//! ```

mod at_time;
#[doc(hidden)]
pub mod cells;
mod grid;
mod layer;
mod level;
mod object;
mod placed_tile;
mod properties;
#[doc(hidden)]
pub mod reload;
#[doc(hidden)]
pub mod standing;
mod tile;
mod tile_layer;

pub use at_time::MapAtTime;
pub use grid::{MapGrid, Orientation, Stagger};
pub use layer::{Content, Layer};
pub use level::{Level, Map, Neighbour};
pub use object::{Object, ObjectShape};
pub use placed_tile::PlacedTile;
pub use properties::{Properties, Property};
pub use tile::{Tile, Tileset};
pub use tile_layer::TileLayer;
