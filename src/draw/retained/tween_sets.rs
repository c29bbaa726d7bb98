//! A retained layer's tweens. Sprites whose tweens differ only in their common start time share one set.

use std::collections::HashMap;

use glam::Vec2;

use super::edits::EditLog;
use super::tween::TweenRecord;

/// The most tweens that a sprite can have.
pub(super) const MAX_TWEENS: usize = 16;

type Entry = [u32; 4];

/// A set is known by the index of its header, which holds the sprite's anchor and the number of tweens. Each tween takes
/// two more entries. Index 0 is the empty set.
#[derive(Debug)]
pub(crate) struct TweenSets {
    pub entries: Vec<Entry>,
    /// The edits of `entries`.
    pub log: EditLog,
    /// Each set's index and number of users.
    by_content: HashMap<Box<[Entry]>, (u32, usize)>,
    /// The indices of sets that were freed, by their number of tweens.
    free: [Vec<u32>; MAX_TWEENS + 1],
    scratch: Vec<Entry>,
}

impl Default for TweenSets {
    fn default() -> Self {
        Self {
            entries: vec![[0; 4]],
            log: EditLog::default(),
            by_content: HashMap::new(),
            free: Default::default(),
            scratch: Vec::new(),
        }
    }
}

impl TweenSets {
    pub fn is_empty(&self) -> bool {
        self.by_content.is_empty()
    }

    pub(super) fn tweens(&self, set: u32) -> &[TweenRecord] {
        bytemuck::cast_slice(&content(&self.entries, set)[1..])
    }

    /// Counts a user of the set with this content, which is created if there is none.
    pub(super) fn acquire(&mut self, anchor: Vec2, tweens: &[TweenRecord]) -> u32 {
        if tweens.is_empty() {
            return 0;
        }
        self.scratch.clear();
        self.scratch.push([anchor.x.to_bits(), anchor.y.to_bits(), tweens.len() as u32, 0]);
        self.scratch.extend(bytemuck::cast_slice::<_, Entry>(tweens));
        if let Some((set, users)) = self.by_content.get_mut(&*self.scratch) {
            *users += 1;
            return *set;
        }
        let set = self.free[tweens.len()].pop().unwrap_or(self.entries.len() as u32);
        let range = set as usize..set as usize + self.scratch.len();
        self.entries.resize(self.entries.len().max(range.end), [0; 4]);
        self.entries[range.clone()].copy_from_slice(&self.scratch);
        for index in range {
            self.log.add(index, self.entries.len());
        }
        self.by_content.insert(self.scratch.as_slice().into(), (set, 1));
        set
    }

    pub(super) fn release(&mut self, set: u32) {
        if set == 0 {
            return;
        }
        let content = content(&self.entries, set);
        let Some((_, users)) = self.by_content.get_mut(content) else { return };
        *users -= 1;
        if *users == 0 {
            self.by_content.remove(content);
            self.free[content.len() / 2].push(set);
        }
    }
}

fn content(entries: &[Entry], set: u32) -> &[Entry] {
    let from_header = &entries[set as usize..];
    &from_header[..1 + 2 * from_header[0][2] as usize]
}
