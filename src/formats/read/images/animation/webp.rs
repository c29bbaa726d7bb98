//! Parses animated WebP. Each frame is wrapped as a still WebP to decode it, because the decoder's own compositing
//! darkens opaque pixels by one level, and clears too much before a full-size frame.

use std::time::Duration;

use glam::UVec2;
use image::ImageFormat;

use super::patches::{Animation, Disposal, Patch, decode_wrapped};
use crate::error::Cause;
use crate::formats::files::TRUNCATED;
use crate::formats::read::builder;
use crate::formats::read::images::profile::is_srgb;

const HAS_ANIMATION: u8 = 0x02;
const HAS_ALPHA: u8 = 0x10;

pub(super) fn is_animated(head: &[u8]) -> bool {
    head.get(12..16) == Some(b"VP8X") && head.get(20).is_some_and(|flags| flags & HAS_ANIMATION != 0)
}

/// Whether the file is as long as its header says. The decoder would invent the rest of a truncated lossy image.
pub(in crate::formats) fn is_complete(bytes: &[u8]) -> bool {
    body(bytes).is_some()
}

fn body(bytes: &[u8]) -> Option<&[u8]> {
    bytes.get(8..)?.get(4..le_uint(&bytes[4..8]) as usize)
}

fn le_uint(bytes: &[u8]) -> u32 {
    bytes.iter().rfold(0, |value, &byte| value << 8 | u32::from(byte))
}

fn u24_pair(bytes: &[u8]) -> UVec2 {
    UVec2::new(le_uint(&bytes[..3]), le_uint(&bytes[3..6]))
}

fn chunk(kind: &[u8], data: &[u8]) -> Vec<u8> {
    [kind, &(data.len() as u32).to_le_bytes(), data, &[0][..data.len() % 2]].concat()
}

pub(super) fn parse(bytes: &[u8]) -> Result<Animation<'_>, Cause> {
    let mut rest = body(bytes).ok_or_else(|| Cause::corrupt(TRUNCATED))?;
    let mut animation = Animation::new(UVec2::ZERO);
    while let Some(header) = rest.split_off(..8) {
        let data = rest.split_off(..le_uint(&header[4..]) as usize).ok_or_else(|| Cause::corrupt(TRUNCATED))?;
        rest = rest.get(data.len() % 2..).unwrap_or_default();
        match (&header[..4], data.len()) {
            (b"VP8X", 10..) if animation.patches.is_empty() => animation.size = u24_pair(&data[4..]) + 1,
            (b"ANIM", 6..) => animation.repeat = builder::repeat(le_uint(&data[4..6])),
            (b"ICCP", _) => animation.has_non_srgb_profile = !is_srgb(data),
            (b"ANMF", 24..) => animation.push_inside(patch(data))?,
            (b"ANMF", _) => return Err(Cause::corrupt("it is corrupt: a frame has no image")),
            _ => {}
        }
    }
    Ok(animation)
}

fn patch(data: &[u8]) -> Patch<'_> {
    let (size, flags, bitstream) = (u24_pair(&data[6..]) + 1, data[15], &data[16..]);
    let decode = move || {
        // Only a lossy image with separate alpha needs the extended header.
        let extended = chunk(b"VP8X", &[&[HAS_ALPHA, 0, 0, 0], &data[6..12]].concat());
        let header = if bitstream.starts_with(b"ALPH") { extended.as_slice() } else { &[] };
        decode_wrapped(chunk(b"RIFF", &[b"WEBP", header, bitstream].concat()), ImageFormat::WebP, size)
    };
    Patch {
        corner: u24_pair(data) * 2,
        size,
        delay: Duration::from_millis(le_uint(&data[12..15]).into()),
        blends: flags & 2 == 0,
        disposal: if flags & 1 == 0 { Disposal::Keep } else { Disposal::Clear },
        decode: Box::new(decode),
    }
}
