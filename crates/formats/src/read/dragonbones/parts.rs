//! The parts of one armature, as its slots and timelines look them up.

use std::collections::{HashMap, HashSet};

use super::display::Display;
use crate::read::text::Value;

/// What displays and animations refer to, by name or by index.
pub(super) struct Parts<'j> {
    pub rate: f64,
    pub bones: Vec<String>,
    pub slots: Vec<String>,
    /// Each slot's JSON, by name.
    pub slot_sources: HashMap<String, &'j Value>,
    /// The slots that can show an armature, by their bone.
    pub nesting_slots: HashMap<String, Vec<String>>,
    /// The name of the default skin, and its displays by slot.
    pub skin: Option<String>,
    pub displays: HashMap<String, Vec<Display<'j>>>,
    /// A nested armature gets an extra attachment for each animation that keyframes start in it. These are the slots
    /// and names of those attachments.
    pub variants: HashSet<(String, String)>,
    /// The valid targets of timelines: the JSON key for the kind of timeline, and a name.
    pub known: HashSet<(&'static str, String)>,
}

pub(super) fn variant(attachment: &str, animation: &str) -> String {
    format!("{attachment}, playing {animation}")
}

impl Parts<'_> {
    /// The name of the attachment that plays `animation`, or of the plain one if there is none.
    pub fn playing(&self, slot: &str, attachment: &str, animation: Option<String>) -> String {
        let name = animation.map(|animation| (slot.to_owned(), variant(attachment, &animation)));
        name.filter(|name| self.variants.contains(name)).map_or_else(|| attachment.to_owned(), |(_, name)| name)
    }

    /// The name of the attachment at a display index. There may be gaps, which show nothing.
    pub fn shown(&self, slot: &str, index: Option<usize>) -> Option<&str> {
        self.displays.get(slot)?.get(index?)?.attachment.as_deref()
    }
}
