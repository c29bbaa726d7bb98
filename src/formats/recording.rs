//! Animations that are written a frame at a time.

use std::path::Path;
use std::time::Duration;

use glam::UVec2;
use image::RgbaImage;

use super::apng::ApngWriter;
use super::gif::GifWriter;
use super::output::Output;
use crate::error::{Error, Result};

/// A GIF or APNG that loops forever. It keeps only the latest frames in memory.
pub(crate) struct Recording {
    output: Output,
    writer: Writer,
}

enum Writer {
    Gif(Box<GifWriter>),
    Apng(Box<ApngWriter>),
}

impl Recording {
    /// Begins a file of `frames` frames, in the format that the extension names.
    pub fn create(path: &Path, size: UVec2, frames: u32) -> Result<Self> {
        let output = Output::create(path)?;
        let writer = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("gif") => Writer::Gif(Box::new(GifWriter::new(&output, size)?)),
            Some("apng" | "png") => Writer::Apng(Box::new(ApngWriter::new(&output, size, frames)?)),
            _ => return Err(Error::file(path, "a recording's name must end in .gif, .apng or .png")),
        };
        Ok(Self { output, writer })
    }

    /// Adds a frame that lasts until `end`. Rounding ends, and not lengths, keeps the total true.
    pub fn push(&mut self, image: RgbaImage, end: Duration) -> Result<()> {
        match &mut self.writer {
            Writer::Gif(writer) => writer.push(image, end),
            Writer::Apng(writer) => writer.push(image, end),
        }
        .map_err(|cause| self.output.error(cause))
    }

    pub fn finish(self) -> Result<()> {
        match self.writer {
            Writer::Gif(writer) => writer.finish(),
            Writer::Apng(writer) => writer.finish(),
        }
        .map_err(|cause| self.output.error(cause))?;
        self.output.commit()
    }
}

/// The part of `image` that differs from `before`, and its corner. Pixels in it that have not
/// changed are clear, which compresses well. It is a single clear pixel if nothing has changed.
pub(super) fn difference(before: &RgbaImage, image: &RgbaImage) -> (UVec2, RgbaImage) {
    let changed = image.enumerate_pixels().zip(before.pixels()).filter(|((_, _, new), old)| new != old);
    let corners = changed.map(|((x, y, _), _)| (UVec2::new(x, y), UVec2::new(x, y)));
    let (min, max) = corners.reduce(|(min, max), (point, _)| (min.min(point), max.max(point))).unwrap_or_default();
    let patch = RgbaImage::from_fn(max.x - min.x + 1, max.y - min.y + 1, |x, y| {
        let at = (min.x + x, min.y + y);
        if image[at] == before[at] { [0; 4].into() } else { image[at] }
    });
    (min, patch)
}
