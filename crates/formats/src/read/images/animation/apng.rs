//! Parses animated PNG. Each frame is wrapped as a still PNG to decode it, so every bit depth and colour type works.

use std::io::{Read, SeekFrom};
use std::time::Duration;

use glam::UVec2;
use image::ImageFormat;

use super::patches::{Animation, Codec, Disposal, Patch, decode_wrapped, take, take_vec};
use crate::error::Cause;
use crate::files::{Reader, TRUNCATED};
use crate::read::builder;
use crate::read::images::profile::is_srgb;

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

/// The data of a chunk whose length and type have been read.
fn checked_data(source: &mut impl Read, header: [u8; 8]) -> Result<Vec<u8>, Cause> {
    let kind = &header[4..];
    let data = take_vec(source, be_u32(&header, 0).into())?;
    let stated = u32::from_be_bytes(take(source)?);
    if matches!(kind, b"IHDR" | b"PLTE" | b"IDAT" | b"acTL" | b"fcTL" | b"fdAT") && stated != checksum(kind, &data) {
        return Err(Cause::corrupt(format!("it is corrupt: the checksum of a {} chunk is wrong", kind.escape_ascii())));
    }
    Ok(data)
}

pub(super) fn parse(mut source: impl Reader) -> Result<Animation, Cause> {
    let length = source.seek(SeekFrom::End(0))?;
    source.seek(SeekFrom::Start(SIGNATURE.len() as u64))?;
    let header = match take(&mut source)? {
        first if first == *b"\0\0\0\x0dIHDR" => checked_data(&mut source, first)?,
        _ => return Err(Cause::corrupt("it is corrupt: it has no header")),
    };
    let size = UVec2::new(be_u32(&header, 0), be_u32(&header, 4));
    let mut parser = Parser { animation: Animation::new(size, codec(Vec::new(), Vec::new())), palette: Vec::new() };
    let fault = parser.chunks(&mut source, length).err();
    Ok(Animation { codec: codec(header, parser.palette), fault, ..parser.animation })
}

struct Parser {
    animation: Animation,
    /// The `PLTE` and `tRNS` chunks, which every frame needs.
    palette: Vec<u8>,
}

impl Parser {
    fn chunks(&mut self, source: &mut impl Reader, length: u64) -> Result<(), Cause> {
        let mut stated: u32 = 0;
        let mut open: Option<Patch> = None;
        let mut start = source.stream_position()?;
        while start < length {
            let header = take::<8>(source)?;
            let kind = &header[4..];
            let size = be_u32(&header, 0);
            let end = start + 12 + u64::from(size);
            match (kind, size) {
                (b"IEND", _) => break,
                (b"acTL", 8) => {
                    let data = checked_data(source, header)?;
                    stated = be_u32(&data, 0);
                    self.animation.repeat = builder::repeat(be_u32(&data, 4));
                }
                (b"fcTL", 26) => {
                    if let Some(patch) = open.take() {
                        self.animation.push_inside(patch)?;
                    }
                    open = Some(patch(&checked_data(source, header)?, end));
                }
                (b"PLTE" | b"tRNS", _) if self.palette.len() + (size as usize) < 2048 => {
                    write_chunk(&mut self.palette, kind, &checked_data(source, header)?);
                }
                (b"iCCP", _) => self.animation.has_non_srgb_profile = !profile_is_srgb(&checked_data(source, header)?),
                _ if end > length => return Err(Cause::corrupt(TRUNCATED)),
                _ => source.seek_relative(i64::from(size) + 4)?,
            }
            // Pixels before the first frame are the fallback image for programs without APNG support.
            if let Some(patch) = open.as_mut().filter(|_| matches!(kind, b"IDAT" | b"fdAT")) {
                patch.bytes.end = end;
            }
            start = end;
        }
        if let Some(patch) = open
            && !patch.bytes.is_empty()
        {
            self.animation.push_inside(patch)?;
        }
        match self.animation.patches.len() {
            count if count == stated as usize => Ok(()),
            _ if start >= length => Err(Cause::corrupt(TRUNCATED)),
            count => Err(Cause::corrupt(format!("it is corrupt: it states {stated} frames, and has {count}"))),
        }
    }
}

/// The patch of an `fcTL` chunk, whose data follows from `start`.
fn patch(control: &[u8], start: u64) -> Patch {
    let numerator = be_u32(control, 20) >> 16;
    let denominator = be_u32(control, 20) & 0xffff;
    Patch {
        corner: UVec2::new(be_u32(control, 12), be_u32(control, 16)),
        size: UVec2::new(be_u32(control, 4), be_u32(control, 8)),
        delay: Duration::from_secs(numerator.into()) / if denominator == 0 { 100 } else { denominator },
        blends: control[25] == 1,
        disposal: match control[24] {
            1 => Disposal::Clear,
            2 => Disposal::Restore,
            _ => Disposal::Keep,
        },
        bytes: start..start,
        transparent: None,
    }
}

fn codec(header: Vec<u8>, palette: Vec<u8>) -> Codec {
    Box::new(move |patch, mut chunks| {
        let mut still = SIGNATURE.to_vec();
        let size = patch.size.to_array().map(u32::to_be_bytes);
        write_chunk(&mut still, b"IHDR", &[size.as_flattened(), &header[8..]].concat());
        still.extend_from_slice(&palette);
        while !chunks.is_empty() {
            let chunk = take::<8>(&mut chunks)?;
            let data = checked_data(&mut chunks, chunk)?;
            match &chunk[4..] {
                b"IDAT" => write_chunk(&mut still, b"IDAT", &data),
                // An `fdAT` chunk begins with a sequence number.
                b"fdAT" if data.len() >= 4 => write_chunk(&mut still, b"IDAT", &data[4..]),
                _ => {}
            }
        }
        write_chunk(&mut still, b"IEND", &[]);
        decode_wrapped(still, ImageFormat::Png, patch.size)
    })
}

/// The chunk is a name, a zero byte, a compression method and the profile, whose description is near its start.
fn profile_is_srgb(chunk: &[u8]) -> bool {
    let compressed = chunk.iter().position(|&byte| byte == 0).and_then(|end| chunk.get(end + 2..)).unwrap_or_default();
    let mut profile = Vec::new();
    flate2::read::ZlibDecoder::new(compressed).take(1 << 16).read_to_end(&mut profile).is_err() || is_srgb(&profile)
}
