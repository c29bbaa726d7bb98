//! Projects an image onto each axis, so that trying a grid never reads the pixels again.

use image::RgbaImage;

use super::Background;

/// Each line is averaged down to this many samples to compare it with other lines.
const MAX_BANDS: usize = 64;
/// The most samples of all lines together. Long axes get fewer bands, since the autocorrelation reads every sample
/// once for each lag.
const MAX_SAMPLES: usize = 1 << 17;
/// The most changes of colour along a grid line. It may stop short of both edges, and have one gap.
const MAX_RULE_CHANGES: u32 = 4;

/// Sums over one column or row of pixels.
#[derive(Clone, Copy, Default)]
pub(super) struct Line {
    /// How much of the background the pixels hide.
    pub ink: u32,
    /// Ink that touches ink in the line before.
    pub contact: u32,
    /// Difference in colour from the line before.
    pub edge: u32,
    /// How often the colour changes along the line.
    pub changes: u32,
    /// Whether this may be part of a gutter: it is all one colour, or looks like a grid line drawn between cells.
    pub is_plain: bool,
}

impl Line {
    /// Adds a pixel. `before` is its neighbour in the line before, and `edge` is its difference from that neighbour.
    /// `along` is its difference from the previous pixel of this line.
    #[inline]
    fn add(&mut self, sample: Sample, before: Sample, edge: u32, along: u32) {
        self.ink += u32::from(sample[3]);
        self.contact += u32::from(sample[3].min(before[3]));
        self.edge += edge;
        self.changes += u32::from(along > 0);
    }
}

/// The columns of an image, or its rows.
pub(super) struct Profile {
    pub lines: Vec<Line>,
    /// By lag, how well the picture matches a shifted copy of itself.
    pub repeats: Vec<f32>,
}

/// Premultiplied red, green and blue, then coverage. All background is zero.
type Sample = [u8; 4];

impl Profile {
    /// The profiles of the columns and of the rows.
    pub fn both(image: &RgbaImage, background: Background) -> [Self; 2] {
        let width = image.width() as usize;
        let height = image.height() as usize;
        let mut columns = Sums::new(width, height);
        let mut rows = Sums::new(height, width);
        let mut above = vec![[0; 4]; width];
        let mut samples = vec![[0; 4]; width];
        for (y, row) in image.rows().enumerate() {
            for (sample, &pixel) in samples.iter_mut().zip(row) {
                let coverage = background.coverage(pixel);
                let scale = |channel: usize| (u16::from(pixel[channel]) * u16::from(coverage) / 255) as u8;
                *sample = [scale(0), scale(1), scale(2), coverage];
            }
            let mut left = [0; 4];
            let mut line = Line::default();
            for (x, (&sample, &above)) in samples.iter().zip(&above).enumerate() {
                if sample[3] | left[3] | above[3] == 0 {
                    continue;
                }
                let across = if x > 0 { difference(sample, left) } else { 0 };
                let down = if y > 0 { difference(sample, above) } else { 0 };
                columns.lines[x].add(sample, left, across, down);
                line.add(sample, above, down, across);
                let brightness = difference(sample, [0; 4]);
                columns.brightness[columns.band_at[y] * width + x] += brightness;
                rows.brightness[rows.band_at[x] * height + y] += brightness;
                left = sample;
            }
            rows.lines[y] = line;
            std::mem::swap(&mut above, &mut samples);
        }
        [columns.finish(), rows.finish()]
    }
}

#[inline]
fn difference(a: Sample, b: Sample) -> u32 {
    (0..4).map(|channel| u32::from(a[channel].abs_diff(b[channel]))).sum()
}

/// A profile that is still being added up.
struct Sums {
    lines: Vec<Line>,
    bands: usize,
    /// The band of each position along a line.
    band_at: Vec<usize>,
    /// Indexed by band and then by line, so that a row of pixels is added in memory order.
    brightness: Vec<u32>,
}

impl Sums {
    fn new(lines: usize, length: usize) -> Self {
        let bands = (MAX_SAMPLES / lines.max(1)).min(length).clamp(1, MAX_BANDS);
        let band_at = (0..length).map(|position| position * bands / length).collect();
        Self { lines: vec![Line::default(); lines], bands, band_at, brightness: vec![0; lines * bands] }
    }

    fn finish(mut self) -> Profile {
        let half_inked = self.band_at.len() as u32 * 128;
        for line in &mut self.lines {
            line.is_plain = line.changes == 0 || (line.ink >= half_inked && line.changes <= MAX_RULE_CHANGES);
        }
        let count = self.lines.len();
        let by_line: Vec<_> =
            (0..count).flat_map(|line| self.brightness[line..].iter().step_by(count)).copied().collect();
        Profile { repeats: repeats(&by_line, self.bands), lines: self.lines }
    }
}

/// For each lag, how much better the values match a copy shifted by that lag than by nearby lags. Each is -1 to 1.
fn repeats(values: &[u32], per_line: usize) -> Vec<f32> {
    let largest = values.iter().fold(1, |most, &value| value.max(most));
    let bytes: Vec<u8> = values.iter().map(|&value| (u64::from(value) * 255 / u64::from(largest)) as u8).collect();
    let lines = values.len() / per_line;
    let sum = |bytes: &[u8]| bytes.iter().map(|&byte| u32::from(byte)).sum::<u32>();
    let mut overlap = 2 * sum(&bytes);
    let mismatch = |lag: usize| {
        let early = &bytes[..bytes.len() - lag * per_line];
        let late = &bytes[lag * per_line..];
        let distance: u32 = early.iter().zip(late).map(|(&a, &b)| (i32::from(a) - i32::from(b)).unsigned_abs()).sum();
        let mismatch = (distance + 1) as f32 / (overlap + 1) as f32;
        overlap -= sum(&early[early.len() - per_line..]) + sum(&late[..per_line]);
        mismatch
    };
    let mismatches: Vec<f32> = (0..lines).map(mismatch).collect();
    let mean = |range: &[f32]| range.iter().sum::<f32>() / range.len() as f32;
    let contrast = |lag: usize| {
        let shorter = mean(&mismatches[lag / 2..=lag]);
        let longer = mean(&mismatches[lag..lines.min(lag + lag / 2 + 1)]);
        let around = (shorter + longer) / 2.0;
        (around - mismatches[lag]) / around.max(mismatches[lag])
    };
    (0..lines).map(contrast).collect()
}
