//! Tiled's objects, as they are before a map places them.

use glam::{Vec2, vec2};

use super::ids::Resolved;
use super::properties::{self, Classes};
use crate::error::Result;
use crate::map::{Object, ObjectShape, Properties, Property};
use crate::read::maps::builder::MapBuilder;
use crate::read::maps::values::{text, vector};
use crate::read::text::Value;

/// What a file states of one object, such as a template's. It has nothing yet from its tile or its class.
#[derive(Default)]
pub(super) struct Template {
    pub object: Object,
    pub tile: Option<Resolved>,
}

/// What `entry` does not state is taken from `base`, except for the properties.
pub(super) fn read_stated(
    builder: &mut MapBuilder<'_>,
    classes: &Classes,
    entry: &Value,
    base: &Object,
) -> Result<Object> {
    let inherited = match &base.shape {
        ObjectShape::Polygon(points) | ObjectShape::Polyline(points) => size_of_val(&**points),
        ObjectShape::Text(text) => text.len() + properties::size_of_all(&base.text_style),
        _ => 0,
    };
    builder.reserve_copy(inherited + base.name.len() + base.class.len()).map_err(|cause| builder.error(cause))?;
    let number = |key, inherited| entry.optional(key).unwrap_or(inherited);
    Ok(Object {
        id: entry.optional::<u32>("id").map(|id| id.to_string()).unwrap_or_default(),
        name: entry.optional("name").unwrap_or_else(|| base.name.clone()),
        class: properties::class_or_type(entry).unwrap_or_else(|| base.class.clone()),
        position: vector(entry, ["x", "y"], 0.0),
        size: vec2(number("width", base.size.x), number("height", base.size.y)),
        angle: entry.optional("rotation").map_or(base.angle, f32::to_radians),
        shape: shape(builder, entry).unwrap_or_else(|| base.shape.clone()),
        hidden: entry.optional::<bool>("visible").map_or(base.hidden, |visible| !visible),
        opacity: number("opacity", base.opacity).clamp(0.0, 1.0),
        properties: classes.own(builder, entry)?,
        text_style: entry.get("text").map_or_else(|| base.text_style.clone(), text_style),
        ..Object::default()
    })
}

/// An object inherits from its template first, then from its tile, and then from its class.
pub(super) fn read(
    builder: &mut MapBuilder<'_>,
    classes: &Classes,
    entry: &Value,
    template: &Template,
    tile: Option<Resolved>,
) -> Result<Object> {
    let mut object = read_stated(builder, classes, entry, &template.object)?;
    let mut usages = &["object"][..];
    let mut layers = vec![&template.object.properties, &object.properties];
    if let Some(Resolved { placed, pivot, tileset }) = tile.as_ref().or(template.tile.as_ref()) {
        object.tile = Some(*placed);
        object.pivot = *pivot;
        let usual_size = builder.picture_size(placed.tile).as_vec2();
        object.size = Vec2::select(object.size.cmpeq(Vec2::ZERO), usual_size, object.size);
        if object.class.is_empty() {
            object.class.clone_from(&builder.map.tiles[placed.tile].class);
            builder.reserve_copy(object.class.len()).map_err(|cause| builder.error(cause))?;
            usages = &["object", "tile"];
        }
        if let Some(of_tile) = tileset.own_properties.get(&placed.tile) {
            layers.insert(0, of_tile);
        }
    }
    object.properties = classes.resolve(builder, &object.class, usages, &layers)?;
    Ok(object)
}

fn shape(builder: &mut MapBuilder<'_>, entry: &Value) -> Option<ObjectShape> {
    let is_set = |key| entry.get(key).is_some_and(|value| !matches!(value, Value::Bool(false)));
    if let Some(value) = entry.get("polygon") {
        Some(ObjectShape::Polygon(points(builder, value)))
    } else if let Some(value) = entry.get("polyline") {
        Some(ObjectShape::Polyline(points(builder, value)))
    } else if let Some(value) = entry.get("text") {
        Some(ObjectShape::Text(value.read("").unwrap_or_else(|_| text(value, "text"))))
    } else if is_set("point") {
        Some(ObjectShape::Point)
    } else if is_set("ellipse") {
        Some(ObjectShape::Ellipse)
    } else {
        is_set("capsule").then_some(ObjectShape::Capsule)
    }
}

/// JSON has a list of points, and XML has `0,0 8,4`.
fn points(builder: &mut MapBuilder<'_>, value: &Value) -> Vec<Vec2> {
    if let Value::List(points) = value {
        return points.iter().map(|point| vector(point, ["x", "y"], 0.0)).collect();
    }
    let parse = |number: &str| number.parse::<f32>().ok().filter(|number| number.is_finite());
    let point = |pair: &str| pair.split_once(',').and_then(|(x, y)| Some(vec2(parse(x)?, parse(y)?)));
    let points: Vec<_> = text(value, "points").split_whitespace().map(point).collect();
    if points.contains(&None) {
        builder.warn("a point of a polygon is not two numbers; it is left out");
    }
    points.into_iter().flatten().collect()
}

fn text_style(text: &Value) -> Properties {
    let mut style = Properties::default();
    let mut add = |key: &str, value: Option<Property>| style.0.extend(value.map(|value| (key.to_owned(), value)));
    for key in ["fontfamily", "halign", "valign"] {
        add(key, text.optional(key).map(Property::Text));
    }
    for key in ["wrap", "bold", "italic", "underline", "strikeout", "kerning"] {
        add(key, text.optional(key).map(Property::Bool));
    }
    add("pixelsize", text.optional::<u32>("pixelsize").map(|size| Property::Int(size.into())));
    add("color", text.optional("color").map(Property::Color));
    style
}
