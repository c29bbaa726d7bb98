//! LDtk's entities, and the fields that they and levels have.

use glam::Vec2;

use super::definitions::Definitions;
use crate::error::{Cause, Result};
use crate::geom::Rect;
use crate::map::{Object, Properties, Property};
use crate::read::maps::builder::MapBuilder;
use crate::read::maps::values::{self, text, vector};
use crate::read::text::Value;

pub(super) fn read(
    builder: &mut MapBuilder<'_>,
    definitions: &Definitions<'_>,
    entity: &Value,
    offset: Vec2,
) -> Result<Object> {
    let icon = entity.get("__tile").and_then(|tile| {
        let tileset = definitions.tileset_name(tile.optional("tilesetUid")?)?;
        Some((tileset, Rect::at(vector(tile, ["x", "y"], 0.0), vector(tile, ["w", "h"], 0.0))))
    });
    if let Some((tileset, _)) = &icon {
        builder.reserve_copy(tileset.len()).map_err(|cause| builder.error(cause))?;
    }
    Ok(Object {
        id: text(entity, "iid"),
        name: text(entity, "__identifier"),
        class: text(entity, "__identifier"),
        position: entity.optional::<Vec2>("px").unwrap_or_default() + offset,
        size: vector(entity, ["width", "height"], 0.0),
        pivot: entity.optional("__pivot").unwrap_or_default(),
        properties: fields(builder, entity)?,
        tags: entity.list("__tags").iter().filter_map(|tag| tag.read("").ok()).collect(),
        icon,
        ..Object::default()
    })
}

pub(super) fn fields(builder: &mut MapBuilder<'_>, owner: &Value) -> Result<Properties> {
    let mut properties = Properties::default();
    for field in owner.list("fieldInstances") {
        let Some(value) = field.get("__value") else { continue };
        let name = text(field, "__identifier");
        let value = typed(builder, &name, &text(field, "__type"), value)?;
        properties.0.push((name, value));
    }
    Ok(values::without_nulls(properties))
}

/// A bad value becomes null, with a warning.
fn typed(builder: &mut MapBuilder<'_>, name: &str, kind: &str, value: &Value) -> Result<Property> {
    if let Value::List(items) = value {
        let kind = kind.trim_start_matches("Array<").trim_end_matches('>');
        return Ok(Property::List(items.iter().map(|item| typed(builder, name, kind, item)).collect::<Result<_>>()?));
    }
    let value = single(kind, value).map_err(|cause| cause.prefixed(format!("the field {name:?}: ")));
    Ok(builder.forgive(value)?.unwrap_or(Property::Null))
}

fn single(kind: &str, value: &Value) -> Result<Property, Cause> {
    Ok(match (kind, value) {
        (_, Value::Null) => Property::Null,
        ("Int", _) => values::integer(value)?,
        ("Float", _) => Property::Float(value.read("it")?),
        ("Color", _) => Property::Color(value.read("it")?),
        ("FilePath", _) => Property::File(value.read("it")?),
        ("EntityRef", _) => Property::Object(value.required("entityIid")?),
        ("Point", _) => Property::Point(vector(value, ["cx", "cy"], 0.0)),
        _ => values::untyped(value),
    })
}
