//! Which frames of a sheet are in which row of the image that it was cut from.

use std::ops::Range;

use super::limits::check_count;
use crate::error::Cause;

/// The frame indices of each row.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Rows(Vec<Range<usize>>);

impl Rows {
    /// Rows with this many frames each.
    pub fn of(lengths: impl IntoIterator<Item = usize>) -> Self {
        let mut rows = Vec::new();
        let mut start = 0;
        for length in lengths {
            rows.push(start..start + length);
            start += length;
        }
        Self(rows)
    }

    pub fn ranges(&self) -> &[Range<usize>] {
        &self.0
    }

    fn columns(&self) -> usize {
        self.0.iter().map(Range::len).max().unwrap_or(0)
    }

    /// Each row that has frames, with its number from 1. A sheet of a single row or column is one animation, and yields
    /// no rows.
    pub fn animations(&self) -> impl Iterator<Item = (usize, Range<usize>)> + use<> {
        let mut rows: Vec<_> = (1..).zip(self.0.iter().cloned()).filter(|(_, row)| !row.is_empty()).collect();
        let is_strip = rows.len() == 1 || self.columns() == 1;
        if is_strip {
            rows.clear();
        }
        rows.into_iter()
    }

    /// The frame indices that `spec` names.
    pub fn cells(&self, spec: &str) -> Result<Vec<usize>, Cause> {
        let parts: Vec<&str> = spec.split(',').collect();
        let (pairs, []) = parts.as_chunks() else {
            return Err(Cause::invalid_input("expected columns and then rows, such as 1-8,1"));
        };
        let columns = self.columns();
        let count = self.0.last().map_or(0, |row| row.end);
        let mut indices = Vec::new();
        for [column_range, row_range] in pairs {
            let column_range = range(column_range, "column", columns)?;
            for row in range(row_range, "row", self.0.len())? {
                let frames = &self.0[row - 1];
                for column in &column_range {
                    let Some(index) = frames.clone().nth(column - 1) else {
                        return Err(Cause::invalid_input(format!(
                            "column {column} of row {row} is past the end of that row, among the {count} cells"
                        )));
                    };
                    indices.push(index);
                }
                check_count(indices.len())?;
            }
        }
        Ok(indices)
    }
}

fn range(text: &str, what: &str, last: usize) -> Result<Vec<usize>, Cause> {
    let number = |part: &str| {
        let parsed = part.trim().parse().ok().filter(|number| (1..=last).contains(number));
        parsed.ok_or_else(|| Cause::invalid_input(format!("{:?} is not a {what} from 1 to {last}", part.trim())))
    };
    let (from, to) = text.split_once('-').unwrap_or((text, text));
    let from = number(from)?;
    let to = number(to)?;
    Ok(if from <= to { (from..=to).collect() } else { (to..=from).rev().collect() })
}
