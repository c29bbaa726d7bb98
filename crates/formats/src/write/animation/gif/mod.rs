//! Writes GIF.
//!
//! A frame stores only the rectangle that changed, and in it only the pixels that did. Frames share one palette for as
//! long as it suits them, so a pixel's colour depends only on its source and its position, and nothing flickers.

mod fit;
mod lossy;
mod lossy_lzw;
mod lzw;
mod palette;
mod quantize;

use std::collections::VecDeque;
use std::io::Write;

use gif::DisposalMethod;
use glam::UVec2;
use image::RgbaImage;

pub(super) use self::fit::Original;
use self::lzw::Compressor;
use self::palette::{Palette, Palettes};
use crate::anim::Repeat;
use crate::error::Cause;
use crate::write::output::Sink;
use crate::write::pixels::bounds;

/// The global palette is made from the first frames, up to this many pixels.
pub(super) const LOOK_AHEAD_PIXELS: usize = 8 << 20;
const CLEAR: [u8; 4] = [0; 4];

pub(super) struct GifWriter {
    /// The file, until its header is written.
    file: Option<Box<dyn Sink>>,
    stream: Option<FrameWriter>,
    size: [u16; 2],
    repeat: Option<gif::Repeat>,
    dither: bool,
    /// Frames with their delays. The last always waits, because its disposal method depends on the next.
    pending: VecDeque<(RgbaImage, u16)>,
    /// The first frame, which follows the last when the animation loops.
    first: Option<RgbaImage>,
    lost_alpha: bool,
}

impl GifWriter {
    pub fn new(file: Box<dyn Sink>, size: UVec2, plays: Repeat, dither: bool) -> Result<Self, Cause> {
        let [Ok(width), Ok(height)] = size.to_array().map(u16::try_from) else {
            let UVec2 { x, y } = size;
            return Err(Cause::unsupported(format!("it is {x}x{y}, but a GIF's sides are 65535 pixels at most")));
        };
        let repeat = repeat_count(plays)?;
        let file = Some(file);
        let size = [width, height];
        let pending = VecDeque::new();
        Ok(Self { file, stream: None, size, repeat, dither, pending, first: None, lost_alpha: false })
    }

    pub fn push(&mut self, mut image: RgbaImage, centiseconds: u64) -> Result<(), Cause> {
        let too_long =
            |_| format!("a frame lasts {} s, but a GIF's lasts 655.35 s at most", centiseconds as f64 / 100.0);
        let delay = u16::try_from(centiseconds).map_err(too_long).map_err(Cause::unsupported)?;
        self.lost_alpha |= harden_alpha(&mut image);
        self.first.get_or_insert_with(|| image.clone());
        let is_ready = self.stream.is_some() || (self.pending.len() + 1) * image.len() / 4 >= LOOK_AHEAD_PIXELS;
        self.pending.push_back((image, delay));
        if is_ready { self.write_all_but_the_last() } else { Ok(()) }
    }

    fn write_all_but_the_last(&mut self) -> Result<(), Cause> {
        if let Some(file) = self.file.take() {
            let palettes = Palettes::new(self.pending.iter().map(|(image, _)| image), self.dither);
            let [width, height] = self.size;
            let mut encoder = gif::Encoder::new(file, width, height, &palettes.global_table()).map_err(gif_error)?;
            if let Some(repeat) = self.repeat {
                encoder.set_repeat(repeat).map_err(gif_error)?;
            }
            let shown = RgbaImage::new(width.into(), height.into());
            let compressor = Compressor::new();
            self.stream = Some(FrameWriter { encoder, palettes, compressor, source: None, shown });
        }
        while let Some(stream) = &mut self.stream
            && self.pending.len() >= 2
        {
            let Some((image, delay)) = self.pending.pop_front() else { break };
            stream.write(image, delay, &self.pending[0].0)?;
        }
        Ok(())
    }

    pub fn finish(mut self, warnings: &mut Vec<String>) -> Result<(), Cause> {
        self.write_all_but_the_last()?;
        let no_frames = || Cause::invalid_input("it has no frames");
        let mut stream = self.stream.ok_or_else(no_frames)?;
        let first = self.first.ok_or_else(no_frames)?;
        let (last, delay) = self.pending.pop_back().ok_or_else(no_frames)?;
        stream.write(last, delay, &first)?;
        if self.lost_alpha {
            let remedy = "a background colour, .webp or .apng keeps soft edges";
            warnings.push(format!("GIF has no partial transparency, so each pixel is solid or clear; {remedy}"));
        }
        Ok(stream.encoder.into_inner().map_err(gif_error)?.flush()?)
    }
}

/// GIF counts the plays after the first. A file that plays once has no count.
fn repeat_count(plays: Repeat) -> Result<Option<gif::Repeat>, Cause> {
    Ok(match plays {
        Repeat::Times(0 | 1) => None,
        Repeat::Times(plays) => Some(gif::Repeat::Finite(u16::try_from(plays - 1).map_err(|_| {
            Cause::unsupported(format!("it plays {plays} times, but a GIF plays 65536 times at most"))
        })?)),
        Repeat::Forever => Some(gif::Repeat::Infinite),
    })
}

/// Makes each pixel solid or clear, and returns whether any was neither.
fn harden_alpha(image: &mut RgbaImage) -> bool {
    let mut was_soft = false;
    for pixel in image.pixels_mut() {
        was_soft |= !matches!(pixel[3], 0 | 255);
        pixel.0 = if pixel[3] < 128 { CLEAR } else { [pixel[0], pixel[1], pixel[2], 255] };
    }
    was_soft
}

/// Writes frames, and tracks what a decoder's canvas then holds.
struct FrameWriter {
    encoder: gif::Encoder<Box<dyn Sink>>,
    palettes: Palettes,
    compressor: Compressor,
    /// The canvas in the true colours, once a frame is written.
    source: Option<RgbaImage>,
    /// The canvas in the palettes' colours.
    shown: RgbaImage,
}

impl FrameWriter {
    fn write(&mut self, mut image: RgbaImage, delay: u16, next: &RgbaImage) -> Result<(), Cause> {
        let source = self.source.as_ref();
        let shown = &mut self.shown;
        let histogram = quantize::histogram(image.as_chunks().0.iter().copied());
        // A frame whose colours fit in one palette also redraws the pixels that earlier frames approximated.
        let before = source.map(|source| if palette::is_exact(&image, &histogram) { &*shown } else { source });
        // Decoders disagree on what lies around a first frame that is smaller than the canvas.
        let whole = Some((UVec2::ZERO, image.dimensions().into()));
        let changed = before.map_or(whole, |before| bounds(before, &image, |old, new| old != new));
        // A frame cannot make a pixel transparent. Only disposal can, which clears the rectangle of the frame before.
        let to_clear = bounds(&image, next, |now, next| now != CLEAR && next == CLEAR);
        let union = changed.into_iter().chain(to_clear).reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)));
        let (min, max) = union.unwrap_or((UVec2::ZERO, UVec2::ONE));
        let points = || (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| (x, y)));
        let is_new: Vec<_> = points().map(|at| before.map_or(CLEAR, |before| before[at].0) != image[at].0).collect();

        let new_pixels = points().zip(&is_new).filter(|(_, is_new)| **is_new).map(|(at, _)| image[at].0);
        let (palette, is_global) = self.palettes.choose(&image, &histogram, new_pixels, to_clear.is_some());
        let choices =
            points().zip(&is_new).map(|(at, &is_new)| draw(palette, at.into(), image[at].0, is_new, &mut shown[at].0));
        let frame = gif::Frame {
            delay,
            dispose: if to_clear.is_some() { DisposalMethod::Background } else { DisposalMethod::Keep },
            left: min.x as u16,
            top: min.y as u16,
            width: (max.x - min.x) as u16,
            height: (max.y - min.y) as u16,
            buffer: self.compressor.compress_best(&choices.collect::<Vec<_>>()).into(),
            transparent: palette.transparent(),
            palette: (!is_global).then(|| palette.table()),
            ..Default::default()
        };
        if to_clear.is_some() {
            for at in points() {
                image[at].0 = CLEAR;
                shown[at].0 = CLEAR;
            }
        }
        self.source = Some(image);
        self.encoder.write_lzw_pre_encoded_frame(&frame).map_err(gif_error)
    }
}

/// Updates a pixel of the canvas, and returns the two indices that give it its colour. They differ if it has that
/// colour already, since it may then be transparent or be drawn again.
fn draw(palette: &mut Palette, at: UVec2, color: [u8; 4], is_new: bool, shown: &mut [u8; 4]) -> [u8; 2] {
    let (index, drawn) = palette.map(color, at);
    match palette.transparent() {
        Some(transparent) if drawn == *shown => [transparent, index],
        Some(transparent) if !is_new => [transparent; 2],
        _ => {
            *shown = drawn;
            [index; 2]
        }
    }
}

fn gif_error(error: gif::EncodingError) -> Cause {
    match error {
        gif::EncodingError::Io(cause) => cause.into(),
        other => Cause::unsupported(&other).with_source(other),
    }
}
