//! Encodes a whole GIF in memory, with a given palette, frame step and price of a bit, and measures its error.

use gif::DisposalMethod;
use glam::UVec2;
use image::RgbaImage;

use super::fit::Original;
use super::lossy_lzw::{Coder, FORBIDDEN, KEEP, Target, distance};
use super::quantize::{self, Histogram, Search, vector};
use super::{CLEAR, gif_error};
use crate::error::Cause;
use crate::write::pixels::bounds;

/// What a pixel counts for that is solid where it should be clear, or the reverse: half the range in each channel.
const WRONG_ALPHA: f64 = 3.0 * 128.0 * 128.0;
const CACHE_BITS: u32 = 16;

/// A palette whose index 0 is transparent.
pub(super) struct Colors {
    table: Vec<u8>,
    floats: [[f32; 3]; 256],
    search: Search,
    neighbours: Vec<Vec<u8>>,
}

impl Colors {
    pub fn new(histogram: &Histogram, count: usize) -> Self {
        let mut colors = quantize::colors(histogram, count);
        colors.resize(colors.len().max(1), [0; 3]);
        let mut floats = [[0.0; 3]; 256];
        for (float, color) in floats[1..].iter_mut().zip(&colors) {
            *float = color.map(f32::from);
        }
        let by_distance = |from: usize| {
            let mut indices: Vec<u8> = (1..=colors.len() as u8).collect();
            indices.sort_by_key(|&index| distance(floats[from], floats[usize::from(index)]) as u32);
            indices
        };
        let neighbours = (0..=colors.len()).map(by_distance).collect();
        Self { table: [&[0; 3], colors.as_flattened()].concat(), floats, search: Search::new(&colors), neighbours }
    }

    pub fn count(&self) -> usize {
        self.neighbours.len() - 1
    }
}

/// A frame that is kept, with those that it stands in for.
struct Shot<'a> {
    frames: &'a [(RgbaImage, u16)],
    delay: u16,
}

impl Shot<'_> {
    /// The middle one is the closest to all the others.
    fn image(&self) -> &RgbaImage {
        &self.frames[(self.frames.len() - 1) / 2].0
    }
}

pub(super) struct Trial {
    pub bytes: Vec<u8>,
    /// The root-mean-square error of a channel, over the whole time.
    pub error: f64,
}

fn rgb([r, g, b, _]: [u8; 4]) -> [f32; 3] {
    [r, g, b].map(f32::from)
}

/// Groups of up to `step` frames, each short enough for one delay.
fn shots(mut frames: &[(RgbaImage, u16)], step: usize) -> Vec<Shot<'_>> {
    let mut shots = Vec::new();
    while !frames.is_empty() {
        let delays = frames.iter().take(step).scan(0_u16, |sum, (_, delay)| {
            *sum = sum.checked_add(*delay)?;
            Some(*sum)
        });
        let Some((count, delay)) = (1..).zip(delays).last() else { break };
        let (group, rest) = frames.split_at(count);
        shots.push(Shot { frames: group, delay });
        frames = rest;
    }
    shots
}

pub(super) fn encode(original: &Original, colors: &Colors, step: usize, price: f32) -> Result<Trial, Cause> {
    let shots = shots(&original.frames, step);
    let (width, height) = shots[0].image().dimensions();
    let mut encoder = gif::Encoder::new(Vec::new(), width as u16, height as u16, &colors.table).map_err(gif_error)?;
    if let Some(repeat) = original.repeat {
        encoder.set_repeat(repeat).map_err(gif_error)?;
    }
    let mut canvas = Canvas::new(colors, width, height);
    let mut coder = Coder::new(&colors.floats, &colors.neighbours);
    let mut squared_error = 0.0;
    for (number, shot) in shots.iter().enumerate() {
        let image = shot.image();
        let next = shots[(number + 1) % shots.len()].image();
        // As in the exact writer, only disposal can clear a pixel, and the first frame is whole.
        let to_clear = bounds(image, next, |now, next| now != CLEAR && next == CLEAR);
        let whole = Some((UVec2::ZERO, UVec2::new(width, height)));
        let changed = if number == 0 { whole } else { bounds(&canvas.source, image, |old, new| old != new) };
        let union = changed.into_iter().chain(to_clear).reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)));
        let (min, max) = union.unwrap_or((UVec2::ZERO, UVec2::ONE));
        let rows = (min.y..max.y).map(|y| (y * width) as usize);
        let places: Vec<usize> = rows.flat_map(|row| row + min.x as usize..row + max.x as usize).collect();

        let targets: Vec<_> = places.iter().map(|&at| canvas.target(at, &shots[number..])).collect();
        let (buffer, indices) = coder.compress(&targets, price);
        canvas.source.clone_from(image);
        canvas.paint(&places, &indices);
        squared_error += shot.frames.iter().map(|(frame, delay)| canvas.error(frame) * f64::from(*delay)).sum::<f64>();
        if to_clear.is_some() {
            canvas.clear(&places);
        }
        let frame = gif::Frame {
            delay: shot.delay,
            dispose: if to_clear.is_some() { DisposalMethod::Background } else { DisposalMethod::Keep },
            left: min.x as u16,
            top: min.y as u16,
            width: (max.x - min.x) as u16,
            height: (max.y - min.y) as u16,
            buffer: buffer.into(),
            transparent: Some(KEEP),
            ..Default::default()
        };
        encoder.write_lzw_pre_encoded_frame(&frame).map_err(gif_error)?;
    }
    let time: f64 = shots.iter().map(|shot| f64::from(shot.delay)).sum();
    let error = (squared_error / (3.0 * time * f64::from(width) * f64::from(height))).sqrt();
    Ok(Trial { bytes: encoder.into_inner().map_err(gif_error)?, error })
}

/// What a decoder's canvas holds.
struct Canvas<'a> {
    colors: &'a Colors,
    shown: Vec<[u8; 4]>,
    /// The same in the true colours.
    source: RgbaImage,
    /// For each pixel, how much longer its true colour lasts, if that is known. It is in hundredths of a second.
    lasts: Vec<u32>,
    /// The number of shots that were left when that colour ends.
    ends: Vec<u32>,
    /// Recent pixels by their hash, each with its nearest index.
    cache: Vec<([u8; 4], u8)>,
}

impl<'a> Canvas<'a> {
    fn new(colors: &'a Colors, width: u32, height: u32) -> Self {
        let pixels = width as usize * height as usize;
        Self {
            colors,
            shown: vec![CLEAR; pixels],
            source: RgbaImage::new(width, height),
            lasts: vec![0; pixels],
            ends: vec![u32::MAX; pixels],
            cache: vec![(CLEAR, KEEP); 1 << CACHE_BITS],
        }
    }

    /// A pixel of the first of `shots`, and its nearest colour.
    fn target(&mut self, at: usize, shots: &[Shot<'_>]) -> (Target, u8) {
        let pixel_of = |shot: &Shot<'_>| shot.image().as_chunks::<4>().0[at];
        let pixel = pixel_of(&shots[0]);
        if pixel == CLEAR {
            return (
                Target { color: [0.0; 3], weight: FORBIDDEN, kept_error: 0.0, best: KEEP, least_error: 0.0 },
                KEEP,
            );
        }
        // An error stays for as long as nothing is drawn over it, so a pixel that will not change counts for more.
        if self.ends[at] >= shots.len() as u32 {
            let same = shots.iter().take_while(|shot| pixel_of(shot) == pixel);
            self.ends[at] = (shots.len() - same.clone().count()) as u32;
            self.lasts[at] = same.map(|shot| u32::from(shot.delay)).sum();
        }
        let weight = self.lasts[at].max(shots[0].delay.into()) as f32;
        self.lasts[at] = self.lasts[at].saturating_sub(shots[0].delay.into());

        let color = rgb(pixel);
        let nearest = self.nearest(pixel);
        let drawn_error = weight * distance(color, self.colors.floats[usize::from(nearest)]);
        let shown = self.shown[at];
        let kept_error = if shown == CLEAR { FORBIDDEN } else { weight * distance(color, rgb(shown)) };
        let (best, least_error) = if kept_error <= drawn_error { (KEEP, kept_error) } else { (nearest, drawn_error) };
        (Target { color, weight, kept_error, best, least_error }, nearest)
    }

    fn nearest(&mut self, pixel: [u8; 4]) -> u8 {
        let slot = &mut self.cache[(u32::from_le_bytes(pixel).wrapping_mul(0x9e37_79b1) >> (32 - CACHE_BITS)) as usize];
        if slot.0 != pixel {
            *slot = (pixel, self.colors.search.nearest(vector([pixel[0], pixel[1], pixel[2]])).0 as u8 + 1);
        }
        slot.1
    }

    fn paint(&mut self, places: &[usize], indices: &[u8]) {
        for (&at, &index) in places.iter().zip(indices).filter(|(_, index)| **index != KEEP) {
            let [r, g, b] = self.colors.table.as_chunks().0[usize::from(index)];
            self.shown[at] = [r, g, b, 255];
        }
    }

    fn clear(&mut self, places: &[usize]) {
        for &at in places {
            self.shown[at] = CLEAR;
            self.source.as_chunks_mut().0[at] = CLEAR;
        }
    }

    /// The sum of the squared differences from an image.
    fn error(&self, image: &RgbaImage) -> f64 {
        let error = |(shown, wanted): (&[u8; 4], &[u8; 4])| {
            if shown[3] == wanted[3] { f64::from(distance(rgb(*shown), rgb(*wanted))) } else { WRONG_ALPHA }
        };
        self.shown.iter().zip(image.as_chunks().0).map(error).sum()
    }
}
