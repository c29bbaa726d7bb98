//! Parses the small values that occur throughout the format.

use glam::{Vec2, Vec4, vec2};

use super::reader::Reader;
use crate::error::Cause;
use crate::formats::read::text::{FromJson, Json};
use crate::geom::Color;
use crate::skeleton::{LocalTransform, wrap_angle};

/// Prefixes an error with the kind and the name of the part that it is about.
pub(super) fn in_context<T>(kind: &str, name: &str, result: Result<T, Cause>) -> Result<T, Cause> {
    result.map_err(|cause| cause.prefixed(format!("the {kind} {name:?}: ")))
}

/// The text at a key, unless it is empty.
pub(super) fn text(json: &Json, key: &str) -> Result<Option<String>, Cause> {
    Ok(json.optional::<String>(key)?.filter(|text| !text.is_empty()))
}

pub(super) fn numbers<'a, T: FromJson<'a>>(json: &'a Json, key: &str) -> Result<Vec<T>, Cause> {
    let number = |item: &'a Json| T::from_json(item).map_or_else(|| item.read(&format!("a number in {key:?}")), Ok);
    json.list(key)?.iter().map(number).collect()
}

/// A flat list of numbers, in groups of `N`.
pub(super) fn groups<'a, T: FromJson<'a> + Copy, const N: usize>(
    json: &'a Json,
    key: &str,
) -> Result<Vec<[T; N]>, Cause> {
    let numbers = numbers(json, key)?;
    match numbers.as_chunks() {
        (groups, []) => Ok(groups.to_vec()),
        _ => Err(Cause::corrupt(format!("{key:?} has {} numbers, but they must come {N} at a time", numbers.len()))),
    }
}

pub(super) fn pair(json: &Json, [x, y]: [&str; 2], default: f32) -> Result<Vec2, Cause> {
    Ok(vec2(json.optional(x)?.unwrap_or(default), json.optional(y)?.unwrap_or(default)))
}

/// Two angles in radians. The file has degrees.
pub(super) fn angles(json: &Json, keys: [&str; 2]) -> Result<Vec2, Cause> {
    Ok(pair(json, keys, 0.0)?.map(f32::to_radians))
}

/// The `transform` of a bone, a display or a keyframe.
pub(super) fn transform(owner: &Json) -> Result<LocalTransform, Cause> {
    let Some(json) = owner.optional::<&Json>("transform")? else { return Ok(LocalTransform::IDENTITY) };
    let (angle, skew) = if json.get("rotate").or(json.get("skew")).is_some() {
        angles(json, ["rotate", "skew"])?.into()
    } else {
        // As in Flash, `skY` is the angle of the x axis, and `skX` that of the y axis.
        let (x_axis, y_axis) = angles(json, ["skY", "skX"])?.into();
        (x_axis, y_axis - x_axis)
    };
    let (position, scale) = (pair(json, ["x", "y"], 0.0)?, pair(json, ["scX", "scY"], 1.0)?);
    Ok(LocalTransform { position, angle: wrap_angle(angle), skew: wrap_angle(skew), scale })
}

/// A display index, which defaults to 0. A negative one, which shows nothing, is `None`.
pub(super) fn display_index(json: Option<&Json>) -> Result<Option<usize>, Cause> {
    let index: f64 = json.map_or(Ok(0.0), |json| json.read("a display index"))?;
    Ok((index >= 0.0).then_some(index as usize))
}

/// The animation that the last of these actions starts.
pub(super) fn started_animation(actions: &[Json]) -> Result<Option<String>, Cause> {
    let plays =
        |action: &&Json| text(action, "type").is_ok_and(|kind| matches!(kind.as_deref(), None | Some("0" | "play")));
    actions.iter().rfind(plays).map_or(Ok(None), |action| Ok(text(action, "gotoAndPlay")?.or(text(action, "name")?)))
}

impl Reader<'_> {
    pub(super) fn color(&mut self, json: Option<&Json>) -> Result<Color, Cause> {
        let Some(json) = json else { return Ok(Color::WHITE) };
        if pair(json, ["rO", "gO"], 0.0)? != Vec2::ZERO || pair(json, ["bO", "aO"], 0.0)? != Vec2::ZERO {
            self.note_unsupported("adding to a colour (\"rO\", \"gO\", \"bO\", \"aO\")");
        }
        let percents = Vec4::from((pair(json, ["rM", "gM"], 100.0)?, pair(json, ["bM", "aM"], 100.0)?));
        Ok(Color::from_channels(percents / 100.0))
    }
}
