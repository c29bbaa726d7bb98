//! Limits on the size and the number of frames.

use glam::UVec2;

use crate::error::{Cause, ErrorKind};

/// The longest side of a frame, in pixels.
pub(crate) const MAX_SIDE: u32 = 16_384;
/// Each frame has a few hundred bytes of overhead, and a mistaken 1x1 grid would make a frame of every pixel.
pub(crate) const MAX_FRAMES: usize = 1 << 20;
/// The default limit on the decoded size of one sheet's frames. A page has at most 4 GiB of memory, and frames are
/// copied on their way to an atlas.
pub(crate) const MAX_BYTES: u64 = if cfg!(target_arch = "wasm32") { 1 << 30 } else { 4 << 30 };

/// Refuses an image that is empty or too large.
pub(crate) fn check_size(size: UVec2) -> Result<(), Cause> {
    let kind = match size {
        _ if size.max_element() > MAX_SIDE => ErrorKind::LimitExceeded,
        _ if size.min_element() == 0 => ErrorKind::Corrupt,
        _ => return Ok(()),
    };
    let UVec2 { x, y } = size;
    Err(Cause::new(kind, format!("the size is {x}x{y}, but each side must be from 1 to {MAX_SIDE} pixels")))
}

/// Refuses more frames than a sheet may have.
pub(crate) fn check_count(frames: usize) -> Result<(), Cause> {
    if frames > MAX_FRAMES {
        return Err(Cause::past_limit(format!("there are over {MAX_FRAMES} frames, which is the limit")));
    }
    Ok(())
}

/// Refuses frames that take too much memory in total.
pub(crate) fn check_bytes(bytes: u64) -> Result<(), Cause> {
    if bytes > MAX_BYTES {
        let (needed, limit) = (bytes.div_ceil(1 << 20), MAX_BYTES >> 20);
        return Err(Cause::past_limit(format!("the frames would take {needed} MiB, over the limit of {limit} MiB")));
    }
    Ok(())
}
