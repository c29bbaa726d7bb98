//! Parses animated PNG. Each frame is wrapped as a still PNG to decode it, so every bit depth and colour type works.

use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use glam::UVec2;
use image::ImageFormat;

use super::patches::{Animation, Disposal, Patch, decode_wrapped};
use crate::error::Cause;
use crate::formats::files::{Reader, TRUNCATED};
use crate::formats::read::builder;
use crate::formats::read::images::profile::is_srgb;

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

/// Whether an `acTL` chunk comes before the pixels.
pub(super) fn is_animated(mut source: impl Reader) -> bool {
    let mut skip = SIGNATURE.len() as i64;
    let mut header = [0; 8];
    while source.seek_relative(skip).and_then(|()| Read::read_exact(&mut source, &mut header)).is_ok() {
        match &header[4..] {
            b"acTL" => return true,
            b"IDAT" => return false,
            _ => skip = i64::from(be_u32(&header, 0)) + 4,
        }
    }
    false
}

fn be_u32(bytes: &[u8], at: usize) -> u32 {
    bytes[at..at + 4].iter().fold(0, |value, &byte| value << 8 | u32::from(byte))
}

fn checksum(kind: &[u8], data: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(kind);
    crc.update(data);
    crc.sum()
}

fn write_chunk(out: &mut Vec<u8>, kind: &[u8], data: &[u8]) {
    for part in [&(data.len() as u32).to_be_bytes(), kind, data, &checksum(kind, data).to_be_bytes()] {
        out.extend_from_slice(part);
    }
}

/// The next chunk's type and data.
fn take_chunk<'a>(rest: &mut &'a [u8]) -> Result<(&'a [u8], &'a [u8]), Cause> {
    let header = rest.split_off(..8).ok_or_else(|| Cause::corrupt(TRUNCATED))?;
    let (kind, data) =
        (&header[4..], rest.split_off(..be_u32(header, 0) as usize).ok_or_else(|| Cause::corrupt(TRUNCATED))?);
    let stated = be_u32(rest.split_off(..4).ok_or_else(|| Cause::corrupt(TRUNCATED))?, 0);
    if matches!(kind, b"IHDR" | b"PLTE" | b"IDAT" | b"acTL" | b"fcTL" | b"fdAT") && stated != checksum(kind, data) {
        return Err(Cause::corrupt(format!("it is corrupt: the checksum of a {} chunk is wrong", kind.escape_ascii())));
    }
    Ok((kind, data))
}

pub(super) fn parse(bytes: &[u8]) -> Result<Animation<'_>, Cause> {
    let mut rest = bytes.strip_prefix(SIGNATURE).ok_or_else(|| Cause::corrupt(TRUNCATED))?;
    let (b"IHDR", header @ [_, _, _, _, _, _, _, _, _, _, _, _, _]) = take_chunk(&mut rest)? else {
        return Err(Cause::corrupt("it is corrupt: it has no header"));
    };
    let mut animation = Animation::new(UVec2::new(be_u32(header, 0), be_u32(header, 4)));
    let (mut palette, mut stated) = (Vec::new(), 0);
    let mut frames: Vec<(&[u8], Vec<&[u8]>)> = Vec::new();
    loop {
        match take_chunk(&mut rest)? {
            (b"IEND", _) => break,
            (b"acTL", data) if data.len() == 8 => {
                (stated, animation.repeat) = (be_u32(data, 0), builder::repeat(be_u32(data, 4)))
            }
            (b"fcTL", data) if data.len() == 26 => frames.push((data, Vec::new())),
            (kind @ (b"PLTE" | b"tRNS"), data) if palette.len() + data.len() < 2048 => {
                write_chunk(&mut palette, kind, data)
            }
            (b"iCCP", data) => animation.has_non_srgb_profile = !profile_is_srgb(data),
            // Pixels before the first frame are the fallback image for programs without APNG support, and are
            // skipped.
            (b"IDAT", data) | (b"fdAT", [_, _, _, _, data @ ..]) => {
                frames.last_mut().into_iter().for_each(|(_, parts)| parts.push(data));
            }
            _ => {}
        }
    }
    if frames.len() != stated as usize {
        return Err(Cause::corrupt(format!("it is corrupt: it states {stated} frames, and has {}", frames.len())));
    }
    let palette: Arc<[u8]> = palette.into();
    for (control, parts) in frames {
        let (size, palette) = (UVec2::new(be_u32(control, 4), be_u32(control, 8)), Arc::clone(&palette));
        let (numerator, denominator) = (be_u32(control, 20) >> 16, be_u32(control, 20) & 0xffff);
        let decode = move || {
            let mut still = SIGNATURE.to_vec();
            write_chunk(&mut still, b"IHDR", &[&control[4..12], &header[8..]].concat());
            still.extend_from_slice(&palette);
            parts.iter().for_each(|part| write_chunk(&mut still, b"IDAT", part));
            write_chunk(&mut still, b"IEND", &[]);
            decode_wrapped(still, ImageFormat::Png, size)
        };
        animation.push_inside(Patch {
            corner: UVec2::new(be_u32(control, 12), be_u32(control, 16)),
            size,
            delay: Duration::from_secs(numerator.into()) / if denominator == 0 { 100 } else { denominator },
            blends: control[25] == 1,
            disposal: match control[24] {
                1 => Disposal::Clear,
                2 => Disposal::Restore,
                _ => Disposal::Keep,
            },
            decode: Box::new(decode),
        })?;
    }
    Ok(animation)
}

/// The chunk is a name, a zero byte, a compression method and the profile, whose description is near its start.
fn profile_is_srgb(chunk: &[u8]) -> bool {
    let compressed = chunk.iter().position(|&byte| byte == 0).and_then(|end| chunk.get(end + 2..)).unwrap_or_default();
    let mut profile = Vec::new();
    flate2::read::ZlibDecoder::new(compressed).take(1 << 16).read_to_end(&mut profile).is_err() || is_srgb(&profile)
}
