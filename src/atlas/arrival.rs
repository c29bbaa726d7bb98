//! Adds sheets to an atlas in small steps, so that no frame has much to pack or to upload.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use glam::UVec2;

use super::store::{PictureStore, room_for, sort_for_packing};
use super::tile::{Picture, Tile};
use super::{Atlas, SheetHandle};
use crate::error::Result;
use crate::id::FrameId;
use crate::sheet::Sheet;

/// The work of a step, as a number of texels to upload. It is 4 MB, which takes a millisecond or two.
const STEP: u64 = 1 << 20;
/// A larger picture is cut into pieces, so that it can be spread over several steps.
const LARGEST_WHOLE: u64 = STEP * 5 / 4;
/// The work of placing a block or adding an entry, whatever its size, in the same units.
const OVERHEAD: u64 = 512;

/// A sheet whose frames are trimmed, each with its mipmap levels.
pub(crate) type TrimmedSheet = Sheet<Vec<Tile>>;

/// First the pictures are placed, and then the frames are given their ids.
pub(crate) struct Arrival {
    /// The distinct pictures, in the order in which they are placed.
    pictures: Vec<Arc<Picture>>,
    placed: usize,
    texels: u64,
    placed_texels: u64,
    largest: UVec2,
    /// The sheets that have no handle yet.
    sheets: VecDeque<TrimmedSheet>,
    /// The ids of the first of those, so far.
    ids: Vec<FrameId>,
    handles: Vec<SheetHandle>,
}

/// The work of finding a picture in the store, which compares it with any that has the same hash.
fn lookup_work(picture: &Picture) -> u64 {
    OVERHEAD + picture.texels() / 8
}

impl Arrival {
    /// It does all that needs no atlas, so call it on the thread that trimmed the sheets.
    pub fn new(mut sheets: Vec<TrimmedSheet>) -> Self {
        let mut distinct = HashSet::<Arc<Picture>>::new();
        for tile in sheets.iter_mut().flat_map(|sheet| &mut sheet.frames).flat_map(|frame| &mut frame.image) {
            match distinct.get(&tile.pixels) {
                Some(known) => tile.pixels = Arc::clone(known),
                None => _ = distinct.insert(Arc::clone(&tile.pixels)),
            }
        }
        let mut pictures: Vec<Arc<Picture>> = distinct.into_iter().collect();
        sort_for_packing(&mut pictures);
        Self {
            placed: 0,
            texels: pictures.iter().map(|picture| picture.texels()).sum(),
            placed_texels: 0,
            largest: pictures.iter().map(|picture| room_for(picture)).fold(UVec2::ZERO, UVec2::max),
            pictures,
            sheets: sheets.into(),
            ids: Vec::new(),
            handles: Vec::new(),
        }
    }

    /// The share of the texels that are placed, from 0 to 1.
    pub fn progress(&self) -> f32 {
        (self.placed_texels as f32 / self.texels.max(1) as f32).min(1.0)
    }

    /// Does one step. After the last, it returns the sheets' handles.
    pub fn step(&mut self, atlas: &mut Atlas) -> Result<Option<Vec<SheetHandle>>> {
        let mut work = 0;
        if self.placed < self.pictures.len() {
            atlas.rearrange(|store| work = self.place(store));
        }
        while work < STEP {
            let Some(sheet) = self.sheets.front_mut() else { return Ok(Some(std::mem::take(&mut self.handles))) };
            if let Some(frame) = sheet.frames.get_mut(self.ids.len()) {
                let levels = std::mem::take(&mut frame.image);
                let id = atlas.store_levels(None, &levels)?;
                self.ids.push(id.with_mipmaps(sheet.mipmaps).with_pivot(frame.pivot));
                work += levels.iter().map(|tile| lookup_work(&tile.pixels)).sum::<u64>();
                // This has work to do only if another sheet had the same picture, and has been removed since.
                atlas.pack();
            } else if let Some(sheet) = self.sheets.pop_front() {
                self.handles.push(SheetHandle::new(sheet, std::mem::take(&mut self.ids), None));
            }
        }
        Ok(None)
    }

    /// Places a step's worth of blocks, and returns the work that it did.
    fn place(&mut self, store: &mut PictureStore) -> u64 {
        store.reserve(self.pictures.len() - self.placed, self.texels.saturating_sub(self.placed_texels), self.largest);
        let mut work = 0;
        while work < STEP
            && let Some(picture) = self.pictures.get(self.placed)
        {
            if let Some(area) = store.place_next_block(picture, LARGEST_WHOLE) {
                self.placed_texels += area.texels();
                work += area.texels();
            } else {
                self.placed += 1;
                work += lookup_work(picture);
            }
        }
        work
    }

    /// Removes all that it has added so far.
    pub fn cancel(self, atlas: &mut Atlas) {
        for picture in &self.pictures {
            atlas.store.remove_if_unused(picture);
        }
        let whole_sheets = self.handles.iter().flat_map(SheetHandle::frames);
        atlas.remove_frames(&whole_sheets.chain(&self.ids).copied().collect::<Vec<_>>());
    }
}
