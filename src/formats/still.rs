//! Single pictures.

use glam::UVec2;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbaImage};

use super::file::{CUT_SHORT, File, explain};
use super::job::Job;
use super::{animation, sniff};
use crate::error::Result;
use crate::sheet::{MAX_BYTES, MAX_SIDE, check_size};

/// How messages name the formats of pictures.
pub(super) const FORMATS: &str = "PNG, JPEG, BMP, TGA, WebP or GIF";

/// PNG's decoder counts all but the pixels, and would inflate a colour profile a thousandfold.
const MAX_PNG_METADATA: u64 = 128 << 20;

/// What is known of a picture before it is decoded.
#[derive(Clone, Copy)]
pub(super) struct Header {
    pub size: UVec2,
    foreign_colors: bool,
}

pub(super) fn measure(file: &File<'_>) -> Result<Header> {
    let format = format(file)?;
    if format == ImageFormat::Gif {
        return Ok(Header { size: animation::measure_gif(file)?, foreign_colors: false });
    }
    let mut decoder = open(file, format)?;
    let profile = decoder.icc_profile().ok().flatten();
    Ok(Header { size: decoder.dimensions().into(), foreign_colors: profile.is_some_and(|profile| !is_srgb(&profile)) })
}

/// The picture, upright.
pub(super) fn read(file: &File<'_>) -> Result<RgbaImage> {
    let mut decoder = match format(file)? {
        ImageFormat::Gif => return animation::read_still_gif(file),
        ImageFormat::Jpeg if !jpeg_is_whole(&file.bytes(MAX_BYTES)?) => return Err(file.error(CUT_SHORT)),
        ImageFormat::WebP if !animation::webp_is_whole(&file.bytes(MAX_BYTES)?) => return Err(file.error(CUT_SHORT)),
        format => open(file, format)?,
    };
    let orientation = decoder.orientation().unwrap_or(image::metadata::Orientation::NoTransforms);
    let mut image = DynamicImage::from_decoder(decoder).map_err(|cause| file.error(describe(&cause)))?;
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}

fn format(file: &File<'_>) -> Result<ImageFormat> {
    sniff::picture(file)?.ok_or_else(|| file.error(format!("it is not a {FORMATS} picture")))
}

/// A decoder that has read the header, and found the size within the limit.
fn open<'a>(file: &File<'a>, format: ImageFormat) -> Result<impl ImageDecoder + 'a> {
    let mut reader = ImageReader::with_format(file.reader()?, format);
    let mut limits = image::Limits::default();
    // The limit on a side, below, is the one that counts; this is what it allows at 16 bits a channel.
    limits.max_alloc = Some(if format == ImageFormat::Png { MAX_PNG_METADATA } else { MAX_BYTES });
    reader.limits(limits);
    let decoder = reader.into_decoder().map_err(|cause| file.error(describe(&cause)))?;
    check_size(decoder.dimensions().into()).map_err(|cause| file.error(cause))?;
    Ok(decoder)
}

pub(super) fn describe(error: &ImageError) -> String {
    match error {
        ImageError::IoError(cause) if cause.kind() == std::io::ErrorKind::UnexpectedEof => CUT_SHORT.to_owned(),
        ImageError::IoError(cause) => explain(cause),
        ImageError::Decoding(cause) => format!("the picture is corrupt: {cause}"),
        ImageError::Limits(_) => format!(
            "the picture is too large: a side may be {MAX_SIDE} pixels at most, and a PNG's metadata {} MiB",
            MAX_PNG_METADATA >> 20
        ),
        other => other.to_string(),
    }
}

pub(super) const FOREIGN_COLORS: &str = "its colour profile is not applied; the values are taken as sRGB";

/// Warns once, since all the pictures of a sequence come from one program.
pub(super) fn mention_profile<'f>(job: &mut Job<'_>, mut pictures: impl Iterator<Item = (&'f File<'f>, Header)>) {
    if let Some((file, _)) = pictures.find(|(_, header)| header.foreign_colors) {
        job.warn(file, FOREIGN_COLORS);
    }
}

/// Whether an ICC profile calls itself sRGB, in ASCII or in UTF-16. Such profiles are small.
pub(super) fn is_srgb(profile: &[u8]) -> bool {
    let letters: Vec<u8> = profile.iter().take(1 << 20).copied().filter(|&byte| byte != 0).collect();
    letters.windows(4).any(|word| word.eq_ignore_ascii_case(b"sRGB"))
}

/// Whether an end marker follows the first scan. The decoder would fill a missing end in with grey.
fn jpeg_is_whole(bytes: &[u8]) -> bool {
    let mut rest = bytes.get(2..).unwrap_or_default();
    loop {
        rest = match rest {
            [0xff, 0xda, scan @ ..] => return scan.windows(2).any(|pair| pair == [0xff, 0xd9]),
            // Segments are skipped whole, since a thumbnail in one has markers of its own.
            [0xff, 0xc0..=0xfe, high, low, ..] => {
                rest.get(2 + usize::from(u16::from_be_bytes([*high, *low]))..).unwrap_or_default()
            }
            [_, after @ ..] => after,
            [] => return false,
        };
    }
}
