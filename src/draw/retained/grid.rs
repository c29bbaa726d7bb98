//! A spatial hash grid, for culling a retained layer.
//!
//! Each sprite is in one square cell, by its centre. Sprites of similar size share a level whose cells
//! suit them, so that a world may be measured in pixels or in tiles, and hold both grass and mountains.

use std::collections::{BTreeMap, HashMap};

use glam::{IVec2, Vec2};

use crate::geom::Rect;

/// The cell that a sprite is in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct CellAddress {
    /// The sprite's longer side is at most 4 to this power.
    level: i8,
    cell: IVec2,
}

/// The visible set: the first and last cell that a camera sees on each level.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct VisibleCells(Vec<(i8, IVec2, IVec2)>);

#[derive(Debug, Default)]
pub(crate) struct SpatialGrid {
    levels: BTreeMap<i8, Level>,
    /// Each slot's address, and its index in that cell.
    entries: Vec<Option<(CellAddress, u32)>>,
}

#[derive(Debug)]
struct Level {
    cells: HashMap<IVec2, Vec<u32>>,
    /// The corners of all the cells that have ever been occupied.
    extent: (IVec2, IVec2),
}

impl Default for Level {
    fn default() -> Self {
        Self { cells: HashMap::new(), extent: (IVec2::MAX, IVec2::MIN) }
    }
}

fn longest_side(level: i8) -> f32 {
    4.0_f32.powi(level.into())
}

fn cell_of(point: Vec2, level: i8) -> IVec2 {
    (point / (4.0 * longest_side(level))).floor().as_ivec2()
}

impl CellAddress {
    /// `None` for bounds that draw nothing.
    pub fn of(bounds: Rect) -> Option<Self> {
        let side = bounds.size().max_element();
        let level = ((side.log2() / 2.0).ceil() as i8).clamp(-60, 62);
        (bounds.size().is_finite() && side > 0.0).then(|| Self { level, cell: cell_of(bounds.center(), level) })
    }
}

impl SpatialGrid {
    fn address(&self, slot: usize) -> Option<CellAddress> {
        self.entries.get(slot).copied().flatten().map(|(address, _)| address)
    }

    /// Moves a slot to a cell, and returns whether its cell changed. The slot must exist, or be the next to be added.
    pub(super) fn place(&mut self, slot: usize, address: Option<CellAddress>) -> bool {
        if slot == self.entries.len() {
            self.entries.push(None);
        }
        if self.address(slot) == address {
            return false;
        }
        if let Some((old, index)) = self.entries[slot].take() {
            let level = &mut self.levels.entry(old.level).or_default().cells;
            let cell = level.entry(old.cell).or_default();
            cell.swap_remove(index as usize);
            if let Some(&moved) = cell.get(index as usize) {
                self.entries[moved as usize] = Some((old, index));
            } else if cell.is_empty() {
                level.remove(&old.cell);
            }
        }
        if let Some(address) = address {
            let Level { cells, extent } = self.levels.entry(address.level).or_default();
            *extent = (extent.0.min(address.cell), extent.1.max(address.cell));
            let cell = cells.entry(address.cell).or_default();
            cell.push(slot as u32);
            self.entries[slot] = Some((address, cell.len() as u32 - 1));
        }
        true
    }

    /// Sets `visible` to the cells whose sprites can overlap `bounds`, and returns whether that is a change.
    pub fn cull(&self, visible: &mut VisibleCells, bounds: Rect) -> bool {
        let ranges = self.levels.iter().map(|(&level, Level { extent, .. })| {
            let reach = bounds.grown(longest_side(level) / 2.0);
            // Clamping to the extent lets a camera that sees the whole layer move without changing the visible cells.
            (level, cell_of(reach.min, level).max(extent.0), cell_of(reach.max, level).min(extent.1))
        });
        let changed = !ranges.clone().eq(visible.0.iter().copied());
        visible.0.clear();
        visible.0.extend(ranges);
        changed
    }

    /// Fills `slots` with those in the visible cells, in order. `bitmap` is scratch space.
    pub fn collect_slots(&self, visible: &VisibleCells, slots: &mut Vec<u32>, bitmap: &mut Vec<u64>) {
        slots.clear();
        for (Level { cells, .. }, &(_, first, last)) in self.levels.values().zip(&visible.0) {
            // When zoomed far out, the range has more cells than are occupied.
            let span = |first: i32, last: i32| u128::from(last.abs_diff(first)) + 1;
            if span(first.x, last.x) * span(first.y, last.y) > cells.len() as u128 {
                let in_range = cells.iter().filter(|(cell, _)| cell.cmpge(first).all() && cell.cmple(last).all());
                for (_, cell) in in_range {
                    slots.extend(cell);
                }
            } else {
                let places = (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y)));
                for cell in places.filter_map(|place| cells.get(&place)) {
                    slots.extend(cell);
                }
            }
        }
        if slots.len() < self.entries.len() / 256 {
            return slots.sort_unstable();
        }
        // With this many slots, sorting through a bitmap is quicker.
        bitmap.clear();
        bitmap.resize(self.entries.len().div_ceil(64), 0);
        for slot in slots.drain(..) {
            bitmap[slot as usize / 64] |= 1 << (slot % 64);
        }
        for (mut bits, first) in bitmap.iter().copied().zip((0..).step_by(64)) {
            while bits != 0 {
                slots.push(first + bits.trailing_zeros());
                bits &= bits - 1;
            }
        }
    }
}
