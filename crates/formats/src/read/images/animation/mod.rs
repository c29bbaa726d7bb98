//! Reads animated GIF, APNG and WebP. Each parser gives a list of patches, without decoding any.
//!
//! They play as in a browser. A delay of 10 ms or less plays as 100 ms, and disposal clears to transparent.
//!
//! - A GIF with no loop count plays once, one with 0 forever, and one with N plays N + 1 times. Its disposal 4 is taken
//!   as 3, and its trailer may be missing.
//! - An APNG or a WebP with a count of 0 plays forever, and otherwise that many times.
//! - An APNG's default image is skipped if it is not part of the animation.

mod apng;
mod compositor;
mod gif;
mod patches;
mod webp;

use std::sync::Arc;
use std::time::Duration;

use glam::UVec2;
use image::{ImageFormat, RgbaImage};
pub(super) use webp::is_complete as webp_is_complete;

use self::compositor::Compositor;
use self::patches::Animation;
use super::profile::PROFILE_IGNORED;
use crate::error::{Cause, Result};
use crate::files::InputFile;
use crate::read::builder::SheetBuilder;
use crate::read::job::Job;
use crate::sheet::{DEFAULT_DURATION, Format, FrameSource, LazySheet, check_size};

/// A file up to this size is kept in memory, which saves opening it for each frame.
const MAX_BUFFERED: u64 = 16 << 20;
/// Browsers show a frame with this delay, or less, for 100 ms.
pub const MAX_IGNORED_DELAY: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AnimationFormat {
    Gif,
    Apng,
    WebP,
}

/// The animation format of an image, or `None` if it is a still.
pub fn detect(file: &InputFile, format: ImageFormat) -> Result<Option<AnimationFormat>> {
    Ok(match format {
        ImageFormat::Gif => {
            // Errors are left for the reader to report.
            gif::parse(file.reader()?, 2).is_ok_and(|gif| gif.patches.len() == 2).then_some(AnimationFormat::Gif)
        }
        ImageFormat::Png => apng::is_animated(file.reader()?).then_some(AnimationFormat::Apng),
        ImageFormat::WebP => webp::is_animated(&file.head(21)?).then_some(AnimationFormat::WebP),
        _ => None,
    })
}

pub fn read(job: &mut Job, file: &InputFile, format: AnimationFormat) -> Result<LazySheet> {
    let file = file.in_memory_if_within(MAX_BUFFERED)?;
    let (format, animation) = match format {
        AnimationFormat::Gif => (Format::Gif, gif::parse(file.reader()?, usize::MAX)),
        AnimationFormat::Apng => (Format::Apng, apng::parse(file.reader()?)),
        AnimationFormat::WebP => (Format::WebP, webp::parse(file.reader()?)),
    };
    let mut animation = animation.map_err(|cause| file.error(cause))?;
    let count = animation.patches.len();
    let size = animation.size;
    if let Some(cause) = animation.fault.take() {
        job.warnings.forgive_error(file.error(cause), "the frames before that are read")?;
    }
    if count == 0 {
        return Err(job.nothing_usable(&file));
    }
    job.reserve_frames(count, size).map_err(|cause| file.error(cause))?;
    if animation.has_non_srgb_profile {
        job.warn(&file, PROFILE_IGNORED);
    }
    let delays = animation.patches.iter().map(|patch| patch.delay);
    let durations = delays.map(|delay| if delay <= MAX_IGNORED_DELAY { DEFAULT_DURATION } else { delay }).collect();
    let repeat = animation.repeat;
    let source = Arc::new(Compositor::new(file.clone(), animation, job.cache_budget() / 2));
    job.check_decoding(size, source.overhead()).map_err(|cause| file.error(cause))?;
    let mut builder = SheetBuilder::numbered(format, &file, count, size, source);
    builder.durations = durations;
    builder.repeat = repeat;
    builder.finish(job, &file)
}

/// The size of a GIF that is used as a still, in a sequence or as an atlas page, and the working memory to decode it.
pub(super) fn measure_still_gif(file: &InputFile) -> Result<(UVec2, u64)> {
    let animation = first_gif_frame(file)?;
    Ok((animation.size, Compositor::new(file.clone(), animation, 0).overhead().each_thread))
}

/// The first frame of a GIF that is used as a still.
pub(super) fn read_still_gif(file: &InputFile) -> Result<RgbaImage> {
    Ok(Compositor::new(file.clone(), first_gif_frame(file)?, 0).decode(0)?.pixels.into_owned())
}

fn first_gif_frame(file: &InputFile) -> Result<Animation> {
    let mut animation = gif::parse(file.reader()?, 1).map_err(|cause| file.error(cause))?;
    if animation.patches.is_empty() {
        let cause = animation.fault.take().unwrap_or_else(|| Cause::corrupt("it has no frames"));
        return Err(file.error(cause));
    }
    check_size(animation.size).map_err(|cause| file.error(cause))?;
    Ok(animation)
}
