//! Objects, entities and collision shapes.

use std::f32::consts::{PI, TAU};

use glam::Vec2;

use super::placed_tile::PlacedTile;
use super::properties::Properties;
use crate::geom::Rect;

const ELLIPSE_POINTS: usize = 32;

/// An object of Tiled, an entity of LDtk, or one of a tile's collision shapes. Only those with a tile are drawn.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "entity")]
pub struct Object {
    /// Tiled's number for it, or LDtk's `iid`.
    pub id: String,
    /// Its name. An entity has its identifier here and as its class.
    pub name: String,
    /// Its class or type.
    pub class: String,
    /// The world position of its pivot, even on an isometric or oblique map. There, flat shapes become polygons.
    pub position: Vec2,
    /// Its width and height.
    pub size: Vec2,
    /// The point at its position, from (0, 0) at its top left to (1, 1) at its bottom right.
    pub pivot: Vec2,
    /// Its rotation about the pivot, in radians, clockwise.
    pub angle: f32,
    /// Its shape.
    pub shape: ObjectShape,
    /// The tile that is stretched over it.
    pub tile: Option<PlacedTile>,
    /// Whether it is left undrawn.
    pub hidden: bool,
    /// From 0 to 1. It is multiplied by the layer's opacity.
    pub opacity: f32,
    /// Its custom properties, with those of its template, its tile and its class.
    pub properties: Properties,
    /// How Tiled shows its text, under Tiled's names, such as `pixelsize` and `halign`. Those that are not set are left
    /// out.
    pub text_style: Properties,
    /// An entity's tags.
    pub tags: Vec<String>,
    /// An entity's icon in LDtk: the name of a tileset, and a rectangle of that tileset's image.
    pub icon: Option<(String, Rect)>,
}

impl Default for Object {
    fn default() -> Self {
        Self {
            id: String::new(),
            name: String::new(),
            class: String::new(),
            position: Vec2::ZERO,
            size: Vec2::ZERO,
            pivot: Vec2::ZERO,
            angle: 0.0,
            shape: ObjectShape::Rectangle,
            tile: None,
            hidden: false,
            opacity: 1.0,
            properties: Properties::default(),
            text_style: Properties::default(),
            tags: Vec::new(),
            icon: None,
        }
    }
}

/// The shape of an [`Object`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum ObjectShape {
    /// Its whole [`rect`](Object::rect).
    #[default]
    Rectangle,
    /// The ellipse inscribed in its rectangle.
    Ellipse,
    /// Its position alone.
    Point,
    /// A closed shape, whose points are relative to its position.
    Polygon(Vec<Vec2>),
    /// An open line, whose points are relative to its position.
    Polyline(Vec<Vec2>),
    /// A rectangle with this text in it.
    Text(String),
    /// Its rectangle, with half circles for the two shorter sides.
    Capsule,
}

impl Object {
    /// Its rectangle in the world, before rotation.
    pub fn rect(&self) -> Rect {
        Rect::at(self.position - self.pivot * self.size, self.size)
    }

    /// The points of its shape in the world, rotated by its angle. An ellipse has 32, and a capsule 34.
    pub fn outline(&self) -> Vec<Vec2> {
        let within = |fraction: Vec2| (fraction - self.pivot) * self.size;
        let on_ellipse = |index| within(0.5 + Vec2::from_angle(TAU * index as f32 / ELLIPSE_POINTS as f32) / 2.0);
        let points = match &self.shape {
            ObjectShape::Point => vec![Vec2::ZERO],
            ObjectShape::Ellipse => (0..ELLIPSE_POINTS).map(on_ellipse).collect(),
            ObjectShape::Capsule => self.capsule(),
            ObjectShape::Polygon(points) | ObjectShape::Polyline(points) => points.clone(),
            ObjectShape::Rectangle | ObjectShape::Text(_) => {
                [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(within).into()
            }
        };
        points.into_iter().map(|point| self.position + Vec2::from_angle(self.angle).rotate(point)).collect()
    }

    /// The points of its capsule, relative to its pivot.
    fn capsule(&self) -> Vec<Vec2> {
        let size = self.size.abs();
        let radius = size.min_element() / 2.0;
        let along = if size.x >= size.y { Vec2::X } else { Vec2::Y };
        let middle = (0.5 - self.pivot) * self.size;
        let mut points = Vec::new();
        for outward in [along, -along] {
            let center = middle + outward * (size.max_element() / 2.0 - radius);
            for index in 0..=ELLIPSE_POINTS / 2 {
                let angle = TAU * index as f32 / ELLIPSE_POINTS as f32 - PI / 2.0;
                points.push(center + Vec2::from_angle(angle).rotate(outward) * radius);
            }
        }
        points
    }
}
