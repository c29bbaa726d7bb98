//! Reads an animation's timelines. Version 5.0 has one combined list of keyframes, and 5.5 has one for each property.

pub(super) mod actions;
mod tweens;

use std::collections::HashSet;
use std::time::Duration;

use glam::Vec2;

use self::actions::Actions;
use self::tweens::{Span, UnwrappedAngle};
use super::parts::Parts;
use super::reader::{MAX_NAME_BYTES, Reader};
use super::values::{self, angles, frames, in_context, pair, text, transform};
use crate::anim::{Repeat, Timing};
use crate::error::Cause;
use crate::geom::Color;
use crate::read::builder::repeat;
use crate::read::text::Value;
use crate::sheet::MAX_FRAMES;
use crate::skeleton::rig::Motion;

/// An upper bound on the memory for one frame of a motion, or for one slot in a draw-order keyframe.
const ENTRY_BYTES: u64 = 64;
const MISSING_TARGET: &str = "a timeline for a bone, slot, mesh or constraint that does not exist";

/// Applies `add`, unless there are no keys or they all have the neutral value.
fn add_unless_neutral<T: PartialEq, C>(
    motion: Motion,
    keys: Vec<(f32, T, C)>,
    neutral: Option<T>,
    add: impl FnOnce(Motion, Vec<(f32, T, C)>) -> Motion,
) -> Motion {
    if keys.iter().all(|(_, value, _)| Some(value) == neutral.as_ref()) { motion } else { add(motion, keys) }
}

/// The slots that a keyframe of the draw order moves, each with its new place.
fn places<'s>(key: &Value, slots: &'s [String]) -> Result<Vec<(&'s str, usize)>, Cause> {
    let mut moved = HashSet::new();
    let mut taken = HashSet::new();
    let mut places = Vec::new();
    for [slot, offset] in values::groups::<i32, 2>(key, "zOrder")? {
        let index = |number: i32| usize::try_from(number).ok().filter(|index| *index < slots.len());
        let fault = |why: &str| Cause::corrupt(format!("a keyframe moves slot {slot} by {offset}, but {why}"));
        let (from, to) = index(slot)
            .zip(index(slot.saturating_add(offset)))
            .ok_or_else(|| fault(&format!("there are {} slots", slots.len())))?;
        if !moved.insert(from) || !taken.insert(to) {
            return Err(fault("it has used that slot or that place already"));
        }
        places.push((slots[from].as_str(), to));
    }
    Ok(places)
}

impl Reader<'_> {
    pub(super) fn animation(&mut self, json: &Value, name: &str, parts: &Parts<'_>) -> Result<Motion, Cause> {
        self.note_unsupported_keys(
            json,
            &[("surface", "a surface"), ("animation", "blending animations"), ("timeline", "a timeline of 5.6")],
        );
        let passes = json.optional("playTimes").unwrap_or(1);
        let stated = json.optional::<usize>("duration").unwrap_or(1);
        let span = Span { frames: stated.max(1), loops: passes != 1 };
        if span.frames > MAX_FRAMES {
            return Err(Cause::past_limit(format!("it has {} frames, over the limit of {MAX_FRAMES}", span.frames)));
        }
        self.job.reserve(span.frames as u64 * ENTRY_BYTES)?;
        let rate = parts.rate / json.optional("scale").filter(|scale: &f64| *scale > 0.0).unwrap_or(1.0);
        let mut motion = match stated {
            // This is a pose. A clip cannot have zero length, so it lasts one nanosecond.
            0 => Motion::new(name, 1, Timing::Each(Duration::from_nanos(1))).repeat(Repeat::ONCE),
            _ => Motion::new(name, span.frames, Timing::Rate(rate)).repeat(repeat(passes)),
        };
        motion = self.markers(motion, json.list("frame"), span)?;
        let Actions { own, mut by_slot } = actions::of_animation(json, span, parts);
        if let Some((frame, next)) = own {
            motion = motion.followed_by(frame, &next);
        }
        if let Some(timeline) = json.optional::<&Value>("zOrder") {
            motion = in_context("timeline", "zOrder", self.z_order(motion, timeline.list("frame"), span, parts))?;
        }
        for kind in ["bone", "slot", "ffd", "ik"] {
            for timeline in json.list(kind) {
                let name = &timeline.optional::<String>("name").unwrap_or_default();
                if timeline.optional("scale").unwrap_or(1.0) != 1.0 || timeline.optional("offset").unwrap_or(0.0) != 0.0
                {
                    self.note_unsupported("a timeline's own \"scale\" or \"offset\"");
                }
                let added = match kind {
                    _ if kind != "ffd" && !parts.known.contains(&(kind, name.clone())) => {
                        self.note_unsupported(MISSING_TARGET);
                        Ok(motion)
                    }
                    "bone" => self.bone_timeline(motion, timeline, name, span),
                    "slot" => {
                        let actions = by_slot.remove(name).unwrap_or_default();
                        self.slot_timeline(motion, timeline, actions, name, span, parts)
                    }
                    "ffd" => self.mesh_timeline(motion, timeline, name, span, parts),
                    _ => self.ik_timeline(motion, timeline, name, span),
                };
                motion = in_context(&format!("{kind} timeline"), name, added)?;
            }
        }
        for (slot, actions) in by_slot {
            motion = self.slot_timeline(motion, &Value::Null, actions, &slot, span, parts)?;
        }
        Ok(motion)
    }

    /// Turns events and sounds into markers.
    fn markers(&mut self, mut motion: Motion, frames: &[Value], span: Span) -> Result<Motion, Cause> {
        for (start, json) in span.starts(frames) {
            for (key, is_event) in
                [("event", true), ("sound", true), ("events", true), ("action", false), ("actions", false)]
            {
                let Some(value) = json.get(key) else { continue };
                for action in value.read(key).unwrap_or(std::slice::from_ref(value)) {
                    self.note_unsupported_keys(
                        action,
                        &["ints", "floats", "strings", "data"].map(|key| (key, "an event's data")),
                    );
                    let is_event = match text(action, "type") {
                        Some(kind) => matches!(&*kind.to_lowercase(), "10" | "11" | "frame" | "sound"),
                        None => is_event && action.get("gotoAndPlay").is_none(),
                    };
                    match action.get("name").unwrap_or(action).read::<String>(key) {
                        Ok(name) if name.is_empty() => {}
                        name if is_event => motion = motion.marker(start, &name?),
                        _ => {}
                    }
                }
            }
        }
        Ok(motion)
    }

    fn z_order(&mut self, motion: Motion, frames: &[Value], span: Span, parts: &Parts<'_>) -> Result<Motion, Cause> {
        self.job.reserve(frames.len() as u64 * parts.slots.len() as u64 * ENTRY_BYTES)?;
        let mut keys = Vec::new();
        for (start, json) in span.starts(frames) {
            self.job.reserve(json.list("zOrder").len() as u64 * MAX_NAME_BYTES as u64)?;
            let places = in_context("timeline", "zOrder", places(json, &parts.slots));
            keys.extend(self.forgive(places)?.map(|places| (start, places)));
        }
        Ok(if keys.is_empty() { motion } else { motion.reorder(keys) })
    }

    fn bone_timeline(&mut self, mut motion: Motion, json: &Value, bone: &str, span: Span) -> Result<Motion, Cause> {
        motion = self.markers(motion, json.list("frame"), span)?;
        let (list, combined) = frames(json, "translateFrame");
        let read = |key: &Value| if combined { transform(key).position } else { pair(key, ["x", "y"], 0.0) };
        let keys = self.keys(list, span, |_, key| Ok(read(key)))?;
        motion = add_unless_neutral(motion, keys, Some(Vec2::ZERO), |motion, keys| motion.translate(bone, keys));

        let (list, combined) = frames(json, "scaleFrame");
        let read = |key: &Value| if combined { transform(key).scale } else { pair(key, ["x", "y"], 1.0) };
        let keys = self.keys(list, span, |_, key| Ok(read(key)))?;
        motion = add_unless_neutral(motion, keys, Some(Vec2::ONE), |motion, keys| motion.scale(bone, keys));

        let (list, combined) = frames(json, "rotateFrame");
        let read = |key: &Value| {
            if combined {
                Vec2::new(transform(key).angle, transform(key).skew)
            } else {
                angles(key, ["rotate", "skew"])
            }
        };
        let keys = self.keys(list, span, |_, key| Ok(read(key).y))?;
        motion = add_unless_neutral(motion, keys, Some(0.0), |motion, keys| motion.skew(bone, keys));
        let mut previous: Option<(UnwrappedAngle, f32)> = None;
        let keys = self.keys(list, span, |_, key| {
            let angle = read(key).x;
            let turn = previous.map_or(UnwrappedAngle(angle), |(last, turns)| last.followed_by(angle, turns));
            previous = Some((turn, key.optional("clockwise").or(key.optional("tweenRotate")).unwrap_or(0.0)));
            Ok(turn)
        })?;
        let keys = keys.into_iter().map(|(frame, UnwrappedAngle(angle), curve)| (frame, angle, curve)).collect();
        Ok(add_unless_neutral(motion, keys, Some(0.0), |motion, keys| motion.rotate(bone, keys)))
    }

    fn slot_timeline(
        &mut self,
        mut motion: Motion,
        json: &Value,
        actions: Vec<(usize, String)>,
        slot: &str,
        span: Span,
        parts: &Parts<'_>,
    ) -> Result<Motion, Cause> {
        let list = frames(json, "displayFrame").0;
        let mut shown = Vec::new();
        let mut previous = None;
        for (start, index, started) in actions::display_keys(span.starts(list), actions, parts.slot_sources[slot]) {
            self.job.reserve(ENTRY_BYTES + 4 * MAX_NAME_BYTES as u64)?;
            let attachment = parts.shown(slot, index);
            // A nested armature restarts only if the display changes or the keyframe starts an animation.
            if previous.replace(index) != Some(index) || started.is_some() {
                shown.push((start, attachment.map(|name| parts.playing(slot, name, started))));
            }
        }
        motion = self.markers(motion, list, span)?;
        if !shown.is_empty() {
            motion = motion.show(slot, shown.iter().map(|(start, name)| (*start, name.as_deref())));
        }
        let keys = self.keys(frames(json, "colorFrame").0, span, |reader, key| {
            Ok(reader.color(key.get("value").or(key.get("color"))).channels())
        })?;
        let keys = keys.into_iter().map(|(frame, color, curve)| (frame, Color::from_channels(color), curve)).collect();
        Ok(add_unless_neutral(motion, keys, None, |motion, keys| motion.color(slot, keys)))
    }

    fn mesh_timeline(
        &mut self,
        mut motion: Motion,
        json: &Value,
        mesh: &str,
        span: Span,
        parts: &Parts<'_>,
    ) -> Result<Motion, Cause> {
        if text(json, "skin").is_some_and(|skin| skin != "default" && Some(skin) != parts.skin) {
            return Ok(motion);
        }
        let slot = json.required::<String>("slot")?;
        let mut found = false;
        for display in parts.displays.get(&slot).into_iter().flatten() {
            self.job.reserve(ENTRY_BYTES)?;
            let Some((count, attachment)) = display.deformed_as(mesh).zip(display.attachment.as_ref()) else {
                continue;
            };
            let keys = self.keys(json.list("frame"), span, |reader, key| {
                let skipped = key.optional::<usize>("offset").unwrap_or(0);
                let given = values::numbers::<f32>(key, "vertices")?;
                let mut offsets = vec![Vec2::ZERO; count];
                let numbers: &mut [f32] = bytemuck::cast_slice_mut(&mut offsets);
                let rest = numbers.get_mut(skipped..).unwrap_or_default();
                if given.len() > rest.len() {
                    let message = format!("it has {} numbers after {skipped}, for {count} vertices", given.len());
                    let cause = Cause::corrupt(message).prefixed(format!("the ffd timeline {mesh:?}: "));
                    reader.warn(cause, "the rest are left out");
                }
                for (number, given) in rest.iter_mut().zip(given) {
                    *number = given;
                }
                Ok(offsets)
            })?;
            motion = add_unless_neutral(motion, keys, None, |motion, keys| motion.deform(&slot, attachment, keys));
            found = true;
        }
        if !found {
            self.note_unsupported(MISSING_TARGET);
        }
        Ok(motion)
    }

    fn ik_timeline(&mut self, motion: Motion, json: &Value, ik: &str, span: Span) -> Result<Motion, Cause> {
        let list = json.list("frame");
        let weights = self.keys(list, span, |_, key| Ok(key.optional::<f32>("weight").unwrap_or(1.0)))?;
        let bend = |(start, key): (usize, &Value)| (start, key.optional("bendPositive").unwrap_or(true));
        let bends = span.starts(list).into_iter().map(bend);
        Ok(add_unless_neutral(motion, weights, None, |motion, keys| motion.ik_weight(ik, keys).ik_clockwise(ik, bends)))
    }
}
