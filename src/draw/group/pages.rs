//! The batches of a view's groups, and the render targets that their pictures are packed into.

use std::cmp::Reverse;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::{UVec2, Vec2};

use crate::atlas::{Atlas, ScratchTarget, TargetFormat};
use crate::draw::Batch;
use crate::error::notice_once;
use crate::geom::Rect;
use crate::id::TargetId;

/// Every device has textures of this size. A larger picture gets a page to itself.
const PAGE_SIDE: u32 = 2048;
/// A page grows in steps of this many pixels, so that a group that moves or changes seldom needs a new texture.
const STEP: u32 = 256;
/// They take about a gigabyte.
const MAX_PAGES: usize = 64;
/// A page is freed when it has not been used for this many frames.
const MAX_IDLE: u32 = 120;

/// A batch shares this with its parts and with the batches of its groups, while they are filled.
#[derive(Clone, Debug, Default)]
pub(crate) struct SharedGroups(Arc<Mutex<Groups>>);

#[derive(Debug, Default)]
pub(crate) struct Groups {
    /// In the order in which they were begun. Those past `used` only keep their memory.
    slots: Vec<Slot>,
    used: usize,
    /// The deepest come first, since their pictures are drawn into the others.
    pages: Vec<Page>,
}

#[derive(Debug, Default)]
struct Slot {
    /// `None` while it is being filled.
    batch: Option<Box<Batch>>,
    place: Option<Place>,
}

/// While a clone of this lives, its page keeps its pictures, and a batch that is filled again takes another.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lease(Arc<()>);

/// Where a group's picture is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub page: TargetId,
    /// In the page's pixels.
    pub area: Rect,
    /// From the screen's pixels to the page's.
    pub shift: Vec2,
}

#[derive(Debug)]
struct Page {
    target: ScratchTarget,
    /// A page cannot be drawn into itself, so it holds groups of one depth.
    depth: u32,
    format: TargetFormat,
    /// Pictures are put in rows. This is where the next one goes, and the bottom of its row.
    next: UVec2,
    bottom: u32,
    idle: u32,
    lease: Lease,
}

impl SharedGroups {
    pub fn lock(&self) -> MutexGuard<'_, Groups> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Empties it for the next frame.
    pub(in crate::draw) fn restart(&mut self, atlas: &Atlas) {
        // A clone of the batch keeps its groups.
        if Arc::strong_count(&self.0) > 1 {
            *self = Self::default();
        }
        let Groups { slots, used, pages } = &mut *self.lock();
        for Slot { batch, place } in slots {
            *place = None;
            // Otherwise a batch that is not used again would keep a dropped retained layer or emitter alive.
            if let Some(batch) = batch {
                batch.residents.clear();
            }
        }
        *used = 0;
        pages.retain_mut(|page| {
            page.next = UVec2::ZERO;
            page.bottom = 0;
            page.idle += 1;
            page.idle <= MAX_IDLE && atlas.target(page.target.id.frame().serial()).is_some()
        });
    }
}

impl Groups {
    /// The batch for the next group, and its slot.
    pub(super) fn take_batch(&mut self) -> (usize, Box<Batch>) {
        if self.used == self.slots.len() {
            self.slots.push(Slot::default());
        }
        self.used += 1;
        (self.used - 1, self.slots[self.used - 1].batch.take().unwrap_or_default())
    }

    pub(super) fn return_batch(&mut self, slot: usize, batch: Box<Batch>) {
        self.slots[slot].batch = Some(batch);
    }

    /// Finds room for the picture of a slot, which covers `area` of the screen. Returns its page and its shift.
    pub(super) fn place(
        &mut self,
        slot: usize,
        area: Rect,
        depth: u32,
        format: TargetFormat,
        atlas: &mut Atlas,
    ) -> Option<(TargetId, Vec2)> {
        let size = area.size().as_uvec2();
        let is_free = |page: &Page| Arc::strong_count(&page.lease.0) == 1;
        let suits = |page: &Page| {
            page.depth == depth && page.format == format && is_free(page) && page.room_for(size).is_some()
        };
        let index = self.pages.iter().position(suits).or_else(|| self.add_page(depth, format, atlas))?;
        let page = &mut self.pages[index];
        let corner = page.room_for(size)?;
        page.next = corner + UVec2::X * size.x;
        page.bottom = page.bottom.max(corner.y + size.y);
        page.idle = 0;
        atlas.grow_scratch_target(&page.target, (corner + size).map(|side| side.next_multiple_of(STEP)));
        let shift = corner.as_vec2() - area.min;
        self.slots[slot].place =
            Some(Place { page: page.target.id, area: Rect::at(corner.as_vec2(), area.size()), shift });
        Some((page.target.id, shift))
    }

    fn add_page(&mut self, depth: u32, format: TargetFormat, atlas: &mut Atlas) -> Option<usize> {
        if self.pages.len() == MAX_PAGES {
            notice_once!(
                "a group is not drawn: those of one view may fill {MAX_PAGES} pages of {PAGE_SIDE}x{PAGE_SIDE}"
            );
            return None;
        }
        let target =
            atlas.add_scratch_target(format).inspect_err(|cause| notice_once!("a group is not drawn: {cause}"));
        let index = self.pages.partition_point(|page| Reverse(page.depth) <= Reverse(depth));
        self.pages.insert(
            index,
            Page {
                target: target.ok()?,
                depth,
                format,
                next: UVec2::ZERO,
                bottom: 0,
                idle: 0,
                lease: Lease::default(),
            },
        );
        Some(index)
    }

    /// The pages that this frame uses, in the order in which they must be drawn.
    pub fn pages(&self) -> impl Iterator<Item = (TargetId, TargetFormat)> {
        self.pages.iter().filter(|page| page.idle == 0).map(|page| (page.target.id, page.format))
    }

    /// A lease on each of those pages.
    pub fn leases(&self) -> impl Iterator<Item = Lease> {
        self.pages.iter().filter(|page| page.idle == 0).map(|page| page.lease.clone())
    }

    /// For each slot, its batch and its place if it is drawn in this frame.
    pub fn batches(&self) -> impl ExactSizeIterator<Item = Option<(&Batch, Place)>> {
        self.slots.iter().map(|slot| slot.batch.as_deref().zip(slot.place))
    }
}

impl Page {
    /// The corner at which a picture would go, if it fits.
    fn room_for(&self, size: UVec2) -> Option<UVec2> {
        let fits = |corner: &UVec2| self.bottom == 0 || (corner + size).max_element() <= PAGE_SIDE;
        [self.next, UVec2::Y * self.bottom].into_iter().find(fits)
    }
}
