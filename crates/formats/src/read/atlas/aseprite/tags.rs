//! Matches the tags of Aseprite's JSON to its frames.
//!
//! Aseprite numbers a tag's frames as the original sprite does, even if the export leaves frames out, repeats them for
//! each layer, or joins several sprites. The frames' names keep their original numbers, or else their tags' names.
//!
//! | Exported with | Clips |
//! |---|---|
//! | *Ignore Empty*, or one tag | Each tag has those of its frames that are there |
//! | *Split Tags* | Each tag has the frames that are named after it |
//! | *Split Layers* | `body/run` for each layer and tag. The name `run` finds the first |
//! | Several sprites | Each sprite has its own tags. If it is not clear whose they are, there is a warning |
//!
//! A hash whose keys were sorted as text is put back in numeric order.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use crate::error::Cause;
use crate::names::{has_extension, split_extension, split_number};
use crate::read::atlas::page::region::Region;
use crate::read::builder::Tag;

/// The tags in terms of the exported frames.
pub(super) struct Matched {
    pub tags: Vec<Tag>,
    /// Each frame's number in its original sprite, which slices and markers refer to.
    pub numbers: Vec<usize>,
    /// The tags that fit no frames, and why.
    pub warnings: Vec<String>,
}

/// Neighbouring frames whose names differ only in a rising number.
struct Run<'a> {
    /// What the names have in common, such as `hero (hat)` or `hero #run`.
    label: &'a str,
    frames: Range<usize>,
}

/// Treats a tag's range as positions in the file's list of frames, as programs other than Aseprite do.
pub(super) fn by_position(regions: &[&Region], tags: Vec<Tag>) -> Matched {
    let numbers: Vec<usize> = regions.iter().map(|region| region.position).collect();
    let mut matched = Matched { tags: Vec::new(), numbers, warnings: Vec::new() };
    let last = matched.numbers.last().copied().unwrap_or(0);
    for tag in tags {
        // The sheet's builder warns of a tag that passes the last frame.
        let found =
            if tag.to > last || tag.from > tag.to { Some(tag.clone()) } else { matched.within(&tag, 0..regions.len()) };
        matched.tags.extend(found);
    }
    matched
}

pub(super) fn by_name(regions: &[&Region], tags: Vec<Tag>, layers: &[String]) -> Result<Matched, Cause> {
    let layers = &Endings::new(layers.iter().map(String::as_str));
    let split =
        |name| split_number(name).map_or((split_extension(name).0, None), |(label, at, _)| (label, Some(at as usize)));
    let (labels, numbers): (Vec<&str>, Vec<Option<usize>>) = regions.iter().map(|region| split(&region.name)).unzip();
    let mut runs: Vec<Run<'_>> = Vec::new();
    for (index, label) in labels.iter().map(|label| label.trim_end().trim_end_matches(['_', '-'])).enumerate() {
        match runs.last_mut() {
            Some(run) if run.label == label && numbers[index - 1] < numbers[index] => run.frames.end += 1,
            _ => runs.push(Run { label, frames: index..index + 1 }),
        }
    }
    let has_numbers = numbers.iter().all(Option::is_some);
    let mut matched =
        Matched { tags: Vec::new(), numbers: numbers.iter().map(|at| at.unwrap_or(0)).collect(), warnings: Vec::new() };
    let count = regions.len();
    let highest = tags.iter().map(|tag| tag.to).max().unwrap_or(0);
    let fits_by_position = regions.last().is_some_and(|last| highest <= last.position);

    if has_numbers && matched.numbers.is_sorted_by(|one, next| one < next) {
        let first = matched.numbers[0];
        let last = matched.numbers[count - 1];
        let is_unbroken = last - first == regions[count - 1].position;
        // A pattern such as `{frame001}` starts from another number. Aseprite's own names start from 0.
        let is_renumbered =
            !has_extension(&regions[0].name, &["ase", "aseprite"]) || (first == 1 && highest + 1 == count);
        if is_unbroken && (first == 0 || (fits_by_position && is_renumbered)) {
            return Ok(by_position(regions, tags));
        }
        matched.tags = tags.iter().filter_map(|tag| matched.within(tag, 0..count)).collect();
    } else if let Some(owners) = tag_of_each(&runs, &tags) {
        let is_in_place = |(run, tag): (&Run<'_>, &usize)| {
            tags[*tag].from <= regions[run.frames.start].position
                && regions[run.frames.end - 1].position <= tags[*tag].to
        };
        if fits_by_position && runs.iter().zip(&owners).all(is_in_place) {
            return Ok(by_position(regions, tags));
        }
        matched.split_by_tag(&runs, &owners, &tags, layers);
    } else if !has_numbers || matched.numbers.iter().all(|number| *number < highest) {
        return Ok(by_position(regions, tags));
    } else if let Some(names) = runs.iter().map(|run| layer_of(run.label, layers)).collect::<Option<Vec<_>>>() {
        if runs.len().saturating_mul(tags.len()) > MAX_PAIRS {
            return Err(Cause::past_limit(format!(
                "its layers and tags make over {MAX_PAIRS} clips, which is the limit"
            )));
        }
        for (run, layer) in runs.iter().zip(names) {
            let found: Vec<_> = tags.iter().filter_map(|tag| matched.within(tag, run.frames.clone())).collect();
            matched.tags.extend(found.into_iter().map(|tag| Tag { name: format!("{layer}/{}", tag.name), ..tag }));
        }
    } else {
        matched.split_by_sprite(&runs, &tags);
    }
    Ok(matched)
}

/// The limit on the clips that layers and tags make between them.
const MAX_PAIRS: usize = 1 << 20;

/// Names that a label may end in.
struct Endings<'a> {
    indices: HashMap<&'a str, usize>,
    lengths: BTreeSet<usize>,
}

impl<'a> Endings<'a> {
    fn new(names: impl Iterator<Item = &'a str>) -> Self {
        let mut endings = Self { indices: HashMap::new(), lengths: BTreeSet::new() };
        for (index, name) in names.enumerate() {
            endings.indices.entry(name).or_insert(index);
            endings.lengths.insert(name.len());
        }
        endings
    }

    /// Where in the label each name that it ends in starts, with that name's index. The longest comes first.
    fn of(&self, label: &str) -> impl Iterator<Item = (usize, usize)> {
        let starts = self.lengths.range(..=label.len()).rev().map(|length| label.len() - length);
        starts.filter_map(|start| Some((start, *self.indices.get(label.get(start..)?)?)))
    }
}

/// The tag that each run is named after, if all are: `hero #run`, `hero_run` or `run`.
fn tag_of_each(runs: &[Run<'_>], tags: &[Tag]) -> Option<Vec<usize>> {
    let names = Endings::new(tags.iter().map(|tag| tag.name.as_str()));
    let owner = |run: &Run<'_>| {
        let is_word = |start: usize| start == 0 || run.label[..start].ends_with(['#', ' ', '_', '-', '/']);
        names.of(run.label).find(|(start, _)| is_word(*start)).map(|(_, tag)| tag)
    };
    runs.iter().map(owner).collect()
}

/// The layer that a label names: `hero (hat)`, `hero_hat` or `hat`.
fn layer_of<'a>(label: &'a str, layers: &Endings<'_>) -> Option<&'a str> {
    let in_brackets = label.split_once(" (").and_then(|(_, rest)| Some(rest.rsplit_once(')')?.0));
    in_brackets.or_else(|| layers.of(label).next().map(|(start, _)| &label[start..]))
}

impl Matched {
    /// The tag, with its range converted to indices within `frames`. It is `None` if the tag covers none of their
    /// numbers.
    fn within(&self, tag: &Tag, frames: Range<usize>) -> Option<Tag> {
        let numbers = &self.numbers[frames.clone()];
        let from = numbers.partition_point(|at| *at < tag.from);
        let end = numbers.partition_point(|at| *at <= tag.to);
        (from < end).then(|| Tag { from: frames.start + from, to: frames.start + end - 1, ..tag.clone() })
    }

    /// Each run is one tag, and its frames are numbered from the start of that tag.
    fn split_by_tag(&mut self, runs: &[Run<'_>], owners: &[usize], tags: &[Tag], layers: &Endings<'_>) {
        let mut uses = vec![0; tags.len()];
        for &owner in owners {
            uses[owner] += 1;
        }
        for (Run { label, frames }, &owner) in runs.iter().zip(owners) {
            let tag = &tags[owner];
            for number in &mut self.numbers[frames.clone()] {
                *number = number.saturating_add(tag.from);
            }
            let layer = layer_of(label, layers).filter(|_| uses[owner] > 1);
            let name = layer.map_or_else(|| tag.name.clone(), |layer| format!("{layer}/{}", tag.name));
            self.tags.push(Tag { name, from: frames.start, to: frames.end - 1, ..tag.clone() });
        }
    }

    /// Each run is one sprite. The tags are listed sprite by sprite, and within each by their first frame, with the
    /// outer of two nested tags first.
    fn split_by_sprite(&mut self, runs: &[Run<'_>], tags: &[Tag]) {
        let is_same_sprite =
            |one: &Tag, next: &Tag| one.from < next.from || (one.from == next.from && one.to > next.to);
        let lists: Vec<_> = tags.chunk_by(is_same_sprite).collect();
        if lists.len() != runs.len() && !tags.is_empty() {
            self.warnings
                .push("it joins several sprites, and does not say whose tags are whose; they are guessed".to_owned());
        }
        let mut remaining = runs.iter();
        for list in lists {
            let highest = list.iter().map(|tag| tag.to).max().unwrap_or(0);
            let run = remaining.find(|run| highest <= self.numbers[run.frames.end - 1]);
            for tag in list {
                match run.and_then(|run| self.within(tag, run.frames.clone())) {
                    Some(found) => self.tags.push(found),
                    None => {
                        self.warnings.push(format!("the tag {:?} fits none of its sprites; it is left out", tag.name));
                    }
                }
            }
        }
    }
}
