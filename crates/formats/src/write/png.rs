//! Writes PNG.

use std::io::Write;

use glam::UVec2;
use image::RgbaImage;

use super::output::{Destination, signature};
use crate::error::{Cause, Result};

const CHUNK_BYTES: usize = 1 << 18;

/// An encoder of 8-bit RGBA.
pub(super) fn png_encoder<W: Write>(writer: W, size: UVec2) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(writer, size.x, size.y);
    encoder.set_color(png::ColorType::Rgba);
    encoder
}

pub(super) fn png_error(error: png::EncodingError) -> Cause {
    match error {
        png::EncodingError::IoError(error) => error.into(),
        other => Cause::invalid_input(&other).with_source(other),
    }
}

/// Writes a still PNG, with any [`signature`] directly after its header.
pub(super) fn write_png(writer: impl Write, image: &RgbaImage, signed: Option<&str>) -> Result<(), Cause> {
    let mut writer = png_encoder(writer, image.dimensions().into()).write_header().map_err(png_error)?;
    if let Some(text) = signed {
        writer.write_chunk(signature::CHUNK, text.as_bytes()).map_err(png_error)?;
    }
    // Writing the image in one call would compress all of it into memory first.
    let mut rows = writer.stream_writer_with_size(CHUNK_BYTES).map_err(png_error)?;
    rows.write_all(image)?;
    rows.finish().map_err(png_error)?;
    writer.finish().map_err(png_error)
}

/// Saves an image as a PNG. The file appears whole or not at all. It replaces any file of that name, unless a
/// [`Destination`] says otherwise.
///
/// # Errors
/// If the file cannot be written.
#[doc(alias = "write_png")]
pub fn save_png(path: impl Into<Destination>, image: &RgbaImage) -> Result<()> {
    let destination = path.into();
    let (output, file) = destination.stage()?;
    file.write(|writer| write_png(writer, image, None))?;
    destination.commit(output, Vec::new())
}
