//! Chooses a palette for each frame, and maps pixels to it.

use glam::{IVec3, UVec2};
use image::RgbaImage;

use super::quantize::{self, Histogram, Search, Tally, vector};

/// One of the 256 indices is kept for transparency.
const MAX_COLORS: usize = 255;
/// A new palette makes colours jump, so it has to divide the error by this much.
const WORTH_CHANGING: f64 = 2.0;
/// At this squared distance from its nearest colour, a pixel has plainly the wrong one.
const FAR: f64 = 48.0 * 48.0;
/// So few such pixels are taken for noise.
const FEW_STRAYS: f64 = 3.0;
/// The Bayer matrix: the order in which the pixels of a 4x4 tile turn lighter.
const THRESHOLDS: [usize; 16] = [0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5];
const CACHE_BITS: u32 = 14;

/// Whether a palette can hold all of an image's colours. Transparency counts as one.
pub(super) fn is_exact(image: &RgbaImage, histogram: &Histogram) -> bool {
    let opaque_pixels: u64 = histogram.iter().map(|(_, count)| count).sum();
    histogram.len() <= MAX_COLORS + usize::from(opaque_pixels == image.len() as u64 / 4)
}

/// How badly a palette fits a frame.
#[derive(Clone, Copy, Default)]
struct Misfit {
    /// The mean squared distance of the pixels from their nearest colours.
    mean: f64,
    /// The number of pixels that are far from all its colours. A small object hardly moves the mean.
    strays: f64,
}

impl Misfit {
    fn is_much_worse_than(self, other: Self) -> bool {
        self.mean > WORTH_CHANGING * other.mean || self.strays > WORTH_CHANGING * other.strays + FEW_STRAYS
    }
}

pub(super) struct Palette {
    colors: Vec<[u8; 3]>,
    search: Search,
    dither: bool,
    /// Recent pixels by their hash, each with its index for every position in the tile. It is filled on demand.
    cache: Vec<([u8; 4], [u8; 16])>,
}

impl Palette {
    fn new(histogram: &Histogram, count: usize, dither: bool) -> Self {
        let colors = quantize::colors(histogram, count);
        Self { search: Search::new(&colors), colors, dither, cache: Vec::new() }
    }

    /// The transparent index, which is 0 unless the colours need all 256. Some decoders clear to an opaque colour
    /// unless a frame has one.
    pub fn transparent(&self) -> Option<u8> {
        (self.colors.len() <= MAX_COLORS).then_some(0)
    }

    pub fn table(&self) -> Vec<u8> {
        let transparent_entry = self.transparent().map(|_| [0; 3]);
        transparent_entry.iter().chain(&self.colors).flatten().copied().collect()
    }

    fn misfit(&self, histogram: &Histogram) -> Misfit {
        let pixels = histogram.iter().map(|(_, count)| count).sum::<u64>() as f64;
        let mut misfit = Misfit::default();
        for &(color, count) in histogram {
            let distance = f64::from(self.search.nearest(vector(color)).1);
            misfit.mean += distance * count as f64 / pixels;
            misfit.strays += if distance > FAR { count as f64 } else { 0.0 };
        }
        misfit
    }

    /// The index of a pixel at a position, and the colour that it then has.
    pub fn map(&mut self, pixel: [u8; 4], UVec2 { x, y }: UVec2) -> (u8, [u8; 4]) {
        if pixel[3] == 0 || self.colors.is_empty() {
            return (0, [0; 4]);
        }
        self.cache.resize(1 << CACHE_BITS, Default::default());
        let slot = (u32::from_le_bytes(pixel).wrapping_mul(0x9e37_79b1) >> (32 - CACHE_BITS)) as usize;
        if self.cache[slot].0 != pixel {
            self.cache[slot] = (pixel, self.pattern(vector([pixel[0], pixel[1], pixel[2]])));
        }
        let position = self.cache[slot].1[THRESHOLDS[(y % 4 * 4 + x % 4) as usize]];
        let [r, g, b] = self.colors[usize::from(position)];
        (position + u8::from(self.transparent().is_some()), [r, g, b, 255])
    }

    /// Sixteen colours whose mean is the target, darkest first. Each makes up for the error of those before it.
    fn pattern(&self, target: IVec3) -> [u8; 16] {
        if !self.dither {
            return [self.search.nearest(target).0 as u8; 16];
        }
        // Without a limit, a colour that no mix can reach would draw specks of a very different one.
        let limit = 2 * (f64::from(self.search.nearest(target).1).sqrt().ceil() as i32) + 2;
        let mut error = IVec3::ZERO;
        let mut pattern = [0; 16];
        for entry in &mut pattern {
            let position = self.search.nearest(target + error).0;
            error = (error + target - vector(self.colors[position])).clamp(IVec3::splat(-limit), IVec3::splat(limit));
            *entry = position as u8;
        }
        pattern
            .sort_by_key(|&position| (vector(self.colors[usize::from(position)]).dot(IVec3::new(3, 6, 1)), position));
        pattern
    }
}

pub(super) struct Palettes {
    global: Palette,
    /// What has taken the global palette's place, after the picture changed too much for it.
    replacement: Option<Palette>,
    /// The palette of the last frame that had one of its own.
    own: Option<Palette>,
    /// That of the last palette that was fitted. No new one is tried until the present one is much worse.
    accepted: Misfit,
    dither: bool,
}

impl Palettes {
    /// Makes the global palette from the first frames.
    pub fn new<'a>(images: impl ExactSizeIterator<Item = &'a RgbaImage>, dither: bool) -> Self {
        let count = images.len();
        let mut all = Tally::default();
        // The colours of as many of the first frames as one palette holds.
        let mut exact = Histogram::new();
        let mut is_full = false;
        let mut are_exact = true;
        for image in images {
            let histogram = quantize::histogram(image.as_chunks().0.iter().copied());
            are_exact &= is_exact(image, &histogram);
            all.add(histogram);
            is_full = is_full || all.total().len() > MAX_COLORS;
            if !is_full {
                exact.clone_from(all.total());
            }
        }
        let histogram = if are_exact { &exact } else { all.total() };
        let global = Palette::new(histogram, MAX_COLORS, dither);
        let mut accepted = global.misfit(histogram);
        accepted.strays /= count as f64;
        Self { accepted, global, replacement: None, own: None, dither }
    }

    pub fn global_table(&self) -> Vec<u8> {
        self.global.table()
    }

    /// The palette for an image of which `new_pixels` have to be drawn, and whether it is the global one. A frame
    /// that `is_cleared` afterwards has to have a transparent index.
    pub fn choose(
        &mut self,
        image: &RgbaImage,
        histogram: &Histogram,
        new_pixels: impl Iterator<Item = [u8; 4]>,
        is_cleared: bool,
    ) -> (&mut Palette, bool) {
        if is_exact(image, histogram) {
            let needed = quantize::histogram(new_pixels);
            if self.global.misfit(&needed).mean == 0.0 {
                return (&mut self.global, true);
            }
            return (self.own.insert(Palette::new(&needed, MAX_COLORS + usize::from(!is_cleared), false)), false);
        }
        let misfit = self.replacement.as_ref().unwrap_or(&self.global).misfit(histogram);
        if misfit.is_much_worse_than(self.accepted) {
            let fresh = Palette::new(histogram, MAX_COLORS, self.dither);
            self.accepted = fresh.misfit(histogram);
            if misfit.is_much_worse_than(self.accepted) {
                self.replacement = Some(fresh);
            }
        }
        match &mut self.replacement {
            Some(palette) => (palette, false),
            None => (&mut self.global, true),
        }
    }
}
