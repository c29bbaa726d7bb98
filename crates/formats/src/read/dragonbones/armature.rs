//! Builds a skeleton from an armature's bones, slots, constraints and nested armatures.

use std::collections::{HashMap, HashSet};

use super::animation::actions;
use super::display::{Display, Kind};
use super::parts::{Parts, variant};
use super::reader::Reader;
use super::values::{self, in_context, text};
use crate::error::Cause;
use crate::geom::Blend;
use crate::names::UniqueNames;
use crate::read::builder::model_error;
use crate::read::text::Value;
use crate::skeleton::rig::{Attachment, Bone, Ik, Rig, Slot};
use crate::skeleton::{MAX_DEPTH, Skeleton};

/// An upper bound on the memory that one part of a skeleton takes once it is in an atlas.
const PART_BYTES: u64 = 512;

/// How many slots of one bone may hold armatures. An action for the bone is copied to each, so this bounds its cost.
const MAX_NESTING_SLOTS: usize = 256;

/// How far up from a constraint's target to look for the bones that it turns. This bounds the cost of the search.
const MAX_ANCESTORS: usize = 256;

impl Reader<'_> {
    /// The skeleton of the armature `name`. Each is built once, when it is first needed.
    pub(super) fn skeleton(&mut self, name: &str) -> Result<Skeleton<usize>, Cause> {
        if let Some(known) = self.built.get(name) {
            return known.clone().ok_or_else(|| Cause::corrupt(format!("the armature {name:?} could not be read")));
        }
        let source = *self.sources.get(name).ok_or_else(|| Cause::corrupt(format!("there is no armature {name:?}")))?;
        if self.in_progress.iter().any(|open| open == name) {
            return Err(Cause::corrupt(format!("the armature {name:?} is nested in itself")));
        }
        if self.in_progress.len() == MAX_DEPTH {
            return Err(Cause::past_limit(format!("skeletons may be nested {MAX_DEPTH} deep at most")));
        }
        self.in_progress.push(name.to_owned());
        let skeleton = in_context("armature", name, self.armature(source));
        self.in_progress.pop();
        self.built.insert(name.to_owned(), skeleton.as_ref().ok().cloned());
        self.defaults.insert(name.to_owned(), values::started_animation(source.list("defaultActions")));
        let skeleton = skeleton?;
        self.job.reserve(skeleton.size() as u64 * PART_BYTES)?;
        Ok(skeleton)
    }

    /// The names of the bones or the slots. Each keeps its place, since weights and draw orders count them.
    fn names(&mut self, kind: &str, list: &[Value]) -> Result<Vec<String>, Cause> {
        let mut unique = UniqueNames::default();
        let mut names = Vec::new();
        for json in list {
            let stated = in_context("list", kind, json.required::<String>("name"))?;
            let name = unique.claim(&stated);
            if name != stated {
                let cause = Cause::corrupt(format!("it has more than one {kind} {stated:?}"));
                self.warn(cause, "that name stands for the first");
            }
            names.push(name);
        }
        Ok(names)
    }

    fn armature(&mut self, json: &Value) -> Result<Skeleton<usize>, Cause> {
        self.note_unsupported_keys(json, &[("path", "a path constraint")]);
        let bones = json.list("bone");
        let slots = json.list("slot");
        let skins = json.list("skin");
        if skins.len() > 1 {
            self.note_unsupported("any skin but the default one");
        }
        let is_default = |skin: &&Value| text(skin, "name").is_none_or(|name| name == "default");
        let skin = skins.iter().find(is_default).or(skins.first());
        let slot_names = self.names("slot", slots)?;
        let mut parts = Parts {
            variants: HashSet::new(),
            known: HashSet::new(),
            nesting_slots: HashMap::new(),
            slot_sources: slot_names.iter().cloned().zip(slots).collect(),
            rate: json.optional("frameRate").filter(|rate| *rate > 0.0).unwrap_or(self.rate),
            bones: self.names("bone", bones)?,
            slots: slot_names,
            skin: skin.and_then(|skin| text(skin, "name")),
            displays: skin.map(|skin| self.displays(skin)).unwrap_or_default(),
        };
        for (kind, names) in [("bone", &parts.bones), ("slot", &parts.slots)] {
            parts.known.extend(names.iter().map(|name| (kind, name.clone())));
        }
        for (json, slot) in slots.iter().zip(&parts.slots) {
            let nests = parts.displays.get(slot).into_iter().flatten().any(|display| display.kind == Kind::Armature);
            let of_bone = parts.nesting_slots.entry(json.hint("parent").unwrap_or_default()).or_default();
            if nests {
                of_bone.push(slot.clone());
            }
            if of_bone.len() > MAX_NESTING_SLOTS {
                let message = format!("over {MAX_NESTING_SLOTS} slots of one bone hold armatures, which is the limit");
                return Err(Cause::past_limit(message));
            }
        }
        let mut rig = Rig::new();
        let mut parents = HashMap::new();
        for (json, name) in bones.iter().zip(&parts.bones) {
            let parent = in_context("bone", name, parent_of(json, &parts)).unwrap_or_else(|cause| {
                self.warn(cause, "it has no parent");
                None
            });
            rig = rig.bone(self.bone(json, name, parent.as_deref()));
            parents.insert(name.clone(), parent);
        }
        let started = actions::started_in_slots(json, &parts);
        for (json, name) in slots.iter().zip(parts.slots.clone()) {
            rig = rig.slot(in_context("slot", &name, self.slot(json, &name, &mut parts, &started))?);
        }
        let mut ik_names = UniqueNames::default();
        for json in json.list("ik") {
            let name = ik_names.claim(&text(json, "name").unwrap_or_default());
            let ik = in_context("constraint", &name, self.ik(json, &name, &parents));
            let Some(ik) = self.forgive(ik)? else { continue };
            rig = rig.ik(ik);
            parts.known.insert(("ik", name));
        }
        let mut motion_names = UniqueNames::default();
        for json in json.list("animation") {
            let name = motion_names.claim(text(json, "name").as_deref().unwrap_or("default"));
            let motion = in_context("animation", &name, self.animation(json, &name, &parts));
            if let Some(motion) = self.forgive(motion)? {
                rig = rig.motion(motion);
            }
        }
        rig.build().map_err(model_error)
    }

    fn bone(&mut self, json: &Value, name: &str, parent: Option<&str>) -> Bone {
        if let Some(kind) = text(json, "type").filter(|kind| !matches!(&*kind.to_lowercase(), "bone" | "0")) {
            self.note_unsupported(format!("a bone of type {kind:?}"));
        }
        if json.optional("inheritReflection") == Some(false) {
            self.note_unsupported("turning off \"inheritReflection\"");
        }
        let mut bone = Bone::new(name).length(json.optional("length").unwrap_or(0.0));
        bone.rest = values::transform(json);
        if let Some(parent) = parent {
            bone = bone.parent(parent);
        }
        let flags = [
            ("inheritTranslation", Bone::own_position as fn(Bone) -> Bone),
            ("inheritRotation", Bone::own_angle),
            ("inheritScale", Bone::own_scale),
        ];
        for (key, own) in flags {
            if json.optional(key) == Some(false) {
                bone = own(bone);
            }
        }
        bone
    }

    fn slot(
        &mut self,
        json: &Value,
        name: &str,
        parts: &mut Parts<'_>,
        started: &actions::Started,
    ) -> Result<Slot<usize>, Cause> {
        let blend = match text(json, "blendMode").map(|mode| mode.to_lowercase()).as_deref() {
            None | Some("normal" | "0") => Blend::Alpha,
            Some("add" | "1") => Blend::Add,
            Some("multiply" | "10") => Blend::Multiply,
            Some("screen" | "12") => Blend::Screen,
            Some(other) => {
                self.note_unsupported(format!("the blend mode {other:?}"));
                Blend::Alpha
            }
        };
        let bone = parent_of(json, parts).and_then(|bone| bone.ok_or_else(|| Cause::corrupt("it has no \"parent\"")));
        let Some(bone) = self.forgive(in_context("slot", name, bone))? else {
            // An empty slot keeps its place in the draw order.
            parts.displays.remove(name);
            return Ok(Slot::new(name, parts.bones.first().map_or("", String::as_str)));
        };
        let mut slot = Slot::new(name, &bone).blend(blend).color(self.color(json.optional("color")));
        let own_action = values::started_animation(json.list("actions"));
        for (index, display) in parts.displays.get_mut(name).into_iter().flatten().enumerate() {
            let Some(base) = display.attachment.take() else { continue };
            let action = own_action.as_deref().filter(|_| values::display_index(json) == Some(index));
            let attachment = in_context("display", &base, self.attachment(display, action, &parts.bones));
            let Some(attachment) = self.forgive(in_context("slot", name, attachment))? else { continue };
            slot = slot.attach(&base, attachment);
            let keyed = [Some(index), None].into_iter().filter_map(|index| started.get(&(name.to_owned(), index)));
            for animation in keyed.flatten() {
                if let Some(attachment) = self.variant(display, animation)?
                    && parts.variants.insert((name.to_owned(), variant(&base, animation)))
                {
                    slot = slot.attach(&variant(&base, animation), attachment);
                }
            }
            display.attachment = Some(base);
        }
        Ok(slot.show(parts.shown(name, values::display_index(json))))
    }

    fn attachment(
        &mut self,
        display: &Display<'_>,
        started_by_slot: Option<&str>,
        bones: &[String],
    ) -> Result<Attachment<usize>, Cause> {
        if display.kind != Kind::Armature {
            return self.textured(display, bones);
        }
        let path = display.path();
        let transform = values::transform(display.json).affine();
        let skeleton = self.skeleton(&path)?;
        let own = values::started_animation(display.json.list("actions"));
        let started = own.as_deref().or(started_by_slot);
        let motion = started.or(self.defaults[&path].as_deref()).filter(|name| skeleton.has_motion(name));
        let follows = started.is_none() && display.json.optional("inheritAnimation") != Some(false);
        let attachment = Attachment::skeleton(skeleton, motion).transform(transform).following_parent(follows);
        self.nested.insert(path);
        Ok(attachment)
    }

    /// An attachment that starts with `animation`, if the display is an armature that has that animation.
    fn variant(&mut self, display: &Display<'_>, animation: &str) -> Result<Option<Attachment<usize>>, Cause> {
        if display.kind != Kind::Armature {
            return Ok(None);
        }
        // The editor keeps an action when its animation is deleted.
        let skeleton = Some(self.skeleton(&display.path())?).filter(|skeleton| skeleton.has_motion(animation));
        let transform = values::transform(display.json).affine();
        Ok(skeleton.map(|skeleton| Attachment::skeleton(skeleton, Some(animation)).transform(transform)))
    }

    fn ik(&mut self, json: &Value, name: &str, parents: &HashMap<String, Option<String>>) -> Result<Ik, Cause> {
        let bone = json.required::<String>("bone")?;
        let chain = json.optional::<u32>("chain").unwrap_or(0);
        if chain > 1 {
            self.note_unsupported("the third bone of an IK chain");
        }
        let target = json.required::<String>("target")?;
        if let Some(missing) = [&bone, &target].into_iter().find(|bone| !parents.contains_key(*bone)) {
            return Err(Cause::corrupt(format!("there is no bone {missing:?}")));
        }
        let upper = parents[&bone].as_ref().filter(|_| chain > 0);
        let mut ancestors = std::iter::successors(Some(&target), |bone| parents[*bone].as_ref()).take(MAX_ANCESTORS);
        if ancestors.any(|ancestor| ancestor == upper.unwrap_or(&bone)) {
            return Err(Cause::corrupt(format!("its target {target:?} moves with the bones that it turns")));
        }
        let new = if upper.is_some() { Ik::two_bones } else { Ik::one_bone };
        Ok(new(name, &bone)
            .target(&target)
            .clockwise(json.optional("bendPositive").unwrap_or(true))
            .weight(json.optional("weight").unwrap_or(1.0)))
    }
}

/// The bone that a bone or a slot hangs from, if it names one.
fn parent_of(json: &Value, parts: &Parts<'_>) -> Result<Option<String>, Cause> {
    match text(json, "parent") {
        Some(bone) if !parts.known.contains(&("bone", bone.clone())) => {
            Err(Cause::corrupt(format!("there is no bone {bone:?}")))
        }
        parent => Ok(parent),
    }
}
