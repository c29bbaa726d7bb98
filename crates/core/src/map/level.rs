//! A whole map.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec2;

use super::layer::{Content, Layer};
use super::object::Object;
use super::properties::Properties;
use super::reload::{LatestTiles, Source};
use super::standing::Standing;
use super::tile::{Tile, Tileset};
use crate::error::{Error, Result, notice, require};
use crate::geom::{Color, Rect};
use crate::id::{FrameId, next_revision};
use crate::reload::{Memo, Origin};

/// A Tiled map, or one level of an LDtk project. [`at_time`](Self::at_time) draws it.
#[derive(Clone, Debug, Default)]
#[doc(alias = "tilemap", alias = "tmx", alias = "ldtk")]
pub struct Map {
    /// From the bottom up. A group comes before its members.
    pub layers: Vec<Layer>,
    /// Its class in Tiled.
    pub class: String,
    /// Its custom properties, or a level's fields.
    pub properties: Properties,
    /// The editor's background colour. It is not drawn.
    pub background: Option<Color>,
    /// The point of the world at which parallax shifts no layer, when the camera is centred on it.
    pub parallax_origin: Vec2,
    /// All the levels of an LDtk project. `Import::level` chooses the one to read.
    pub levels: Vec<Level>,
    /// The tilesets that were read.
    pub tilesets: Vec<Tileset>,
    /// An area that counts towards the map's bounds even where no layer covers it.
    #[doc(hidden)]
    pub area: Option<Rect>,
    #[doc(hidden)]
    pub tiles: Vec<Tile>,
    /// One for each tile, once the sheet is in an atlas.
    #[doc(hidden)]
    pub frames: Vec<FrameId>,
    /// Changes whenever a tile may have changed.
    #[doc(hidden)]
    pub revision: u64,
    #[doc(hidden)]
    pub source: Option<Source>,
    #[doc(hidden)]
    pub latest_tiles: Memo<LatestTiles>,
    #[doc(hidden)]
    pub standing: Memo<Standing>,
    /// The missing layers that have been logged already, so that drawing does not log them again in every frame.
    noticed: Arc<Mutex<HashSet<String>>>,
}

/// A level of an LDtk project.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    /// Its `iid`.
    pub id: String,
    /// Its identifier.
    pub name: String,
    /// The name of its world. It is empty if the project has only one world.
    pub world: String,
    /// Its rectangle in that world. In the level's map, this rectangle's top-left corner is the origin.
    pub rect: Rect,
    /// Its storey in that world. Higher values are above lower ones.
    pub depth: i32,
    /// The levels that touch or overlap it. A linear world has none.
    pub neighbours: Vec<Neighbour>,
    /// Whether it is the one that was read.
    pub is_current: bool,
}

/// A level that touches or overlaps another.
#[derive(Clone, Debug, PartialEq)]
pub struct Neighbour {
    /// Its [id](Level::id).
    pub id: String,
    /// Where it is: `n`, `ne`, `e` and so on, `<` for below, `>` for above, or `o` if they overlap.
    pub direction: String,
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        self.layers == other.layers
            && self.class == other.class
            && self.properties == other.properties
            && self.background == other.background
            && self.parallax_origin == other.parallax_origin
            && self.levels == other.levels
            && self.tilesets == other.tilesets
            && self.area == other.area
            && self.tiles == other.tiles
            && self.frames == other.frames
    }
}

impl Map {
    /// The tiles of all its tilesets, and the pictures of its image layers. A tile's index is also the index of its
    /// frame in the sheet.
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// The tiles, to change. Every layer's tile data is then uploaded again, but its cells are not.
    pub fn tiles_mut(&mut self) -> &mut [Tile] {
        self.revision = next_revision();
        &mut self.tiles
    }

    /// Adds a tile that shows a frame of the atlas, and returns its index. A render target shows nothing.
    ///
    /// The tile is drawn at the frame's own size, standing on its cell's bottom-left corner.
    pub fn add_tile(&mut self, frame: FrameId) -> usize {
        self.revision = next_revision();
        if self.frames.len() == self.tiles.len() {
            self.frames.push(frame);
        }
        self.tiles.push(Tile::new(frame.size()));
        self.tiles.len() - 1
    }

    /// Adds a tile for each frame of a picture that was cut into this many columns, and returns their indices. Unlike
    /// separate tiles, they can form [objects](super::MapAtTime) that sort as one.
    pub fn add_tileset(&mut self, frames: impl AsRef<[FrameId]>, columns: usize) -> Range<usize> {
        let first = self.tiles.len();
        for frame in frames.as_ref() {
            self.add_tile(*frame);
        }
        self.arrange_tiles(first, columns);
        first..self.tiles.len()
    }

    /// Notes that the tiles from `first` on are the rows of one picture.
    #[doc(hidden)]
    pub fn arrange_tiles(&mut self, first: usize, columns: usize) {
        let end = self.tiles.len();
        let columns = columns.clamp(1, end.max(1));
        for index in first..end {
            let right = Some(index + 1).filter(|right| !(right - first).is_multiple_of(columns));
            let below = Some(index + columns);
            self.tiles[index].beside = [right, below].map(|other| other.filter(|other| *other < end));
        }
    }

    /// The frames of one tileset, in the tileset's own order, as for
    /// `Atlas::set_companions`.
    ///
    /// # Errors
    /// If it has no tileset of that name, or is not from a `SheetHandle`.
    pub fn tileset_frames(&self, name: &str) -> Result<Vec<FrameId>> {
        require!(self.frames.len() == self.tiles.len(), "the map has no frames until its sheet is in an atlas");
        let members = self.tiles.iter().zip(&self.frames).filter(|(tile, _)| *tile.tileset == *name);
        let frames: Vec<FrameId> = members.map(|(_, frame)| *frame).collect();
        if frames.is_empty() {
            let mut names: Vec<&str> = self.tiles.iter().map(|tile| &*tile.tileset).collect();
            names.dedup();
            return Err(Error::invalid(format!("there is no tileset {name:?}; the map has: {}", names.join(", "))));
        }
        Ok(frames)
    }

    /// The objects of all its layers, from the bottom layer up.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.layers.iter().flat_map(Layer::objects)
    }

    /// The first layer of that name, with or without its groups.
    ///
    /// # Errors
    /// If there is none; the message lists those that exist.
    pub fn layer(&self, name: &str) -> Result<&Layer> {
        self.position(name).map(|index| &self.layers[index])
    }

    /// Like [`layer`](Self::layer), to change it.
    ///
    /// # Errors
    /// As for `layer`.
    pub fn layer_mut(&mut self, name: &str) -> Result<&mut Layer> {
        self.position(name).map(|index| &mut self.layers[index])
    }

    /// Shows or hides a layer, or a group with all its members.
    ///
    /// # Errors
    /// As for [`layer`](Self::layer).
    pub fn set_visible(&mut self, name: &str, visible: bool) -> Result<()> {
        let range = self.with_members(self.position(name)?);
        for layer in &mut self.layers[range] {
            layer.visible = visible;
        }
        Ok(())
    }

    /// The indices of a layer and, if it is a group, of its members.
    pub(super) fn with_members(&self, index: usize) -> Range<usize> {
        let group = &self.layers[index].name;
        let is_member = |layer: &&Layer| layer.name.strip_prefix(group).is_some_and(|own| own.starts_with('/'));
        index..index + 1 + self.layers[index + 1..].iter().take_while(is_member).count()
    }

    fn position(&self, name: &str) -> Result<usize> {
        self.find(name).ok_or_else(|| self.no_such_layer(name))
    }

    fn find(&self, name: &str) -> Option<usize> {
        let has_short_name = |layer: &Layer| layer.name.strip_suffix(name).is_some_and(|groups| groups.ends_with('/'));
        self.layers.iter().position(|layer| layer.name == name).or_else(|| self.layers.iter().position(has_short_name))
    }

    /// A layer's index. If there is none of that name, a notice says so, once.
    pub(crate) fn find_or_notice(&self, name: &str) -> Option<usize> {
        let found = self.find(name);
        if found.is_none() {
            let mut noticed = self.noticed.lock().unwrap_or_else(PoisonError::into_inner);
            if !noticed.contains(name) {
                noticed.insert(name.to_owned());
                notice(self.no_such_layer(name));
            }
        }
        found
    }

    fn no_such_layer(&self, name: &str) -> Error {
        let names: Vec<&str> = self.layers.iter().map(|layer| &*layer.name).collect();
        let names = names.join(", ");
        Error::invalid(format!("there is no layer {name:?}; the map has: {names}"))
    }

    /// The indices of the animated tiles that its visible layers show, in order. It may look at every cell.
    pub fn animated_tiles(&self) -> Vec<usize> {
        let is_animated = |index: usize| self.tiles.get(index).is_some_and(|tile| !tile.animation.is_empty());
        let mut found = BTreeSet::new();
        for layer in self.layers.iter().filter(|layer| layer.visible) {
            if let Some(cells) = layer.tiles() {
                cells.visit_tiles(is_animated, |index| {
                    found.insert(index);
                });
            }
            let placed = layer.objects().iter().filter(|object| !object.hidden).filter_map(|object| object.tile);
            found.extend(placed.map(|placed| placed.tile).filter(|index| is_animated(*index)));
        }
        found.into_iter().collect()
    }

    /// The indices of the tiles that any of its layers shows at any time. It looks at every cell.
    #[doc(hidden)]
    pub fn used_tiles(&self) -> BTreeSet<usize> {
        let mut placed = BTreeSet::new();
        for layer in &self.layers {
            if let Some(cells) = layer.tiles() {
                cells.visit_tiles(|_| true, |index| _ = placed.insert(index));
                placed.extend(cells.draw_order.iter().flatten().map(|(_, placed)| placed.tile));
            }
            if let Content::Image { tile, .. } = layer.content {
                placed.insert(tile);
            }
            placed.extend(layer.objects().iter().filter_map(|object| object.tile).map(|placed| placed.tile));
        }
        let animations = placed.iter().filter_map(|&index| self.tiles.get(index)).flat_map(|tile| &tile.animation);
        animations.map(|(shown, _)| *shown).chain(placed.iter().copied()).collect()
    }

    /// The rectangle that holds every layer's cells and all that is drawn, without parallax. An image does not count
    /// along an axis on which it repeats. It may look at every cell, so keep the result.
    pub fn bounds(&self) -> Rect {
        let of_layers = self.layers.iter().filter_map(|layer| self.bounds_of(layer));
        let mut bounds = of_layers.chain(self.area).reduce(Rect::union);
        for layer in &self.layers {
            let Content::Image { tile, position, repeat } = layer.content else { continue };
            let Some(tile) = self.tiles.get(tile) else { continue };
            let own = layer.image_area.filter(|_| !repeat.any()).unwrap_or(Rect::at(position, tile.size));
            let own = Rect::at(own.min * layer.scale + layer.offset, own.size() * layer.scale);
            let before = bounds.unwrap_or(own);
            let after = before.union(own);
            let min = Vec2::select(repeat, before.min, after.min);
            let max = Vec2::select(repeat, before.max, after.max);
            bounds = Some(Rect { min, max });
        }
        bounds.unwrap_or_default()
    }

    fn bounds_of(&self, layer: &Layer) -> Option<Rect> {
        let own = match &layer.content {
            Content::Tiles(cells) => cells.bounds(&self.tiles),
            Content::Objects(objects) => {
                objects.iter().filter_map(|object| object.reach(&self.tiles)).reduce(Rect::union)
            }
            Content::Image { tile, position, repeat } => {
                let tile = self.tiles.get(*tile).filter(|_| !repeat.any())?;
                layer.image_area.or(Some(Rect::at(*position, tile.size)))
            }
            Content::Group => None,
        }?;
        Some(Rect::at(own.min * layer.scale + layer.offset, own.size() * layer.scale))
    }

    /// A copy of a sheet's map, once the sheet is in an atlas.
    #[doc(hidden)]
    pub fn with_frames(self: &Arc<Self>, frames: &[FrameId], origin: Origin<Self>) -> Self {
        let frames = frames[..self.tiles.len()].to_vec();
        let source = Some(Source { unedited: Arc::clone(self), origin });
        Self { frames, revision: next_revision(), source, ..Self::clone(self) }
    }
}
