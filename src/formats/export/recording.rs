//! Animations that are written a frame at a time.

use std::path::Path;
use std::time::Duration;

use glam::UVec2;
use image::RgbaImage;

use super::apng::ApngWriter;
use super::gif::GifWriter;
use super::output::Output;
use super::packing::bounds;
use crate::anim::Repeat;
use crate::error::{Error, Result};
use crate::formats::animation::IGNORED_DELAY;

/// A GIF or APNG. It keeps only the latest frames in memory.
pub(crate) struct Recording {
    output: Output,
    writer: Writer,
    /// Those of the frames to come, in the format's unit. One of 0 is left out.
    delays: std::vec::IntoIter<u64>,
    warnings: Vec<String>,
}

enum Writer {
    Gif(Box<GifWriter>),
    Apng(Box<ApngWriter>),
}

impl Recording {
    /// Begins a file whose frames end at these times, in the format that the extension names.
    pub fn create(path: &Path, size: UVec2, ends: &[Duration], plays: Repeat) -> Result<Self> {
        let is_gif = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("gif") => true,
            Some("apng" | "png") => false,
            _ => return Err(Error::file(path, "a recording's name must end in .gif, .apng or .png")),
        };
        let delays = delays(ends, Duration::from_millis(if is_gif { 10 } else { 1 }));
        let kept = delays.iter().filter(|delay| **delay > 0).count();
        let warnings = (kept < ends.len()).then(|| {
            format!("{} frames are too short for a browser, and gave their time to others", ends.len() - kept)
        });
        let output = Output::create(path)?;
        let writer = if is_gif {
            Writer::Gif(Box::new(GifWriter::new(&output, size, plays)?))
        } else {
            Writer::Apng(Box::new(ApngWriter::new(&output, size, kept as u32, plays)?))
        };
        Ok(Self { output, writer, delays: delays.into_iter(), warnings: warnings.into_iter().collect() })
    }

    /// Adds the next frame.
    pub fn push(&mut self, image: RgbaImage) -> Result<()> {
        let Some(delay) = self.delays.next().filter(|delay| *delay > 0) else { return Ok(()) };
        match &mut self.writer {
            Writer::Gif(writer) => writer.push(image, delay),
            Writer::Apng(writer) => writer.push(image, delay),
        }
        .map_err(|cause| self.output.error(cause))
    }

    /// Returns a line about each thing that the format could not hold.
    pub fn finish(mut self) -> Result<Vec<String>> {
        match self.writer {
            Writer::Gif(writer) => writer.finish(&mut self.warnings),
            Writer::Apng(writer) => writer.finish(),
        }
        .map_err(|cause| self.output.error(cause))?;
        self.output.commit().map(|()| self.warnings)
    }
}

/// Rounding ends, and not lengths, keeps the total true. A frame so short that a browser would
/// stretch it gives its time to the next or, if it is the last, to the one before.
fn delays(ends: &[Duration], unit: Duration) -> Vec<u64> {
    let in_units = |time: Duration| ((time + unit / 2).as_nanos() / unit.as_nanos()) as u64;
    let shortest = in_units(IGNORED_DELAY) + 1;
    let mut written = 0;
    let delay = |end: &Duration| {
        let delay = Some(in_units(*end) - written).filter(|delay| *delay >= shortest).unwrap_or(0);
        written += delay;
        delay
    };
    let mut delays: Vec<u64> = ends.iter().map(delay).collect();
    let left_over = ends.last().map_or(0, |end| in_units(*end)) - written;
    let last_kept = delays.iter().rposition(|delay| *delay > 0).unwrap_or(0);
    if let Some(delay) = delays.get_mut(last_kept) {
        *delay = (*delay + left_over).max(shortest);
    }
    delays
}

/// The part of `image` that differs from `before`, and its corner. Pixels in it that have not
/// changed are clear, which compresses well. It is a single clear pixel if nothing has changed.
pub(super) fn difference(before: &RgbaImage, image: &RgbaImage) -> (UVec2, RgbaImage) {
    let changed = image.enumerate_pixels().zip(before.pixels()).filter(|((_, _, new), old)| new != old);
    let (min, max) = bounds(changed.map(|((x, y, _), _)| (x, y)));
    let patch = RgbaImage::from_fn(max.x - min.x + 1, max.y - min.y + 1, |x, y| {
        let at = (min.x + x, min.y + y);
        if image[at] == before[at] { [0; 4].into() } else { image[at] }
    });
    (min, patch)
}
