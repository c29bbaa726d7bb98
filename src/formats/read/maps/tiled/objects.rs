//! Tiled's objects, as they are before a map places them.

use glam::{Vec2, vec2};

use super::properties;
use crate::error::Result;
use crate::formats::read::maps::builder::MapBuilder;
use crate::formats::read::maps::values::{text, vector};
use crate::formats::read::text::Value;
use crate::map::{Object, ObjectShape};

/// What `entry` does not state is taken from `base`: its template, or its tile.
pub(super) fn read(builder: &mut MapBuilder<'_>, entry: &Value, base: &Object) -> Result<Object> {
    let number = |key, inherited| entry.optional(key).unwrap_or(inherited);
    let is_set = |key| entry.get(key).is_some_and(|value| !matches!(value, Value::Bool(false)));
    let shape = if let Some(value) = entry.get("polygon") {
        ObjectShape::Polygon(points(builder, value))
    } else if let Some(value) = entry.get("polyline") {
        ObjectShape::Polyline(points(builder, value))
    } else if let Some(value) = entry.get("text") {
        ObjectShape::Text(value.read("").unwrap_or_else(|_| text(value, "text")))
    } else if is_set("point") {
        ObjectShape::Point
    } else if is_set("ellipse") {
        ObjectShape::Ellipse
    } else {
        if is_set("capsule") {
            builder.warn("capsules are not supported, so one is read as a rectangle");
        }
        let repeated = match &base.shape {
            ObjectShape::Polygon(points) | ObjectShape::Polyline(points) => size_of_val(&**points),
            ObjectShape::Text(text) => text.len(),
            _ => 0,
        };
        let repeated = repeated + base.name.len() + base.class.len();
        builder.job.reserve(repeated as u64).map_err(|cause| builder.file.error(cause))?;
        base.shape.clone()
    };
    Ok(Object {
        id: entry.optional::<u32>("id").map(|id| id.to_string()).unwrap_or_default(),
        name: entry.optional("name").unwrap_or_else(|| base.name.clone()),
        class: properties::class(entry).unwrap_or_else(|| base.class.clone()),
        position: vector(entry, ["x", "y"], 0.0),
        size: vec2(number("width", base.size.x), number("height", base.size.y)),
        angle: entry.optional("rotation").map_or(base.angle, f32::to_radians),
        hidden: entry.optional::<bool>("visible").map_or(base.hidden, |visible| !visible),
        properties: properties::read(builder, entry, &base.properties)?,
        shape,
        ..*base
    })
}

/// JSON has a list of them, and XML has `0,0 8,4`.
fn points(builder: &mut MapBuilder<'_>, value: &Value) -> Vec<Vec2> {
    if let Value::List(points) = value {
        return points.iter().map(|point| vector(point, ["x", "y"], 0.0)).collect();
    }
    let (all, parse) = (text(value, "points"), |number: &str| number.parse::<f32>().ok().filter(|it| it.is_finite()));
    let points =
        all.split_whitespace().map(|pair| pair.split_once(',').and_then(|(x, y)| Some(vec2(parse(x)?, parse(y)?))));
    let points = Vec::from_iter(points);
    if points.contains(&None) {
        builder.warn("a point of a polygon is not two numbers; it is left out");
    }
    points.into_iter().flatten().collect()
}
