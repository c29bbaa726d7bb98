//! Halves an image with a triangle filter. A stream does this for every frame, so it works in fixed point.

use image::RgbaImage;

/// The most source pixels that the filter reads along one axis. Its triangle is four source pixels wide.
const TAPS: usize = 4;

/// The source pixels of one output pixel along one axis, with weights that add up to 256.
type Taps = [(usize, u16); TAPS];

/// The next mipmap level of a premultiplied image, unless it is a single pixel.
pub(super) fn next_level(image: &RgbaImage) -> Option<RgbaImage> {
    let (width, height) = image.dimensions();
    if width == 1 && height == 1 {
        return None;
    }
    let columns = taps(width);
    let row_bytes = 4 * width as usize;
    let mut level = RgbaImage::new(width.div_ceil(2), height.div_ceil(2));
    let mut blended = vec![0u16; row_bytes];
    for (target, rows) in level.as_chunks_mut::<4>().0.chunks_exact_mut(columns.len()).zip(taps(height)) {
        let [a, b, c, d] = rows.map(|(y, _)| &image.as_raw()[y * row_bytes..][..row_bytes]);
        let weights = rows.map(|tap| tap.1);
        for ((((sum, a), b), c), d) in blended.iter_mut().zip(a).zip(b).zip(c).zip(d) {
            *sum = u16::from(*a) * weights[0]
                + u16::from(*b) * weights[1]
                + u16::from(*c) * weights[2]
                + u16::from(*d) * weights[3];
        }
        let pixels = blended.as_chunks::<4>().0;
        for (target, taps) in target.iter_mut().zip(&columns) {
            let mut sums = [1u32 << 15; 4];
            for &(x, weight) in taps {
                for (sum, value) in sums.iter_mut().zip(pixels[x]) {
                    *sum += u32::from(value) * u32::from(weight);
                }
            }
            *target = sums.map(|sum| (sum >> 16) as u8);
        }
    }
    Some(level)
}

fn taps(length: u32) -> Vec<Taps> {
    let ratio = f64::from(length) / f64::from(length.div_ceil(2));
    let of_pixel = |index: u32| {
        let center = (f64::from(index) + 0.5) * ratio - 0.5;
        let sources: [f64; TAPS] = std::array::from_fn(|tap| center.floor() - 1.0 + tap as f64);
        let is_inside = |at: f64| (0.0..f64::from(length)).contains(&at);
        let weights = sources.map(|at| if is_inside(at) { (1.0 - (at - center).abs() / ratio).max(0.0) } else { 0.0 });
        // Rounding the running sum makes the weights add up exactly.
        let total = weights.iter().sum::<f64>();
        let mut sum = 0.0;
        let mut given = 0;
        std::array::from_fn(|tap| {
            sum += weights[tap];
            let before = std::mem::replace(&mut given, (sum / total * 256.0).round() as u16);
            ((sources[tap] as usize).min(length as usize - 1), given - before)
        })
    };
    (0..length.div_ceil(2)).map(of_pixel).collect()
}

#[cfg(test)]
mod tests {
    use image::imageops::{FilterType, resize};

    use super::*;

    #[test]
    fn it_agrees_with_the_image_crate() {
        for (width, height) in [(2, 1), (1, 7), (16, 10), (33, 21), (3, 3)] {
            let image = RgbaImage::from_fn(width, height, |x, y| {
                [x * 97, y * 61, x * y * 31, 255].map(|channel| channel as u8).into()
            });
            let expected = resize(&image, width.div_ceil(2), height.div_ceil(2), FilterType::Triangle);
            let level = next_level(&image).unwrap();
            assert_eq!(level.dimensions(), expected.dimensions());
            assert!(
                level.iter().zip(expected.iter()).all(|(ours, theirs)| ours.abs_diff(*theirs) <= 1),
                "{width}x{height}"
            );
        }
        assert!(next_level(&RgbaImage::new(1, 1)).is_none());
    }
}
