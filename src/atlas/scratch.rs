//! Render targets that a batch draws its groups into. They are drawn afresh in each frame.

use std::sync::Arc;

use glam::UVec2;

use super::{Atlas, TargetFormat, TargetSize};
use crate::error::Result;
use crate::id::{TargetId, next_revision};

/// The atlas frees the target after this is dropped.
#[derive(Debug)]
pub(crate) struct ScratchTarget {
    pub id: TargetId,
    _owner: Arc<()>,
}

impl Atlas {
    pub(crate) fn add_scratch_target(&mut self, format: TargetFormat) -> Result<ScratchTarget> {
        let id = self.add_target(TargetSize::Fixed(1, 1), format)?;
        let owner = Arc::default();
        self.scratch_targets.push((id.frame().serial(), Arc::downgrade(&owner)));
        Ok(ScratchTarget { id, _owner: owner })
    }

    /// Makes it at least this large.
    pub(crate) fn grow_scratch_target(&mut self, target: &ScratchTarget, size: UVec2) {
        let serial = target.id.frame().serial();
        if self.size_of(serial).is_some_and(|old| size.cmpgt(old).any())
            && let Some(entry) = self.entries.get_mut(serial)
            && let Some((known, _)) = self.targets.get_mut(&serial)
        {
            entry.size = entry.size.max(size);
            *known = TargetSize::Fixed(entry.size.x, entry.size.y);
            self.revision = next_revision();
        }
    }

    pub(super) fn free_scratch_targets(&mut self) {
        while let Some(index) = self.scratch_targets.iter().position(|(_, owner)| owner.strong_count() == 0) {
            let (serial, _) = self.scratch_targets.swap_remove(index);
            self.discard(serial);
        }
    }
}
