//! The global ids by which a map or a template refers to the tiles of its tilesets.

use std::collections::HashMap;
use std::rc::Rc;

use glam::{Vec2, vec2};

use crate::map::{Orientation, PlacedTile, Properties};
use crate::read::maps::builder::MapBuilder;

/// The bits of a global id that are not flags.
pub(super) const ID_MASK: u32 = (1 << 28) - 1;

#[derive(Default)]
pub(super) struct Tileset {
    /// Each tile's index in the map, by its id.
    pub tiles: HashMap<u32, usize>,
    /// The properties that tiles state themselves, by their indices. An object does not inherit their classes'
    /// defaults.
    pub own_properties: HashMap<usize, Properties>,
    /// The pivot of objects that show these tiles. With `None`, the map's orientation decides.
    pub pivot: Option<Vec2>,
}

/// What a global id stands for.
#[derive(Clone)]
pub(super) struct Resolved {
    pub placed: PlacedTile,
    /// The pivot of an object that shows this tile.
    pub pivot: Vec2,
    pub tileset: Rc<Tileset>,
}

/// The tilesets of one file, each with its first global id.
pub(super) struct GlobalIds {
    tilesets: Vec<(u32, Rc<Tileset>)>,
    orientation: Orientation,
}

impl GlobalIds {
    pub fn new(mut tilesets: Vec<(u32, Rc<Tileset>)>, orientation: Orientation) -> Self {
        tilesets.sort_by_key(|(first, _)| *first);
        Self { tilesets, orientation }
    }

    /// An id that is not known is a warning.
    pub fn resolve(&self, builder: &mut MapBuilder<'_>, id: u32) -> Option<Resolved> {
        let number = Some(id & ID_MASK).filter(|number| *number != 0)?;
        let owner = self.tilesets[..self.tilesets.partition_point(|(first, _)| *first <= number)].last();
        let found = owner.and_then(|(first, tileset)| Some((*tileset.tiles.get(&(number - first))?, tileset)));
        let Some((tile, tileset)) = found else {
            // If the whole tileset is missing, a warning was already given.
            if owner.is_none_or(|(_, tileset)| !tileset.tiles.is_empty()) {
                builder.warn(format!("no tileset has the tile {number}; it is left out"));
            }
            return None;
        };
        let [flip_x, flip_y, diagonal, third] = [31, 30, 29, 28].map(|bit| id >> bit & 1 != 0);
        let is_hexagonal = matches!(self.orientation, Orientation::Hexagonal(..));
        let sixths = if is_hexagonal { u8::from(diagonal) + 2 * u8::from(third) } else { 0 };
        let usual_pivot = vec2(if self.orientation == Orientation::Isometric { 0.5 } else { 0.0 }, 1.0);
        Some(Resolved {
            placed: PlacedTile { flip_x, flip_y, transpose: diagonal && !is_hexagonal, sixths, ..tile.into() },
            pivot: tileset.pivot.unwrap_or(usual_pivot),
            tileset: Rc::clone(tileset),
        })
    }
}
