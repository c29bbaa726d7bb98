//! Lists the ways to divide one axis into equal cells.

use std::ops::Range;

use super::profile::Line;

/// Anything smaller is more likely a pattern than a sprite.
const MIN_CELL: usize = 4;
/// The widest margin or spacing that is tried.
const MAX_GUTTER: usize = 16;
/// Limits on grids that stop short of the far edge, as on a power-of-two texture. Nearly every size fits that way.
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
                let count = (length - margin + spacing) / (cell + spacing);
                let end = margin + count * (cell + spacing) - spacing;
                let rest = length - end;
                // Some exporters put the spacing after every cell, the last included.
                let far_margin = if margin == 0 && rest == spacing { rest } else { margin };
                let split = Self { cell, margin, spacing, count, spare: rest.abs_diff(far_margin) };
                let fits = rest >= far_margin && split.spare <= 1;
                let is_simple = spacing <= MAX_PADDED_GUTTER && (margin == 0 || margin == spacing);
                let is_padded = is_simple && cell <= MAX_PADDED_CELL && end >= used;
                let loses_nothing = || {
                    let is_plain = |range: Range<usize>| lines[range].iter().all(|line| line.is_plain);
                    // A spare line may hold anything.
                    let tail = end..end.max(length - split.spare.min(1));
                    split.gutters().chain([tail]).all(is_plain) || split.is_extruded(lines)
                };
                ((fits || is_padded) && (count > 1 || spacing == 0) && loses_nothing()).then_some(split)
            })
        });
        splits.chain([Self { cell: length, margin: 0, spacing: 0, count: 1, spare: 0 }])
    }

    pub fn pitch(self) -> usize {
        self.cell + self.spacing
    }

    pub fn cells(self) -> impl Iterator<Item = Range<usize>> {
        (0..self.count).map(move |index| self.margin + index * self.pitch()).map(move |start| start..start + self.cell)
    }

    /// The margin or spacing before each cell.
    pub fn gutters(self) -> impl Iterator<Item = Range<usize>> {
        self.cells().map(move |cell| if cell.start == self.margin { 0 } else { cell.start - self.spacing }..cell.start)
    }

    /// Whether each cell's first and last lines are copied out into the gutter.
    pub fn is_extruded(self, lines: &[Line]) -> bool {
        let copies = |start| lines.get(start..start + self.margin).is_some_and(|run| run.iter().all(|l| l.edge == 0));
        self.margin > 0
            && self.spacing == 2 * self.margin
            && self.cells().all(|cell| copies(cell.start - self.margin + 1) && copies(cell.end))
    }
}
