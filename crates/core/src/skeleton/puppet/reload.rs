//! Moves a puppet to a later edition of its skeleton. Parts are matched by name, since their indices may have changed.

use super::pose::PoseReason;
use super::state::{Attached, AttachmentState, Puppet};
use crate::error::notice;

impl<F: Copy> Puppet<F> {
    #[inline]
    pub(super) fn follow_sheet(&mut self) {
        if self.skeleton.origin.is_stale() {
            self.reload();
        }
    }

    #[cold]
    fn reload(&mut self) {
        let Some(skeleton) = self.skeleton.origin.latest() else { return self.skeleton.origin.skip_edition() };
        let old = std::mem::replace(self, Self::new(skeleton));
        self.take_over(old);
    }

    fn take_over(&mut self, old: Self) {
        self.transform = old.transform;
        self.color = old.color;
        self.flash = old.flash;
        self.blend = old.blend;
        self.material = old.material;
        self.layer = old.layer;
        self.sort_key = old.sort_key;
        self.deferred = old.deferred;
        for Attached { slot, name, attachment } in &old.attached {
            if let Err(cause) = self.compile_attachment(slot, name, attachment) {
                notice(format_args!("a puppet has lost its attachment {name:?}: {cause}"));
            }
        }

        let armature = &self.skeleton.armature;
        let old_armature = &old.skeleton.armature;
        let same_motion = |index: usize| armature.motion_names.find(&old_armature.motion_names.list()[index]).ok();
        let motion = same_motion(old.playback.motion).unwrap_or(0);
        self.chosen = same_motion(old.chosen).unwrap_or(motion);
        self.playback = old.playback.carried_on(motion, armature.motions[motion].clip.clone());
        for (name, reach) in old_armature.iks.iter().zip(&old.ik_overrides) {
            if let Ok(index) = armature.iks.find(name) {
                self.ik_overrides[index] = *reach;
            }
        }

        for ((name, old_slot), old_state) in old_armature.slots.iter().zip(&*old.skeleton.slots).zip(old.slots) {
            let Ok(index) = armature.slots.find(name) else { continue };
            let names = &self.skeleton.slots[index].names;
            let same = |attachment: usize| names.find(&old_slot.names.list()[attachment]).ok();
            let state = &mut self.slots[index];
            state.shown = old_state.shown.and_then(same);
            state.appeared_at = old_state.appeared_at;
            state.forced = match old_state.forced {
                Some(Some(attachment)) => same(attachment).map(Some),
                other => other,
            };
            for (attachment, old_attachment) in old_state.states.into_iter().enumerate() {
                if let AttachmentState::Nested(old_nested) = old_attachment
                    && let Some(index) = same(attachment)
                    && let Some(AttachmentState::Nested(nested)) = state.states.get_mut(index)
                {
                    nested.take_over(*old_nested);
                }
            }
        }
        self.attached = old.attached;
        self.update_pose(PoseReason::Edit);
    }
}
