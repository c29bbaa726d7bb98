//! The small values that recur all through the format.

use glam::{Vec2, Vec4, vec2};

use super::Reader;
use crate::formats::json::{FromJson, Json};
use crate::geom::Color;
use crate::skeleton::{Local, short_way};

/// Says which part an error is about.
pub(super) fn within<T>(kind: &str, name: &str, outcome: Result<T, String>) -> Result<T, String> {
    outcome.map_err(|cause| format!("the {kind} {name:?}: {cause}"))
}

/// The text at a key, unless it is empty.
pub(super) fn text(json: &Json, key: &str) -> Result<Option<String>, String> {
    Ok(json.optional::<String>(key)?.filter(|text| !text.is_empty()))
}

pub(super) fn numbers<'a, T: FromJson<'a>>(json: &'a Json, key: &str) -> Result<Vec<T>, String> {
    let number = |item: &'a Json| T::from_json(item).map_or_else(|| item.read(&format!("a number in {key:?}")), Ok);
    json.list(key)?.iter().map(number).collect()
}

/// A list of numbers that come so many at a time.
pub(super) fn groups<'a, T: FromJson<'a> + Copy, const N: usize>(
    json: &'a Json,
    key: &str,
) -> Result<Vec<[T; N]>, String> {
    let numbers = numbers(json, key)?;
    match numbers.as_chunks() {
        (groups, []) => Ok(groups.to_vec()),
        _ => Err(format!("{key:?} has {} numbers, but they must come {N} at a time", numbers.len())),
    }
}

pub(super) fn pair(json: &Json, [x, y]: [&str; 2], default: f32) -> Result<Vec2, String> {
    Ok(vec2(json.optional(x)?.unwrap_or(default), json.optional(y)?.unwrap_or(default)))
}

/// Degrees in the file.
pub(super) fn angles(json: &Json, keys: [&str; 2]) -> Result<Vec2, String> {
    Ok(pair(json, keys, 0.0)?.map(f32::to_radians))
}

/// The `transform` of a bone, a display or a key.
pub(super) fn transform(owner: &Json) -> Result<Local, String> {
    let Some(json) = owner.optional::<&Json>("transform")? else { return Ok(Local::IDENTITY) };
    let (angle, skew) = if json.get("rotate").or(json.get("skew")).is_some() {
        angles(json, ["rotate", "skew"])?.into()
    } else {
        // As in Flash, `skY` is the angle of the x axis, and `skX` that of the y axis.
        let (x_axis, y_axis) = angles(json, ["skY", "skX"])?.into();
        (x_axis, y_axis - x_axis)
    };
    let (position, scale) = (pair(json, ["x", "y"], 0.0)?, pair(json, ["scX", "scY"], 1.0)?);
    Ok(Local { position, angle: short_way(angle), skew: short_way(skew), scale })
}

/// The index of a display, or nothing if it is negative.
pub(super) fn display_index(json: Option<&Json>) -> Result<Option<usize>, String> {
    let index: f64 = json.map_or(Ok(0.0), |json| json.read("a display index"))?;
    Ok((index >= 0.0).then_some(index as usize))
}

/// The animation that the last of these actions starts.
pub(super) fn started_animation(actions: &[Json]) -> Result<Option<String>, String> {
    let plays =
        |action: &&Json| text(action, "type").is_ok_and(|kind| matches!(kind.as_deref(), None | Some("0" | "play")));
    actions.iter().rfind(plays).map_or(Ok(None), |action| Ok(text(action, "gotoAndPlay")?.or(text(action, "name")?)))
}

impl Reader<'_, '_> {
    pub(super) fn color(&mut self, json: Option<&Json>) -> Result<Color, String> {
        let Some(json) = json else { return Ok(Color::WHITE) };
        if pair(json, ["rO", "gO"], 0.0)? != Vec2::ZERO || pair(json, ["bO", "aO"], 0.0)? != Vec2::ZERO {
            self.leave_out("adding to a colour (\"rO\", \"gO\", \"bO\", \"aO\")");
        }
        let percents = Vec4::from((pair(json, ["rM", "gM"], 100.0)?, pair(json, ["bM", "aM"], 100.0)?));
        Ok(Color::from_channels(percents / 100.0))
    }
}
