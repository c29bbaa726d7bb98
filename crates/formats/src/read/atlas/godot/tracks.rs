//! The tracks of an `Animation` resource, and when their values change.

use std::collections::BTreeMap;
use std::time::Duration;

use tscn::Value;

use super::resources::Resource;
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
    pub is_cubic: bool,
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
        let mut keys: Vec<Key<'a>> = self.keys.iter().copied().filter(|key| key.time <= length + 1e-5).collect();
        let (Some(&first), Some(&last)) = (keys.first(), keys.last()) else { return Ok(Vec::new()) };
        if loops && (self.wraps || self.is_discrete) {
            keys.insert(0, Key { time: last.time - length, ..last });
            keys.push(Key { time: first.time + length, ..first });
        } else if !self.is_discrete && (loops || !self.is_godot_3 || keys.len() == 1) {
            keys.insert(0, Key { time: first.time.min(0.0), ..first });
        }
        let mut changes = Vec::new();
        for (index, key) in keys.iter().enumerate().filter(|(_, key)| key.time <= length + 1e-5) {
            let setting = Setting::of(owner, key.value);
            let next = keys
                .get(index + 1)
                .filter(|next| self.is_interpolated && key.transition != 0.0 && next.time > key.time);
            match (&setting, next.map(|next| (next, Setting::of(owner, next.value)))) {
                (Setting::Numbers(from), Some((next, Setting::Numbers(to)))) if from.len() == to.len() => {
                    let tween = Tween { key, end: next.time, from, to: &to, rounds_down: self.is_godot_3 };
                    tween.list(seconds(key.time), seconds(next.time.min(length)), &mut changes)?;
                }
                _ => changes.push((seconds(key.time), setting)),
            }
        }
        Ok(changes)
    }
}

/// The values between two keys.
struct Tween<'k> {
    key: &'k Key<'k>,
    end: f64,
    from: &'k [f32],
    to: &'k [f32],
    /// Godot 3 drops the fraction, and Godot 4 rounds.
    rounds_down: bool,
}

impl Tween<'_> {
    fn at(&self, time: Duration) -> Vec<f32> {
        let share = ease(
            ((time.as_secs_f64() - self.key.time) / (self.end - self.key.time)).clamp(0.0, 1.0),
            self.key.transition,
        );
        let mix = |(&from, &to): (&f32, &f32)| {
            let value = f64::from(from) + f64::from(to - from) * share;
            (if self.rounds_down { value.trunc() } else { value.round() }) as f32
        };
        self.from.iter().zip(self.to).map(mix).collect()
    }

    /// Adds the values from `start` until before `end`. Each number only rises or only falls, so a binary search finds
    /// each change.
    fn list(
        &self,
        mut start: Duration,
        end: Duration,
        changes: &mut Vec<(Duration, Setting<'_>)>,
    ) -> Result<(), Cause> {
        const TICK: Duration = Duration::from_nanos(1);
        while start < end {
            if changes.len() >= MAX_CHANGES {
                return Err(Cause::past_limit(format!("a track takes over {MAX_CHANGES} values, which is the limit")));
            }
            let value = self.at(start);
            let mut same = start;
            let mut different = end;
            while different - same > TICK {
                let middle = same + (different - same) / 2;
                if self.at(middle) == value { same = middle } else { different = middle }
            }
            changes.push((start, Setting::Numbers(value)));
            start = different;
        }
        Ok(())
    }
}

/// Godot's easing: a curve above 1 starts slowly, one below 1 ends slowly, and a negative one does both.
fn ease(share: f64, curve: f64) -> f64 {
    match curve {
        1.0.. => share.powf(curve),
        0.0.. => 1.0 - (1.0 - share).powf(curve.recip()),
        _ if share < 0.5 => (2.0 * share).powf(-curve) / 2.0,
        _ => 1.0 - (2.0 - 2.0 * share).powf(-curve) / 2.0,
    }
}
