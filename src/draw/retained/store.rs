//! A retained layer's records, and the log of their changes.

use std::collections::VecDeque;

use bytemuck::Zeroable;
use glam::Vec2;

use super::cells::{Address, Cells, Sight};
use super::tracks::Tracks;
use super::{Loop, SpriteId};
use crate::draw::record::ANIMATED;
use crate::draw::{Record, Sprite};
use crate::error::{Error, Result, require};
use crate::geom::{Blend, Rect};
use crate::id::next_revision;

/// Removed sprites and old edits are put up with until there are this many, whatever the layer's size.
const SLACK: usize = 1024;

/// A sprite's slot is its place in the order. A removed one leaves a blank record behind, so that no
/// other moves, until half are blank.
#[derive(Debug, Default)]
pub(crate) struct Store {
    pub records: Vec<Record>,
    /// Four slots to an entry, as the shader reads them; empty until a sprite is animated.
    pub phases: Vec<[u32; 4]>,
    pub tracks: Tracks,
    /// Whether any frame has ever had mipmaps.
    pub mipmaps: bool,
    /// Grows whenever the slots in some cell change.
    pub filing: u64,
    /// Each slot's id, which grows with the slot.
    ids: Vec<u64>,
    alive: Vec<bool>,
    removed: usize,
    cells: Cells,
    /// The slots of the latest edits, and the number of edits before those.
    log: VecDeque<u32>,
    forgotten: u64,
}

/// A sprite that is ready for a slot.
struct Entry {
    record: Record,
    phase: u32,
    address: Option<Address>,
}

impl Store {
    pub fn live(&self) -> usize {
        self.records.len() - self.removed
    }

    pub(super) fn insert(&mut self, sprite: Sprite, animation: Option<Loop<'_>>) -> Result<SpriteId> {
        let entry = self.entry(sprite, animation)?;
        let id = next_revision();
        self.append(id, entry);
        Ok(SpriteId(id))
    }

    pub(super) fn set(&mut self, id: SpriteId, sprite: Sprite, animation: Option<Loop<'_>>) -> Result<()> {
        let slot =
            self.slot(id).ok_or_else(|| Error::Invalid("the sprite was removed, or is in another layer".into()))?;
        let entry = self.entry(sprite, animation)?;
        self.write(slot, entry);
        Ok(())
    }

    pub(super) fn remove(&mut self, id: SpriteId) -> bool {
        let Some(slot) = self.slot(id) else { return false };
        // It stays in its cell, so that no view has to list its sprites again.
        self.write(slot, Entry { record: Record::zeroed(), phase: 0, address: self.cells.address(slot) });
        self.alive[slot] = false;
        self.removed += 1;
        if self.removed > self.live().max(SLACK) {
            self.compact();
        }
        true
    }

    fn slot(&self, id: SpriteId) -> Option<usize> {
        self.ids.binary_search(&id.0).ok().filter(|&slot| self.alive[slot])
    }

    fn entry(&mut self, sprite: Sprite, animation: Option<Loop<'_>>) -> Result<Entry> {
        let paint = sprite.paint;
        for (wrong, what) in [
            (sprite.has_source(), "a source rectangle"),
            (paint.flash.a != 0, "a flash"),
            (paint.layer != 0, "a sorting layer"),
            (paint.material.is_some(), "a material"),
            (sprite.frame.target().is_some(), "a render target's frame"),
            (!matches!(paint.blend, Blend::Alpha | Blend::Add), "a blend other than alpha and additive"),
        ] {
            require!(!wrong, "a retained layer cannot hold a sprite with {what}");
        }
        let (placement, bounds, word, phase) = match animation {
            Some(animation) => {
                let joined = self.tracks.join(sprite, animation)?;
                self.mipmaps |= joined.mipmaps;
                (joined.world_from_track, joined.bounds, joined.track | ANIMATED, joined.phase)
            }
            None => {
                self.mipmaps |= sprite.frame.has_mipmaps();
                (sprite.world_from_frame(), Rect::at(Vec2::ZERO, sprite.frame.size()), sprite.frame.serial(), 0)
            }
        };
        Ok(Entry {
            record: Record::new(placement, word, paint),
            phase,
            address: Address::of(bounds.transformed(placement)),
        })
    }

    fn append(&mut self, id: u64, entry: Entry) {
        self.ids.push(id);
        self.alive.push(true);
        self.records.push(Record::zeroed());
        self.write(self.records.len() - 1, entry);
    }

    fn write(&mut self, slot: usize, entry: Entry) {
        if let Some(track) = std::mem::replace(&mut self.records[slot], entry.record).track() {
            self.tracks.leave(track);
        }
        if entry.record.track().is_some() {
            self.phases.resize(self.phases.len().max(slot / 4 + 1), [0; 4]);
            self.phases[slot / 4][slot % 4] = entry.phase;
        }
        self.filing += u64::from(self.cells.file(slot, entry.address));
        self.log.push_back(slot as u32);
        // Past this many, to upload the whole layer is as quick.
        if self.log.len() > (self.records.len() / 4).max(SLACK) {
            self.log.pop_front();
            self.forgotten += 1;
        }
    }

    /// Closes the gaps. Every slot changes, so the log is of no more use.
    fn compact(&mut self) {
        let (tracks, forgotten) = (std::mem::take(&mut self.tracks), self.edits());
        let fresh = Self {
            tracks,
            mipmaps: self.mipmaps,
            filing: self.filing + 1,
            forgotten: forgotten + 1,
            ..Self::default()
        };
        let old = std::mem::replace(self, fresh);
        for slot in (0..old.records.len()).filter(|&slot| old.alive[slot]) {
            let phase = old.phases.get(slot / 4).map_or(0, |phases| phases[slot % 4]);
            self.append(old.ids[slot], Entry { record: old.records[slot], phase, address: old.cells.address(slot) });
        }
    }

    /// The number of edits so far.
    pub fn edits(&self) -> u64 {
        self.forgotten + self.log.len() as u64
    }

    /// The slots of the edits after the first `seen`, if the log goes back that far.
    pub fn edited_since(&self, seen: u64) -> Option<impl Iterator<Item = u32>> {
        Some(self.log.range(seen.checked_sub(self.forgotten)? as usize..).copied())
    }

    /// See [`Cells::aim`].
    pub fn aim(&self, sight: &mut Sight, visible: Rect) -> bool {
        self.cells.aim(sight, visible)
    }

    /// See [`Cells::gather`].
    pub fn gather(&self, sight: &Sight, slots: &mut Vec<u32>) {
        self.cells.gather(sight, slots);
    }
}
