//! The pages of an atlas, which are the layers of its texture array, and when they grow.

use glam::UVec2;

use super::free_space::{Area, FreeSpace};

/// Small, so that a few sprites cost little memory.
const INITIAL_SIDE: u32 = 256;
/// The texture size that every device allows. The first page grows to this size, and then pages are added.
pub(super) const PAGE_SIDE: u32 = 2048;
pub(super) const PAGE_TEXELS: u64 = (PAGE_SIDE * PAGE_SIDE) as u64;
/// The array layers that every device allows. Twin: `kineograph_MAX_PAGES` in `shaders/sprite/pieces.wgsl`.
pub(crate) const MAX_PAGES: u32 = 256;

/// Pages of one size. Each side is a power of two, so texture coordinates are exact.
pub(super) struct Pages {
    size: UVec2,
    count: u32,
    free: FreeSpace,
    /// The texels that are allocated.
    used: u64,
}

impl Default for Pages {
    fn default() -> Self {
        let mut pages = Self { size: UVec2::splat(INITIAL_SIDE), count: 0, free: FreeSpace::default(), used: 0 };
        pages.add_page();
        pages
    }
}

/// The pages that these texels take when pages are three quarters full, which packing keeps them at least.
pub(super) fn pages_for(texels: u64) -> u32 {
    (texels * 4 / 3).div_ceil(PAGE_TEXELS) as u32
}

impl Pages {
    pub fn size(&self) -> UVec2 {
        self.size
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    pub fn used(&self) -> u64 {
        self.used
    }

    /// Room for a rectangle that fits on a page. It adds a page if need be.
    pub fn allocate(&mut self, size: UVec2) -> Area {
        self.allocate_unless(size, |_| false).expect("a new page has room")
    }

    /// Like `allocate`, but it refuses to add a page while the others have much room left.
    pub fn allocate_unless_wasteful(&mut self, size: UVec2) -> Option<Area> {
        let texels = size.as_u64vec2().element_product();
        self.allocate_unless(size, |pages| pages.count >= pages_for(pages.used + texels))
    }

    fn allocate_unless(&mut self, size: UVec2, refuses_a_page: impl Fn(&Self) -> bool) -> Option<Area> {
        loop {
            if let Some(area) = self.free.take(size) {
                self.used += area.texels();
                return Some(area);
            }
            if self.can_enlarge() {
                self.enlarge(size);
            } else if refuses_a_page(self) {
                return None;
            } else {
                self.add_page();
            }
        }
    }

    pub fn free(&mut self, area: Area) {
        self.used -= area.texels();
        self.free.give(area);
    }

    fn add_page(&mut self) {
        self.free.give(Area { page: self.count, width: self.size.x, height: self.size.y, x: 0, y: 0 });
        self.count += 1;
    }

    fn can_enlarge(&self) -> bool {
        self.size != UVec2::splat(PAGE_SIDE)
    }

    /// Doubles one side of the only page: a side that is too short for `wanted`, or else the shorter one.
    fn enlarge(&mut self, wanted: UVec2) {
        let UVec2 { x: width, y: height } = self.size;
        if wanted.x > width || (wanted.y <= height && width <= height) {
            self.free.give(Area { page: 0, x: width, y: 0, width, height });
            self.size.x *= 2;
        } else {
            self.free.give(Area { page: 0, x: 0, y: height, width, height });
            self.size.y *= 2;
        }
    }

    /// Whether the only page should be enlarged before it takes this many texels more, in rectangles up to `largest`.
    pub fn is_too_small_for(&self, texels: u64, largest: UVec2) -> bool {
        let room = self.size.as_u64vec2().element_product();
        self.can_enlarge() && (room < self.used + texels || largest.cmpgt(self.size).any())
    }

    pub fn enlarge_for(&mut self, texels: u64, largest: UVec2) {
        while self.is_too_small_for(texels, largest) {
            self.enlarge(largest);
        }
    }

    /// Removes the pages from this one on, which must be empty.
    pub fn truncate(&mut self, count: u32) {
        self.free.truncate(count);
        self.count = self.count.min(count);
    }

    /// Whether a texture array of this many layers would be so empty that it is worth packing again.
    pub fn are_sparse(&self, layers: u32) -> bool {
        if layers > 1 {
            return u64::from(layers - 1) * PAGE_TEXELS > self.used * 7 / 5;
        }
        let is_enlarged = self.size != UVec2::splat(INITIAL_SIDE);
        is_enlarged && self.size.as_u64vec2().element_product() > self.used * 8
    }
}
