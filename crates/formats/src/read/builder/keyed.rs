//! Makes a clip of keys on a timeline, as engines store animations.
//!
//! A marker belongs to the start of a frame, so a frame is listed twice if a marker falls within it. What happens at
//! the very end of an animation that does not loop is a frame of 0 ms.

use std::time::Duration;

use super::model_error;
use crate::anim::{Clip, Repeat, Timing};
use crate::error::Cause;

/// Times are stored as rounded decimals, so two that are this close were meant to be one.
const SAME_TIME: Duration = Duration::from_micros(100);

pub struct Keyed {
    /// Each frame with the time at which it appears, in order. The first is shown from the start.
    pub frames: Vec<(Duration, usize)>,
    pub markers: Vec<(Duration, String)>,
    pub length: Duration,
    pub loops: bool,
}

/// A time in seconds from a file. A negative one is the start.
pub fn seconds(seconds: f64) -> Duration {
    Duration::from_nanos((seconds * 1e9).round() as u64)
}

impl Keyed {
    /// The same, followed by its mirror image in time. Unlike in a clip's ping-pong, both ends last twice as long.
    pub fn and_back(mut self) -> Self {
        let length = self.length.saturating_mul(2);
        self.frames.retain(|(time, _)| *time < self.length);
        self.markers.retain(|(time, _)| *time <= self.length);
        let back = self.frames.array_windows().rev().map(|[(_, frame), (end, _)]| (length - *end, *frame));
        self.frames.extend(back.collect::<Vec<_>>());
        let inner = self.markers.iter().filter(|(time, _)| !time.is_zero() && *time < self.length);
        self.markers.extend(inner.map(|(time, name)| (length - *time, name.clone())).collect::<Vec<_>>());
        Self { length, ..self }
    }

    /// A frame is listed twice if a marker falls within it, so that the marker keeps its time. What happens at the very
    /// end of a clip that does not loop is a frame of no length.
    pub fn clip(mut self) -> Result<Clip<usize>, Cause> {
        let length = self.length;
        let is_end = |time: Duration| time.abs_diff(length) <= SAME_TIME && time > SAME_TIME;
        self.markers.retain(|(time, _)| *time <= length + SAME_TIME);
        for (time, _) in self.markers.iter_mut().filter(|(time, _)| self.loops && is_end(*time)) {
            *time = Duration::ZERO;
        }
        self.markers.sort_by_key(|(time, _)| *time);
        self.frames.dedup_by_key(|(_, frame)| *frame);

        let mut starts: Vec<Duration> = self.frames.iter().map(|(time, _)| *time).collect();
        starts.extend(self.markers.iter().map(|(time, _)| *time));
        starts.push(Duration::ZERO);
        starts.retain(|time| if is_end(*time) { !self.loops } else { *time < length });
        starts.sort_unstable();
        starts.dedup_by(|later, earlier| *later - *earlier <= SAME_TIME);

        let frame_at = |time: &Duration| {
            let passed = self.frames.partition_point(|(start, _)| *start <= *time + SAME_TIME);
            self.frames.get(passed.saturating_sub(1)).map(|(_, frame)| *frame)
        };
        let within = |time: &Duration| if is_end(*time) { length } else { *time };
        let ends = starts.iter().skip(1).chain([&length]);
        let durations = starts.iter().zip(ends).map(|(start, end)| within(end).saturating_sub(within(start)));
        let index_at = |time: Duration| starts.partition_point(|start| *start <= time).saturating_sub(1);
        let markers = self.markers.iter().map(|(time, name)| (index_at(*time), name.as_str()));
        let clip = Clip::new(starts.iter().filter_map(frame_at), Timing::PerFrame(durations.collect()));
        let clip = clip.and_then(|clip| clip.with_markers(markers)).map_err(model_error)?;
        Ok(clip.with_repeat(if self.loops { Repeat::Forever } else { Repeat::ONCE }))
    }
}
