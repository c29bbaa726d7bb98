//! Allocating room for tiles on pages, which are the layers of the texture array.

use etagere::{AllocId, AtlasAllocator, size2};
use glam::UVec2;

/// Small, so that a few sprites cost little memory.
const INITIAL_SIDE: u32 = 256;
/// The texture size that every device allows. Pages grow to this size, and then more pages are added.
pub(super) const PORTABLE_SIDE: u32 = 2048;
/// Past this many array layers the pages grow again, to stay under the 256 that every device allows.
const MANY_LAYERS: u32 = 64;
const LARGE_SIDE: u32 = 8192;

/// Where a tile was put.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allocation {
    pub array_layer: u32,
    pub corner: UVec2,
    zone: usize,
    id: AllocId,
}

/// Pages of one size. Each side is a power of two, so texture coordinates are exact.
pub(super) struct Pages {
    size: UVec2,
    array_layers: u32,
    zones: Vec<Zone>,
}

/// A part of a page. A page that grows gains zones, so that no tile has to move.
struct Zone {
    array_layer: u32,
    corner: UVec2,
    allocator: AtlasAllocator,
}

impl Default for Pages {
    fn default() -> Self {
        Self { size: UVec2::splat(INITIAL_SIDE), array_layers: 0, zones: Vec::new() }
    }
}

impl Pages {
    pub fn size(&self) -> UVec2 {
        self.size
    }

    pub fn array_layers(&self) -> u32 {
        self.array_layers
    }

    /// Room for a tile, or `None` if the pages should [`grow`](Self::grow) first.
    pub fn allocate(&mut self, tile: UVec2) -> Option<Allocation> {
        if tile.cmpgt(self.size).any() {
            return None;
        }
        let existing = (0..self.zones.len()).find_map(|zone| self.allocate_in(zone, tile));
        let wanted_side = if self.array_layers < MANY_LAYERS { PORTABLE_SIDE } else { LARGE_SIDE };
        if existing.is_some() || (self.array_layers > 0 && self.size.min_element() < wanted_side) {
            return existing;
        }
        self.add_zone(self.array_layers, UVec2::ZERO, self.size);
        self.array_layers += 1;
        self.allocate_in(self.zones.len() - 1, tile)
    }

    fn allocate_in(&mut self, zone: usize, tile: UVec2) -> Option<Allocation> {
        let Zone { array_layer, corner, allocator } = &mut self.zones[zone];
        let found = allocator.allocate(size2(tile.x as i32, tile.y as i32))?;
        let corner = *corner + UVec2::new(found.rectangle.min.x as u32, found.rectangle.min.y as u32);
        Some(Allocation { array_layer: *array_layer, corner, zone, id: found.id })
    }

    fn add_zone(&mut self, array_layer: u32, corner: UVec2, size: UVec2) {
        if size.min_element() > 0 {
            self.zones.push(Zone {
                array_layer,
                corner,
                allocator: AtlasAllocator::new(size2(size.x as i32, size.y as i32)),
            });
        }
    }

    /// Makes the pages larger, and at least as large as `tile`.
    pub fn grow(&mut self, tile: UVec2) {
        let old = self.size;
        if tile.cmpgt(old).any() {
            self.size = old.max(tile.map(u32::next_power_of_two));
        } else {
            self.size[old.min_position()] *= 2;
        }
        for layer in 0..self.array_layers {
            self.add_zone(layer, UVec2::new(old.x, 0), UVec2::new(self.size.x - old.x, old.y));
            self.add_zone(layer, UVec2::new(0, old.y), UVec2::new(self.size.x, self.size.y - old.y));
        }
    }

    /// Frees every tile, and keeps the size.
    pub fn clear(&mut self) {
        self.zones.clear();
        self.array_layers = 0;
    }

    pub fn free(&mut self, allocation: Allocation) {
        self.zones[allocation.zone].allocator.deallocate(allocation.id);
    }
}
