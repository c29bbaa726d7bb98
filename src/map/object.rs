//! Objects, entities and collision shapes.

use std::f32::consts::TAU;

use glam::Vec2;

use super::placed_tile::PlacedTile;
use super::properties::Properties;
use crate::geom::Rect;

const ELLIPSE_POINTS: usize = 32;

/// An object of Tiled, an entity of LDtk, or one of a tile's collision shapes. Only those with a tile are drawn.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias = "entity")]
pub struct Object {
    /// Tiled's number for it, or LDtk's `iid`.
    pub id: String,
    /// Its name. An entity has its identifier here and as its class.
    pub name: String,
    /// Its class or type.
    pub class: String,
    /// Where its pivot is in the world. That holds on an isometric map too, whose flat shapes become polygons.
    pub position: Vec2,
    /// Its width and height.
    pub size: Vec2,
    /// From (0, 0) at its top left to (1, 1) at its bottom right.
    pub pivot: Vec2,
    /// Its turn about the pivot, in radians, clockwise.
    pub angle: f32,
    /// Its shape.
    pub shape: ObjectShape,
    /// The tile that is stretched over it.
    pub tile: Option<PlacedTile>,
    /// Whether it is left undrawn.
    pub hidden: bool,
    /// Its custom properties, with those of its template and its tile.
    pub properties: Properties,
}

/// The shape of an [`Object`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum ObjectShape {
    /// Its whole [`rect`](Object::rect).
    #[default]
    Rectangle,
    /// The ellipse within that.
    Ellipse,
    /// Its position alone.
    Point,
    /// A closed shape, whose points are relative to its position.
    Polygon(Vec<Vec2>),
    /// An open one.
    Polyline(Vec<Vec2>),
    /// A rectangle with this text in it.
    Text(String),
}

impl Object {
    /// Its rectangle in the world, before it is turned.
    pub fn rect(&self) -> Rect {
        Rect::at(self.position - self.pivot * self.size, self.size)
    }

    /// The points of its shape in the world, turned by its angle. An ellipse has 32.
    pub fn outline(&self) -> Vec<Vec2> {
        let within = |fraction: Vec2| (fraction - self.pivot) * self.size;
        let on_ellipse = |index| within(0.5 + Vec2::from_angle(TAU * index as f32 / ELLIPSE_POINTS as f32) / 2.0);
        let points = match &self.shape {
            ObjectShape::Point => vec![Vec2::ZERO],
            ObjectShape::Ellipse => (0..ELLIPSE_POINTS).map(on_ellipse).collect(),
            ObjectShape::Polygon(points) | ObjectShape::Polyline(points) => points.clone(),
            ObjectShape::Rectangle | ObjectShape::Text(_) => {
                [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(within).into()
            }
        };
        points.into_iter().map(|point| self.position + Vec2::from_angle(self.angle).rotate(point)).collect()
    }
}
