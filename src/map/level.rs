//! A whole map.

use glam::Vec2;

use super::layer::{Content, Layer};
use super::object::Object;
use super::properties::Properties;
use super::tile::Tile;
use crate::error::{Error, Result, require};
use crate::geom::{Color, Rect};
use crate::id::{FrameId, next_revision};

/// A Tiled map, or one level of an LDtk project. [`at_time`](Self::at_time) draws it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
#[doc(alias = "tilemap", alias = "tmx", alias = "ldtk")]
pub struct Map {
    /// From the bottom up. A group comes before its members.
    pub layers: Vec<Layer>,
    /// Its custom properties, or a level's fields.
    pub properties: Properties,
    /// The editor's background colour. It is not drawn.
    pub background: Option<Color>,
    /// Where the middle of the view is when parallax shifts no layer.
    pub parallax_origin: Vec2,
    /// All the levels of an LDtk project. [`Import::level`](crate::Import::level) chooses the one to read.
    pub levels: Vec<Level>,
    pub(crate) tiles: Vec<Tile>,
    /// One for each tile, once the sheet is in an atlas.
    pub(crate) frames: Vec<FrameId>,
    /// Changes whenever a tile may have.
    pub(crate) revision: u64,
}

/// A level of an LDtk project.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// Its identifier.
    pub name: String,
    /// That of its world, which is empty if the project has only one.
    pub world: String,
    /// Its place in that world. Its map has the top-left corner of this at the origin.
    pub rect: Rect,
    /// Whether it is the one that was read.
    pub is_current: bool,
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        let Self { layers, properties, background, parallax_origin, levels, tiles, frames, revision: _ } = self;
        (layers, properties, background, parallax_origin)
            == (&other.layers, &other.properties, &other.background, &other.parallax_origin)
            && (levels, tiles, frames) == (&other.levels, &other.tiles, &other.frames)
    }
}

impl Map {
    /// The tiles of all its tilesets, and the pictures of its image layers. Each has the index of its frame in the sheet.
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// The same, to change. Every layer then has its tiles uploaded again, though not its cells.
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

    /// The frames of one tileset, in the tileset's own order, as for
    /// [`Atlas::set_companions`](crate::Atlas::set_companions).
    ///
    /// # Errors
    /// If it has no tileset of that name, or is not from a [`SheetHandle`](crate::SheetHandle).
    pub fn tileset_frames(&self, name: &str) -> Result<Vec<FrameId>> {
        require!(self.frames.len() == self.tiles.len(), "the map has no frames until its sheet is in an atlas");
        let members = self.tiles.iter().zip(&self.frames).filter(|(tile, _)| *tile.tileset == *name);
        let frames = Vec::from_iter(members.map(|(_, frame)| *frame));
        if frames.is_empty() {
            let mut names = Vec::from_iter(self.tiles.iter().map(|tile| &*tile.tileset));
            names.dedup();
            return Err(Error::Invalid(format!("there is no tileset {name:?}; the map has: {}", names.join(", "))));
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

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        let has_short_name = |layer: &Layer| layer.name.strip_suffix(name).is_some_and(|groups| groups.ends_with('/'));
        self.layers.iter().position(|layer| layer.name == name).or_else(|| self.layers.iter().position(has_short_name))
    }

    fn position(&self, name: &str) -> Result<usize> {
        self.find(name).ok_or_else(|| {
            let names = Vec::from_iter(self.layers.iter().map(|layer| &*layer.name)).join(", ");
            Error::Invalid(format!("there is no layer {name:?}; the map has: {names}"))
        })
    }

    /// The rectangle that holds every layer's cells, and all that is drawn but for repeating images, without parallax.
    /// It may look at every cell, so keep the result.
    pub fn bounds(&self) -> Rect {
        let of_layer = |layer: &Layer| {
            let own = match &layer.content {
                Content::Tiles(cells) => Some(cells.bounds(&self.tiles)),
                Content::Objects(objects) => {
                    let placed = objects.iter().filter_map(|object| object.tile_placement(&self.tiles));
                    placed.map(|placement| Rect::new(0.0, 0.0, 1.0, 1.0).transformed(placement)).reduce(Rect::union)
                }
                Content::Image { tile, position, repeat } => {
                    self.tiles.get(*tile).filter(|_| !repeat.any()).map(|tile| Rect::at(*position, tile.size))
                }
                Content::Group => None,
            };
            own.map(|rect| Rect::at(rect.min + layer.offset, rect.size()))
        };
        let level =
            self.levels.iter().filter(|level| level.is_current).map(|level| Rect::at(Vec2::ZERO, level.rect.size()));
        self.layers.iter().filter_map(of_layer).chain(level).reduce(Rect::union).unwrap_or_default()
    }

    pub(crate) fn with_frames(&self, frames: &[FrameId]) -> Self {
        Self { frames: frames[..self.tiles.len()].to_vec(), revision: next_revision(), ..self.clone() }
    }
}
