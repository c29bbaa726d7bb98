//! A tile of a tileset, and one use of it.

use std::f32::consts::FRAC_PI_3;
use std::sync::Arc;
use std::time::Duration;

use glam::{Affine2, IVec2, Mat2, Vec2, Vec2Swizzles, vec2};

use super::object::Object;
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

/// A tile as it is put in a cell, or on an object. It is transposed first, then flipped, and then turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct PlacedTile {
    /// Its index among the map's [tiles](super::Map::tiles). One that is past their end shows nothing.
    pub tile: usize,
    /// Whether its x and y are swapped. With a flip, that makes a quarter turn.
    pub transpose: bool,
    /// Whether its left and right are swapped.
    pub flip_x: bool,
    /// Whether its top and bottom are.
    pub flip_y: bool,
    /// Sixths of a turn clockwise, for hexagons.
    pub sixths: u8,
    /// Moves it, in pixels.
    pub offset: IVec2,
    /// Its opacity, up to 255.
    pub alpha: u8,
}

impl From<usize> for PlacedTile {
    fn from(tile: usize) -> Self {
        Self { tile, transpose: false, flip_x: false, flip_y: false, sixths: 0, offset: IVec2::ZERO, alpha: 255 }
    }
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
    pub(super) fn turn(self) -> Mat2 {
        let flips = vec2(if self.flip_x { -1.0 } else { 1.0 }, if self.flip_y { -1.0 } else { 1.0 });
        let transposed = if self.transpose { Mat2::from_cols(Vec2::Y, Vec2::X) } else { Mat2::IDENTITY };
        Mat2::from_angle(FRAC_PI_3 * f32::from(self.sixths % 6)) * Mat2::from_diagonal(flips) * transposed
    }

    /// Takes a picture of `pixels` to where `shown` is, from the top-left corner of a cell of this height.
    pub(crate) fn placement(self, shown: &Tile, pixels: Vec2, cell_height: f32) -> Affine2 {
        let size = if self.transpose { shown.size.yx() } else { shown.size };
        let middle = vec2(size.x / 2.0, cell_height - size.y / 2.0) + shown.offset + self.offset.as_vec2();
        Affine2::from_mat2_translation(self.turn() * Mat2::from_diagonal(shown.size / pixels), middle)
            * Affine2::from_translation(-pixels / 2.0)
    }
}
