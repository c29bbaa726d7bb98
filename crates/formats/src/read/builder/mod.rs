//! Builds a sheet from what a file describes, and checks it.

pub(super) mod keyed;
pub(super) mod series;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use glam::{UVec2, Vec2};

use self::series::Series;
use super::job::Job;
use crate::anim::{Clip, Direction, Repeat, Timing};
use crate::error::{Cause, Error, ErrorKind, Result};
use crate::files::InputFile;
use crate::geom::Rect;
use crate::names::{UniqueNames, split_extension};
use crate::sheet::{Clips, DEFAULT_DURATION, Format, FrameSource, LazyFrame, LazyImage, LazySheet};

/// An upper bound on the memory for one of a clip's frames or markers, or one of a frame's named rectangles.
pub(super) const ENTRY_BYTES: u64 = 64;

pub(super) struct SheetBuilder {
    format: Format,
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
    /// Clips that have a timing of their own.
    pub timed: Vec<(String, Clip<usize>)>,
}

/// A named range of frames.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Tag {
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
    if error.kind() == ErrorKind::LimitExceeded { Cause::past_limit(error) } else { Cause::corrupt(error) }
}

impl SheetBuilder {
    pub fn new(format: Format, frames: Vec<LazyFrame>) -> Self {
        Self {
            format,
            durations: vec![DEFAULT_DURATION; frames.len()],
            frames,
            repeat: Repeat::Forever,
            markers: HashMap::new(),
            tags: Vec::new(),
            lists: Vec::new(),
            timed: Vec::new(),
        }
    }

    /// The frames of an animation in one file, which are named after it.
    pub fn numbered(format: Format, file: &InputFile, count: usize, size: UVec2, source: Arc<dyn FrameSource>) -> Self {
        let name = file.name();
        let frame = |index| {
            LazyFrame::of(format!("{} {index}", split_extension(&name).0), LazyImage::new(size, source.clone(), index))
        };
        Self::new(format, (0..count).map(frame).collect())
    }

    /// Adds clips that have a timing of their own. In the clip `all`, a frame lasts as long as where it is first shown.
    pub fn add_timed(&mut self, clips: Vec<(String, Clip<usize>)>) {
        for (_, clip) in clips.iter().rev() {
            for (frame, duration) in
                clip.frames().iter().zip(clip.durations()).rev().filter(|(_, time)| !time.is_zero())
            {
                self.durations[*frame] = *duration;
            }
        }
        self.timed = clips;
    }

    /// Makes a clip of each series of frames whose names differ only in a number, unless they are in a list.
    pub fn find_series(&mut self) {
        let mut listed = vec![false; self.frames.len()];
        for &index in self.lists.iter().flat_map(|(_, frames)| frames) {
            listed[index] = true;
        }
        let names = self.frames.iter().map(|frame| frame.name.as_str()).enumerate();
        self.add_series(series::find(names.filter(|(index, _)| !listed[*index])));
    }

    pub fn add_series(&mut self, found: Vec<Series>) {
        for Series { name, members, .. } in found.into_iter().filter(|series| series.is_clip) {
            let frames: Vec<usize> = members.into_iter().map(|(_, index)| index).collect();
            let duplicates_all = name.is_empty() && frames.iter().copied().eq(0..self.frames.len());
            if frames.len() > 1 && !duplicates_all {
                self.lists.push((if name.is_empty() { "numbered".to_owned() } else { name }, frames));
            }
        }
    }

    /// Gives frames their named rectangles and their pivot. The pivot comes from the slice called `pivot`, or else
    /// from the first slice that has one. `numbers` has the number by which keys refer to each frame.
    pub fn add_slices(&mut self, job: &mut Job, mut slices: Vec<Slice>, numbers: &[usize]) -> Result<(), Cause> {
        let name_bytes: u64 = slices.iter().map(|slice| slice.name.len() as u64 + ENTRY_BYTES).sum();
        job.reserve(2 * name_bytes * self.frames.len() as u64)?;
        let mut names = UniqueNames::default();
        for Slice { name, keys } in &mut slices {
            let is_pivot_slice = name.eq_ignore_ascii_case("pivot");
            let name = names.claim(name);
            keys.sort_by_key(|key| key.frame);
            for (frame, &number) in self.frames.iter_mut().zip(numbers) {
                let current = keys[..keys.partition_point(|key| key.frame <= number)].last();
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
    pub fn finish(mut self, job: &mut Job, file: &InputFile) -> Result<LazySheet> {
        if self.frames.is_empty() {
            return Err(job.nothing_usable(file));
        }
        self.fit_tags(job, file);
        let clips = self.clips(job, file)?;
        let mut sheet = LazySheet::of(self.frames)?;
        sheet.clips = clips;
        sheet.source.format = self.format;
        sheet.source.has_canvases = matches!(self.format, Format::Aseprite | Format::AsepriteJson);
        let normals = sheet.frames.iter().map(|frame| frame.image.normal_map());
        sheet.extras.normals = normals.collect::<Option<_>>().unwrap_or_default();
        Ok(sheet)
    }

    /// Shortens the tags that pass the last frame, and leaves out those that have no frames.
    fn fit_tags(&mut self, job: &mut Job, file: &InputFile) {
        let last = self.frames.len() - 1;
        self.tags.retain_mut(|Tag { name, from, to, .. }| {
            let has_frames = *from <= last.min(*to);
            if !has_frames || *to > last {
                let fault = format!("the tag {name:?} is of frames {from} to {to}, but the frames are 0 to {last}");
                job.warn(file, format!("{fault}; it is {}", if has_frames { "shortened" } else { "left out" }));
            }
            *to = last.min(*to);
            has_frames
        });
    }

    fn reserve_clips(&self, job: &mut Job) -> Result<(), Cause> {
        // Each clip has its own copy of the markers on its frames.
        let mut marker_bytes_before = vec![0];
        for frame in 0..self.frames.len() {
            let names = self.markers.get(&frame).into_iter().flatten();
            marker_bytes_before
                .push(marker_bytes_before[frame] + names.map(|name| name.len() as u64 + ENTRY_BYTES).sum::<u64>());
        }
        job.reserve(marker_bytes_before[self.frames.len()])?;
        for Tag { from, to, .. } in &self.tags {
            job.reserve((to - from) as u64 * ENTRY_BYTES + marker_bytes_before[to + 1] - marker_bytes_before[*from])?;
        }
        Ok(())
    }

    fn clips(&mut self, job: &mut Job, file: &InputFile) -> Result<Clips<usize>> {
        let file_error = |cause| file.error(cause);
        self.reserve_clips(job).map_err(file_error)?;
        if self.durations.iter().all(Duration::is_zero) {
            job.warn(file, format!("every frame lasts 0 ms, so each is shown for {} ms", DEFAULT_DURATION.as_millis()));
            self.durations.fill(DEFAULT_DURATION);
        }
        let mut names = UniqueNames::default();
        let all = self.clip("all", (0..self.frames.len()).collect()).map_err(file_error)?;
        let mut clips = vec![(names.claim("all"), all.with_repeat(self.repeat))];
        let tags = self.tags.iter().map(|Tag { name, from, to, direction, repeat }| {
            let clip = self.clip(name, (*from..=*to).collect());
            (name, clip.map(|clip| clip.with_direction(*direction).with_repeat(*repeat)))
        });
        let lists = self.lists.iter().map(|(name, frames)| (name, self.clip(name, frames.clone())));
        let timed = self.timed.iter().map(|(name, clip)| (name, Ok(clip.clone())));
        for (name, clip) in tags.chain(lists).chain(timed) {
            if let Some(clip) = job.forgive(clip.map_err(file_error))? {
                clips.push((names.claim(name), clip));
            }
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
