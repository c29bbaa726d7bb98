//! Writes animated, lossless WebP. The `image` crate encodes each frame, and this puts them in a RIFF container.

use std::io::SeekFrom;

use glam::UVec2;
use image::codecs::webp::WebPEncoder;
use image::{ExtendedColorType, RgbaImage};

use super::delta::changed_part;
use crate::anim::Repeat;
use crate::error::Cause;
use crate::write::output::Sink;

/// `RIFF`, the length, and `WEBP`.
const HEADER_BYTES: usize = 12;
/// The longest side that libwebp reads.
const MAX_SIDE: u32 = 16_383;
const MAX_DELAY: u64 = (1 << 24) - 1;
const HAS_ANIMATION_AND_ALPHA: u8 = 0x02 | 0x10;
/// Frames replace their rectangle, since decoders round a blend in different ways.
const NO_BLENDING: u8 = 0x02;

pub(super) struct WebpWriter {
    file: Box<dyn Sink>,
    previous: Option<RgbaImage>,
}

fn u24(value: u32) -> [u8; 3] {
    let [low, middle, high, _] = value.to_le_bytes();
    [low, middle, high]
}

impl WebpWriter {
    pub fn new(mut file: Box<dyn Sink>, size: UVec2, plays: Repeat) -> Result<Self, Cause> {
        let UVec2 { x, y } = size;
        if size.max_element() > MAX_SIDE {
            return Err(Cause::unsupported(format!("it is {x}x{y}, but a WebP's sides are {MAX_SIDE} pixels at most")));
        }
        let plays = if let Repeat::Times(plays) = plays { plays.max(1) } else { 0 };
        let too_many = |_| Cause::unsupported(format!("it plays {plays} times, but a WebP plays 65535 times at most"));
        let plays = u16::try_from(plays).map_err(too_many)?;
        file.write_all(b"RIFF\0\0\0\0WEBP")?;
        let mut writer = Self { file, previous: None };
        writer.chunk(b"VP8X", &[&[HAS_ANIMATION_AND_ALPHA, 0, 0, 0], &u24(x - 1), &u24(y - 1)])?;
        writer.chunk(b"ANIM", &[&[0; 4], &plays.to_le_bytes()])?;
        Ok(writer)
    }

    /// The parts must have an even length in total.
    fn chunk(&mut self, kind: &[u8; 4], parts: &[&[u8]]) -> Result<(), Cause> {
        let length = parts.iter().map(|part| part.len() as u32).sum::<u32>().to_le_bytes();
        self.file.write_all(kind)?;
        self.file.write_all(&length)?;
        for part in parts {
            self.file.write_all(part)?;
        }
        Ok(())
    }

    pub fn push(&mut self, image: RgbaImage, milliseconds: u64) -> Result<(), Cause> {
        if milliseconds > MAX_DELAY {
            let seconds = milliseconds / 1000;
            let limit = MAX_DELAY / 1000;
            return Err(Cause::unsupported(format!("a frame lasts {seconds} s, but a WebP's lasts {limit} s at most")));
        }
        let part = self.previous.as_ref().map(|before| changed_part(before, &image, 2));
        let (corner, pixels) = part.as_ref().map_or((UVec2::ZERO, &image), |(corner, part)| (*corner, part));
        let mut still = Vec::new();
        let (width, height) = pixels.dimensions();
        let encoded = WebPEncoder::new_lossless(&mut still).encode(pixels, width, height, ExtendedColorType::Rgba8);
        encoded.map_err(|error| Cause::unsupported(&error).with_source(error))?;
        let header = [corner.x / 2, corner.y / 2, width - 1, height - 1, milliseconds as u32].map(u24);
        self.chunk(b"ANMF", &[header.as_flattened(), &[NO_BLENDING], &still[HEADER_BYTES..]])?;
        self.previous = Some(image);
        Ok(())
    }

    pub fn finish(mut self) -> Result<(), Cause> {
        let length = u32::try_from(self.file.stream_position()? - 8);
        let length = length.map_err(|_| Cause::unsupported("it is over 4 GiB, which is the most that a WebP holds"))?;
        self.file.seek(SeekFrom::Start(4))?;
        self.file.write_all(&length.to_le_bytes())?;
        Ok(self.file.flush()?)
    }
}
