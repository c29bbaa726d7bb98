//! The JSON that Aseprite exports, and what our own export adds to it.

use std::time::Duration;

use glam::Vec2;

use super::cut;
use super::texturepacker::{parse_pages, point, rect};
use crate::anim::{Clip, Direction, Timing};
use crate::error::Result;
use crate::formats::draft::{self, Draft, Slice, SliceKey, Tag};
use crate::formats::export::EXTENSION_VERSION;
use crate::formats::file::File;
use crate::formats::job::Job;
use crate::formats::json::Json;
use crate::formats::names::UniqueNames;
use crate::geom::Rect;
use crate::sheet::{Clips, Sheet};

/// It has TexturePacker's layout, but its frames are in the order of time.
pub(super) fn recognise(root: &Json) -> bool {
    let first = match root.get("frames") {
        Some(Json::List(frames)) => frames.first(),
        Some(frames) => frames.entries().first().map(|(_, frame)| frame),
        None => return false,
    };
    let has_tags = root.get("meta").is_some_and(|meta| meta.get("frameTags").is_some());
    has_tags || (first.is_some_and(|frame| frame.get("duration").is_some()) && root.get("animations").is_none())
}

pub(super) fn read<'a>(job: &mut Job<'a>, file: &File<'a>, root: Json) -> Result<Sheet> {
    let blame = |cause| file.error(cause);
    let pages = parse_pages(file, &root).map_err(blame)?;
    let meta = root.get("meta").unwrap_or(&Json::Null);
    let mut draft = Draft::new("aseprite-json", cut(job, &pages)?);
    draft.durations = pages.iter().flat_map(|page| &page.regions).map(|region| region.duration).collect();
    if let Some(extension) = meta.get("kineograph") {
        let version: u32 = extension.required("version").map_err(blame)?;
        if version == EXTENSION_VERSION {
            let mut sheet = draft.finish(job, file)?;
            restore(&mut sheet, extension).map_err(|cause| file.error(format!("in meta.kineograph, {cause}")))?;
            return Ok(sheet);
        }
        job.warn(file, format!("meta.kineograph is of the unknown version {version}, so only the tags are read"));
    }
    describe(job, &mut draft, meta).map_err(blame)?;
    draft.finish(job, file)
}

/// Reads each item of a list; an error names the item.
fn each<T>(
    holder: &Json,
    key: &str,
    what: &str,
    read: impl Fn(String, &Json) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    let read = |item: &Json| {
        let name: String = item.required("name").map_err(|cause| format!("a {what}: {cause}"))?;
        read(name.clone(), item).map_err(|cause| format!("the {what} {name:?}: {cause}"))
    };
    holder.list(key)?.iter().map(read).collect()
}

fn describe(job: &mut Job<'_>, draft: &mut Draft, meta: &Json) -> Result<(), String> {
    draft.tags = each(meta, "frameTags", "tag", |name, tag| {
        let (from, to) = (tag.required("from")?, tag.required("to")?);
        Ok(Tag {
            name,
            from,
            to,
            direction: direction(tag)?,
            repeat: draft::repeat(tag.optional("repeat")?.unwrap_or(0)),
        })
    })?;
    let slices = each(meta, "slices", "slice", |name, slice| {
        Ok(Slice { name, keys: slice.list("keys")?.iter().map(slice_key).collect::<Result<_, _>>()? })
    })?;
    draft.add_slices(job, slices)?;
    for layer in meta.list("layers")? {
        for cel in layer.list("cels")? {
            if let Some(text) = cel.optional::<String>("data")?.filter(|text| !text.is_empty()) {
                draft.markers.entry(cel.required("frame")?).or_default().push(text);
            }
        }
    }
    if draft.tags.is_empty() {
        draft.find_series();
    }
    Ok(())
}

fn direction(holder: &Json) -> Result<Direction, String> {
    let text: String = holder.optional("direction")?.unwrap_or_default();
    match text.to_ascii_lowercase().replace(['_', '-', ' '], "").as_str() {
        "" | "forward" => Ok(Direction::Forward),
        "reverse" => Ok(Direction::Reverse),
        "pingpong" => Ok(Direction::PingPong),
        "pingpongreverse" => Ok(Direction::PingPongReverse),
        _ => Err(format!("its direction is {text:?}, and not forward, reverse, pingpong or pingpong_reverse")),
    }
}

fn slice_key(key: &Json) -> Result<SliceKey, String> {
    Ok(SliceKey {
        frame: key.optional("frame")?.unwrap_or(0),
        bounds: rect(key.required("bounds")?)?,
        center: key.optional("center")?.map(rect).transpose()?,
        pivot: key.optional("pivot")?.map(point).transpose()?.map(Vec2::from),
    })
}

/// Puts back what tags and slices cannot hold exactly.
fn restore(sheet: &mut Sheet, extension: &Json) -> Result<(), String> {
    let count = sheet.frames.len();
    let details = extension.list("frames")?;
    if details.len() != count {
        return Err(format!(
            "{} frames are described, but there are {count}; remove it to use the tags",
            details.len()
        ));
    }
    for (frame, details) in sheet.frames.iter_mut().zip(details) {
        frame.name = details.optional("name")?.unwrap_or_else(|| frame.name.clone());
        frame.pivot = details.optional("pivot")?.map(point).transpose()?.map(Vec2::from);
        frame.rects = each(details, "rects", "area", |name, area| {
            Ok((name, Rect { min: point(area.required("min")?)?.into(), max: point(area.required("max")?)?.into() }))
        })?;
    }
    let mut clips = each(extension, "clips", "clip", |name, clip| Ok((name, exact_clip(clip, count)?)))?;
    if clips.first().is_none_or(|(name, _)| name != "all") {
        clips.insert(0, sheet.clips.0.swap_remove(0));
    }
    let mut names = UniqueNames::default();
    sheet.clips = Clips(clips.into_iter().map(|(name, clip)| (names.claim(&name), clip)).collect());
    Ok(())
}

fn exact_clip(clip: &Json, count: usize) -> Result<Clip<usize>, String> {
    let frames = clip.list("frames")?.iter().map(|frame| match frame.read("a frame")? {
        frame if frame < count => Ok(frame),
        frame => Err(format!("it uses frame {frame} of {count}")),
    });
    let frames: Vec<usize> = frames.collect::<Result<_, _>>()?;
    let durations = clip.list("durations_ns")?.iter().map(|nanos| nanos.read("a duration").map(Duration::from_nanos));
    let plain = Clip::new(frames, Timing::PerFrame(durations.collect::<Result<_, _>>()?));
    let repeat = draft::repeat(clip.optional("repeat")?.unwrap_or(0));
    let plain = plain.map_err(|cause| cause.to_string())?.with_direction(direction(clip)?).with_repeat(repeat);
    let markers = each(clip, "markers", "marker", |name, marker| Ok((marker.required("frame")?, name)))?;
    plain.with_markers(markers.iter().map(|(index, name)| (*index, name.as_str()))).map_err(|cause| cause.to_string())
}
