//! The immutable data of a built skeleton, which its puppets share. Names are resolved to indices here.
//!
//! A skeleton has slots, a slot has attachments, and an attachment can be a skeleton, so these recursive types are
//! defined together.

use std::sync::Arc;
use std::time::Duration;

use glam::Affine2;

use super::names::{Names, with_context};
use super::pose::{Hierarchy, LocalPose};
use super::skin::Skin;
use super::tracks::CompiledMotion;
use crate::anim::{Clip, Timing};
use crate::error::Result;
use crate::geom::{Blend, Color, Mesh};
use crate::id::FrameId;
use crate::reload::Origin;

/// The limit on `Skeleton::size`. Each use of a nested skeleton is a separate puppet, so without a limit a small
/// file could ask for billions.
pub(super) const MAX_SIZE: usize = 1 << 20;
/// The limit on nesting, since posing and drawing are recursive.
#[doc(hidden)]
pub const MAX_DEPTH: usize = 16;

/// Bones, their attachments and their motions. It is immutable, and cheap to clone.
///
/// It comes from a DragonBones file, by way of `SheetHandle::skeleton`,
/// or from a [`Rig`](crate::rig::Rig). A [`Puppet`](crate::Puppet) plays it, as a
/// [`Player`](crate::Player) plays a [`Clip`]. As in a clip, a frame can be any value.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias("Armature", "SkeletonData"))]
pub struct Skeleton<F = FrameId> {
    pub(super) armature: Arc<Armature>,
    pub(super) slots: Arc<[CompiledSlot<F>]>,
    #[doc(hidden)]
    pub origin: Origin<Skeleton<F>>,
}

/// The parts of a skeleton that do not depend on the type of its frames.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Armature {
    pub bones: Names,
    pub slots: Names,
    pub iks: Names,
    pub motion_names: Names,
    pub hierarchy: Hierarchy,
    pub rest: LocalPose,
    /// Each bone's skeleton-space transform in the rest pose, without constraints.
    pub rest_transforms: Vec<Affine2>,
    pub motions: Vec<CompiledMotion>,
    pub size: usize,
    pub depth: usize,
}

impl<F: Copy> Skeleton<F> {
    /// The timing, repeat count and markers of a motion, as a clip whose frames are the numbers 0, 1, 2 and so on.
    ///
    /// # Errors
    /// If there is none of that name; the message lists those that exist.
    pub fn motion(&self, name: &str) -> Result<Clip<usize>> {
        Ok(self.armature.motions[self.armature.motion_names.find(name)?].clip.clone())
    }

    #[doc(hidden)]
    pub fn has_motion(&self, name: &str) -> bool {
        self.armature.motion_names.contains(name)
    }

    /// Every motion with its name. There is at least one.
    pub fn motions(&self) -> impl Iterator<Item = (&str, &Clip<usize>)> {
        self.armature.motion_names.iter().zip(self.armature.motions.iter().map(|motion| &motion.clip))
    }

    /// The names of the bones.
    pub fn bones(&self) -> impl ExactSizeIterator<Item = &str> {
        self.armature.bones.iter()
    }

    /// The names of the slots, from back to front in the rest pose.
    pub fn slots(&self) -> impl ExactSizeIterator<Item = &str> {
        self.armature.slots.iter()
    }

    /// The names of a slot's attachments.
    ///
    /// # Errors
    /// If there is no such slot.
    pub fn attachments(&self, slot: &str) -> Result<impl ExactSizeIterator<Item = &str>> {
        Ok(self.slots[self.armature.slots.find(slot)?].names.iter())
    }

    /// The names of the IK constraints.
    pub fn iks(&self) -> impl ExactSizeIterator<Item = &str> {
        self.armature.iks.iter()
    }

    /// The same skeleton with each frame converted to another value.
    pub fn map<G: Copy>(&self, mut convert: impl FnMut(F) -> G) -> Skeleton<G> {
        Skeleton {
            armature: self.armature.clone(),
            slots: self.slots.iter().map(|slot| slot.map(&mut convert)).collect(),
            origin: Origin::default(),
        }
    }

    /// The same skeleton with this timing for all its motions. Nested skeletons are unchanged.
    #[doc(hidden)]
    pub fn retimed(&self, timing: &Timing) -> Result<Self> {
        let mut armature = Armature::clone(&self.armature);
        for (motion, name) in armature.motions.iter_mut().zip(armature.motion_names.list()) {
            motion.clip = with_context("motion", name, motion.clip_spec.clip(timing.clone()))?;
        }
        Ok(Self { armature: Arc::new(armature), slots: self.slots.clone(), origin: Origin::default() })
    }

    /// How many bones, slots, vertices and the like a puppet of it has, including nested skeletons.
    #[doc(hidden)]
    pub fn size(&self) -> usize {
        self.armature.size
    }

    /// The nesting depth, which is 1 if nothing is nested in it.
    pub(super) fn depth(&self) -> usize {
        self.armature.depth
    }
}

/// A slot of a built skeleton.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct CompiledSlot<F> {
    pub bone: usize,
    pub blend: Blend,
    pub color: Color,
    /// The attachment that is shown in the rest pose.
    pub shown: Option<usize>,
    pub attachments: Vec<CompiledAttachment<F>>,
    pub names: Arc<Names>,
}

impl<F: Copy> CompiledSlot<F> {
    pub fn map<G: Copy>(&self, convert: &mut dyn FnMut(F) -> G) -> CompiledSlot<G> {
        let Self { bone, blend, color, shown, .. } = *self;
        let attachments = self.attachments.iter().map(|attachment| attachment.map(convert)).collect();
        CompiledSlot { bone, blend, color, shown, attachments, names: self.names.clone() }
    }
}

/// What an attachment shows.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Content<F> {
    Frame(F),
    Clip(Clip<F>),
    Mesh(F, Arc<Mesh>),
    /// A nested skeleton, and the name of the motion that it starts on. `None` means its first motion.
    Skeleton(Skeleton<F>, Option<String>),
}

/// An attachment of a built skeleton.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct CompiledAttachment<F> {
    pub content: Content<F>,
    /// From the attachment's space to the bone's, including the offset of the centre.
    pub transform: Affine2,
    pub has_center: bool,
    pub follows_parent: bool,
    pub skin: Option<Arc<Skin>>,
}

impl<F: Copy> CompiledAttachment<F> {
    /// What it adds to the [size](Skeleton::size) of a skeleton.
    pub fn size(&self) -> usize {
        1 + match &self.content {
            Content::Frame(_) => 0,
            Content::Clip(clip) => clip.frames().len(),
            Content::Mesh(_, mesh) => {
                mesh.positions().len() + mesh.triangles().len() + self.skin.as_deref().map_or(0, Skin::len)
            }
            Content::Skeleton(skeleton, _) => skeleton.size(),
        }
    }

    /// The length of its own animation, if it is a clip or a skeleton.
    pub fn length(&self) -> Option<Duration> {
        match &self.content {
            Content::Clip(clip) => Some(clip.length()),
            Content::Skeleton(skeleton, Some(motion)) => skeleton.motion(motion).ok().map(|clip| clip.length()),
            Content::Skeleton(skeleton, None) => skeleton.motions().next().map(|(_, clip)| clip.length()),
            Content::Frame(_) | Content::Mesh(..) => None,
        }
    }

    pub fn depth(&self) -> usize {
        if let Content::Skeleton(skeleton, _) = &self.content { skeleton.depth() } else { 0 }
    }

    pub fn map<G: Copy>(&self, convert: &mut dyn FnMut(F) -> G) -> CompiledAttachment<G> {
        let content = match &self.content {
            Content::Frame(frame) => Content::Frame(convert(*frame)),
            Content::Clip(clip) => Content::Clip(clip.map(convert)),
            Content::Mesh(frame, mesh) => Content::Mesh(convert(*frame), mesh.clone()),
            Content::Skeleton(skeleton, motion) => Content::Skeleton(skeleton.map(convert), motion.clone()),
        };
        CompiledAttachment {
            content,
            transform: self.transform,
            has_center: self.has_center,
            follows_parent: self.follows_parent,
            skin: self.skin.clone(),
        }
    }
}
