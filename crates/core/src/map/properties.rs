//! The typed values that an editor attaches to maps, layers, tiles and objects.

use glam::Vec2;

use crate::geom::Color;

/// Custom properties, or an entity's fields, in the file's order. A null property is left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Properties(pub Vec<(String, Property)>);

/// The value of a custom property.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Property {
    /// A tick box.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// Any other number.
    Float(f64),
    /// Text, or the name of an enum's value.
    Text(String),
    /// A colour.
    Color(Color),
    /// A path, as the file has it.
    File(String),
    /// The [id](super::Object::id) of an object.
    Object(String),
    /// A point, which LDtk gives in cells.
    Point(Vec2),
    /// An array.
    List(Vec<Property>),
    /// The members of a class.
    Class(Properties),
    /// An item of an array that has no value. It keeps the later items in their places.
    Null,
}

impl Properties {
    /// The value of that name.
    pub fn get(&self, name: &str) -> Option<&Property> {
        self.0.iter().rfind(|(known, _)| known == name).map(|(_, value)| value)
    }

    /// Adds a property, or replaces the one of that name.
    pub fn set(&mut self, name: &str, value: Property) {
        self.0.retain(|(known, _)| known != name);
        self.0.push((name.to_owned(), value));
    }

    /// Whether the property exists and is true.
    pub fn bool(&self, name: &str) -> bool {
        self.get(name) == Some(&Property::Bool(true))
    }

    /// The property's value, if it is a number of either kind.
    pub fn number(&self, name: &str) -> Option<f64> {
        match *self.get(name)? {
            Property::Int(number) => Some(number as f64),
            Property::Float(number) => Some(number),
            _ => None,
        }
    }

    /// The property's value, if it is a colour.
    pub fn color(&self, name: &str) -> Option<Color> {
        match *self.get(name)? {
            Property::Color(color) => Some(color),
            _ => None,
        }
    }

    /// The property's value, if it is text, a path or an object's id.
    pub fn text(&self, name: &str) -> Option<&str> {
        match self.get(name)? {
            Property::Text(text) | Property::File(text) | Property::Object(text) => Some(text),
            _ => None,
        }
    }
}
