//! A tile of a tileset, and where it is drawn in a cell or on an object.

use std::sync::Arc;
use std::time::Duration;

use glam::{Affine2, Mat2, Vec2, Vec2Swizzles, vec2};

use super::object::Object;
use super::placed_tile::PlacedTile;
use super::properties::Properties;
use crate::geom::Rect;

const UNIT_SQUARE: Rect = Rect::new(0.0, 0.0, 1.0, 1.0);

/// A tile of one of a map's tilesets.
#[derive(Clone, Debug, PartialEq)]
pub struct Tile {
    /// The name of its tileset.
    pub tileset: Arc<str>,
    /// Its number in that tileset.
    pub id: u32,
    /// The size at which it is drawn. Its bottom-left corner is at the cell's bottom-left corner, so a tall tile
    /// reaches up.
    pub size: Vec2,
    /// Its offset from that corner.
    pub offset: Vec2,
    /// The tiles that it shows in turn, each for a time that is rounded to milliseconds. It is empty if the tile is not
    /// animated. An entry that lasts [`Duration::MAX`] ends the animation, as a frame of 0 ms does in Tiled.
    pub animation: Vec<(usize, Duration)>,
    /// Its class or type.
    pub class: String,
    /// Its custom properties, with those of its class. LDtk's custom data is the text `data`, and each of its enum tags
    /// is true. A number called `foot` says [where it sorts](super::MapAtTime).
    pub properties: Properties,
    /// Its collision shapes, from the top-left corner of its picture.
    pub collision: Vec<Object>,
    /// The size of its image, if that keeps its aspect ratio when drawn at the tile's or an object's size.
    #[doc(hidden)]
    pub aspect: Option<Vec2>,
    /// Whether the tiles of its animation are drawn at its size, as in Tiled, and not at their own.
    #[doc(hidden)]
    pub sizes_its_animation: bool,
    /// The tiles to its right and under it in its tileset's picture.
    #[doc(hidden)]
    pub beside: [Option<usize>; 2],
}

/// One of a map's tilesets.
#[derive(Clone, Debug, PartialEq)]
pub struct Tileset {
    /// Its name, which its [tiles](Tile::tileset) have too.
    pub name: Arc<str>,
    /// Its class.
    pub class: String,
    /// Its custom properties, with those of its class. Each of LDtk's tags is true.
    pub properties: Properties,
}

impl Tile {
    #[doc(hidden)]
    pub fn new(size: Vec2) -> Self {
        Self {
            tileset: Arc::default(),
            id: 0,
            size,
            offset: Vec2::ZERO,
            animation: Vec::new(),
            class: String::new(),
            properties: Properties::default(),
            collision: Vec::new(),
            aspect: None,
            sizes_its_animation: false,
            beside: [None; 2],
        }
    }

    /// The size at which its image is drawn in a box of size `bounds`.
    #[doc(hidden)]
    pub fn size_in(&self, bounds: Vec2) -> Vec2 {
        self.aspect.map_or(bounds, |aspect| aspect * (bounds / aspect).min_element())
    }

    /// Its offset when drawn in a box of size `bounds`. The offset scales with the image.
    fn offset_in(&self, bounds: Vec2) -> Vec2 {
        if bounds == self.size { self.offset } else { self.offset * self.size_in(bounds) / self.size_in(self.size) }
    }

    /// Each tile of its animation, with the millisecond at which it ends.
    #[doc(hidden)]
    pub fn steps(&self) -> impl Iterator<Item = (usize, u32)> {
        self.animation.iter().scan(0_u32, |end, (tile, duration)| {
            *end = end.saturating_add((duration.as_secs_f64() * 1000.0).round() as u32);
            Some((*tile, *end))
        })
    }

    /// The tile that its animation shows at a time. `None` if there is no animation, or its length is zero.
    #[doc(hidden)]
    pub fn shown_at(&self, milliseconds: u32) -> Option<usize> {
        let within = milliseconds.checked_rem(self.steps().last()?.1)?;
        self.steps().find(|(_, end)| *end > within).map(|(tile, _)| tile)
    }
}

impl PlacedTile {
    /// The transform from an image of size `pixels` to where it is drawn, relative to the cell's top-left corner.
    /// `shown` is the current tile of the animation.
    #[doc(hidden)]
    pub fn placement(self, tiles: &[Tile], shown: usize, pixels: Vec2, cell_height: f32) -> Option<Affine2> {
        let own = tiles.get(self.tile)?;
        let shown = tiles.get(shown)?;
        let bounds = if own.sizes_its_animation { own.size } else { shown.size };
        let turned = if self.transpose { bounds.yx() } else { bounds };
        let middle =
            vec2(turned.x / 2.0, cell_height - turned.y / 2.0) + shown.offset_in(bounds) + self.offset.as_vec2();
        let matrix = self.turn() * Mat2::from_diagonal(shown.size_in(bounds) / pixels);
        Some(Affine2::from_mat2_translation(matrix, middle) * Affine2::from_translation(-pixels / 2.0))
    }

    /// The rectangle that the tile covers, relative to the top-left corner of a cell of this height.
    pub(super) fn reach(self, tiles: &[Tile], cell_height: f32) -> Option<Rect> {
        let placement = self.placement(tiles, self.tile, Vec2::ONE, cell_height)?;
        Some(UNIT_SQUARE.transformed(placement))
    }
}

impl Object {
    /// The transform from the unit square to the object's tile in the world. `shown` is the animation's current tile.
    #[doc(hidden)]
    pub fn tile_placement(&self, shown: &Tile) -> Option<Affine2> {
        let placed = self.tile.filter(|_| !self.hidden)?;
        let middle = (0.5 - self.pivot) * self.size + shown.offset_in(self.size) + placed.offset.as_vec2();
        Some(
            Affine2::from_angle_translation(self.angle, self.position)
                * Affine2::from_scale_angle_translation(shown.size_in(self.size), 0.0, middle)
                * Affine2::from_mat2(placed.turn())
                * Affine2::from_translation(vec2(-0.5, -0.5)),
        )
    }

    /// The rectangle that the object's tile covers in the world.
    pub(super) fn reach(&self, tiles: &[Tile]) -> Option<Rect> {
        let placement = self.tile_placement(tiles.get(self.tile?.tile)?)?;
        Some(UNIT_SQUARE.transformed(placement))
    }
}
