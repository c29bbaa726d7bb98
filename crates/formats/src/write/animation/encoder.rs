//! Encodes an animation one frame at a time, in any of the formats. It keeps only the latest frames in memory.

use std::time::Duration;

use glam::UVec2;
use image::RgbaImage;

use super::apng::ApngWriter;
use super::gif::{GifWriter, LOOK_AHEAD_PIXELS};
use super::video::{Clock, Codec, VideoWriter};
use super::webp::WebpWriter;
use crate::anim::Repeat;
use crate::error::{Cause, Result};
use crate::read::{MAX_IGNORED_DELAY, decoded_bytes};
use crate::write::losses::listed;
use crate::write::output::OutputFile;

pub(super) const GIF_UNIT: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, PartialEq)]
pub(in crate::write) enum Container {
    Gif,
    Apng,
    WebP,
    Mp4,
    WebM,
}

impl Container {
    pub fn is_video(self) -> bool {
        matches!(self, Self::Mp4 | Self::WebM)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Gif => "a GIF",
            Self::Apng => "an APNG",
            Self::WebP => "a WebP",
            Self::Mp4 | Self::WebM => "a video",
        }
    }

    /// The most memory that encoding `count` frames of this size takes, in the copies that each encoder keeps.
    pub fn working_bytes(self, size: UVec2, count: usize) -> u64 {
        let frame = decoded_bytes(size);
        let earlier = if count > 1 { frame } else { 0 };
        match self {
            Self::Gif => 4 * frame + 2 * earlier + (frame * count as u64).min(4 * LOOK_AHEAD_PIXELS as u64),
            Self::Apng => 2 * frame + 2 * earlier,
            Self::WebP => 3 * frame + 2 * earlier,
            Self::Mp4 | Self::WebM => frame,
        }
    }
}

pub(super) struct Encoder {
    writer: Writer,
    file: OutputFile,
    /// The delays of the remaining frames, in the format's unit. A frame whose delay is 0 is dropped.
    delays: std::vec::IntoIter<u64>,
    warnings: Vec<String>,
}

enum Writer {
    Gif(Box<GifWriter>),
    Apng(Box<ApngWriter>),
    WebP(WebpWriter),
    Video(VideoWriter),
}

impl Encoder {
    /// Starts a file whose frames end at these times.
    pub fn new(
        file: OutputFile,
        container: Container,
        size: UVec2,
        ends: &[Duration],
        plays: Repeat,
        dither: bool,
    ) -> Result<Self> {
        let (clock, delays) = match container {
            Container::Gif => (None, delays(ends, GIF_UNIT)),
            Container::Apng | Container::WebP => (None, delays(ends, Duration::from_millis(1))),
            Container::Mp4 | Container::WebM => {
                let clock = Clock::fitting(ends);
                (Some(clock), clock.delays(ends))
            }
        };
        let kept: Vec<_> = delays.iter().copied().filter(|delay| *delay > 0).collect();
        let player = if clock.is_some() { "a video" } else { "a browser" };
        let numbers: Vec<_> = (1..).zip(&delays).filter(|(_, delay)| **delay == 0).map(|(number, _)| number).collect();
        let dropped = listed(numbers.iter().map(usize::to_string));
        let warning = match numbers.len() {
            0 if container == Container::Gif => rounding_warning(ends, &delays, GIF_UNIT),
            0 if clock.is_none() => rounding_warning(ends, &delays, Duration::from_millis(1)),
            0 => None,
            1 => Some(format!("1 frame is too short for {player}, and gave its time to another: number {dropped}")),
            count => Some(format!(
                "{count} frames are too short for {player}, and gave their time to others: numbers {dropped}"
            )),
        };
        let warnings = warning.into_iter().collect();
        let writer = match (container, clock) {
            (_, Some(clock)) => {
                let codec = if container == Container::Mp4 { Codec::H264 } else { Codec::Vp9 };
                VideoWriter::new(file.staged_path(), codec, size, clock, &kept).map(Writer::Video)
            }
            (Container::Gif, _) => GifWriter::new(file.create()?, size, plays, dither).map(Box::new).map(Writer::Gif),
            (Container::WebP, _) => WebpWriter::new(file.create()?, size, plays).map(Writer::WebP),
            _ => ApngWriter::new(file.create()?, size, kept.len() as u32, plays).map(Box::new).map(Writer::Apng),
        };
        Ok(Self { writer: writer.map_err(|cause| file.error(cause))?, file, delays: delays.into_iter(), warnings })
    }

    /// Adds the next frame.
    pub fn push(&mut self, image: RgbaImage) -> Result<()> {
        let Some(delay) = self.delays.next().filter(|delay| *delay > 0) else { return Ok(()) };
        let pushed: Result<(), Cause> = match &mut self.writer {
            Writer::Gif(writer) => writer.push(image, delay),
            Writer::Apng(writer) => writer.push(image, delay),
            Writer::WebP(writer) => writer.push(image, delay),
            Writer::Video(writer) => writer.push(image, delay),
        };
        pushed.map_err(|cause| self.file.error(cause))
    }

    /// Closes the file, and returns a warning for each thing that the format could not hold.
    pub fn finish(mut self) -> Result<Vec<String>> {
        match self.writer {
            Writer::Gif(writer) => writer.finish(&mut self.warnings),
            Writer::Apng(writer) => writer.finish(),
            Writer::WebP(writer) => writer.finish(),
            Writer::Video(writer) => writer.finish(&mut self.warnings),
        }
        .map_err(|cause| self.file.error(cause))?;
        Ok(self.warnings)
    }
}

/// Names the first duration that the delays miss by a millisecond or more.
fn rounding_warning(ends: &[Duration], delays: &[u64], unit: Duration) -> Option<String> {
    let starts = std::iter::once(&Duration::ZERO).chain(ends);
    let wanted = ends.iter().zip(starts).map(|(end, start)| (*end - *start).as_secs_f64() * 1000.0);
    let written = delays.iter().map(|delay| delay * unit.as_millis() as u64);
    let (wanted, written) = wanted.zip(written).find(|(wanted, written)| (wanted - *written as f64).abs() > 0.999)?;
    let unit = unit.as_millis();
    Some(format!("its timing is rounded to steps of {unit} ms, so a duration of {wanted:.0} ms becomes {written} ms"))
}

/// Each frame's delay in `unit`s. End times are rounded instead of durations, so the total does not drift. A frame so
/// short that a browser would stretch it gives its time to the next frame, or to the previous one if it is the last.
pub(super) fn delays(ends: &[Duration], unit: Duration) -> Vec<u64> {
    let in_units = |time: Duration| ((time + unit / 2).as_nanos() / unit.as_nanos()) as u64;
    let shortest = in_units(MAX_IGNORED_DELAY) + 1;
    let mut written = 0;
    let mut delays = Vec::with_capacity(ends.len());
    for end in ends {
        let elapsed = in_units(*end) - written;
        let delay = if elapsed >= shortest { elapsed } else { 0 };
        written += delay;
        delays.push(delay);
    }
    let left_over = ends.last().map_or(0, |end| in_units(*end)) - written;
    let last_kept = delays.iter().rposition(|delay| *delay > 0).unwrap_or(0);
    if let Some(delay) = delays.get_mut(last_kept) {
        *delay = (*delay + left_over).max(shortest);
    }
    delays
}
