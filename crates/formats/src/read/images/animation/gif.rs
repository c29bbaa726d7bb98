//! Parses GIF. The gif crate tells neither where a frame is in the file nor a disposal method past 3, and loops
//! forever on codes that end early, so only its LZW decoder, `weezl`, is used.

use std::time::Duration;

use glam::UVec2;
use image::RgbaImage;

use super::patches::{Animation, Disposal, Patch, read_error, take, take_vec};
use crate::anim::Repeat;
use crate::error::Cause;
use crate::files::Reader;
use crate::sheet::check_size;

const EXTENSION: u8 = 0x21;
const IMAGE: u8 = 0x2c;
const TRAILER: u8 = 0x3b;
const GRAPHIC_CONTROL: u8 = 0xf9;
const APPLICATION: u8 = 0xff;

/// Parses the first `max_frames` frames.
pub(super) fn parse(mut source: impl Reader, max_frames: usize) -> Result<Animation, Cause> {
    let [.., w0, w1, h0, h1, flags, _, _] = take::<13>(&mut source)?;
    let global = take_vec(&mut source, palette_bytes(flags))?;
    let codec = Box::new(move |patch: &Patch, bytes: &[u8]| decode(patch, bytes, &global));
    let mut animation = Animation::new(pair([w0, w1, h0, h1]), codec);
    animation.fault = parse_blocks(&mut source, &mut animation, max_frames).err();
    Ok(animation)
}

fn parse_blocks(source: &mut impl Reader, animation: &mut Animation, max_frames: usize) -> Result<(), Cause> {
    let mut control = [0; 4];
    // Many files have no trailer.
    while animation.patches.len() < max_frames && !source.fill_buf()?.is_empty() {
        match take(source)? {
            [TRAILER] => break,
            [IMAGE] => {
                let patch = patch(source, std::mem::take(&mut control))?;
                // Browsers enlarge the canvas to fit the first image, and crop later ones.
                if animation.patches.is_empty() {
                    animation.size = animation.size.max(patch.corner + patch.size);
                }
                animation.push(patch)?;
            }
            [EXTENSION] => {
                let [label] = take(source)?;
                let mut data = Vec::new();
                sub_blocks(source, |block| data.extend(block.iter().take(16 - data.len())))?;
                let looping = [b"NETSCAPE2.0", b"ANIMEXTS1.0"].iter().find_map(|name| data.strip_prefix(*name));
                match (label, &data[..], looping) {
                    (GRAPHIC_CONTROL, &[a, b, c, d, ..], _) => control = [a, b, c, d],
                    (APPLICATION, _, Some([1, 0, 0, ..])) => animation.repeat = Repeat::Forever,
                    // GIF counts the plays after the first.
                    (APPLICATION, _, Some(&[1, low, high, ..])) => {
                        animation.repeat = Repeat::Times(u32::from(u16::from_le_bytes([low, high])) + 1);
                    }
                    _ => {}
                }
            }
            [0] => {}
            _ => sub_blocks(source, |_| {})?,
        }
    }
    Ok(())
}

fn patch(source: &mut impl Reader, [flags, low, high, transparent]: [u8; 4]) -> Result<Patch, Cause> {
    let corner = pair(take(source)?);
    let size = pair(take(source)?);
    check_size(size.max(UVec2::ONE))?;
    let start = source.stream_position()?;
    let [image_flags] = take(source)?;
    // The palette, and the size of the codes.
    take_vec(source, palette_bytes(image_flags) + 1)?;
    sub_blocks(source, |_| {})?;
    Ok(Patch {
        corner,
        size,
        delay: Duration::from_millis(10 * u64::from(u16::from_le_bytes([low, high]))),
        blends: flags & 1 != 0,
        disposal: match flags >> 2 & 7 {
            2 => Disposal::Clear,
            // Early encoders wrote 4 for 3, and browsers accept that.
            3 | 4 => Disposal::Restore,
            _ => Disposal::Keep,
        },
        bytes: start..source.stream_position()?,
        transparent: (flags & 1 != 0).then_some(transparent),
    })
}

fn pair([x0, x1, y0, y1]: [u8; 4]) -> UVec2 {
    UVec2::new(u16::from_le_bytes([x0, x1]).into(), u16::from_le_bytes([y0, y1]).into())
}

fn palette_bytes(flags: u8) -> u64 {
    if flags & 0x80 == 0 { 0 } else { 6 << (flags & 7) }
}

fn sub_blocks(source: &mut impl std::io::Read, mut visit: impl FnMut(&[u8])) -> Result<(), Cause> {
    let mut buffer = [0; 255];
    while let [length @ 1..=255] = take(source)? {
        let block = &mut buffer[..length.into()];
        source.read_exact(block).map_err(read_error)?;
        visit(block);
    }
    Ok(())
}

fn decode(patch: &Patch, mut bytes: &[u8], global: &[u8]) -> Result<(RgbaImage, bool), Cause> {
    let mut image = RgbaImage::new(patch.size.x, patch.size.y);
    if image.is_empty() {
        return Ok((image, true));
    }
    let [flags] = take(&mut bytes)?;
    let local = take_vec(&mut bytes, palette_bytes(flags))?;
    let [code_size] = take(&mut bytes)?;
    let mut codes = Vec::new();
    sub_blocks(&mut bytes, |block| codes.extend_from_slice(block))?;
    let indices = decompress(code_size, &codes, image.len() / 4);
    if indices.is_empty() {
        return Err(Cause::corrupt("its pixels are corrupt"));
    }
    let mut palette = [[0; 4]; 256];
    let colors = if local.is_empty() { global } else { &local }.as_chunks().0;
    for (entry, &[r, g, b]) in palette.iter_mut().zip(colors) {
        *entry = [r, g, b, 255];
    }
    if let Some(index) = patch.transparent {
        palette[usize::from(index)] = [0; 4];
    }
    // The first row and the row stride of each interlacing pass.
    let passes: &[(usize, usize)] = if flags & 0x40 != 0 { &[(0, 8), (4, 8), (2, 4), (1, 2)] } else { &[(0, 1)] };
    let width = patch.size.x as usize;
    let height = patch.size.y as usize;
    let pixels = image.as_chunks_mut().0;
    let rows = passes.iter().flat_map(|&(y, step)| (y..height).step_by(step));
    for (y, row) in rows.zip(indices.chunks(width)) {
        for (pixel, &index) in pixels[y * width..].iter_mut().zip(row) {
            *pixel = palette[usize::from(index)];
        }
    }
    Ok((image, indices.len() == width * height))
}

/// Decompresses up to `length` bytes of LZW, as far as the codes are good.
fn decompress(code_size: u8, mut codes: &[u8], length: usize) -> Vec<u8> {
    if !(1..=11).contains(&code_size) {
        return Vec::new();
    }
    let mut decoder = weezl::decode::Decoder::new(weezl::BitOrder::Lsb, code_size);
    let mut indices = vec![0; length];
    let mut filled = 0;
    while filled < length {
        let step = decoder.decode_bytes(codes, &mut indices[filled..]);
        codes = &codes[step.consumed_in..];
        filled += step.consumed_out;
        if !matches!(step.status, Ok(weezl::LzwStatus::Ok)) {
            break;
        }
    }
    indices.truncate(filled);
    indices
}
