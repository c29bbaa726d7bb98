//! Lists the ways to divide one axis into equal cells.

use std::ops::Range;

use super::profile::Line;

/// Anything smaller is more likely a pattern than a sprite.
const MIN_CELL: usize = 4;
/// The widest margin or spacing that is tried.
const MAX_GUTTER: usize = 16;
/// A padded grid stops short of the far edge, as on a power-of-two texture. Nearly every size fits that way, so only
/// cells and gutters up to these sizes are tried.
const MAX_PADDED_CELL: usize = 512;
const MAX_PADDED_GUTTER: usize = 2;

/// The cells along one axis.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub cell: usize,
    pub margin: usize,
    pub spacing: usize,
    pub count: usize,
    /// Lines left over after the last cell and its margin.
    pub spare: usize,
}

impl Split {
    /// Every split that leaves no part of a sprite outside its cells.
    pub fn all(lines: &[Line]) -> impl Iterator<Item = Self> {
        let length = lines.len();
        let used = lines.iter().rposition(|line| line.changes > 0).map_or(0, |last| last + 1);
        let gutters = (0..=MAX_GUTTER).flat_map(|margin| (0..=MAX_GUTTER).map(move |spacing| (margin, spacing)));
        let splits = gutters.flat_map(move |(margin, spacing)| {
            (MIN_CELL..length.saturating_sub(margin)).filter_map(move |cell| {
                let split = Self::filling(length, cell, margin, spacing);
                (split.is_plausible(length, used) && split.loses_nothing(lines)).then_some(split)
            })
        });
        splits.chain([Self { cell: length, margin: 0, spacing: 0, count: 1, spare: 0 }])
    }

    /// As many cells as fit in `length` lines.
    #[inline]
    fn filling(length: usize, cell: usize, margin: usize, spacing: usize) -> Self {
        let count = (length - margin + spacing) / (cell + spacing);
        let mut split = Self { cell, margin, spacing, count, spare: 0 };
        let rest = length - split.end();
        split.spare = rest.abs_diff(split.far_margin(rest));
        split
    }

    /// The margin after the last cell, given that `rest` lines follow that cell.
    fn far_margin(self, rest: usize) -> usize {
        // Some exporters put the spacing after every cell, the last included.
        if self.margin == 0 && rest == self.spacing { rest } else { self.margin }
    }

    /// Whether the cells fill `length` lines, or else cover the first `used` lines and leave only padding.
    #[inline]
    fn is_plausible(self, length: usize, used: usize) -> bool {
        let rest = length - self.end();
        let fits = rest >= self.far_margin(rest) && self.spare <= 1;
        let is_simple = self.spacing <= MAX_PADDED_GUTTER && (self.margin == 0 || self.margin == self.spacing);
        let is_padded = is_simple && self.cell <= MAX_PADDED_CELL && self.end() >= used;
        (fits || is_padded) && (self.count > 1 || self.spacing == 0)
    }

    /// Whether the lines outside the cells hold no part of a sprite.
    fn loses_nothing(self, lines: &[Line]) -> bool {
        let is_plain = |range: Range<usize>| lines[range].iter().all(|line| line.is_plain);
        // If there are spare lines, the last may hold anything.
        let tail = self.end()..self.end().max(lines.len() - self.spare.min(1));
        self.gutters().chain([tail]).all(is_plain) || self.is_extruded(lines)
    }

    /// One past the last line of the last cell.
    fn end(self) -> usize {
        self.margin + self.count * self.pitch() - self.spacing
    }

    pub fn has_gutter(self) -> bool {
        self.margin + self.spacing > 0
    }

    /// The distance from one cell's start to the next one's.
    pub fn pitch(self) -> usize {
        self.cell + self.spacing
    }

    /// The lines of each cell.
    pub fn cells(self) -> impl Iterator<Item = Range<usize>> {
        (0..self.count).map(move |index| self.margin + index * self.pitch()).map(move |start| start..start + self.cell)
    }

    /// The margin or spacing before each cell.
    pub fn gutters(self) -> impl Iterator<Item = Range<usize>> {
        self.cells().map(move |cell| {
            let start = if cell.start == self.margin { 0 } else { cell.start - self.spacing };
            start..cell.start
        })
    }

    /// Whether each cell's first and last lines are copied out into the gutter.
    pub fn is_extruded(self, lines: &[Line]) -> bool {
        let copies = |start| lines.get(start..start + self.margin).is_some_and(|run| run.iter().all(|l| l.edge == 0));
        self.margin > 0
            && self.spacing == 2 * self.margin
            && self.cells().all(|cell| copies(cell.start - self.margin + 1) && copies(cell.end))
    }
}
