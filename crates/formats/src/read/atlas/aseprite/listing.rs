//! How the frames and clips of our own export are listed in Aseprite's JSON. The writer and the reader both work it out.
//!
//! That format has one duration for each entry, and a tag is a range of entries.

use crate::anim::{Clip, Direction, Repeat};
use crate::read::builder::Tag;
use crate::sheet::MAX_FRAMES;

pub(crate) struct Listing {
    /// The frame that each entry shows. Every frame comes first, in order, and then any copies.
    pub frames: Vec<usize>,
    pub milliseconds: Vec<u64>,
    /// Each clip, with entries in place of its frames.
    pub clips: Vec<(String, Clip<usize>)>,
}

impl Listing {
    /// One entry for each frame, whose duration is that in the first clip that shows it. Versions 1 and 2 have this.
    pub fn shared(count: usize, clips: &[(impl AsRef<str>, Clip<usize>)]) -> Self {
        let mut milliseconds = vec![100; count];
        for (_, clip) in clips.iter().rev() {
            for (frame, duration) in rounded(clip) {
                milliseconds[frame] = duration;
            }
        }
        let clips = clips.iter().map(|(name, clip)| (name.as_ref().to_owned(), clip.clone())).collect();
        Self { frames: (0..count).collect(), milliseconds, clips }
    }

    /// Gives each clip a tag with its own timing. A clip gets copies of its frames if they are not a range, or if an
    /// earlier clip times them differently. Version 3 has this.
    pub fn tagged(count: usize, clips: &[(impl AsRef<str>, Clip<usize>)]) -> Self {
        let mut listing = Self::shared(count, clips);
        let Self { frames, milliseconds, clips } = &mut listing;
        let mut is_taken = vec![false; count];
        for (name, clip) in clips.iter_mut().filter(|(name, _)| name != "all") {
            let is_free = |(frame, duration): (usize, u64)| !is_taken[frame] || is_near(milliseconds[frame], duration);
            if tag_of(name, clip).is_some() && rounded(clip).all(is_free) {
                for (frame, duration) in rounded(clip) {
                    if !std::mem::replace(&mut is_taken[frame], true) {
                        milliseconds[frame] = duration;
                    }
                }
            } else if frames.len() + clip.frames().len() <= MAX_FRAMES {
                milliseconds.extend(rounded(clip).map(|(_, duration)| duration));
                *clip = clip.map(|frame| {
                    frames.push(frame);
                    frames.len() - 1
                });
            }
        }
        listing
    }

    pub fn tags(&self) -> impl Iterator<Item = Tag> {
        self.clips.iter().filter_map(|(name, clip)| tag_of(name, clip))
    }

    /// The names of the clips that another reader would not find, or would play at another pace.
    pub fn lost(&self) -> Vec<&str> {
        let is_whole = |name: &str, clip: &Clip<usize>| {
            tag_of(name, clip).is_some()
                && rounded(clip).all(|(entry, duration)| is_near(self.milliseconds[entry], duration))
        };
        let lost = self.clips.iter().filter(|(name, clip)| name != "all" && !is_whole(name, clip));
        lost.map(|(name, _)| name.as_str()).collect()
    }
}

/// Each of a clip's frames with its milliseconds. The times at which they end are rounded, so the total does not drift.
fn rounded(clip: &Clip<usize>) -> impl Iterator<Item = (usize, u64)> {
    let mut nanos = 0;
    let mut written = 0;
    clip.frames().iter().zip(clip.durations()).map(move |(&frame, duration)| {
        nanos += duration.as_nanos() as u64;
        let milliseconds = ((nanos + 500_000) / 1_000_000).saturating_sub(written).max(1);
        written += milliseconds;
        (frame, milliseconds)
    })
}

/// One duration may be rounded either way, by where it is in its clip.
fn is_near(one: u64, other: u64) -> bool {
    one.abs_diff(other) <= 1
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
