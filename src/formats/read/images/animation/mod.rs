//! Reads animated GIF, APNG and WebP. Each parser gives a list of patches, without decoding any.

mod apng;
mod gif;
mod patches;
mod webp;

use std::time::Duration;

use glam::UVec2;
use image::{ImageFormat, RgbaImage};
pub(super) use webp::is_complete as webp_is_complete;

use super::profile::PROFILE_IGNORED;
use crate::error::{Cause, Result};
use crate::formats::files::InputFile;
use crate::formats::names::split_extension;
use crate::formats::progress::Progress;
use crate::formats::read::builder::SheetBuilder;
use crate::formats::read::job::Job;
use crate::sheet::{DEFAULT_DURATION, LazyFrame, MAX_BYTES, LazySheet, check_size};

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
        ImageFormat::Gif => gif::is_animated(file.reader()?).then_some(AnimationFormat::Gif),
        ImageFormat::Png => apng::is_animated(file.reader()?).then_some(AnimationFormat::Apng),
        ImageFormat::WebP => webp::is_animated(&file.head(21)?).then_some(AnimationFormat::WebP),
        _ => None,
    })
}

pub fn read(job: &mut Job, file: &InputFile, format: AnimationFormat) -> Result<LazySheet> {
    let bytes = file.bytes(job.import.max_bytes.max(MAX_BYTES))?;
    let (name, animation) = match format {
        AnimationFormat::Gif => ("gif", gif::parse(&bytes)),
        AnimationFormat::Apng => ("apng", apng::parse(&bytes)),
        AnimationFormat::WebP => ("webp", webp::parse(&bytes)),
    };
    let animation = animation.map_err(|cause| file.error(cause))?;
    animation.reserve(job).map_err(|cause| file.error(cause))?;
    if animation.has_non_srgb_profile {
        job.warn(file, PROFILE_IGNORED);
    }
    let file_name = file.name();
    let images = animation.composite(file, &job.import.progress)?.into_iter().enumerate();
    let frames = images.map(|(index, image)| LazyFrame::of(format!("{} {index}", split_extension(&file_name).0), image.into()));
    let mut builder = SheetBuilder::new(name, frames.collect());
    let delays = animation.patches.iter().map(|patch| patch.delay);
    builder.durations = delays.map(|delay| if delay <= MAX_IGNORED_DELAY { DEFAULT_DURATION } else { delay }).collect();
    builder.repeat = animation.repeat;
    builder.finish(job, file)
}

/// The size of a GIF that is used as a still: in a sequence, or as an atlas page.
pub(super) fn gif_size(file: &InputFile) -> Result<UVec2> {
    let size = gif::parse(&file.bytes(MAX_BYTES)?).map_err(|cause| file.error(cause))?.size;
    check_size(size).map(|()| size).map_err(|cause| file.error(cause))
}

/// The first frame of a GIF that is used as a still.
pub(super) fn read_still_gif(file: &InputFile) -> Result<RgbaImage> {
    let mut animation = gif::parse(&file.bytes(MAX_BYTES)?).map_err(|cause| file.error(cause))?;
    animation.patches.truncate(1);
    animation.composite(file, &Progress::default())?.pop().ok_or_else(|| file.error(Cause::corrupt("it has no frames")))
}
