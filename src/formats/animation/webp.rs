//! Reading animated WebP. Each frame is wrapped as a still WebP, since the decoder's own compositing
//! darkens opaque pixels by one and clears too much before a frame of full size.

use std::time::Duration;

use glam::UVec2;
use image::ImageFormat;

use super::{Animation, Disposal, Patch, decode_wrapped};
use crate::formats::draft;
use crate::formats::file::CUT_SHORT;
use crate::formats::still::is_srgb;

const HAS_ANIMATION: u8 = 0x02;
const HAS_ALPHA: u8 = 0x10;

pub(super) fn is_animated(start: &[u8]) -> bool {
    start.get(12..16) == Some(b"VP8X") && start.get(20).is_some_and(|flags| flags & HAS_ANIMATION != 0)
}

/// Whether it is as long as it says. The decoder would make up the end of a lossy picture.
pub(in crate::formats) fn is_whole(bytes: &[u8]) -> bool {
    body(bytes).is_some()
}

fn body(bytes: &[u8]) -> Option<&[u8]> {
    bytes.get(8..)?.get(4..number(&bytes[4..8]) as usize)
}

fn number(bytes: &[u8]) -> u32 {
    bytes.iter().rfold(0, |number, &byte| number << 8 | u32::from(byte))
}

fn pair(bytes: &[u8]) -> UVec2 {
    UVec2::new(number(&bytes[..3]), number(&bytes[3..6]))
}

fn chunk(kind: &[u8], data: &[u8]) -> Vec<u8> {
    [kind, &(data.len() as u32).to_le_bytes(), data, &[0][..data.len() % 2]].concat()
}

pub(super) fn parse(bytes: &[u8]) -> Result<Animation<'_>, String> {
    let mut rest = body(bytes).ok_or(CUT_SHORT)?;
    let mut animation = Animation::new(UVec2::ZERO);
    while let Some(header) = rest.split_off(..8) {
        let data = rest.split_off(..number(&header[4..]) as usize).ok_or(CUT_SHORT)?;
        rest = rest.get(data.len() % 2..).unwrap_or_default();
        match (&header[..4], data.len()) {
            (b"VP8X", 10..) if animation.patches.is_empty() => animation.size = pair(&data[4..]) + 1,
            (b"ANIM", 6..) => animation.repeat = draft::repeat(number(&data[4..6])),
            (b"ICCP", _) => animation.foreign_colors = !is_srgb(data),
            (b"ANMF", 24..) => animation.push_inside(patch(data))?,
            (b"ANMF", _) => return Err("it is corrupt: a frame has no picture".to_owned()),
            _ => {}
        }
    }
    Ok(animation)
}

fn patch(data: &[u8]) -> Patch<'_> {
    let (size, flags, picture) = (pair(&data[6..]) + 1, data[15], &data[16..]);
    let decode = move || {
        // Only a lossy picture with separate alpha needs the extended header.
        let extended = chunk(b"VP8X", &[&[HAS_ALPHA, 0, 0, 0], &data[6..12]].concat());
        let header = if picture.starts_with(b"ALPH") { extended.as_slice() } else { &[] };
        decode_wrapped(chunk(b"RIFF", &[b"WEBP", header, picture].concat()), ImageFormat::WebP, size)
    };
    Patch {
        corner: pair(data) * 2,
        size,
        delay: Duration::from_millis(number(&data[12..15]).into()),
        blends: flags & 2 == 0,
        disposal: if flags & 1 == 0 { Disposal::Keep } else { Disposal::Clear },
        decode: Box::new(decode),
    }
}
