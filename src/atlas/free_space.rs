//! The free rectangles of an atlas's pages: a guillotine packer that cuts horizontally first, and so forms shelves.
//!
//! It is written here because shelf packers round heights up, which wastes a third of the room of a 16-pixel tile.

use std::collections::{BTreeSet, HashMap};

use glam::UVec2;

/// A rectangle on a page. Areas are ordered by height and then by width, which is how the best fit is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Area {
    pub height: u32,
    pub width: u32,
    pub page: u32,
    pub y: u32,
    pub x: u32,
}

/// A page, and a point on it.
type Corner = (u32, u32, u32);

impl Area {
    pub fn size(self) -> UVec2 {
        UVec2::new(self.width, self.height)
    }

    pub fn texels(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    fn top_left(self) -> Corner {
        (self.page, self.x, self.y)
    }

    fn bottom_right(self) -> Corner {
        (self.page, self.x + self.width, self.y + self.height)
    }
}

#[derive(Default)]
pub(super) struct FreeSpace {
    by_size: BTreeSet<Area>,
    by_top_left: HashMap<Corner, Area, foldhash::fast::FixedState>,
    by_bottom_right: HashMap<Corner, Area, foldhash::fast::FixedState>,
}

impl FreeSpace {
    /// Takes the corner of the lowest free rectangle that has room.
    pub fn take(&mut self, size: UVec2) -> Option<Area> {
        let mut least = Area { width: size.x, height: size.y, ..Area::default() };
        let free = loop {
            let next = *self.by_size.range(least..).next()?;
            if next.width >= size.x {
                break next;
            }
            least.height = next.height;
        };
        self.remove(free);
        self.insert(Area { x: free.x + size.x, width: free.width - size.x, height: size.y, ..free });
        self.insert(Area { y: free.y + size.y, height: free.height - size.y, ..free });
        Some(Area { width: size.x, height: size.y, ..free })
    }

    /// Frees an area, and joins it to each free neighbour that shares a whole side with it.
    pub fn give(&mut self, mut area: Area) {
        while let Some(other) = self.neighbour(area) {
            self.remove(other);
            if other.y == area.y {
                area.width += other.width;
            } else {
                area.height += other.height;
            }
            area.x = area.x.min(other.x);
            area.y = area.y.min(other.y);
        }
        self.insert(area);
    }

    fn neighbour(&self, area: Area) -> Option<Area> {
        let top_right = (area.page, area.x + area.width, area.y);
        let bottom_left = (area.page, area.x, area.y + area.height);
        let beside = [self.by_top_left.get(&top_right), self.by_bottom_right.get(&bottom_left)];
        let above_or_below = [self.by_top_left.get(&bottom_left), self.by_bottom_right.get(&top_right)];
        let beside = beside.into_iter().flatten().filter(|other| other.height == area.height);
        let above_or_below = above_or_below.into_iter().flatten().filter(|other| other.width == area.width);
        beside.chain(above_or_below).next().copied()
    }

    /// Forgets the pages from this one on.
    pub fn truncate(&mut self, pages: u32) {
        self.by_size.retain(|area| area.page < pages);
        self.by_top_left.retain(|_, area| area.page < pages);
        self.by_bottom_right.retain(|_, area| area.page < pages);
    }

    fn insert(&mut self, area: Area) {
        if area.texels() > 0 {
            self.by_size.insert(area);
            self.by_top_left.insert(area.top_left(), area);
            self.by_bottom_right.insert(area.bottom_right(), area);
        }
    }

    fn remove(&mut self, area: Area) {
        self.by_size.remove(&area);
        self.by_top_left.remove(&area.top_left());
        self.by_bottom_right.remove(&area.bottom_right());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_tiles_fill_a_page_and_leave_it_whole_when_they_are_freed() {
        let page = Area { width: 180, height: 90, ..Area::default() };
        let mut free = FreeSpace::default();
        free.give(page);
        let tiles: Vec<Area> = std::iter::from_fn(|| free.take(UVec2::splat(18))).collect();
        assert_eq!(tiles.len(), 50);
        for tile in tiles {
            free.give(tile);
        }
        assert_eq!(free.take(page.size()), Some(page));
    }
}
