//! Writes PNG.

use std::io::Write;
use std::path::Path;

use image::RgbaImage;
use png::chunk::ChunkType;

use super::transaction::{Existing, Transaction};
use crate::error::{Cause, Result};

/// An encoder of 8-bit RGBA.
pub(super) fn png_encoder<W: Write>(writer: W, (width, height): (u32, u32)) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(writer, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder
}

pub(super) fn png_error(error: png::EncodingError) -> Cause {
    match error {
        png::EncodingError::IoError(error) => error.into(),
        other => Cause::invalid_input(&other).with_source(other),
    }
}

/// Writes a still PNG, with `extra_chunk` directly after its header.
pub(super) fn write_png(
    writer: impl Write,
    image: &RgbaImage,
    extra_chunk: Option<(ChunkType, &[u8])>,
) -> Result<(), Cause> {
    let mut writer = png_encoder(writer, image.dimensions()).write_header().map_err(png_error)?;
    if let Some((kind, data)) = extra_chunk {
        writer.write_chunk(kind, data).map_err(png_error)?;
    }
    writer.write_image_data(image).and_then(|()| writer.finish()).map_err(png_error)
}

/// Saves an image as a PNG, replacing any file of that name. The file appears whole or not at all.
///
/// # Errors
/// If the file cannot be written.
#[doc(alias = "write_png")]
pub fn save_png(path: impl AsRef<Path>, image: &RgbaImage) -> Result<()> {
    let mut transaction = Transaction::new(Existing::Replace);
    transaction.add_file(path.as_ref())?.write(|writer| write_png(writer, image, None))?;
    transaction.commit().map(drop)
}
