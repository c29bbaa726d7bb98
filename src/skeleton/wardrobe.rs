//! Choosing what a puppet's slots show, and looking into them.

use std::sync::Arc;

use glam::{Affine2, Vec4};

use super::Puppet;
use super::attachment::{Attachment, Fitting};
use super::names::within;
use super::shared::Skeleton;
use super::worn::{Cause, Piece};
use crate::error::{Error, Result};
use crate::geom::Blend;

impl<F: Copy> Puppet<F> {
    /// Makes a slot show one of its attachments, or nothing, whatever the motion says.
    ///
    /// # Errors
    /// If there is no such slot, or it has no such attachment.
    pub fn show(&mut self, slot: &str, attachment: Option<&str>) -> Result<()> {
        let index = self.slot(slot)?;
        let shown = attachment.map(|name| self.skeleton.slots[index].names.find(name)).transpose();
        self.pin(index, Some(within("slot", slot, shown)?));
        Ok(())
    }

    /// Undoes [`show`](Self::show), and gives the slot back to the motion.
    ///
    /// # Errors
    /// If there is no such slot.
    pub fn release(&mut self, slot: &str) -> Result<()> {
        self.pin(self.slot(slot)?, None);
        Ok(())
    }

    fn pin(&mut self, slot: usize, pinned: Option<Option<usize>>) {
        if std::mem::replace(&mut self.slots[slot].pinned, pinned) != pinned {
            self.pose(Cause::Edit);
        }
    }

    /// Gives a slot of this puppet another attachment, from any sheet. Under a name that the slot has
    /// already, it is shown wherever the old one would be: that is how to change an outfit. Under
    /// a new name, it waits for [`show`](Self::show).
    ///
    /// # Errors
    /// If there is no such slot, or the attachment does not fit the skeleton.
    pub fn attach(&mut self, slot: &str, name: &str, attachment: Attachment<F>) -> Result<()> {
        let Skeleton { armature, slots } = &mut self.skeleton;
        let index = armature.slots.find(slot)?;
        let fitting = Fitting { bones: &armature.bones, rest: &armature.rest_places };
        let fitted = within("attachment", name, attachment.fit(fitting, slots[index].bone))?;
        let slot = &mut Arc::make_mut(slots)[index];
        let place = Arc::make_mut(&mut slot.names).claim(name);
        match slot.attachments.get_mut(place) {
            Some(old) => *old = fitted,
            None => slot.attachments.push(fitted),
        }
        self.slots[index].refit(&slot.attachments, place);
        self.pose(Cause::Edit);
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

    /// The map to the world from the space of what a slot shows, if it shows anything.
    ///
    /// # Errors
    /// If there is no such slot.
    pub fn placement(&self, slot: &str) -> Result<Option<Affine2>> {
        Ok(self.piece(self.slot(slot)?).map(|(_, placement, ..)| self.transform * placement))
    }

    /// The puppet that a slot shows. Its world is the slot's space, which
    /// [`placement`](Self::placement) maps to this one's.
    ///
    /// # Errors
    /// If there is no such slot, or it is not showing a skeleton.
    pub fn nested(&self, slot: &str) -> Result<&Self> {
        self.slots[self.slot(slot)?].nested().ok_or_else(|| not_nested(slot))
    }

    /// The same, to give it a motion of its own. Its parent advances it.
    ///
    /// # Errors
    /// As for [`nested`](Self::nested).
    pub fn nested_mut(&mut self, slot: &str) -> Result<&mut Self> {
        let index = self.slot(slot)?;
        self.slots[index].nested_mut().ok_or_else(|| not_nested(slot))
    }

    /// The slots' indices, from back to front.
    #[inline]
    pub(crate) fn order(&self) -> impl Iterator<Item = usize> {
        let keys = self.skeleton.armature.motions[self.playback.motion].tracks.order.as_ref();
        let order = keys.map(|keys| keys.held(self.player().playhead().0));
        (0..self.slots.len()).map(move |place| order.map_or(place, |order| order[place].0))
    }

    pub(crate) fn slot(&self, name: &str) -> Result<usize> {
        self.skeleton.armature.slots.find(name)
    }

    /// What a slot shows, the map from that to the skeleton, and its tint and blending.
    #[inline(always)]
    pub(crate) fn piece(&self, index: usize) -> Option<(Piece<'_, F>, Affine2, Vec4, Blend)> {
        let slot = &self.skeleton.slots[index];
        let (piece, placement) = self.slots[index].piece(&slot.attachments, self.bones[slot.bone])?;
        Some((piece, placement, self.settings.colors[index], slot.blend))
    }
}

fn not_nested(slot: &str) -> Error {
    Error::Invalid(format!("the slot {slot:?} is not showing a skeleton"))
}
