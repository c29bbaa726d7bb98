//! A sheet as a file describes it, before it is checked.

use std::collections::HashMap;
use std::time::Duration;

use glam::Vec2;

use super::file::File;
use super::job::Job;
use super::names::{UniqueNames, folded, numbered};
use crate::anim::{Clip, Direction, Repeat, Timing};
use crate::error::Result;
use crate::geom::Rect;
use crate::sheet::{Clips, Frame, Sheet, USUAL_DURATION};

/// What a frame or a marker of a clip, or a named area of a frame, costs in memory at most.
const ENTRY_BYTES: u64 = 64;

pub(super) struct Draft {
    format: &'static str,
    pub frames: Vec<Frame>,
    /// One for each frame.
    pub durations: Vec<Duration>,
    /// That of the clip `all`.
    pub repeat: Repeat,
    /// Markers by frame, for every clip that shows the frame.
    pub markers: HashMap<usize, Vec<String>>,
    pub tags: Vec<Tag>,
    /// Clips that are only lists of frames.
    pub lists: Vec<(String, Vec<usize>)>,
}

/// A named range of frames.
pub(super) struct Tag {
    pub name: String,
    pub from: usize,
    pub to: usize,
    pub direction: Direction,
    pub repeat: Repeat,
}

/// A named area that changes at its keys.
pub(super) struct Slice {
    pub name: String,
    pub keys: Vec<SliceKey>,
}

pub(super) struct SliceKey {
    pub frame: usize,
    /// Empty while the slice is hidden. The centre and the pivot are measured from its corner.
    pub bounds: Rect,
    pub center: Option<Rect>,
    pub pivot: Option<Vec2>,
}

/// The repeat count of the formats in which 0 means forever.
pub(super) fn repeat(passes: u32) -> Repeat {
    if passes == 0 { Repeat::Forever } else { Repeat::Times(passes) }
}

impl Draft {
    pub fn new(format: &'static str, frames: Vec<Frame>) -> Self {
        Self {
            format,
            durations: vec![USUAL_DURATION; frames.len()],
            frames,
            repeat: Repeat::Forever,
            markers: HashMap::new(),
            tags: Vec::new(),
            lists: Vec::new(),
        }
    }

    /// Makes clips of the frames that are in no list and whose names differ only in a last number.
    pub fn find_series(&mut self) {
        let mut listed = vec![false; self.frames.len()];
        self.lists.iter().flat_map(|(_, frames)| frames).for_each(|&index| listed[index] = true);
        let mut series: Vec<(&str, Vec<(u64, usize)>)> = Vec::new();
        let mut places = HashMap::new();
        for (index, frame) in self.frames.iter().enumerate().filter(|(index, _)| !listed[*index]) {
            let Some((before, number, "" | ")" | "]")) = numbered(&frame.name) else { continue };
            let place = *places.entry(folded(before)).or_insert(series.len());
            if place == series.len() {
                series.push((before.trim_end_matches([' ', '_', '-', '.', '/', '\\', ':', '#', '(', '[']), Vec::new()));
            }
            series[place].1.push((number, index));
        }
        for (name, mut members) in series {
            members.sort_unstable();
            let frames: Vec<usize> = members.into_iter().map(|(_, index)| index).collect();
            let only_repeats_all = name.is_empty() && frames.iter().copied().eq(0..self.frames.len());
            if frames.len() > 1 && !only_repeats_all {
                self.lists.push((if name.is_empty() { "numbered" } else { name }.to_owned(), frames));
            }
        }
    }

    /// Gives frames their named areas, and the pivot of the slice `pivot` or else of the first with one.
    pub fn add_slices(&mut self, job: &mut Job<'_>, mut slices: Vec<Slice>) -> Result<(), String> {
        let name_bytes: u64 = slices.iter().map(|slice| slice.name.len() as u64 + ENTRY_BYTES).sum();
        job.reserve(2 * name_bytes * self.frames.len() as u64)?;
        let mut names = UniqueNames::default();
        for Slice { name, keys } in &mut slices {
            let (name, is_the_pivot) = (names.claim(name), name.eq_ignore_ascii_case("pivot"));
            keys.sort_by_key(|key| key.frame);
            for (index, frame) in self.frames.iter_mut().enumerate() {
                let held = keys[..keys.partition_point(|key| key.frame <= index)].last();
                let Some(key) = held.filter(|key| !key.bounds.is_empty()) else { continue };
                let corner = key.bounds.min;
                frame.rects.push((name.clone(), key.bounds));
                let center = key.center.map(|center| Rect::at(corner + center.min, center.size()));
                frame.rects.extend(center.map(|center| (format!("{name}.center"), center)));
                let pivot = key.pivot.map(|pivot| corner + pivot);
                frame.pivot = if is_the_pivot { pivot.or(Some(key.bounds.center())) } else { frame.pivot.or(pivot) };
            }
        }
        Ok(())
    }

    /// `file` takes the blame for what is wrong.
    pub fn finish(self, job: &mut Job<'_>, file: &File<'_>) -> Result<Sheet> {
        let clips = self.clips(job).map_err(|cause| file.error(cause))?;
        let mut sheet = Sheet::new(self.frames)?;
        (sheet.clips, sheet.format) = (clips, self.format);
        Ok(sheet)
    }

    fn clips(&self, job: &mut Job<'_>) -> Result<Clips<usize>, String> {
        let last = self.frames.len().checked_sub(1).ok_or("it has no frames")?;
        // Each clip has its own copy of the markers on its frames.
        let mut markers_before = vec![0];
        for frame in 0..=last {
            let names = self.markers.get(&frame).into_iter().flatten();
            markers_before.push(markers_before[frame] + names.map(|name| name.len() as u64 + ENTRY_BYTES).sum::<u64>());
        }
        job.reserve(markers_before[last + 1])?;
        for Tag { name, from, to, .. } in &self.tags {
            if from > to || *to > last {
                return Err(format!("the tag {name:?} is of frames {from} to {to}, but the frames are 0 to {last}"));
            }
            job.reserve((to - from) as u64 * ENTRY_BYTES + markers_before[to + 1] - markers_before[*from])?;
        }
        let mut names = UniqueNames::default();
        let mut clips = vec![(names.claim("all"), self.clip("all", (0..=last).collect())?.with_repeat(self.repeat))];
        for Tag { name, from, to, direction, repeat } in &self.tags {
            let clip = self.clip(name, (*from..=*to).collect())?;
            clips.push((names.claim(name), clip.with_direction(*direction).with_repeat(*repeat)));
        }
        for (name, frames) in &self.lists {
            clips.push((names.claim(name), self.clip(name, frames.clone())?));
        }
        Ok(Clips(clips))
    }

    fn clip(&self, name: &str, frames: Vec<usize>) -> Result<Clip<usize>, String> {
        let timing = Timing::PerFrame(frames.iter().map(|&frame| self.durations[frame]).collect());
        let markers = frames.iter().enumerate().filter_map(|(index, frame)| Some((index, self.markers.get(frame)?)));
        let markers = markers.flat_map(|(index, names)| names.iter().map(move |name| (index, name.as_str())));
        Clip::new(frames.iter().copied(), timing)
            .and_then(|clip| clip.with_markers(markers))
            .map_err(|cause| format!("the clip {name:?}: {cause}"))
    }
}
