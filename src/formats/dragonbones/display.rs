//! What a skin puts in each slot: images, meshes and other armatures.

use std::collections::HashMap;

use glam::{Affine2, Vec2};

use super::Reader;
use super::armature::Parts;
use super::values::{self, groups, text, within};
use crate::formats::json::Json;
use crate::formats::names::UniqueNames;
use crate::formats::packed::dragonbones::Texture;
use crate::geom::Mesh;
use crate::skeleton::rig::Attachment;

/// What a number of a mesh costs in memory at most, with a copy of its bone's name, until its skeleton is built.
const NUMBER_BYTES: u64 = 160;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Image,
    Armature,
    Mesh,
}

pub(super) struct Display<'j> {
    pub name: String,
    /// Its name made unique in the slot, unless it shows nothing.
    pub attachment: Option<String>,
    kind: Kind,
    json: &'j Json,
    /// The display that has a mesh's vertices: this one, or the one that it shares them with.
    geometry: &'j Json,
}

impl Display<'_> {
    /// The name of its texture or armature.
    fn path(&self) -> Result<String, String> {
        Ok(text(self.json, "path")?.unwrap_or_else(|| self.name.clone()))
    }

    /// Its number of vertices, if the keys of the mesh `name` deform it.
    pub fn deformed_as(&self, name: &str) -> Result<Option<usize>, String> {
        let inherits = self.json.optional("inheritDeform")?.or(self.json.optional("inheritFFD")?).unwrap_or(true);
        let is_it = self.name == name || (inherits && text(self.json, "share")?.as_deref() == Some(name));
        Ok((is_it && self.kind == Kind::Mesh).then_some(self.geometry.list("vertices")?.len() / 2))
    }
}

impl Reader<'_, '_> {
    /// A skin's displays, by slot.
    pub(super) fn displays<'j>(&mut self, skin: &'j Json) -> Result<HashMap<String, Vec<Display<'j>>>, String> {
        let mut meshes = HashMap::new();
        for slot in skin.list("slot")? {
            for json in slot.list("display")?.iter().filter(|json| json.get("triangles").is_some()) {
                let (slot, name) = (text(slot, "name")?, text(json, "name")?);
                meshes.entry((None, name.clone())).or_insert(json);
                meshes.entry((slot, name)).or_insert(json);
            }
        }
        let mut by_slot = HashMap::new();
        for slot in skin.list("slot")? {
            let (name, mut names) = (slot.required::<String>("name")?, UniqueNames::default());
            let mut display = |json: &'j Json| {
                let (kind, own_name) = (self.kind(json)?, text(json, "name")?.unwrap_or_default());
                let geometry = match text(json, "share")? {
                    None => json,
                    share => [Some(name.clone()), None]
                        .into_iter()
                        .find_map(|slot| meshes.get(&(slot, share.clone())))
                        .ok_or_else(|| format!("there is no mesh {:?} to share", share.unwrap_or_default()))?,
                };
                let attachment = kind.map(|_| names.claim(&own_name));
                Ok(Display { name: own_name, attachment, kind: kind.unwrap_or(Kind::Image), json, geometry })
            };
            let displays = within("slot", &name, slot.list("display")?.iter().map(&mut display).collect())?;
            by_slot.insert(name, displays);
        }
        Ok(by_slot)
    }

    fn kind(&mut self, json: &Json) -> Result<Option<Kind>, String> {
        Ok(match text(json, "type")? {
            _ if matches!(json, Json::Null) => None,
            None => Some(Kind::Image),
            Some(kind) => match &*kind.to_lowercase() {
                "image" | "0" => Some(Kind::Image),
                "armature" | "1" => Some(Kind::Armature),
                "mesh" | "2" => Some(Kind::Mesh),
                _ => {
                    self.leave_out(format!("a display of type {kind:?}"));
                    None
                }
            },
        })
    }

    /// A display that starts on this animation, if it is an armature that has one of the name.
    pub(super) fn nested(
        &mut self,
        display: &Display<'_>,
        animation: &str,
    ) -> Result<Option<Attachment<usize>>, String> {
        if display.kind != Kind::Armature {
            return Ok(None);
        }
        // The editor keeps an action when its animation is deleted.
        let skeleton = Some(self.skeleton(&display.path()?)?).filter(|skeleton| skeleton.has_motion(animation));
        let transform = values::transform(display.json)?.affine();
        Ok(skeleton.map(|skeleton| Attachment::skeleton(skeleton, Some(animation)).transform(transform)))
    }

    pub(super) fn attachment(
        &mut self,
        display: &Display<'_>,
        started_by_slot: Option<&str>,
        parts: &Parts<'_>,
    ) -> Result<Attachment<usize>, String> {
        let json = display.json;
        let path = display.path()?;
        let transform = values::transform(json)?.affine();
        if display.kind == Kind::Armature {
            let skeleton = self.skeleton(&path)?;
            let own = values::started_animation(json.list("actions")?)?;
            let motion = own.as_deref().or(started_by_slot).or(self.defaults[&path].as_deref());
            let motion = motion.filter(|name| skeleton.has_motion(name));
            return Ok(Attachment::skeleton(skeleton, motion).transform(transform));
        }
        let texture = *self.textures.get(&path).ok_or_else(|| format!("the atlas has no texture {path:?}"))?;
        if display.kind == Kind::Mesh {
            return Ok(self.mesh(display.geometry, texture, parts)?.transform(transform));
        }
        let pivot = json.optional("pivot")?.map_or(Ok(Vec2::splat(0.5)), |at| values::pair(at, ["x", "y"], 0.0))?;
        let transform = transform * Affine2::from_scale(Vec2::splat(texture.scale.recip()));
        Ok(Attachment::frame(texture.frame).center(pivot * texture.size).transform(transform))
    }

    fn mesh(&mut self, json: &Json, texture: Texture, parts: &Parts<'_>) -> Result<Attachment<usize>, String> {
        self.leave_out_keys(json, &[("glueWeights", "gluing meshes")]);
        let lists = ["vertices", "triangles", "weights", "bonePose"].map(|key| json.list(key).map_or(0, <[_]>::len));
        self.job.reserve(lists.iter().sum::<usize>() as u64 * NUMBER_BYTES)?;
        let (positions, uvs) = (groups::<f32, 2>(json, "vertices")?, groups::<f32, 2>(json, "uvs")?);
        if positions.len() != uvs.len() {
            return Err(format!("the mesh has {} vertices, but {} \"uvs\"", positions.len(), uvs.len()));
        }
        // Texture coordinates span what the packer kept, unless the mesh says that it is of the whole.
        let is_of_whole = values::pair(json, ["width", "height"], 0.0)? * texture.scale == texture.size;
        let in_frame = |uv: Vec2| (texture.kept.min + uv * texture.kept.size()) / texture.size;
        let uvs = uvs.into_iter().map(Vec2::from).map(|uv| if is_of_whole { uv } else { in_frame(uv) });
        let vertices = positions.iter().copied().map(Vec2::from).zip(uvs);
        let mesh = Mesh::new(vertices, groups(json, "triangles")?).map_err(|cause| cause.to_string())?;
        if json.list("weights")?.is_empty() {
            return Ok(Attachment::mesh(texture.frame, mesh));
        }

        let bone = |index: f32| {
            let found = parts.bones.get(index as usize).filter(|_| index >= 0.0 && index.fract() == 0.0);
            found.ok_or_else(|| format!("it is bound to bone {index}, but there are {}", parts.bones.len()))
        };
        let mut bind_pose = HashMap::new();
        for [index, matrix @ ..] in groups::<f32, 7>(json, "bonePose")? {
            bind_pose.insert(bone(index)?.clone(), Affine2::from_cols_array(&matrix));
        }
        let (numbers, mut weights) = (values::numbers::<f32>(json, "weights")?, Vec::new());
        let mut rest = numbers.as_slice();
        // For each vertex, a count and then so many bones with their weights.
        while let [count, after @ ..] = rest {
            let shares;
            (shares, rest) = after
                .split_at_checked((*count as usize).saturating_mul(2))
                .ok_or_else(|| format!("the \"weights\" of vertex {} are cut short", weights.len()))?;
            let shares = shares.as_chunks().0.iter().map(|&[index, weight]| Ok((bone(index)?.as_str(), weight)));
            weights.push(shares.collect::<Result<Vec<_>, String>>()?);
        }
        let slot_pose = groups::<f32, 6>(json, "slotPose")?.first().map_or(Affine2::IDENTITY, Affine2::from_cols_array);
        Ok(Attachment::weighted_mesh(texture.frame, mesh, weights).bound_at(bind_pose, slot_pose))
    }
}
