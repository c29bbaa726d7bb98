//! Where a filtered frame shows, and where it occludes what is under it.

use std::sync::Weak;

use glam::{Vec2, Vec4};

use crate::atlas::{Atlas, Tile};
use crate::geom::Rect;

/// A tile's outline, in the frame's pixels.
#[derive(Debug)]
pub(super) struct Silhouette {
    /// The quad that is drawn.
    pub quad: Rect,
    /// Where the first band begins.
    pub top: f32,
    /// A band lies between the centres of two rows of texels, so bilinear filtering in it reads only those two.
    /// Each holds the start and end of its visible span, then those of its longest opaque span.
    pub bands: Box<[Vec4]>,
}

/// An empty span, whichever way it is flipped.
const NONE: Vec2 = Vec2::new(1e9, -1e9);

impl Silhouette {
    fn new(tile: &Tile) -> Self {
        let rows: Vec<&[[u8; 4]]> = tile.pixels.as_raw().as_chunks().0.chunks(tile.pixels.width() as usize).collect();
        let left = tile.origin.x as f32;
        let band = |[upper, lower]: &[&[[u8; 4]]; 2]| {
            let (mut shown, mut opaque, mut run_start) = (NONE, NONE, None);
            for (column, (upper, lower)) in upper.iter().zip(*lower).enumerate() {
                let center = left + column as f32 + 0.5;
                if upper[3] | lower[3] != 0 {
                    shown = Vec2::new(shown.x.min(center - 1.0), center + 1.0);
                }
                run_start = (upper[3] & lower[3] == 255).then(|| run_start.unwrap_or(center));
                if let Some(start) = run_start.filter(|start| center - start > opaque.y - opaque.x) {
                    opaque = Vec2::new(start, center);
                }
            }
            Vec4::from((shown, opaque))
        };
        Self { quad: tile.visible, top: tile.origin.y as f32 + 0.5, bands: rows.array_windows().map(band).collect() }
    }
}

/// A silhouette, and the serial number and upload revision of the tile that it was made from.
type Slot = Option<((u32, u64), Silhouette)>;

/// The silhouettes of each atlas's frames, computed on first use and kept in the same slots as the atlas's entries.
#[derive(Debug, Default)]
pub(super) struct SilhouetteCache(Vec<(Weak<()>, Vec<Slot>)>);

impl SilhouetteCache {
    pub fn of<'a>(&'a mut self, atlas: &'a Atlas) -> Silhouettes<'a> {
        self.0.retain(|(known, _)| known.strong_count() > 0);
        let wanted = atlas.identity();
        let (_, slots) = match self.0.iter().position(|(known, _)| known.ptr_eq(&wanted)) {
            Some(index) => &mut self.0[index],
            None => self.0.push_mut((wanted, Vec::new())),
        };
        slots.resize_with(atlas.layout().slots, || None);
        Silhouettes { atlas, slots }
    }
}

pub(super) struct Silhouettes<'a> {
    atlas: &'a Atlas,
    slots: &'a mut [Slot],
}

impl Silhouettes<'_> {
    /// `None` if the frame is not in the atlas.
    #[inline]
    pub fn get(&mut self, serial: u32) -> Option<&Silhouette> {
        let (tile, revision) = self.atlas.tile(serial)?;
        let slot = &mut self.slots[serial as usize & (self.slots.len() - 1)];
        slot.take_if(|(made_from, _)| *made_from != (serial, revision));
        Some(&slot.get_or_insert_with(|| ((serial, revision), Silhouette::new(tile))).1)
    }
}
