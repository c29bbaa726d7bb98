//! Says what a sheet has that its format, or an engine that loads it, cannot hold.

use std::collections::BTreeSet;
use std::time::Duration;

use glam::UVec2;

use super::frames::{Frames, nine_slice};
use crate::anim::{Clip, Direction, Repeat};
use crate::sheet::{DEFAULT_DURATION, Sheet};

/// The longest side of a texture that every phone can load.
pub(super) const PORTABLE_SIDE: u32 = 4096;
/// How many names a warning lists.
const MAX_LISTED: usize = 12;

/// What a format holds besides pixels.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holds {
    Timing,
    Direction,
    Repeats,
    Pivots,
    NineSlice,
    NormalMap,
}

/// Warnings of the losses of a format, if there are any. Values that a reader would assume are not lost.
pub(super) fn of_format(frames: &Frames<'_>, format: &str, holds: &[Holds]) -> Vec<String> {
    let lacks = |feature| !holds.contains(&feature);
    // Playback settings do not matter for a single picture.
    let is_animation = |(name, clip): &&(&str, Clip<usize>)| clip.frames().len() > 1 || *name != "all";
    let animations = || frames.clips.iter().filter(is_animation);
    let mut lost = Vec::new();
    let is_timed = |(_, clip): &&(&str, Clip<usize>)| clip.durations().iter().any(|time| *time != DEFAULT_DURATION);
    let mut timed: Vec<_> = animations().filter(is_timed).collect();
    if timed.len() > 1 {
        timed.retain(|(name, _)| *name != "all");
    }
    if lacks(Holds::Timing) && !timed.is_empty() {
        lost.push(format!("timing ({})", listed(timed.iter().map(|(name, clip)| format!("{name:?} {}", pace(clip))))));
    }
    if lacks(Holds::Direction) && animations().any(|(_, clip)| clip.direction() != Direction::Forward) {
        lost.push("the direction".to_owned());
    }
    if lacks(Holds::Repeats) && animations().any(|(_, clip)| clip.repeat() != Repeat::Forever) {
        lost.push("repeat counts".to_owned());
    }
    let markers = frames.clips.iter().flat_map(|(_, clip)| clip.markers()).map(|(_, name)| &**name);
    lost.extend(named("markers", markers));
    if lacks(Holds::Pivots) && frames.list.iter().any(|frame| frame.pivot.is_some()) {
        lost.push("pivots".to_owned());
    }
    let mut rects = Vec::new();
    for frame in &frames.list {
        let kept = nine_slice(frame).filter(|_| !lacks(Holds::NineSlice)).map(|(name, _)| name);
        let is_kept = |name: &str| kept.is_some_and(|kept| kept == name || kept.strip_suffix(".center") == Some(name));
        // Aseprite's slice `pivot` only marks the pivot.
        let is_pivot = |name: &str| name == "pivot" && frame.pivot.is_some();
        rects.extend(frame.rects.iter().map(|(name, _)| &**name).filter(|name| !is_kept(name) && !is_pivot(name)));
    }
    lost.extend(named("hit boxes and other rectangles", rects.into_iter()));
    if lacks(Holds::NormalMap) && frames.has_normals() {
        lost.push("the normal map".to_owned());
    }
    let mut warnings = Vec::new();
    if !lost.is_empty() {
        warnings.push(format!("{format} has no place for these, so they are left out: {}", lost.join(", ")));
    }
    if !frames.joined_clips.is_empty() {
        let names = listed(frames.joined_clips.iter().map(|name| format!("{name:?}")));
        warnings.push(format!(
            "{format} holds one clip, so it has all the frames in a row and not the clips {names}; choose one, or write each"
        ));
    }
    warnings
}

/// A warning of what a sheet has besides frames and clips, which no format holds.
pub(super) fn of_structure<I>(sheet: &Sheet<I>, is_packed: bool) -> Option<String> {
    // An animation is meant to show whole frames, but a game would look for the parts in a packed sheet.
    if is_packed && sheet.parts().next().is_some() {
        return Some("only the whole frames are written, and not their parts".to_owned());
    }
    if sheet.extras.map.is_some() {
        return Some("only the map's tiles are written, and not the map".to_owned());
    }
    (!sheet.extras.skeletons.is_empty())
        .then(|| "only the skeleton's parts are written, and not its animations".to_owned())
}

/// The kind of thing that is lost and their names, if there are any.
fn named<'a>(kind: &str, names: impl Iterator<Item = &'a str>) -> Option<String> {
    let names: BTreeSet<_> = names.collect();
    (!names.is_empty()).then(|| format!("{kind} ({})", listed(names.iter().map(|name| format!("{name:?}")))))
}

pub(super) fn listed(items: impl ExactSizeIterator<Item = String>) -> String {
    let count = items.len();
    let mut listed: Vec<_> = items.take(MAX_LISTED).collect();
    if count > MAX_LISTED {
        listed.push(format!("and {} more", count - MAX_LISTED));
    }
    listed.join(", ")
}

/// The duration of each frame, if they differ by no more than rounding.
pub(super) fn even_duration(durations: &[Duration]) -> Option<f64> {
    let spread = durations.iter().max()?.abs_diff(*durations.iter().min()?);
    (spread.as_nanos() <= 1).then(|| durations.iter().sum::<Duration>().as_secs_f64() / durations.len() as f64)
}

fn pace(clip: &Clip<usize>) -> String {
    let rate = |seconds: f64| format!("plays at {} fps", (100.0 / seconds).round() / 100.0);
    even_duration(clip.durations()).map_or_else(|| "has frames of different lengths".to_owned(), rate)
}

/// A warning of an image that some devices cannot load.
pub(super) fn large_image(size: UVec2) -> Option<String> {
    let UVec2 { x, y } = size;
    (size.max_element() > PORTABLE_SIDE)
        .then(|| format!("an image is {x}x{y}, and some phones load no texture with a side over {PORTABLE_SIDE}"))
}
