//! What a slot can show.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use glam::{Affine2, Vec2};

use super::Skeleton;
use super::names::Names;
use super::weights::{Skin, Weights};
use crate::anim::Clip;
use crate::error::{Result, require};
use crate::geom::Mesh;
use crate::id::FrameId;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Look<F> {
    Frame(F),
    Clip(Clip<F>),
    Mesh(F, Arc<Mesh>),
    /// With the name of the motion that it starts on, unless that is its first.
    Skeleton(Skeleton<F>, Option<String>),
}

/// What a [`Slot`](crate::rig::Slot) can show, in the space of its bone.
///
/// A clip or a nested skeleton starts when it appears. It goes at the speed of the puppet that
/// shows it, and goes on when that reaches the end of a motion or, unless the slot has several keys,
/// changes to another.
#[derive(Clone, Debug)]
#[must_use]
pub struct Attachment<F = FrameId> {
    look: Look<F>,
    center: Option<Vec2>,
    transform: Affine2,
    weights: Option<Weights>,
}

impl<F: Copy> Attachment<F> {
    fn new(look: Look<F>) -> Self {
        Self { look, center: None, transform: Affine2::IDENTITY, weights: None }
    }

    /// A frame, with its pivot, or else its top-left corner, at the start of the bone.
    pub fn frame(frame: F) -> Self {
        Self::new(Look::Frame(frame))
    }

    /// The frames of a clip, placed in the same way.
    pub fn clip(clip: Clip<F>) -> Self {
        Self::new(Look::Clip(clip))
    }

    /// A frame over a mesh, which moves with the bone and which motions can deform.
    pub fn mesh(frame: F, mesh: Mesh) -> Self {
        Self::new(Look::Mesh(frame, Arc::new(mesh)))
    }

    /// A mesh whose vertices follow several bones. `weights` has a list for each vertex, of bones and
    /// their shares, which should add up to 1. The mesh is bound as it lies while the skeleton rests.
    pub fn weighted_mesh<'a, W>(frame: F, mesh: Mesh, weights: impl IntoIterator<Item = W>) -> Self
    where
        W: IntoIterator<Item = (&'a str, f32)>,
    {
        let owned = |shares: W| shares.into_iter().map(|(bone, weight)| (bone.to_owned(), weight)).collect();
        let weights = Weights { vertices: weights.into_iter().map(owned).collect(), bind_pose: None };
        Self { weights: Some(weights), ..Self::mesh(frame, mesh) }
    }

    /// Another skeleton, which plays this motion, or else its first, by itself.
    /// [`Puppet::nested_mut`](crate::Puppet::nested_mut) reaches it.
    pub fn skeleton(skeleton: Skeleton<F>, motion: Option<&str>) -> Self {
        Self::new(Look::Skeleton(skeleton, motion.map(str::to_owned)))
    }

    /// The point of it that goes to the start of the bone, in place of a frame's pivot.
    pub fn center(self, center: Vec2) -> Self {
        Self { center: Some(center), ..self }
    }

    /// Moves, turns or scales it on the bone, after the centre is placed.
    pub fn transform(self, transform: impl Into<Affine2>) -> Self {
        Self { transform: transform.into(), ..self }
    }

    /// Says where the bones and the mesh were when a weighted mesh was bound.
    pub(crate) fn bound_at(mut self, bones: HashMap<String, Affine2>, mesh: Affine2) -> Self {
        if let Some(weights) = &mut self.weights {
            weights.bind_pose = Some((bones, mesh));
        }
        self
    }

    pub(super) fn fit(&self, Fitting { bones, rest }: Fitting<'_>, bone: usize) -> Result<Fitted<F>> {
        let transform = self.transform * Affine2::from_translation(-self.center.unwrap_or_default());
        let skin = match (&self.look, &self.weights) {
            (Look::Mesh(_, mesh), Some(weights)) => {
                Some(Arc::new(Skin::new(weights, mesh.positions().len(), bones, rest, rest[bone] * transform)?))
            }
            (Look::Skeleton(skeleton, motion), _) => {
                motion.as_deref().map(|motion| skeleton.motion(motion)).transpose()?;
                require!(skeleton.depth() < MAX_DEPTH, "skeletons may be nested {MAX_DEPTH} deep at most");
                None
            }
            _ => None,
        };
        Ok(Fitted { look: self.look.clone(), transform, has_center: self.center.is_some(), skin })
    }
}

/// Posing and drawing recurse this far.
pub(crate) const MAX_DEPTH: usize = 16;

/// The bones of the skeleton that an attachment joins, and their places at rest.
#[derive(Clone, Copy)]
pub(super) struct Fitting<'a> {
    pub bones: &'a Names,
    pub rest: &'a [Affine2],
}

/// An attachment of a skeleton.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Fitted<F> {
    pub look: Look<F>,
    /// To the bone's space, with the centre taken into account.
    pub transform: Affine2,
    pub has_center: bool,
    pub skin: Option<Arc<Skin>>,
}

impl<F: Copy> Fitted<F> {
    /// What it adds to the [size](Skeleton::size) of a skeleton.
    pub fn size(&self) -> usize {
        1 + match &self.look {
            Look::Frame(_) => 0,
            Look::Clip(clip) => clip.frames().len(),
            Look::Mesh(_, mesh) => {
                mesh.positions().len() + mesh.triangles().len() + self.skin.as_deref().map_or(0, Skin::len)
            }
            Look::Skeleton(skeleton, _) => skeleton.size(),
        }
    }

    /// How long it takes to move once through, if it moves by itself.
    pub fn length(&self) -> Option<Duration> {
        match &self.look {
            Look::Clip(clip) => Some(clip.length()),
            Look::Skeleton(skeleton, Some(motion)) => skeleton.motion(motion).ok().map(|clip| clip.length()),
            Look::Skeleton(skeleton, None) => skeleton.motions().next().map(|(_, clip)| clip.length()),
            Look::Frame(_) | Look::Mesh(..) => None,
        }
    }

    pub fn depth(&self) -> usize {
        if let Look::Skeleton(skeleton, _) = &self.look { skeleton.depth() } else { 0 }
    }

    pub fn map<G: Copy>(&self, exchange: &mut dyn FnMut(F) -> G) -> Fitted<G> {
        let look = match &self.look {
            Look::Frame(frame) => Look::Frame(exchange(*frame)),
            Look::Clip(clip) => Look::Clip(clip.map(exchange)),
            Look::Mesh(frame, mesh) => Look::Mesh(exchange(*frame), mesh.clone()),
            Look::Skeleton(skeleton, motion) => Look::Skeleton(skeleton.map(exchange), motion.clone()),
        };
        Fitted { look, transform: self.transform, has_center: self.has_center, skin: self.skin.clone() }
    }
}
