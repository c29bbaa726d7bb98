//! Parses animated WebP. Each frame is wrapped as a still WebP to decode it, because the decoder's own compositing
//! darkens opaque pixels by one level, and clears too much before a full-size frame.

use std::io::SeekFrom;
use std::ops::Range;
use std::time::Duration;

use glam::UVec2;
use image::{ImageFormat, RgbaImage};

use super::patches::{Animation, Disposal, Patch, decode_wrapped, take, take_vec};
use crate::error::Cause;
use crate::files::{Reader, TRUNCATED};
use crate::read::builder;
use crate::read::images::profile::is_srgb;

const HAS_ANIMATION: u8 = 0x02;
const HAS_ALPHA: u8 = 0x10;

pub(super) fn is_animated(head: &[u8]) -> bool {
    head.get(12..16) == Some(b"VP8X") && head.get(20).is_some_and(|flags| flags & HAS_ANIMATION != 0)
}

/// Whether the file is as long as its header says. The decoder would invent the rest of a truncated lossy image.
pub(crate) fn is_complete(bytes: &[u8]) -> bool {
    bytes.get(8..).is_some_and(|body| body.get(4..le_uint(&bytes[4..8]) as usize).is_some())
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

pub(super) fn parse(mut source: impl Reader) -> Result<Animation, Cause> {
    let mut animation = Animation::new(UVec2::ZERO, Box::new(decode));
    animation.fault = parse_chunks(&mut source, &mut animation).err();
    Ok(animation)
}

fn parse_chunks(source: &mut impl Reader, animation: &mut Animation) -> Result<(), Cause> {
    let length = source.seek(SeekFrom::End(0))?;
    source.rewind()?;
    let stated = 8 + u64::from(le_uint(&take::<12>(source)?[4..8]));
    let mut start = 12;
    while start + 8 <= stated {
        let header = take::<8>(source)?;
        let size = u64::from(le_uint(&header[4..]));
        let data = start + 8..start + 8 + size;
        if data.end > length.min(stated) {
            return Err(Cause::corrupt(TRUNCATED));
        }
        start = data.end + size % 2;
        match (&header[..4], size) {
            (b"VP8X", 10..) if animation.patches.is_empty() => animation.size = u24_pair(&take::<10>(source)?[4..]) + 1,
            (b"ANIM", 6..) => animation.repeat = builder::repeat(le_uint(&take::<6>(source)?[4..])),
            (b"ICCP", _) => animation.has_non_srgb_profile = !is_srgb(&take_vec(source, size.min(1 << 20))?),
            (b"ANMF", 24..) => animation.push_inside(patch(take(source)?, data))?,
            (b"ANMF", _) => return Err(Cause::corrupt("it is corrupt: a frame has no image")),
            _ => {}
        }
        source.seek(SeekFrom::Start(start))?;
    }
    Ok(())
}

fn patch(header: [u8; 16], bytes: Range<u64>) -> Patch {
    Patch {
        corner: u24_pair(&header) * 2,
        size: u24_pair(&header[6..]) + 1,
        delay: Duration::from_millis(le_uint(&header[12..15]).into()),
        blends: header[15] & 2 == 0,
        disposal: if header[15] & 1 == 0 { Disposal::Keep } else { Disposal::Clear },
        bytes,
        transparent: None,
    }
}

fn decode(patch: &Patch, data: &[u8]) -> Result<(RgbaImage, bool), Cause> {
    // Only a lossy image with separate alpha needs the extended header.
    let extended = chunk(b"VP8X", &[&[HAS_ALPHA, 0, 0, 0], &data[6..12]].concat());
    let bitstream = &data[16..];
    let header = if bitstream.starts_with(b"ALPH") { extended.as_slice() } else { &[] };
    decode_wrapped(chunk(b"RIFF", &[b"WEBP", header, bitstream].concat()), ImageFormat::WebP, patch.size)
}
