//! Describes a packed sheet in Aseprite's JSON. `meta.kineograph` adds what that format cannot hold exactly.
//!
//! ```json
//! {"version": 1,
//!  "frames": [{"name": "hero 0", "pivot": {"x": 8, "y": 16},
//!              "rects": [{"name": "hit", "min": {"x": 2, "y": 2}, "max": {"x": 14, "y": 16}}]}],
//!  "clips": [{"name": "all", "frames": [0], "durations_ns": [33333334], "direction": "forward", "repeat": null,
//!             "markers": [{"frame": 0, "name": "step"}]}]}
//! ```
//!
//! | Version | Says |
//! |---|---|
//! | 1 | Each frame is listed once, with the duration that it has in the clip `all` |
//! | 2 | There are several pages. `pages` gives that of each frame, from 0. Of later edits, only a `duration` is read |
//! | 3 | The durations are those of the tags, and there may be copies of frames after all the others |
//!
//! With `"align_pivots": true`, the frames line up by their pivots. Otherwise they are whole canvases, as in Aseprite.
//!
//! A tag is a range, and a frame has one duration. So a clip lists its frames again if they are not a range, or if its
//! timing differs from that of an earlier clip on the same frames. The copies share their pixels.

use std::collections::BTreeMap;

use glam::Vec2;
use serde_json::{Value, json};

use super::json::{self, rounded};
use crate::anim::{Clip, Repeat};
use crate::geom::Rect;
use crate::names::UniqueNames;
use crate::read::{EXTENSION_VERSION, Listing, PAGED_EXTENSION_VERSION, TAGGED_EXTENSION_VERSION, Tag, tag_of};
use crate::sheet::Frame;
use crate::write::frames::Placed;
use crate::write::losses::listed;
use crate::write::packed::sheet::PackedSheet;

/// The text of each page's JSON file. Its tags and slices are of that page's frames.
pub fn describe(sheet: &PackedSheet<'_>, warnings: &mut Vec<String>) -> Vec<String> {
    let list = &sheet.frames.list;
    let (version, listing) = choose_listing(sheet);
    warnings.extend(losses(sheet, &listing));
    let mut names = UniqueNames::default();
    let names: Vec<String> = listing.frames.iter().map(|&frame| names.claim(&list[frame].name)).collect();
    let placement = |entry: usize| sheet.placements[listing.frames[entry]];
    let describe_entry = |&entry: &usize| {
        let mut json = json::frame(placement(entry));
        json["filename"] = (*names[entry]).into();
        json["duration"] = listing.milliseconds[entry].into();
        json
    };
    let describe_page = |(page, entries): (usize, &Vec<usize>)| {
        let on_page =
            listing.clips.iter().filter(|(_, clip)| clip.frames().iter().all(|&entry| placement(entry).page == page));
        let position = |entry: usize| entries.partition_point(|&other| other < entry);
        let mut meta = json::meta(sheet, page);
        meta["frameTags"] = on_page.filter_map(|(name, clip)| tag_of(name, &clip.map(position))).map(tag).collect();
        meta["layers"] = json!([]);
        let page_frames: Vec<_> = entries.iter().map(|&entry| &list[listing.frames[entry]]).collect();
        meta["slices"] = slices(&page_frames).into();
        if page == 0 {
            meta["kineograph"] = extension(sheet, version);
        }
        json::text(&json!({"frames": Value::from_iter(entries.iter().map(describe_entry)), "meta": meta}))
    };
    let mut pages = sheet.frames_by_page();
    // Only a sheet of one page has copies.
    pages[0].extend(list.len()..listing.frames.len());
    pages.iter().enumerate().map(describe_page).collect()
}

/// The oldest version that holds the sheet, and its entries.
fn choose_listing(sheet: &PackedSheet<'_>) -> (u32, Listing) {
    let count = sheet.frames.list.len();
    let shared = Listing::shared(count, &sheet.frames.clips);
    if sheet.pages.len() > 1 {
        (PAGED_EXTENSION_VERSION, shared)
    } else if shared.lost().is_empty() {
        (EXTENSION_VERSION, shared)
    } else {
        (TAGGED_EXTENSION_VERSION, Listing::tagged(count, &sheet.frames.clips))
    }
}

/// A warning that some clips are whole only for kineograph.
fn losses(sheet: &PackedSheet<'_>, listing: &Listing) -> Option<String> {
    let pages = sheet.pages.len();
    if pages > 1 {
        let remedy = "TexturePacker's JSON has animations that span pages";
        return Some(format!("it takes {pages} pages, and other readers of Aseprite's JSON load only one; {remedy}"));
    }
    let lost = listing.lost();
    let names = listed(lost.iter().map(|name| format!("{name:?}")));
    (!lost.is_empty()).then(|| format!("there are too many frames to give these clips tags with their timing: {names}"))
}

fn extension(sheet: &PackedSheet<'_>, version: u32) -> Value {
    let mut extension = json!({
        "version": version,
        "frames": Value::from_iter(sheet.frames.list.iter().map(exact_frame)),
        "clips": Value::from_iter(sheet.frames.clips.iter().map(exact_clip)),
    });
    if !sheet.frames.are_aligned && sheet.frames.list.iter().any(|frame| frame.pivot.is_some()) {
        extension["align_pivots"] = true.into();
    }
    if version == PAGED_EXTENSION_VERSION {
        extension["pages"] = sheet.placements.iter().map(|placement| placement.page).collect();
    }
    extension
}

fn tag(Tag { name, from, to, direction, repeat }: Tag) -> Value {
    let mut tag = json!({"name": name, "from": from, "to": to, "direction": direction.name(), "color": "#000000ff"});
    if let Repeat::Times(passes) = repeat {
        tag["repeat"] = passes.to_string().into();
    }
    tag
}

/// A slice for each named rectangle and one for the pivot, with a key wherever it changes.
fn slices(frames: &[&Frame<Placed<'_>>]) -> Vec<Value> {
    // `visible` has a key for each frame that has the slice. On the other frames the slice is hidden.
    let slice = |name: &str, visible: BTreeMap<usize, Value>| {
        let hidden = json!({"bounds": rounded(Rect::default())});
        let mut keys = Vec::new();
        let mut current = &hidden;
        for index in visible.keys().flat_map(|&index| [index, index + 1]).filter(|&index| index < frames.len()) {
            let key = visible.get(&index).unwrap_or(&hidden);
            if key != current {
                current = key;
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
        let pivot = frame.pivot?.round().as_ivec2();
        let bounds = Rect::at(Vec2::ZERO, frame.image.size.as_vec2());
        Some((index, json!({"bounds": rounded(bounds), "pivot": {"x": pivot.x, "y": pivot.y}})))
    });
    rect_slices.chain(slice("pivot", pivots.collect())).collect()
}

fn exact_frame<I>(frame: &Frame<I>) -> Value {
    let point = |point: Vec2| json!({"x": point.x, "y": point.y});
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

fn exact_clip((name, clip): &(&str, Clip<usize>)) -> Value {
    let markers = clip.markers().iter().map(|(frame, name)| json!({"frame": frame, "name": **name}));
    json!({
        "name": name,
        "frames": clip.frames(),
        "durations_ns": clip.durations().iter().map(|duration| duration.as_nanos() as u64).collect::<Vec<_>>(),
        "direction": clip.direction().name(),
        "repeat": if let Repeat::Times(passes) = clip.repeat() { Some(passes.max(1)) } else { None },
        "markers": markers.collect::<Vec<_>>(),
    })
}
