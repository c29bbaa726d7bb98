//! Reads the JSON that Aseprite exports, and the `meta.kineograph` extension that our own export adds.

use std::time::Duration;

use glam::Vec2;

use super::page::cut;
use super::texturepacker::{parse_pages, point, rect};
use crate::anim::{Clip, Direction, Timing};
use crate::error::{Cause, Result};
use crate::formats::files::InputFile;
use crate::formats::names::UniqueNames;
use crate::formats::read::builder::{self, SheetBuilder, Slice, SliceKey, Tag, model_error};
use crate::formats::read::job::Job;
use crate::formats::read::text::Json;
use crate::geom::Rect;
use crate::sheet::{Clips, LazySheet};

/// The version of `meta.kineograph`. It must change whenever an older reader would misread a newer file.
pub(in crate::formats) const EXTENSION_VERSION: u32 = 1;

/// Whether this is Aseprite's JSON. It has TexturePacker's layout, but its frames are in playback order.
pub(super) fn recognise(root: &Json) -> bool {
    let first = match root.get("frames") {
        Some(Json::List(frames)) => frames.first(),
        Some(frames) => frames.entries().first().map(|(_, frame)| frame),
        None => return false,
    };
    let has_tags = root.get("meta").is_some_and(|meta| meta.get("frameTags").is_some());
    has_tags || (first.is_some_and(|frame| frame.get("duration").is_some()) && root.get("animations").is_none())
}

pub(super) fn read(job: &mut Job, file: &InputFile, root: Json) -> Result<LazySheet> {
    let file_error = |cause| file.error(cause);
    let mut pages = parse_pages(file, &root).map_err(file_error)?;
    let meta = root.get("meta").unwrap_or(&Json::Null);
    let mut builder = SheetBuilder::new("aseprite-json", cut(job, &mut pages)?);
    builder.durations = pages.iter().flat_map(|page| &page.regions).map(|region| region.duration).collect();
    if let Some(extension) = meta.get("kineograph") {
        let version: u32 = extension.required("version").map_err(file_error)?;
        if version == EXTENSION_VERSION {
            let mut sheet = builder.finish(job, file)?;
            read_extension(&mut sheet, extension)
                .map_err(|cause| file.error(cause.prefixed("in meta.kineograph, ")))?;
            return Ok(sheet);
        }
        job.warn(file, format!("meta.kineograph is of the unknown version {version}, so only the tags are read"));
    }
    read_meta(job, &mut builder, meta).map_err(file_error)?;
    builder.finish(job, file)
}

/// Reads each item of a list; an error names the item.
fn read_named_list<T>(
    parent: &Json,
    key: &str,
    kind: &str,
    read: impl Fn(String, &Json) -> Result<T, Cause>,
) -> Result<Vec<T>, Cause> {
    let read = |item: &Json| {
        let name: String = item.required("name").map_err(|cause| cause.prefixed(format!("a {kind}: ")))?;
        read(name.clone(), item).map_err(|cause| cause.prefixed(format!("the {kind} {name:?}: ")))
    };
    parent.list(key)?.iter().map(read).collect()
}

fn read_meta(job: &mut Job, builder: &mut SheetBuilder, meta: &Json) -> Result<(), Cause> {
    builder.tags = read_named_list(meta, "frameTags", "tag", |name, tag| {
        let (from, to) = (tag.required("from")?, tag.required("to")?);
        Ok(Tag {
            name,
            from,
            to,
            direction: direction(tag)?,
            repeat: builder::repeat(tag.optional("repeat")?.unwrap_or(0)),
        })
    })?;
    let slices = read_named_list(meta, "slices", "slice", |name, slice| {
        Ok(Slice { name, keys: slice.list("keys")?.iter().map(slice_key).collect::<Result<_, _>>()? })
    })?;
    builder.add_slices(job, slices)?;
    for layer in meta.list("layers")? {
        for cel in layer.list("cels")? {
            if let Some(text) = cel.optional::<String>("data")?.filter(|text| !text.is_empty()) {
                builder.markers.entry(cel.required("frame")?).or_default().push(text);
            }
        }
    }
    if builder.tags.is_empty() {
        builder.find_series();
    }
    Ok(())
}

fn direction(parent: &Json) -> Result<Direction, Cause> {
    let text: String = parent.optional("direction")?.unwrap_or_default();
    match text.to_ascii_lowercase().replace(['_', '-', ' '], "").as_str() {
        "" | "forward" => Ok(Direction::Forward),
        "reverse" => Ok(Direction::Reverse),
        "pingpong" => Ok(Direction::PingPong),
        "pingpongreverse" => Ok(Direction::PingPongReverse),
        _ => Err(Cause::corrupt(format!(
            "its direction is {text:?}, and not forward, reverse, pingpong or pingpong_reverse"
        ))),
    }
}

fn slice_key(key: &Json) -> Result<SliceKey, Cause> {
    Ok(SliceKey {
        frame: key.optional("frame")?.unwrap_or(0),
        bounds: rect(key.required("bounds")?)?,
        center: key.optional("center")?.map(rect).transpose()?,
        pivot: key.optional("pivot")?.map(point).transpose()?.map(Vec2::from),
    })
}

/// Restores the exact values that tags and slices cannot hold.
fn read_extension(sheet: &mut LazySheet, extension: &Json) -> Result<(), Cause> {
    let count = sheet.frames.len();
    let details = extension.list("frames")?;
    if details.len() != count {
        return Err(Cause::corrupt(format!(
            "{} frames are described, but there are {count}; remove it to use the tags",
            details.len()
        )));
    }
    for (frame, details) in sheet.frames.iter_mut().zip(details) {
        frame.name = details.optional("name")?.unwrap_or_else(|| frame.name.clone());
        frame.pivot = details.optional("pivot")?.map(point).transpose()?.map(Vec2::from);
        frame.rects = read_named_list(details, "rects", "area", |name, area| {
            Ok((name, Rect { min: point(area.required("min")?)?.into(), max: point(area.required("max")?)?.into() }))
        })?;
    }
    let mut clips = read_named_list(extension, "clips", "clip", |name, clip| Ok((name, exact_clip(clip, count)?)))?;
    if clips.first().is_none_or(|(name, _)| name != "all") {
        clips.insert(0, sheet.clips.0.swap_remove(0));
    }
    let mut names = UniqueNames::default();
    sheet.clips = Clips(clips.into_iter().map(|(name, clip)| (names.claim(&name), clip)).collect());
    Ok(())
}

fn exact_clip(clip: &Json, count: usize) -> Result<Clip<usize>, Cause> {
    let frames = clip.list("frames")?.iter().map(|frame| match frame.read("a frame")? {
        frame if frame < count => Ok(frame),
        frame => Err(Cause::corrupt(format!("it uses frame {frame} of {count}"))),
    });
    let frames: Vec<usize> = frames.collect::<Result<_, _>>()?;
    let durations = clip.list("durations_ns")?.iter().map(|nanos| nanos.read("a duration").map(Duration::from_nanos));
    let plain = Clip::new(frames, Timing::PerFrame(durations.collect::<Result<_, _>>()?));
    let repeat = builder::repeat(clip.optional("repeat")?.unwrap_or(0));
    let plain = plain.map_err(model_error)?.with_direction(direction(clip)?).with_repeat(repeat);
    let markers = read_named_list(clip, "markers", "marker", |name, marker| Ok((marker.required("frame")?, name)))?;
    plain.with_markers(markers.iter().map(|(index, name)| (*index, name.as_str()))).map_err(model_error)
}
