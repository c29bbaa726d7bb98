//! Packing frames into one texture array, so that sprites from any sheet share a draw call.
//!
//! [`Atlas::add`] takes a [`Sheet`] and returns a [`SheetHandle`], whose [`FrameId`]s are what sprites show.
//!
//! The atlas lives in main memory. Each frame is premultiplied, and trimmed to its visible pixels. Trimming keeps a
//! transparent border of one texel where there was one, and the edge is then extruded by one more. So a bilinear read
//! gives what it would on the frame alone, and the shader needs no clamp.
//!
//! The first page grows to 2048x2048, and after that more pages are added. Identical frames share their room. When
//! sheets are removed and much of the texture is empty, it shrinks. Mipmap levels are packed as frames of their own.
//! The vertex shader picks the two nearest, since a sprite's scale is the same all over it.
//!
//! An atlas holds 4 GiB, which is 256 pages. Frame ids are never reused, so a stale one draws nothing. A process can
//! add about 250 million frames; replacing a sheet or streaming one uses none of those.

mod arrival;
mod entries;
mod free_space;
mod glyphs;
mod handle;
mod mipmap;
mod pages;
mod part;
mod pieces;
mod replace;
mod scratch;
mod store;
mod target_kinds;
mod targets;
#[cfg(test)]
mod tests;
mod tile;

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Weak};

pub(crate) use arrival::{Arrival, TrimmedSheet};
pub(crate) use entries::{PAGE_SHIFT, Region};
use glam::UVec2;
pub(crate) use glyphs::{GlyphKey, GlyphPicture};
pub use handle::SheetHandle;
use image::RgbaImage;
pub(crate) use pages::MAX_PAGES;
pub use part::Part;
pub(crate) use pieces::PIECES_PER_ROW;
pub(crate) use scratch::ScratchTarget;
pub(crate) use store::Block;
pub use target_kinds::{TargetFormat, TargetSize};
pub(crate) use tile::Tile;
#[cfg(test)]
pub(crate) use {entries::COMPANION_SHIFT, pieces::PIECE_STEP};

use self::entries::{Entry, EntryMap};
use self::glyphs::{GlyphCache, GlyphFrame};
use self::replace::Replaced;
use self::store::PictureStore;
use self::tile::Picture;
use crate::error::{Error, Result, notice, notice_once, require};
use crate::geom::Screen;
use crate::id::next_revision;
pub use crate::id::{FrameId, TargetId};
use crate::reload::Replacements;
use crate::sheet::{Frame, Sheet};

/// The table of pieces grows by this many rows, so that it seldom has to.
const PIECE_ROWS_AT_ONCE: u32 = 480;

/// Holds the pixels of every sheet, packed so that all of them can share a draw call.
///
/// Frames are trimmed, and identical ones share their room. An atlas holds 4 GiB of pixels at most.
///
/// It lives in main memory and needs no device. A [`Renderer`](crate::Renderer) uploads what has
/// changed, and uploads everything again after a device loss.
#[doc(alias = "TextureAtlas", alias = "texture")]
pub struct Atlas {
    entries: EntryMap,
    store: PictureStore,
    glyphs: GlyphCache,
    /// New pictures, which the next `pack` finds room for.
    unplaced: Vec<Arc<Picture>>,
    /// Lets a renderer tell this atlas from others, and see when it is dropped.
    identity: Arc<()>,
    /// Increases with every change.
    revision: u64,
    /// The render targets, by serial number.
    targets: HashMap<u32, (TargetSize, TargetFormat)>,
    /// The serial numbers of those that batches use for their groups. Each lasts as long as its owner.
    scratch_targets: Vec<(u32, Weak<()>)>,
    screen: Screen,
    /// Whether a render target has changed size. Its id still holds the old one.
    pub(crate) has_resized_targets: bool,
    replaced: Replaced,
}

impl Default for Atlas {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for Atlas {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let size = self.store.page_size();
        let layers = self.store.array_layers();
        write!(formatter, "Atlas({layers} pages of {}x{})", size.x, size.y)
    }
}

impl Atlas {
    /// An atlas with no sheets.
    pub fn new() -> Self {
        let mut atlas = Self {
            entries: EntryMap::default(),
            store: PictureStore::default(),
            glyphs: GlyphCache::default(),
            unplaced: Vec::new(),
            identity: Arc::default(),
            revision: next_revision(),
            targets: HashMap::new(),
            screen: Screen::new(1, 1),
            scratch_targets: Vec::new(),
            has_resized_targets: false,
            replaced: Replaced::default(),
        };
        let white = Tile::new(&RgbaImage::from_pixel(1, 1, [255; 4].into()));
        atlas.insert(FrameId::WHITE.serial(), UVec2::ONE, Some(white));
        atlas.pack();
        atlas
    }

    /// Trims a sheet's frames and packs them. The next frame uploads them all; a [`Loader`](crate::Loader) spreads that work.
    ///
    /// # Errors
    /// If the process has run out of frame ids, after some hundreds of millions.
    pub fn add(&mut self, sheet: Sheet) -> Result<SheetHandle> {
        self.add_frames(sheet, &[], None)
    }

    /// Adds one image with straight alpha, and returns its frame. To replace or remove it later, [`add`](Self::add) it
    /// as a sheet instead.
    ///
    /// # Errors
    /// If a side is 0 or over 16,384 pixels, or as for `add`.
    #[doc(alias = "add_texture")]
    pub fn add_image(&mut self, image: RgbaImage) -> Result<FrameId> {
        Ok(self.add(Sheet::new([Frame::new("an image", image)])?)?.frames()[0])
    }

    /// Like [`add_image`](Self::add_image), for a file that [`open`](crate::open) reads.
    ///
    /// # Errors
    /// As for `open` and `add`, or if the file has several frames.
    #[doc(alias = "load_texture")]
    pub fn open_image(&mut self, path: impl AsRef<Path>) -> Result<FrameId> {
        let sheet = crate::open(&path)?;
        if let count @ 2.. = sheet.frames.len() {
            let message = format!("it has {count} frames, and not one; pass what `open` returns to `Atlas::add`");
            return Err(Error::invalid(message).with_path(path));
        }
        for warning in sheet.warnings() {
            notice(warning);
        }
        Ok(self.add(sheet)?.frames()[0])
    }

    /// Gives each of `frames` the frame at the same index of `companions`, such as its normal map. Each is a
    /// [`SheetHandle`] or a list of ids. A material reads a companion with `companion_color`, and the two stay aligned
    /// however they are trimmed, flipped or turned.
    ///
    /// # Errors
    /// If the two differ in the number or the sizes of their frames, or a frame is not in this atlas.
    #[doc(alias = "normal map", alias = "secondary texture")]
    pub fn set_companions(&mut self, frames: impl AsRef<[FrameId]>, companions: impl AsRef<[FrameId]>) -> Result<()> {
        let frames = frames.as_ref();
        let others = companions.as_ref();
        require!(
            frames.len() == others.len(),
            "the frames number {}, but their companions {}",
            frames.len(),
            others.len()
        );
        for (index, (frame, other)) in frames.iter().zip(others).enumerate() {
            let sizes = self.size_of(frame.serial()).zip(self.size_of(other.serial()));
            let (own, companion) =
                sizes.ok_or_else(|| Error::invalid("a sheet was removed, or is in another atlas"))?;
            require!(
                own == companion,
                "frame {index} is {}x{}, but its companion is {}x{}",
                own.x,
                own.y,
                companion.x,
                companion.y
            );
        }
        for (frame, other) in frames.iter().zip(others) {
            if let Some(entry) = self.entries.get_mut(frame.serial()) {
                entry.companion = other.serial();
            }
        }
        self.revision = next_revision();
        Ok(())
    }

    pub(crate) fn remove_frames(&mut self, frames: &[FrameId]) {
        for frame in frames {
            self.discard(frame.serial());
        }
        self.rearrange(PictureStore::give_back_room);
    }

    /// Adds one frame, in the place of an `old` one whose id is no longer used.
    pub(crate) fn reuse_frame(&mut self, old: Option<FrameId>, levels: &[Tile]) -> Result<FrameId> {
        let id = self.store_levels(old, levels)?;
        self.pack();
        Ok(id)
    }

    /// Each frame takes the id at its index of `old`, if there is one.
    fn add_frames(
        &mut self,
        mut sheet: Sheet,
        old: &[Option<FrameId>],
        previous: Option<&SheetHandle>,
    ) -> Result<SheetHandle> {
        let stored = sheet.frames.iter_mut().enumerate().map(|(index, frame)| {
            let id = self.store(old.get(index).copied().flatten(), std::mem::take(&mut frame.image), sheet.mipmaps)?;
            Ok(id.with_pivot(frame.pivot))
        });
        let ids: Result<Vec<FrameId>> = stored.collect();
        self.pack();
        Ok(SheetHandle::new(sheet, ids?, previous))
    }

    /// Adds an image with straight alpha, under the id `old` if that is still alive.
    fn store(&mut self, old: Option<FrameId>, image: RgbaImage, mipmaps: bool) -> Result<FrameId> {
        Ok(self.store_levels(old, &Tile::levels(image, mipmaps))?.with_mipmaps(mipmaps))
    }

    /// Stores a frame's mipmap levels. They reuse the serial numbers of `old`'s levels, because otherwise a stream would
    /// run out of serial numbers within days.
    fn store_levels(&mut self, old: Option<FrameId>, levels: &[Tile]) -> Result<FrameId> {
        let alive = |serial| self.entries.get(serial).filter(|_| serial != 0);
        let chain = std::iter::successors(old.and_then(|old| alive(old.serial())), |larger| alive(larger.next_level));
        let mut serials: Vec<u32> = chain.map(|entry| entry.serial).collect();
        let companion = serials.first().and_then(|&first| self.entries.get(first)).map_or(0, |entry| entry.companion);
        if let Some(&first) = serials.first() {
            self.discard(first);
        }
        let size = levels[0].image_size;
        for (level, tile) in levels.iter().enumerate() {
            if level == serials.len() {
                serials.push(self.entries.new_serial()?);
            }
            self.insert(serials[level], size, Some(tile.clone()));
            if level > 0
                && let Some(larger) = self.entries.get_mut(serials[level - 1])
            {
                larger.next_level = serials[level];
            }
        }
        if let Some(entry) = self.entries.get_mut(serials[0]) {
            entry.companion = companion;
        }
        Ok(FrameId::new(serials[0], size).with_mipmaps(levels.len() > 1))
    }

    fn insert(&mut self, serial: u32, size: UVec2, mut tile: Option<Tile>) {
        if let Some(Tile { pixels, .. }) = &mut tile
            && !self.store.add_user(pixels)
        {
            self.unplaced.push(Arc::clone(pixels));
        }
        self.entries.insert(Entry { serial, size, tile, next_level: 0, companion: 0 });
        self.revision = next_revision();
    }

    /// Removes an entry and its mipmap levels.
    fn discard(&mut self, mut serial: u32) {
        while serial != 0
            && let Some(entry) = self.entries.remove(serial)
        {
            if let Some(tile) = &entry.tile {
                self.store.remove_user(&tile.pixels);
            }
            self.revision = next_revision();
            self.targets.remove(&serial);
            serial = entry.next_level;
        }
    }

    /// Finds room for the new pictures.
    fn pack(&mut self) {
        if !self.unplaced.is_empty() {
            let pictures = std::mem::take(&mut self.unplaced);
            self.rearrange(|store| store.place(pictures));
        }
    }

    /// Changes the store, and marks the entries of any pictures that it moves.
    fn rearrange(&mut self, change: impl FnOnce(&mut PictureStore)) {
        let packing = self.store.packing();
        change(&mut self.store);
        if self.store.packing() != packing {
            let has_moved = |tile: &Tile| self.store.was_placed_after(&tile.pixels, self.revision);
            self.entries.mark_changed(|entry| entry.tile.as_ref().is_some_and(has_moved));
        }
        self.revision = next_revision();
    }

    /// The frame of a glyph, which `rasterize` supplies the first time. It is `None` for a glyph with no ink.
    #[inline]
    pub(crate) fn glyph(
        &mut self,
        key: GlyphKey,
        rasterize: impl FnOnce() -> Option<GlyphPicture>,
    ) -> Option<GlyphFrame> {
        self.glyphs.get(key).unwrap_or_else(|| self.add_glyph(key, rasterize()))
    }

    fn add_glyph(&mut self, key: GlyphKey, picture: Option<GlyphPicture>) -> Option<GlyphFrame> {
        let glyph = picture.and_then(|GlyphPicture { image, corner, is_colored }| {
            let stored =
                self.store(None, image, false).inspect_err(|cause| notice_once!("a glyph is not drawn: {cause}"));
            Some(GlyphFrame { frame: stored.ok()?, corner, is_colored })
        });
        self.pack();
        self.glyphs.insert(key, glyph);
        glyph
    }

    /// Frees the glyphs and the scratch targets that are no longer used. To be called once for each batch.
    pub(crate) fn evict_unused(&mut self) {
        for frame in self.glyphs.begin_batch() {
            self.discard(frame.serial());
        }
        self.free_scratch_targets();
    }

    pub(crate) fn layout(&self) -> AtlasLayout {
        AtlasLayout {
            packing: self.store.packing(),
            page_size: self.store.page_size(),
            array_layers: self.store.array_layers(),
            piece_rows: self.store.piece_rows().next_multiple_of(PIECE_ROWS_AT_ONCE),
            slots: self.entries.slot_count(),
        }
    }

    /// Identifies this atlas without keeping it alive.
    pub(crate) fn identity(&self) -> Weak<()> {
        Arc::downgrade(&self.identity)
    }

    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// The slots of the table of regions that have changed after `revision`, in order.
    pub(crate) fn slots_changed_since(&self, revision: u64) -> impl Iterator<Item = usize> {
        self.entries.changed_since(revision)
    }

    pub(crate) fn region(&self, slot: usize) -> Region {
        self.entries.region(slot, &self.store)
    }

    /// The blocks that were placed after `revision`, in no order.
    pub(crate) fn blocks_since(&self, revision: u64) -> Vec<Block<'_>> {
        self.store.blocks_since(revision)
    }

    /// The parts of the table of pieces that have changed after `revision`: each one's first row, and its words.
    pub(crate) fn piece_rows_since(&self, revision: u64) -> impl Iterator<Item = (u32, Vec<u32>)> {
        self.store.piece_rows_since(revision)
    }

    /// Whether any frame is cut into pieces, which the basic shader cannot draw.
    pub(crate) fn has_pieces(&self) -> bool {
        self.store.piece_rows() > 0
    }

    /// The bytes of all the distinct frames, trimmed and padded.
    pub(crate) fn bytes(&self) -> u64 {
        4 * self.store.used()
    }

    /// The tile of a frame that is still alive.
    pub(crate) fn tile(&self, serial: u32) -> Option<&Tile> {
        self.entries.get(serial)?.tile.as_ref()
    }

    pub(crate) fn region_of(&self, frame: FrameId) -> Option<Region> {
        self.entries.get(frame.serial()).map(|entry| entry.region(&self.store))
    }

    pub(crate) fn replacements(&self) -> &Replacements {
        &self.replaced.frames
    }

    /// The revision at which a sheet was last replaced, or 0 if none has been.
    pub(crate) fn replaced_at(&self) -> u64 {
        self.replaced.revision
    }

    /// Whether a frame may have been replaced or removed after `revision`.
    pub(crate) fn has_changed_since(&self, frame: FrameId, revision: u64) -> bool {
        self.entries.changed_at(frame.serial()) > revision
    }

    /// The size of a frame or a render target that is still alive.
    #[inline]
    pub(crate) fn size_of(&self, serial: u32) -> Option<UVec2> {
        self.entries.get(serial).map(|entry| entry.size)
    }
}

/// The sizes of the textures that hold an atlas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct AtlasLayout {
    /// While this revision stays the same, no tile moves.
    pub packing: u64,
    pub page_size: UVec2,
    pub array_layers: u32,
    /// The rows that the table of pieces has room for.
    pub piece_rows: u32,
    /// The length of the table of regions, a power of two.
    pub slots: usize,
}
