//! Reads `meta.kineograph`, in which our own export keeps the exact values that Aseprite's JSON cannot hold.
//!
//! The file also has rounded copies of those values, as durations, tags and slices. If a copy disagrees, someone has
//! edited it.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use glam::Vec2;

use super::listing::{Listing, tag_of};
use crate::anim::{Clip, Timing};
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
/// The version for a sheet of one page whose entries are those of [`Listing::tagged`].
pub(crate) const TAGGED_EXTENSION_VERSION: u32 = 3;

pub(super) struct Exact {
    frames: Vec<ExactFrame>,
    clips: Vec<(String, Clip<usize>)>,
    /// What the export wrote for them.
    listing: Listing,
    aligns_pivots: bool,
}

struct ExactFrame {
    name: Option<String>,
    pivot: Option<Vec2>,
    rects: Vec<(String, Rect)>,
}

pub(super) fn parse(json: &Value, version: u32, entries: usize) -> Result<Exact, Cause> {
    let frame = |json: &Value| {
        let rects = named_list(json, "rects", "area", |area| {
            Ok(Rect { min: point(area.required("min")?)?.into(), max: point(area.required("max")?)?.into() })
        })?;
        let pivot = json.optional("pivot").map(point).transpose()?.map(Vec2::from);
        Ok(ExactFrame { name: json.optional("name"), pivot, rects })
    };
    let frames: Vec<ExactFrame> = json.list("frames").iter().map(frame).collect::<Result<_, Cause>>()?;
    let count = frames.len();
    let miscounted = |listed| Cause::corrupt(format!("{listed} frames are described, but there are {entries}"));
    let is_tagged = version == TAGGED_EXTENSION_VERSION;
    if count > entries || (count < entries && !is_tagged) {
        return Err(miscounted(count));
    }
    let clips = named_list(json, "clips", "clip", |json| clip(json, count))?;
    let listing = if is_tagged { Listing::tagged(count, &clips) } else { Listing::shared(count, &clips) };
    if listing.frames.len() != entries {
        return Err(miscounted(listing.frames.len()));
    }
    Ok(Exact { frames, clips, listing, aligns_pivots: json.optional("align_pivots") == Some(true) })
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
        self.listing.tags().collect()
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
        let count = self.frames.len();
        builder.frames.truncate(count);
        for (frame, exact) in builder.frames.iter_mut().zip(std::mem::take(&mut self.frames)) {
            frame.pivot = exact.pivot;
            frame.rects = exact.rects;
            if let Some(name) = exact.name {
                frame.name = name;
            }
        }
        for slice in slices.iter().filter(|slice| is_edited(slice, &builder.frames, &self.listing)) {
            job.warn(
                file,
                format!("the slice {:?} was edited, but is not read until meta.kineograph is removed", slice.name),
            );
        }
        self.retime(&builder.durations).map_err(|cause| file.error(cause))?;

        // The builder makes the clip `all`, and a clip for each edited tag, which replaces the exact clip of that name.
        let written: HashSet<Tag> = self.tags().into_iter().collect();
        let tagged: HashSet<String> = tags.iter().map(|tag| tag.name.clone()).collect();
        let mut is_kept =
            self.listing.clips.iter().map(|(name, clip)| tagged.contains(name) || tag_of(name, clip).is_none());
        self.clips.retain(|_| is_kept.next() == Some(true));
        // The builder knows nothing of copies, so the tags that reach them are made here.
        let reaches_copies = |tag: &Tag| tag.from <= tag.to && (count..self.listing.frames.len()).contains(&tag.to);
        let (of_copies, of_frames): (Vec<Tag>, Vec<Tag>) =
            tags.into_iter().filter(|tag| !written.contains(tag)).partition(reaches_copies);
        let of_copies = of_copies.into_iter().map(|tag| self.clip_of(job, tag, &builder.durations));
        let of_copies: Vec<_> = of_copies.collect::<Result<_, Cause>>().map_err(|cause| file.error(cause))?;
        builder.tags = of_frames;
        builder.durations.truncate(count);
        let mut sheet = builder.finish(job, file)?;
        sheet.source.has_canvases = !self.aligns_pivots;
        let mut edited = std::mem::take(&mut sheet.clips.0).into_iter();
        let all = edited.next().filter(|_| self.clips.first().is_none_or(|(name, _)| name != "all"));
        let positions: HashMap<String, usize> =
            self.clips.iter().enumerate().map(|(at, (name, _))| (name.clone(), at)).collect();
        for (name, clip) in edited.chain(of_copies) {
            match positions.get(&name) {
                Some(&at) => self.clips[at].1 = clip,
                None => self.clips.push((name, clip)),
            }
        }
        let mut names = UniqueNames::default();
        sheet.clips = Clips(all.into_iter().chain(self.clips).map(|(name, clip)| (names.claim(&name), clip)).collect());
        Ok(sheet)
    }

    fn clip_of(&self, job: &mut Job, tag: Tag, stated: &[Duration]) -> Result<(String, Clip<usize>), Cause> {
        let entries = tag.from..=tag.to;
        job.reserve(entries.clone().count() as u64 * builder::ENTRY_BYTES)?;
        let timing = Timing::PerFrame(stated[entries.clone()].to_vec());
        let clip = Clip::new(self.listing.frames[entries].iter().copied(), timing).map_err(model_error)?;
        Ok((tag.name, clip.with_direction(tag.direction).with_repeat(tag.repeat)))
    }

    /// Applies an entry's `duration` to every clip that has the entry, if it was edited after the export.
    fn retime(&mut self, stated: &[Duration]) -> Result<(), Cause> {
        let written = &self.listing.milliseconds;
        let edited =
            |entry: usize| Some(stated[entry]).filter(|stated| *stated != Duration::from_millis(written[entry]));
        for ((_, clip), (_, listed)) in self.clips.iter_mut().zip(&self.listing.clips) {
            if listed.frames().iter().all(|&entry| edited(entry).is_none()) {
                continue;
            }
            let durations =
                listed.frames().iter().zip(clip.durations()).map(|(&entry, exact)| edited(entry).unwrap_or(*exact));
            *clip = clip.retimed(Timing::PerFrame(durations.collect())).map_err(model_error)?;
        }
        Ok(())
    }
}

/// Whether a key of the slice is further from its frame's exact value than rounding explains.
fn is_edited(slice: &Slice, frames: &[LazyFrame], listing: &Listing) -> bool {
    let frame_of = |entry: usize| frames.get(*listing.frames.get(entry)?);
    let is_near = |one: Vec2, other: Vec2| one.abs_diff_eq(other, 0.51);
    slice.keys.iter().filter(|key| !key.bounds.is_empty()).any(|key| match frame_of(key.frame) {
        Some(frame) if slice.name == "pivot" => {
            !frame.pivot.zip(key.pivot).is_some_and(|(exact, stated)| is_near(exact, stated))
        }
        Some(frame) => !frame.rects.iter().any(|(name, exact)| {
            *name == slice.name && is_near(exact.min, key.bounds.min) && is_near(exact.size(), key.bounds.size())
        }),
        None => true,
    })
}
