//! Linear blend skinning: binding a mesh's vertices to bones.

use std::collections::HashMap;

use glam::{Affine2, Vec2};

use super::names::Names;
use crate::error::{Result, require};

/// For each vertex, the bones that move it and their weights.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Weights {
    pub vertices: Vec<Vec<(String, f32)>>,
    /// The transforms of the bones and of the mesh when it was bound, if that was not in the rest pose.
    pub bind_pose: Option<(HashMap<String, Affine2>, Affine2)>,
}

/// `Weights` with the names resolved and the bind pose inverted.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Skin {
    /// Each bone that is used, and the transform from the mesh's space to the bone's.
    binds: Vec<(usize, Affine2)>,
    /// A vertex index, an index into `binds` and a weight, sorted by vertex.
    influences: Vec<(u32, u32, f32)>,
}

impl Skin {
    /// `rest` is each bone's skeleton-space transform in the rest pose, and `placement` is the mesh's.
    pub fn new(weights: &Weights, count: usize, bones: &Names, rest: &[Affine2], placement: Affine2) -> Result<Self> {
        let given = weights.vertices.len();
        require!(given == count, "the mesh has {count} vertices, but there are weights for {given}");
        let mut skin = Self { binds: Vec::new(), influences: Vec::new() };
        let mut bind_of_bone = HashMap::new();
        for (vertex, influences) in (0..).zip(&weights.vertices) {
            require!(!influences.is_empty(), "vertex {vertex} has no bone");
            for (name, weight) in influences {
                let bone = bones.find(name)?;
                let bind = *bind_of_bone.entry(bone).or_insert(skin.binds.len());
                if bind == skin.binds.len() {
                    let mut pose = rest[bone];
                    let mut mesh = placement;
                    if let Some((bound_bones, bound_mesh)) = &weights.bind_pose {
                        pose = bound_bones.get(name).copied().unwrap_or(pose);
                        mesh = *bound_mesh;
                    }
                    require!(pose.matrix2.determinant().is_normal(), "it is bound to {name:?} at a scale of 0");
                    skin.binds.push((bone, pose.inverse() * mesh));
                }
                skin.influences.push((vertex, bind as u32, *weight));
            }
        }
        Ok(skin)
    }

    pub fn len(&self) -> usize {
        self.influences.len()
    }

    /// Transforms points from the mesh's space to the skeleton's.
    pub fn apply(&self, bones: &[Affine2], points: &mut [Vec2]) {
        for (point, influences) in points.iter_mut().zip(self.influences.chunk_by(|one, next| one.0 == next.0)) {
            let weighted = influences.iter().map(|&(_, bind, weight)| {
                let (bone, bone_from_mesh) = self.binds[bind as usize];
                bones[bone].transform_point2(bone_from_mesh.transform_point2(*point)) * weight
            });
            *point = weighted.sum();
        }
    }
}
