//! Finds room for new tiles, and decides when the pages grow, shrink or are packed afresh.

use std::cmp::Reverse;

use glam::UVec2;

use super::Atlas;
use super::entries::Entry;
use super::pages::{PORTABLE_SIDE, Pages};
use crate::error::{Cause, Error, Result};
use crate::id::{FrameId, next_revision};

impl Atlas {
    /// Allocates room for the new tiles.
    pub(super) fn pack(&mut self) {
        if std::mem::take(&mut self.may_shrink) {
            self.pages = Pages::default();
            self.deallocate_all();
        }
        let mut repacks = None;
        while let Err(tile) = self.allocate_new_tiles() {
            self.pages.grow(tile);
            if *repacks.get_or_insert_with(|| self.is_mostly_new()) {
                self.pages.clear();
                self.deallocate_all();
            }
        }
        self.unallocated.clear();
        self.revision = next_revision();
    }

    /// Fails with the size of the first tile that finds no room.
    fn allocate_new_tiles(&mut self) -> Result<(), UVec2> {
        let height = |serial| Some(self.entries.get(serial)?.tile.as_ref()?.size().y);
        // A shelf packer works best with the tallest tiles first.
        self.unallocated.sort_by_cached_key(|&serial| (Reverse(height(serial)), serial));
        for &serial in &self.unallocated {
            if let Some(Entry { tile: Some(tile), allocation: allocation @ None, allocated_at, .. }) =
                self.entries.get_mut(serial)
            {
                *allocation = Some(self.pages.allocate(tile.size()).ok_or(tile.size())?);
                *allocated_at = next_revision();
            }
        }
        Ok(())
    }

    /// Whether the old tiles are so few that uploading them again is a small price for packing all of them afresh.
    fn is_mostly_new(&self) -> bool {
        let texels = |entry: &Entry| entry.tile.as_ref().map_or(0, |tile| tile.size().as_u64vec2().element_product());
        let new: u64 = self.unallocated.iter().filter_map(|&serial| self.entries.get(serial)).map(texels).sum();
        self.entries.iter().map(texels).sum::<u64>() - new <= new / 8
    }

    fn deallocate_all(&mut self) {
        self.packing = next_revision();
        self.unallocated = self.entries.iter().map(|entry| entry.serial).collect();
        for &serial in &self.unallocated {
            if let Some(entry) = self.entries.get_mut(serial) {
                entry.allocation = None;
            }
        }
    }

    pub(super) fn note_if_oversized(&mut self, id: FrameId, name: &str) {
        if id.size().max_element() + 2.0 > PORTABLE_SIDE as f32 {
            self.oversized.push((id.serial(), name.to_owned()));
        }
    }

    /// Refuses a frame that does not fit on a page with sides of `limit`.
    pub(crate) fn check_fits(&self, limit: u32) -> Result<()> {
        for (serial, name) in &self.oversized {
            let Some(Entry { tile: Some(tile), size, .. }) = self.entries.get(*serial) else { continue };
            if tile.size().max_element() > limit {
                let width = size.x;
                let height = size.y;
                let max_side = limit - 2;
                let cause = format!(
                    "it is {width}x{height}, but on this device a sprite's side may be {max_side} pixels at most"
                );
                return Err(Error::in_file(name, Cause::past_limit(cause)));
            }
        }
        Ok(())
    }
}
