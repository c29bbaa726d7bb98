//! Tells an image's format from its first bytes.

use image::ImageFormat;

use super::tga::is_tga;
use crate::error::Result;
use crate::files::InputFile;

pub fn detect_format(file: &InputFile) -> Result<Option<ImageFormat>> {
    let head = file.head_of_nonempty(32)?;
    Ok(format_by_magic(&head).or_else(|| is_tga(&head).then_some(ImageFormat::Tga)))
}

pub fn format_by_magic(head: &[u8]) -> Option<ImageFormat> {
    match image::guess_format(head).ok()? {
        // Text may begin with "BM" too, but only a BMP has a small header length after it.
        ImageFormat::Bmp => head.get(15..18).is_none_or(|high| high == [0; 3]).then_some(ImageFormat::Bmp),
        format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::Gif | ImageFormat::WebP) => Some(format),
        ImageFormat::Tiff if cfg!(feature = "tiff") => Some(ImageFormat::Tiff),
        ImageFormat::OpenExr if cfg!(feature = "exr") => Some(ImageFormat::OpenExr),
        _ => None,
    }
}
