//! Writes a clip as it plays.

use std::time::Duration;

use super::encoder::{Container, Encoder};
use crate::error::Result;
use crate::parallel::parallel_map_on;
use crate::progress::Progress;
use crate::write::frames::{Frames, Unrolled};
use crate::write::losses::{self, Holds};
use crate::write::output::Output;

/// How many pixels are decoded at a time, unless that is fewer frames than there are threads.
const BATCH_PIXELS: u32 = 1 << 20;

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
    let mut encoder = Encoder::new(file, container, size, &ends, plays, source.export.dither)?;
    // Small frames go in long batches, since starting threads would cost more than decoding them.
    let mut done = 0;
    for batch in frames.chunks(threads.max((BATCH_PIXELS / size.element_product()) as usize)) {
        for canvas in parallel_map_on(threads, batch, &Progress::default(), |&frame| source.render(frame))? {
            encoder.push(canvas.into_owned())?;
            done += 1;
            source.export.progress.report(done, frames.len())?;
        }
    }
    let holds = [Holds::Timing, Holds::Direction, Holds::Repeats];
    Ok([encoder.finish()?, losses::of_format(source, container.name(), &holds)].concat())
}
