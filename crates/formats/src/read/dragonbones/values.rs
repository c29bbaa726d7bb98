//! Parses the small values that occur throughout the format.

use glam::{Vec2, Vec4, vec2};

use super::reader::Reader;
use crate::error::Cause;
use crate::geom::Color;
use crate::read::text::{FromValue, Value};
use crate::skeleton::{LocalTransform, wrap_angle};

/// Prefixes an error with the kind and the name of the part that it is about.
pub(super) fn in_context<T>(kind: &str, name: &str, result: Result<T, Cause>) -> Result<T, Cause> {
    result.map_err(|cause| cause.prefixed(format!("the {kind} {name:?}: ")))
}

/// The text at a key, unless it is empty.
pub(super) fn text(json: &Value, key: &str) -> Option<String> {
    json.optional::<String>(key).filter(|text| !text.is_empty())
}

pub(super) fn numbers<'a, T: FromValue<'a>>(json: &'a Value, key: &str) -> Result<Vec<T>, Cause> {
    let number = |item: &'a Value| match T::from_value(item) {
        Some(number) => Ok(number),
        None => item.read(&format!("a number in {key:?}")),
    };
    json.list(key).iter().map(number).collect()
}

/// A flat list of numbers, in groups of `N`.
pub(super) fn groups<'a, T: FromValue<'a> + Copy, const N: usize>(
    json: &'a Value,
    key: &str,
) -> Result<Vec<[T; N]>, Cause> {
    let numbers = numbers(json, key)?;
    match numbers.as_chunks() {
        (groups, []) => Ok(groups.to_vec()),
        _ => Err(Cause::corrupt(format!("{key:?} has {} numbers, but they must come {N} at a time", numbers.len()))),
    }
}

pub(super) fn pair(json: &Value, [x, y]: [&str; 2], default: f32) -> Vec2 {
    vec2(json.optional(x).unwrap_or(default), json.optional(y).unwrap_or(default))
}

/// Two angles in radians. The file has degrees.
pub(super) fn angles(json: &Value, keys: [&str; 2]) -> Vec2 {
    pair(json, keys, 0.0).map(f32::to_radians)
}

/// The `transform` of a bone, a display or a keyframe.
pub(super) fn transform(owner: &Value) -> LocalTransform {
    let Some(json) = owner.optional::<&Value>("transform") else { return LocalTransform::IDENTITY };
    let (angle, skew) = if json.get("rotate").or(json.get("skew")).is_some() {
        angles(json, ["rotate", "skew"]).into()
    } else {
        // As in Flash, `skY` is the angle of the x axis, and `skX` that of the y axis.
        let (x_axis, y_axis) = angles(json, ["skY", "skX"]).into();
        (x_axis, y_axis - x_axis)
    };
    let position = pair(json, ["x", "y"], 0.0);
    let scale = pair(json, ["scX", "scY"], 1.0);
    LocalTransform { position, angle: wrap_angle(angle), skew: wrap_angle(skew), scale }
}

/// The keyframes under version 5.5's `key`, or else version 5.0's combined ones, and whether they are the combined
/// ones.
pub(super) fn frames<'j>(timeline: &'j Value, key: &str) -> (&'j [Value], bool) {
    let combined = timeline.get(key).is_none();
    (timeline.list(if combined { "frame" } else { key }), combined)
}

/// A display index, which defaults to 0. A negative one, which shows nothing, is `None`.
pub(super) fn display_index(json: &Value) -> Option<usize> {
    let index: f64 = json.optional("value").or(json.optional("displayIndex")).unwrap_or(0.0);
    (index >= 0.0).then_some(index as usize)
}

/// The animation that an action starts, unless it is an event or a sound.
pub(super) fn played_animation(action: &Value) -> Option<String> {
    let plays = matches!(text(action, "type").as_deref(), None | Some("0" | "play"));
    text(action, "gotoAndPlay").or(text(action, "name")).filter(|_| plays)
}

/// The animation that the last of these actions starts.
pub(super) fn started_animation(actions: &[Value]) -> Option<String> {
    actions.iter().rev().find_map(played_animation)
}

impl Reader<'_> {
    pub(super) fn color(&mut self, json: Option<&Value>) -> Color {
        let Some(json) = json else { return Color::WHITE };
        if pair(json, ["rO", "gO"], 0.0) != Vec2::ZERO || pair(json, ["bO", "aO"], 0.0) != Vec2::ZERO {
            self.note_unsupported("adding to a colour (\"rO\", \"gO\", \"bO\", \"aO\")");
        }
        let percents = Vec4::from((pair(json, ["rM", "gM"], 100.0), pair(json, ["bM", "aM"], 100.0)));
        Color::from_channels(percents / 100.0)
    }
}
