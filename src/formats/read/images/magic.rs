//! Tells an image's format from its first bytes.

use image::ImageFormat;

use crate::error::Result;
use crate::formats::files::InputFile;

pub fn detect_format(file: &InputFile) -> Result<Option<ImageFormat>> {
    let head = file.head_of_nonempty(32)?;
    Ok(format_by_magic(&head).or_else(|| is_tga(&head).then_some(ImageFormat::Tga)))
}

pub fn format_by_magic(head: &[u8]) -> Option<ImageFormat> {
    match image::guess_format(head).ok()? {
        // Text may begin with "BM" too, but only a BMP has a small header length after it.
        ImageFormat::Bmp => head.get(15..18).is_none_or(|high| high == [0; 3]).then_some(ImageFormat::Bmp),
        format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::Gif | ImageFormat::WebP) => Some(format),
        _ => None,
    }
}

/// TGA has no magic number, so this checks whether the header is plausible.
pub fn is_tga(head: &[u8]) -> bool {
    let Some(&[_, map, kind, .., w0, w1, h0, h1, depth, _]) = head.first_chunk::<18>() else { return false };
    matches!((map, kind), (1, 1 | 9) | (0 | 1, 2 | 3 | 10 | 11))
        && matches!(depth, 8 | 15 | 16 | 24 | 32)
        && [w0, w1] != [0; 2]
        && [h0, h1] != [0; 2]
}
