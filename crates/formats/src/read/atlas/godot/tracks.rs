//! The tracks of an `Animation` resource, and when their values change.

use std::collections::BTreeMap;
use std::time::Duration;

use tscn::Value;

use super::resources::Resource;
use super::tween::{Point, Tween};
use super::values;
use crate::error::Cause;
use crate::read::builder::keyed::seconds;

/// A region that scrolls changes with every pixel.
const MAX_CHANGES: usize = 1 << 16;
/// The values of `interp`, and of `update`.
const NEAREST: f64 = 0.0;
const CUBIC: f64 = 2.0;
const DISCRETE: f64 = 1.0;
const TRIGGER_OF_GODOT_3: f64 = 2.0;

pub(super) struct Track<'a> {
    pub kind: &'a str,
    /// The path of its node, from the player's root.
    pub node: &'a str,
    pub property: &'a str,
    /// The first of the property's numbers that it sets, if it sets only some, as `frame_coords:y` does.
    pub component: Option<usize>,
    pub keys: Vec<Key<'a>>,
    is_cubic: bool,
    is_interpolated: bool,
    /// Whether a key is applied only when it is passed. Otherwise a value is applied at all times.
    is_discrete: bool,
    /// Whether a looping animation goes on from the last key to the first.
    wraps: bool,
    is_godot_3: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Key<'a> {
    pub time: f64,
    transition: f64,
    pub value: &'a Value,
}

/// What a property is set to.
#[derive(Clone)]
pub(super) enum Setting<'a> {
    /// A number, a vector or a rectangle, in whole numbers.
    Numbers(Vec<f32>),
    /// With the resource that its references start from.
    Other(&'a Resource, &'a Value),
}

impl<'a> Setting<'a> {
    pub fn of(owner: &'a Resource, value: &'a Value) -> Self {
        let is_reference = matches!(value, Value::Call { name, .. } if name.ends_with("Resource"));
        let numbers = values::number(value).map(|number| vec![number as f32]).or_else(|| values::numbers(value));
        numbers.filter(|_| !is_reference).map_or(Self::Other(owner, value), Self::Numbers)
    }
}

impl<'a> Track<'a> {
    /// The tracks that are enabled, in order.
    pub fn all(animation: &'a Resource) -> Vec<Self> {
        let mut fields = BTreeMap::<usize, BTreeMap<&str, &Value>>::new();
        for property in &animation.section().props {
            if let Some((number, field)) = property.key.strip_prefix("tracks/").and_then(|key| key.split_once('/'))
                && let Ok(number) = number.parse()
            {
                fields.entry(number).or_default().insert(field, &property.value);
            }
        }
        fields.values().filter_map(|fields| Self::read(fields, animation.owner.is_godot_3())).collect()
    }

    fn read(fields: &BTreeMap<&str, &'a Value>, is_godot_3: bool) -> Option<Self> {
        let flag = |key| fields.get(key).and_then(|value| values::flag(value)).unwrap_or(true);
        let path = values::node_path(fields.get("path")?)?;
        let (node, property) = path.split_once(':').unwrap_or((path, ""));
        let (property, component) = match property.split_once(':') {
            Some((whole, "x" | "position" | "position:x")) => (whole, Some(0)),
            Some((whole, "y" | "position:y")) => (whole, Some(1)),
            Some((whole, "size" | "size:x")) => (whole, Some(2)),
            Some((whole, "size:y")) => (whole, Some(3)),
            _ => (property, None),
        };
        let entry = |key| values::entry(fields.get("keys")?, key);
        let numbers =
            |key| entry(key).and_then(values::arguments).unwrap_or_default().iter().filter_map(values::number);
        let transitions = numbers("transitions").chain(std::iter::repeat(1.0));
        let keys = numbers("times").zip(transitions).zip(entry("values").map_or(&[][..], values::items));
        let mut keys: Vec<_> = keys.map(|((time, transition), value)| Key { time, transition, value }).collect();
        keys.sort_by(|one, other| one.time.total_cmp(&other.time));
        let interpolation = fields.get("interp").and_then(|value| values::number(value)).unwrap_or(1.0);
        let update = entry("update").and_then(values::number).unwrap_or(0.0);
        let is_discrete = update == DISCRETE || (is_godot_3 && update == TRIGGER_OF_GODOT_3);
        let is_interpolated = interpolation != NEAREST && !is_discrete;
        let is_cubic = is_interpolated && interpolation == CUBIC;
        let kind = values::text(fields.get("type")?)?;
        let wraps = flag("loop_wrap");
        flag("enabled").then_some(Self {
            kind,
            node,
            property,
            component,
            keys,
            is_cubic,
            is_interpolated,
            is_discrete,
            wraps,
            is_godot_3,
        })
    }

    /// Each new value with its time, in order. Before the first, the node keeps its own.
    pub fn changes(
        &self,
        owner: &'a Resource,
        length: f64,
        loops: bool,
    ) -> Result<Vec<(Duration, Setting<'a>)>, Cause> {
        // As in Godot, keys past the end count for nothing.
        let keys: Vec<Key<'a>> = self.keys.iter().copied().filter(|key| key.time <= length + 1e-5).collect();
        if keys.is_empty() {
            return Ok(Vec::new());
        }
        let count = keys.len() as isize;
        let wraps = loops && (self.wraps || self.is_discrete);
        // The keys go on past both ends: in the passes before and after, or else as the first and the last.
        let key_at = |index: isize| {
            if !wraps {
                return keys[index.clamp(0, count - 1) as usize];
            }
            let key = keys[index.rem_euclid(count) as usize];
            Key { time: key.time + index.div_euclid(count) as f64 * length, ..key }
        };
        let point_at = |index| match Setting::of(owner, key_at(index).value) {
            Setting::Numbers(numbers) => Some((key_at(index).time, numbers)),
            Setting::Other(..) => None,
        };
        let mut changes = Vec::new();
        if !wraps && !self.is_discrete && (loops || !self.is_godot_3 || count == 1) {
            changes.push((Duration::ZERO, Setting::of(owner, keys[0].value)));
        }
        let indices = if wraps { -1..count + 1 } else { 0..count };
        for index in indices.filter(|index| key_at(*index).time <= length + 1e-5) {
            let key = key_at(index);
            let Some(tween) = self.tween([-1, 0, 1, 2].map(|step| point_at(index + step)), key.transition) else {
                changes.push((seconds(key.time), Setting::of(owner, key.value)));
                continue;
            };
            for (time, numbers) in tween.changes(seconds(key.time), seconds(key_at(index + 1).time.min(length))) {
                if changes.len() >= MAX_CHANGES {
                    let message = format!("a track takes over {MAX_CHANGES} values, which is the limit");
                    return Err(Cause::past_limit(message));
                }
                changes.push((time, Setting::Numbers(numbers)));
            }
        }
        Ok(changes)
    }

    /// The values between the middle two of four keys, if the track interpolates them.
    fn tween(&self, [before, from, to, after]: [Option<Point>; 4], transition: f64) -> Option<Tween> {
        let (from, to) = from.zip(to)?;
        if !self.is_interpolated || transition == 0.0 || to.0 <= from.0 || from.1.len() != to.1.len() {
            return None;
        }
        let mut tween = Tween::linear(&from, &to, transition, self.is_godot_3);
        // Godot 3 has no cubic interpolation of an integer, such as a frame's number.
        let is_cubic = self.is_cubic && !(self.is_godot_3 && from.1.len() == 1 && self.component.is_none());
        if is_cubic && let Some((before, after)) = before.zip(after) {
            tween.bend(&before, &after);
        }
        Some(tween)
    }
}
