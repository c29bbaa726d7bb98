//! Writing a packed sheet, described in Aseprite's JSON.

use std::collections::{BTreeMap, HashMap};
use std::io::Write;
use std::path::Path;

use glam::{UVec2, Vec2};
use serde_json::{Value, json};

use super::Export;
use super::output::{Output, write_png};
use super::packing::{Placed, pack};
use crate::anim::{Clip, Direction, Repeat};
use crate::error::{Error, Result, is_terminal_control};
use crate::formats::names::UniqueNames;
use crate::formats::text::MAX_TEXT_BYTES;
use crate::geom::Rect;
use crate::sheet::{Frame, MAX_SIDE, Sheet, check_size};

/// That of `meta.kineograph`. It changes when an older reader would misread the new.
pub(in crate::formats) const EXTENSION_VERSION: u32 = 1;

type Named<'a> = (&'a str, Clip<usize>);

pub(super) fn write(export: &Export, sheet: &Sheet, clip: &Clip<usize>, path: &Path) -> Result<Vec<String>> {
    let picture_path = path.with_extension("png");
    export.check_free(sheet, [path, &picture_path])?;
    let (frames, clips) = select(sheet, &export.clip, clip);
    let too_large = || Error::file(path, format!("the frames do not fit on a picture of {MAX_SIDE}x{MAX_SIDE} pixels"));
    for frame in &frames {
        check_size(frame.size().saturating_mul(UVec2::splat(export.scale))).map_err(|_| too_large())?;
    }
    export.progress.report(0, 2)?;
    let (page, places) = pack(&frames, export.scale).ok_or_else(too_large)?;
    export.progress.report(1, 2)?;

    let scale = export.scale as f32;
    let milliseconds = milliseconds(frames.len(), &clips);
    let mut names = UniqueNames::default();
    let entries = frames.iter().zip(places).zip(milliseconds).map(|((frame, place), duration)| {
        frame_entry(names.claim(&frame.name), frame.size() * export.scale, place, duration)
    });
    let document = json!({
        "frames": entries.collect::<Vec<_>>(),
        "meta": {
            "app": "kineograph",
            "version": env!("CARGO_PKG_VERSION"),
            "image": picture_path.file_name().unwrap_or_default().to_string_lossy(),
            "format": "RGBA8888",
            "size": {"w": page.width(), "h": page.height()},
            "scale": "1",
            "frameTags": clips.iter().filter_map(tag).collect::<Vec<_>>(),
            "layers": [],
            "slices": slices(&frames, scale),
            "kineograph": {
                "version": EXTENSION_VERSION,
                "frames": frames.iter().map(|frame| exact_frame(frame, scale)).collect::<Vec<_>>(),
                "clips": clips.iter().map(exact_clip).collect::<Vec<_>>(),
            },
        },
    });
    let (picture, text) = (Output::create(&picture_path)?, Output::create(path)?);
    write_png(picture.writer()?, &page).map_err(|cause| picture.error(cause))?;
    let (mut writer, json) = (text.writer()?, escaped(&format!("{document:#}\n")));
    writer.write_all(json.as_bytes()).and_then(|()| writer.flush()).map_err(|cause| text.error(cause))?;
    export.progress.report(2, 2)?;
    // The picture first, so that whoever sees the text finds it.
    picture.commit().and_then(|()| text.commit())?;
    let (length, limit) = ((json.len() as u64).div_ceil(1 << 20), MAX_TEXT_BYTES >> 20);
    Ok(Vec::from_iter(
        (length > limit).then(|| format!("it is {length} MiB, and kineograph opens {limit} MiB at most")),
    ))
}

/// JSON needs only the first 32 control codes escaped, but the rest would reach a terminal that shows it.
fn escaped(json: &str) -> String {
    let mut text = String::with_capacity(json.len());
    for letter in json.chars() {
        if letter > '~' && is_terminal_control(letter) {
            text += &format!("\\u{:04x}", u32::from(letter));
        } else {
            text.push(letter);
        }
    }
    text
}

/// Everything, or just one clip with the frames that it uses.
fn select<'a>(sheet: &'a Sheet, name: &'a str, clip: &Clip<usize>) -> (Vec<&'a Frame>, Vec<Named<'a>>) {
    if name == "all" {
        return (sheet.frames.iter().collect(), sheet.clips().map(|(name, clip)| (name, clip.clone())).collect());
    }
    let (mut frames, mut places) = (Vec::new(), HashMap::new());
    let clip = clip.map(|index| {
        *places.entry(index).or_insert_with(|| {
            frames.push(&sheet.frames[index]);
            frames.len() - 1
        })
    });
    (frames, vec![(name, clip)])
}

/// Aseprite has one duration for a frame, so it is that of the first clip to show it.
fn milliseconds(count: usize, clips: &[Named<'_>]) -> Vec<u64> {
    let mut milliseconds = vec![100; count];
    for (_, clip) in clips.iter().rev() {
        let (mut nanos, mut written) = (0, 0);
        for (&frame, duration) in clip.frames().iter().zip(clip.durations()) {
            nanos += duration.as_nanos() as u64;
            milliseconds[frame] = ((nanos + 500_000) / 1_000_000).saturating_sub(written).max(1);
            written += milliseconds[frame];
        }
    }
    milliseconds
}

fn frame_entry(name: String, full_size: UVec2, Placed { corner, offset, size }: Placed, duration: u64) -> Value {
    json!({
        "filename": name,
        "frame": {"x": corner.x, "y": corner.y, "w": size.x, "h": size.y},
        "rotated": false,
        "trimmed": size != full_size,
        "spriteSourceSize": {"x": offset.x, "y": offset.y, "w": size.x, "h": size.y},
        "sourceSize": {"w": full_size.x, "h": full_size.y},
        "duration": duration,
    })
}

fn direction_name(direction: Direction, mirrored: bool) -> &'static str {
    match (direction, mirrored) {
        (Direction::Forward, false) | (Direction::Reverse, true) => "forward",
        (Direction::Reverse, false) | (Direction::Forward, true) => "reverse",
        (Direction::PingPong, false) | (Direction::PingPongReverse, true) => "pingpong",
        (Direction::PingPongReverse, false) | (Direction::PingPong, true) => "pingpong_reverse",
    }
}

/// A tag can hold a clip whose frames are neighbours, in either order.
fn tag((name, clip): &Named<'_>) -> Option<Value> {
    let (&first, &last) = clip.frames().first().zip(clip.frames().last())?;
    let (from, to, frames) = (first.min(last), first.max(last), clip.frames().iter().copied());
    let is_range = frames.clone().eq(from..=to) || frames.rev().eq(from..=to);
    let direction = direction_name(clip.direction(), first > last);
    let mut tag = json!({"name": name, "from": from, "to": to, "direction": direction, "color": "#000000ff"});
    if let Repeat::Times(passes) = clip.repeat() {
        tag["repeat"] = passes.max(1).to_string().into();
    }
    (is_range && *name != "all").then_some(tag)
}

/// A slice for each named area, and one for the pivot, with a key wherever it changes.
fn slices(frames: &[&Frame], scale: f32) -> Vec<Value> {
    let whole = |rect: Rect| {
        let (corner, size) = ((rect.min * scale).round().as_ivec2(), (rect.size() * scale).round().as_ivec2());
        json!({"x": corner.x, "y": corner.y, "w": size.x, "h": size.y})
    };
    // `shown` has a key for each frame that has the slice. It is hidden on the rest.
    let slice = |name: &str, shown: BTreeMap<usize, Value>| {
        let hidden = json!({"bounds": whole(Rect::default())});
        let (mut keys, mut held) = (Vec::new(), &hidden);
        for index in shown.keys().flat_map(|&index| [index, index + 1]).filter(|&index| index < frames.len()) {
            let key = shown.get(&index).unwrap_or(&hidden);
            if key != std::mem::replace(&mut held, key) {
                let mut key = key.clone();
                key["frame"] = index.into();
                keys.push(key);
            }
        }
        (!keys.is_empty()).then(|| json!({"name": name, "color": "#0000ffff", "keys": keys}))
    };
    let mut named: BTreeMap<&str, BTreeMap<usize, Rect>> = BTreeMap::new();
    for (index, frame) in frames.iter().enumerate() {
        for (name, rect) in &frame.rects {
            named.entry(name).or_default().entry(index).or_insert(*rect);
        }
    }
    let is_a_center = |name: &str| name.strip_suffix(".center").is_some_and(|slice| named.contains_key(slice));
    let areas = named.iter().filter(|(name, _)| !is_a_center(name) && **name != "pivot").filter_map(|(name, rects)| {
        let centers = named.get(format!("{name}.center").as_str());
        let keys = rects.iter().map(|(&index, &bounds)| {
            let mut key = json!({"bounds": whole(bounds)});
            if let Some(center) = centers.and_then(|centers| centers.get(&index)) {
                key["center"] = whole(Rect::at(center.min - bounds.min, center.size()));
            }
            (index, key)
        });
        slice(name, keys.collect())
    });
    let pivots = frames.iter().enumerate().filter_map(|(index, frame)| {
        let (pivot, bounds) = ((frame.pivot? * scale).round().as_ivec2(), Rect::at(Vec2::ZERO, frame.size().as_vec2()));
        Some((index, json!({"bounds": whole(bounds), "pivot": {"x": pivot.x, "y": pivot.y}})))
    });
    areas.chain(slice("pivot", pivots.collect())).collect()
}

fn exact_frame(frame: &Frame, scale: f32) -> Value {
    let point = |point: Vec2| json!({"x": point.x * scale, "y": point.y * scale});
    let mut details = json!({"name": frame.name});
    if let Some(pivot) = frame.pivot.filter(|pivot| pivot.is_finite()) {
        details["pivot"] = point(pivot);
    }
    if !frame.rects.is_empty() {
        let finite = frame.rects.iter().filter(|(_, rect)| rect.size().is_finite());
        let rects = finite.map(|(name, rect)| json!({"name": name, "min": point(rect.min), "max": point(rect.max)}));
        details["rects"] = rects.collect();
    }
    details
}

fn exact_clip((name, clip): &Named<'_>) -> Value {
    json!({
        "name": name,
        "frames": clip.frames(),
        "durations_ns": clip.durations().iter().map(|duration| duration.as_nanos() as u64).collect::<Vec<_>>(),
        "direction": direction_name(clip.direction(), false),
        "repeat": if let Repeat::Times(passes) = clip.repeat() { Some(passes.max(1)) } else { None },
        "markers": clip.markers().iter().map(|(frame, name)| json!({"frame": frame, "name": **name})).collect::<Vec<_>>(),
    })
}
