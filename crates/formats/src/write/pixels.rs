//! Image operations that several writers share.

use std::borrow::Cow;

use glam::{IVec2, UVec2, UVec4, Vec4};
use image::{RgbaImage, imageops};

use crate::geom::Color;
use crate::sheet::Trimmed;

/// The part of an image at `corner` that lies on a canvas of this size.
pub(super) fn clip(pixels: Cow<'_, RgbaImage>, corner: IVec2, canvas: UVec2) -> Trimmed<'_> {
    let whole = UVec2::from(pixels.dimensions());
    let [min, max] = [corner, corner + whole.as_ivec2()].map(|point| point.clamp(IVec2::ZERO, canvas.as_ivec2()));
    let start = (min - corner).as_uvec2();
    let size = (max - min).as_uvec2();
    let pixels = match size {
        _ if size == whole => pixels,
        _ if size.min_element() == 0 => Cow::Owned(RgbaImage::new(0, 0)),
        _ => Cow::Owned(imageops::crop_imm(&*pixels, start.x, start.y, size.x, size.y).to_image()),
    };
    Trimmed { offset: min.as_uvec2(), pixels, damage: None }
}

/// Enlarges an image by a whole number, with nearest-neighbour sampling.
pub(super) fn upscale(image: &RgbaImage, scale: u32) -> RgbaImage {
    RgbaImage::from_fn(image.width() * scale, image.height() * scale, |x, y| image[(x / scale, y / scale)])
}

/// A box filter, weighted by alpha. Unlike wider filters, it undoes an enlargement of pixel art exactly.
pub(super) fn resample(image: &RgbaImage, size: UVec2) -> RgbaImage {
    let columns = coverage(image.width(), size.x);
    let rows = coverage(image.height(), size.y);
    RgbaImage::from_fn(size.x, size.y, |x, y| {
        let mut sum = Vec4::ZERO;
        for &(row, height) in &rows[y as usize] {
            for &(column, width) in &columns[x as usize] {
                let pixel = Vec4::from(image[(column, row)].0.map(f32::from));
                sum += pixel.with_w(1.0) * (pixel.w * width * height);
            }
        }
        let straight = if sum.w < 0.5 { Vec4::ZERO } else { (sum / sum.w).with_w(sum.w) };
        straight.to_array().map(|channel| (channel + 0.5) as u8).into()
    })
}

/// For each new pixel along one axis, the old pixels under it and the share of each.
fn coverage(old: u32, new: u32) -> Vec<Vec<(u32, f32)>> {
    let shares = |pixel: u32| {
        let start = pixel * old;
        let end = (pixel + 1) * old;
        let share = |under: u32| (end.min((under + 1) * new) - start.max(under * new)) as f32 / old as f32;
        (start / new..end.div_ceil(new)).map(|under| (under, share(under))).collect()
    };
    (0..new).map(shares).collect()
}

/// Draws an image over an opaque colour.
pub(super) fn flatten(mut image: RgbaImage, background: Color) -> RgbaImage {
    for pixel in image.pixels_mut().filter(|pixel| pixel[3] != 255) {
        let alpha = u32::from(pixel[3]);
        let mix =
            |over: u8, under: u8| ((u32::from(over) * alpha + u32::from(under) * (255 - alpha) + 127) / 255) as u8;
        pixel.0 = [mix(pixel[0], background.r), mix(pixel[1], background.g), mix(pixel[2], background.b), 255];
    }
    image
}

/// Copies an image to `corner` of a page, and repeats its edge pixels `extrude` times on each side.
pub(super) fn paste(page: &mut RgbaImage, image: &RgbaImage, corner: UVec2, extrude: u32) {
    let width = image.width() as usize;
    let height = image.height() as usize;
    let page_width = page.width() as usize;
    let extrude = extrude as usize;
    let targets = page.as_chunks_mut::<4>().0.chunks_mut(page_width).skip(corner.y as usize - extrude);
    for (y, target) in targets.take(height + 2 * extrude).enumerate() {
        let row = &image.as_chunks::<4>().0[y.saturating_sub(extrude).min(height - 1) * width..][..width];
        let target = &mut target[corner.x as usize - extrude..][..width + 2 * extrude];
        target[..extrude].fill(row[0]);
        target[extrude..][..width].copy_from_slice(row);
        target[extrude + width..].fill(row[width - 1]);
    }
}

/// Gives transparent pixels the mean colour of their coloured neighbours, ring by ring. Their alpha stays 0.
pub(super) fn bleed(image: &mut RgbaImage) {
    /// Enough for bilinear filtering of the first two mipmaps.
    const RINGS: usize = 4;
    let (width, height) = image.dimensions();
    let around = |x: u32, y: u32| {
        let rows = y.saturating_sub(1)..(y + 2).min(height);
        rows.flat_map(move |y| (x.saturating_sub(1)..(x + 2).min(width)).map(move |x| (x, y)))
    };
    let index = |(x, y): (u32, u32)| (y * width + x) as usize;
    // 0 for visible pixels, and 255 for those that no ring has reached.
    let mut rings: Vec<u8> = image.pixels().map(|pixel| if pixel[3] == 0 { u8::MAX } else { 0 }).collect();
    for ring in 1..=RINGS as u8 {
        for y in 0..height {
            for x in 0..width {
                if rings[index((x, y))] != u8::MAX {
                    continue;
                }
                let colored = around(x, y).filter(|at| rings[index(*at)] < ring);
                let sum: UVec4 = colored.map(|at| UVec4::from(image[at].0.map(u32::from)).with_w(1)).sum();
                if sum.w > 0 {
                    image[(x, y)].0 = ((sum + sum.w / 2) / sum.w).with_w(0).to_array().map(|channel| channel as u8);
                    rings[index((x, y))] = ring;
                }
            }
        }
    }
}

/// The corners of the smallest rectangle that holds every pixel whose alpha is above `threshold`.
pub(super) fn bounds_above(image: &RgbaImage, threshold: u8) -> Option<(UVec2, UVec2)> {
    if image.is_empty() { None } else { bounds(image, image, |pixel, _| pixel[3] > threshold) }
}

/// The corners of the smallest rectangle that holds every pair of pixels for which `is_marked` holds. The far corner
/// is exclusive.
pub(super) fn bounds(
    one: &RgbaImage,
    other: &RgbaImage,
    is_marked: impl Fn([u8; 4], [u8; 4]) -> bool,
) -> Option<(UVec2, UVec2)> {
    let [rows, other_rows] = [one, other].map(|image| image.as_chunks::<4>().0.chunks(image.width() as usize));
    let spans = rows.zip(other_rows).zip(0..).filter_map(|((row, other_row), y)| {
        let marks = || row.iter().zip(other_row).map(|(one, other)| is_marked(*one, *other));
        let first = marks().position(|marked| marked)?;
        let last = marks().rposition(|marked| marked)?;
        Some((UVec2::new(first as u32, y), UVec2::new(last as u32 + 1, y + 1)))
    });
    spans.reduce(|(min, max), (row_min, row_max)| (min.min(row_min), max.max(row_max)))
}
