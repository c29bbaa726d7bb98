//! Tiled's custom properties.

use crate::error::{Cause, Result};
use crate::formats::read::maps::builder::MapBuilder;
use crate::formats::read::maps::values::{self, text};
use crate::formats::read::text::Value;
use crate::map::{Properties, Property};

/// Those of `owner`, over those that it inherits.
pub(super) fn read(builder: &mut MapBuilder<'_>, owner: &Value, inherited: &Properties) -> Result<Properties> {
    // Before Tiled 1.2, its JSON had them as an object.
    let mut own = if let Some(Property::Class(old)) = owner.hint::<&Value>("properties").and_then(values::untyped) {
        old
    } else {
        Properties::default()
    };
    for property in owner.hint::<&[Value]>("properties").unwrap_or_default() {
        let name = text(property, "name");
        let value =
            typed(property).map_err(|cause| builder.file.error(cause.prefixed(format!("the property {name:?}: "))));
        own.0.extend(builder.job.forgive(value)?.flatten().map(|value| (name, value)));
    }
    let kept = inherited.0.iter().filter(|(name, _)| own.get(name).is_none());
    let mut all = Vec::from_iter(kept.cloned());
    // Inheriting repeats them without making the file larger.
    let bytes = if all.is_empty() { 0 } else { 2 * format!("{all:?}").len() as u64 };
    builder.job.reserve(bytes).map_err(|cause| builder.file.error(cause))?;
    all.append(&mut own.0);
    Ok(Properties(all))
}

/// Since Tiled 1.9 it is `class` in some places, and `type` in others.
pub(super) fn class(owner: &Value) -> Option<String> {
    ["class", "type"].into_iter().find_map(|key| owner.optional::<String>(key).filter(|class| !class.is_empty()))
}

fn typed(property: &Value) -> Result<Option<Property>, Cause> {
    let (kind, value) = (property.optional("type").unwrap_or("string"), property.get("value"));
    Ok(Some(match (kind, value) {
        ("string", None) => Property::Text(String::new()),
        ("class", None) => {
            let members = property
                .list("properties")
                .iter()
                .filter_map(|it| typed(it).map(|value| Some((text(it, "name"), value?))).transpose());
            Property::Class(Properties(members.collect::<Result<_, _>>()?))
        }
        (_, None) => return Ok(None),
        ("color", Some(Value::Text(unset))) if unset.is_empty() => return Ok(None),
        ("list", Some(Value::List(items))) => {
            Property::List(items.iter().filter_map(|it| typed(it).transpose()).collect::<Result<_, _>>()?)
        }
        ("bool", Some(value)) => Property::Bool(value.read("it")?),
        ("int", Some(value)) => values::integer(value)?,
        ("float", Some(value)) => Property::Float(value.read("it")?),
        ("color", Some(value)) => Property::Color(value.read("it")?),
        ("file", Some(value)) => Property::File(value.read("it")?),
        ("object", Some(value)) => Property::Object(value.read::<u32>("it")?.to_string()),
        (_, Some(value)) => return Ok(values::untyped(value)),
    }))
}
