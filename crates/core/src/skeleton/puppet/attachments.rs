//! Changing and querying the attachments that a puppet's slots show.

use std::sync::Arc;

use glam::{Affine2, Vec4};

use super::pose::PoseReason;
use super::state::{Attached, AttachmentState, Puppet, SlotState};
use crate::error::{Error, Result};
use crate::geom::{Blend, Mesh};
use crate::skeleton::attachment::{Attachment, RestBones};
use crate::skeleton::data::{CompiledAttachment, Content, Skeleton};
use crate::skeleton::names::with_context;

/// What a slot shows, for drawing.
#[doc(hidden)]
pub enum Drawable<'a, F> {
    /// The flag says whether the frame's pivot applies.
    Frame(F, bool),
    Mesh(F, &'a Mesh),
    Nested(&'a Puppet<F>),
}

impl<F: Copy> Puppet<F> {
    /// Makes a slot show one of its attachments, or nothing, overriding the motion.
    ///
    /// # Errors
    /// If there is no such slot, or it has no such attachment.
    #[doc(alias = "set_attachment")]
    pub fn show(&mut self, slot: &str, attachment: Option<&str>) -> Result<()> {
        let index = self.slot(slot)?;
        let shown = attachment.map(|name| self.skeleton.slots[index].names.find(name)).transpose();
        self.set_override(index, Some(with_context("slot", slot, shown)?));
        Ok(())
    }

    /// Undoes [`show`](Self::show), so that the motion controls the slot again.
    ///
    /// # Errors
    /// If there is no such slot.
    pub fn release(&mut self, slot: &str) -> Result<()> {
        self.set_override(self.slot(slot)?, None);
        Ok(())
    }

    fn set_override(&mut self, slot: usize, forced: Option<Option<usize>>) {
        if self.slots[slot].forced != forced {
            self.slots[slot].forced = forced;
            self.update_pose(PoseReason::Edit);
        }
    }

    /// Gives a slot of this puppet another attachment, from any sheet. If the slot already has one called
    /// `name`, it is replaced, which is how to change an outfit. An attachment with a new name is not shown
    /// until [`show`](Self::show) selects it.
    ///
    /// # Errors
    /// If there is no such slot, or the attachment does not fit the skeleton.
    #[doc(alias = "skin")]
    pub fn attach(&mut self, slot: &str, name: &str, attachment: Attachment<F>) -> Result<()> {
        self.compile_attachment(slot, name, &attachment)?;
        match self.attached.iter_mut().find(|known| known.slot == slot && known.name == name) {
            Some(known) => known.attachment = attachment,
            None => self.attached.push(Attached { slot: slot.to_owned(), name: name.to_owned(), attachment }),
        }
        Ok(())
    }

    pub(super) fn compile_attachment(&mut self, slot: &str, name: &str, attachment: &Attachment<F>) -> Result<()> {
        let Skeleton { armature, slots, .. } = &mut self.skeleton;
        let index = armature.slots.find(slot)?;
        let rest_bones = RestBones { bones: &armature.bones, rest: &armature.rest_transforms };
        let compiled = with_context("attachment", name, attachment.compile(rest_bones, slots[index].bone))?;
        let slot = &mut Arc::make_mut(slots)[index];
        let position = Arc::make_mut(&mut slot.names).find_or_add(name);
        match slot.attachments.get_mut(position) {
            Some(old) => *old = compiled,
            None => slot.attachments.push(compiled),
        }
        self.slots[index].reset_attachment(&slot.attachments, position);
        self.update_pose(PoseReason::Edit);
        Ok(())
    }

    /// The name of the attachment that a slot shows, if it shows one.
    ///
    /// # Errors
    /// If there is no such slot.
    pub fn shown(&self, slot: &str) -> Result<Option<&str>> {
        let index = self.slot(slot)?;
        Ok(self.slots[index].shown.map(|shown| self.skeleton.slots[index].names.list()[shown].as_str()))
    }

    /// The transform from the space of a slot's current attachment to the world, if it shows one.
    ///
    /// # Errors
    /// If there is no such slot.
    pub fn placement(&self, slot: &str) -> Result<Option<Affine2>> {
        Ok(self.drawable(self.slot(slot)?).map(|(_, placement, ..)| self.transform * placement))
    }

    /// The nested puppet that a slot shows. Its world coordinates are in the slot's space, which
    /// [`placement`](Self::placement) transforms to this puppet's world.
    ///
    /// # Errors
    /// If there is no such slot, or it is not showing a skeleton.
    pub fn nested(&self, slot: &str) -> Result<&Self> {
        self.slots[self.slot(slot)?].nested().ok_or_else(|| not_nested(slot))
    }

    /// The nested puppet, to play another motion on it, for example. Its parent advances it.
    ///
    /// # Errors
    /// As for [`nested`](Self::nested).
    pub fn nested_mut(&mut self, slot: &str) -> Result<&mut Self> {
        let index = self.slot(slot)?;
        self.slots[index].nested_mut().ok_or_else(|| not_nested(slot))
    }

    /// The slots' indices, from back to front.
    #[inline]
    #[doc(hidden)]
    pub fn slots_back_to_front(&self) -> impl Iterator<Item = usize> {
        let keys = self.skeleton.armature.motions[self.playback.motion].tracks.draw_order.as_ref();
        let order = keys.map(|keys| keys.stepped_at(self.player().playhead().0));
        (0..self.slots.len()).map(move |position| order.map_or(position, |order| order[position].0))
    }

    #[doc(hidden)]
    pub fn slot(&self, name: &str) -> Result<usize> {
        self.skeleton.armature.slots.find(name)
    }

    /// What a slot shows, the transform from that to the skeleton's space, and its tint and blend mode.
    #[inline(always)]
    #[doc(hidden)]
    pub fn drawable(&self, index: usize) -> Option<(Drawable<'_, F>, Affine2, Vec4, Blend)> {
        let slot = &self.skeleton.slots[index];
        let (drawable, placement) = self.slots[index].drawable(&slot.attachments, self.bones[slot.bone])?;
        Some((drawable, placement, self.local_pose.colors[index], slot.blend))
    }
}

impl<F: Copy> SlotState<F> {
    /// What the slot shows, and the transform from that to the skeleton's space. `bone` is the bone's transform.
    #[inline(always)]
    fn drawable<'a>(
        &'a self,
        attachments: &[CompiledAttachment<F>],
        bone: Affine2,
    ) -> Option<(Drawable<'a, F>, Affine2)> {
        let attachment = &attachments[self.shown?];
        let drawable = match (&attachment.content, self.states.get(self.shown?)) {
            (Content::Frame(frame), _) | (_, Some(AttachmentState::Frame(frame))) => {
                Drawable::Frame(*frame, !attachment.has_center)
            }
            (Content::Mesh(frame, _), Some(AttachmentState::Mesh(posed))) if attachment.skin.is_some() => {
                return Some((Drawable::Mesh(*frame, posed), Affine2::IDENTITY));
            }
            (Content::Mesh(frame, _), Some(AttachmentState::Mesh(posed))) => Drawable::Mesh(*frame, posed),
            (_, Some(AttachmentState::Nested(puppet))) => Drawable::Nested(puppet),
            _ => return None,
        };
        Some((drawable, bone * attachment.transform))
    }

    fn nested(&self) -> Option<&Puppet<F>> {
        if let AttachmentState::Nested(puppet) = self.states.get(self.shown?)? { Some(puppet) } else { None }
    }

    fn nested_mut(&mut self) -> Option<&mut Puppet<F>> {
        if let AttachmentState::Nested(puppet) = self.states.get_mut(self.shown?)? { Some(puppet) } else { None }
    }
}

fn not_nested(slot: &str) -> Error {
    Error::invalid(format!("the slot {slot:?} is not showing a skeleton"))
}
