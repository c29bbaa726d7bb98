//! Packing frames into one texture array, so that sprites from any sheet share a draw call.
//!
//! [`Atlas::add`] takes a [`Sheet`] and returns a [`SheetHandle`], whose [`FrameId`]s are what sprites show.

mod entries;
mod glyphs;
mod handle;
mod mipmap;
mod packing;
mod pages;
mod target_kinds;
mod targets;
#[cfg(test)]
mod tests;
mod tile;

use std::collections::HashMap;
use std::sync::{Arc, Weak};

#[cfg(test)]
pub(crate) use entries::COMPANION_SHIFT;
pub(crate) use entries::Region;
use glam::UVec2;
pub(crate) use glyphs::GlyphKey;
pub use handle::SheetHandle;
use image::RgbaImage;
pub use target_kinds::{TargetFormat, TargetSize};
pub(crate) use tile::Tile;

use self::entries::{Entry, EntryMap};
use self::glyphs::GlyphCache;
use self::pages::{Allocation, Pages};
use crate::error::{Error, Result, notice_once, require};
use crate::geom::Screen;
use crate::id::next_revision;
pub use crate::id::{FrameId, TargetId};
use crate::sheet::Sheet;

/// Holds the pixels of every sheet, packed so that all of them can share a draw call.
///
/// It lives in main memory and needs no device. A [`Renderer`](crate::Renderer) uploads what has
/// changed, and uploads everything again after a device loss.
#[doc(alias = "TextureAtlas", alias = "texture")]
pub struct Atlas {
    entries: EntryMap,
    pages: Pages,
    glyphs: GlyphCache,
    /// Serial numbers of tiles that have no room allocated yet.
    unallocated: Vec<u32>,
    /// The serial numbers and names of frames that made the pages larger than every device allows.
    oversized: Vec<(u32, String)>,
    /// Whether such a frame has been removed, so that the pages may shrink.
    may_shrink: bool,
    /// Lets a renderer tell this atlas from others, and see when it is dropped.
    identity: Arc<()>,
    /// Changes whenever tiles move.
    packing: u64,
    /// Increases with every change.
    revision: u64,
    /// The render targets, by serial number.
    targets: HashMap<u32, (TargetSize, TargetFormat)>,
    screen: Screen,
    /// Whether a frame has been replaced by one of another size. Its old ids still hold the old size.
    has_resized_frames: bool,
}

impl Default for Atlas {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for Atlas {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let size = self.pages.size();
        let layers = self.pages.array_layers();
        write!(formatter, "Atlas({layers} pages of {}x{})", size.x, size.y)
    }
}

impl Atlas {
    /// An atlas with no sheets.
    pub fn new() -> Self {
        let revision = next_revision();
        let mut atlas = Self {
            entries: EntryMap::default(),
            pages: Pages::default(),
            glyphs: GlyphCache::default(),
            unallocated: Vec::new(),
            oversized: Vec::new(),
            may_shrink: false,
            identity: Arc::default(),
            packing: revision,
            revision,
            targets: HashMap::new(),
            screen: Screen::new(1, 1),
            has_resized_frames: false,
        };
        let white = Tile::new(&RgbaImage::from_pixel(1, 1, [255; 4].into()));
        atlas.insert(FrameId::WHITE.serial(), UVec2::ONE, Some(Arc::new(white)));
        atlas.pack();
        atlas
    }

    /// Trims a sheet's frames and packs them.
    ///
    /// # Errors
    /// If the process has run out of frame ids, after some hundreds of millions.
    pub fn add(&mut self, sheet: Sheet) -> Result<SheetHandle> {
        self.add_frames(sheet, &[])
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
        for frame in dropped {
            self.discard(frame.serial());
        }
        *handle = self.add_frames(sheet, kept)?;
        Ok(())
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

    /// Frees a sheet's space. Its frames draw nothing from now on.
    pub fn remove(&mut self, handle: &SheetHandle) {
        self.remove_frames(handle.frames());
    }

    pub(crate) fn remove_frames(&mut self, frames: &[FrameId]) {
        for frame in frames {
            self.discard(frame.serial());
        }
        self.pack();
    }

    /// Adds one frame, in the place of an `old` one whose id is no longer used.
    pub(crate) fn reuse_frame(&mut self, old: Option<FrameId>, name: &str, levels: &[Arc<Tile>]) -> Result<FrameId> {
        // The next frame is likely to be as large, so the pages do not shrink for it.
        let may_shrink = self.may_shrink;
        let id = self.store_levels(old, levels)?;
        self.may_shrink = may_shrink;
        self.note_if_oversized(id, name);
        self.pack();
        Ok(id)
    }

    fn add_frames(&mut self, mut sheet: Sheet, old: &[FrameId]) -> Result<SheetHandle> {
        let stored = sheet.frames.iter_mut().enumerate().map(|(index, frame)| {
            let id = self.store(old.get(index).copied(), std::mem::take(&mut frame.image), sheet.mipmaps)?;
            self.note_if_oversized(id, &frame.name);
            Ok(id.with_pivot(frame.pivot))
        });
        let ids: Result<Vec<FrameId>> = stored.collect();
        self.pack();
        Ok(SheetHandle::new(sheet, ids?))
    }

    /// Adds an image with straight alpha, under the id `old` if that is still alive.
    fn store(&mut self, old: Option<FrameId>, image: RgbaImage, mipmaps: bool) -> Result<FrameId> {
        self.has_resized_frames |= old.is_some_and(|old| old.size() != UVec2::from(image.dimensions()).as_vec2());
        Ok(self.store_levels(old, &Tile::levels(image, mipmaps))?.with_mipmaps(mipmaps))
    }

    /// Stores a frame's mipmap levels. They reuse the serial numbers of `old`'s levels, because otherwise a stream would
    /// run out of serial numbers within days.
    fn store_levels(&mut self, old: Option<FrameId>, levels: &[Arc<Tile>]) -> Result<FrameId> {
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
            self.insert(serials[level], size, Some(Arc::clone(tile)));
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

    fn insert(&mut self, serial: u32, size: UVec2, tile: Option<Arc<Tile>>) {
        if tile.is_some() {
            self.unallocated.push(serial);
        }
        self.entries.insert(Entry {
            serial,
            size,
            tile,
            allocation: None,
            allocated_at: 0,
            next_level: 0,
            companion: 0,
        });
        self.revision = next_revision();
    }

    /// Removes an entry and its mipmap levels.
    fn discard(&mut self, mut serial: u32) {
        let oversized_before = self.oversized.len();
        self.oversized.retain(|(known, _)| *known != serial);
        self.may_shrink |= self.oversized.len() < oversized_before;
        while serial != 0
            && let Some(entry) = self.entries.remove(serial)
        {
            if let Some(allocation) = entry.allocation {
                self.pages.free(allocation);
            }
            self.revision = next_revision();
            self.targets.remove(&serial);
            serial = entry.next_level;
        }
    }

    /// The frame of a glyph, which `rasterise` supplies the first time.
    pub(crate) fn glyph(&mut self, key: GlyphKey, rasterise: impl FnOnce() -> RgbaImage) -> Option<FrameId> {
        if let Some(frame) = self.glyphs.get(key) {
            return Some(frame);
        }
        let frame = match self.store(None, rasterise(), false) {
            Ok(frame) => frame,
            Err(cause) => {
                notice_once!("a glyph is not drawn: {cause}");
                return None;
            }
        };
        self.pack();
        self.glyphs.insert(key, frame);
        Some(frame)
    }

    /// To be called once for each batch.
    pub(crate) fn evict_unused_glyphs(&mut self) {
        for frame in self.glyphs.begin_batch() {
            self.discard(frame.serial());
        }
    }

    pub(crate) fn layout(&self) -> AtlasLayout {
        AtlasLayout {
            packing: self.packing,
            page_size: self.pages.size(),
            array_layers: self.pages.array_layers(),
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
        self.entries.region(slot)
    }

    /// The premultiplied tiles that were allocated after `revision`.
    pub(crate) fn tiles_since(&self, revision: u64) -> impl Iterator<Item = (Allocation, &RgbaImage)> {
        let changed = self.entries.changed_since(revision).filter_map(|slot| self.entries.in_slot(slot));
        let newer = changed.filter(move |entry| entry.allocated_at > revision);
        newer.filter_map(|entry| Some((entry.allocation?, &entry.tile.as_ref()?.pixels)))
    }

    /// The tile of a frame that is still alive, and the revision at which it was allocated.
    #[inline]
    pub(crate) fn tile(&self, serial: u32) -> Option<(&Tile, u64)> {
        self.entries.get(serial).and_then(|entry| Some((entry.tile.as_deref()?, entry.allocated_at)))
    }

    pub(crate) fn region_of(&self, frame: FrameId) -> Option<Region> {
        self.entries.get(frame.serial()).map(Entry::region)
    }

    pub(crate) fn has_resized_frames(&self) -> bool {
        self.has_resized_frames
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
    /// While this revision stays the same, no tile moves, and the other fields only grow.
    pub packing: u64,
    pub page_size: UVec2,
    pub array_layers: u32,
    /// The length of the table of regions, a power of two.
    pub slots: usize,
}
