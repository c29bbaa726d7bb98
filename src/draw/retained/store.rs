//! A retained layer's records, and the log of their changes.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use bytemuck::Zeroable;
use glam::Vec2;

use super::animation::Loop;
use super::grid::{CellAddress, SpatialGrid};
use super::tracks::Tracks;
use crate::draw::record::{Kind, Record};
use crate::draw::sprite::Sprite;
use crate::error::{Error, Result, require};
use crate::geom::{Blend, Rect};
use crate::id::next_revision;

/// However small a layer is, it keeps this many blank slots before compacting, and this many edits in its log.
const SLACK: usize = 1024;

/// Identifies a sprite of a [`RetainedLayer`](crate::RetainedLayer). An id is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SpriteId(u64);

/// A layer's contents, shared with the batches that draw it so that they need no copy.
#[derive(Clone, Debug, Default)]
pub(crate) struct SharedStore(Arc<Mutex<Store>>);

impl SharedStore {
    pub fn lock(&self) -> MutexGuard<'_, Store> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Identifies this layer without keeping it alive.
    pub fn identity(&self) -> Weak<Mutex<Store>> {
        Arc::downgrade(&self.0)
    }
}

/// A sprite's slot is its place in the drawing order. A removed sprite leaves a blank record, so that no
/// other has to move. The store is compacted when half of the slots are blank.
#[derive(Debug, Default)]
pub(crate) struct Store {
    pub records: Vec<Record>,
    /// Four slots to an entry, as the shader reads them; empty until a sprite is animated.
    pub phases: Vec<[u32; 4]>,
    pub tracks: Tracks,
    /// Whether any frame has ever had mipmaps.
    pub mipmaps: bool,
    /// Increases whenever a cell of the grid gains or loses a slot.
    pub grid_revision: u64,
    /// Each slot's id, in ascending order.
    ids: Vec<u64>,
    alive: Vec<bool>,
    removed: usize,
    pub grid: SpatialGrid,
    /// The slots of the latest edits.
    log: VecDeque<u32>,
    /// The number of edits before those in the log.
    edits_before_log: u64,
}

/// A sprite that is ready for a slot.
struct Entry {
    record: Record,
    phase: u32,
    address: Option<CellAddress>,
}

impl Store {
    pub fn sprite_count(&self) -> usize {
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
        // It stays in its cell, so that no view has to rebuild its index buffer.
        self.write(slot, Entry { record: Record::zeroed(), phase: 0, address: self.grid.address(slot) });
        self.alive[slot] = false;
        self.removed += 1;
        if self.removed > self.sprite_count().max(SLACK) {
            self.compact();
        }
        true
    }

    fn slot(&self, id: SpriteId) -> Option<usize> {
        self.ids.binary_search(&id.0).ok().filter(|&slot| self.alive[slot])
    }

    fn entry(&mut self, sprite: Sprite, animation: Option<Loop<'_>>) -> Result<Entry> {
        let paint = sprite.paint;
        for (has_it, what) in [
            (sprite.source.is_some(), "a source rectangle"),
            (paint.flash.a != 0, "a flash"),
            (paint.layer != 0, "a sort layer"),
            (paint.material.is_some(), "a material"),
            (sprite.frame.target().is_some(), "a render target's frame"),
            (!matches!(paint.blend, Blend::Alpha | Blend::Add), "a blend other than alpha and additive"),
        ] {
            require!(!has_it, "a retained layer cannot hold a sprite with {what}");
        }
        let (placement, bounds, reference, phase) = match animation {
            Some(animation) => {
                let track = self.tracks.acquire(sprite, animation)?;
                self.mipmaps |= track.mipmaps;
                (track.world_from_track, track.bounds, (Kind::Animated, track.index), track.phase)
            }
            None => {
                self.mipmaps |= sprite.frame.has_mipmaps();
                (
                    sprite.world_from_frame(),
                    Rect::at(Vec2::ZERO, sprite.frame.size()),
                    (Kind::Frame, sprite.frame.serial()),
                    0,
                )
            }
        };
        Ok(Entry {
            record: Record::quad(placement, reference, paint),
            phase,
            address: CellAddress::of(bounds.transformed(placement)),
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
            self.tracks.release(track);
        }
        if entry.record.track().is_some() {
            self.phases.resize(self.phases.len().max(slot / 4 + 1), [0; 4]);
            self.phases[slot / 4][slot % 4] = entry.phase;
        }
        self.grid_revision += u64::from(self.grid.place(slot, entry.address));
        self.log.push_back(slot as u32);
        // With more edits than this, uploading the whole layer is as quick.
        if self.log.len() > (self.records.len() / 4).max(SLACK) {
            self.log.pop_front();
            self.edits_before_log += 1;
        }
    }

    /// Closes the gaps. Every slot changes, so the log is discarded.
    fn compact(&mut self) {
        let (tracks, edits_before_log) = (std::mem::take(&mut self.tracks), self.edits());
        let fresh = Self {
            tracks,
            mipmaps: self.mipmaps,
            grid_revision: self.grid_revision + 1,
            edits_before_log: edits_before_log + 1,
            ..Self::default()
        };
        let old = std::mem::replace(self, fresh);
        for slot in (0..old.records.len()).filter(|&slot| old.alive[slot]) {
            let phase = old.phases.get(slot / 4).map_or(0, |phases| phases[slot % 4]);
            self.append(old.ids[slot], Entry { record: old.records[slot], phase, address: old.grid.address(slot) });
        }
    }

    /// The number of edits so far.
    pub fn edits(&self) -> u64 {
        self.edits_before_log + self.log.len() as u64
    }

    /// The slots of the edits after the first `seen`, if the log goes back that far.
    pub fn edited_since(&self, seen: u64) -> Option<impl Iterator<Item = u32>> {
        Some(self.log.range(seen.checked_sub(self.edits_before_log)? as usize..).copied())
    }
}
