//! Binding a mesh's vertices to bones.

use std::collections::HashMap;

use glam::{Affine2, Vec2};

use super::names::Names;
use crate::error::{Result, require};

/// For each vertex, the bones that move it and by what share.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Weights {
    pub vertices: Vec<Vec<(String, f32)>>,
    /// Where bones were when the mesh was bound, if not at rest, with the mesh's own place among them.
    pub bind_pose: Option<(HashMap<String, Affine2>, Affine2)>,
}

/// The same, ready to use.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Skin {
    /// Each bone that is used, and the map from the mesh to its space.
    binds: Vec<(usize, Affine2)>,
    /// A vertex, one of `binds` and a weight, in order of vertex.
    shares: Vec<(u32, u32, f32)>,
}

impl Skin {
    /// `rest` is each bone's place at rest, and `placement` the mesh's.
    pub fn new(weights: &Weights, count: usize, bones: &Names, rest: &[Affine2], placement: Affine2) -> Result<Self> {
        let given = weights.vertices.len();
        require!(given == count, "the mesh has {count} vertices, but there are weights for {given}");
        let (mut skin, mut known) = (Self { binds: Vec::new(), shares: Vec::new() }, HashMap::new());
        for (vertex, shares) in (0..).zip(&weights.vertices) {
            require!(!shares.is_empty(), "vertex {vertex} has no bone");
            for (name, weight) in shares {
                let bone = bones.find(name)?;
                let bind = *known.entry(bone).or_insert(skin.binds.len());
                if bind == skin.binds.len() {
                    let (pose, mesh) = match &weights.bind_pose {
                        Some((poses, mesh)) => (poses.get(name).copied().unwrap_or(rest[bone]), *mesh),
                        None => (rest[bone], placement),
                    };
                    require!(pose.matrix2.determinant().is_normal(), "it is bound to {name:?} at a scale of 0");
                    skin.binds.push((bone, pose.inverse() * mesh));
                }
                skin.shares.push((vertex, bind as u32, *weight));
            }
        }
        Ok(skin)
    }

    pub fn len(&self) -> usize {
        self.shares.len()
    }

    /// Takes points from the mesh's space to the skeleton's.
    pub fn apply(&self, bones: &[Affine2], points: &mut [Vec2]) {
        for (point, shares) in points.iter_mut().zip(self.shares.chunk_by(|one, next| one.0 == next.0)) {
            let pulls = shares.iter().map(|&(_, bind, weight)| {
                let (bone, bone_from_mesh) = self.binds[bind as usize];
                bones[bone].transform_point2(bone_from_mesh.transform_point2(*point)) * weight
            });
            *point = pulls.sum();
        }
    }
}
