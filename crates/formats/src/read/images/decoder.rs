//! What the decoders of images share: their limits, their errors, and straight alpha.

use std::io;

use image::ImageError;

use crate::error::Cause;
use crate::files::TRUNCATED;
use crate::sheet::MAX_SIDE;

/// The PNG decoder's memory limit covers everything but the pixels. Without one, a colour profile could inflate to a
/// thousand times its stored size.
pub(super) const MAX_PNG_METADATA: u64 = 128 << 20;

pub(super) fn image_error(error: ImageError) -> Cause {
    let cause = match error {
        ImageError::IoError(error) => {
            return match error.kind() {
                io::ErrorKind::UnexpectedEof => Cause::corrupt(TRUNCATED).with_source(error),
                // Some decoders report bad data as an I/O error.
                _ if error.raw_os_error().is_none() => Cause::corrupt(&error).with_source(error),
                _ => error.into(),
            };
        }
        ImageError::Decoding(ref cause) => {
            Cause::corrupt(format!("the image is corrupt: {}", with_chunk_names(&cause.to_string())))
        }
        ImageError::Limits(_) => Cause::past_limit(format!(
            "the image is too large: a side may be {MAX_SIDE} pixels at most, and a PNG's metadata {} MiB",
            MAX_PNG_METADATA >> 20
        )),
        ImageError::Unsupported(_) => Cause::unsupported(format!("{error}; save it as RGB or RGBA")),
        _ => Cause::corrupt(&error),
    };
    cause.with_source(error)
}

pub fn unpremultiply([r, g, b, alpha]: [u8; 4]) -> [u8; 4] {
    let divide = |value: u8| (u32::from(value) * 255 + u32::from(alpha) / 2).checked_div(alpha.into());
    let [r, g, b] = [r, g, b].map(|value| divide(value).map_or(0, |value| value.min(255) as u8));
    [r, g, b, alpha]
}

/// The png crate quotes a chunk by its whole Rust value: `ChunkType { type: IDAT, critical: true, ... }`.
fn with_chunk_names(message: &str) -> String {
    let mut parts = message.split("ChunkType { type: ");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        plain += part.split(',').next().unwrap_or_default();
        plain += part.split_once(" }").map_or("", |(_, rest)| rest);
    }
    plain
}
