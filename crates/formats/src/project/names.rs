//! The ways in which a project names frames: `3`, `8-18`, `r2c1-r2c8`, `run_03.png`, `all`, and any of those after
//! `SOURCE:`.

use std::collections::HashMap;
use std::ops::Range;

use crate::error::Cause;
use crate::names::{fold_case, split_extension};
use crate::sheet::{Format, LazySheet, check_count};

/// A frame for each place in a list. One that does not exist keeps its place, so that later places keep their numbers.
pub(super) type Found = Vec<Option<usize>>;

/// The frames of one source.
#[derive(Clone, Debug)]
pub(super) struct SourceFrames {
    name: String,
    /// In the project's sheet.
    pub frames: Range<usize>,
    /// Those of its grid, if it was cut. They count from its first frame.
    rows: Vec<Range<usize>>,
    /// The frames' own names, unless those are only numbered by us.
    names: Vec<String>,
    by_name: HashMap<String, usize>,
}

impl SourceFrames {
    pub fn new(name: &str, first: usize, sheet: &LazySheet) -> Self {
        use Format::{Apng, Aseprite, Gif, Grid, Video, WebP};
        let frames = &sheet.frames[..sheet.own_count()];
        let has_names = !matches!(sheet.format(), Apng | Aseprite | Gif | Grid | Video | WebP);
        let names: Vec<String> = frames.iter().filter(|_| has_names).map(|frame| frame.name.clone()).collect();
        // Later entries win, so an exact name beats a loose one, and the first of equals beats the rest.
        let mut by_name = HashMap::new();
        let spellings: [fn(&str) -> String; 3] = [|name| fold_case(split_extension(name).0), fold_case, str::to_owned];
        for spell in spellings {
            by_name.extend(names.iter().enumerate().rev().map(|(index, name)| (spell(name), index)));
        }
        let rows = if sheet.format() == Grid { sheet.rows().to_vec() } else { Vec::new() };
        Self { name: name.to_owned(), frames: first..first + frames.len(), rows, names, by_name }
    }

    fn named(&self, name: &str) -> Option<usize> {
        let index = self.by_name.get(name).or_else(|| self.by_name.get(&fold_case(name)))?;
        Some(self.frames.start + index)
    }

    fn cell(&self, row: usize, column: usize) -> Option<usize> {
        let index = self.rows.get(row.checked_sub(1)?)?.clone().nth(column.checked_sub(1)?)?;
        Some(self.frames.start + index)
    }

    /// `r2c3`, a row `r2`, a column `c3`, or the rectangle between two cells, row by row.
    fn cells(&self, item: &str) -> Option<Result<Found, Cause>> {
        let item = item.to_ascii_lowercase();
        let whole = |letter| item.strip_prefix(letter)?.parse::<usize>().ok();
        let (rows, columns) = if let Some(row) = whole('r') {
            let length = row.checked_sub(1).and_then(|row| self.rows.get(row)).map_or(1, |row| row.len().max(1));
            ([row; 2], [1, length])
        } else if let Some(column) = whole('c') {
            let last = (1..=self.rows.len()).rev().find(|&row| self.cell(row, column).is_some());
            ([1, last.unwrap_or(1)], [column; 2])
        } else {
            let (from, to) = item.split_once('-').unwrap_or((&item, &item));
            let [from, to] = [parse_cell(from)?, parse_cell(to)?];
            ([from.0, to.0], [from.1, to.1])
        };
        let found = check_count(count(rows).saturating_mul(count(columns)))
            .map(|()| span(rows).flat_map(|row| span(columns).map(move |column| self.cell(row, column))).collect());
        Some(found)
    }
}

/// The row and the column of `r2c3`.
pub(super) fn parse_cell(text: &str) -> Option<(usize, usize)> {
    let (row, column) = text.trim().strip_prefix('r')?.split_once('c')?;
    row.parse().ok().zip(column.parse().ok())
}

fn count([from, to]: [usize; 2]) -> usize {
    from.abs_diff(to).saturating_add(1)
}

/// Both ends and what is between them, in either direction.
fn span(ends @ [from, to]: [usize; 2]) -> impl Iterator<Item = usize> + Clone {
    (0..count(ends)).map(move |step| if from <= to { from + step } else { from - step })
}

/// `3`, `8-18` or `8-`, which count from 1 within `frames`.
pub(super) fn numbers(item: &str, frames: &Range<usize>) -> Option<Result<Found, Cause>> {
    let (from, to) = item.split_once(['-', '–']).unwrap_or((item, item));
    let from: usize = from.trim().parse().ok()?;
    let to = if to.trim().is_empty() { frames.len().max(from) } else { to.trim().parse().ok()? };
    let frame = |number: usize| frames.clone().nth(number.checked_sub(1)?);
    Some(check_count(count([from, to])).map(|()| span([from, to]).map(frame).collect()))
}

#[derive(Clone, Debug, Default)]
pub(super) struct Names {
    pub sources: Vec<SourceFrames>,
}

impl Names {
    /// The frames of a list with commas. Any item that names nothing is one lost frame.
    pub fn find(&self, list: &str) -> Result<Found, Cause> {
        // A name may have a comma in it.
        if let Some(found) = self.item(list.trim()) {
            return found;
        }
        let mut all = Found::new();
        for item in list.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            all.extend(self.item(item).unwrap_or_else(|| Ok(vec![None]))?);
            check_count(all.len())?;
        }
        Ok(all)
    }

    fn item(&self, item: &str) -> Option<Result<Found, Cause>> {
        let within = |source: &SourceFrames| item.strip_prefix(&source.name)?.strip_prefix(':').map(str::trim);
        let chosen = self.sources.iter().find_map(|source| Some((std::slice::from_ref(source), within(source)?)));
        let (sources, item) = chosen.unwrap_or((&self.sources, item));
        let frames = sources.first()?.frames.start..sources.last()?.frames.end;
        if item == "all" {
            return Some(Ok(frames.map(Some).collect()));
        }
        let named = || Some(Ok(vec![Some(sources.iter().find_map(|source| source.named(item))?)]));
        let cells = || sources.iter().find(|source| !source.rows.is_empty())?.cells(item);
        numbers(item, &frames).or_else(named).or_else(cells)
    }

    /// The name of a frame that lasts longest: its cell or its own name, if it has one. It names its source only if the
    /// project has several, since a name without one means the first source that has such a frame.
    pub fn lasting(&self, frame: usize) -> Option<String> {
        let source = self.sources.iter().find(|source| source.frames.contains(&frame))?;
        let index = frame - source.frames.start;
        let row = source.rows.iter().position(|row| row.contains(&index));
        let cell = row.map(|row| format!("r{}c{}", row + 1, index - source.rows[row].start + 1));
        let prefix = if self.sources.len() > 1 { format!("{}:", source.name) } else { String::new() };
        let own = cell.into_iter().chain(source.names.get(index).cloned()).chain([(index + 1).to_string()]);
        let is_right = |name: &String| self.find(name).is_ok_and(|found| found == [Some(frame)]);
        Some(own.map(|name| format!("{prefix}{name}")).find(is_right).unwrap_or_else(|| (frame + 1).to_string()))
    }

    /// Like [`lasting`](Self::lasting), but never a bare number, which among a clip's markers would be a position.
    pub fn lasting_in_clip(&self, frame: usize) -> Option<String> {
        let name = self.lasting(frame)?;
        let first = self.sources.first()?;
        Some(if name.parse::<usize>().is_ok() { format!("{}:{name}", first.name) } else { name })
    }
}
