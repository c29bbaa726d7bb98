//! A tile layer's cells in the form that the GPU copies, with a log of edits so that it need copy only those.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, UVec4, Vec2};

use crate::geom::{Color, Rect};

/// After more edits than this between two frames, a whole upload is quicker.
const MAX_EDITS: usize = 4096;
/// Cells to an entry of a table.
#[doc(hidden)]
pub const CELLS_PER_ENTRY: usize = 8;

/// One tile of a stack. Twin: `TileLook` in `shaders/sprite/tiles.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
#[doc(hidden)]
pub struct TileLook {
    pub first_step: u32,
    /// In milliseconds, or 0 if it is still.
    pub cycle: u32,
    pub color: Color,
    pub step_count: u32,
}

/// One frame of a look, placed from its cell's corner. Twin: `TileStep` in `shaders/sprite/tiles.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
#[doc(hidden)]
pub struct TileStep {
    pub origin: Vec2,
    pub x_axis: Vec2,
    pub y_axis: Vec2,
    pub serial: u32,
    pub end: u32,
}

/// How each stack of a layer's palette is drawn. It only grows, until its revision changes.
#[derive(Debug, Default)]
#[doc(hidden)]
pub struct Looks {
    pub revision: u64,
    /// The map's revision and the cell size that it was made for.
    pub made_for: (u64, Vec2),
    /// `depth` for each stack.
    pub looks: Vec<TileLook>,
    pub depth: usize,
    pub steps: Vec<TileStep>,
    /// Each stack's colour from afar, premultiplied.
    pub averages: Vec<UVec4>,
    /// All that any step covers, from its cell's corner.
    pub reach: Rect,
    pub has_mipmaps: bool,
}

#[derive(Debug)]
#[doc(hidden)]
pub struct Cells {
    pub size: UVec2,
    /// Each cell's index in the palette, row by row, padded to whole entries. Clones of a layer share them until an edit.
    pub indices: Arc<Vec<u16>>,
    pub looks: Looks,
    /// The latest cells to be edited, and how many ever were.
    edits: VecDeque<u32>,
    pub edit_count: u64,
}

impl Cells {
    pub fn set(&mut self, cell: usize, index: u16) {
        if self.indices[cell] != index {
            Arc::make_mut(&mut self.indices)[cell] = index;
            if self.edits.len() == MAX_EDITS {
                self.edits.pop_front();
            }
            self.edits.push_back(cell as u32);
            self.edit_count += 1;
        }
    }

    /// The cells that were edited after `edit_count` was this, unless there are too many to remember.
    pub fn edits_since(&self, edit_count: u64) -> Option<impl Iterator<Item = u32>> {
        let skipped = (self.edits.len() as u64).checked_sub(self.edit_count - edit_count)?;
        Some(self.edits.range(skipped as usize..).copied())
    }
}

/// Cells that a batch can refer to while their layer is edited. A clone shares them.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct SharedCells(Arc<Mutex<Cells>>);

impl SharedCells {
    pub fn new(size: UVec2, indices: Arc<Vec<u16>>) -> Self {
        Self(Arc::new(Mutex::new(Cells {
            size,
            indices,
            looks: Looks::default(),
            edits: VecDeque::new(),
            edit_count: 0,
        })))
    }

    pub fn lock(&self) -> MutexGuard<'_, Cells> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn identity(&self) -> Weak<Mutex<Cells>> {
        Arc::downgrade(&self.0)
    }
}
