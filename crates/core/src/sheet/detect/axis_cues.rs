//! The cues that rate one split of the columns or of the rows. Each has a weight in `weights.rs`.
//!
//! A cut is the boundary between two cells that both hold ink. A cue that says "whether" is 0 or 1.

use super::axis::{Axis, Gutter};
use super::math::{contrast, flag, mean};

/// Cells smaller than this are rare, and are easily confused with a texture.
const SMALL_CELL: f32 = 16.0;
/// A weaker match of the picture with its shifted copy is chance.
const MIN_REPEAT: f32 = 0.1;

/// The share of cuts that cross only background.
pub(super) fn clear_cuts(axis: &Axis) -> f32 {
    mean(&axis.cuts, |cut| flag(cut.contact == 0.0))
}

/// How much ink the worst cut crosses.
pub(super) fn worst_cut(axis: &Axis) -> f32 {
    axis.cuts.iter().map(|cut| cut.contact.sqrt()).fold(0.0, f32::max)
}

/// Where cuts cross ink, how much more the colour changes there than anywhere inside the cells.
pub(super) fn seams(axis: &Axis) -> f32 {
    mean(&axis.cuts, |cut| cut.seam)
}

/// Where cuts cross ink, how much more the colour changes there than at the middles of the cells.
pub(super) fn seams_over_middles(axis: &Axis) -> f32 {
    let lines = &axis.profile.lines;
    let at_cuts = mean(&axis.cuts, |cut| cut.edge);
    let at_middles = mean(axis.split.cells(), |cell| lines[cell.start + axis.split.cell / 2].edge as f32);
    contrast(at_cuts, at_middles) * mean(&axis.cuts, |cut| cut.contact)
}

/// How well the picture repeats at this pitch.
pub(super) fn repetition(axis: &Axis) -> f32 {
    axis.repeat(axis.split.pitch()).max(0.0).powi(2)
}

/// How much better the picture repeats at this pitch than at one pixel more or less.
pub(super) fn repetition_peak(axis: &Axis) -> f32 {
    let pitch = axis.split.pitch();
    let peak = axis.repeat(pitch) - axis.repeat(pitch - 1).max(axis.repeat(pitch + 1));
    peak.signum() * peak.abs().sqrt()
}

/// Grows with the number of cuts, since many are better evidence than few.
pub(super) fn many_cuts(axis: &Axis) -> f32 {
    axis.support
}

/// Grows with the number of cuts, if they cross ink and the picture does not repeat.
pub(super) fn many_bad_cuts(axis: &Axis) -> f32 {
    axis.support * (1.0 - axis.summary.clearance) * flag(axis.repeat(axis.split.pitch()) < MIN_REPEAT)
}

/// How much each cell looks like two things with a gap between them.
pub(super) fn hollow_cells(axis: &Axis) -> f32 {
    mean(axis.filled(), |cell| cell.hollow)
}

/// The same as `hollow_cells`, but 0 unless the axis is divided.
pub(super) fn hollow_divided_cells(axis: &Axis) -> f32 {
    hollow_cells(axis) * flag(axis.is_divided())
}

/// How far the ink is from the middle of its cell.
pub(super) fn off_centre(axis: &Axis) -> f32 {
    mean(axis.filled(), |cell| (cell.centre - 0.5).abs()) * flag(axis.is_divided())
}

/// How far the ink moves from one cell to the next.
pub(super) fn drift(axis: &Axis) -> f32 {
    mean(&axis.cuts, |cut| cut.drift) * axis.support
}

/// The share of empty cells among those up to the last one with ink.
pub(super) fn empty_inside(axis: &Axis) -> f32 {
    mean(&axis.cells[..axis.used], |cell| flag(cell.is_none()))
}

/// The share of cells that come after the last one with ink.
pub(super) fn empty_at_end(axis: &Axis) -> f32 {
    (axis.split.count - axis.used) as f32 / axis.split.count as f32
}

/// How much neighbours differ in their amount of ink. This makes up for nearly empty frames, which repeat badly
/// even in the right grid.
pub(super) fn imbalance(axis: &Axis) -> f32 {
    mean(&axis.cuts, |cut| cut.imbalance)
}

/// Whether lines are left over after the last cell and its margin.
pub(super) fn spare_lines(axis: &Axis) -> f32 {
    flag(axis.split.spare > 0)
}

/// Whether the lines left over pad the image to a power of two.
pub(super) fn padded_to_power_of_two(axis: &Axis) -> f32 {
    flag(axis.split.spare > 1 && axis.profile.lines.len().is_power_of_two())
}

/// Whether there is a margin or spacing. Background around a sprite is usually part of its cell instead.
pub(super) fn gutter(axis: &Axis) -> f32 {
    flag(axis.split.has_gutter())
}

/// Whether there is a gutter, and ink reaches it at both ends of the cell.
pub(super) fn tight_gutter(axis: &Axis) -> f32 {
    flag(axis.split.has_gutter() && axis.summary.is_tight)
}

/// Whether the gutter is an equal border around each cell, and is not extruded. Larger cells would look the same.
pub(super) fn border_gutter(axis: &Axis) -> f32 {
    let split = axis.split;
    flag(split.margin > 0 && split.spacing == 2 * split.margin && axis.gutter != Gutter::Extruded)
}

/// How surely the gutter is extruded. Flat or enlarged art repeats lines everywhere, so it counts for less.
pub(super) fn extruded_gutter(axis: &Axis) -> f32 {
    if axis.gutter != Gutter::Extruded {
        return 0.0;
    }
    let inked = axis.profile.lines.iter().filter(|line| line.ink > 0);
    let copies = mean(inked, |line| flag(line.edge == 0));
    (1.0 - 2.0 * copies).max(0.0)
}

/// Whether the gutter holds grid lines.
pub(super) fn ruled_gutter(axis: &Axis) -> f32 {
    flag(axis.gutter == Gutter::Ruled)
}

/// How much the grid lines stand out. It is low for flat art, where lines inside the cells look like them too.
pub(super) fn distinct_rules(axis: &Axis) -> f32 {
    if axis.gutter != Gutter::Ruled {
        return 0.0;
    }
    let inside = axis.split.cells().flat_map(|cell| &axis.profile.lines[cell]).filter(|line| line.ink > 0);
    let plain = mean(inside, |line| flag(line.is_plain));
    (1.0 - plain).powi(4)
}

/// Whether the cell's size is a multiple of 8, and less than the image's.
pub(super) fn multiple_of_eight(axis: &Axis) -> f32 {
    flag(axis.split.cell.is_multiple_of(8) && axis.split.cell < axis.profile.lines.len())
}

/// Whether the axis is divided into cells whose size is a power of two.
pub(super) fn power_of_two(axis: &Axis) -> f32 {
    flag(axis.split.cell.is_power_of_two() && axis.is_divided())
}

/// How far the cell's size is below `SMALL_CELL`.
pub(super) fn small_cells(axis: &Axis) -> f32 {
    (SMALL_CELL / axis.split.cell as f32).ln().max(0.0) * flag(axis.is_divided())
}
