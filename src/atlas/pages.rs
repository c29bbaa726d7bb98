//! Allocating room for tiles on pages, which are the layers of the texture array.

use etagere::{AllocId, AtlasAllocator, size2};
use glam::UVec2;

/// Small, so that a few sprites cost little memory.
const INITIAL_SIDE: u32 = 256;
/// What every device allows. Pages grow to this, and then more are added.
pub(super) const PORTABLE_SIDE: u32 = 2048;
/// Past this many array layers the pages grow again, to stay under the 256 that every device allows.
const MANY_LAYERS: usize = 64;
const LARGE_SIDE: u32 = 8192;

/// Where a tile was put.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allocation {
    pub array_layer: u32,
    pub corner: UVec2,
    id: AllocId,
}

/// Pages of one size. Each side is a power of two, so texture coordinates are exact.
pub(super) struct Pages {
    size: UVec2,
    layers: Vec<AtlasAllocator>,
}

impl Default for Pages {
    fn default() -> Self {
        Self { size: UVec2::splat(INITIAL_SIDE), layers: Vec::new() }
    }
}

impl Pages {
    pub fn size(&self) -> UVec2 {
        self.size
    }

    pub fn array_layers(&self) -> u32 {
        self.layers.len() as u32
    }

    /// Room for a tile, or `None` if the pages should [`grow`](Self::grow) first.
    pub fn allocate(&mut self, tile: UVec2) -> Option<Allocation> {
        if tile.cmpgt(self.size).any() {
            return None;
        }
        let allocate_on = |layer: usize, page: &mut AtlasAllocator| {
            let found = page.allocate(size2(tile.x as i32, tile.y as i32))?;
            let corner = UVec2::new(found.rectangle.min.x as u32, found.rectangle.min.y as u32);
            Some(Allocation { array_layer: layer as u32, corner, id: found.id })
        };
        let existing = self.layers.iter_mut().enumerate().find_map(|(layer, page)| allocate_on(layer, page));
        let count = self.layers.len();
        let wanted_side = if count < MANY_LAYERS { PORTABLE_SIDE } else { LARGE_SIDE };
        if existing.is_some() || (count > 0 && self.size.min_element() < wanted_side) {
            return existing;
        }
        self.layers.push(AtlasAllocator::new(size2(self.size.x as i32, self.size.y as i32)));
        allocate_on(count, &mut self.layers[count])
    }

    /// Starts again with empty pages that are larger, and large enough for `tile`.
    pub fn grow(&mut self, tile: UVec2) {
        if tile.cmpgt(self.size).any() {
            self.size = self.size.max(tile.map(u32::next_power_of_two));
        } else {
            let shorter = self.size.min_position();
            self.size[shorter] *= 2;
        }
        self.layers.clear();
    }

    pub fn free(&mut self, allocation: Allocation) {
        self.layers[allocation.array_layer as usize].deallocate(allocation.id);
    }
}
