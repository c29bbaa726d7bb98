//! Writes a clip as it plays.
//!
//! The time at which each frame ends is rounded, so the total does not drift. A duration that this changes by 1 ms or
//! more gives a warning. A frame so short that a browser would stretch it gives its time to the next, with a warning. A
//! finite ping-pong that is not a whole number of cycles is written out in full, and plays once.

use std::time::Duration;

use image::RgbaImage;

use super::encoder::{Container, Encoder, GIF_UNIT, delays};
use super::gif::Original;
use crate::anim::Repeat;
use crate::error::Result;
use crate::parallel::{parallel_map_on, threads_for};
use crate::progress::Progress;
use crate::write::frames::{Frames, Unrolled};
use crate::write::losses::{self, Holds};
use crate::write::output::{Buffer, Detail, Output, OutputFile};

/// How many pixels are decoded at a time, unless that is fewer frames than there are threads.
const BATCH_PIXELS: u32 = 1 << 20;
/// What the search for a smaller GIF takes on each thread, for each pixel of a frame.
const SEARCH_BYTES: u64 = 64;

pub(in crate::write) fn write(source: &Frames<'_>, container: Container, output: &mut Output) -> Result<Vec<String>> {
    let file = output.add_file(source.path)?;
    let size = source.list[0].image.size;
    let unrolled = Unrolled::new(source.clip(), !container.is_video());
    let Unrolled { frames, durations, plays } = unrolled.map_err(|cause| source.error(cause))?;
    let mut ends = Vec::with_capacity(durations.len());
    let mut end = Duration::ZERO;
    for duration in &durations {
        end += *duration;
        ends.push(end);
    }
    let threads = source.threads(container.working_bytes(size, frames.len()))?;
    let encode = |file| {
        let mut encoder = Encoder::new(file, container, size, &ends, plays, source.export.dither)?;
        render_each(source, &frames, threads, |canvas| encoder.push(canvas))?;
        encoder.finish()
    };
    let warnings = match source.export.max_file_size {
        None => encode(file)?,
        Some(limit) => {
            let buffer = Buffer::default();
            let warnings = encode(OutputFile::InMemory(source.path.to_owned(), buffer.clone()))?;
            let mut bytes = buffer.take();
            if bytes.len() as u64 > limit {
                let (reduced, detail) = reduce(source, &frames, &ends, plays, limit)?;
                bytes = reduced;
                output.describe(source.path, detail);
            }
            file.write(|writer| Ok(writer.write_all(&bytes)?))?;
            warnings
        }
    };
    let holds = [Holds::Timing, Holds::Direction, Holds::Repeats];
    Ok([warnings, losses::of_format(source, container.name(), &holds)].concat())
}

fn render_each(
    source: &Frames<'_>,
    frames: &[usize],
    threads: usize,
    mut take: impl FnMut(RgbaImage) -> Result<()>,
) -> Result<()> {
    // Small frames go in long batches, since starting threads would cost more than decoding them.
    let pixels = source.list[0].image.size.element_product();
    let mut done = 0;
    for batch in frames.chunks(threads.max((BATCH_PIXELS / pixels) as usize)) {
        for canvas in parallel_map_on(threads, batch, &Progress::default(), |&frame| source.render(frame))? {
            take(canvas.into_owned())?;
            done += 1;
            source.export.progress.report(done, frames.len())?;
        }
    }
    Ok(())
}

/// The best GIF within the limit. The search needs all the frames in memory.
fn reduce(
    source: &Frames<'_>,
    frames: &[usize],
    ends: &[Duration],
    plays: Repeat,
    limit: u64,
) -> Result<(Vec<u8>, Detail)> {
    let pixels = u64::from(source.list[0].image.size.element_product());
    let searches = threads_for(pixels * SEARCH_BYTES).min(3);
    let threads = source.threads(pixels * (4 * frames.len() as u64 + SEARCH_BYTES * searches as u64))?;
    let mut original = Original::new(plays).map_err(|cause| source.error(cause))?;
    // The exact writer has checked that each delay fits.
    let mut delays = delays(ends, GIF_UNIT).into_iter().map(|delay| delay as u16);
    render_each(source, frames, threads, |canvas| {
        if let Some(delay @ 1..) = delays.next() {
            original.push(canvas, delay);
        }
        Ok(())
    })?;
    original.fit(limit, source, searches)
}
