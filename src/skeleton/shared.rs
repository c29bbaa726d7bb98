//! A finished skeleton, which its puppets share.

use std::sync::Arc;

use glam::Affine2;

use super::motion::FittedMotion;
use super::names::{Names, within};
use super::pose::{Hierarchy, Settings};
use super::slot::FittedSlot;
use crate::anim::{Clip, Timing};
use crate::error::Result;
use crate::id::FrameId;

/// Each use of a nested skeleton is a puppet of its own, so a small file could ask for billions.
pub(super) const MAX_SIZE: usize = 1 << 20;

/// Bones, what hangs on them, and their motions. It is immutable, and a clone is two pointers.
///
/// It comes from a DragonBones file, by way of [`SheetHandle::skeleton`](crate::SheetHandle::skeleton),
/// or from a [`Rig`](crate::rig::Rig). A [`Puppet`](crate::Puppet) plays it, as a
/// [`Player`](crate::Player) does a [`Clip`], and as there a frame can be any value.
#[derive(Clone, Debug, PartialEq)]
pub struct Skeleton<F = FrameId> {
    pub(super) armature: Arc<Armature>,
    pub(super) slots: Arc<[FittedSlot<F>]>,
}

/// All of a skeleton that has nothing to do with pictures.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Armature {
    pub bones: Names,
    pub slots: Names,
    pub iks: Names,
    pub motion_names: Names,
    pub hierarchy: Hierarchy,
    pub rest: Settings,
    /// Each bone's place at rest, without constraints.
    pub rest_places: Vec<Affine2>,
    pub motions: Vec<FittedMotion>,
    pub size: usize,
    pub depth: usize,
}

impl<F: Copy> Skeleton<F> {
    /// The timing, repeat count and markers of a motion, as a clip of its frames' numbers.
    ///
    /// # Errors
    /// If there is none of that name; the message lists those that exist.
    pub fn motion(&self, name: &str) -> Result<Clip<usize>> {
        Ok(self.armature.motions[self.armature.motion_names.find(name)?].clip.clone())
    }

    pub(crate) fn has_motion(&self, name: &str) -> bool {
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

    /// The names of the slots, from back to front at rest.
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

    /// The same skeleton with each frame exchanged for another value.
    pub fn map<G: Copy>(&self, mut exchange: impl FnMut(F) -> G) -> Skeleton<G> {
        Skeleton {
            armature: self.armature.clone(),
            slots: self.slots.iter().map(|slot| slot.map(&mut exchange)).collect(),
        }
    }

    /// The same skeleton with this timing for each of its own motions.
    pub(crate) fn retimed(&self, timing: &Timing) -> Result<Self> {
        let mut armature = Armature::clone(&self.armature);
        for (motion, name) in armature.motions.iter_mut().zip(armature.motion_names.list()) {
            motion.clip = within("motion", name, motion.schedule.clip(timing.clone()))?;
        }
        Ok(Self { armature: Arc::new(armature), slots: self.slots.clone() })
    }

    /// How many bones, slots, vertices and the like a puppet of it has, with all that is nested.
    pub(crate) fn size(&self) -> usize {
        self.armature.size
    }

    /// 1 if nothing is nested in it.
    pub(super) fn depth(&self) -> usize {
        self.armature.depth
    }
}
