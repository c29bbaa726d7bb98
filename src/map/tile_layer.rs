//! A grid of cells, each of which is an index into a palette of what cells can hold.

use std::collections::{BTreeMap, HashMap};

use glam::{BVec2, IVec2, UVec2, Vec2, uvec2};

use super::cells::{CELLS_PER_ENTRY, SharedCells};
use super::grid::{MAX_COORDINATE, MapGrid};
use super::placed_tile::PlacedTile;
use super::tile::Tile;
use crate::error::{Error, Result, require};
use crate::geom::Rect;

/// As many as 16384x8192, which a device whose textures may be 8,192 pixels high can hold.
const MAX_CELLS: u64 = 1 << 27;
const MAX_STACK: usize = 32;

/// What a cell holds: tiles from the bottom up, and a number.
type Stack = (Vec<PlacedTile>, i32);

/// A block of cells. Each holds a stack of tiles and a number, and takes two bytes.
#[derive(Debug)]
pub struct TileLayer {
    grid: MapGrid,
    first: IVec2,
    size: UVec2,
    /// Whether cells are drawn from the right, and from the bottom.
    pub(crate) reversed: BVec2,
    /// The first is empty.
    pub(crate) palette: Vec<Stack>,
    /// In two steps, so that a lookup allocates nothing.
    known: HashMap<Vec<PlacedTile>, BTreeMap<i32, u16>>,
    pub(crate) cells: SharedCells,
}

impl Clone for TileLayer {
    fn clone(&self) -> Self {
        let cells = SharedCells::new(self.size, self.cells.lock().indices.clone());
        Self { palette: self.palette.clone(), known: self.known.clone(), cells, ..*self }
    }
}

impl PartialEq for TileLayer {
    fn eq(&self, other: &Self) -> bool {
        (self.grid, self.first, self.size, self.reversed) == (other.grid, other.first, other.size, other.reversed)
            && self.all_cells().all(|cell| self.stack(cell) == other.stack(cell))
    }
}

impl TileLayer {
    /// A block of empty cells, from `first` on.
    ///
    /// # Errors
    /// If it has no cells or over 134,217,728, one lies over 16,777,216 from cell (0, 0), or the cell size is not above 0.
    pub fn new(grid: MapGrid, first: IVec2, size: UVec2) -> Result<Self> {
        let count = Self::check(grid, first, size)?;
        let (cells, palette) =
            (SharedCells::new(size, vec![0; count.next_multiple_of(CELLS_PER_ENTRY)]), vec![Stack::default()]);
        Ok(Self {
            grid,
            first,
            size,
            reversed: BVec2::FALSE,
            palette,
            known: [(Vec::new(), [(0, 0)].into())].into(),
            cells,
        })
    }

    /// The number of cells, if `new` would allow them.
    pub(crate) fn check(grid: MapGrid, first: IVec2, size: UVec2) -> Result<usize> {
        let (count, UVec2 { x, y }) = (size.as_u64vec2().element_product(), size);
        require!(
            (1..=MAX_CELLS).contains(&count),
            "a layer of {x}x{y} cells is not within the limit of 1 to {MAX_CELLS} cells"
        );
        let furthest = first.as_i64vec2().abs().max(first.as_i64vec2() + size.as_i64vec2()).max_element();
        require!(furthest <= MAX_COORDINATE.into(), "a layer's cells may lie {MAX_COORDINATE} from the origin at most");
        let step = grid.lattice().step.min(grid.cell_size);
        require!(
            step.min_element() > 0.0 && (step + grid.cell_size + grid.origin).is_finite(),
            "a cell's sides must be above 0, and not {}",
            grid.cell_size
        );
        Ok(count as usize)
    }

    /// Where its cells are in the world.
    pub fn grid(&self) -> MapGrid {
        self.grid
    }

    /// Its first cell. That may be negative in an infinite map.
    pub fn first(&self) -> IVec2 {
        self.first
    }

    /// Its columns and rows.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// A cell's tiles, from the bottom up. One outside the layer has none.
    pub fn get(&self, cell: IVec2) -> &[PlacedTile] {
        &self.stack(cell).0
    }

    /// A cell's number, as in LDtk's IntGrid layers. It is 0 if it has none.
    #[doc(alias = "intgrid")]
    pub fn value(&self, cell: IVec2) -> i32 {
        self.stack(cell).1
    }

    /// Replaces a cell's tiles. The next frame uploads only that cell.
    ///
    /// # Errors
    /// If the cell is outside the layer, there are over 32 tiles, or the layer has held 65,535 different cells.
    pub fn set(&mut self, cell: IVec2, tiles: &[PlacedTile]) -> Result<()> {
        self.put(cell, tiles, None)
    }

    /// Replaces a cell's number.
    ///
    /// # Errors
    /// As for [`set`](Self::set).
    pub fn set_value(&mut self, cell: IVec2, value: i32) -> Result<()> {
        let tiles = self.get(cell).to_vec();
        self.put(cell, &tiles, Some(value))
    }

    /// With no `value`, the cell keeps its own.
    pub(crate) fn put(&mut self, cell: IVec2, tiles: &[PlacedTile], value: Option<i32>) -> Result<()> {
        let position =
            self.position(cell).ok_or_else(|| Error::Invalid(format!("the cell {cell} is outside its layer")))?;
        let value = value.unwrap_or_else(|| self.value(cell));
        let index = self.intern(tiles, value)?;
        self.cells.lock().set(position, index);
        Ok(())
    }

    /// A stack's index in the palette.
    pub(crate) fn intern(&mut self, tiles: &[PlacedTile], value: i32) -> Result<u16> {
        if let Some(index) = self.known.get(tiles).and_then(|by_value| by_value.get(&value)) {
            return Ok(*index);
        }
        require!(tiles.len() <= MAX_STACK, "a cell may have {MAX_STACK} tiles at most");
        let index = u16::try_from(self.palette.len())
            .map_err(|_| Error::Invalid("a layer may have 65535 different cells at most".into()))?;
        self.palette.push((tiles.to_vec(), value));
        self.known.entry(tiles.to_vec()).or_default().insert(value, index);
        Ok(index)
    }

    /// Where a cell is among the indices.
    pub(crate) fn position(&self, cell: IVec2) -> Option<usize> {
        let within = cell.wrapping_sub(self.first).as_uvec2();
        within.cmplt(self.size).all().then(|| (within.y * self.size.x + within.x) as usize)
    }

    fn stack(&self, cell: IVec2) -> &Stack {
        &self.palette[self.position(cell).map_or(0, |position| self.cells.lock().indices[position].into())]
    }

    fn all_cells(&self) -> impl Iterator<Item = IVec2> {
        (0..self.size.y).flat_map(move |y| (0..self.size.x).map(move |x| self.first + uvec2(x, y).as_ivec2()))
    }

    /// The rectangle around its cells, and the tiles that reach out of them.
    pub(super) fn bounds(&self, tiles: &[Tile]) -> Rect {
        let (Self { grid, .. }, cell) = (self, Rect::at(Vec2::ZERO, self.grid.cell_size));
        let [least, greatest] =
            grid.slots_of(self.first, self.size).map(|slot| grid.origin + slot.as_vec2() * grid.lattice().step);
        let whole = Rect { min: least, max: greatest + grid.cell_size };
        let reach = |placed: &PlacedTile| {
            Some(Rect::new(0.0, 0.0, 1.0, 1.0).transformed(placed.placement(
                tiles.get(placed.tile)?,
                Vec2::ONE,
                cell.max.y,
            )))
        };
        let reaches =
            Vec::from_iter(self.palette.iter().map(|stack| stack.0.iter().filter_map(reach).fold(cell, Rect::union)));
        if reaches.iter().all(|reach| *reach == cell) {
            return whole;
        }
        let cells = self.cells.lock();
        let used = self.all_cells().zip(&cells.indices).map(|(at, index)| (at, reaches[usize::from(*index)]));
        let overhanging = used.filter(|(_, reach)| *reach != cell);
        overhanging
            .map(|(at, reach)| Rect::at(grid.cell_rect(at).min + reach.min, reach.size()))
            .fold(whole, Rect::union)
    }
}
