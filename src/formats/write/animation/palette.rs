//! Reducing an image to 256 colours.

use std::collections::HashMap;

use color_quant::NeuQuant;
use glam::U64Vec3;
use image::RgbaImage;

/// How many pixels to train NeuQuant on. Fewer give a poor palette, and many more are slow.
const SAMPLES: std::ops::Range<usize> = 20_000..200_000;

pub(super) struct Indexed {
    pub palette: Vec<[u8; 3]>,
    pub indices: Vec<u8>,
    /// The palette index of transparent pixels.
    pub transparent: Option<u8>,
    /// How many distinct opaque colours the image had.
    pub colors: usize,
}

/// Builds a palette, which is exact if the colours fit; transparency counts as one. Each pixel must be either opaque
/// or all zero.
pub(super) fn quantise(image: &RgbaImage) -> Indexed {
    let pixels = image.as_raw().as_chunks::<4>().0;
    let opaque: Vec<[u8; 4]> = pixels.iter().copied().filter(|pixel| pixel[3] != 0).collect();
    let mut counts: HashMap<[u8; 4], usize> = HashMap::new();
    for run in opaque.chunk_by(PartialEq::eq) {
        *counts.entry(run[0]).or_default() += run.len();
    }
    let mut colors: Vec<([u8; 4], usize)> = counts.into_iter().collect();
    colors.sort_unstable_by_key(|&(color, count)| (std::cmp::Reverse(count), color));
    // Some decoders clear to an opaque colour unless the frame has a transparent index, so reserve one if possible.
    let capacity = if opaque.len() == pixels.len() && colors.len() == 256 { 256 } else { 255 };

    // Colours of flat areas are kept exactly, or those areas would flicker from frame to frame.
    let all_fit = colors.len() <= capacity;
    let exact = colors.iter().take_while(|(_, count)| all_fit || count * 100 > opaque.len()).count();
    let mut palette: Vec<[u8; 3]> = colors[..exact].iter().map(|&([r, g, b, _], _)| [r, g, b]).collect();
    let mut indices: HashMap<[u8; 4], u8> = colors[..exact].iter().map(|(color, _)| *color).zip(0..=255).collect();
    if !all_fit {
        let rest: Vec<[u8; 4]> = opaque.iter().copied().filter(|color| !indices.contains_key(color)).collect();
        let rest = rest.repeat(SAMPLES.start.div_ceil(rest.len()));
        let network =
            NeuQuant::new((rest.len() / SAMPLES.end).clamp(1, 30) as i32, capacity - exact, rest.as_flattened());
        // Each entry then moves to the mean of the pixels that map to it, which minimises its error.
        let mut sums = vec![(U64Vec3::ZERO, 0); capacity - exact];
        for &(color @ [r, g, b, _], count) in &colors[exact..] {
            let index = network.index_of(&color);
            indices.insert(color, (exact + index) as u8);
            sums[index].0 += U64Vec3::from([r, g, b].map(u64::from)) * count as u64;
            sums[index].1 += count as u64;
        }
        palette.extend(
            sums.iter().map(|(sum, count)| ((sum + count / 2) / count.max(&1)).to_array().map(|mean| mean as u8)),
        );
    }
    let transparent = u8::try_from(palette.len()).ok();
    palette.extend(transparent.map(|_| [0; 3]));
    let index = |color| indices.get(color).copied().or(transparent).unwrap_or(0);
    let runs = pixels.chunk_by(PartialEq::eq).flat_map(|run| std::iter::repeat_n(index(&run[0]), run.len()));
    Indexed { palette, indices: runs.collect(), transparent, colors: colors.len() }
}
