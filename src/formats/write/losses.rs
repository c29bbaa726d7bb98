//! Says what a sheet has that its format, or an engine that loads it, cannot hold.

use std::time::Duration;

use glam::UVec2;

use super::frames::Frames;
use crate::anim::{Clip, Repeat};
use crate::sheet::DEFAULT_DURATION;

/// The longest side of a texture that every phone can load.
pub(super) const PORTABLE_SIDE: u32 = 4096;
/// How many clips a warning lists.
const MAX_LISTED: usize = 3;

/// What a format holds besides pixels.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holds {
    Timing,
    Direction,
    Repeats,
    Pivots,
    /// The rectangle `center`.
    NineSlice,
}

/// A warning that lists the losses of a format, if there are any. Values that a reader would assume are not lost.
pub(super) fn warning(frames: &Frames<'_>, format: &str, holds: &[Holds]) -> Option<String> {
    let lacks = |feature| !holds.contains(&feature);
    let animated = || frames.clips.iter().filter(|(_, clip)| clip.frames().len() > 1);
    let timed = animated().filter(|(_, clip)| clip.durations().iter().any(|it| *it != DEFAULT_DURATION));
    let mut timed = Vec::from_iter(timed.filter(|_| lacks(Holds::Timing)));
    if timed.len() > 1 {
        timed.retain(|(name, _)| *name != "all");
    }
    let mut rates =
        Vec::from_iter(timed.iter().take(MAX_LISTED).map(|(name, clip)| format!("{name:?} {}", pace(clip))));
    rates.extend((timed.len() > MAX_LISTED).then(|| format!("and {} more", timed.len() - MAX_LISTED)));
    let mut rects = frames.list.iter().flat_map(|frame| &frame.rects);
    let losses = [
        (&*format!("timing ({})", rates.join(", ")), !timed.is_empty()),
        (
            "the direction",
            lacks(Holds::Direction) && animated().any(|(_, clip)| clip.direction() != Default::default()),
        ),
        ("repeat counts", lacks(Holds::Repeats) && animated().any(|(_, clip)| clip.repeat() != Repeat::Forever)),
        ("markers", frames.clips.iter().any(|(_, clip)| !clip.markers().is_empty())),
        ("pivots", lacks(Holds::Pivots) && frames.list.iter().any(|frame| frame.pivot.is_some())),
        ("named rectangles", rects.any(|(name, _)| name != "center" || lacks(Holds::NineSlice))),
    ];
    let lost = Vec::from_iter(losses.into_iter().filter(|(_, is_lost)| *is_lost).map(|(what, _)| what));
    (!lost.is_empty()).then(|| format!("{format} has no place for these, so set them in the game: {}", lost.join(", ")))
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
