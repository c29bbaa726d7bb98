//! Reads one still image.

use glam::UVec2;
use image::metadata::Orientation::{NoTransforms, Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};

use super::animation;
use super::decoder::{MAX_PNG_METADATA, image_error};
use super::magic::detect_format;
use super::profile::is_srgb;
use crate::error::{Cause, Result};
use crate::formats::files::{InputFile, TRUNCATED};
use crate::formats::names::IMAGE_FORMATS;
use crate::sheet::{MAX_BYTES, check_size};

/// What is known of an image before it is decoded.
#[derive(Clone, Copy)]
pub struct Header {
    pub size: UVec2,
    pub has_non_srgb_profile: bool,
}

pub fn read_header(file: &InputFile) -> Result<Header> {
    let format = format(file)?;
    if format == ImageFormat::Gif {
        return Ok(Header { size: animation::gif_size(file)?, has_non_srgb_profile: false });
    }
    let mut decoder = open(file, format)?;
    let profile = decoder.icc_profile().ok().flatten();
    let (width, height) = decoder.dimensions();
    let is_turned = matches!(decoder.orientation(), Ok(Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH));
    Ok(Header {
        size: if is_turned { UVec2::new(height, width) } else { UVec2::new(width, height) },
        has_non_srgb_profile: profile.is_some_and(|profile| !is_srgb(&profile)),
    })
}

/// Decodes an image whose header gave this size.
pub fn read_of_size(file: &InputFile, size: UVec2) -> Result<RgbaImage> {
    let changed = || file.error(Cause::corrupt("its size has changed since it was opened"));
    Some(read(file)?).filter(|image| UVec2::from(image.dimensions()) == size).ok_or_else(changed)
}

/// Decodes the image, and applies its EXIF orientation.
pub fn read(file: &InputFile) -> Result<RgbaImage> {
    let format = format(file)?;
    let mut decoder = match format {
        ImageFormat::Gif => return animation::read_still_gif(file),
        ImageFormat::Jpeg if !jpeg_is_complete(&file.bytes(MAX_BYTES)?) => {
            return Err(file.error(Cause::corrupt(TRUNCATED)));
        }
        ImageFormat::WebP if !animation::webp_is_complete(&file.bytes(MAX_BYTES)?) => {
            return Err(file.error(Cause::corrupt(TRUNCATED)));
        }
        format => open(file, format)?,
    };
    let orientation = decoder.orientation().unwrap_or(NoTransforms);
    let mut image = DynamicImage::from_decoder(decoder).map_err(|cause| file.error(image_error(cause)))?;
    image.apply_orientation(orientation);
    let mut image = image.into_rgba8();
    // A TGA with no alpha bits may still store a fourth byte. Some programs put real alpha there, so zeros decide.
    if format == ImageFormat::Tga && image.pixels().all(|pixel| pixel[3] == 0) && has_no_alpha_bits(&file.head(18)?) {
        image.pixels_mut().for_each(|pixel| pixel[3] = 255);
    }
    Ok(image)
}

fn has_no_alpha_bits(tga_header: &[u8]) -> bool {
    tga_header.last().is_some_and(|descriptor| descriptor & 0xf == 0)
}

/// Whether a PNG or a JPEG ends as its format requires. Other formats have no end marker, and pass.
pub fn has_end_marker(file: &InputFile) -> Result<bool> {
    Ok(match format(file)? {
        ImageFormat::Png => file.tail(8)?.starts_with(b"IEND"),
        ImageFormat::Jpeg => file.tail(2)? == [0xff, 0xd9],
        _ => true,
    })
}

fn format(file: &InputFile) -> Result<ImageFormat> {
    detect_format(file)?.ok_or_else(|| file.error(Cause::unsupported(format!("it is not a {IMAGE_FORMATS} image"))))
}

/// A decoder that has read the header. The size has been checked against the limit.
fn open(file: &InputFile, format: ImageFormat) -> Result<impl ImageDecoder> {
    let mut reader = ImageReader::with_format(file.reader()?, format);
    let mut limits = image::Limits::default();
    // The real limit is the one on each side, below. This allows the largest such image at 16 bits a channel.
    limits.max_alloc = Some(if format == ImageFormat::Png { MAX_PNG_METADATA } else { MAX_BYTES });
    reader.limits(limits);
    let decoder = reader.into_decoder().map_err(|cause| file.error(image_error(cause)))?;
    check_size(decoder.dimensions().into()).map_err(|cause| file.error(cause))?;
    Ok(decoder)
}

/// Whether an end marker follows the first scan. The decoder would fill the rest of a truncated image with grey.
fn jpeg_is_complete(bytes: &[u8]) -> bool {
    let mut rest = bytes.get(2..).unwrap_or_default();
    loop {
        rest = match rest {
            [0xff, 0xda, scan @ ..] => return scan.windows(2).any(|pair| pair == [0xff, 0xd9]),
            // Skip whole segments, since an embedded thumbnail has markers of its own.
            [0xff, 0xc0..=0xfe, high, low, ..] => {
                rest.get(2 + usize::from(u16::from_be_bytes([*high, *low]))..).unwrap_or_default()
            }
            [_, after @ ..] => after,
            [] => return false,
        };
    }
}
