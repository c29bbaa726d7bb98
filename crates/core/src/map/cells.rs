//! A tile layer's cells in the form that is uploaded to the GPU. A log of edits lets only changed cells be uploaded.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, UVec4, Vec2};

use crate::geom::{Color, Rect};

/// After more edits than this between two frames, a whole upload is quicker.
const MAX_EDITS: usize = 4096;
/// How many cells are packed into one entry of a GPU table.
#[doc(hidden)]
pub const CELLS_PER_ENTRY: usize = 8;

/// One tile of a stack. Twin: `TileLook` in `shaders/sprite/tiles.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
#[doc(hidden)]
pub struct TileLook {
    pub first_step: u32,
    /// The length of the tile's animation in milliseconds, or 0 if it is not animated.
    pub cycle: u32,
    pub color: Color,
    pub step_count: u32,
}

/// One animation frame of a `TileLook`, relative to the cell's corner. Twin: `TileStep` in `shaders/sprite/tiles.wgsl`.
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

/// How each stack of a layer's palette is drawn. Entries are only appended, until `revision` changes.
#[derive(Debug, Default)]
#[doc(hidden)]
pub struct Looks {
    pub revision: u64,
    /// The map's revision and the cell size that these looks were built for.
    pub made_for: (u64, Vec2),
    /// `depth` entries for each stack.
    pub looks: Vec<TileLook>,
    pub depth: usize,
    pub steps: Vec<TileStep>,
    /// Each stack's mean colour, premultiplied, for drawing the layer zoomed out.
    pub averages: Vec<UVec4>,
    /// The bounding box of every step, relative to the cell's corner.
    pub reach: Rect,
    pub has_mipmaps: bool,
}

#[derive(Debug)]
#[doc(hidden)]
pub struct Cells {
    pub size: UVec2,
    /// Each cell's index in the palette, row by row, padded to whole entries. Clones of a layer share them until an
    /// edit.
    pub indices: Arc<Vec<u16>>,
    pub looks: Looks,
    /// The most recently edited cells, oldest first.
    edits: VecDeque<u32>,
    /// The number of edits ever made.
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

    /// The cells edited since `self.edit_count` had the given value. `None` if the log no longer holds them all.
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
