//! Reading GIF.

use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use gif::streaming_decoder::FrameDecoder;
use gif::{DecodeOptions, DecodingError, DisposalMethod};
use glam::UVec2;
use image::RgbaImage;

use super::{Animation, Disposal, Patch};
use crate::anim::Repeat;
use crate::formats::file::CUT_SHORT;
use crate::sheet::check_size;

fn options() -> DecodeOptions {
    let mut options = DecodeOptions::new();
    options.skip_frame_decoding(true);
    options.allow_unknown_blocks(true);
    options
}

/// Whether it has a second image. If it is corrupt, whoever reads it will say so.
pub(super) fn is_animated(source: impl Read) -> bool {
    options()
        .read_info(source)
        .is_ok_and(|mut decoder| (0..2).all(|_| matches!(decoder.read_next_frame(), Ok(Some(_)))))
}

pub(super) fn parse(bytes: &[u8]) -> Result<Animation<'static>, String> {
    let mut decoder = options().read_info(bytes).map_err(describe)?;
    let global: Arc<[u8]> = decoder.global_palette().unwrap_or_default().into();
    let mut animation = Animation::new(UVec2::new(decoder.width().into(), decoder.height().into()));
    while let Some(frame) = decoder.read_next_frame().map_err(describe)? {
        let corner = UVec2::new(frame.left.into(), frame.top.into());
        let size = UVec2::new(frame.width.into(), frame.height.into());
        check_size(size.max(UVec2::ONE))?;
        // Browsers make room for the first image, and crop later ones.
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
    // The count is of the plays after the first, and the crate gives 0 when there is none.
    animation.repeat = match decoder.repeat() {
        gif::Repeat::Infinite => Repeat::Forever,
        gif::Repeat::Finite(more) => Repeat::Times(u32::from(more) + 1),
    };
    Ok(animation)
}

fn decode(frame: &gif::Frame<'_>, global: &[u8]) -> Result<RgbaImage, String> {
    let mut image = RgbaImage::new(frame.width.into(), frame.height.into());
    let mut indices = vec![0; image.len() / 4];
    if !indices.is_empty() {
        FrameDecoder::new(options()).decode_lzw_encoded_frame_into_buffer(frame, &mut indices).map_err(describe)?;
    }
    let palette = frame.palette.as_deref().unwrap_or(global).as_chunks().0;
    for (pixel, index) in image.pixels_mut().zip(indices).filter(|(_, index)| frame.transparent != Some(*index)) {
        if let Some(&[r, g, b]) = palette.get(usize::from(index)) {
            pixel.0 = [r, g, b, 255];
        }
    }
    Ok(image)
}

fn describe(error: DecodingError) -> String {
    match error {
        DecodingError::UnexpectedEof | DecodingError::Io(_) => CUT_SHORT.to_owned(),
        other => format!("it is corrupt: {other}"),
    }
}
