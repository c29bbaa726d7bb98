//! A retained layer's sprites, in the arrays that are uploaded.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};

use super::animation::Loop;
use super::edits::EditLog;
use super::grid::{CellAddress, SpatialGrid};
use super::tracks::Tracks;
use super::tween::{Tween, TweenRecord, max_scale, swept_bounds, wide};
use super::tween_sets::{MAX_TWEENS, TweenSets};
use crate::draw::ShaderTier;
use crate::draw::record::{Placement, Record};
use crate::draw::runs::{DrawState, Source};
use crate::draw::sprite::{Anchoring, Sprite};
use crate::error::{Error, Result, require};
use crate::geom::{Blend, Color, Rect};
use crate::id::{FrameId, SERIAL_MASK, next_revision};
use crate::reload::Replacements;

/// A header flag: the header's low bits are the index of a track, and not a frame's serial number. A retained layer's
/// records are always full and affine, so the only other flag that they need is `ADDITIVE`.
pub(crate) const ANIMATED: u32 = 1 << 30;
/// However small a layer is, it keeps this many blank slots before compacting.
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

/// A sprite's tweens and flash. Twin: `Modifiers` in `shaders/sprite/retained.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Modifiers {
    /// The time that its tweens' starts are relative to, in signed microseconds.
    pub tween_start: UVec2,
    pub tween_set: u32,
    pub flash: Color,
}

/// A sprite's slot is its place in the drawing order. A removed sprite leaves a blank record, so that no
/// other has to move. The store is compacted when half of the slots are blank.
///
/// `phases`, `modifiers` and `states` reach only as far as the last slot that has needed one.
#[derive(Debug, Default)]
pub(crate) struct Store {
    pub records: Vec<Record>,
    /// Four slots to an entry, as the shader reads them.
    pub phases: Vec<[u32; 4]>,
    pub modifiers: Vec<Modifiers>,
    /// The edits of `records`, `phases` and `modifiers`.
    pub log: EditLog,
    pub tracks: Tracks,
    pub tween_sets: TweenSets,
    states: Vec<DrawState>,
    /// Increases whenever a slot's state changes.
    pub states_revision: u64,
    pub grid: SpatialGrid,
    /// Increases whenever a cell of the grid gains or loses a slot.
    pub grid_revision: u64,
    /// No sprite is ever enlarged by more than this. It scales a style's margin.
    pub max_scale: f32,
    /// Each slot's id, in ascending order.
    ids: Vec<u64>,
    /// `None` for a removed sprite.
    shown: Vec<Option<Shown>>,
    removed: usize,
    /// The atlas's, when the layer was last drawn.
    replacements: Replacements,
}

/// What a sprite shows. It is enough to place the sprite again if its frames are replaced.
#[derive(Clone, Copy, Debug)]
enum Shown {
    Frame(FrameId, Anchoring),
    /// The track's index, and the sprite's phase.
    Track(u32, Duration),
}

/// A sprite's bounds and anchor, before its record's transform is applied.
#[derive(Clone, Copy, Debug)]
struct Footprint {
    area: Rect,
    anchor: Vec2,
}

/// All that a slot holds.
struct Entry {
    record: Record,
    phase: u32,
    modifiers: Modifiers,
    state: DrawState,
    shown: Option<Shown>,
}

fn track_of(record: &Record) -> Option<u32> {
    (record.header & ANIMATED != 0).then_some(record.header & SERIAL_MASK)
}

/// Sets an element of an array whose elements past the end count as `absent`. Returns the old value.
fn set_sparse<T: Copy + PartialEq>(array: &mut Vec<T>, index: usize, value: T, absent: T) -> T {
    if index >= array.len() && value != absent {
        array.resize(index + 1, absent);
    }
    match array.get_mut(index) {
        Some(element) => std::mem::replace(element, value),
        None => absent,
    }
}

impl Store {
    pub fn sprite_count(&self) -> usize {
        self.records.len() - self.removed
    }

    /// The state that a slot's sprite needs.
    #[inline]
    pub fn state(&self, slot: usize) -> DrawState {
        self.states.get(slot).copied().unwrap_or_default()
    }

    pub(super) fn insert(&mut self, sprite: Sprite, animation: Option<Loop<'_>>) -> Result<SpriteId> {
        let entry = self.new_entry(sprite, animation)?;
        let id = next_revision();
        self.append(id, entry);
        Ok(SpriteId(id))
    }

    pub(super) fn set(&mut self, id: SpriteId, sprite: Sprite, animation: Option<Loop<'_>>) -> Result<()> {
        let slot = self.slot(id)?;
        let mut entry = self.new_entry(sprite, animation)?;
        let old = self.entry(slot);
        self.copy_tweens(&mut entry, old.modifiers);
        self.release(&old);
        self.write(slot, entry);
        Ok(())
    }

    /// Gives the sprites the sizes, pivots and timing of sheets that were replaced since the last call.
    pub(super) fn follow(&mut self, replacements: &Replacements) {
        if self.replacements == *replacements && !self.tracks.has_stale_clip() {
            return;
        }
        self.replacements = replacements.clone();
        self.tracks.update(replacements);
        for slot in 0..self.records.len() {
            let mut entry = self.entry(slot);
            let mipmaps = match entry.shown {
                Some(Shown::Track(track, phase)) => {
                    let fit = self.tracks.fit(track, phase);
                    entry.phase = fit.phase;
                    fit.mipmaps
                }
                Some(Shown::Frame(old, anchoring)) if !replacements.current(old).is_identical(old) => {
                    let new = replacements.current(old);
                    let [before, after] = [old, new].map(|frame| anchoring.sprite(frame).world_from_frame());
                    let placement =
                        Placement::affine(entry.record.world_from_frame() * before.inverse() * after, false, false);
                    let Record { header, color, .. } = entry.record;
                    let header = (header & !SERIAL_MASK) | new.serial();
                    entry.record = Record { header, ..Record::quad(placement, new.serial(), color, Blend::Alpha) };
                    entry.shown = Some(Shown::Frame(new, anchoring));
                    let modifiers = entry.modifiers;
                    self.copy_tweens(&mut entry, modifiers);
                    self.tween_sets.release(modifiers.tween_set);
                    new.has_mipmaps()
                }
                _ => continue,
            };
            entry.state = entry.state.at_least(ShaderTier::for_sprite(false, mipmaps));
            self.write(slot, entry);
        }
    }

    pub(super) fn set_tweens(&mut self, id: SpriteId, tweens: &[Tween]) -> Result<()> {
        let slot = self.slot(id)?;
        require!(tweens.len() <= MAX_TWEENS, "a sprite may have {MAX_TWEENS} tweens at most, not {}", tweens.len());
        let start = tweens.first().map_or(0, Tween::start);
        let mut records = [TweenRecord::zeroed(); MAX_TWEENS];
        for (record, tween) in records.iter_mut().zip(tweens) {
            *record = tween.record(start)?;
        }
        let mut entry = self.entry(slot);
        let old_set = entry.modifiers.tween_set;
        self.give_tweens(&mut entry, wide(start.cast_unsigned()), &records[..tweens.len()]);
        self.tween_sets.release(old_set);
        self.write(slot, entry);
        Ok(())
    }

    pub(super) fn remove(&mut self, id: SpriteId) -> bool {
        let Ok(slot) = self.slot(id) else { return false };
        self.release(&self.entry(slot));
        let record = Record::zeroed();
        let modifiers = Modifiers::zeroed();
        // It keeps its state, or it would split the draw call of its neighbours.
        let state = self.state(slot);
        self.write(slot, Entry { record, phase: 0, modifiers, state, shown: None });
        self.removed += 1;
        if self.removed > self.sprite_count().max(SLACK) {
            self.compact();
        }
        true
    }

    fn slot(&self, id: SpriteId) -> Result<usize> {
        let slot = self.ids.binary_search(&id.0).ok().filter(|&slot| self.shown[slot].is_some());
        slot.ok_or_else(|| Error::invalid("the sprite was removed, or is in another layer"))
    }

    fn new_entry(&mut self, sprite: Sprite, animation: Option<Loop<'_>>) -> Result<Entry> {
        let paint = sprite.paint;
        for (is_set, what) in [
            (sprite.source.is_some(), "a source rectangle"),
            (paint.layer != 0, "a sort layer"),
            (paint.sort_key.is_some(), "a sort key"),
            (sprite.frame.target().is_some(), "a render target's frame"),
            (!matches!(paint.blend, Blend::Alpha | Blend::Add), "a blend other than alpha and additive"),
        ] {
            require!(!is_set, "a retained layer cannot hold a sprite with {what}");
        }
        let (placement, shown, reference, phase, mipmaps) = match animation {
            Some(animation) => {
                let track = self.tracks.acquire(sprite, animation, &self.replacements)?;
                let fit = self.tracks.fit(track, animation.phase);
                let shown = Shown::Track(track, animation.phase);
                (sprite.world_from_origin(), shown, ANIMATED | track, fit.phase, fit.mipmaps)
            }
            None => {
                let sprite = sprite.current(&self.replacements);
                let shown = Shown::Frame(sprite.frame, sprite.anchoring());
                (sprite.world_from_frame(), shown, sprite.frame.serial(), 0, sprite.frame.has_mipmaps())
            }
        };
        Ok(Entry {
            record: Record::quad(Placement::affine(placement, false, false), reference, paint.color, paint.blend),
            phase,
            modifiers: Modifiers { flash: paint.flash, ..Modifiers::zeroed() },
            state: DrawState::new(
                Source::Atlas,
                ShaderTier::for_sprite(paint.flash.a != 0, mipmaps),
                paint.blend,
                paint.material,
            ),
            shown: Some(shown),
        })
    }

    fn footprint(&self, shown: Shown) -> Footprint {
        match shown {
            Shown::Track(track, _) => Footprint { area: self.tracks.bounds(track), anchor: Vec2::ZERO },
            Shown::Frame(frame, anchoring) => {
                let sprite = anchoring.sprite(frame);
                Footprint { area: sprite.area(), anchor: sprite.anchor(sprite.area()) }
            }
        }
    }

    /// A set of tweens holds the sprite's anchor, so an entry with another anchor needs another set.
    fn copy_tweens(&mut self, entry: &mut Entry, old: Modifiers) {
        let tweens = self.tween_sets.tweens(old.tween_set).to_vec();
        self.give_tweens(entry, old.tween_start, &tweens);
    }

    fn give_tweens(&mut self, entry: &mut Entry, start: UVec2, tweens: &[TweenRecord]) {
        let anchor = entry.shown.map_or(Vec2::ZERO, |shown| self.footprint(shown).anchor);
        entry.modifiers.tween_start = start;
        entry.modifiers.tween_set = self.tween_sets.acquire(anchor, tweens);
    }

    /// Releases the track and the tween set that an entry shares with others.
    fn release(&mut self, entry: &Entry) {
        if let Some(track) = track_of(&entry.record) {
            self.tracks.release(track);
        }
        self.tween_sets.release(entry.modifiers.tween_set);
    }

    fn entry(&self, slot: usize) -> Entry {
        Entry {
            record: self.records[slot],
            phase: self.phases.get(slot / 4).map_or(0, |phases| phases[slot % 4]),
            modifiers: self.modifiers.get(slot).copied().unwrap_or(Modifiers::zeroed()),
            state: self.state(slot),
            shown: self.shown[slot],
        }
    }

    fn append(&mut self, id: u64, entry: Entry) {
        self.ids.push(id);
        self.shown.push(None);
        self.records.push(Record::zeroed());
        self.write(self.records.len() - 1, entry);
    }

    fn write(&mut self, slot: usize, Entry { record, phase, modifiers, state, shown }: Entry) {
        self.records[slot] = record;
        self.shown[slot] = shown;
        if track_of(&record).is_some() {
            self.phases.resize(self.phases.len().max(slot / 4 + 1), [0; 4]);
            self.phases[slot / 4][slot % 4] = phase;
        }
        set_sparse(&mut self.modifiers, slot, modifiers, Modifiers::zeroed());
        let old_state = set_sparse(&mut self.states, slot, state, DrawState::default());
        if old_state != state {
            self.states_revision += 1;
        }
        // A removed sprite stays in its cell, so that no view has to list its sprites again.
        if let Some(Footprint { area, anchor }) = shown.map(|shown| self.footprint(shown)) {
            let placement = record.world_from_frame();
            let tweens = self.tween_sets.tweens(modifiers.tween_set);
            let bounds = match tweens {
                [] => area.transformed(placement),
                tweens => swept_bounds(tweens, placement, area, anchor),
            };
            self.max_scale = self.max_scale.max(max_scale(tweens, placement));
            let has_changed_cell = self.grid.place(slot, CellAddress::of(bounds));
            if has_changed_cell {
                self.grid_revision += 1;
            }
        }
        self.log.add(slot, self.records.len());
    }

    /// Removes the blank slots.
    fn compact(&mut self) {
        let fresh = Self {
            // Keeps its length, so that the upload overwrites the modifiers of slots that no longer exist.
            modifiers: vec![Modifiers::zeroed(); self.modifiers.len()],
            log: std::mem::take(&mut self.log),
            tracks: std::mem::take(&mut self.tracks),
            tween_sets: std::mem::take(&mut self.tween_sets),
            replacements: self.replacements.clone(),
            states_revision: self.states_revision + 1,
            grid_revision: self.grid_revision + 1,
            ..Self::default()
        };
        let old = std::mem::replace(self, fresh);
        for slot in (0..old.records.len()).filter(|&slot| old.shown[slot].is_some()) {
            self.append(old.ids[slot], old.entry(slot));
        }
        self.log.add_all();
    }
}
