//! A grid of cells, each of which is an index into a palette of what cells can hold.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use glam::{BVec2, IVec2, UVec2, Vec2, uvec2};

use super::cells::{CELLS_PER_ENTRY, SharedCells};
use super::grid::{MAX_COORDINATE, MapGrid};
use super::placed_tile::PlacedTile;
use super::tile::Tile;
use crate::error::{Error, ErrorKind, Result, require, require_within_limit};
use crate::geom::Rect;

/// 16384x8192 cells, which fit on a device whose textures may be 8,192 pixels high.
const MAX_CELLS: u64 = 1 << 27;

/// What a cell holds: tiles from the bottom up, and a number.
type Stack = (Vec<PlacedTile>, i32);

/// A block of cells. Each holds a stack of tiles and a number, and takes two bytes.
#[derive(Debug)]
pub struct TileLayer {
    grid: MapGrid,
    first: IVec2,
    size: UVec2,
    /// Whether cells are drawn from the right, and from the bottom.
    #[doc(hidden)]
    pub reversed: BVec2,
    /// The distinct stacks that cells refer to. The first is the empty stack.
    #[doc(hidden)]
    pub palette: Vec<Stack>,
    /// Palette indices, by tiles and then by number. The maps are nested so that a lookup allocates nothing.
    known: HashMap<Vec<PlacedTile>, BTreeMap<i32, u16>>,
    #[doc(hidden)]
    pub cells: SharedCells,
    /// Whether the layer belongs to an infinite map, in which a layer has no extent until it has a tile.
    #[doc(hidden)]
    pub is_infinite: bool,
    /// Every tile with its cell, from the bottom up, if drawing cell by cell would give another picture.
    #[doc(hidden)]
    pub draw_order: Option<Vec<(IVec2, PlacedTile)>>,
}

impl Clone for TileLayer {
    fn clone(&self) -> Self {
        let cells = SharedCells::new(self.size, Arc::clone(&self.cells.lock().indices));
        let draw_order = self.draw_order.clone();
        Self { palette: self.palette.clone(), known: self.known.clone(), cells, draw_order, ..*self }
    }
}

impl PartialEq for TileLayer {
    fn eq(&self, other: &Self) -> bool {
        self.grid == other.grid
            && self.first == other.first
            && self.size == other.size
            && self.reversed == other.reversed
            && self.draw_order == other.draw_order
            && self.all_cells().all(|cell| self.stack(cell) == other.stack(cell))
    }
}

impl TileLayer {
    /// The most tiles in one cell.
    #[doc(hidden)]
    pub const MAX_STACK: usize = 32;

    /// A block of empty cells, from `first` on.
    ///
    /// # Errors
    /// If it has no cells or over 134,217,728, one lies over 16,777,216 from cell (0, 0), or the cell size is not above
    /// 0.
    pub fn new(grid: MapGrid, first: IVec2, size: UVec2) -> Result<Self> {
        let count = Self::check(grid, first, size)?;
        let padded = count.next_multiple_of(CELLS_PER_ENTRY);
        let mut indices = Vec::new();
        let has_memory = indices.try_reserve_exact(padded).is_ok();
        require_within_limit!(has_memory, "there is not enough memory for a layer of {}x{} cells", size.x, size.y);
        indices.resize(padded, 0);
        Ok(Self {
            grid,
            first,
            size,
            reversed: BVec2::FALSE,
            palette: vec![Stack::default()],
            known: [(Vec::new(), [(0, 0)].into())].into(),
            cells: SharedCells::new(size, Arc::new(indices)),
            is_infinite: false,
            draw_order: None,
        })
    }

    /// The number of cells, if `new` would allow them.
    #[doc(hidden)]
    pub fn check(grid: MapGrid, first: IVec2, size: UVec2) -> Result<usize> {
        let count = size.as_u64vec2().element_product();
        let UVec2 { x, y } = size;
        require!(count > 0, "a layer of {x}x{y} cells is empty");
        require_within_limit!(count <= MAX_CELLS, "a layer of {x}x{y} cells is over the limit of {MAX_CELLS} cells");
        let furthest = first.as_i64vec2().abs().max(first.as_i64vec2() + size.as_i64vec2()).max_element();
        require_within_limit!(
            furthest <= MAX_COORDINATE.into(),
            "a layer's cells may lie {MAX_COORDINATE} from the origin at most"
        );
        let step = grid.lattice().step.min(grid.cell_size);
        require!(
            step.min_element() > 0.0 && (step + grid.cell_size + grid.origin).is_finite(),
            "a cell's sides must be above 0, and not {}",
            grid.cell_size
        );
        require!(grid.shear().determinant().is_normal(), "the skew leaves a cell no area");
        Ok(count as usize)
    }

    /// Where its cells are in the world.
    pub fn grid(&self) -> MapGrid {
        self.grid
    }

    /// The coordinates of its first cell, which may be negative in an infinite map.
    pub fn first(&self) -> IVec2 {
        self.first
    }

    /// Its columns and rows.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// A cell's tiles, from the bottom up. A cell outside the layer has none.
    pub fn get(&self, cell: IVec2) -> &[PlacedTile] {
        &self.stack(cell).0
    }

    /// A cell's number, as in LDtk's IntGrid layers. It is 0 if none was set.
    #[doc(alias = "intgrid")]
    pub fn value(&self, cell: IVec2) -> i32 {
        self.stack(cell).1
    }

    /// Replaces a cell's tiles. The next frame uploads only that cell.
    ///
    /// # Errors
    /// If the cell is outside the layer, there are over 32 tiles, or the layer has held 65,535 different cells.
    pub fn set(&mut self, cell: IVec2, tiles: &[PlacedTile]) -> Result<()> {
        self.put(cell, tiles, self.value(cell))?;
        if let Some(order) = &mut self.draw_order {
            order.retain(|(own, _)| *own != cell);
            order.extend(tiles.iter().map(|placed| (cell, *placed)));
        }
        Ok(())
    }

    /// Replaces a cell's number.
    ///
    /// # Errors
    /// As for [`set`](Self::set).
    pub fn set_value(&mut self, cell: IVec2, value: i32) -> Result<()> {
        let tiles = self.get(cell).to_vec();
        self.put(cell, &tiles, value)
    }

    fn put(&mut self, cell: IVec2, tiles: &[PlacedTile], value: i32) -> Result<()> {
        let position =
            self.position(cell).ok_or_else(|| Error::invalid(format!("the cell {cell} is outside its layer")))?;
        let index = self.intern(tiles, value)?;
        self.cells.lock().set(position, index);
        Ok(())
    }

    /// A stack's index in the palette. A new stack is added.
    #[doc(hidden)]
    pub fn intern(&mut self, tiles: &[PlacedTile], value: i32) -> Result<u16> {
        if let Some(index) = self.known.get(tiles).and_then(|by_value| by_value.get(&value)) {
            return Ok(*index);
        }
        require_within_limit!(tiles.len() <= Self::MAX_STACK, "a cell may have {} tiles at most", Self::MAX_STACK);
        let index = u16::try_from(self.palette.len())
            .map_err(|_| Error::new(ErrorKind::LimitExceeded, "a layer may have 65535 different cells at most"))?;
        self.palette.push((tiles.to_vec(), value));
        self.known.entry(tiles.to_vec()).or_default().insert(value, index);
        Ok(index)
    }

    /// A cell's position in `Cells::indices`.
    #[doc(hidden)]
    pub fn position(&self, cell: IVec2) -> Option<usize> {
        let within = cell.wrapping_sub(self.first).as_uvec2();
        within.cmplt(self.size).all().then(|| (within.y * self.size.x + within.x) as usize)
    }

    fn stack(&self, cell: IVec2) -> &Stack {
        let index = match self.position(cell) {
            Some(position) => self.cells.lock().indices[position],
            None => 0,
        };
        &self.palette[usize::from(index)]
    }

    fn all_cells(&self) -> impl Iterator<Item = IVec2> {
        (0..self.size.y).flat_map(move |y| (0..self.size.x).map(move |x| self.first + uvec2(x, y).as_ivec2()))
    }

    /// Calls `visit` with each tile that is used by a cell and passes `is_wanted`.
    pub(super) fn visit_tiles(&self, is_wanted: impl Fn(usize) -> bool, mut visit: impl FnMut(usize)) {
        if !self.palette.iter().flat_map(|(tiles, _)| tiles).any(|placed| is_wanted(placed.tile)) {
            return;
        }
        // The palette keeps the stacks that edits have removed.
        let mut is_used = vec![false; self.palette.len()];
        for index in self.cells.lock().indices.iter() {
            is_used[usize::from(*index)] = true;
        }
        let stacks = self.palette.iter().zip(is_used).filter(|(_, is_used)| *is_used);
        for placed in stacks.flat_map(|((tiles, _), _)| tiles) {
            if is_wanted(placed.tile) {
                visit(placed.tile);
            }
        }
    }

    /// The rectangle around its cells, and the tiles that reach out of them.
    pub(super) fn bounds(&self, tiles: &[Tile]) -> Option<Rect> {
        if self.is_infinite && self.palette.len() == 1 {
            return None;
        }
        let mut bounds = self.grid.bounds_of(self.first, self.size);
        let cell = Rect::at(Vec2::ZERO, self.grid.cell_size);
        let reach_of = |(stack, _): &Stack| {
            stack.iter().filter_map(|placed| placed.reach(tiles, cell.max.y)).fold(cell, Rect::union)
        };
        let reaches: Vec<Rect> = self.palette.iter().map(reach_of).collect();
        if reaches.iter().all(|reach| *reach == cell) {
            return Some(bounds);
        }
        for (at, index) in self.all_cells().zip(self.cells.lock().indices.iter()) {
            let reach = reaches[usize::from(*index)];
            if reach != cell {
                bounds = bounds.union(Rect::at(self.grid.cell_rect(at).min + reach.min, reach.size()));
            }
        }
        Some(bounds)
    }
}
