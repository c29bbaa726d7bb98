//! Writes animated PNG.

use glam::UVec2;
use image::RgbaImage;

use super::delta::{changed_part, prepare_to_blend};
use crate::anim::Repeat;
use crate::error::Cause;
use crate::write::output::Sink;
use crate::write::png::{png_encoder, png_error};

pub(super) struct ApngWriter {
    writer: png::Writer<Box<dyn Sink>>,
    previous: Option<RgbaImage>,
    /// The time lost by rounding earlier delays down, which is added to the next.
    remainder_ms: u64,
}

impl ApngWriter {
    pub fn new(file: Box<dyn Sink>, size: UVec2, frames: u32, plays: Repeat) -> Result<Self, Cause> {
        let mut encoder = png_encoder(file, size);
        encoder.set_deflate_compression(png::DeflateCompression::Level(3));
        let plays = if let Repeat::Times(plays) = plays { plays.max(1) } else { 0 };
        encoder.set_animated(frames, plays).map_err(png_error)?;
        let writer = encoder.write_header().map_err(png_error)?;
        Ok(Self { writer, previous: None, remainder_ms: 0 })
    }

    pub fn push(&mut self, image: RgbaImage, milliseconds: u64) -> Result<(), Cause> {
        let milliseconds = milliseconds + self.remainder_ms;
        // A delay is a fraction of two 16-bit numbers, so a long one needs a coarser unit.
        let per_second = [1000, 100, 10, 1].into_iter().find(|unit| milliseconds * unit / 1000 <= 0xffff);
        let too_long = || format!("a frame lasts {} s, but an APNG's lasts 65535 s at most", milliseconds / 1000);
        let per_second = per_second.ok_or_else(too_long).map_err(Cause::unsupported)?;
        let delay = milliseconds * per_second / 1000;
        self.remainder_ms = milliseconds - delay * 1000 / per_second;
        self.writer.set_frame_delay(delay as u16, per_second as u16).map_err(png_error)?;
        self.write(image).map_err(png_error)
    }

    fn write(&mut self, image: RgbaImage) -> Result<(), png::EncodingError> {
        let mut patch = self.previous.as_ref().map(|before| changed_part(before, &image, 1));
        let mut blends = false;
        if let Some(before) = &self.previous
            && let Some((corner, part)) = &mut patch
        {
            blends = prepare_to_blend(before, *corner, part);
        }
        let (corner, pixels) = patch.as_ref().map_or((UVec2::ZERO, &image), |(corner, patch)| (*corner, patch));
        self.writer.reset_frame_position()?;
        self.writer.set_frame_dimension(pixels.width(), pixels.height())?;
        self.writer.set_frame_position(corner.x, corner.y)?;
        self.writer.set_blend_op(if blends { png::BlendOp::Over } else { png::BlendOp::Source })?;
        self.writer.write_image_data(pixels)?;
        self.previous = Some(image);
        Ok(())
    }

    pub fn finish(self) -> Result<(), Cause> {
        self.writer.finish().map_err(png_error)
    }
}
