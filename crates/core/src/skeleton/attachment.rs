//! What a slot can show.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine2, Vec2};

use super::data::{CompiledAttachment, Content, MAX_DEPTH, Skeleton};
use super::names::Names;
use super::skin::{Skin, Weights};
use crate::anim::Clip;
use crate::error::{Result, require_within_limit};
use crate::geom::Mesh;
use crate::id::FrameId;

/// What a [`Slot`](crate::rig::Slot) can show, in the space of its bone.
///
/// A clip or a nested skeleton starts when it appears. It plays at the speed of the puppet that
/// shows it, and keeps playing when the puppet's motion ends. It also keeps playing through a change of
/// motion, unless the slot has several keyframes.
#[derive(Clone, Debug)]
#[must_use]
pub struct Attachment<F = FrameId> {
    content: Content<F>,
    center: Option<Vec2>,
    transform: Affine2,
    weights: Option<Weights>,
    follows_parent: bool,
}

impl<F: Copy> Attachment<F> {
    fn new(content: Content<F>) -> Self {
        Self { content, center: None, transform: Affine2::IDENTITY, weights: None, follows_parent: false }
    }

    /// A frame. Its pivot, or else its top-left corner, is placed at the bone's origin.
    pub fn frame(frame: F) -> Self {
        Self::new(Content::Frame(frame))
    }

    /// The frames of a clip, placed in the same way.
    pub fn clip(clip: Clip<F>) -> Self {
        Self::new(Content::Clip(clip))
    }

    /// A mesh textured with a frame. It moves with the bone, and motions can deform it.
    pub fn mesh(frame: F, mesh: Mesh) -> Self {
        Self::new(Content::Mesh(frame, Arc::new(mesh)))
    }

    /// A skinned mesh, whose vertices follow several bones. `weights` has a list for each vertex, of bones and
    /// their weights, which should add up to 1. The bind pose is the skeleton's rest pose.
    #[doc(alias = "skinned_mesh")]
    pub fn weighted_mesh<'a, W>(frame: F, mesh: Mesh, weights: impl IntoIterator<Item = W>) -> Self
    where
        W: IntoIterator<Item = (&'a str, f32)>,
    {
        let owned = |influences: W| influences.into_iter().map(|(bone, weight)| (bone.to_owned(), weight)).collect();
        let weights = Weights { vertices: weights.into_iter().map(owned).collect(), bind_pose: None };
        Self { weights: Some(weights), ..Self::mesh(frame, mesh) }
    }

    /// A nested skeleton, which plays `motion` automatically, or its first motion if that is `None`.
    /// [`Puppet::nested_mut`](crate::Puppet::nested_mut) gives access to it.
    pub fn skeleton(skeleton: Skeleton<F>, motion: Option<&str>) -> Self {
        Self::new(Content::Skeleton(skeleton, motion.map(str::to_owned)))
    }

    /// The point of the attachment that is placed at the bone's origin. It overrides a frame's pivot.
    pub fn center(self, center: Vec2) -> Self {
        Self { center: Some(center), ..self }
    }

    /// Moves, rotates or scales it relative to the bone, after the centre is placed.
    pub fn transform(self, transform: impl Into<Affine2>) -> Self {
        Self { transform: transform.into(), ..self }
    }

    /// Whether a nested skeleton starts its motion of the same name whenever its parent starts one.
    #[doc(hidden)]
    pub fn following_parent(self, follows_parent: bool) -> Self {
        Self { follows_parent, ..self }
    }

    /// Sets a weighted mesh's bind pose: the transforms of the bones and of the mesh when it was bound.
    #[doc(hidden)]
    pub fn with_bind_pose(mut self, bones: HashMap<String, Affine2>, mesh: Affine2) -> Self {
        if let Some(weights) = &mut self.weights {
            weights.bind_pose = Some((bones, mesh));
        }
        self
    }

    pub(super) fn compile(&self, rest_bones: RestBones<'_>, bone: usize) -> Result<CompiledAttachment<F>> {
        let RestBones { bones, rest } = rest_bones;
        let transform = self.transform * Affine2::from_translation(-self.center.unwrap_or_default());
        let skin = match (&self.content, &self.weights) {
            (Content::Mesh(_, mesh), Some(weights)) => {
                Some(Arc::new(Skin::new(weights, mesh.positions().len(), bones, rest, rest[bone] * transform)?))
            }
            (Content::Skeleton(skeleton, motion), _) => {
                if let Some(motion) = motion {
                    // This only checks that the motion exists.
                    skeleton.motion(motion)?;
                }
                require_within_limit!(skeleton.depth() < MAX_DEPTH, "skeletons may be nested {MAX_DEPTH} deep at most");
                None
            }
            _ => None,
        };
        Ok(CompiledAttachment {
            content: self.content.clone(),
            transform,
            has_center: self.center.is_some(),
            follows_parent: self.follows_parent,
            skin,
        })
    }
}

/// The bones of the skeleton that an attachment is added to, and their skeleton-space transforms in the rest pose.
#[derive(Clone, Copy)]
pub(super) struct RestBones<'a> {
    pub bones: &'a Names,
    pub rest: &'a [Affine2],
}
