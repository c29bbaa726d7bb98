//! Trims frames and packs them into the layers of one texture array.

mod glyphs;
mod handle;
mod pages;
mod silhouette;
mod table;
mod tile;

use std::cmp::Reverse;
use std::sync::{Arc, Weak};

use glam::UVec2;
pub(crate) use glyphs::GlyphKey;
pub use handle::SheetHandle;
use image::RgbaImage;
pub(crate) use pages::Place;
pub(crate) use silhouette::Silhouette;
pub(crate) use table::Region;

use self::glyphs::Glyphs;
use self::pages::{Pages, USUAL_SIDE};
use self::table::{Entry, Table};
use self::tile::Tile;
use crate::error::{Error, Result};
use crate::geom::premultiply;
use crate::id::next_revision;
pub use crate::id::{FrameId, TargetId};
use crate::sheet::{Sheet, check_size};

/// Holds the pixels of every sheet, packed so that all of them are drawn in one call.
///
/// It lives in ordinary memory and knows no device. A [`Renderer`](crate::Renderer) copies what has
/// changed to the GPU, and can do so again after the device is lost.
pub struct Atlas {
    table: Table,
    pages: Pages,
    glyphs: Glyphs,
    /// Serial numbers of tiles that wait for a place.
    unplaced: Vec<u32>,
    /// The serial numbers and names of frames that made the pages larger than every device allows.
    giants: Vec<(u32, String)>,
    /// Whether such a frame has gone, so that the pages may shrink.
    oversized: bool,
    /// Lets a renderer tell this atlas from others, and see when it is gone.
    identity: Arc<()>,
    /// Changes whenever tiles move.
    layout: u64,
    /// Grows with every change.
    revision: u64,
}

impl Default for Atlas {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for Atlas {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (size, layers) = (self.pages.size(), self.pages.layers());
        write!(formatter, "Atlas({layers} pages of {}x{})", size.x, size.y)
    }
}

impl Atlas {
    /// An atlas with no sheets.
    pub fn new() -> Self {
        let revision = next_revision();
        let mut atlas = Self {
            table: Table::default(),
            pages: Pages::default(),
            glyphs: Glyphs::default(),
            unplaced: Vec::new(),
            giants: Vec::new(),
            oversized: false,
            identity: Arc::default(),
            layout: revision,
            revision,
        };
        let white = Tile::new(&RgbaImage::from_pixel(1, 1, [255; 4].into()));
        atlas.insert(FrameId::WHITE.serial(), UVec2::ONE, Some(white));
        atlas.pack();
        atlas
    }

    /// Takes in a sheet.
    ///
    /// # Errors
    /// If the process has run out of frame ids, after some hundreds of millions.
    pub fn add(&mut self, sheet: Sheet) -> Result<SheetHandle> {
        self.take_in(sheet, &[])
    }

    /// Puts `sheet` in the place of another, as after its file was saved again.
    ///
    /// An id of an old frame now draws the new frame at the same index, or nothing if there is none.
    /// Old ids and clips keep their old sizes, pivots and timing; `handle` has the new ones.
    ///
    /// # Errors
    /// As for [`add`](Self::add).
    pub fn replace(&mut self, handle: &mut SheetHandle, sheet: Sheet) -> Result<()> {
        let (kept, dropped) = handle.frames().split_at(handle.frames().len().min(sheet.frames.len()));
        dropped.iter().for_each(|frame| self.discard(frame.serial()));
        *handle = self.take_in(sheet, kept)?;
        Ok(())
    }

    /// Frees a sheet's room. Its frames draw nothing from now on.
    pub fn remove(&mut self, handle: &SheetHandle) {
        handle.frames().iter().for_each(|frame| self.discard(frame.serial()));
        self.pack();
    }

    /// Makes a texture to draw into. It starts clear, and keeps its picture from frame to frame.
    ///
    /// # Errors
    /// If a side is 0 or over 16,384 pixels.
    pub fn add_target(&mut self, width: u32, height: u32) -> Result<TargetId> {
        let size = UVec2::new(width, height);
        check_size(size).map_err(|cause| Error::Invalid(format!("a render target: {cause}")))?;
        let serial = self.table.vacancy()?;
        self.insert(serial, size, None);
        Ok(TargetId(FrameId::new(serial, size).into_target()))
    }

    /// Frees a target. Its frame draws nothing from now on, and drawing into it is an error.
    pub fn remove_target(&mut self, target: TargetId) {
        self.discard(target.frame().serial());
    }

    fn take_in(&mut self, mut sheet: Sheet, old: &[FrameId]) -> Result<SheetHandle> {
        let stored = sheet.frames.iter_mut().enumerate().map(|(index, frame)| {
            let id = self.store(old.get(index).copied(), std::mem::take(&mut frame.image), sheet.mipmaps)?;
            if id.size().max_element() + 2.0 > USUAL_SIDE as f32 {
                self.giants.push((id.serial(), frame.name.clone()));
            }
            Ok(id.with_pivot(frame.pivot))
        });
        let ids: Result<Vec<FrameId>> = stored.collect();
        self.pack();
        Ok(SheetHandle::new(sheet, ids?))
    }

    /// Enters a picture with straight alpha, under the id `old` if that is still alive.
    fn store(&mut self, old: Option<FrameId>, mut image: RgbaImage, mipmaps: bool) -> Result<FrameId> {
        let first = match old.map(FrameId::serial).filter(|&serial| self.table.get(serial).is_some()) {
            Some(serial) => {
                self.discard(serial);
                serial
            }
            None => self.table.vacancy()?,
        };
        let size = UVec2::from(image.dimensions());
        premultiply(&mut image);
        self.insert(first, size, Some(Tile::new(&image)));
        let mut larger = first;
        while let Some(level) = mipmaps.then(|| tile::halved(&image)).flatten() {
            let serial = self.table.vacancy()?;
            self.insert(serial, size, Some(Tile::new(&level)));
            if let Some(entry) = self.table.get_mut(larger) {
                entry.smaller = serial;
            }
            (larger, image) = (serial, level);
        }
        Ok(FrameId::new(first, size).with_mipmaps(mipmaps))
    }

    fn insert(&mut self, serial: u32, size: UVec2, tile: Option<Tile>) {
        self.unplaced.extend(tile.is_some().then_some(serial));
        self.table.insert(Entry { serial, size, tile, place: None, placed: 0, smaller: 0 });
        self.revision = next_revision();
    }

    /// Removes an entry and its smaller levels.
    fn discard(&mut self, mut serial: u32) {
        self.oversized |= self.giants.extract_if(.., |(giant, _)| *giant == serial).count() > 0;
        while let Some(entry) = (serial != 0).then(|| self.table.remove(serial)).flatten() {
            entry.place.into_iter().for_each(|place| self.pages.free(place));
            self.revision = next_revision();
            serial = entry.smaller;
        }
    }

    /// Places the tiles that wait, moving all the others too if the pages have to grow.
    fn pack(&mut self) {
        self.revision = next_revision();
        if std::mem::take(&mut self.oversized) {
            self.pages = Pages::default();
            self.unplace_all();
        }
        while let Err(tile) = self.place_waiting() {
            self.pages.grow(tile);
            self.unplace_all();
        }
        self.unplaced.clear();
    }

    fn unplace_all(&mut self) {
        self.layout = next_revision();
        self.unplaced = self.table.entries().map(|entry| entry.serial).collect();
    }

    /// Refuses a frame that does not fit on a page with sides of `limit`.
    pub(crate) fn check_fits(&self, limit: u32) -> Result<()> {
        for (serial, name) in &self.giants {
            let Some(Entry { tile: Some(tile), size, .. }) = self.table.get(*serial) else { continue };
            if tile.size().max_element() > limit {
                let (width, height, most) = (size.x, size.y, limit - 2);
                return Err(Error::file(
                    name,
                    format!("it is {width}x{height}, but on this device a sprite's side may be {most} pixels at most"),
                ));
            }
        }
        Ok(())
    }

    /// Fails with the size of the first tile that finds no room.
    fn place_waiting(&mut self) -> Result<(), UVec2> {
        let height = |serial| Some(self.table.get(serial)?.tile.as_ref()?.size().y);
        // Shelves fill best from the tallest down.
        self.unplaced.sort_by_cached_key(|&serial| (Reverse(height(serial)), serial));
        for &serial in &self.unplaced {
            if let Some(Entry { tile: Some(tile), place, placed, .. }) = self.table.get_mut(serial) {
                *place = Some(self.pages.allocate(tile.size()).ok_or(tile.size())?);
                *placed = self.revision;
            }
        }
        Ok(())
    }

    /// What a texture must be like to hold the tiles. While it stays the same, they stay in place.
    pub(crate) fn shape(&self) -> Shape {
        Shape {
            layout: self.layout,
            page: self.pages.size(),
            layers: self.pages.layers(),
            regions: self.regions().len(),
        }
    }

    pub(crate) fn watch(&self) -> Weak<()> {
        Arc::downgrade(&self.identity)
    }

    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn regions(&self) -> impl ExactSizeIterator<Item = Region> {
        self.table.regions(self.pages.size())
    }

    /// The premultiplied tiles that were placed after `revision`.
    pub(crate) fn tiles_since(&self, revision: u64) -> impl Iterator<Item = (Place, &RgbaImage)> {
        let newer = self.table.entries().filter(move |entry| entry.placed > revision);
        newer.filter_map(|entry| Some((entry.place?, &entry.tile.as_ref()?.pixels)))
    }

    /// The outline of a frame that is still alive.
    #[inline]
    pub(crate) fn silhouette(&self, serial: u32) -> Option<&Silhouette> {
        let tile = self.table.get(serial)?.tile.as_ref()?;
        Some(tile.silhouette.get_or_init(|| Silhouette::new(tile)))
    }

    /// The size of a target that is still alive.
    pub(crate) fn target_size(&self, serial: u32) -> Option<UVec2> {
        self.table.get(serial).map(|entry| entry.size)
    }
}

/// See [`Atlas::shape`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shape {
    layout: u64,
    pub page: UVec2,
    pub layers: u32,
    pub regions: usize,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geom::Rect;
    use crate::sheet::Frame;

    fn opaque(sizes: impl IntoIterator<Item = (u32, u32)>) -> Sheet {
        let frame = |(width, height)| Frame::new("", RgbaImage::from_pixel(width, height, [255; 4].into()));
        Sheet::new(sizes.into_iter().map(frame)).unwrap()
    }

    #[test]
    fn tiles_lie_on_their_pages_and_apart_through_growth_and_removal() {
        let mut atlas = Atlas::new();
        let mut handles = Vec::new();
        for round in 0..24 {
            let sizes = (0..20).map(|index| (1 + (round * 131 + index * 61) % 400, 1 + (index * 97) % 300));
            handles.push(atlas.add(opaque(sizes)).unwrap());
            if round % 3 == 2 {
                atlas.remove(&handles.swap_remove(0));
            }
        }
        let shape = atlas.shape();
        assert!(shape.page == UVec2::splat(2048) && shape.layers > 1, "{shape:?}");
        let area = |(place, pixels): (Place, &RgbaImage)| {
            (place.layer, Rect::at(place.corner.as_vec2(), UVec2::from(pixels.dimensions()).as_vec2()))
        };
        let tiles: Vec<(u32, Rect)> = atlas.tiles_since(0).map(area).collect();
        assert_eq!(tiles.len(), 16 * 20 + 1);
        for (index, (layer, rect)) in tiles.iter().enumerate() {
            assert!(rect.max.max_element() <= 2048.0);
            assert!(tiles[..index].iter().all(|(on, other)| on != layer || rect.intersection(*other).is_none()));
        }
    }

    #[test]
    fn replacing_a_sheet_again_and_again_takes_no_more_room() {
        let mut atlas = Atlas::new();
        let sheet = opaque([(100, 100); 8]).with_mipmaps();
        let mut handle = atlas.add(sheet.clone()).unwrap();
        let (frames, before) = (handle.frames().to_vec(), atlas.shape());
        for _ in 0..50 {
            atlas.replace(&mut handle, sheet.clone()).unwrap();
        }
        assert_eq!((handle.frames(), atlas.shape()), (&*frames, before));
    }

    #[test]
    fn a_long_strip_widens_the_pages_without_heightening_them() {
        let mut atlas = Atlas::new();
        atlas.add(opaque([(5000, 10)])).unwrap();
        assert_eq!(atlas.shape().page, UVec2::new(8192, 256));
    }
}
