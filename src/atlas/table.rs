//! The atlas's entries, in the slots where the vertex shader looks for them.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};

use super::pages::Place;
use super::tile::Tile;
use crate::error::Result;
use crate::geom::Rect;
use crate::id::next_serial;

/// A frame, a mipmap level of one, or a render target.
pub(super) struct Entry {
    pub serial: u32,
    /// The frame's size, also for its smaller levels.
    pub size: UVec2,
    /// `None` for a render target, which is a texture of its own.
    pub tile: Option<Tile>,
    pub place: Option<Place>,
    /// The atlas's revision when the tile got its place.
    pub placed: u64,
    /// The serial number of the next mipmap level, or 0.
    pub smaller: u32,
}

/// An entry as the shader reads it. Twin: `Region` in `shaders/tables.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Region {
    quad: [Vec2; 2],
    uv_scale: Vec2,
    uv_offset: Vec2,
    bounds: [Vec2; 2],
    serial: u32,
    layer: u32,
    smaller: u32,
    size: [u16; 2],
}

const _: () = assert!(size_of::<Region>() == 64);

impl Entry {
    fn region(&self, page: UVec2) -> Region {
        let size = self.size.as_vec2();
        let whole = Rect::at(Vec2::ZERO, size);
        let mut region = Region {
            quad: [whole.min, whole.max],
            uv_scale: size.recip(),
            uv_offset: Vec2::ZERO,
            bounds: [whole.min + 0.5, whole.max - 0.5],
            serial: self.serial,
            layer: 0,
            smaller: self.smaller,
            size: self.size.to_array().map(|side| side as u16),
        };
        if let (Some(tile), Some(place)) = (&self.tile, self.place) {
            let texel = size / tile.picture.as_vec2();
            let centres = Rect::at(tile.origin.as_vec2(), tile.size().as_vec2()).grown(-1.5);
            region.quad = [tile.lit.min * texel, tile.lit.max * texel];
            region.uv_scale = (texel * page.as_vec2()).recip();
            region.uv_offset = (place.corner.as_ivec2() - tile.origin).as_vec2() / page.as_vec2();
            region.bounds = [centres.min * texel, centres.max * texel];
            region.layer = place.layer;
        }
        region
    }
}

/// Entries by serial number. The low bits of a serial number are its slot, and the slot holds the
/// whole number, so one comparison tells a live id from a stale one, on the CPU and on the GPU.
pub(super) struct Table {
    slots: Vec<Option<Entry>>,
    live: usize,
}

impl Default for Table {
    fn default() -> Self {
        Self { slots: (0..256).map(|_| None).collect(), live: 0 }
    }
}

impl Table {
    fn slot(&self, serial: u32) -> usize {
        serial as usize & (self.slots.len() - 1)
    }

    /// A new serial number whose slot is free.
    pub fn vacancy(&mut self) -> Result<u32> {
        if self.live * 2 >= self.slots.len() {
            // Numbers that differ in their low bits still differ with one bit more.
            let doubled = (0..self.slots.len() * 2).map(|_| None).collect();
            let entries = std::mem::replace(&mut self.slots, doubled);
            self.live = 0;
            entries.into_iter().flatten().for_each(|entry| self.insert(entry));
        }
        loop {
            let serial = next_serial()?.get();
            if self.slots[self.slot(serial)].is_none() {
                return Ok(serial);
            }
        }
    }

    /// The entry's slot must be free.
    pub fn insert(&mut self, entry: Entry) {
        let slot = self.slot(entry.serial);
        self.slots[slot] = Some(entry);
        self.live += 1;
    }

    pub fn get(&self, serial: u32) -> Option<&Entry> {
        self.slots[self.slot(serial)].as_ref().filter(|entry| entry.serial == serial)
    }

    pub fn get_mut(&mut self, serial: u32) -> Option<&mut Entry> {
        let slot = self.slot(serial);
        self.slots[slot].as_mut().filter(|entry| entry.serial == serial)
    }

    pub fn remove(&mut self, serial: u32) -> Option<Entry> {
        let slot = self.slot(serial);
        let removed = self.slots[slot].take_if(|entry| entry.serial == serial)?;
        self.live -= 1;
        Some(removed)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.slots.iter().flatten()
    }

    /// A region for each slot.
    pub fn regions(&self, page: UVec2) -> impl ExactSizeIterator<Item = Region> {
        let vacant = Region { serial: u32::MAX, ..Region::zeroed() };
        self.slots.iter().map(move |slot| slot.as_ref().map_or(vacant, |entry| entry.region(page)))
    }
}
