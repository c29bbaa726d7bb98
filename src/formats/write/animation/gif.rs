//! Writes GIF.

use std::fs::File;
use std::io::{BufWriter, Write};

use glam::UVec2;
use image::RgbaImage;

use super::delta::difference;
use super::palette::{Indexed, quantise};
use crate::anim::Repeat;
use crate::error::Cause;

pub(super) struct GifWriter {
    encoder: gif::Encoder<BufWriter<File>>,
    /// What a decoder's canvas shows, or `None` if it was cleared.
    canvas: Option<RgbaImage>,
    /// The latest frame and its delay. It is not written yet, because its disposal method depends on the next frame.
    pending: Option<(RgbaImage, u64)>,
    /// Whether the first frame, which follows the last in a loop, has transparent pixels.
    first_has_transparency: Option<bool>,
    lost_alpha: bool,
}

impl GifWriter {
    pub fn new(file: BufWriter<File>, size: UVec2, plays: Repeat) -> Result<Self, Cause> {
        let [Ok(width), Ok(height)] = size.to_array().map(u16::try_from) else {
            let UVec2 { x, y } = size;
            return Err(Cause::unsupported(format!("it is {x}x{y}, but a GIF's sides are 65535 pixels at most")));
        };
        let mut encoder = gif::Encoder::new(file, width, height, &[]).map_err(gif_error)?;
        // GIF counts the plays after the first. A file that plays once has no count.
        match plays {
            Repeat::Times(0 | 1) => Ok(()),
            Repeat::Times(plays) => {
                let repeats = u16::try_from(plays - 1).map_err(|_| {
                    Cause::unsupported(format!("it plays {plays} times, but a GIF plays 65536 times at most"))
                })?;
                encoder.set_repeat(gif::Repeat::Finite(repeats))
            }
            Repeat::Forever => encoder.set_repeat(gif::Repeat::Infinite),
        }
        .map_err(gif_error)?;
        Ok(Self { encoder, canvas: None, pending: None, first_has_transparency: None, lost_alpha: false })
    }

    pub fn push(&mut self, mut image: RgbaImage, centiseconds: u64) -> Result<(), Cause> {
        for pixel in image.pixels_mut() {
            self.lost_alpha |= !matches!(pixel[3], 0 | 255);
            pixel.0 = if pixel[3] < 128 { [0; 4] } else { [pixel[0], pixel[1], pixel[2], 255] };
        }
        let has_transparency = image.pixels().any(|pixel| pixel[3] == 0);
        self.first_has_transparency.get_or_insert(has_transparency);
        self.pending.replace((image, centiseconds)).map_or(Ok(()), |frame| self.write(frame, has_transparency))
    }

    pub fn finish(mut self, warnings: &mut Vec<String>) -> Result<(), Cause> {
        if let Some(frame) = self.pending.take() {
            self.write(frame, self.first_has_transparency == Some(true))?;
        }
        if self.lost_alpha {
            warnings
                .push("GIF has no partial transparency, so each pixel is solid or clear; .apng keeps it".to_owned());
        }
        Ok(self.encoder.into_inner().map_err(gif_error)?.flush()?)
    }

    fn write(&mut self, (image, centiseconds): (RgbaImage, u64), clear_after: bool) -> Result<(), Cause> {
        let too_long =
            |_| format!("a frame lasts {} s, but a GIF's lasts 655.35 s at most", centiseconds as f64 / 100.0);
        let delay = u16::try_from(centiseconds).map_err(too_long).map_err(Cause::unsupported)?;
        // Disposal clears only the frame's own rectangle, so a frame that clears the canvas must cover all of it.
        let patch = self.canvas.as_ref().filter(|_| !clear_after).map(|before| difference(before, &image));
        let patch = patch.map(|(corner, patch)| (corner, patch.dimensions(), quantise(&patch)));
        // A patch needs a transparent index for unchanged pixels, which an image of exactly 256 colours cannot spare.
        let patch = patch.filter(|(.., indexed)| indexed.transparent.is_none() || indexed.colors != 256);
        let (corner, (width, height), Indexed { palette, indices, transparent, .. }) =
            patch.unwrap_or_else(|| (UVec2::ZERO, image.dimensions(), quantise(&image)));
        let frame = gif::Frame {
            delay,
            dispose: if clear_after { gif::DisposalMethod::Background } else { gif::DisposalMethod::Keep },
            transparent,
            left: corner.x as u16,
            top: corner.y as u16,
            width: width as u16,
            height: height as u16,
            palette: Some(palette.into_flattened()),
            buffer: indices.into(),
            ..Default::default()
        };
        self.canvas = (!clear_after).then_some(image);
        self.encoder.write_frame(&frame).map_err(gif_error)
    }
}

fn gif_error(error: gif::EncodingError) -> Cause {
    match error {
        gif::EncodingError::Io(cause) => cause.into(),
        other => Cause::unsupported(&other).with_source(other),
    }
}
