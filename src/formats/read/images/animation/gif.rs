//! Parses GIF.

use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use gif::{DecodeOptions, DecodingError, DisposalMethod};
use glam::UVec2;
use image::RgbaImage;

use super::patches::{Animation, Disposal, Patch};
use crate::anim::Repeat;
use crate::error::Cause;
use crate::formats::files::TRUNCATED;
use crate::sheet::check_size;

fn options() -> DecodeOptions {
    let mut options = DecodeOptions::new();
    options.skip_frame_decoding(true);
    options.allow_unknown_blocks(true);
    options
}

/// Whether it has a second image. Errors are left for the parser to report.
pub(super) fn is_animated(source: impl Read) -> bool {
    options()
        .read_info(source)
        .is_ok_and(|mut decoder| (0..2).all(|_| matches!(decoder.read_next_frame(), Ok(Some(_)))))
}

pub(super) fn parse(bytes: &[u8]) -> Result<Animation<'static>, Cause> {
    let mut decoder = options().read_info(bytes).map_err(gif_error)?;
    let global: Arc<[u8]> = decoder.global_palette().unwrap_or_default().into();
    let mut animation = Animation::new(UVec2::new(decoder.width().into(), decoder.height().into()));
    while let Some(frame) = decoder.read_next_frame().map_err(gif_error)? {
        let corner = UVec2::new(frame.left.into(), frame.top.into());
        let size = UVec2::new(frame.width.into(), frame.height.into());
        check_size(size.max(UVec2::ONE))?;
        // Browsers enlarge the canvas to fit the first image, and crop later ones.
        if animation.patches.is_empty() {
            animation.size = animation.size.max(corner + size);
        }
        let (frame, global) = (frame.clone(), Arc::clone(&global));
        animation.push(Patch {
            corner,
            size,
            delay: Duration::from_millis(10 * u64::from(frame.delay)),
            blends: true,
            disposal: match frame.dispose {
                DisposalMethod::Any | DisposalMethod::Keep => Disposal::Keep,
                DisposalMethod::Background => Disposal::Clear,
                DisposalMethod::Previous => Disposal::Restore,
            },
            decode: Box::new(move || decode(&frame, &global)),
        })?;
    }
    // GIF counts the plays after the first. The gif crate gives 0 when the file has no count.
    animation.repeat = match decoder.repeat() {
        gif::Repeat::Infinite => Repeat::Forever,
        gif::Repeat::Finite(repeats) => Repeat::Times(u32::from(repeats) + 1),
    };
    Ok(animation)
}

fn decode(frame: &gif::Frame<'_>, global: &[u8]) -> Result<RgbaImage, Cause> {
    let mut image = RgbaImage::new(frame.width.into(), frame.height.into());
    if image.is_empty() {
        return Ok(image);
    }
    let indices = decompress(&frame.buffer, image.len() / 4)
        .ok_or_else(|| Cause::corrupt("it is corrupt: a frame's pixels are incomplete"))?;
    let palette = frame.palette.as_deref().unwrap_or(global).as_chunks().0;
    // The first row and the row stride of each interlacing pass.
    let passes: &[(u32, usize)] = if frame.interlaced { &[(0, 8), (4, 8), (2, 4), (1, 2)] } else { &[(0, 1)] };
    let rows = passes.iter().flat_map(|&(first, stride)| (first..frame.height.into()).step_by(stride));
    for (y, row) in rows.zip(indices.chunks(frame.width.into())) {
        for (x, &index) in (0..).zip(row).filter(|(_, index)| frame.transparent != Some(**index)) {
            if let Some(&[r, g, b]) = palette.get(usize::from(index)) {
                image[(x, y)].0 = [r, g, b, 255];
            }
        }
    }
    Ok(image)
}

/// Decompresses LZW. The gif crate's own frame decoder loops forever if the codes end early.
fn decompress(stored: &[u8], length: usize) -> Option<Vec<u8>> {
    let (&code_size, mut codes) = stored.split_first().filter(|(size, _)| (1..=11).contains(*size))?;
    let mut decoder = weezl::decode::Decoder::new(weezl::BitOrder::Lsb, code_size);
    let (mut indices, mut filled) = (vec![0; length], 0);
    while filled < length {
        let step = decoder.decode_bytes(codes, &mut indices[filled..]);
        (codes, filled) = (&codes[step.consumed_in..], filled + step.consumed_out);
        if filled < length && !matches!(step.status, Ok(weezl::LzwStatus::Ok)) {
            return None;
        }
    }
    Some(indices)
}

fn gif_error(error: DecodingError) -> Cause {
    let cause = match &error {
        DecodingError::UnexpectedEof | DecodingError::Io(_) => Cause::corrupt(TRUNCATED),
        DecodingError::MemoryLimit | DecodingError::OutOfMemory => Cause::past_limit(&error),
        other => Cause::corrupt(format!("it is corrupt: {other}")),
    };
    cause.with_source(error)
}
