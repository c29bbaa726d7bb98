//! A map's layer, of any kind.

use glam::{BVec2, Vec2};

use super::object::Object;
use super::properties::Properties;
use super::tile_layer::TileLayer;
use crate::geom::{Blend, Color, Rect};

/// One layer of a [`Map`](super::Map). What a file sets on a group is already applied to its members, so changing
/// the group itself has no effect. [`Map::set_visible`](super::Map::set_visible) shows or hides them all.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// Its name, prefixed with the names of its groups, as in `town/roofs`.
    pub name: String,
    /// What is in it.
    pub content: Content,
    /// Whether it is drawn.
    pub visible: bool,
    /// Its tint, whose alpha is its opacity.
    pub color: Color,
    /// How it is blended with what is under it.
    pub blend: Blend,
    /// The scale about the map's origin when drawing, as LDtk applies to a layer with parallax. It must be above 0.
    pub scale: f32,
    /// An offset applied when drawing. Offsets from a file are already part of the layer's grid and positions.
    pub offset: Vec2,
    /// How fast it moves with the camera: 1 is with the world, and 0 is not at all.
    pub parallax: Vec2,
    /// Its class in Tiled, or its type in LDtk.
    pub class: String,
    /// Its custom properties. An IntGrid layer has the number of each value, under that value's name.
    pub properties: Properties,
    /// Overrides the map's `parallax_origin`.
    #[doc(hidden)]
    pub parallax_origin: Option<Vec2>,
    /// The area that an image is clipped to.
    #[doc(hidden)]
    pub image_area: Option<Rect>,
}

/// What a [`Layer`] holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// A grid of cells.
    Tiles(TileLayer),
    /// Objects or entities, in the order in which they are drawn.
    Objects(Vec<Object>),
    /// One picture.
    Image {
        /// Its index among the map's [tiles](super::Map::tiles).
        tile: usize,
        /// Its top-left corner.
        position: Vec2,
        /// Whether it repeats along each axis.
        repeat: BVec2,
    },
    /// A group, which has no content of its own. Its members follow it in the map's list of layers.
    Group,
}

impl Layer {
    /// A visible layer, with no tint or parallax.
    pub fn new(name: impl Into<String>, content: Content) -> Self {
        Self {
            name: name.into(),
            content,
            visible: true,
            color: Color::WHITE,
            blend: Blend::Alpha,
            scale: 1.0,
            offset: Vec2::ZERO,
            parallax: Vec2::ONE,
            class: String::new(),
            properties: Properties::default(),
            parallax_origin: None,
            image_area: None,
        }
    }

    /// Its cells, if it has any.
    pub fn tiles(&self) -> Option<&TileLayer> {
        if let Content::Tiles(tiles) = &self.content { Some(tiles) } else { None }
    }

    /// Its cells, to change.
    pub fn tiles_mut(&mut self) -> Option<&mut TileLayer> {
        if let Content::Tiles(tiles) = &mut self.content { Some(tiles) } else { None }
    }

    /// Its objects. Other kinds of layer have none.
    pub fn objects(&self) -> &[Object] {
        if let Content::Objects(objects) = &self.content { objects } else { &[] }
    }
}
