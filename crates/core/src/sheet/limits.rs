//! Limits on the size and the number of frames, and on their memory.

use std::hint::black_box;

use glam::UVec2;

use crate::error::{Cause, ErrorKind};

/// The longest side of a frame, in pixels.
#[doc(hidden)]
pub const MAX_SIDE: u32 = 16_384;
/// Each frame has a few hundred bytes of overhead, and a mistaken 1x1 grid would make a frame of every pixel.
#[doc(hidden)]
pub const MAX_FRAMES: usize = 1 << 20;
/// What a frame takes besides its pixels, with its name and its place in the clips.
#[doc(hidden)]
pub const FRAME_OVERHEAD_BYTES: u64 = 512;
/// The default limit on the decoded size of one sheet's frames. A web page has at most 4 GiB of memory, and frames are
/// copied on their way to an atlas.
#[doc(hidden)]
pub const MAX_BYTES: u64 = if cfg!(target_arch = "wasm32") { 1 << 30 } else { 4 << 30 };
/// Working memory up to this size is not counted against a limit, so that small files can meet a small limit.
/// The program's own memory is not counted either.
#[doc(hidden)]
pub const UNCOUNTED_BYTES: u64 = 16 << 20;
/// Memory that must stay free for small allocations, which are not counted.
#[doc(hidden)]
pub const SPARE_BYTES: u64 = 32 << 20;

/// Refuses an image that is empty or too large.
#[doc(hidden)]
pub fn check_size(size: UVec2) -> Result<(), Cause> {
    let kind = if size.max_element() > MAX_SIDE {
        ErrorKind::LimitExceeded
    } else if size.min_element() == 0 {
        ErrorKind::Corrupt
    } else {
        return Ok(());
    };
    let UVec2 { x, y } = size;
    Err(Cause::new(kind, format!("the size is {x}x{y}, but each side must be from 1 to {MAX_SIDE} pixels")))
}

/// Refuses more frames than a sheet may have.
#[doc(hidden)]
pub fn check_count(frames: usize) -> Result<(), Cause> {
    if frames > MAX_FRAMES {
        return Err(Cause::past_limit(format!("there are over {MAX_FRAMES} frames, which is the limit")));
    }
    Ok(())
}

/// Refuses frames that take too much memory in total.
#[doc(hidden)]
pub fn check_bytes(bytes: u64) -> Result<(), Cause> {
    if bytes > MAX_BYTES {
        let needed = bytes.div_ceil(1 << 20);
        let limit = MAX_BYTES >> 20;
        return Err(Cause::past_limit(format!("the frames would take {needed} MiB, over the limit of {limit} MiB")));
    }
    Ok(())
}

/// Checks that this much more memory is available, by reserving it and freeing it untouched. That detects the limit
/// set by a `ulimit`, Windows' page file or a browser.
#[doc(hidden)]
pub fn check_available(bytes: u64) -> Result<(), Cause> {
    if bytes < UNCOUNTED_BYTES {
        return Ok(());
    }
    let mut probe = Vec::<u8>::new();
    let length = usize::try_from(bytes.saturating_add(SPARE_BYTES)).unwrap_or(usize::MAX);
    let outcome = probe.try_reserve_exact(length);
    // The compiler may otherwise remove an allocation that is never used.
    black_box(&probe);
    outcome.map_err(|error| {
        let needed = bytes.div_ceil(1 << 20);
        let message = format!("it would take {needed} MiB more, over the system's limit for this process");
        Cause::past_limit(message).with_source(error)
    })
}
