//! Writes a clip, as it plays, to a GIF or an APNG.

use std::path::Path;
use std::time::Duration;

use glam::UVec2;
use image::RgbaImage;

use super::recording::Recording;
use crate::anim::{Clip, Player, Repeat};
use crate::error::{Cause, Error, Result};
use crate::formats::write::options::{Export, check_not_input};
use crate::formats::write::pixels::upscale;
use crate::sheet::{MAX_FRAMES, Sheet};

/// `size` is that of the canvas, after scaling.
pub(in crate::formats::write) fn write(
    export: &Export,
    sheet: &Sheet,
    clip: &Clip<usize>,
    size: UVec2,
    path: &Path,
) -> Result<Vec<String>> {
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
        frames.push(player.frame());
        ends.push(time);
    }
    let mut recording = Recording::create_with(export.existing(), path, size, &ends, plays)?;
    for (done, &index) in (1..).zip(&frames) {
        let frame = upscale(&sheet.frames[index].image, export.scale);
        // Centred to a whole source pixel, so that the enlarged pixels of all frames line up.
        let corner = (size - UVec2::from(frame.dimensions())) / export.scale / 2 * export.scale;
        let mut canvas = RgbaImage::new(size.x, size.y);
        image::imageops::replace(&mut canvas, &*frame, corner.x.into(), corner.y.into());
        recording.push(canvas)?;
        export.progress.report(done, frames.len())?;
    }
    recording.finish()
}
