//! A tile of a tileset, and where it is drawn in a cell or on an object.

use std::sync::Arc;
use std::time::Duration;

use glam::{Affine2, Mat2, Vec2, Vec2Swizzles, vec2};

use super::object::Object;
use super::placed_tile::PlacedTile;
use super::properties::Properties;

/// A tile of one of a map's tilesets.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tile {
    /// The name of its tileset.
    pub tileset: Arc<str>,
    /// Its number in that tileset.
    pub id: u32,
    /// The size at which it is drawn. Its bottom-left corner is at its cell's, so a tall tile reaches up.
    pub size: Vec2,
    /// Moves it from there.
    pub offset: Vec2,
    /// The tiles that it shows in turn, each for a time that is rounded to milliseconds. If there are none, it is still.
    pub animation: Vec<(usize, Duration)>,
    /// Its class or type.
    pub class: String,
    /// Its custom properties. LDtk's custom data is the text `data`, and each of its enum tags is true.
    pub properties: Properties,
    /// Its collision shapes, from the top-left corner of its picture.
    pub collision: Vec<Object>,
}

impl Tile {
    pub(crate) fn new(size: Vec2) -> Self {
        let (tileset, id, offset, animation, class, properties, collision) = Default::default();
        Self { tileset, id, size, offset, animation, class, properties, collision }
    }

    /// Each tile of its animation, with the millisecond at which it ends.
    pub(crate) fn steps(&self) -> impl Iterator<Item = (usize, u32)> {
        self.animation.iter().scan(0_u32, |end, (tile, duration)| {
            *end = end.saturating_add((duration.as_secs_f64() * 1000.0).round() as u32);
            Some((*tile, *end))
        })
    }

    /// The tile that its animation shows at a time, if it has one that lasts any time.
    pub(crate) fn shown_at(&self, milliseconds: u32) -> Option<usize> {
        let within = milliseconds.checked_rem(self.steps().last()?.1)?;
        self.steps().find(|(_, end)| *end > within).map(|(tile, _)| tile)
    }
}

impl PlacedTile {
    /// Takes a picture of `pixels` to where `shown` is, from the top-left corner of a cell of this height.
    pub(crate) fn placement(self, shown: &Tile, pixels: Vec2, cell_height: f32) -> Affine2 {
        let size = if self.transpose { shown.size.yx() } else { shown.size };
        let middle = vec2(size.x / 2.0, cell_height - size.y / 2.0) + shown.offset + self.offset.as_vec2();
        Affine2::from_mat2_translation(self.turn() * Mat2::from_diagonal(shown.size / pixels), middle)
            * Affine2::from_translation(-pixels / 2.0)
    }
}

impl Object {
    /// Takes the unit square to where its tile is in the world.
    pub(crate) fn tile_placement(&self, tiles: &[Tile]) -> Option<Affine2> {
        let placed = self.tile.filter(|_| !self.hidden)?;
        let tile = tiles.get(placed.tile)?;
        let middle = (0.5 - self.pivot + tile.offset / tile.size) * self.size + placed.offset.as_vec2();
        Some(
            Affine2::from_angle_translation(self.angle, self.position)
                * Affine2::from_scale_angle_translation(self.size, 0.0, middle)
                * Affine2::from_mat2(placed.turn())
                * Affine2::from_translation(vec2(-0.5, -0.5)),
        )
    }
}
