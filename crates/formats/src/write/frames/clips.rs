//! Cuts, renumbers and unrolls clips, and makes clips of the frames that have none.

use std::collections::HashMap;
use std::ops::Range;
use std::time::Duration;

use crate::anim::{Clip, Direction, Player, Repeat, Timing};
use crate::error::{Cause, Result};
use crate::names::{UniqueNames, split_extension};
use crate::sheet::{DEFAULT_DURATION, Frame, MAX_FRAMES};

/// The frames that no named clip shows, for formats in which a frame exists only in an animation.
#[derive(Default)]
pub struct Unclaimed {
    /// A clip for each frame that is in no series, such as `idle` beside `walk0` and `walk1`. It has the frame's name.
    pub singles: Vec<(String, Clip<usize>)>,
    /// The others, in one clip. It is `all` itself if that is the sheet's only animation.
    pub rest: Option<Clip<usize>>,
}

impl Unclaimed {
    pub fn find<'a, I>(frames: &[Frame<I>], clips: impl Iterator<Item = (&'a str, &'a Clip<usize>)>) -> Result<Self> {
        let mut names = UniqueNames::default();
        let mut is_claimed = vec![false; frames.len()];
        let mut durations = vec![DEFAULT_DURATION; frames.len()];
        let mut all = None;
        let mut has_named_clips = false;
        for (name, clip) in clips {
            names.claim(name);
            for (&frame, &duration) in clip.frames().iter().zip(clip.durations()) {
                if name == "all" {
                    durations[frame] = duration;
                } else {
                    is_claimed[frame] = true;
                }
            }
            if all.is_none() && name == "all" {
                all = Some(clip);
            }
            has_named_clips |= name != "all";
        }
        let in_series = in_series(frames);
        if let Some(all) = all.filter(|_| !has_named_clips)
            && (frames.len() == 1 || !in_series.contains(&false) || !is_plain_list(all))
        {
            return Ok(Self { singles: Vec::new(), rest: Some(all.clone()) });
        }
        let clip = |frames: &[usize]| {
            let timing = Timing::PerFrame(frames.iter().map(|&frame| durations[frame]).collect());
            // A frame that `all` skips would make a clip of no length.
            let frames = || frames.iter().copied();
            Clip::new(frames(), timing).or_else(|_| Clip::new(frames(), Timing::Each(DEFAULT_DURATION)))
        };
        let mut unclaimed = Self::default();
        let mut rest = Vec::new();
        for frame in (0..frames.len()).filter(|&frame| !is_claimed[frame]) {
            if in_series[frame] {
                rest.push(frame);
            } else {
                unclaimed.singles.push((names.claim(split_extension(&frames[frame].name).0), clip(&[frame])?));
            }
        }
        if !rest.is_empty() {
            unclaimed.rest = Some(clip(&rest)?);
        }
        Ok(unclaimed)
    }
}

/// For each frame, whether another has the same name but for its digits.
fn in_series<I>(frames: &[Frame<I>]) -> Vec<bool> {
    let key = |frame: &Frame<I>| split_extension(&frame.name).0.replace(|digit: char| digit.is_ascii_digit(), "");
    let keys: Vec<_> = frames.iter().map(key).collect();
    let mut counts = HashMap::<&str, usize>::new();
    for key in &keys {
        *counts.entry(key).or_default() += 1;
    }
    keys.iter().map(|key| counts[key.as_str()] > 1).collect()
}

/// Whether nothing says that the clip is meant as an animation.
fn is_plain_list(clip: &Clip<usize>) -> bool {
    clip.durations().iter().all(|duration| *duration == DEFAULT_DURATION)
        && clip.direction() == Direction::Forward
        && clip.repeat() == Repeat::Forever
        && clip.markers().is_empty()
}

pub(super) fn part_of(clip: &Clip<usize>, name: &str, range: Range<usize>) -> Result<Clip<usize>, Cause> {
    let count = clip.frames().len();
    if range.start >= count.min(range.end) {
        let frames = if count == 1 { "frame" } else { "frames" };
        return Err(Cause::invalid_input(format!("the clip {name:?} has {count} {frames}, and none is in the range")));
    }
    let range = range.start..range.end.min(count);
    let markers = clip.markers().iter().filter(|(index, _)| range.contains(index));
    let part =
        Clip::new(clip.frames()[range.clone()].to_vec(), Timing::PerFrame(clip.durations()[range.clone()].to_vec()));
    let part = part.and_then(|part| part.with_markers(markers.map(|(index, name)| (index - range.start, &**name))));
    Ok(part.map_err(Cause::invalid_input)?.with_direction(clip.direction()).with_repeat(clip.repeat()))
}

/// The frames that a clip uses, and the clip of indices into those.
pub(super) fn renumbered(clip: &Clip<usize>) -> (Vec<usize>, Clip<usize>) {
    let mut frames = Vec::new();
    let mut new_indices = HashMap::new();
    let clip = clip.map(|index| {
        *new_indices.entry(index).or_insert_with(|| {
            frames.push(index);
            frames.len() - 1
        })
    });
    (frames, clip)
}

/// A clip with its direction applied, for formats that play only forwards.
pub struct Unrolled {
    pub frames: Vec<usize>,
    pub durations: Vec<Duration>,
    pub plays: Repeat,
}

impl Unrolled {
    /// One cycle of the clip. If it ends, and the format has no repeat count or the clip is a ping-pong that stops
    /// partway through a cycle, all of it is written out and plays once.
    pub fn new(clip: &Clip<usize>, has_repeat_count: bool) -> Result<Self, Cause> {
        let cycle = clip.clone().with_repeat(Repeat::Forever).length();
        let (length, plays) = match clip.length().as_nanos() {
            _ if clip.repeat() == Repeat::Forever => (cycle, Repeat::Forever),
            total if has_repeat_count && total % cycle.as_nanos() == 0 => {
                (cycle, Repeat::Times((total / cycle.as_nanos()) as u32))
            }
            _ => (clip.length(), Repeat::ONCE),
        };
        let mut player = Player::new(clip.clone());
        let mut frames = Vec::new();
        let mut durations = Vec::new();
        let mut time = Duration::ZERO;
        while time < length {
            if frames.len() == MAX_FRAMES {
                return Err(Cause::past_limit(format!("it would have over {MAX_FRAMES} frames, which is the limit")));
            }
            player.seek(time);
            time += clip.durations()[player.index()];
            frames.push(player.frame());
            durations.push(clip.durations()[player.index()]);
        }
        Ok(Self { frames, durations, plays })
    }
}

/// Unrolls the clips of one sheet, whose frames count together against the limit.
pub fn unroll_each(clips: Vec<(String, Clip<usize>)>) -> Result<Vec<(String, Unrolled)>, Cause> {
    let mut unrolled = Vec::new();
    let mut total = 0;
    for (name, clip) in clips {
        let clip = Unrolled::new(&clip, false)?;
        total += clip.frames.len();
        if total > MAX_FRAMES {
            return Err(Cause::past_limit(format!(
                "its clips would list over {MAX_FRAMES} frames, which is the limit"
            )));
        }
        unrolled.push((name, clip));
    }
    Ok(unrolled)
}
