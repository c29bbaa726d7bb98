//! Describes a packed sheet in Aseprite's JSON. `meta.kineograph` adds what that format cannot hold exactly.

use std::collections::BTreeMap;

use glam::{UVec2, Vec2};
use serde_json::{Value, json};

use super::packing::Placement;
use crate::anim::{Clip, Direction, Repeat};
use crate::error::is_terminal_control;
use crate::formats::names::UniqueNames;
use crate::formats::read::{EXTENSION_VERSION, Tag, rounded_durations, tag_of};
use crate::geom::Rect;
use crate::sheet::{Frame, FrameImage};

pub(super) type NamedClip<'a> = (&'a str, Clip<usize>);

/// The text of the JSON file.
pub(super) fn describe<I: FrameImage>(
    frames: &[&Frame<I>],
    placements: &[Placement],
    clips: &[NamedClip<'_>],
    image_name: &str,
    page_size: UVec2,
    scale: u32,
) -> String {
    let milliseconds = rounded_durations(frames.len(), clips.iter().map(|(_, clip)| clip));
    let mut names = UniqueNames::default();
    let entries = frames.iter().zip(placements).zip(milliseconds).map(|((frame, &placement), duration)| {
        frame_entry(names.claim(&frame.name), frame.size() * scale, placement, duration)
    });
    let document = json!({
        "frames": entries.collect::<Vec<_>>(),
        "meta": {
            "app": "kineograph",
            "version": env!("CARGO_PKG_VERSION"),
            "image": image_name,
            "format": "RGBA8888",
            "size": {"w": page_size.x, "h": page_size.y},
            "scale": "1",
            "frameTags": clips.iter().filter_map(|(name, clip)| tag_of(name, clip)).map(tag).collect::<Vec<_>>(),
            "layers": [],
            "slices": slices(frames, scale as f32),
            "kineograph": {
                "version": EXTENSION_VERSION,
                "frames": frames.iter().map(|frame| exact_frame(frame, scale as f32)).collect::<Vec<_>>(),
                "clips": clips.iter().map(exact_clip).collect::<Vec<_>>(),
            },
        },
    });
    escape_controls(&format!("{document:#}\n"))
}

/// Escapes the control codes that JSON allows unescaped, since they would reach a terminal that prints the file.
fn escape_controls(json: &str) -> String {
    let mut text = String::with_capacity(json.len());
    for character in json.chars() {
        if character > '~' && is_terminal_control(character) {
            text += &format!("\\u{:04x}", u32::from(character));
        } else {
            text.push(character);
        }
    }
    text
}

fn frame_entry(name: String, full_size: UVec2, Placement { corner, offset, size }: Placement, duration: u64) -> Value {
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

fn direction_name(direction: Direction) -> &'static str {
    match direction {
        Direction::Forward => "forward",
        Direction::Reverse => "reverse",
        Direction::PingPong => "pingpong",
        Direction::PingPongReverse => "pingpong_reverse",
    }
}

fn tag(Tag { name, from, to, direction, repeat }: Tag) -> Value {
    let mut tag =
        json!({"name": name, "from": from, "to": to, "direction": direction_name(direction), "color": "#000000ff"});
    if let Repeat::Times(passes) = repeat {
        tag["repeat"] = passes.to_string().into();
    }
    tag
}

/// A slice for each named rectangle and one for the pivot, with a key wherever it changes.
fn slices<I: FrameImage>(frames: &[&Frame<I>], scale: f32) -> Vec<Value> {
    let rounded = |rect: Rect| {
        let (corner, size) = ((rect.min * scale).round().as_ivec2(), (rect.size() * scale).round().as_ivec2());
        json!({"x": corner.x, "y": corner.y, "w": size.x, "h": size.y})
    };
    // `visible` has a key for each frame that has the slice. On the other frames the slice is hidden.
    let slice = |name: &str, visible: BTreeMap<usize, Value>| {
        let hidden = json!({"bounds": rounded(Rect::default())});
        let (mut keys, mut current) = (Vec::new(), &hidden);
        for index in visible.keys().flat_map(|&index| [index, index + 1]).filter(|&index| index < frames.len()) {
            let key = visible.get(&index).unwrap_or(&hidden);
            if key != std::mem::replace(&mut current, key) {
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
    let rect_slices =
        named.iter().filter(|(name, _)| !is_a_center(name) && **name != "pivot").filter_map(|(name, rects)| {
            let centers = named.get(format!("{name}.center").as_str());
            let keys = rects.iter().map(|(&index, &bounds)| {
                let mut key = json!({"bounds": rounded(bounds)});
                if let Some(center) = centers.and_then(|centers| centers.get(&index)) {
                    key["center"] = rounded(Rect::at(center.min - bounds.min, center.size()));
                }
                (index, key)
            });
            slice(name, keys.collect())
        });
    let pivots = frames.iter().enumerate().filter_map(|(index, frame)| {
        let (pivot, bounds) = ((frame.pivot? * scale).round().as_ivec2(), Rect::at(Vec2::ZERO, frame.size().as_vec2()));
        Some((index, json!({"bounds": rounded(bounds), "pivot": {"x": pivot.x, "y": pivot.y}})))
    });
    rect_slices.chain(slice("pivot", pivots.collect())).collect()
}

fn exact_frame<I>(frame: &Frame<I>, scale: f32) -> Value {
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

fn exact_clip((name, clip): &NamedClip<'_>) -> Value {
    let markers = clip.markers().iter().map(|(frame, name)| json!({"frame": frame, "name": **name}));
    json!({
        "name": name,
        "frames": clip.frames(),
        "durations_ns": clip.durations().iter().map(|duration| duration.as_nanos() as u64).collect::<Vec<_>>(),
        "direction": direction_name(clip.direction()),
        "repeat": if let Repeat::Times(passes) = clip.repeat() { Some(passes.max(1)) } else { None },
        "markers": markers.collect::<Vec<_>>(),
    })
}
