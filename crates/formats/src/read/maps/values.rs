//! The values that both editors spell alike.

use glam::{Vec2, vec2};

use crate::error::Cause;
use crate::geom::Color;
use crate::map::{Properties, Property};
use crate::read::text::{FromValue, Value};

impl FromValue<'_> for Color {
    const EXPECTED: &'static str = "a colour such as #rrggbb or #aarrggbb";

    fn from_value(value: &Value) -> Option<Self> {
        let digits = <&str>::from_value(value)?.trim().trim_start_matches('#');
        let [a, r, g, b] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        matches!(digits.len(), 6 | 8).then(|| Self::rgba(r, g, b, if digits.len() == 8 { a } else { 255 }))
    }
}

/// LDtk's list of two numbers.
impl FromValue<'_> for Vec2 {
    const EXPECTED: &'static str = "a list of 2 numbers";

    fn from_value(value: &Value) -> Option<Self> {
        let [x, y] = <&[Value]>::from_value(value)? else { return None };
        Some(vec2(f32::from_value(x)?, f32::from_value(y)?))
    }
}

pub(super) fn vector(entry: &Value, keys: [&str; 2], default: f32) -> Vec2 {
    keys.map(|key| entry.optional(key).unwrap_or(default)).into()
}

pub(super) fn text(entry: &Value, key: &str) -> String {
    entry.optional(key).unwrap_or_default()
}

pub(super) fn integer(value: &Value) -> Result<Property, Cause> {
    value.read::<f64>("it").map(|number| Property::Int(number as i64))
}

/// Removes the properties that are null.
pub(super) fn without_nulls(mut properties: Properties) -> Properties {
    properties.0.retain(|(_, value)| *value != Property::Null);
    properties
}

/// A value whose type the file does not state.
pub(super) fn untyped(value: &Value) -> Property {
    match value {
        Value::Null => Property::Null,
        Value::Bool(flag) => Property::Bool(*flag),
        Value::Integer(number) => Property::Int(*number as i64),
        Value::Number(number) if number.fract() == 0.0 => Property::Int(*number as i64),
        Value::Number(number) => Property::Float(*number),
        Value::Text(text) => Property::Text(text.clone()),
        Value::List(items) => Property::List(items.iter().map(untyped).collect()),
        Value::Object(members) => {
            let members = members.iter().map(|member| (member.key.to_string(), untyped(&member.value)));
            Property::Class(without_nulls(Properties(members.collect())))
        }
    }
}
