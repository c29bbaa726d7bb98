//! Images whose pixels are in the resource's own text. Each is encoded as an image file in memory, so that it is read
//! like any other page.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use glam::UVec2;
use image::RgbaImage;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use tscn::Value;

use crate::error::{Cause, Result};
use crate::read::atlas::godot::resources::Resource;
use crate::read::atlas::godot::values;
use crate::read::job::{Job, decoded_bytes};
use crate::sheet::check_size;

type ToRgba = fn(&[u8]) -> [u8; 4];

/// An `Image`, whose rows are stored as they are. Any mipmaps follow them.
pub(super) fn raw_image(job: &mut Job, image: &Resource) -> Result<Vec<u8>> {
    let corrupt = |what: &str| image.error(Cause::corrupt(format!("an Image has no valid {what}")));
    let field = |key: &str| values::entry(image.property("data")?, key);
    let side = |key| field(key).and_then(values::number).map(|side| side as u32).ok_or_else(|| corrupt(key));
    let size = UVec2::new(side("width")?, side("height")?);
    let format = field("format").and_then(values::text).ok_or_else(|| corrupt("format"))?;
    let (length, color): (usize, ToRgba) = match format {
        "Lum8" => (1, |stored| [stored[0], stored[0], stored[0], 255]),
        "LumAlpha8" => (2, |stored| [stored[0], stored[0], stored[0], stored[1]]),
        "Red8" => (1, |stored| [stored[0], 0, 0, 255]),
        "RedGreen" => (2, |stored| [stored[0], stored[1], 0, 255]),
        "RGB8" => (3, |stored| [stored[0], stored[1], stored[2], 255]),
        "RGBA8" => (4, |stored| [stored[0], stored[1], stored[2], stored[3]]),
        other => return Err(image.error(Cause::unsupported(format!("an Image of the format {other:?} is not read")))),
    };
    reserve(job, image, size)?;
    let stored = field("data").and_then(bytes).ok_or_else(|| corrupt("data"))?;
    let pixels = stored.chunks_exact(length).take(size.element_product() as usize).flat_map(color).collect();
    encode(image, &RgbaImage::from_raw(size.x, size.y, pixels).ok_or_else(|| corrupt("data"))?)
}

/// A `PortableCompressedTexture2D`. After a header of 20 bytes, each mipmap is a length and a PNG or a WebP.
pub(super) fn compressed_image(texture: &Resource) -> Result<Vec<u8>> {
    let stored = texture.read("_data", bytes)?.unwrap_or_default();
    // The modes after lossless and lossy are GPU-compressed formats.
    if stored.first().is_some_and(|mode| *mode > 1) {
        return Err(texture.error(Cause::unsupported("a texture that is compressed for graphics cards is not read")));
    }
    let first = || {
        let (length, rest) = stored.get(20..)?.split_first_chunk()?;
        let file = rest.get(..u32::from_le_bytes(*length) as usize)?;
        // Godot puts a tag of its own before a PNG, and in older versions before a WebP too.
        Some(file.strip_prefix(b"PNG ").or(file.strip_prefix(b"WEBP")).unwrap_or(file).to_vec())
    };
    first().ok_or_else(|| texture.error(Cause::corrupt("a PortableCompressedTexture2D has no valid data")))
}

/// Counts an image and its encoded copy.
pub(super) fn reserve(job: &mut Job, texture: &Resource, size: UVec2) -> Result<()> {
    check_size(size).map_err(|cause| texture.error(cause))?;
    job.reserve(2 * decoded_bytes(size)).map_err(|cause| texture.error(cause))
}

pub(super) fn encode(texture: &Resource, image: &RgbaImage) -> Result<Vec<u8>> {
    let mut encoded = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut encoded, CompressionType::Fast, FilterType::Up);
    image.write_with_encoder(encoder).map_err(|cause| texture.error(Cause::corrupt(cause)))?;
    Ok(encoded)
}

/// A `PackedByteArray`: a list of numbers or, from Godot 4.3, base64.
fn bytes(value: &Value) -> Option<Vec<u8>> {
    match values::arguments(value)? {
        [Value::Str(text)] => STANDARD_PAD_INDIFFERENT.decode(text).ok(),
        numbers => numbers.iter().map(|byte| u8::try_from(values::number(byte)? as i64).ok()).collect(),
    }
}
