//! What edits act on: cells of the picture, frames of the timeline, and a hit box.

use std::ops::Range;

use kineograph::glam::Vec2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Pan,
    Pivot,
    Box,
    /// Reads a pixel.
    Probe,
}

/// The frames that a pivot or a hit box is changed on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    /// Those that are selected on the timeline, or else the current one.
    Frame,
    Clip,
    All,
}

pub struct Selection {
    pub cells: Cells,
    /// Where a range of the timeline begins: a clip, and a cell of it. The range ends at the current cell.
    pub anchor: Option<(usize, usize)>,
    pub tool: Tool,
    pub hit_box: Option<String>,
    /// The pixel of the frame that is being read.
    pub probe: Vec2,
    pub pivot_reach: Reach,
    pub box_reach: Reach,
    /// Whether aligning the feet also moves frames sideways.
    pub aligns_sideways: bool,
}

impl Default for Selection {
    fn default() -> Self {
        Self {
            cells: Cells::default(),
            anchor: None,
            tool: Tool::Pan,
            hit_box: None,
            probe: Vec2::ZERO,
            pivot_reach: Reach::All,
            box_reach: Reach::Frame,
            aligns_sideways: true,
        }
    }
}

/// Cells of a cut picture, in the order in which they were picked. `rows` are the frames of each of its rows.
#[derive(Default)]
pub struct Cells {
    /// Whether a run goes down each column and then to the next, and not along each row.
    pub by_columns: bool,
    /// Whether a new run adds to the earlier ones.
    pub keeps_adding: bool,
    earlier: Vec<usize>,
    run: Option<Run>,
}

#[derive(Clone, Copy)]
struct Run {
    first: usize,
    last: usize,
    /// A drag straight down means that column, whichever order is set.
    is_in_one_column: bool,
}

/// The column and the row of a frame.
fn place(frame: usize, rows: &[Range<usize>]) -> Option<(usize, usize)> {
    let row = rows.partition_point(|row| row.end <= frame);
    Some((frame.checked_sub(rows.get(row)?.start)?, row))
}

impl Cells {
    pub fn cursor(&self) -> Option<usize> {
        self.run.map(|run| run.last)
    }

    pub fn clear(&mut self) {
        self.earlier.clear();
        self.run = None;
    }

    pub fn begin(&mut self, cell: usize, adds: bool, rows: &[Range<usize>]) {
        self.earlier = if adds || self.keeps_adding { self.frames(rows) } else { Vec::new() };
        self.run = Some(Run { first: cell, last: cell, is_in_one_column: true });
    }

    pub fn extend(&mut self, cell: usize, rows: &[Range<usize>]) {
        let Some(run) = &mut self.run else { return self.begin(cell, false, rows) };
        let column = |frame| place(frame, rows).map(|(column, _)| column);
        run.is_in_one_column = cell == run.first || (run.is_in_one_column && column(cell) == column(run.first));
        run.last = cell;
    }

    /// Moves the end of the run by columns and rows, or else starts the run again there.
    pub fn move_cursor(&mut self, [columns, down]: [isize; 2], extends: bool, rows: &[Range<usize>]) {
        let count = rows.last().map_or(1, |row| row.end);
        let Some((column, row)) = self.cursor().and_then(|cursor| place(cursor, rows)) else {
            self.begin(0, false, rows);
            if extends && place(0, rows).is_some() {
                self.move_cursor([columns, down], true, rows);
            }
            return;
        };
        let row = &rows[row.saturating_add_signed(down).min(rows.len() - 1)];
        let cell = (row.start + column.min(row.len().saturating_sub(1))).saturating_add_signed(columns).min(count - 1);
        let is_moving_on = self.run.is_some_and(|run| run.first == run.last);
        if extends {
            self.extend(cell, rows);
        } else if is_moving_on {
            self.run = Some(Run { first: cell, last: cell, is_in_one_column: true });
        } else {
            self.begin(cell, false, rows);
        }
    }

    pub fn frames(&self, rows: &[Range<usize>]) -> Vec<usize> {
        let count = rows.last().map_or(0, |row| row.end);
        let mut frames = self.earlier.clone();
        if let Some(run) = self.run {
            let order = |frame: usize| {
                let goes_down = self.by_columns || run.is_in_one_column;
                place(frame, rows).filter(|_| goes_down).unwrap_or((0, frame))
            };
            let ends = [order(run.first), order(run.last)];
            let span = ends[0].min(ends[1])..=ends[0].max(ends[1]);
            let mut picked: Vec<usize> = (0..count).filter(|frame| span.contains(&order(*frame))).collect();
            picked.sort_by_key(|frame| order(*frame));
            if ends[1] < ends[0] {
                picked.reverse();
            }
            frames.extend(picked);
        }
        // The grid may have changed since.
        frames.retain(|frame| *frame < count);
        frames
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROWS: [Range<usize>; 3] = [0..4, 4..8, 8..10];

    fn dragged(by_columns: bool, path: &[usize]) -> Vec<usize> {
        let mut cells = Cells { by_columns, ..Cells::default() };
        for &cell in path {
            cells.extend(cell, &ROWS);
        }
        cells.frames(&ROWS)
    }

    #[test]
    fn a_run_wraps_at_the_end_of_a_row_or_of_a_column() {
        assert_eq!(dragged(false, &[2, 5]), [2, 3, 4, 5]);
        assert_eq!(dragged(false, &[5, 2]), [5, 4, 3, 2]);
        assert_eq!(dragged(true, &[4, 2]), [4, 8, 1, 5, 9, 2]);
    }

    #[test]
    fn a_drag_that_never_leaves_its_column_takes_only_that() {
        assert_eq!(dragged(false, &[1, 5, 9]), [1, 5, 9]);
        assert_eq!(dragged(false, &[1, 2, 5]), [1, 2, 3, 4, 5]);
    }
}
