//! An armature's bones, slots and constraints.

use std::collections::{HashMap, HashSet};

use super::display::Display;
use super::values::{self, text, within};
use super::{Reader, animation};
use crate::formats::json::Json;
use crate::formats::names::UniqueNames;
use crate::geom::Blend;
use crate::skeleton::Skeleton;
use crate::skeleton::rig::{Bone, Ik, Rig, Slot};

/// What displays and animations refer to, by name or by index.
pub(super) struct Parts<'j> {
    pub rate: f64,
    pub bones: Vec<String>,
    pub slots: Vec<String>,
    pub has_more_skins: bool,
    /// The name of the default skin, and its displays by slot.
    pub skin: Option<String>,
    pub displays: HashMap<String, Vec<Display<'j>>>,
    /// A nested armature is attached once more for each animation that keys start in it. These are
    /// those attachments' slots and names.
    pub variants: HashSet<(String, String)>,
    /// The key of each kind of timeline, with each name that one may have.
    pub known: HashSet<(&'static str, String)>,
}

fn variant(attachment: &str, animation: &str) -> String {
    format!("{attachment}, playing {animation}")
}

impl Parts<'_> {
    /// The name of an attachment once a key has started an animation in it, if it can play that.
    pub fn playing(&self, slot: &str, attachment: &str, animation: Option<String>) -> String {
        let name = animation.map(|animation| (slot.to_owned(), variant(attachment, &animation)));
        name.filter(|name| self.variants.contains(name)).map_or_else(|| attachment.to_owned(), |(_, name)| name)
    }

    /// The name of the attachment at a display index. There may be gaps, which show nothing.
    pub fn shown(&self, slot: &str, index: Option<usize>) -> Result<Option<&str>, String> {
        let displays = self.displays.get(slot).map_or(&[][..], Vec::as_slice);
        match index {
            // 0 is also what a slot with no displays has.
            Some(index @ 1..) if index >= displays.len() && !self.has_more_skins => {
                Err(format!("it shows display {index}, counted from 0, but has {}", displays.len()))
            }
            _ => Ok(index.and_then(|index| displays.get(index)?.attachment.as_deref())),
        }
    }
}

fn names(list: &[Json]) -> Result<Vec<String>, String> {
    let mut seen = HashSet::new();
    let name = |json: &Json| match json.required::<String>("name")? {
        name if seen.insert(name.clone()) => Ok(name),
        name => Err(format!("it has more than one {name:?}")),
    };
    list.iter().map(name).collect()
}

impl Reader<'_, '_> {
    pub(super) fn armature(&mut self, json: &Json) -> Result<Skeleton<usize>, String> {
        self.leave_out_keys(json, &[("path", "a path constraint")]);
        let (bones, slots) = (json.list("bone")?, json.list("slot")?);
        let skins = json.list("skin")?;
        if skins.len() > 1 {
            self.leave_out("any skin but the default one");
        }
        let is_default = |skin: &&Json| text(skin, "name").is_ok_and(|name| name.is_none_or(|name| name == "default"));
        let skin = skins.iter().find(is_default).or(skins.first());
        let mut parts = Parts {
            variants: HashSet::new(),
            known: HashSet::new(),
            has_more_skins: skins.len() > 1,
            rate: json.optional("frameRate")?.filter(|rate| *rate > 0.0).unwrap_or(self.rate),
            bones: within("list", "bone", names(bones))?,
            slots: within("list", "slot", names(slots))?,
            skin: skin.map(|skin| text(skin, "name")).transpose()?.flatten(),
            displays: skin.map(|skin| self.displays(skin)).transpose()?.unwrap_or_default(),
        };
        for (kind, names) in [("bone", &parts.bones), ("slot", &parts.slots)] {
            parts.known.extend(names.iter().map(|name| (kind, name.clone())));
        }
        let mut rig = Rig::new();
        for (json, name) in bones.iter().zip(&parts.bones) {
            rig = rig.bone(within("bone", name, self.bone(json, name))?);
        }
        let started = animation::started(json)?;
        for (json, name) in slots.iter().zip(&parts.slots) {
            let mut slot = within("slot", name, self.slot(json, name, &parts))?;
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
            rig = rig.ik(within("constraint", &name, self.ik(json, &name, &has_parent))?);
            parts.known.insert(("ik", name));
        }
        let mut motion_names = UniqueNames::default();
        for json in json.list("animation")? {
            let name = motion_names.claim(text(json, "name")?.as_deref().unwrap_or("default"));
            rig = rig.motion(within("animation", &name, self.animation(json, &name, &parts))?);
        }
        rig.build().map_err(|cause| cause.to_string())
    }

    fn bone(&mut self, json: &Json, name: &str) -> Result<Bone, String> {
        if let Some(kind) = text(json, "type")?.filter(|kind| !matches!(&*kind.to_lowercase(), "bone" | "0")) {
            self.leave_out(format!("a bone of type {kind:?}"));
        }
        if json.optional("inheritReflection")? == Some(false) {
            self.leave_out("turning off \"inheritReflection\"");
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

    fn slot(&mut self, json: &Json, name: &str, parts: &Parts<'_>) -> Result<Slot<usize>, String> {
        let blend = match text(json, "blendMode")?.map(|mode| mode.to_lowercase()).as_deref() {
            None | Some("normal" | "0") => Blend::Alpha,
            Some("add" | "1") => Blend::Add,
            Some("multiply" | "10") => Blend::Multiply,
            Some("screen" | "12") => Blend::Screen,
            Some(other) => {
                self.leave_out(format!("the blend mode {other:?}"));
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
                slot = slot.attach(name, within("display", name, self.attachment(display, started.as_deref(), parts))?);
            }
        }
        Ok(slot)
    }

    fn ik(&mut self, json: &Json, name: &str, has_parent: &HashMap<&String, bool>) -> Result<Ik, String> {
        let (bone, chain) = (json.required::<String>("bone")?, json.optional::<u32>("chain")?.unwrap_or(0));
        if chain > 1 {
            self.leave_out("the third bone of an IK chain");
        }
        let new = if chain > 0 && has_parent.get(&bone) == Some(&true) { Ik::two_bones } else { Ik::one_bone };
        Ok(new(name, &bone)
            .target(&json.required::<String>("target")?)
            .clockwise(json.optional("bendPositive")?.unwrap_or(true))
            .weight(json.optional("weight")?.unwrap_or(1.0)))
    }
}
