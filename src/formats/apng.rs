//! Writing animated PNG.

use std::fs::File;
use std::io::{self, BufWriter};
use std::time::Duration;

use glam::UVec2;
use image::RgbaImage;

use super::output::{Output, png_encoder};
use super::recording::difference;
use crate::error::Result;

pub(super) struct ApngWriter {
    writer: png::Writer<BufWriter<File>>,
    previous: Option<RgbaImage>,
    written_ms: u128,
}

impl ApngWriter {
    pub fn new(output: &Output, size: UVec2, frames: u32) -> Result<Self> {
        let mut encoder = png_encoder(output, size.into())?;
        encoder.set_deflate_compression(png::DeflateCompression::Level(3));
        let writer = encoder.set_animated(frames, 0).and_then(|()| encoder.write_header());
        Ok(Self { writer: writer.map_err(|cause| output.error(cause))?, previous: None, written_ms: 0 })
    }

    pub fn push(&mut self, image: RgbaImage, end: Duration) -> io::Result<()> {
        let delay_ms = ((end.as_micros() + 500) / 1000).saturating_sub(self.written_ms);
        // A delay is a fraction of two 16-bit numbers, so a long one needs a coarser unit.
        let per_second = [1000, 100, 10].into_iter().find(|unit| delay_ms * unit / 1000 <= 0xffff).unwrap_or(1);
        let delay = (delay_ms * per_second / 1000).min(0xffff);
        self.written_ms += delay * 1000 / per_second;
        self.writer.set_frame_delay(delay as u16, per_second as u16)?;

        // A patch is laid over the last frame, which is exact only if its pixels are opaque.
        let base = self.previous.as_ref().filter(|_| image.pixels().all(|pixel| pixel[3] == 255));
        let patch = base.map(|before| difference(before, &image));
        let (corner, pixels) = patch.as_ref().map_or((UVec2::ZERO, &image), |(corner, patch)| (*corner, patch));
        self.writer.reset_frame_position()?;
        self.writer.set_frame_dimension(pixels.width(), pixels.height())?;
        self.writer.set_frame_position(corner.x, corner.y)?;
        self.writer.set_blend_op(if patch.is_some() { png::BlendOp::Over } else { png::BlendOp::Source })?;
        self.writer.write_image_data(pixels)?;
        self.previous = Some(image);
        Ok(())
    }

    pub fn finish(self) -> io::Result<()> {
        Ok(self.writer.finish()?)
    }
}
