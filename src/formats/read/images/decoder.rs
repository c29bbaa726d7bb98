//! The limits and the errors of the `image` crate's decoders.

use std::io;

use image::ImageError;

use crate::error::Cause;
use crate::formats::files::TRUNCATED;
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
        ImageError::Decoding(ref cause) => Cause::corrupt(format!("the image is corrupt: {cause}")),
        ImageError::Limits(_) => Cause::past_limit(format!(
            "the image is too large: a side may be {MAX_SIDE} pixels at most, and a PNG's metadata {} MiB",
            MAX_PNG_METADATA >> 20
        )),
        ImageError::Unsupported(_) => Cause::unsupported(&error),
        _ => Cause::corrupt(&error),
    };
    cause.with_source(error)
}
