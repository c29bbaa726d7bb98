//! A grid over the render target that tells the last draw call to have touched any rectangle of it.

use std::ops::RangeInclusive;

use glam::{UVec2, Vec2};

use crate::geom::Rect;

/// The rectangles that a cell keeps. Eight are tested at once, with SIMD.
const KEPT: usize = 8;
const MIN_CELL_SIDE: u32 = 32;
const MAX_CELLS_PER_SIDE: u32 = 64;

/// Whole pixels. The right and bottom edges are outside.
#[derive(Clone, Copy)]
pub(super) struct PixelRect {
    left: i16,
    top: i16,
    right: i16,
    bottom: i16,
}

/// The rectangles of the latest draw calls that touch a cell.
#[derive(Clone, Copy, Debug, Default)]
struct Cell {
    left: [i16; KEPT],
    top: [i16; KEPT],
    right: [i16; KEPT],
    bottom: [i16; KEPT],
    call: [i16; KEPT],
    /// The last call of the rectangles that there was no room for. They count as covering the whole cell.
    forgotten: i16,
}

impl Cell {
    #[inline]
    fn last_call_under(&self, rect: PixelRect) -> i16 {
        let mut last = self.forgotten;
        for index in 0..KEPT {
            let overlaps = (self.left[index] < rect.right)
                & (self.right[index] > rect.left)
                & (self.top[index] < rect.bottom)
                & (self.bottom[index] > rect.top);
            last = last.max(self.call[index] * i16::from(overlaps));
        }
        last
    }

    #[inline]
    fn add(&mut self, rect: PixelRect, call: i16) {
        let earliest = self.call.into_iter().fold(call, i16::min);
        self.forgotten = self.forgotten.max(earliest);
        if let Some(index) = self.call.iter().position(|&known| known == earliest) {
            self.left[index] = rect.left;
            self.top[index] = rect.top;
            self.right[index] = rect.right;
            self.bottom[index] = rect.bottom;
            self.call[index] = call;
        }
    }
}

/// It keeps its memory from frame to frame.
#[derive(Clone, Debug, Default)]
pub(super) struct OverlapGrid {
    cells: Vec<Cell>,
    columns: usize,
    /// A cell's side is two to this power.
    shift: u32,
    size: Vec2,
}

impl OverlapGrid {
    /// Empties it, for a render target of this size.
    pub fn clear(&mut self, pixels: UVec2) {
        let pixels = pixels.clamp(UVec2::ONE, UVec2::splat(i16::MAX as u32));
        let side = pixels.max_element().div_ceil(MAX_CELLS_PER_SIDE).next_power_of_two().max(MIN_CELL_SIDE);
        self.shift = side.ilog2();
        self.columns = pixels.x.div_ceil(side) as usize;
        self.size = pixels.as_vec2();
        self.cells.clear();
        self.cells.resize(self.columns * pixels.y.div_ceil(side) as usize, Cell::default());
    }

    /// The pixels of the target that `bounds` touch, if any. Bounds with a NaN or an infinity touch them all.
    #[inline]
    pub fn pixels_in(&self, bounds: Rect) -> Option<PixelRect> {
        let bounds = if bounds.size().is_finite() { bounds } else { Rect::at(Vec2::ZERO, self.size) };
        let min = bounds.min.clamp(Vec2::ZERO, self.size).as_ivec2();
        // Measuring from the far edge makes the cast round up.
        let max = self.size.as_ivec2() - (self.size - bounds.max).clamp(Vec2::ZERO, self.size).as_ivec2();
        let rect = PixelRect { left: min.x as i16, top: min.y as i16, right: max.x as i16, bottom: max.y as i16 };
        min.cmplt(max).all().then_some(rect)
    }

    fn rows(&self, rect: PixelRect) -> impl Iterator<Item = RangeInclusive<usize>> + use<> {
        let Self { columns, shift, .. } = *self;
        let cell = move |pixel: i16| pixel as usize >> shift;
        let starts = (cell(rect.top)..cell(rect.bottom - 1) + 1).map(move |row| row * columns);
        starts.map(move |start| start + cell(rect.left)..=start + cell(rect.right - 1))
    }

    /// The last draw call that has touched `rect`, or a later one. It is 0 if none has.
    #[inline]
    pub fn last_call_under(&self, rect: PixelRect) -> i16 {
        let mut last = 0;
        for row in self.rows(rect) {
            for cell in &self.cells[row] {
                last = last.max(cell.last_call_under(rect));
            }
        }
        last
    }

    #[inline]
    pub fn add(&mut self, rect: PixelRect, call: i16) {
        for row in self.rows(rect) {
            for cell in &mut self.cells[row] {
                cell.add(rect, call);
            }
        }
    }
}
