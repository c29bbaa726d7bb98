//! Writes an animation one frame at a time.

use std::path::Path;
use std::time::Duration;

use glam::UVec2;
use image::RgbaImage;

use super::apng::ApngWriter;
use super::gif::GifWriter;
use crate::anim::Repeat;
use crate::error::{Cause, Error, Result};
use crate::formats::read::MAX_IGNORED_DELAY;
use crate::formats::write::transaction::{Existing, StagedFile, Transaction};

/// A GIF or APNG that is being written. It keeps only the latest frames in memory.
pub(crate) struct Recording {
    /// Declared before the transaction, so that the file is closed before its folder is deleted.
    writer: Writer,
    file: StagedFile,
    transaction: Transaction,
    /// The delays of the remaining frames, in the format's unit. A frame whose delay is 0 is dropped.
    delays: std::vec::IntoIter<u64>,
    warnings: Vec<String>,
}

enum Writer {
    Gif(Box<GifWriter>),
    Apng(Box<ApngWriter>),
}

impl Recording {
    /// Starts a file whose frames end at these times, in the format that the extension names. It replaces any
    /// existing file when it is finished.
    pub fn create(path: &Path, size: UVec2, ends: &[Duration], plays: Repeat) -> Result<Self> {
        Self::create_with(Existing::Replace, path, size, ends, plays)
    }

    pub(super) fn create_with(
        existing: Existing,
        path: &Path,
        size: UVec2,
        ends: &[Duration],
        plays: Repeat,
    ) -> Result<Self> {
        let is_gif = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("gif") => true,
            Some("apng" | "png") => false,
            _ => {
                let cause = Cause::invalid_input("a recording's name must end in .gif, .apng or .png");
                return Err(Error::in_file(path, cause));
            }
        };
        let delays = delays(ends, Duration::from_millis(if is_gif { 10 } else { 1 }));
        let kept = delays.iter().filter(|delay| **delay > 0).count();
        let warnings = (kept < ends.len()).then(|| {
            format!("{} frames are too short for a browser, and gave their time to others", ends.len() - kept)
        });
        let mut transaction = Transaction::new(existing);
        let file = transaction.add_file(path)?;
        let writer = if is_gif {
            GifWriter::new(file.create()?, size, plays).map(|writer| Writer::Gif(Box::new(writer)))
        } else {
            ApngWriter::new(file.create()?, size, kept as u32, plays).map(|writer| Writer::Apng(Box::new(writer)))
        };
        let writer = writer.map_err(|cause| file.error(cause))?;
        Ok(Self { writer, file, transaction, delays: delays.into_iter(), warnings: warnings.into_iter().collect() })
    }

    /// Adds the next frame.
    pub fn push(&mut self, image: RgbaImage) -> Result<()> {
        let Some(delay) = self.delays.next().filter(|delay| *delay > 0) else { return Ok(()) };
        match &mut self.writer {
            Writer::Gif(writer) => writer.push(image, delay),
            Writer::Apng(writer) => writer.push(image, delay),
        }
        .map_err(|cause| self.file.error(cause))
    }

    /// Commits the file, and returns a warning for each thing that the format could not hold.
    pub fn finish(self) -> Result<Vec<String>> {
        let (warnings, transaction) = self.close()?;
        Ok([warnings, transaction.commit()?].concat())
    }

    /// Ends the file, and leaves it to the caller to commit it.
    pub(super) fn close(mut self) -> Result<(Vec<String>, Transaction)> {
        match self.writer {
            Writer::Gif(writer) => writer.finish(&mut self.warnings),
            Writer::Apng(writer) => writer.finish(),
        }
        .map_err(|cause| self.file.error(cause))?;
        Ok((self.warnings, self.transaction))
    }
}

/// Each frame's delay in `unit`s. End times are rounded instead of durations, so the total does not drift. A frame so
/// short that a browser would stretch it gives its time to the next frame, or to the previous one if it is the last.
fn delays(ends: &[Duration], unit: Duration) -> Vec<u64> {
    let in_units = |time: Duration| ((time + unit / 2).as_nanos() / unit.as_nanos()) as u64;
    let shortest = in_units(MAX_IGNORED_DELAY) + 1;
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
