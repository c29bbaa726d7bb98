//! Builds a skeleton from an armature's bones, slots, constraints and nested armatures.

use std::collections::{HashMap, HashSet};

use super::animation;
use super::display::{Display, Kind};
use super::parts::{Parts, variant};
use super::reader::Reader;
use super::values::{self, in_context, text};
use crate::error::Cause;
use crate::formats::names::UniqueNames;
use crate::formats::read::builder::model_error;
use crate::formats::read::text::Json;
use crate::geom::Blend;
use crate::skeleton::rig::{Attachment, Bone, Ik, Rig, Slot};
use crate::skeleton::{MAX_DEPTH, Skeleton};

/// An upper bound on the memory that one part of a skeleton takes once it is in an atlas.
const PART_BYTES: u64 = 512;

fn names(list: &[Json]) -> Result<Vec<String>, Cause> {
    let mut seen = HashSet::new();
    let name = |json: &Json| match json.required::<String>("name")? {
        name if seen.insert(name.clone()) => Ok(name),
        name => Err(Cause::corrupt(format!("it has more than one {name:?}"))),
    };
    list.iter().map(name).collect()
}

impl Reader<'_> {
    /// The skeleton of the armature `name`. Each is built once, when it is first needed.
    pub(super) fn skeleton(&mut self, name: &str) -> Result<Skeleton<usize>, Cause> {
        if let Some(known) = self.built.get(name) {
            return Ok(known.clone());
        }
        let source = *self.sources.get(name).ok_or_else(|| Cause::corrupt(format!("there is no armature {name:?}")))?;
        if self.in_progress.iter().any(|open| open == name) {
            return Err(Cause::corrupt(format!("the armature {name:?} is nested in itself")));
        }
        if self.in_progress.len() == MAX_DEPTH {
            return Err(Cause::past_limit(format!("skeletons may be nested {MAX_DEPTH} deep at most")));
        }
        self.in_progress.push(name.to_owned());
        let skeleton = values::in_context("armature", name, self.armature(source))?;
        self.in_progress.pop();
        self.job.reserve(skeleton.size() as u64 * PART_BYTES)?;
        self.defaults.insert(name.to_owned(), values::started_animation(source.list("defaultActions")?)?);
        self.built.insert(name.to_owned(), skeleton.clone());
        Ok(skeleton)
    }

    fn armature(&mut self, json: &Json) -> Result<Skeleton<usize>, Cause> {
        self.note_unsupported_keys(json, &[("path", "a path constraint")]);
        let (bones, slots) = (json.list("bone")?, json.list("slot")?);
        let skins = json.list("skin")?;
        if skins.len() > 1 {
            self.note_unsupported("any skin but the default one");
        }
        let is_default = |skin: &&Json| text(skin, "name").is_ok_and(|name| name.is_none_or(|name| name == "default"));
        let skin = skins.iter().find(is_default).or(skins.first());
        let mut parts = Parts {
            variants: HashSet::new(),
            known: HashSet::new(),
            has_more_skins: skins.len() > 1,
            rate: json.optional("frameRate")?.filter(|rate| *rate > 0.0).unwrap_or(self.rate),
            bones: in_context("list", "bone", names(bones))?,
            slots: in_context("list", "slot", names(slots))?,
            skin: skin.map(|skin| text(skin, "name")).transpose()?.flatten(),
            displays: skin.map(|skin| self.displays(skin)).transpose()?.unwrap_or_default(),
        };
        for (kind, names) in [("bone", &parts.bones), ("slot", &parts.slots)] {
            parts.known.extend(names.iter().map(|name| (kind, name.clone())));
        }
        let mut rig = Rig::new();
        for (json, name) in bones.iter().zip(&parts.bones) {
            rig = rig.bone(in_context("bone", name, self.bone(json, name))?);
        }
        let started = animation::started(json)?;
        for (json, name) in slots.iter().zip(&parts.slots) {
            let mut slot = in_context("slot", name, self.slot(json, name, &parts))?;
            for (index, display) in parts.displays.get(name).into_iter().flatten().enumerate() {
                for animation in started.get(&(name.clone(), index)).into_iter().flatten() {
                    let Some((base, attachment)) = display.attachment.as_ref().zip(self.nested(display, animation)?)
                    else {
                        continue;
                    };
                    slot = slot.attach(&variant(base, animation), attachment);
                    parts.variants.insert((name.clone(), variant(base, animation)));
                }
            }
            rig = rig.slot(slot);
        }
        let parents = bones.iter().zip(&parts.bones).map(|(json, name)| (name, json.get("parent").is_some()));
        let (has_parent, mut ik_names) = (parents.collect(), UniqueNames::default());
        for json in json.list("ik")? {
            let name = ik_names.claim(&text(json, "name")?.unwrap_or_default());
            rig = rig.ik(in_context("constraint", &name, self.ik(json, &name, &has_parent))?);
            parts.known.insert(("ik", name));
        }
        let mut motion_names = UniqueNames::default();
        for json in json.list("animation")? {
            let name = motion_names.claim(text(json, "name")?.as_deref().unwrap_or("default"));
            rig = rig.motion(in_context("animation", &name, self.animation(json, &name, &parts))?);
        }
        rig.build().map_err(model_error)
    }

    fn bone(&mut self, json: &Json, name: &str) -> Result<Bone, Cause> {
        if let Some(kind) = text(json, "type")?.filter(|kind| !matches!(&*kind.to_lowercase(), "bone" | "0")) {
            self.note_unsupported(format!("a bone of type {kind:?}"));
        }
        if json.optional("inheritReflection")? == Some(false) {
            self.note_unsupported("turning off \"inheritReflection\"");
        }
        let mut bone = Bone::new(name).length(json.optional("length")?.unwrap_or(0.0));
        bone.rest = values::transform(json)?;
        if let Some(parent) = text(json, "parent")? {
            bone = bone.parent(&parent);
        }
        let flags = [
            ("inheritTranslation", Bone::own_position as fn(Bone) -> Bone),
            ("inheritRotation", Bone::own_angle),
            ("inheritScale", Bone::own_scale),
        ];
        flags.into_iter().try_fold(bone, |bone, (key, own)| match json.optional(key)? {
            Some(false) => Ok(own(bone)),
            _ => Ok(bone),
        })
    }

    fn slot(&mut self, json: &Json, name: &str, parts: &Parts<'_>) -> Result<Slot<usize>, Cause> {
        let blend = match text(json, "blendMode")?.map(|mode| mode.to_lowercase()).as_deref() {
            None | Some("normal" | "0") => Blend::Alpha,
            Some("add" | "1") => Blend::Add,
            Some("multiply" | "10") => Blend::Multiply,
            Some("screen" | "12") => Blend::Screen,
            Some(other) => {
                self.note_unsupported(format!("the blend mode {other:?}"));
                Blend::Alpha
            }
        };
        let mut slot = Slot::new(name, &json.required::<String>("parent")?)
            .blend(blend)
            .color(self.color(json.optional("color")?)?)
            .show(parts.shown(name, values::display_index(json.get("displayIndex"))?)?);
        let started = values::started_animation(json.list("actions")?)?;
        for display in parts.displays.get(name).into_iter().flatten() {
            if let Some(name) = &display.attachment {
                slot = slot
                    .attach(name, in_context("display", name, self.attachment(display, started.as_deref(), parts))?);
            }
        }
        Ok(slot)
    }

    fn attachment(
        &mut self,
        display: &Display<'_>,
        started_by_slot: Option<&str>,
        parts: &Parts<'_>,
    ) -> Result<Attachment<usize>, Cause> {
        if display.kind != Kind::Armature {
            return self.textured(display, &parts.bones);
        }
        let (path, transform) = (display.path()?, values::transform(display.json)?.affine());
        let skeleton = self.skeleton(&path)?;
        let own = values::started_animation(display.json.list("actions")?)?;
        let motion = own.as_deref().or(started_by_slot).or(self.defaults[&path].as_deref());
        let motion = motion.filter(|name| skeleton.has_motion(name));
        Ok(Attachment::skeleton(skeleton, motion).transform(transform))
    }

    /// An attachment that starts with `animation`, if the display is an armature that has that animation.
    fn nested(&mut self, display: &Display<'_>, animation: &str) -> Result<Option<Attachment<usize>>, Cause> {
        if display.kind != Kind::Armature {
            return Ok(None);
        }
        // The editor keeps an action when its animation is deleted.
        let skeleton = Some(self.skeleton(&display.path()?)?).filter(|skeleton| skeleton.has_motion(animation));
        let transform = values::transform(display.json)?.affine();
        Ok(skeleton.map(|skeleton| Attachment::skeleton(skeleton, Some(animation)).transform(transform)))
    }

    fn ik(&mut self, json: &Json, name: &str, has_parent: &HashMap<&String, bool>) -> Result<Ik, Cause> {
        let (bone, chain) = (json.required::<String>("bone")?, json.optional::<u32>("chain")?.unwrap_or(0));
        if chain > 1 {
            self.note_unsupported("the third bone of an IK chain");
        }
        let new = if chain > 0 && has_parent.get(&bone) == Some(&true) { Ik::two_bones } else { Ik::one_bone };
        Ok(new(name, &bone)
            .target(&json.required::<String>("target")?)
            .clockwise(json.optional("bendPositive")?.unwrap_or(true))
            .weight(json.optional("weight")?.unwrap_or(1.0)))
    }
}
