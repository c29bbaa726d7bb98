//! GIF, APNG and WebP. Each is a list of patches that are laid on a canvas in turn, as a browser does.

mod apng;
mod gif;
mod webp;

use std::time::Duration;

use glam::UVec2;
use image::{ImageFormat, RgbaImage};
pub(super) use webp::is_whole as webp_is_whole;

use super::Progress;
use super::draft::Draft;
use super::file::File;
use super::job::{Job, bytes_of};
use super::names::split_extension;
use super::parallel::on_all_cores;
use super::still::{FOREIGN_COLORS, describe};
use crate::anim::Repeat;
use crate::error::Result;
use crate::sheet::{Frame, MAX_BYTES, Sheet, USUAL_DURATION, check_count, check_size};

/// Browsers show a frame with this delay, or less, for 100 ms.
pub(super) const IGNORED_DELAY: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Format {
    Gif,
    Apng,
    WebP,
}

/// A file whose structure has been read, and none of its pixels.
struct Animation<'a> {
    size: UVec2,
    repeat: Repeat,
    foreign_colors: bool,
    patches: Vec<Patch<'a>>,
}

struct Patch<'a> {
    corner: UVec2,
    size: UVec2,
    delay: Duration,
    /// Whether it is blended over the canvas, and does not replace it.
    blends: bool,
    disposal: Disposal,
    decode: Box<dyn Fn() -> Result<RgbaImage, String> + Sync + 'a>,
}

/// What becomes of a patch's area once its time is up.
#[derive(Clone, Copy, PartialEq)]
enum Disposal {
    Keep,
    Clear,
    Restore,
}

/// The format of a picture, if it is animated.
pub(super) fn recognise(file: &File<'_>, format: ImageFormat) -> Result<Option<Format>> {
    Ok(match format {
        ImageFormat::Gif => gif::is_animated(file.reader()?).then_some(Format::Gif),
        ImageFormat::Png => apng::is_animated(file.reader()?).then_some(Format::Apng),
        ImageFormat::WebP => webp::is_animated(&file.start(21)?).then_some(Format::WebP),
        _ => None,
    })
}

pub(super) fn read(job: &mut Job<'_>, file: &File<'_>, format: Format) -> Result<Sheet> {
    let bytes = file.bytes(job.import.max_bytes.max(MAX_BYTES))?;
    let (name, animation) = match format {
        Format::Gif => ("gif", gif::parse(&bytes)),
        Format::Apng => ("apng", apng::parse(&bytes)),
        Format::WebP => ("webp", webp::parse(&bytes)),
    };
    let animation = animation.map_err(|cause| file.error(cause))?;
    animation.reserve(job).map_err(|cause| file.error(cause))?;
    if animation.foreign_colors {
        job.warn(file, FOREIGN_COLORS);
    }
    let file_name = file.name();
    let images = animation.compose(file, &job.import.progress)?.into_iter().enumerate();
    let frames = images.map(|(index, image)| Frame::new(format!("{} {index}", split_extension(&file_name).0), image));
    let mut draft = Draft::new(name, frames.collect());
    let delays = animation.patches.iter().map(|patch| patch.delay);
    draft.durations = delays.map(|delay| if delay <= IGNORED_DELAY { USUAL_DURATION } else { delay }).collect();
    draft.repeat = animation.repeat;
    draft.finish(job, file)
}

/// The size of a GIF that is one picture of a sequence, or the page of an atlas.
pub(super) fn measure_gif(file: &File<'_>) -> Result<UVec2> {
    let size = gif::parse(&file.bytes(MAX_BYTES)?).map_err(|cause| file.error(cause))?.size;
    check_size(size).map(|()| size).map_err(|cause| file.error(cause))
}

/// The first picture of such a GIF.
pub(super) fn read_still_gif(file: &File<'_>) -> Result<RgbaImage> {
    let mut animation = gif::parse(&file.bytes(MAX_BYTES)?).map_err(|cause| file.error(cause))?;
    animation.patches.truncate(1);
    animation.compose(file, &Progress::default())?.pop().ok_or_else(|| file.error("it has no frames"))
}

impl<'a> Animation<'a> {
    fn new(size: UVec2) -> Self {
        Self { size, repeat: Repeat::ONCE, foreign_colors: false, patches: Vec::new() }
    }

    fn push(&mut self, patch: Patch<'a>) -> Result<(), String> {
        check_count(self.patches.len() + 1)?;
        self.patches.push(patch);
        Ok(())
    }

    /// Like [`push`](Self::push), for the formats in which a patch may not overhang.
    fn push_inside(&mut self, patch: Patch<'a>) -> Result<(), String> {
        if patch.size.min_element() == 0 || patch.corner.saturating_add(patch.size).cmpgt(self.size).any() {
            return Err(format!("it is corrupt: frame {} lies outside the picture", self.patches.len()));
        }
        self.push(patch)
    }

    fn reserve(&self, job: &mut Job<'_>) -> Result<(), String> {
        job.reserve_frames(self.patches.len(), self.size)?;
        job.reserve(self.patches.iter().map(|patch| bytes_of(patch.size).saturating_sub(bytes_of(self.size))).sum())
    }

    /// Patches are decoded on all cores; only laying them down has to go in order.
    fn compose(&self, file: &File<'_>, progress: &Progress) -> Result<Vec<RgbaImage>> {
        let pictures = on_all_cores(&self.patches, progress, |patch| match (patch.decode)() {
            Ok(picture) if UVec2::from(picture.dimensions()) == patch.size => Ok(picture),
            Ok(_) => Err(file.error("it is corrupt: a frame is not of the size that it states")),
            Err(cause) => Err(file.error(cause)),
        })?;
        let mut canvas = RgbaImage::new(self.size.x, self.size.y);
        let frames = self.patches.iter().zip(pictures).map(|(patch, picture)| {
            let mut frame = canvas.clone();
            patch.paint(&mut frame, &picture, |under, new| if patch.blends { over(under, new) } else { new });
            match patch.disposal {
                Disposal::Keep => canvas.copy_from_slice(&frame),
                Disposal::Clear => patch.paint(&mut canvas, &picture, |_, _| [0; 4]),
                Disposal::Restore => {}
            }
            frame
        });
        Ok(frames.collect())
    }
}

impl Patch<'_> {
    fn paint(&self, canvas: &mut RgbaImage, picture: &RgbaImage, mix: impl Fn([u8; 4], [u8; 4]) -> [u8; 4]) {
        for (under, new) in canvas.rows_mut().skip(self.corner.y as usize).zip(picture.rows()) {
            under.skip(self.corner.x as usize).zip(new).for_each(|(under, new)| under.0 = mix(under.0, new.0));
        }
    }
}

/// Source over, on straight alpha, rounded once so that opaque stays opaque.
fn over(under: [u8; 4], new: [u8; 4]) -> [u8; 4] {
    match new[3] {
        0 => under,
        255 => new,
        alpha => {
            let (top, bottom) = (u32::from(alpha) * 255, u32::from(under[3]) * u32::from(255 - alpha));
            let total = top + bottom;
            let mix =
                |at: usize| ((u32::from(new[at]) * top + u32::from(under[at]) * bottom + total / 2) / total) as u8;
            [mix(0), mix(1), mix(2), ((total + 127) / 255) as u8]
        }
    }
}

/// Decodes a patch that has been wrapped as a still picture, unless it claims more than `size`.
fn decode_wrapped(bytes: Vec<u8>, format: ImageFormat, size: UVec2) -> Result<RgbaImage, String> {
    let mut reader = image::ImageReader::with_format(std::io::Cursor::new(bytes), format);
    let mut limits = image::Limits::no_limits();
    (limits.max_image_width, limits.max_image_height) = (Some(size.x), Some(size.y));
    reader.limits(limits);
    reader.decode().map(image::DynamicImage::into_rgba8).map_err(|cause| match cause {
        image::ImageError::Limits(_) => "it is corrupt: a frame is larger than it states".to_owned(),
        other => describe(&other),
    })
}
