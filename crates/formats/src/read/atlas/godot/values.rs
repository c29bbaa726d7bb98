//! Reads Godot's values. One of the wrong type is `None`.

use tscn::Value;

pub(super) fn items(value: &Value) -> &[Value] {
    if let Value::Array(items) | Value::TypedArray { items, .. } = value { items } else { &[] }
}

pub(super) fn text(value: &Value) -> Option<&str> {
    if let Value::Str(text) | Value::Name(text) = value { Some(text) } else { None }
}

pub(super) fn number(value: &Value) -> Option<f64> {
    value.as_num().filter(|number| number.is_finite())
}

pub(super) fn flag(value: &Value) -> Option<bool> {
    let Value::Ident(word) = value else { return None };
    word.parse().ok()
}

pub(super) fn is_null(value: &Value) -> bool {
    matches!(value, Value::Ident(word) if word == "null")
}

pub(super) fn entries(dictionary: &Value) -> &[(Value, Value)] {
    if let Value::Dict(entries) | Value::TypedDict { entries, .. } = dictionary { entries } else { &[] }
}

pub(super) fn entry<'a>(dictionary: &'a Value, key: &str) -> Option<&'a Value> {
    entries(dictionary).iter().find(|(known, _)| text(known) == Some(key)).map(|(_, value)| value)
}

/// The arguments of a constructor such as `PackedFloat32Array(0, 1)`.
pub(super) fn arguments(value: &Value) -> Option<&[Value]> {
    if let Value::Call { args, .. } = value { Some(args) } else { None }
}

pub(super) fn node_path(value: &Value) -> Option<&str> {
    text(value).or_else(|| text(arguments(value)?.first()?))
}

pub(super) fn numbers(value: &Value) -> Option<Vec<f32>> {
    let finite = |value| number(value).map(|number| number as f32).filter(|number| number.is_finite());
    arguments(value)?.iter().map(finite).collect()
}

/// A `Vector2`, a `Rect2` or a `Color`.
pub(super) fn vector<const N: usize>(value: &Value) -> Option<[f32; N]> {
    numbers(value)?.try_into().ok()
}
