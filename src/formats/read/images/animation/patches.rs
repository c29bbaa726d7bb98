//! An animation as a list of patches, which are composited onto a canvas in turn, as a browser does.

use std::time::Duration;

use glam::UVec2;
use image::{ImageFormat, RgbaImage};

use crate::anim::Repeat;
use crate::error::{Cause, Result};
use crate::formats::files::InputFile;
use crate::formats::parallel::parallel_map;
use crate::formats::progress::Progress;
use crate::formats::read::images::decoder::image_error;
use crate::formats::read::job::{Job, decoded_bytes};
use crate::sheet::check_count;

/// A parsed file, whose pixels have not been decoded yet.
pub(super) struct Animation<'a> {
    pub size: UVec2,
    pub repeat: Repeat,
    pub has_non_srgb_profile: bool,
    pub patches: Vec<Patch<'a>>,
}

/// One stored frame, which covers a rectangle of the canvas.
pub(super) struct Patch<'a> {
    pub corner: UVec2,
    pub size: UVec2,
    pub delay: Duration,
    /// Whether it is blended over the canvas instead of replacing its pixels.
    pub blends: bool,
    pub disposal: Disposal,
    pub decode: Box<dyn Fn() -> Result<RgbaImage, Cause> + Sync + 'a>,
}

/// What happens to a patch's rectangle after its frame has been shown.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Disposal {
    Keep,
    Clear,
    Restore,
}

impl<'a> Animation<'a> {
    pub fn new(size: UVec2) -> Self {
        Self { size, repeat: Repeat::ONCE, has_non_srgb_profile: false, patches: Vec::new() }
    }

    pub fn push(&mut self, patch: Patch<'a>) -> Result<(), Cause> {
        check_count(self.patches.len() + 1)?;
        self.patches.push(patch);
        Ok(())
    }

    /// Like [`push`](Self::push), for formats in which a patch must lie within the canvas.
    pub fn push_inside(&mut self, patch: Patch<'a>) -> Result<(), Cause> {
        if patch.size.min_element() == 0 || patch.corner.saturating_add(patch.size).cmpgt(self.size).any() {
            let index = self.patches.len();
            return Err(Cause::corrupt(format!("it is corrupt: frame {index} lies outside the image")));
        }
        self.push(patch)
    }

    pub fn reserve(&self, job: &mut Job) -> Result<(), Cause> {
        job.reserve_frames(self.patches.len(), self.size)?;
        // A GIF's patch may be larger than the canvas.
        let excess = |patch: &Patch<'_>| decoded_bytes(patch.size).saturating_sub(decoded_bytes(self.size));
        job.reserve(self.patches.iter().map(excess).sum())
    }

    /// The full image of each frame. Patches are decoded in parallel, and then composited in order.
    pub fn composite(&self, file: &InputFile, progress: &Progress) -> Result<Vec<RgbaImage>> {
        let images = parallel_map(&self.patches, progress, |patch| match (patch.decode)() {
            Ok(image) if UVec2::from(image.dimensions()) == patch.size => Ok(image),
            Ok(_) => Err(file.error(Cause::corrupt("it is corrupt: a frame is not of the size that it states"))),
            Err(cause) => Err(file.error(cause)),
        })?;
        let mut canvas = RgbaImage::new(self.size.x, self.size.y);
        let frames = self.patches.iter().zip(images).map(|(patch, image)| {
            let mut frame = canvas.clone();
            patch.paint(&mut frame, &image, |dst, src| if patch.blends { over(dst, src) } else { src });
            match patch.disposal {
                Disposal::Keep => canvas.copy_from_slice(&frame),
                Disposal::Clear => patch.paint(&mut canvas, &image, |_, _| [0; 4]),
                Disposal::Restore => {}
            }
            frame
        });
        Ok(frames.collect())
    }
}

impl Patch<'_> {
    fn paint(&self, canvas: &mut RgbaImage, image: &RgbaImage, mix: impl Fn([u8; 4], [u8; 4]) -> [u8; 4]) {
        for (dst, src) in canvas.rows_mut().skip(self.corner.y as usize).zip(image.rows()) {
            dst.skip(self.corner.x as usize).zip(src).for_each(|(dst, src)| dst.0 = mix(dst.0, src.0));
        }
    }
}

/// Source-over blending with straight alpha. It rounds only once, so opaque stays opaque.
fn over(dst: [u8; 4], src: [u8; 4]) -> [u8; 4] {
    match src[3] {
        0 => dst,
        255 => src,
        alpha => {
            let (top, bottom) = (u32::from(alpha) * 255, u32::from(dst[3]) * u32::from(255 - alpha));
            let total = top + bottom;
            let mix = |at: usize| ((u32::from(src[at]) * top + u32::from(dst[at]) * bottom + total / 2) / total) as u8;
            [mix(0), mix(1), mix(2), ((total + 127) / 255) as u8]
        }
    }
}

/// Decodes a patch that has been wrapped as a still image. It is an error if that is larger than `size`.
pub(super) fn decode_wrapped(bytes: Vec<u8>, format: ImageFormat, size: UVec2) -> Result<RgbaImage, Cause> {
    let mut reader = image::ImageReader::with_format(std::io::Cursor::new(bytes), format);
    let mut limits = image::Limits::no_limits();
    (limits.max_image_width, limits.max_image_height) = (Some(size.x), Some(size.y));
    reader.limits(limits);
    reader.decode().map(image::DynamicImage::into_rgba8).map_err(|cause| match cause {
        image::ImageError::Limits(_) => {
            Cause::corrupt("it is corrupt: a frame is larger than it states").with_source(cause)
        }
        other => image_error(other),
    })
}
