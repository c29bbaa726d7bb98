//! The sprites of a retained layer that one view draws.

use super::grid::VisibleCells;
use super::store::Store;
use crate::draw::runs::{Merger, Records, Run};
use crate::geom::Rect;

/// The sprites that culling leaves. They are listed again only when the camera or a sprite moves to other grid cells.
#[derive(Debug, Default)]
pub(crate) struct VisibleSprites {
    cells: VisibleCells,
    /// The store's revisions that `slots` and the runs were made at.
    grid_revision: Option<u64>,
    states_revision: Option<u64>,
    /// In drawing order, and padded to a multiple of four.
    slots: Vec<u32>,
    count: usize,
    merger: Merger,
    /// Scratch space.
    new_slots: Vec<u32>,
    bitmap: Vec<u64>,
    unmerged: Vec<Run>,
}

impl VisibleSprites {
    /// Lists the sprites near `bounds`. Returns how many entries of the [`list`](Self::list) are unchanged at its start.
    pub fn update(&mut self, store: &Store, bounds: Rect) -> usize {
        let mut same = self.list().len();
        let has_moved = store.grid.cull(&mut self.cells, bounds);
        if has_moved || self.grid_revision != Some(store.grid_revision) {
            self.grid_revision = Some(store.grid_revision);
            store.grid.collect_slots(&self.cells, &mut self.new_slots, &mut self.bitmap);
            self.count = self.new_slots.len();
            self.new_slots.resize(self.count.next_multiple_of(4), 0);
            std::mem::swap(&mut self.slots, &mut self.new_slots);
            same =
                self.list().iter().zip(self.new_slots.as_chunks::<4>().0).take_while(|(new, old)| new == old).count();
            self.states_revision = None;
        }
        if self.states_revision != Some(store.states_revision) {
            self.states_revision = Some(store.states_revision);
            self.find_runs(store);
        }
        same
    }

    fn find_runs(&mut self, store: &Store) {
        self.unmerged.clear();
        let state = |slot: &u32| store.state(*slot as usize);
        let mut first = 0;
        for slots in self.slots[..self.count].chunk_by(|slot, next| state(slot) == state(next)) {
            let count = slots.len() as u32;
            self.unmerged.push(Run { records: Records::Listed(first), count, state: state(&slots[0]) });
            first += count;
        }
        self.merger.merge(&self.unmerged, &mut Vec::new());
    }

    /// The slots that the runs refer to, four to an entry.
    pub fn list(&self) -> &[[u32; 4]] {
        self.slots.as_chunks().0
    }

    pub fn runs(&self) -> &[Run] {
        &self.merger.merged
    }
}
