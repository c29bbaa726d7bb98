//! Reads displays, which are what a skin puts in each slot: images, meshes and nested armatures.

use std::collections::HashMap;

use glam::{Affine2, Vec2};

use super::reader::Reader;
use super::values::{self, groups, text};
use crate::error::Cause;
use crate::geom::Mesh;
use crate::names::UniqueNames;
use crate::read::atlas::dragonbones::Texture;
use crate::read::builder::model_error;
use crate::read::text::Value;
use crate::skeleton::rig::Attachment;

/// An upper bound on the memory for one number of a mesh while its skeleton is built, including a copy of a bone's
/// name.
const NUMBER_BYTES: u64 = 160;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Image,
    Armature,
    Mesh,
}

pub(super) struct Display<'j> {
    pub name: String,
    /// Its name, made unique within the slot. `None` if it shows nothing.
    pub attachment: Option<String>,
    pub kind: Kind,
    pub json: &'j Value,
    /// The display that holds a mesh's vertices: this one, or the one that it shares them with.
    geometry: Option<&'j Value>,
}

impl Display<'_> {
    /// The name of its texture or armature.
    pub fn path(&self) -> String {
        text(self.json, "path").unwrap_or_else(|| self.name.clone())
    }

    /// Its vertex count, if the deform timeline for the mesh `name` applies to it.
    pub fn deformed_as(&self, name: &str) -> Option<usize> {
        let inherits = self.json.optional("inheritDeform").or(self.json.optional("inheritFFD")).unwrap_or(true);
        let is_target = self.name == name || (inherits && text(self.json, "share").as_deref() == Some(name));
        (is_target && self.kind == Kind::Mesh).then_some(self.geometry?.list("vertices").len() / 2)
    }
}

impl Reader<'_> {
    /// A skin's displays, by slot.
    pub(super) fn displays<'j>(&mut self, skin: &'j Value) -> HashMap<String, Vec<Display<'j>>> {
        let mut meshes = HashMap::new();
        for slot in skin.list("slot") {
            for json in slot.list("display").iter().filter(|json| json.get("triangles").is_some()) {
                let slot = text(slot, "name");
                let name = text(json, "name");
                meshes.entry((None, name.clone())).or_insert(json);
                meshes.entry((slot, name)).or_insert(json);
            }
        }
        let mut by_slot = HashMap::new();
        for slot in skin.list("slot") {
            let name = text(slot, "name").unwrap_or_default();
            let mut names = UniqueNames::default();
            let display = |json: &'j Value| {
                let kind = self.kind(json);
                let own_name = text(json, "name").unwrap_or_default();
                let geometry = match text(json, "share") {
                    None => Some(json),
                    share => [Some(name.clone()), None]
                        .into_iter()
                        .find_map(|slot| meshes.get(&(slot, share.clone())).copied()),
                };
                let attachment = kind.map(|_| names.claim(&own_name));
                Display { name: own_name, attachment, kind: kind.unwrap_or(Kind::Image), json, geometry }
            };
            let displays = slot.list("display").iter().map(display).collect();
            by_slot.insert(name, displays);
        }
        by_slot
    }

    fn kind(&mut self, json: &Value) -> Option<Kind> {
        match text(json, "type") {
            _ if matches!(json, Value::Null) => None,
            None => Some(Kind::Image),
            Some(kind) => match &*kind.to_lowercase() {
                "image" | "0" => Some(Kind::Image),
                "armature" | "1" => Some(Kind::Armature),
                "mesh" | "2" => Some(Kind::Mesh),
                _ => {
                    self.note_unsupported(format!("a display of type {kind:?}"));
                    None
                }
            },
        }
    }

    /// The attachment for an image or a mesh. `bones` are the names that a mesh's weights refer to by index.
    pub(super) fn textured(&mut self, display: &Display<'_>, bones: &[String]) -> Result<Attachment<usize>, Cause> {
        let json = display.json;
        let path = display.path();
        let transform = values::transform(json).affine();
        let texture =
            *self.textures.get(&path).ok_or_else(|| Cause::corrupt(format!("the atlas has no texture {path:?}")))?;
        if display.kind == Kind::Mesh {
            let unshared =
                || Cause::corrupt(format!("there is no mesh {:?} to share", text(json, "share").unwrap_or_default()));
            return Ok(self.mesh(display.geometry.ok_or_else(unshared)?, texture, bones)?.transform(transform));
        }
        let pivot = json.optional("pivot").map_or(Vec2::splat(0.5), |at| values::pair(at, ["x", "y"], 0.0));
        let transform = transform * Affine2::from_scale(Vec2::splat(texture.scale.recip()));
        Ok(Attachment::frame(texture.frame)
            .center(texture.stated.min + pivot * texture.stated.size())
            .transform(transform))
    }

    fn mesh(&mut self, json: &Value, texture: Texture, bones: &[String]) -> Result<Attachment<usize>, Cause> {
        self.note_unsupported_keys(json, &[("glueWeights", "gluing meshes")]);
        let lists = ["vertices", "triangles", "weights", "bonePose"].map(|key| json.list(key).len());
        self.job.reserve(lists.iter().sum::<usize>() as u64 * NUMBER_BYTES)?;
        let positions = groups::<f32, 2>(json, "vertices")?;
        let uvs = groups::<f32, 2>(json, "uvs")?;
        if positions.len() != uvs.len() {
            return Err(Cause::corrupt(format!(
                "the mesh has {} vertices, but {} \"uvs\"",
                positions.len(),
                uvs.len()
            )));
        }
        // UVs span the trimmed rectangle, unless the mesh's stated size is that of the untrimmed frame.
        let is_untrimmed = values::pair(json, ["width", "height"], 0.0) * texture.scale == texture.stated.size();
        let area = if is_untrimmed { texture.stated } else { texture.trimmed };
        let uvs = uvs.into_iter().map(|uv| (area.min + Vec2::from(uv) * area.size()) / texture.size);
        let vertices = positions.iter().copied().map(Vec2::from).zip(uvs);
        let mesh = Mesh::new(vertices, groups(json, "triangles")?).map_err(model_error)?;
        if json.list("weights").is_empty() {
            return Ok(Attachment::mesh(texture.frame, mesh));
        }

        let bone = |index: f32| {
            let found = bones.get(index as usize).filter(|_| index >= 0.0 && index.fract() == 0.0);
            found.ok_or_else(|| Cause::corrupt(format!("it is bound to bone {index}, but there are {}", bones.len())))
        };
        let mut bind_pose = HashMap::new();
        for [index, matrix @ ..] in groups::<f32, 7>(json, "bonePose")? {
            let pose = Affine2::from_cols_array(&matrix);
            if !pose.matrix2.determinant().is_normal() {
                return Err(Cause::corrupt(format!("it is bound to {:?} at a scale of 0", bone(index)?)));
            }
            bind_pose.insert(bone(index)?.clone(), pose);
        }
        let numbers = values::numbers::<f32>(json, "weights")?;
        let mut weights = Vec::new();
        let mut rest = numbers.as_slice();
        // Each vertex has a count, and then that many pairs of a bone and a weight.
        while let [count, after @ ..] = rest {
            let (influences, later) = after
                .split_at_checked((*count as usize).saturating_mul(2))
                .ok_or_else(|| Cause::corrupt(format!("the \"weights\" of vertex {} are cut short", weights.len())))?;
            rest = later;
            let influences =
                influences.as_chunks().0.iter().map(|&[index, weight]| Ok((bone(index)?.as_str(), weight)));
            weights.push(influences.collect::<Result<Vec<_>, Cause>>()?);
        }
        let unbound = (0..positions.len()).find(|&vertex| weights.get(vertex).is_none_or(Vec::is_empty));
        if let Some(vertex) = unbound {
            return Err(Cause::corrupt(format!("vertex {vertex} has no bone")));
        }
        weights.truncate(positions.len());
        let slot_pose = groups::<f32, 6>(json, "slotPose")?.first().map_or(Affine2::IDENTITY, Affine2::from_cols_array);
        Ok(Attachment::weighted_mesh(texture.frame, mesh, weights).with_bind_pose(bind_pose, slot_pose))
    }
}
