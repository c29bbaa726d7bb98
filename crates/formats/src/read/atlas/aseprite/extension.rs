//! Reads `meta.kineograph`, in which our own export keeps the exact values that Aseprite's JSON cannot hold.
//!
//! The file also has rounded copies of those values, as durations, tags and slices. If a copy disagrees, someone has
//! edited it.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use glam::Vec2;

use crate::anim::{Clip, Direction, Repeat, Timing};
use crate::error::{Cause, Result};
use crate::files::InputFile;
use crate::geom::Rect;
use crate::names::UniqueNames;
use crate::read::atlas::texturepacker::point;
use crate::read::builder::{self, SheetBuilder, Slice, Tag, model_error};
use crate::read::job::Job;
use crate::read::text::Value;
use crate::sheet::{Clips, LazyFrame, LazySheet};

/// The version of `meta.kineograph`. It must change whenever an older reader would misread a newer file.
pub(crate) const EXTENSION_VERSION: u32 = 1;
/// The version for a sheet of several pages. It adds `pages`, which has the page of each frame.
pub(crate) const PAGED_EXTENSION_VERSION: u32 = 2;

pub(super) struct Exact {
    frames: Vec<ExactFrame>,
    clips: Vec<(String, Clip<usize>)>,
}

struct ExactFrame {
    name: Option<String>,
    pivot: Option<Vec2>,
    rects: Vec<(String, Rect)>,
}

/// Each frame's `duration` in milliseconds. Aseprite has one per frame, so the first clip that shows the frame decides.
pub(crate) fn rounded_durations<'a>(count: usize, clips: impl DoubleEndedIterator<Item = &'a Clip<usize>>) -> Vec<u64> {
    let mut milliseconds = vec![100; count];
    for clip in clips.rev() {
        let mut nanos = 0;
        let mut written = 0;
        for (&frame, duration) in clip.frames().iter().zip(clip.durations()) {
            nanos += duration.as_nanos() as u64;
            milliseconds[frame] = ((nanos + 500_000) / 1_000_000).saturating_sub(written).max(1);
            written += milliseconds[frame];
        }
    }
    milliseconds
}

pub(super) fn parse(json: &Value, count: usize) -> Result<Exact, Cause> {
    let frame = |json: &Value| {
        let rects = named_list(json, "rects", "area", |area| {
            Ok(Rect { min: point(area.required("min")?)?.into(), max: point(area.required("max")?)?.into() })
        })?;
        let pivot = json.optional("pivot").map(point).transpose()?.map(Vec2::from);
        Ok(ExactFrame { name: json.optional("name"), pivot, rects })
    };
    let frames: Vec<ExactFrame> = json.list("frames").iter().map(frame).collect::<Result<_, Cause>>()?;
    if frames.len() != count {
        return Err(Cause::corrupt(format!("{} frames are described, but there are {count}", frames.len())));
    }
    Ok(Exact { frames, clips: named_list(json, "clips", "clip", |json| clip(json, count))? })
}

/// Reads each item of a list; an error names the item.
fn named_list<T>(
    parent: &Value,
    key: &str,
    kind: &str,
    read: impl Fn(&Value) -> Result<T, Cause>,
) -> Result<Vec<(String, T)>, Cause> {
    let read = |item: &Value| {
        let name: String = item.required("name").map_err(|cause| cause.prefixed(format!("a {kind}: ")))?;
        let value = read(item).map_err(|cause| cause.prefixed(format!("the {kind} {name:?}: ")))?;
        Ok((name, value))
    };
    parent.list(key).iter().map(read).collect()
}

fn clip(json: &Value, count: usize) -> Result<Clip<usize>, Cause> {
    let frames = json.list("frames").iter().map(|frame| match frame.read("a frame")? {
        frame if frame < count => Ok(frame),
        frame => Err(Cause::corrupt(format!("it uses frame {frame} of {count}"))),
    });
    let frames: Vec<usize> = frames.collect::<Result<_, _>>()?;
    let durations = json.list("durations_ns").iter().map(|nanos| nanos.read("a duration").map(Duration::from_nanos));
    let plain = Clip::new(frames, Timing::PerFrame(durations.collect::<Result<_, _>>()?)).map_err(model_error)?;
    let plain = plain.with_direction(json.optional("direction").unwrap_or_default());
    let plain = plain.with_repeat(builder::repeat(json.optional("repeat").unwrap_or(0)));
    let markers = named_list(json, "markers", "marker", |marker| marker.required("frame"))?;
    plain.with_markers(markers.iter().map(|(name, index)| (*index, name.as_str()))).map_err(model_error)
}

impl Exact {
    /// The tags that the clips would have on one page.
    pub fn tags(&self) -> Vec<Tag> {
        self.clips.iter().filter_map(|(name, clip)| tag_of(name, clip)).collect()
    }

    /// Finishes the sheet. Edited durations and tags are honoured, and edited slices get a warning.
    pub fn apply(
        mut self,
        job: &mut Job,
        file: &InputFile,
        mut builder: SheetBuilder,
        tags: Vec<Tag>,
        slices: &[Slice],
    ) -> Result<LazySheet> {
        for (frame, exact) in builder.frames.iter_mut().zip(std::mem::take(&mut self.frames)) {
            frame.pivot = exact.pivot;
            frame.rects = exact.rects;
            if let Some(name) = exact.name {
                frame.name = name;
            }
        }
        for slice in slices.iter().filter(|slice| is_edited(slice, &builder.frames)) {
            job.warn(
                file,
                format!("the slice {:?} was edited, but is not read until meta.kineograph is removed", slice.name),
            );
        }
        self.retime(&builder.durations).map_err(|cause| file.error(cause))?;

        // The builder makes the clip `all`, and a clip for each edited tag, which replaces the exact clip of that name.
        let written: HashSet<Tag> = self.tags().into_iter().collect();
        let tagged: HashSet<String> = tags.iter().map(|tag| tag.name.clone()).collect();
        self.clips.retain(|(name, clip)| tagged.contains(name) || tag_of(name, clip).is_none());
        builder.tags = tags.into_iter().filter(|tag| !written.contains(tag)).collect();
        let mut sheet = builder.finish(job, file)?;
        let mut edited = std::mem::take(&mut sheet.clips.0).into_iter();
        let all = edited.next().filter(|_| self.clips.first().is_none_or(|(name, _)| name != "all"));
        let positions: HashMap<String, usize> =
            self.clips.iter().enumerate().map(|(at, (name, _))| (name.clone(), at)).collect();
        for (name, clip) in edited {
            match positions.get(&name) {
                Some(&at) => self.clips[at].1 = clip,
                None => self.clips.push((name, clip)),
            }
        }
        let mut names = UniqueNames::default();
        sheet.clips = Clips(all.into_iter().chain(self.clips).map(|(name, clip)| (names.claim(&name), clip)).collect());
        Ok(sheet)
    }

    /// Applies each frame's `duration` to every clip, if it was edited after the export.
    fn retime(&mut self, stated: &[Duration]) -> Result<(), Cause> {
        let written = rounded_durations(stated.len(), self.clips.iter().map(|(_, clip)| clip));
        let edited =
            |frame: usize| Some(stated[frame]).filter(|stated| *stated != Duration::from_millis(written[frame]));
        for (_, clip) in &mut self.clips {
            if clip.frames().iter().all(|&frame| edited(frame).is_none()) {
                continue;
            }
            let durations =
                clip.frames().iter().zip(clip.durations()).map(|(&frame, exact)| edited(frame).unwrap_or(*exact));
            *clip = clip.retimed(Timing::PerFrame(durations.collect())).map_err(model_error)?;
        }
        Ok(())
    }
}

/// The tag for a clip, if its frames are consecutive in either direction. A tag cannot express any other clip.
pub(crate) fn tag_of(name: &str, clip: &Clip<usize>) -> Option<Tag> {
    let (&first, &last) = clip.frames().first().zip(clip.frames().last())?;
    let from = first.min(last);
    let to = first.max(last);
    let frames = clip.frames().iter().copied();
    let direction = match (clip.direction(), first > last) {
        (direction, false) => direction,
        (Direction::Forward, true) => Direction::Reverse,
        (Direction::Reverse, true) => Direction::Forward,
        (Direction::PingPong, true) => Direction::PingPongReverse,
        (Direction::PingPongReverse, true) => Direction::PingPong,
    };
    let repeat = if let Repeat::Times(passes) = clip.repeat() { Repeat::Times(passes.max(1)) } else { Repeat::Forever };
    let is_range = frames.clone().eq(from..=to) || frames.rev().eq(from..=to);
    (is_range && name != "all").then(|| Tag { name: name.to_owned(), from, to, direction, repeat })
}

/// Whether a key of the slice is further from its frame's exact value than rounding explains.
fn is_edited(slice: &Slice, frames: &[LazyFrame]) -> bool {
    let is_near = |one: Vec2, other: Vec2| one.abs_diff_eq(other, 0.51);
    slice.keys.iter().filter(|key| !key.bounds.is_empty()).any(|key| match frames.get(key.frame) {
        Some(frame) if slice.name == "pivot" => {
            !frame.pivot.zip(key.pivot).is_some_and(|(exact, stated)| is_near(exact, stated))
        }
        Some(frame) => !frame.rects.iter().any(|(name, exact)| {
            *name == slice.name && is_near(exact.min, key.bounds.min) && is_near(exact.size(), key.bounds.size())
        }),
        None => true,
    })
}
