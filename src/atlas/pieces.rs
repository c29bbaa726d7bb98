//! Cuts a picture into pieces, when it is larger than a page or would waste much of one.
//!
//! The pieces go wherever there is room, and the fragment shader finds each through a table. So a picture of any size
//! shares the texture array, and a draw call, with all the others. `shaders/sprite/pieces.wgsl` has the twins.

use glam::{UVec2, uvec2};

use super::free_space::Area;

/// The distance from one piece to the next. Pieces overlap by a texel, so a bilinear read stays within one.
pub(crate) const PIECE_STEP: u32 = 255;
pub(super) const PIECE_SIDE: u32 = PIECE_STEP + 1;
/// The words in a row of the table: enough for the widest picture, in whole entries of four words.
pub(crate) const PIECES_PER_ROW: u32 = 68;

/// The columns and rows of pieces in a picture of this size.
pub(super) fn grid(size: UVec2) -> UVec2 {
    (size - 1).map(|side| side.div_ceil(PIECE_STEP))
}

/// The corner and the size of a piece. Pieces are counted row by row.
pub(super) fn piece(size: UVec2, index: u32) -> (UVec2, UVec2) {
    let columns = grid(size).x;
    let corner = uvec2(index % columns, index / columns) * PIECE_STEP;
    (corner, (size - corner).min(UVec2::splat(PIECE_SIDE)))
}

/// A picture's rows of the table. Each word has a piece's x and y in 11 bits each, and its page above them.
pub(super) fn table_rows(size: UVec2, pieces: impl Iterator<Item = Area>) -> Vec<u32> {
    let grid = grid(size);
    let mut words = vec![0; (grid.y * PIECES_PER_ROW) as usize];
    for (area, index) in pieces.zip(0..) {
        words[(index / grid.x * PIECES_PER_ROW + index % grid.x) as usize] = area.x | area.y << 11 | area.page << 22;
    }
    words
}

/// Which rows of the table are taken. It ends with the last that is.
#[derive(Default)]
pub(super) struct TableRows(Vec<bool>);

impl TableRows {
    pub fn len(&self) -> u32 {
        self.0.len() as u32
    }

    /// Takes some rows, and returns the first.
    pub fn take(&mut self, count: u32) -> u32 {
        let count = count as usize;
        let first = self.0.windows(count).position(|rows| !rows.contains(&true)).unwrap_or(self.0.len());
        self.0.resize(self.0.len().max(first + count), false);
        self.0[first..first + count].fill(true);
        first as u32
    }

    pub fn give(&mut self, first: u32, count: u32) {
        self.0[first as usize..][..count as usize].fill(false);
        while self.0.pop_if(|is_taken| !*is_taken).is_some() {}
    }
}
