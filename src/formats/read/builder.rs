//! Builds a sheet from what a file describes, and checks it.

use std::collections::HashMap;
use std::time::Duration;

use glam::Vec2;

use super::job::Job;
use crate::anim::{Clip, Direction, Repeat, Timing};
use crate::error::{Cause, Error, PAST_LIMIT, Result};
use crate::formats::files::InputFile;
use crate::formats::names::{UniqueNames, fold_case, split_number};
use crate::geom::Rect;
use crate::sheet::{Clips, DEFAULT_DURATION, LazyFrame, LazySheet};

/// An upper bound on the memory for one of a clip's frames or markers, or one of a frame's named rectangles.
const ENTRY_BYTES: u64 = 64;

pub(super) struct SheetBuilder {
    format: &'static str,
    pub frames: Vec<LazyFrame>,
    /// One for each frame.
    pub durations: Vec<Duration>,
    /// The repeat count of the clip `all`.
    pub repeat: Repeat,
    /// Marker names by frame index. They go into every clip that shows the frame.
    pub markers: HashMap<usize, Vec<String>>,
    pub tags: Vec<Tag>,
    /// Clips that are a name and a list of frame indices.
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

/// A named rectangle with keyframes, as in Aseprite.
pub(super) struct Slice {
    pub name: String,
    pub keys: Vec<SliceKey>,
}

pub(super) struct SliceKey {
    pub frame: usize,
    /// Empty while the slice is hidden. The centre and the pivot are relative to its top-left corner.
    pub bounds: Rect,
    pub center: Option<Rect>,
    pub pivot: Option<Vec2>,
}

/// Converts a stored repeat count in which 0 means forever.
pub(super) fn repeat(passes: u32) -> Repeat {
    if passes == 0 { Repeat::Forever } else { Repeat::Times(passes) }
}

/// The cause for a clip, a mesh or a skeleton that could not be built from a file's values.
pub(super) fn model_error(error: Error) -> Cause {
    let message = error.to_string();
    message.strip_suffix(PAST_LIMIT).map_or_else(|| Cause::corrupt(&message), Cause::past_limit)
}

impl SheetBuilder {
    pub fn new(format: &'static str, frames: Vec<LazyFrame>) -> Self {
        Self {
            format,
            durations: vec![DEFAULT_DURATION; frames.len()],
            frames,
            repeat: Repeat::Forever,
            markers: HashMap::new(),
            tags: Vec::new(),
            lists: Vec::new(),
        }
    }

    /// Makes a clip of each series of frames whose names differ only in a last number, unless they are in a list.
    pub fn find_series(&mut self) {
        let mut listed = vec![false; self.frames.len()];
        self.lists.iter().flat_map(|(_, frames)| frames).for_each(|&index| listed[index] = true);
        let mut series: Vec<(&str, Vec<(u64, usize)>)> = Vec::new();
        let mut series_index = HashMap::new();
        for (index, frame) in self.frames.iter().enumerate().filter(|(index, _)| !listed[*index]) {
            let Some((before, number, "" | ")" | "]")) = split_number(&frame.name) else { continue };
            let position = *series_index.entry(fold_case(before)).or_insert(series.len());
            if position == series.len() {
                series.push((before.trim_end_matches([' ', '_', '-', '.', '/', '\\', ':', '#', '(', '[']), Vec::new()));
            }
            series[position].1.push((number, index));
        }
        for (name, mut members) in series {
            members.sort_unstable();
            let frames: Vec<usize> = members.into_iter().map(|(_, index)| index).collect();
            let duplicates_all = name.is_empty() && frames.iter().copied().eq(0..self.frames.len());
            if frames.len() > 1 && !duplicates_all {
                self.lists.push((if name.is_empty() { "numbered" } else { name }.to_owned(), frames));
            }
        }
    }

    /// Gives frames their named rectangles and their pivot. The pivot comes from the slice called `pivot`, or else
    /// from the first slice that has one.
    pub fn add_slices(&mut self, job: &mut Job, mut slices: Vec<Slice>) -> Result<(), Cause> {
        let name_bytes: u64 = slices.iter().map(|slice| slice.name.len() as u64 + ENTRY_BYTES).sum();
        job.reserve(2 * name_bytes * self.frames.len() as u64)?;
        let mut names = UniqueNames::default();
        for Slice { name, keys } in &mut slices {
            let (name, is_pivot_slice) = (names.claim(name), name.eq_ignore_ascii_case("pivot"));
            keys.sort_by_key(|key| key.frame);
            for (index, frame) in self.frames.iter_mut().enumerate() {
                let current = keys[..keys.partition_point(|key| key.frame <= index)].last();
                let Some(key) = current.filter(|key| !key.bounds.is_empty()) else { continue };
                let corner = key.bounds.min;
                frame.rects.push((name.clone(), key.bounds));
                let center = key.center.map(|center| Rect::at(corner + center.min, center.size()));
                frame.rects.extend(center.map(|center| (format!("{name}.center"), center)));
                let pivot = key.pivot.map(|pivot| corner + pivot);
                frame.pivot = if is_pivot_slice { pivot.or(Some(key.bounds.center())) } else { frame.pivot.or(pivot) };
            }
        }
        Ok(())
    }

    /// Errors name `file`.
    pub fn finish(self, job: &mut Job, file: &InputFile) -> Result<LazySheet> {
        if self.frames.is_empty() {
            return Err(job.nothing_usable(file));
        }
        let clips = self.clips(job).map_err(|cause| file.error(cause))?;
        let mut sheet = LazySheet::of(self.frames)?;
        (sheet.clips, sheet.format) = (clips, self.format);
        Ok(sheet)
    }

    fn clips(&self, job: &mut Job) -> Result<Clips<usize>, Cause> {
        let last = self.frames.len() - 1;
        // Each clip has its own copy of the markers on its frames.
        let mut marker_bytes_before = vec![0];
        for frame in 0..=last {
            let names = self.markers.get(&frame).into_iter().flatten();
            marker_bytes_before
                .push(marker_bytes_before[frame] + names.map(|name| name.len() as u64 + ENTRY_BYTES).sum::<u64>());
        }
        job.reserve(marker_bytes_before[last + 1])?;
        for Tag { name, from, to, .. } in &self.tags {
            if from > to || *to > last {
                return Err(Cause::corrupt(format!(
                    "the tag {name:?} is of frames {from} to {to}, but the frames are 0 to {last}"
                )));
            }
            job.reserve((to - from) as u64 * ENTRY_BYTES + marker_bytes_before[to + 1] - marker_bytes_before[*from])?;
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

    fn clip(&self, name: &str, frames: Vec<usize>) -> Result<Clip<usize>, Cause> {
        let timing = Timing::PerFrame(frames.iter().map(|&frame| self.durations[frame]).collect());
        let markers = frames.iter().enumerate().filter_map(|(index, frame)| Some((index, self.markers.get(frame)?)));
        let markers = markers.flat_map(|(index, names)| names.iter().map(move |name| (index, name.as_str())));
        Clip::new(frames.iter().copied(), timing)
            .and_then(|clip| clip.with_markers(markers))
            .map_err(|error| model_error(error).prefixed(format!("the clip {name:?}: ")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::ErrorKind;
    use crate::geom::Mesh;
    use crate::skeleton::rig::{Bone, Rig};

    #[test]
    fn a_limit_of_the_model_is_told_from_a_mistake_in_the_file() {
        let clip = |duration| Clip::new([0], Timing::Each(duration));
        let mesh = |triangles| Mesh::new([(Vec2::ZERO, Vec2::ZERO)], triangles);
        let orphan = Rig::<usize>::new().bone(Bone::new("limit").parent("at most")).build();
        for (error, kind) in [
            (clip(Duration::from_secs(101 * 366 * 86_400)).err(), ErrorKind::LimitExceeded),
            (mesh(vec![[0; 3]; (1 << 20) + 1]).err(), ErrorKind::LimitExceeded),
            (clip(Duration::ZERO).err(), ErrorKind::Corrupt),
            (mesh(vec![[1; 3]]).err(), ErrorKind::Corrupt),
            (orphan.err(), ErrorKind::Corrupt),
        ] {
            let error = Error::in_file("a", model_error(error.unwrap()));
            assert_eq!(error.kind(), kind, "{error}");
        }
    }
}
