//! The cues that rate a split of the columns together with a split of the rows. Each has a weight in `weights.rs`.
//!
//! A cue that says "whether" is 0 or 1.

use super::axis::Summary;
use super::math::flag;

/// The two splits of a grid.
pub(super) struct Pair<'a> {
    pub columns: &'a Summary,
    pub rows: &'a Summary,
}

impl Pair<'_> {
    fn is_whole(&self) -> bool {
        self.columns.split.count == 1 && self.rows.split.count == 1
    }

    fn is_table(&self) -> bool {
        self.columns.split.count > 1 && self.rows.split.count > 1
    }

    fn is_square(&self) -> bool {
        self.columns.split.cell == self.rows.split.cell
    }
}

/// Whether the picture is left whole.
pub(super) fn whole(pair: &Pair) -> f32 {
    flag(pair.is_whole())
}

/// Whether the picture is left whole, and is square.
pub(super) fn whole_square(pair: &Pair) -> f32 {
    flag(pair.is_whole() && pair.is_square())
}

/// Whether there are several columns and several rows.
pub(super) fn table(pair: &Pair) -> f32 {
    flag(pair.is_table())
}

/// Whether the picture is cut although only one cell has ink.
pub(super) fn lone_sprite(pair: &Pair) -> f32 {
    flag(!pair.is_whole() && pair.columns.filled * pair.rows.filled == 1)
}

/// Whether the cells are square.
pub(super) fn square_cells(pair: &Pair) -> f32 {
    flag(pair.is_square())
}

/// How far the cells are from square.
pub(super) fn elongation(pair: &Pair) -> f32 {
    (pair.columns.split.cell as f32 / pair.rows.split.cell as f32).ln().abs()
}

/// Whether the grid is a single column. Most strips are a single row.
pub(super) fn vertical_strip(pair: &Pair) -> f32 {
    flag(pair.columns.split.count == 1 && pair.rows.split.count > 1)
}

/// Whether the two axes differ in margin or spacing.
pub(super) fn unequal_gutters(pair: &Pair) -> f32 {
    let x = pair.columns.split;
    let y = pair.rows.split;
    flag(x.margin != y.margin || (pair.is_table() && x.spacing != y.spacing))
}

/// Whether, on both axes, the gutters look the same as larger cells with one spare pixel after them.
pub(super) fn gutters_or_spare_pixel(pair: &Pair) -> f32 {
    flag(pair.columns.may_be_spare_pixel && pair.rows.may_be_spare_pixel)
}

/// Whether the picture is cut, and ink reaches all four sides of the cell.
pub(super) fn tight_cells(pair: &Pair) -> f32 {
    flag(!pair.is_whole() && pair.columns.is_tight && pair.rows.is_tight)
}

/// How much more ink the cuts cross on one axis than on the other.
pub(super) fn unequal_clearance(pair: &Pair) -> f32 {
    flag(pair.is_table()) * (pair.columns.clearance - pair.rows.clearance).abs()
}
