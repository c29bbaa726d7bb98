//! An animation's timelines, in the combined frames of 5.0 and the separate ones of 5.5.

use std::collections::{BTreeSet, HashMap};

use glam::Vec2;

use super::armature::Parts;
use super::tweens::{Span, Turn};
use super::values::{self, angles, pair, text, transform, within};
use super::{MAX_NAME_BYTES, Reader};
use crate::anim::Timing;
use crate::formats::draft::repeat;
use crate::formats::json::Json;
use crate::geom::Color;
use crate::sheet::MAX_FRAMES;
use crate::skeleton::rig::Motion;

/// What a frame of a motion, or a slot in a key of their order, costs in memory at most.
const ENTRY_BYTES: u64 = 64;
const STALE: &str = "a timeline for a bone, slot, mesh or constraint that does not exist";

/// The frames under the key of 5.5, or else those of 5.0, and whether they are the latter.
fn frames<'j>(timeline: &'j Json, key: &str) -> Result<(&'j [Json], bool), String> {
    let combined = timeline.get(key).is_none();
    Ok((timeline.list(if combined { "frame" } else { key })?, combined))
}

/// The display that a slot's key shows, and the animation that it starts there.
fn display_key(key: &Json) -> Result<(Option<usize>, Option<String>), String> {
    let started = values::started_animation(key.list("actions")?)?.or(text(key, "action")?);
    Ok((values::display_index(key.get("value").or(key.get("displayIndex")))?, started))
}

/// The animations that an armature's keys start in what is nested, by slot and display index.
pub(super) fn started(armature: &Json) -> Result<HashMap<(String, usize), BTreeSet<String>>, String> {
    let mut started = HashMap::<_, BTreeSet<_>>::new();
    for animation in armature.list("animation")? {
        for timeline in animation.list("slot")? {
            for key in frames(timeline, "displayFrame")?.0 {
                // A fault is reported when the timeline is read, which says where it is.
                if let (Ok((Some(index), Some(name))), Ok(slot)) = (display_key(key), timeline.required("name")) {
                    started.entry((slot, index)).or_default().insert(name);
                }
            }
        }
    }
    Ok(started)
}

/// Applies `add` unless no key changes anything.
fn unless_all<T: PartialEq, C>(
    motion: Motion,
    (keys, neutral): (Vec<(f32, T, C)>, Option<T>),
    add: impl FnOnce(Motion, Vec<(f32, T, C)>) -> Motion,
) -> Motion {
    if keys.iter().all(|(_, value, _)| Some(value) == neutral.as_ref()) { motion } else { add(motion, keys) }
}

impl Reader<'_, '_> {
    pub(super) fn animation(&mut self, json: &Json, name: &str, parts: &Parts<'_>) -> Result<Motion, String> {
        self.leave_out_keys(
            json,
            &[("surface", "a surface"), ("animation", "blending animations"), ("timeline", "a timeline of 5.6")],
        );
        let passes = json.optional("playTimes")?.unwrap_or(1);
        let span = Span { frames: json.optional::<usize>("duration")?.unwrap_or(1).max(1), loops: passes != 1 };
        if span.frames > MAX_FRAMES {
            return Err(format!("it has {} frames, over the limit of {MAX_FRAMES}", span.frames));
        }
        self.job.reserve(span.frames as u64 * ENTRY_BYTES)?;
        let rate = parts.rate / json.optional("scale")?.filter(|scale: &f64| *scale > 0.0).unwrap_or(1.0);
        let mut motion = Motion::new(name, span.frames, Timing::Rate(rate)).repeat(repeat(passes));
        motion = self.markers(motion, json.list("frame")?, span, false)?;
        if let Some(timeline) = json.optional::<&Json>("zOrder")? {
            motion = within("timeline", "zOrder", self.order(motion, timeline.list("frame")?, span, parts))?;
        }
        for kind in ["bone", "slot", "ffd", "ik"] {
            for timeline in json.list(kind)? {
                let name = &timeline.optional::<String>("name")?.unwrap_or_default();
                if timeline.optional("scale")?.unwrap_or(1.0) != 1.0
                    || timeline.optional("offset")?.unwrap_or(0.0) != 0.0
                {
                    self.leave_out("a timeline's own \"scale\" or \"offset\"");
                }
                let added = match kind {
                    _ if kind != "ffd" && !parts.known.contains(&(kind, name.clone())) => {
                        self.leave_out(STALE);
                        Ok(motion)
                    }
                    "bone" => self.bone_timeline(motion, timeline, name, span),
                    "slot" => self.slot_timeline(motion, timeline, name, span, parts),
                    "ffd" => self.mesh_timeline(motion, timeline, name, span, parts),
                    _ => self.ik_timeline(motion, timeline, name, span),
                };
                motion = within(&format!("{kind} timeline"), name, added)?;
            }
        }
        Ok(motion)
    }

    /// Events and sounds become markers. Other actions are left out, unless the caller `has_read` them.
    fn markers(&mut self, mut motion: Motion, frames: &[Json], span: Span, has_read: bool) -> Result<Motion, String> {
        const PLAYING: &str = "starting an animation from any timeline but a slot's";
        for (start, json) in span.starts(frames)? {
            for (key, is_event) in
                [("event", true), ("sound", true), ("events", true), ("action", false), ("actions", false)]
            {
                let Some(value) = json.get(key) else { continue };
                for action in value.read(key).unwrap_or(std::slice::from_ref(value)) {
                    self.leave_out_keys(
                        action,
                        &["ints", "floats", "strings", "data"].map(|key| (key, "an event's data")),
                    );
                    let is_event = match text(action, "type")? {
                        Some(kind) => matches!(&*kind.to_lowercase(), "10" | "11" | "frame" | "sound"),
                        None => is_event && action.get("gotoAndPlay").is_none(),
                    };
                    match action.get("name").unwrap_or(action).read::<String>(key) {
                        Ok(name) if name.is_empty() => {}
                        name if is_event => motion = motion.marker(start, &name?),
                        _ if !has_read => self.leave_out(PLAYING),
                        _ => {}
                    }
                }
            }
        }
        Ok(motion)
    }

    fn order(&mut self, motion: Motion, frames: &[Json], span: Span, parts: &Parts<'_>) -> Result<Motion, String> {
        self.job.reserve(frames.len() as u64 * parts.slots.len() as u64 * ENTRY_BYTES)?;
        let place = |[slot, offset]: [i32; 2]| match usize::try_from(slot).ok().and_then(|slot| parts.slots.get(slot)) {
            Some(name) if slot + offset >= 0 => Ok((name.as_str(), (slot + offset) as usize)),
            _ => Err(format!("it moves slot {slot} by {offset}, but there are {} slots", parts.slots.len())),
        };
        let key = |(start, json)| {
            self.job.reserve(Json::list(json, "zOrder")?.len() as u64 * MAX_NAME_BYTES as u64)?;
            Ok((start, values::groups(json, "zOrder")?.into_iter().map(place).collect::<Result<Vec<_>, _>>()?))
        };
        let keys = span.starts(frames)?.into_iter().map(key).collect::<Result<Vec<_>, String>>()?;
        Ok(if keys.is_empty() { motion } else { motion.reorder(keys) })
    }

    fn bone_timeline(&mut self, mut motion: Motion, json: &Json, bone: &str, span: Span) -> Result<Motion, String> {
        motion = self.markers(motion, json.list("frame")?, span, false)?;
        let (list, combined) = frames(json, "translateFrame")?;
        let read = |key: &Json| if combined { Ok(transform(key)?.position) } else { pair(key, ["x", "y"], 0.0) };
        let keys = self.keys(list, span, |_, key| read(key))?;
        motion = unless_all(motion, (keys, Some(Vec2::ZERO)), |motion, keys| motion.translate(bone, keys));

        let (list, combined) = frames(json, "scaleFrame")?;
        let read = |key: &Json| if combined { Ok(transform(key)?.scale) } else { pair(key, ["x", "y"], 1.0) };
        let keys = self.keys(list, span, |_, key| read(key))?;
        motion = unless_all(motion, (keys, Some(Vec2::ONE)), |motion, keys| motion.scale(bone, keys));

        let (list, combined) = frames(json, "rotateFrame")?;
        let read = |key: &Json| match combined {
            true => transform(key).map(|local| Vec2::new(local.angle, local.skew)),
            false => angles(key, ["rotate", "skew"]),
        };
        let keys = self.keys(list, span, |_, key| Ok(read(key)?.y))?;
        motion = unless_all(motion, (keys, Some(0.0)), |motion, keys| motion.skew(bone, keys));
        let mut before: Option<(Turn, f32)> = None;
        let keys = self.keys(list, span, |_, key| {
            let angle = read(key)?.x;
            let turn = before.map_or(Turn(angle), |(last, turns)| last.followed_by(angle, turns));
            before = Some((turn, key.optional("clockwise")?.or(key.optional("tweenRotate")?).unwrap_or(0.0)));
            Ok(turn)
        })?;
        let keys = keys.into_iter().map(|(frame, Turn(angle), curve)| (frame, angle, curve)).collect();
        Ok(unless_all(motion, (keys, Some(0.0)), |motion, keys| motion.rotate(bone, keys)))
    }

    fn slot_timeline(
        &mut self,
        mut motion: Motion,
        json: &Json,
        slot: &str,
        span: Span,
        parts: &Parts<'_>,
    ) -> Result<Motion, String> {
        let list = frames(json, "displayFrame")?.0;
        let (mut shown, mut before) = (Vec::new(), None);
        for (start, key) in span.starts(list)? {
            self.job.reserve(ENTRY_BYTES + 4 * MAX_NAME_BYTES as u64)?;
            let (index, started) = display_key(key)?;
            let attachment = parts.shown(slot, index)?;
            // What is nested starts again only if it is new, or is told to.
            if before.replace(index) != Some(index) || started.is_some() {
                shown.push((start, attachment.map(|name| parts.playing(slot, name, started))));
            }
        }
        motion = self.markers(motion, list, span, true)?;
        if !shown.is_empty() {
            motion = motion.show(slot, shown.iter().map(|(start, name)| (*start, name.as_deref())));
        }
        let keys = self.keys(frames(json, "colorFrame")?.0, span, |reader, key| {
            Ok(reader.color(key.get("value").or(key.get("color")))?.channels())
        })?;
        let keys = keys.into_iter().map(|(frame, color, curve)| (frame, Color::from_channels(color), curve)).collect();
        Ok(unless_all(motion, (keys, None), |motion, keys| motion.color(slot, keys)))
    }

    fn mesh_timeline(
        &mut self,
        mut motion: Motion,
        json: &Json,
        mesh: &str,
        span: Span,
        parts: &Parts<'_>,
    ) -> Result<Motion, String> {
        if text(json, "skin")?.is_some_and(|skin| skin != "default" && Some(skin) != parts.skin) {
            return Ok(motion);
        }
        let (slot, mut found) = (json.required::<String>("slot")?, false);
        for display in parts.displays.get(&slot).into_iter().flatten() {
            self.job.reserve(ENTRY_BYTES)?;
            let Some((count, attachment)) = display.deformed_as(mesh)?.zip(display.attachment.as_ref()) else {
                continue;
            };
            let keys = self.keys(json.list("frame")?, span, |_, key| {
                let (skipped, given) =
                    (key.optional::<usize>("offset")?.unwrap_or(0), values::numbers(key, "vertices")?);
                let mut offsets = vec![Vec2::ZERO; count];
                let numbers: &mut [f32] = bytemuck::cast_slice_mut(&mut offsets);
                let place = numbers
                    .get_mut(if given.is_empty() { 0 } else { skipped }..)
                    .and_then(|rest| rest.get_mut(..given.len()));
                let fault = || format!("it has {} numbers after {skipped}, for {count} vertices", given.len());
                place.ok_or_else(fault)?.copy_from_slice(&given);
                Ok(offsets)
            })?;
            motion = unless_all(motion, (keys, None), |motion, keys| motion.deform(&slot, attachment, keys));
            found = true;
        }
        if !found {
            self.leave_out(STALE);
        }
        Ok(motion)
    }

    fn ik_timeline(&mut self, motion: Motion, json: &Json, ik: &str, span: Span) -> Result<Motion, String> {
        let list = json.list("frame")?;
        let weights = self.keys(list, span, |_, key| Ok(key.optional::<f32>("weight")?.unwrap_or(1.0)))?;
        let way = |(start, key): (usize, &Json)| Ok((start, key.optional("bendPositive")?.unwrap_or(true)));
        let ways = span.starts(list)?.into_iter().map(way).collect::<Result<Vec<_>, String>>()?;
        Ok(unless_all(motion, (weights, None), |motion, keys| motion.ik_weight(ik, keys).ik_clockwise(ik, ways)))
    }
}
