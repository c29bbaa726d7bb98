//! The atlas's entries, in the slots where the vertex shader looks for them.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec4};

use super::store::PictureStore;
use super::tile::Tile;
use crate::error::Result;
use crate::geom::Rect;
use crate::id::{next_revision, next_serial};

/// A frame, a mipmap level of one, or a render target.
pub(super) struct Entry {
    pub serial: u32,
    /// The frame's size, also for its mipmap levels.
    pub size: UVec2,
    /// `None` for a render target, which is a texture of its own.
    pub tile: Option<Tile>,
    /// The serial number of the next mipmap level, or 0.
    pub next_level: u32,
    /// The serial number of its companion frame, or 0.
    pub companion: u32,
}

/// An entry as the shader reads it. Twin: `Region` in `shaders/sprite/common.wgsl`, which explains the fields.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Region {
    pub quad: Vec4,
    pub to_texels: Vec4,
    pub bounds: Vec4,
    pub serial: u32,
    pub page_and_companion: u32,
    pub next_level_and_page: u32,
    pub size: [u16; 2],
}

const _: () = assert!(size_of::<Region>() == 64);

/// From this bit up, `Region::page_and_companion` holds the low bits of the companion frame's serial number.
pub(crate) const COMPANION_SHIFT: u32 = 11;
/// From this bit up, `Region::next_level_and_page` holds the bits of the page that the other word has no room for.
pub(crate) const PAGE_SHIFT: u32 = 23;

impl Region {
    pub fn page(&self) -> u32 {
        (self.page_and_companion % (1 << COMPANION_SHIFT)) | (self.next_level_and_page >> PAGE_SHIFT << COMPANION_SHIFT)
    }
}

impl Entry {
    pub fn region(&self, store: &PictureStore) -> Region {
        let size = self.size.as_vec2();
        let whole = Rect::at(Vec2::ZERO, size);
        let mut region = Region {
            quad: (whole.min, whole.max).into(),
            to_texels: (Vec2::ONE, Vec2::ZERO).into(),
            bounds: (whole.min + 0.5, whole.max - 0.5).into(),
            serial: self.serial,
            page_and_companion: 0,
            next_level_and_page: 0,
            size: self.size.to_array().map(|side| side as u16),
        };
        if let Some(tile) = &self.tile
            && let Some((page, corner)) = store.location(&tile.pixels)
        {
            let texel = size / tile.image_size.as_vec2();
            let centres = Rect::at(tile.origin.as_vec2(), tile.size().as_vec2()).grown(-1.5);
            region.quad = (tile.visible.min * texel, tile.visible.max * texel).into();
            region.to_texels = (texel.recip(), (corner.as_ivec2() - tile.origin).as_vec2()).into();
            region.bounds = (centres.min * texel, centres.max * texel).into();
            region.page_and_companion = (page % (1 << COMPANION_SHIFT)) | (self.companion << COMPANION_SHIFT);
            region.next_level_and_page =
                (self.next_level % (1 << PAGE_SHIFT)) | (page >> COMPANION_SHIFT << PAGE_SHIFT);
        }
        region
    }
}

/// Entries by serial number. The low bits of a serial number are its slot, and the slot holds the
/// whole number, so one comparison tells a live id from a stale one, on the CPU and on the GPU.
pub(super) struct EntryMap {
    slots: Vec<Option<Box<Entry>>>,
    /// The revision of each slot's last change.
    changed_at: Vec<u64>,
    live: usize,
}

impl Default for EntryMap {
    fn default() -> Self {
        Self { slots: (0..256).map(|_| None).collect(), changed_at: vec![0; 256], live: 0 }
    }
}

impl EntryMap {
    fn slot(&self, serial: u32) -> usize {
        serial as usize & (self.slots.len() - 1)
    }

    /// A new serial number whose slot is free.
    pub fn new_serial(&mut self) -> Result<u32> {
        if self.live * 2 >= self.slots.len() {
            // Numbers that differ in their low bits still differ with one bit more.
            let doubled = (0..self.slots.len() * 2).map(|_| None).collect();
            let entries = std::mem::replace(&mut self.slots, doubled);
            for entry in entries.into_iter().flatten() {
                let slot = self.slot(entry.serial);
                self.slots[slot] = Some(entry);
            }
            // The GPU doubles its table by repeating it. A region's copy in the wrong slot never matches.
            self.changed_at.extend_from_within(..);
        }
        loop {
            let serial = next_serial()?.get();
            // A link to a companion or a mipmap level keeps only the low bits, and 0 means that there is none.
            if self.slots[self.slot(serial)].is_none() && serial << COMPANION_SHIFT != 0 {
                return Ok(serial);
            }
        }
    }

    /// The entry's slot must be free.
    pub fn insert(&mut self, entry: Entry) {
        let slot = self.slot(entry.serial);
        self.slots[slot] = Some(Box::new(entry));
        self.changed_at[slot] = next_revision();
        self.live += 1;
    }

    pub fn get(&self, serial: u32) -> Option<&Entry> {
        self.slots[self.slot(serial)].as_deref().filter(|entry| entry.serial == serial)
    }

    /// Marks the slot as changed.
    pub fn get_mut(&mut self, serial: u32) -> Option<&mut Entry> {
        let slot = self.slot(serial);
        self.changed_at[slot] = next_revision();
        self.slots[slot].as_deref_mut().filter(|entry| entry.serial == serial)
    }

    pub fn remove(&mut self, serial: u32) -> Option<Entry> {
        let slot = self.slot(serial);
        let removed = self.slots[slot].take_if(|entry| entry.serial == serial)?;
        self.changed_at[slot] = next_revision();
        self.live -= 1;
        Some(*removed)
    }

    /// Marks the slots of some entries as changed.
    pub fn mark_changed(&mut self, is_changed: impl Fn(&Entry) -> bool) {
        let revision = next_revision();
        for (entry, changed_at) in self.slots.iter().zip(&mut self.changed_at) {
            if entry.as_deref().is_some_and(&is_changed) {
                *changed_at = revision;
            }
        }
    }

    /// The revision of the last change to the slot of this serial number.
    pub fn changed_at(&self, serial: u32) -> u64 {
        self.changed_at[self.slot(serial)]
    }

    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }

    /// The slots that have changed after `revision`, in order.
    pub fn changed_since(&self, revision: u64) -> impl Iterator<Item = usize> {
        self.changed_at.iter().enumerate().filter(move |(_, changed)| **changed > revision).map(|(slot, _)| slot)
    }

    /// A vacant slot has a region of zeros. Its serial number is that of the white pixel, whose slot is never vacant.
    pub fn region(&self, slot: usize, store: &PictureStore) -> Region {
        self.slots[slot].as_ref().map_or(Region::zeroed(), |entry| entry.region(store))
    }
}
