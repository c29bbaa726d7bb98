//! Reads one still image.

use glam::UVec2;
use image::metadata::Orientation::{self, *};
use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage, imageops};

use super::decoder::{MAX_PNG_METADATA, image_error};
use super::magic::detect_format;
use super::profile::{PROFILE_IGNORED, is_srgb};
use super::tga::Tga;
use super::{animation, deep};
use crate::error::{Cause, Result};
use crate::files::{InputFile, TRUNCATED};
use crate::names::IMAGE_FORMATS;
use crate::read::readers::needs_feature;
use crate::sheet::{MAX_BYTES, check_size};

/// What is known of an image before it is decoded.
#[derive(Clone, Copy)]
pub struct Header {
    pub size: UVec2,
    /// A warning of something in the file that is not applied.
    pub caveat: Option<&'static str>,
    /// The memory that decoding takes, besides the result.
    pub working_bytes: u64,
}

pub fn read_header(file: &InputFile) -> Result<Header> {
    let format = format(file)?;
    if format == ImageFormat::Gif {
        let (size, working_bytes) = animation::measure_still_gif(file)?;
        return Ok(Header { size, caveat: None, working_bytes });
    }
    if format == ImageFormat::Tga {
        let tga = Tga::open(file)?;
        return Ok(Header { size: tga.size, caveat: tga.caveat(), working_bytes: 0 });
    }
    let mut decoder = open(file, format)?;
    let profile = decoder.icc_profile().ok().flatten();
    let (width, height) = decoder.dimensions();
    let is_turned = decoder.orientation().is_ok_and(is_turned);
    // The pixels are first decoded as they are stored, and JPEG and WebP need further buffers of about that size.
    let mut working_bytes = if decoder.color_type() == ColorType::Rgba8 { 0 } else { decoder.total_bytes() };
    if is_turned {
        working_bytes = working_bytes.max(4 * u64::from(width) * u64::from(height));
    }
    if matches!(format, ImageFormat::Jpeg | ImageFormat::WebP) {
        working_bytes += decoder.total_bytes() + file.length()?;
    }
    if is_deep(format) {
        // A copy in floats, and the decoder's own.
        working_bytes += 16 * u64::from(width) * u64::from(height) + decoder.total_bytes();
    }
    let has_more_pages = format == ImageFormat::Tiff && deep::tiff_facts(file).has_more_pages;
    let pages = has_more_pages.then_some("it has several pages, of which only the first is read");
    Ok(Header {
        size: if is_turned { UVec2::new(height, width) } else { UVec2::new(width, height) },
        caveat: pages.or(profile.filter(|profile| !is_srgb(profile)).map(|_| PROFILE_IGNORED)),
        working_bytes,
    })
}

/// Decodes an image whose header gave this size.
pub fn read_of_size(file: &InputFile, size: UVec2) -> Result<RgbaImage> {
    let changed = || file.error(Cause::corrupt("its size has changed since it was opened"));
    let image = read(file)?;
    if UVec2::from(image.dimensions()) != size {
        return Err(changed());
    }
    Ok(image)
}

/// Decodes the image, and applies its EXIF orientation.
pub fn read(file: &InputFile) -> Result<RgbaImage> {
    let format = format(file)?;
    let mut decoder = match format {
        ImageFormat::Gif => return animation::read_still_gif(file),
        ImageFormat::Tga => return Tga::open(file)?.decode(file),
        ImageFormat::Jpeg if !jpeg_is_complete(&file.bytes(MAX_BYTES)?) => {
            return Err(file.error(Cause::corrupt(TRUNCATED)));
        }
        ImageFormat::WebP if !animation::webp_is_complete(&file.bytes(MAX_BYTES)?) => {
            return Err(file.error(Cause::corrupt(TRUNCATED)));
        }
        format => open(file, format)?,
    };
    let orientation = decoder.orientation().unwrap_or(NoTransforms);
    let image = DynamicImage::from_decoder(decoder).map_err(|cause| file.error(image_error(cause)))?;
    Ok(upright(if is_deep(format) { deep::convert(file, format, image) } else { image.into_rgba8() }, orientation))
}

/// `DynamicImage::apply_orientation` would add its code for ten kinds of pixel to a page's download.
fn upright(mut image: RgbaImage, orientation: Orientation) -> RgbaImage {
    if is_turned(orientation) {
        image = imageops::rotate90(&image);
    }
    if matches!(orientation, FlipHorizontal | Rotate180 | Rotate90FlipH | Rotate270) {
        imageops::flip_horizontal_in_place(&mut image);
    }
    if matches!(orientation, FlipVertical | Rotate180 | Rotate270FlipH | Rotate270) {
        imageops::flip_vertical_in_place(&mut image);
    }
    image
}

fn is_turned(orientation: Orientation) -> bool {
    matches!(orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH)
}

fn is_deep(format: ImageFormat) -> bool {
    cfg!(any(feature = "tiff", feature = "exr")) && matches!(format, ImageFormat::Tiff | ImageFormat::OpenExr)
}

/// Whether a PNG or a JPEG ends as its format requires. Other formats have no end marker, and pass.
pub fn has_end_marker(file: &InputFile) -> Result<bool> {
    Ok(match format(file)? {
        ImageFormat::Png => file.tail(8)?.starts_with(b"IEND"),
        ImageFormat::Jpeg => file.tail(2)? == [0xff, 0xd9],
        _ => true,
    })
}

/// It is inlined so that a build that reads only PNG leaves out the other decoders.
#[inline(always)]
fn format(file: &InputFile) -> Result<ImageFormat> {
    match detect_format(file)? {
        Some(format) if cfg!(feature = "images") => Ok(format),
        Some(ImageFormat::Png) => Ok(ImageFormat::Png),
        Some(_) => Err(needs_feature(file, "an image other than a PNG", "images")),
        None => Err(file.error(Cause::unsupported(format!("it is not a {IMAGE_FORMATS} image")))),
    }
}

/// A decoder that has read the header. The size has been checked against the limit.
fn open(file: &InputFile, format: ImageFormat) -> Result<impl ImageDecoder> {
    if format == ImageFormat::Png && file.head(16)?.ends_with(b"CgBI") {
        let message = "it is a PNG that Xcode has rewritten for iOS (CgBI), which is not supported; use the original, \
            or restore it with `xcrun pngcrush -revert-iphone-optimizations`";
        return Err(file.error(Cause::unsupported(message)));
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_orientation_is_applied_as_the_image_crate_does() {
        let stored = RgbaImage::from_fn(3, 2, |x, y| [x as u8, y as u8, 0, 255].into());
        for orientation in (1..=8).map(|tag| Orientation::from_exif(tag).unwrap()) {
            let mut expected = DynamicImage::from(stored.clone());
            expected.apply_orientation(orientation);
            assert_eq!(upright(stored.clone(), orientation), expected.into_rgba8(), "{orientation:?}");
        }
    }
}
