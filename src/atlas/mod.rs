//! Packing frames into one texture array, so that sprites from any sheet share a draw call.
//!
//! [`Atlas::add`] takes a [`Sheet`] and returns a [`SheetHandle`], whose [`FrameId`]s are what sprites show.

mod entries;
mod glyphs;
mod handle;
mod mipmap;
mod pages;
mod targets;
mod tile;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::{Arc, Weak};

#[cfg(test)]
pub(crate) use entries::COMPANION_SHIFT;
pub(crate) use entries::Region;
use glam::UVec2;
pub(crate) use glyphs::GlyphKey;
pub use handle::SheetHandle;
use image::RgbaImage;
pub use targets::{TargetFormat, TargetSize};
pub(crate) use tile::{Tile, visible_bounds};

use self::entries::{Entry, EntryMap};
use self::glyphs::GlyphCache;
use self::pages::{Allocation, PORTABLE_SIDE, Pages};
use crate::error::{Cause, Error, Result, require};
use crate::geom::Screen;
use crate::id::next_revision;
pub use crate::id::{FrameId, TargetId};
use crate::sheet::{Sheet, check_size};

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
    /// By serial number.
    targets: HashMap<u32, (TargetSize, TargetFormat)>,
    screen: Screen,
    /// Whether a frame has been replaced by one of another size, which its old ids do not know.
    has_resized_frames: bool,
}

impl Default for Atlas {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for Atlas {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (size, layers) = (self.pages.size(), self.pages.array_layers());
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
        dropped.iter().for_each(|frame| self.discard(frame.serial()));
        *handle = self.add_frames(sheet, kept)?;
        Ok(())
    }

    /// Gives each frame of `sheet` the frame at the same index of `companions`, such as its normal map. A material reads
    /// it with `companion_color`, and the two stay aligned however they are trimmed, flipped or turned.
    ///
    /// # Errors
    /// If the sheets differ in the number or the sizes of their frames, or one is not in this atlas.
    #[doc(alias = "normal map", alias = "secondary texture")]
    pub fn set_companions(&mut self, sheet: &SheetHandle, companions: &SheetHandle) -> Result<()> {
        let (frames, others) = (sheet.frames(), companions.frames());
        require!(
            frames.len() == others.len(),
            "the sheet's frames number {}, but its companions {}",
            frames.len(),
            others.len()
        );
        for (index, (frame, other)) in frames.iter().zip(others).enumerate() {
            let sizes = self.size_of(frame.serial()).zip(self.size_of(other.serial()));
            let (own, its) =
                sizes.ok_or_else(|| Error::Invalid("a sheet was removed, or is in another atlas".into()))?;
            require!(own == its, "frame {index} is {}x{}, but its companion is {}x{}", own.x, own.y, its.x, its.y);
        }
        for (frame, other) in frames.iter().zip(others) {
            self.entries.get_mut(frame.serial()).into_iter().for_each(|entry| entry.companion = other.serial());
        }
        self.revision = next_revision();
        Ok(())
    }

    /// Frees a sheet's space. Its frames draw nothing from now on.
    pub fn remove(&mut self, handle: &SheetHandle) {
        self.remove_frames(handle.frames());
    }

    pub(crate) fn remove_frames(&mut self, frames: &[FrameId]) {
        frames.iter().for_each(|frame| self.discard(frame.serial()));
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

    fn note_if_oversized(&mut self, id: FrameId, name: &str) {
        if id.size().max_element() + 2.0 > PORTABLE_SIDE as f32 {
            self.oversized.push((id.serial(), name.to_owned()));
        }
    }

    /// Creates a render target: a texture to draw into. It starts transparent, and keeps its contents from frame to frame.
    ///
    /// # Errors
    /// If a side is 0 or over 16,384 pixels.
    #[doc(alias = "render_texture", alias = "framebuffer")]
    pub fn add_target(&mut self, width: u32, height: u32) -> Result<TargetId> {
        self.add_target_of(TargetSize::Fixed(width, height), TargetFormat::Rgba8)
    }

    /// Like [`add_target`](Self::add_target), for one that follows the window's size or holds floats.
    /// [`Canvas::screen_sprite`](crate::Canvas::screen_sprite) draws one that follows it.
    ///
    /// # Errors
    /// If a side is 0 or over 16,384 pixels, or a multiple of the screen is not above 0 and at most 8.
    pub fn add_target_of(&mut self, size: TargetSize, format: TargetFormat) -> Result<TargetId> {
        if let TargetSize::Screen(ratio) = size {
            require!(
                ratio > 0.0 && ratio <= 8.0,
                "a render target may be up to 8 times the screen, and not {ratio} times"
            );
        }
        let pixels = size.on(self.screen).pixels;
        check_size(pixels).map_err(|cause| Error::Invalid(format!("a render target: {cause}")))?;
        let serial = self.entries.new_serial()?;
        self.insert(serial, pixels, None);
        self.targets.insert(serial, (size, format));
        Ok(TargetId(FrameId::new(serial, pixels).into_target()))
    }

    /// Resizes the render targets that follow the screen. A scene's runner calls this itself.
    pub fn set_screen(&mut self, screen: Screen) {
        if std::mem::replace(&mut self.screen, screen) == screen {
            return;
        }
        for (&serial, (size, _)) in self.targets.iter().filter(|(_, (size, _))| matches!(size, TargetSize::Screen(_))) {
            self.entries.get_mut(serial).into_iter().for_each(|entry| entry.size = size.on(screen).pixels);
            (self.revision, self.has_resized_frames) = (next_revision(), true);
        }
    }

    /// Frees a render target. Its frame draws nothing from now on, and drawing into it is an error.
    pub fn remove_target(&mut self, target: TargetId) {
        self.discard(target.frame().serial());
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

    /// The levels take the serial numbers of the old ones, or a stream would use up all that there are within days.
    fn store_levels(&mut self, old: Option<FrameId>, levels: &[Arc<Tile>]) -> Result<FrameId> {
        let alive = |serial| self.entries.get(serial).filter(|_| serial != 0);
        let chain = std::iter::successors(old.and_then(|old| alive(old.serial())), |larger| alive(larger.next_level));
        let mut serials: Vec<u32> = chain.map(|entry| entry.serial).collect();
        let companion = serials.first().and_then(|&first| self.entries.get(first)).map_or(0, |entry| entry.companion);
        serials.first().into_iter().for_each(|&first| self.discard(first));
        let size = levels[0].image_size;
        for (level, tile) in levels.iter().enumerate() {
            if level == serials.len() {
                serials.push(self.entries.new_serial()?);
            }
            self.insert(serials[level], size, Some(Arc::clone(tile)));
            if let Some(larger) = level.checked_sub(1).and_then(|larger| self.entries.get_mut(serials[larger])) {
                larger.next_level = serials[level];
            }
        }
        self.entries.get_mut(serials[0]).into_iter().for_each(|entry| entry.companion = companion);
        Ok(FrameId::new(serials[0], size).with_mipmaps(levels.len() > 1))
    }

    fn insert(&mut self, serial: u32, size: UVec2, tile: Option<Arc<Tile>>) {
        self.unallocated.extend(tile.is_some().then_some(serial));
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
        self.may_shrink |= self.oversized.extract_if(.., |(known, _)| *known == serial).count() > 0;
        while let Some(entry) = (serial != 0).then(|| self.entries.remove(serial)).flatten() {
            entry.allocation.into_iter().for_each(|allocation| self.pages.free(allocation));
            self.revision = next_revision();
            self.targets.remove(&serial);
            serial = entry.next_level;
        }
    }

    /// Allocates room for the new tiles.
    fn pack(&mut self) {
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
            self.entries.get_mut(serial).into_iter().for_each(|entry| entry.allocation = None);
        }
    }

    /// Refuses a frame that does not fit on a page with sides of `limit`.
    pub(crate) fn check_fits(&self, limit: u32) -> Result<()> {
        for (serial, name) in &self.oversized {
            let Some(Entry { tile: Some(tile), size, .. }) = self.entries.get(*serial) else { continue };
            if tile.size().max_element() > limit {
                let (width, height, max_side) = (size.x, size.y, limit - 2);
                let cause = format!(
                    "it is {width}x{height}, but on this device a sprite's side may be {max_side} pixels at most"
                );
                return Err(Error::in_file(name, Cause::past_limit(cause)));
            }
        }
        Ok(())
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

    /// The frame of a glyph, which `rasterise` supplies the first time.
    pub(crate) fn glyph(&mut self, key: GlyphKey, rasterise: impl FnOnce() -> RgbaImage) -> Option<FrameId> {
        self.glyphs.get(key).or_else(|| {
            let frame = self.store(None, rasterise(), false).ok()?;
            self.pack();
            self.glyphs.insert(key, frame);
            Some(frame)
        })
    }

    /// To be called once for each batch.
    pub(crate) fn evict_unused_glyphs(&mut self) {
        self.glyphs.begin_batch().into_iter().for_each(|frame| self.discard(frame.serial()));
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

    /// The screen that a view of this target has, and its format.
    pub(crate) fn target(&self, serial: u32) -> Option<(Screen, TargetFormat)> {
        self.targets.get(&serial).map(|(size, format)| (size.on(self.screen), *format))
    }

    pub(crate) fn has_target_of(&self, wanted: TargetFormat) -> bool {
        self.targets.values().any(|(_, format)| *format == wanted)
    }

    pub(crate) fn has_resized_frames(&self) -> bool {
        self.has_resized_frames
    }

    pub(crate) fn has_targets(&self) -> bool {
        !self.targets.is_empty()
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
    /// While this stays the same, no tile moves, and the rest only grow.
    pub packing: u64,
    pub page_size: UVec2,
    pub array_layers: u32,
    /// The length of the table of regions, a power of two.
    pub slots: usize,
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
        let layout = atlas.layout();
        assert!(layout.page_size == UVec2::splat(2048) && layout.array_layers > 1, "{layout:?}");
        let area = |(place, pixels): (Allocation, &RgbaImage)| {
            (place.array_layer, Rect::at(place.corner.as_vec2(), UVec2::from(pixels.dimensions()).as_vec2()))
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
        let (frames, before) = (handle.frames().to_vec(), atlas.layout());
        for _ in 0..50 {
            atlas.replace(&mut handle, sheet.clone()).unwrap();
        }
        assert_eq!((handle.frames(), atlas.layout()), (&*frames, before));
    }

    #[test]
    fn ever_new_glyphs_take_bounded_room_and_one_in_use_stays() {
        let mut atlas = Atlas::new();
        let mut glyph = |glyph| {
            atlas.evict_unused_glyphs();
            let key = GlyphKey { font: 1, glyph, quarter_pixels: 4 };
            atlas.glyph(key, || RgbaImage::from_pixel(62, 62, [255; 4].into()))
        };
        let first = glyph(0);
        for other in 1..3000 {
            glyph(other);
            assert_eq!(glyph(0), first);
        }
        assert!(atlas.glyphs.texels < 2 * glyphs::BUDGET);
        assert_eq!(atlas.pages.array_layers(), 1);
    }

    #[test]
    fn a_long_strip_widens_the_pages_without_heightening_them() {
        let mut atlas = Atlas::new();
        atlas.add(opaque([(5000, 10)])).unwrap();
        assert_eq!(atlas.layout().page_size, UVec2::new(8192, 256));
    }
}
