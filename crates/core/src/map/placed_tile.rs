//! One use of a tile.

use std::f32::consts::FRAC_PI_3;

use glam::{IVec2, Mat2, Vec2, vec2};

/// A tile as it is put in a cell, or on an object. It is transposed first, then flipped, and then rotated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PlacedTile {
    /// Its index among the map's [tiles](super::Map::tiles). An index that is out of range shows nothing.
    pub tile: usize,
    /// Whether its x and y are swapped. With a flip, that makes a quarter turn.
    pub transpose: bool,
    /// Whether its left and right are swapped.
    pub flip_x: bool,
    /// Whether its top and bottom are swapped.
    pub flip_y: bool,
    /// Sixths of a turn clockwise, for hexagons.
    pub sixths: u8,
    /// Its offset, in pixels.
    pub offset: IVec2,
    /// Its opacity, up to 255.
    pub alpha: u8,
}

impl From<usize> for PlacedTile {
    fn from(tile: usize) -> Self {
        Self { tile, transpose: false, flip_x: false, flip_y: false, sixths: 0, offset: IVec2::ZERO, alpha: 255 }
    }
}

impl PlacedTile {
    #[doc(hidden)]
    pub fn turn(self) -> Mat2 {
        let flips = vec2(if self.flip_x { -1.0 } else { 1.0 }, if self.flip_y { -1.0 } else { 1.0 });
        let transposed = if self.transpose { Mat2::from_cols(Vec2::Y, Vec2::X) } else { Mat2::IDENTITY };
        Mat2::from_angle(FRAC_PI_3 * f32::from(self.sixths % 6)) * Mat2::from_diagonal(flips) * transposed
    }
}
