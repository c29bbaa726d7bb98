//! Single pictures, recognised by their content.

use std::io::{BufRead, Read, Seek};

use glam::UVec2;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::file::{File, explain};
use crate::error::Result;
use crate::sheet::{Frame, check_size};

/// The extensions of the pictures that are picked out of a folder.
pub(super) const EXTENSIONS: [&str; 4] = ["png", "jpg", "jpeg", "bmp"];
/// How messages name those formats.
pub(super) const FORMATS: &str = "PNG, JPEG or BMP";

/// The picture's size, from its header alone.
pub(super) fn measure(file: &File<'_>) -> Result<UVec2> {
    Ok(open(file)?.dimensions().into())
}

pub(super) fn read(file: &File<'_>) -> Result<Frame> {
    let mut decoder = open(file)?;
    let orientation = decoder.orientation().unwrap_or(image::metadata::Orientation::NoTransforms);
    let mut image = DynamicImage::from_decoder(decoder).map_err(|cause| file.error(describe(&cause)))?;
    image.apply_orientation(orientation);
    Ok(Frame::new(file.path.to_string_lossy(), image.into_rgba8()))
}

/// A decoder that has read the header, and found the size within the limit.
fn open<'a>(file: &File<'a>) -> Result<impl ImageDecoder + 'a> {
    let unreadable = |cause| file.error(explain(&cause));
    let mut source = file.reader()?;
    let start = source.fill_buf().map_err(unreadable)?;
    if start.is_empty() {
        return Err(file.error("the file is empty"));
    }
    let format = image::guess_format(start).ok().filter(ImageFormat::reading_enabled);
    let format = format.ok_or_else(|| file.error(format!("it is not a {FORMATS} picture")))?;
    if format == ImageFormat::Jpeg {
        let mut bytes = Vec::new();
        source.read_to_end(&mut bytes).and_then(|_| source.rewind()).map_err(unreadable)?;
        if !jpeg_is_whole(&bytes) {
            return Err(file.error(CUT_SHORT));
        }
    }
    let mut reader = ImageReader::with_format(source, format);
    let mut limits = image::Limits::default();
    // The limit on a side, below, is the one that counts; this is what it allows at 16 bits a channel.
    limits.max_alloc = Some(crate::sheet::MAX_BYTES);
    reader.limits(limits);
    let decoder = reader.into_decoder().map_err(|cause| file.error(describe(&cause)))?;
    check_size(decoder.dimensions().into()).map_err(|cause| file.error(cause))?;
    Ok(decoder)
}

const CUT_SHORT: &str = "the file is cut short";

fn describe(error: &ImageError) -> String {
    match error {
        ImageError::IoError(cause) if cause.kind() == std::io::ErrorKind::UnexpectedEof => CUT_SHORT.to_owned(),
        ImageError::IoError(cause) => explain(cause),
        ImageError::Decoding(cause) => format!("the picture is corrupt: {cause}"),
        ImageError::Limits(_) => {
            format!("the picture is too large: a side may be {} pixels at most", crate::sheet::MAX_SIDE)
        }
        other => other.to_string(),
    }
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
