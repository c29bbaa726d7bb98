//! Writing GIF.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::time::Duration;

use color_quant::NeuQuant;
use glam::UVec2;
use image::RgbaImage;

use super::output::Output;
use super::recording::difference;
use crate::error::Result;

/// The index of clear pixels; colours have the 255 before it.
const CLEAR: u8 = 255;
/// Browsers show anything shorter for 100 ms.
const SHORTEST_CENTISECONDS: u128 = 2;

pub(super) struct GifWriter {
    encoder: gif::Encoder<BufWriter<File>>,
    /// What is on the canvas, unless that was cleared.
    shown: Option<RgbaImage>,
    /// A frame is held back, because how it is disposed of depends on the next.
    waiting: Option<(RgbaImage, Duration)>,
    written_centiseconds: u128,
}

impl GifWriter {
    pub fn new(output: &Output, size: UVec2) -> Result<Self> {
        let failed = |cause| output.error(io_error(cause));
        let [Ok(width), Ok(height)] = size.to_array().map(u16::try_from) else {
            return Err(output.error(io::Error::other("a GIF's sides are 65,535 pixels at most")));
        };
        let mut encoder = gif::Encoder::new(output.writer()?, width, height, &[]).map_err(failed)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
        Ok(Self { encoder, shown: None, waiting: None, written_centiseconds: 0 })
    }

    pub fn push(&mut self, mut image: RgbaImage, end: Duration) -> io::Result<()> {
        for pixel in image.pixels_mut() {
            pixel.0 = if pixel[3] < 128 { [0; 4] } else { [pixel[0], pixel[1], pixel[2], 255] };
        }
        let has_holes = image.pixels().any(|pixel| pixel[3] == 0);
        match self.waiting.replace((image, end)) {
            // A frame too short to show gives its time to the next, so the total stays true.
            Some((image, end)) if self.delay(end) >= SHORTEST_CENTISECONDS => self.write(image, end, has_holes),
            _ => Ok(()),
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        if let Some((image, end)) = self.waiting.take() {
            let has_holes = image.pixels().any(|pixel| pixel[3] == 0);
            self.write(image, end, has_holes)?;
        }
        self.encoder.into_inner().map_err(io_error)?.flush()
    }

    fn delay(&self, end: Duration) -> u128 {
        ((end.as_micros() + 5000) / 10_000).saturating_sub(self.written_centiseconds)
    }

    fn write(&mut self, image: RgbaImage, end: Duration, then_clear: bool) -> io::Result<()> {
        let delay = self.delay(end).clamp(SHORTEST_CENTISECONDS, u16::MAX.into());
        self.written_centiseconds += delay;
        // Only a frame's own area is cleared after it, so such a frame must be whole.
        let patch = self.shown.as_ref().filter(|_| !then_clear).map(|before| difference(before, &image));
        let (corner, pixels) = patch.as_ref().map_or((UVec2::ZERO, &image), |(corner, patch)| (*corner, patch));
        let (palette, indices) = quantise(pixels);
        let frame = gif::Frame {
            delay: delay as u16,
            dispose: if then_clear { gif::DisposalMethod::Background } else { gif::DisposalMethod::Keep },
            transparent: Some(CLEAR),
            left: corner.x as u16,
            top: corner.y as u16,
            width: pixels.width() as u16,
            height: pixels.height() as u16,
            palette: Some(palette),
            buffer: indices.into(),
            ..Default::default()
        };
        self.shown = (!then_clear).then_some(image);
        self.encoder.write_frame(&frame).map_err(io_error)
    }
}

fn io_error(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(cause) => cause,
        other => io::Error::other(other),
    }
}

/// A palette of 256 RGB colours and each pixel's index in it. It is exact for up to 255 colours.
fn quantise(image: &RgbaImage) -> (Vec<u8>, Vec<u8>) {
    let pixels = image.as_raw().as_chunks::<4>().0;
    let solid: Vec<[u8; 4]> = pixels.iter().copied().filter(|pixel| pixel[3] != 0).collect();
    let mut counts: HashMap<[u8; 4], usize> = HashMap::new();
    for run in solid.chunk_by(PartialEq::eq) {
        *counts.entry(run[0]).or_default() += run.len();
    }
    let mut colors: Vec<([u8; 4], usize)> = counts.into_iter().collect();
    colors.sort_unstable_by_key(|&(color, count)| (std::cmp::Reverse(count), color));

    // Colours of flat areas are kept exactly, or those areas would flicker from frame to frame.
    let all_fit = colors.len() <= usize::from(CLEAR);
    let exact = colors.iter().take_while(|(_, count)| all_fit || count * 100 > solid.len()).count();
    let mut palette: Vec<u8> = colors[..exact].iter().flat_map(|([r, g, b, _], _)| [*r, *g, *b]).collect();
    let mut indices: HashMap<[u8; 4], u8> = colors[..exact].iter().map(|(color, _)| *color).zip(0..=CLEAR).collect();
    if !all_fit {
        let rest: Vec<u8> = solid.iter().filter(|color| !indices.contains_key(*color)).flatten().copied().collect();
        let network = NeuQuant::new((rest.len() / 200_000).clamp(1, 30) as i32, usize::from(CLEAR) - exact, &rest);
        palette.extend(network.color_map_rgb());
        indices.extend(colors[exact..].iter().map(|(color, _)| (*color, (exact + network.index_of(color)) as u8)));
    }
    palette.resize(256 * 3, 0);
    let runs = pixels.chunk_by(PartialEq::eq);
    (
        palette,
        runs.flat_map(|run| std::iter::repeat_n(indices.get(&run[0]).copied().unwrap_or(CLEAR), run.len())).collect(),
    )
}
