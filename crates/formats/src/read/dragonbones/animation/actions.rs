//! Reads the actions by which a keyframe starts an animation, in its own armature or in a nested one.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::tweens::Span;
use crate::read::dragonbones::parts::Parts;
use crate::read::dragonbones::values::{display_index, frames, played_animation, started_animation, text};
use crate::read::text::Value;

/// The animations that keyframes start in nested armatures, by slot and display index. `None` is any display.
pub type Started = HashMap<(String, Option<usize>), BTreeSet<String>>;

/// The actions of an animation's own timeline and of its bones' timelines, each with its frame.
#[derive(Default)]
pub(super) struct Actions {
    /// The first action for the armature itself. It ends the animation, so later actions are never reached.
    pub own: Option<(usize, String)>,
    pub by_slot: BTreeMap<String, Vec<(usize, String)>>,
}

pub(super) fn of_animation(animation: &Value, span: Span, parts: &Parts<'_>) -> Actions {
    let mut actions = Actions::default();
    let bones = animation.list("bone").iter().map(|timeline| (timeline, text(timeline, "name")));
    for (timeline, owner) in std::iter::once((animation, None)).chain(bones) {
        for (start, key) in span.starts(timeline.list("frame")) {
            let listed = key.hint::<&[Value]>("actions").unwrap_or_default().iter();
            let listed = listed.filter_map(|action| Some((played_animation(action)?, action)));
            for (name, action) in listed.chain(key.hint::<String>("action").map(|name| (name, &Value::Null))) {
                // An action for a bone is for each of its slots.
                let slots = match (text(action, "slot"), text(action, "bone").or(owner.clone())) {
                    (Some(slot), _) => {
                        if parts.slot_sources.contains_key(&slot) {
                            vec![slot]
                        } else {
                            Vec::new()
                        }
                    }
                    (None, Some(bone)) => parts.nesting_slots.get(&bone).cloned().unwrap_or_default(),
                    (None, None) => {
                        actions.own.get_or_insert((start, name));
                        continue;
                    }
                };
                for slot in slots {
                    actions.by_slot.entry(slot).or_default().push((start, name.clone()));
                }
            }
        }
    }
    actions
}

pub(in crate::read::dragonbones) fn started_in_slots(armature: &Value, parts: &Parts<'_>) -> Started {
    let mut started = Started::new();
    for animation in armature.list("animation") {
        for timeline in animation.list("slot") {
            for key in frames(timeline, "displayFrame").0 {
                // All three are read, so that each mistyped value gets its warning.
                let slot = text(timeline, "name");
                let index = display_index(key);
                let name = started_by(key);
                if let Some(slot) = slot
                    && index.is_some()
                    && let Some(name) = name
                {
                    started.entry((slot, index)).or_default().insert(name);
                }
            }
        }
        for (slot, actions) in of_animation(animation, Span { frames: usize::MAX, loops: false }, parts).by_slot {
            started.entry((slot, None)).or_default().extend(actions.into_iter().map(|(_, name)| name));
        }
    }
    started
}

fn started_by(key: &Value) -> Option<String> {
    started_animation(key.list("actions")).or(text(key, "action"))
}

/// A slot's keyframes merged with the actions for it. Each has its frame, the display that it shows, and the animation
/// that it starts in that display.
pub(super) fn display_keys(
    keys: Vec<(usize, &Value)>,
    actions: Vec<(usize, String)>,
    slot: &Value,
) -> Vec<(usize, Option<usize>, Option<String>)> {
    let mut merged: Vec<_> =
        keys.into_iter().map(|(start, key)| (start, Some(display_index(key)), started_by(key))).collect();
    if merged.is_empty() && actions.iter().all(|(start, _)| *start > 0) && !actions.is_empty() {
        merged.push((0, None, None));
    }
    merged.extend(actions.into_iter().map(|(start, name)| (start, None, Some(name))));
    merged.sort_by_key(|(start, ..)| *start);
    let mut shown = display_index(slot);
    let mut keys = Vec::with_capacity(merged.len());
    for (start, index, started) in merged {
        shown = index.unwrap_or(shown);
        keys.push((start, shown, started));
    }
    keys
}
