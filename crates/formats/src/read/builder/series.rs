//! Finds series of frames whose names differ only in a number.
//!
//! `run_9.png` and `run_10.png` make the clip `run`, and so do `run (1)` and `run (2)`.
//!
//! - The number may come first instead, as in `01_idle`.
//! - It is negative in `f-2`, if there is a frame `f0` and no `f-0`.
//! - Adobe Animate appends four digits to any name, so `burst 10000` and `burst 20000` are of the clips `burst 1` and
//!   `burst 2`.
//! - Files of several folders make a clip for each folder, unless their numbers run on from one to the next.

use std::collections::{BTreeMap, HashMap};

use crate::names::{fold_case, negative_numbers, split_extension, split_number};

const SEPARATORS: [char; 10] = [' ', '_', '-', '.', '/', '\\', ':', '#', '(', '['];
/// Adobe Animate appends this many digits to a symbol's name, even if that ends in a digit.
const ANIMATE_DIGITS: usize = 4;

pub struct Series {
    /// It is empty if the names are only numbers.
    pub name: String,
    /// Whether the number is first or last in the names. A number in the middle could be a size or a version.
    pub is_clip: bool,
    /// Each frame's number and its index, in order.
    pub members: Vec<(i64, usize)>,
}

impl Series {
    /// The neighbouring frames between which a number is skipped.
    pub fn gaps(&self) -> impl Iterator<Item = [(i64, usize); 2]> {
        let is_gap = |[one, next]: &[(i64, usize); 2]| next.0.saturating_sub(one.0) > 1 && next.1 == one.1 + 1;
        self.members.array_windows().copied().filter(is_gap)
    }

    pub fn is_continued_by(&self, next: &Self) -> bool {
        self.name == next.name && self.members.last().map(|last| last.0) < next.members.first().map(|first| first.0)
    }
}

/// A name, split at its last number.
struct Numbered<'a> {
    index: usize,
    before: &'a str,
    digits: &'a str,
    number: i64,
    after: &'a str,
    has_extension: bool,
}

/// The series among frames with these indices and names, in the order of their first frames. A series may have just
/// one frame.
pub fn find<'a>(frames: impl Iterator<Item = (usize, &'a str)>) -> Vec<Series> {
    let (indices, names): (Vec<usize>, Vec<&str>) = frames.unzip();
    let negatives = negative_numbers(&names);
    let mut groups = Vec::<Vec<Numbered<'_>>>::new();
    let mut positions = HashMap::new();
    for (position, (index, name)) in indices.into_iter().zip(names).enumerate() {
        let Some((before, number, after)) = split_number(name) else { continue };
        let (stem, extension) = split_extension(name);
        let digits = &stem[before.len()..stem.len() - after.len()];
        let number = number.min(i64::MAX as u64) as i64;
        let is_negative = negatives.contains_key(&position);
        let before = if is_negative { &before[..before.len() - 1] } else { before };
        let number = if is_negative { -number } else { number };
        let after = if matches!(after, ")" | "]") { "" } else { after };
        let group = *positions.entry((fold_case(before), fold_case(after))).or_insert(groups.len());
        groups.resize_with(groups.len().max(group + 1), Vec::new);
        groups[group].push(Numbered { index, before, digits, number, after, has_extension: !extension.is_empty() });
    }
    groups.iter().flat_map(|group| animate_symbols(group).unwrap_or_else(|| vec![plain(group)])).collect()
}

fn plain(group: &[Numbered<'_>]) -> Series {
    let Numbered { before, after, .. } = group[0];
    let is_number_first = before.is_empty() && after.starts_with(SEPARATORS);
    let name = if is_number_first { after.trim_start_matches(SEPARATORS) } else { before.trim_end_matches(SEPARATORS) };
    series(name.to_owned(), after.is_empty() || is_number_first, group.iter().map(|frame| (frame.number, frame.index)))
}

fn series(name: String, is_clip: bool, members: impl IntoIterator<Item = (i64, usize)>) -> Series {
    let mut members: Vec<_> = members.into_iter().collect();
    members.sort_unstable();
    Series { name, is_clip, members }
}

/// Splits `burst 10000`, `burst 10001` and `burst 20000` into the symbols `burst 1` and `burst 2`, if their last four
/// digits restart at 0 or 1 for each symbol.
fn animate_symbols(group: &[Numbered<'_>]) -> Option<Vec<Series>> {
    let mut symbols = BTreeMap::<(usize, &str), Vec<(i64, usize)>>::new();
    for frame in group {
        let (ending, number) = frame.digits.split_at(frame.digits.len().checked_sub(ANIMATE_DIGITS)?);
        let number = number.parse().ok().filter(|number| *number < 9999 && frame.number >= 0)?;
        symbols.entry((ending.len(), ending)).or_default().push((number, frame.index));
    }
    let Numbered { before, after, has_extension, .. } = group[0];
    let starts_afresh = symbols.values().all(|members| members.iter().any(|(number, _)| *number <= 1));
    // Files are often numbered from 10000 to keep their order, but Animate's own names have no extension.
    let is_plain_number = |(_, ending): &(usize, &str)| has_extension || ending.bytes().all(|digit| digit == b'0');
    let are_symbols = symbols.len() > 1 || !symbols.keys().all(is_plain_number);
    let name = |ending| format!("{before}{ending}").trim_end_matches(SEPARATORS).to_owned();
    let split = symbols.into_iter().map(|((_, ending), members)| series(name(ending), true, members));
    (starts_afresh && are_symbols && after.is_empty() && group.len() > 1).then(|| split.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each clip's name and frames, as in `run: 0 1`.
    fn clips(names: &str) -> Vec<String> {
        let found = find(names.split(',').enumerate()).into_iter().filter(|series| series.is_clip);
        let frames = |series: &Series| series.members.iter().map(|(_, index)| format!(" {index}")).collect::<String>();
        found.map(|series| format!("{}:{}", series.name, frames(&series))).collect()
    }

    #[test]
    fn a_symbol_may_end_in_a_digit() {
        assert_eq!(clips("hit0000,hit0001,hit20000,hit20001,hit100001"), ["hit: 0 1", "hit2: 2 3", "hit10: 4"]);
        assert_eq!(clips("Symbol 10000,Symbol 10001"), ["Symbol 1: 0 1"]);
    }

    #[test]
    fn long_numbers_are_still_numbers() {
        assert_eq!(clips("run00000,run00001"), ["run: 0 1"]);
        assert_eq!(clips("shot10000.png,shot10001.png"), ["shot: 0 1"]);
        assert_eq!(clips("f00000,f09999,f10000"), ["f: 0 1 2"]);
        assert_eq!(clips("f10500,f20000"), ["f: 0 1"]);
    }

    #[test]
    fn a_hyphen_is_a_minus_sign_only_beside_a_frame_zero() {
        assert_eq!(clips("f-1,f-2,f0,f1"), ["f: 1 0 2 3"]);
        assert_eq!(clips("f-1,f-2"), ["f: 0 1"]);
        assert_eq!(clips("f-0,f-1,f0"), ["f: 0 1", "f: 2"]);
    }

    #[test]
    fn a_number_counts_at_either_end() {
        assert_eq!(clips("1_idle,1_walk,2_idle,icon_16px,icon_32px,1x,2x"), ["idle: 0 2", "walk: 1"]);
    }

    #[test]
    fn a_gap_is_within_one_series() {
        let gaps = |names: [&str; 2]| find(names.into_iter().enumerate()).iter().flat_map(Series::gaps).count();
        assert_eq!(gaps(["v2 walk [3].png", "V2 Walk [05].jpg"]), 1);
        assert_eq!([["a3.png", "a4.png"], ["climb1.png", "walk5.png"], ["a.png", "b7.png"]].map(gaps), [0; 3]);
    }
}
