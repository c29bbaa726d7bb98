//! Finding a layer's sprites by place.
//!
//! Each sprite is in one square cell, by its middle. Sprites of like size share a grid whose cells
//! suit them, so that a world may be measured in pixels or in tiles, and hold both grass and mountains.

use std::collections::{BTreeMap, HashMap};

use glam::{IVec2, Vec2};

use crate::geom::Rect;

/// Where a sprite is filed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Address {
    /// The sprite's longer side is at most 4 to this power.
    grid: i8,
    cell: IVec2,
}

/// The cells that a camera can see into: the first and last of each grid.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Sight(Vec<(i8, IVec2, IVec2)>);

#[derive(Debug, Default)]
pub(super) struct Cells {
    grids: BTreeMap<i8, HashMap<IVec2, Vec<u32>>>,
    /// Each slot's address, and its index in that cell.
    filed: Vec<Option<(Address, u32)>>,
}

fn longest_side(grid: i8) -> f32 {
    4.0_f32.powi(grid.into())
}

fn cell_of(point: Vec2, grid: i8) -> IVec2 {
    (point / (4.0 * longest_side(grid))).floor().as_ivec2()
}

impl Address {
    /// `None` for bounds that draw nothing.
    pub fn of(bounds: Rect) -> Option<Self> {
        let side = bounds.size().max_element();
        let grid = ((side.log2() / 2.0).ceil() as i8).clamp(-60, 62);
        (bounds.size().is_finite() && side > 0.0).then(|| Self { grid, cell: cell_of(bounds.center(), grid) })
    }
}

impl Cells {
    pub fn address(&self, slot: usize) -> Option<Address> {
        self.filed.get(slot).copied().flatten().map(|(address, _)| address)
    }

    /// Files a slot, which is a known one or the next. Returns whether it has changed cells.
    pub fn file(&mut self, slot: usize, address: Option<Address>) -> bool {
        if slot == self.filed.len() {
            self.filed.push(None);
        }
        if self.address(slot) == address {
            return false;
        }
        if let Some((old, index)) = self.filed[slot].take() {
            let grid = self.grids.entry(old.grid).or_default();
            let cell = grid.entry(old.cell).or_default();
            cell.swap_remove(index as usize);
            if let Some(&moved) = cell.get(index as usize) {
                self.filed[moved as usize] = Some((old, index));
            } else if cell.is_empty() {
                grid.remove(&old.cell);
            }
        }
        self.filed[slot] = address.map(|address| {
            let cell = self.grids.entry(address.grid).or_default().entry(address.cell).or_default();
            cell.push(slot as u32);
            (address, cell.len() as u32 - 1)
        });
        true
    }

    /// Aims `sight` at the cells whose sprites can reach into `visible`, and says whether it changed.
    pub fn aim(&self, sight: &mut Sight, visible: Rect) -> bool {
        let ranges = self.grids.keys().map(|&grid| {
            let reach = visible.grown(longest_side(grid) / 2.0);
            (grid, cell_of(reach.min, grid), cell_of(reach.max, grid))
        });
        let changed = !ranges.clone().eq(sight.0.iter().copied());
        sight.0.clear();
        sight.0.extend(ranges);
        changed
    }

    /// Fills `slots` with those in sight, in order.
    pub fn gather(&self, sight: &Sight, slots: &mut Vec<u32>) {
        slots.clear();
        for (cells, &(_, first, last)) in self.grids.values().zip(&sight.0) {
            // From afar there are more places to look than cells that exist.
            let span = |first: i32, last: i32| u128::from(last.abs_diff(first)) + 1;
            if span(first.x, last.x) * span(first.y, last.y) > cells.len() as u128 {
                let in_sight = cells.iter().filter(|(cell, _)| cell.cmpge(first).all() && cell.cmple(last).all());
                in_sight.for_each(|(_, cell)| slots.extend(cell));
            } else {
                let places = (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y)));
                places.filter_map(|place| cells.get(&place)).for_each(|cell| slots.extend(cell));
            }
        }
        slots.sort_unstable();
    }
}
