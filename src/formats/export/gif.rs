//! Writing GIF.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use glam::UVec2;
use image::RgbaImage;

use super::output::Output;
use super::palette::{Indexed, quantise};
use super::recording::difference;
use crate::anim::Repeat;
use crate::error::Result;

pub(super) struct GifWriter {
    encoder: gif::Encoder<BufWriter<File>>,
    /// What is on the canvas, unless that was cleared.
    shown: Option<RgbaImage>,
    /// A frame is held back, because how it is disposed of depends on the next.
    waiting: Option<(RgbaImage, u64)>,
    /// Whether the first frame, which follows the last in a loop, has clear pixels.
    starts_with_holes: Option<bool>,
    lost_alpha: bool,
}

impl GifWriter {
    pub fn new(output: &Output, size: UVec2, plays: Repeat) -> Result<Self> {
        let failed = |cause| output.error(io_error(cause));
        let too_much = |what: String| output.error(io::Error::other(what));
        let [Ok(width), Ok(height)] = size.to_array().map(u16::try_from) else {
            return Err(too_much(format!("it is {}x{}, but a GIF's sides are 65535 pixels at most", size.x, size.y)));
        };
        let mut encoder = gif::Encoder::new(output.writer()?, width, height, &[]).map_err(failed)?;
        // The count is of the plays after the first, and with none the file has no count.
        match plays {
            Repeat::Times(0 | 1) => Ok(()),
            Repeat::Times(plays) => {
                let more = u16::try_from(plays - 1)
                    .map_err(|_| too_much(format!("it plays {plays} times, but a GIF plays 65536 times at most")))?;
                encoder.set_repeat(gif::Repeat::Finite(more))
            }
            Repeat::Forever => encoder.set_repeat(gif::Repeat::Infinite),
        }
        .map_err(failed)?;
        Ok(Self { encoder, shown: None, waiting: None, starts_with_holes: None, lost_alpha: false })
    }

    pub fn push(&mut self, mut image: RgbaImage, centiseconds: u64) -> io::Result<()> {
        for pixel in image.pixels_mut() {
            self.lost_alpha |= !matches!(pixel[3], 0 | 255);
            pixel.0 = if pixel[3] < 128 { [0; 4] } else { [pixel[0], pixel[1], pixel[2], 255] };
        }
        let has_holes = image.pixels().any(|pixel| pixel[3] == 0);
        self.starts_with_holes.get_or_insert(has_holes);
        self.waiting.replace((image, centiseconds)).map_or(Ok(()), |frame| self.write(frame, has_holes))
    }

    pub fn finish(mut self, warnings: &mut Vec<String>) -> io::Result<()> {
        if let Some(frame) = self.waiting.take() {
            self.write(frame, self.starts_with_holes == Some(true))?;
        }
        if self.lost_alpha {
            warnings
                .push("GIF has no partial transparency, so each pixel is solid or clear; .apng keeps it".to_owned());
        }
        self.encoder.into_inner().map_err(io_error)?.flush()
    }

    fn write(&mut self, (image, centiseconds): (RgbaImage, u64), then_clear: bool) -> io::Result<()> {
        let too_long =
            |_| format!("a frame lasts {} s, but a GIF's lasts 655.35 s at most", centiseconds as f64 / 100.0);
        let delay = u16::try_from(centiseconds).map_err(too_long).map_err(io::Error::other)?;
        // Only a frame's own area is cleared after it, so such a frame must be whole.
        let patch = self.shown.as_ref().filter(|_| !then_clear).map(|before| difference(before, &image));
        let patch = patch.map(|(corner, patch)| (corner, patch.dimensions(), quantise(&patch)));
        // A patch spends an index on what has not changed, which a picture of 256 colours cannot spare.
        let patch = patch.filter(|(.., indexed)| indexed.clear.is_none() || indexed.colors != 256);
        let (corner, (width, height), Indexed { palette, indices, clear, .. }) =
            patch.unwrap_or_else(|| (UVec2::ZERO, image.dimensions(), quantise(&image)));
        let frame = gif::Frame {
            delay,
            dispose: if then_clear { gif::DisposalMethod::Background } else { gif::DisposalMethod::Keep },
            transparent: clear,
            left: corner.x as u16,
            top: corner.y as u16,
            width: width as u16,
            height: height as u16,
            palette: Some(palette.into_flattened()),
            buffer: indices.into(),
            ..Default::default()
        };
        self.shown = (!then_clear).then_some(image);
        self.encoder.write_frame(&frame).map_err(io_error)
    }
}

fn io_error(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(cause) => cause,
        other => io::Error::other(other),
    }
}
