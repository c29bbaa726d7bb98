//! Writes a clip, as it plays, to a GIF or an APNG.

use std::time::Duration;

use super::recording::Recording;
use crate::anim::{Clip, Player, Repeat};
use crate::error::{Cause, Error, Result};
use crate::formats::parallel::parallel_map_on;
use crate::formats::progress::Progress;
use crate::formats::write::frames::Frames;
use crate::formats::write::options::check_not_input;
use crate::formats::write::pixels::upscale;
use crate::sheet::{FrameImage, MAX_FRAMES, Trimmed};

/// How many pixels are decoded at a time, unless that is fewer frames than there are threads.
const BATCH_PIXELS: u32 = 1 << 20;

pub(in crate::formats::write) fn write<I: FrameImage>(
    source: Frames<'_, I>,
    clip: &Clip<usize>,
) -> Result<Vec<String>> {
    let Frames { export, sheet, path, .. } = source;
    check_not_input(sheet, [path])?;
    // A finite ping-pong may not be a whole number of cycles. Then it is written out in full and played once.
    let cycle = clip.clone().with_repeat(Repeat::Forever).length();
    let (length, plays) = match clip.length().as_nanos() {
        _ if clip.repeat() == Repeat::Forever => (cycle, Repeat::Forever),
        total if total % cycle.as_nanos() == 0 => (cycle, Repeat::Times((total / cycle.as_nanos()) as u32)),
        _ => (clip.length(), Repeat::ONCE),
    };
    let mut player = Player::new(clip.clone());
    let (mut frames, mut ends, mut time) = (Vec::new(), Vec::new(), Duration::ZERO);
    while time < length {
        if frames.len() == MAX_FRAMES {
            let cause = Cause::past_limit(format!("it would have over {MAX_FRAMES} frames, which is the limit"));
            return Err(Error::in_file(path, cause));
        }
        player.seek(time);
        time += clip.durations()[player.index()];
        frames.push(player.index());
        ends.push(time);
    }
    // Centred to a whole source pixel, so that the enlarged pixels of all frames line up.
    let centred = || clip.frames().iter().map(|&frame| (source.largest - sheet.frames[frame].size()) / 2).collect();
    let (size, corners) = sheet.aligned(clip.frames()).unwrap_or_else(|| (source.largest, centred()));
    let place = |&index: &usize| {
        let trimmed = source.decode(clip.frames()[index])?;
        let canvas = Trimmed { offset: trimmed.offset + corners[index], ..trimmed }.padded(size);
        Ok(if export.scale == 1 { canvas.into_owned() } else { upscale(&canvas, export.scale).into_owned() })
    };
    let scaled = source.scaled(size)?;
    let mut recording = Recording::create_with(export.existing(), path, scaled, &ends, plays)?;
    // Small frames go in long batches, since starting threads would cost more than decoding them.
    let (threads, mut done) = (source.threads(), 0);
    for batch in frames.chunks(threads.max((BATCH_PIXELS / scaled.element_product()) as usize)) {
        for canvas in parallel_map_on(threads, batch, &Progress::default(), place)? {
            recording.push(canvas)?;
            done += 1;
            export.progress.report(done, frames.len())?;
        }
    }
    let (warnings, transaction) = recording.close()?;
    source.finish(warnings, || transaction.commit())
}
