//! Keeps each distinct picture once, finds room for it on the pages, and gives room back.

use std::collections::HashMap;
use std::sync::Arc;

use glam::UVec2;

use super::free_space::Area;
use super::pages::{MAX_PAGES, PAGE_SIDE, Pages, pages_for};
use super::pieces::{self, PIECE_SIDE, TableRows};
use super::tile::Picture;
use crate::id::next_revision;

/// When the only page is enlarged for much more than it holds, up to this many texels on it are packed afresh. The new
/// room is then one rectangle.
const FEW_TEXELS: u64 = 1 << 20;

/// A picture's place on the pages.
#[derive(Default)]
struct Stored {
    /// The number of entries that show it.
    users: u32,
    /// The whole picture, or its pieces so far, each with the revision at which it was placed.
    areas: Vec<(Area, u64)>,
    /// Its first row in the table of pieces, if it is cut into pieces.
    first_row: Option<u32>,
    /// The latest revision among its areas.
    revision: u64,
}

impl Stored {
    fn is_placed(&self, picture: &Picture) -> bool {
        let blocks = if self.first_row.is_some() { pieces::grid(picture.size()).element_product() } else { 1 };
        self.areas.len() as u32 == blocks
    }
}

/// A rectangle of a picture, and where it goes.
#[derive(Clone, Copy)]
pub(crate) struct Block<'a> {
    pub picture: &'a Picture,
    pub corner: UVec2,
    pub area: Area,
}

pub(super) struct PictureStore {
    pictures: HashMap<Arc<Picture>, Stored, foldhash::fast::FixedState>,
    pages: Pages,
    rows: TableRows,
    /// The layers of the texture array. Those beyond the pages are reserved.
    array_layers: u32,
    /// Changes whenever pictures move.
    packing: u64,
}

impl Default for PictureStore {
    fn default() -> Self {
        Self {
            pictures: HashMap::default(),
            pages: Pages::default(),
            rows: TableRows::default(),
            array_layers: 1,
            packing: next_revision(),
        }
    }
}

/// Shelves are fullest with the tallest pictures first. The hash makes the order the same in every run.
pub(super) fn sort_for_packing(pictures: &mut [Arc<Picture>]) {
    pictures.sort_by_cached_key(|picture| [(!picture.height()).into(), (!picture.width()).into(), picture.hash]);
}

/// The size of the largest rectangle that a picture may take on a page.
pub(super) fn room_for(picture: &Picture) -> UVec2 {
    let size = picture.size();
    if size.max_element() <= PAGE_SIDE { size } else { size.min(UVec2::splat(PIECE_SIDE)) }
}

impl PictureStore {
    /// Adds a user of `picture`, which is replaced by an equal one if that is stored. Returns whether it is placed.
    pub fn add_user(&mut self, picture: &mut Arc<Picture>) -> bool {
        let entry = self.pictures.entry(Arc::clone(picture));
        *picture = Arc::clone(entry.key());
        let stored = entry.or_default();
        stored.users += 1;
        stored.is_placed(picture)
    }

    pub fn remove_user(&mut self, picture: &Arc<Picture>) {
        if let Some(stored) = self.pictures.get_mut(picture) {
            stored.users -= 1;
        }
        self.remove_if_unused(picture);
    }

    pub fn remove_if_unused(&mut self, picture: &Arc<Picture>) {
        if self.pictures.get(picture).is_some_and(|stored| stored.users == 0) {
            self.unplace(picture);
            self.pictures.remove(picture);
        }
    }

    fn unplace(&mut self, picture: &Arc<Picture>) {
        let Some(stored) = self.pictures.get_mut(picture) else { return };
        for (area, _) in stored.areas.drain(..) {
            self.pages.free(area);
        }
        if let Some(first) = stored.first_row.take() {
            self.rows.give(first, pieces::grid(picture.size()).y);
        }
    }

    /// Places all of these pictures that are not placed yet.
    pub fn place(&mut self, mut pictures: Vec<Arc<Picture>>) {
        sort_for_packing(&mut pictures);
        pictures.dedup();
        let texels = pictures.iter().map(|picture| picture.texels()).sum();
        let largest = pictures.iter().map(|picture| room_for(picture)).fold(UVec2::ZERO, UVec2::max);
        self.enlarge_for(texels, largest);
        let layers = self.array_layers;
        self.place_in_order(&pictures);
        // Many removals can leave the free room in scraps that nothing fits in.
        if self.array_layers > layers {
            self.give_back_room();
        }
    }

    fn place_in_order(&mut self, pictures: &[Arc<Picture>]) {
        for picture in pictures {
            while self.place_next_block(picture, u64::MAX).is_some() {}
        }
    }

    /// Places a picture whole, or else its next piece, and returns that area. It is `None` if all of it is placed.
    /// A picture of more texels than `largest_whole` is always cut into pieces.
    pub fn place_next_block(&mut self, picture: &Arc<Picture>, largest_whole: u64) -> Option<Area> {
        let stored = self.pictures.entry(Arc::clone(picture)).or_default();
        let size = picture.size();
        let grid = pieces::grid(size);
        if stored.is_placed(picture) {
            return None;
        }
        let whole = if grid == UVec2::ONE {
            Some(self.pages.allocate(size))
        } else if stored.areas.is_empty() && size.max_element() <= PAGE_SIDE && picture.texels() <= largest_whole {
            self.pages.allocate_unless_wasteful(size)
        } else {
            None
        };
        let area = whole.unwrap_or_else(|| {
            stored.first_row.get_or_insert_with(|| self.rows.take(grid.y));
            self.pages.allocate(pieces::piece(size, stored.areas.len() as u32).1)
        });
        stored.revision = next_revision();
        // Most pictures have one area, where a `Vec` would start with room for four.
        stored.areas.reserve_exact(usize::from(stored.areas.is_empty()));
        stored.areas.push((area, stored.revision));
        self.array_layers = self.array_layers.max(self.pages.count());
        Some(area)
    }

    /// Makes the texture array large enough for some pictures now, so that it does not grow with each page that they fill.
    pub fn reserve(&mut self, count: usize, texels: u64, largest: UVec2) {
        self.pictures.reserve(count);
        self.enlarge_for(texels, largest);
        if self.pages.size() == UVec2::splat(PAGE_SIDE) {
            self.array_layers = self.array_layers.max(pages_for(self.pages.used() + texels).min(MAX_PAGES));
        }
    }

    fn enlarge_for(&mut self, texels: u64, largest: UVec2) {
        let used = self.pages.used();
        if self.pages.is_too_small_for(texels, largest) && used <= (texels / 8).min(FEW_TEXELS) {
            let moved = self.take_from_page(0);
            self.pages.enlarge_for(used + texels, largest);
            self.place_in_order(&moved);
        }
        self.pages.enlarge_for(texels, largest);
    }

    /// Shrinks the texture array, if much of it is empty.
    pub fn give_back_room(&mut self) {
        // Moving the last pages' pictures into the gaps of the others is often enough, and uploads the least.
        if self.array_layers > 1 && self.pages.are_sparse(self.array_layers) {
            let moved = self.take_from_page(pages_for(self.pages.used()));
            self.place_in_order(&moved);
        }
        if self.pages.are_sparse(self.array_layers) {
            let texels = self.pages.used();
            let moved = self.take_from_page(0);
            self.pages.enlarge_for(texels, moved.iter().map(|picture| room_for(picture)).fold(UVec2::ZERO, UVec2::max));
            self.place_in_order(&moved);
        }
    }

    /// Removes the pages from `first` on, and returns the pictures that were on them, sorted for packing.
    fn take_from_page(&mut self, first: u32) -> Vec<Arc<Picture>> {
        let is_moved = |stored: &Stored| stored.areas.iter().any(|(area, _)| area.page >= first);
        let mut moved: Vec<Arc<Picture>> = self
            .pictures
            .iter()
            .filter(|(_, stored)| is_moved(stored))
            .map(|(picture, _)| Arc::clone(picture))
            .collect();
        sort_for_packing(&mut moved);
        for picture in &moved {
            self.unplace(picture);
        }
        if first == 0 {
            self.pages = Pages::default();
        } else {
            self.pages.truncate(first);
        }
        self.array_layers = self.pages.count();
        self.packing = next_revision();
        moved
    }

    /// A picture's page and its corner there. For one in pieces, the page is `MAX_PAGES` plus its first row of the table.
    pub fn location(&self, picture: &Arc<Picture>) -> Option<(u32, UVec2)> {
        let stored = self.pictures.get(picture)?;
        match stored.first_row {
            Some(row) => Some((MAX_PAGES + row, UVec2::ZERO)),
            None => stored.areas.first().map(|(area, _)| (area.page, UVec2::new(area.x, area.y))),
        }
    }

    pub fn was_placed_after(&self, picture: &Arc<Picture>, revision: u64) -> bool {
        self.pictures.get(picture).is_some_and(|stored| stored.revision > revision)
    }

    /// The blocks that were placed after `revision`, in no order.
    pub fn blocks_since(&self, revision: u64) -> Vec<Block<'_>> {
        let mut blocks = Vec::new();
        for (picture, stored) in self.pictures.iter().filter(|(_, stored)| stored.revision > revision) {
            for (&(area, placed_at), index) in stored.areas.iter().zip(0..) {
                if placed_at > revision {
                    blocks.push(Block { picture, corner: pieces::piece(picture.size(), index).0, area });
                }
            }
        }
        blocks
    }

    /// The parts of the table of pieces that have changed after `revision`: each one's first row, and its words.
    pub fn piece_rows_since(&self, revision: u64) -> impl Iterator<Item = (u32, Vec<u32>)> {
        let changed = self.pictures.iter().filter(move |(_, stored)| stored.revision > revision);
        changed.filter_map(|(picture, stored)| {
            Some((stored.first_row?, pieces::table_rows(picture.size(), stored.areas.iter().map(|(area, _)| *area))))
        })
    }

    pub fn piece_rows(&self) -> u32 {
        self.rows.len()
    }

    pub fn page_size(&self) -> UVec2 {
        self.pages.size()
    }

    pub fn array_layers(&self) -> u32 {
        self.array_layers
    }

    pub fn packing(&self) -> u64 {
        self.packing
    }

    /// The texels of all the pictures.
    pub fn used(&self) -> u64 {
        self.pages.used()
    }
}
