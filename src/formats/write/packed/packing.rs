//! Trims frames, merges duplicates, and packs them into one image.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use glam::UVec2;
use image::{RgbaImage, imageops};

use crate::atlas::visible_bounds;
use crate::error::{Cause, Error, Result};
use crate::formats::parallel::parallel_map_on;
use crate::formats::write::frames::Frames;
use crate::formats::write::pixels::upscale;
use crate::sheet::{FrameImage, MAX_SIDE, Trimmed};

/// Transparent pixels between frames, so that texture filtering does not bleed between neighbours.
const PADDING: u32 = 1;

/// Where a frame's visible pixels are.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    /// Their top-left corner on the page.
    pub corner: UVec2,
    /// Their top-left corner in the untrimmed frame.
    pub offset: UVec2,
    pub size: UVec2,
}

/// Equal for frames that look the same: their trimmed size, and a hash of their pixels with a random key.
type Fingerprint = (UVec2, u64);

/// The page for the sheet's frames at `indices`, and each one's placement on it, enlarged by the export's scale.
///
/// Each frame is decoded once to measure it and once to copy it, so only the page is kept in memory.
pub(super) fn pack<I: FrameImage>(source: &Frames<'_, I>, indices: &[usize]) -> Result<(RgbaImage, Vec<Placement>)> {
    let (scale, progress) = (source.export.scale, &source.export.progress);
    let measured = measure(source, indices)?;
    let (mut unique, mut positions) = (Vec::new(), HashMap::new());
    for (&index, &(_, fingerprint)) in indices.iter().zip(&measured) {
        if *positions.entry(fingerprint).or_insert(unique.len()) == unique.len() {
            unique.push((index, fingerprint.0 * scale));
        }
    }
    let (size, corners) =
        arrange(&Vec::from_iter(unique.iter().map(|(_, size)| *size))).ok_or_else(|| too_large(source.path))?;

    let page = Mutex::new(RgbaImage::new(size.x, size.y));
    let mut work = Vec::from_iter(unique.iter().zip(&corners));
    work.sort_by_key(|((index, _), _)| source.sheet.frames[*index].image.decoding_order());
    parallel_map_on(source.threads(), &work, progress, |&(&(index, size), corner)| {
        let (_, trimmed) = trim(&source.decode(index)?);
        let pixels = Some(upscale(&trimmed, scale)).filter(|pixels| pixels.size() == size);
        let changed = || Error::file(source.sheet.frames[index].image.path(), "it changed while it was exported");
        let page = &mut *page.lock().unwrap_or_else(PoisonError::into_inner);
        imageops::replace(page, &*pixels.ok_or_else(changed)?, corner.x.into(), corner.y.into());
        Ok(())
    })?;
    let placement = |(offset, fingerprint): (UVec2, Fingerprint)| Placement {
        corner: corners[positions[&fingerprint]],
        offset: offset * scale,
        size: fingerprint.0 * scale,
    };
    Ok((page.into_inner().unwrap_or_else(PoisonError::into_inner), measured.into_iter().map(placement).collect()))
}

/// Each frame's trimming offset and fingerprint. It stops as soon as the frames cannot fit on a page.
fn measure<I: FrameImage>(source: &Frames<'_, I>, indices: &[usize]) -> Result<Vec<(UVec2, Fingerprint)>> {
    let (hasher, seen) = (RandomState::new(), Mutex::new((HashSet::new(), 0)));
    let mut order = Vec::from_iter(indices.iter().copied().enumerate());
    order.sort_by_key(|&(_, index)| source.sheet.frames[index].image.decoding_order());
    let mut measured = parallel_map_on(source.threads(), &order, &source.export.progress, |&(position, index)| {
        let (offset, trimmed) = trim(&source.decode(index)?);
        let fingerprint = (trimmed.size(), hasher.hash_one(trimmed.as_raw()));
        let (fingerprints, area) = &mut *seen.lock().unwrap_or_else(PoisonError::into_inner);
        if fingerprints.insert(fingerprint) {
            *area += (fingerprint.0 * source.export.scale).as_u64vec2().element_product();
        }
        if *area > u64::from(MAX_SIDE).pow(2) {
            Err(too_large(source.path))
        } else {
            Ok((position, (offset, fingerprint)))
        }
    })?;
    measured.sort_unstable_by_key(|(position, _)| *position);
    Ok(measured.into_iter().map(|(_, frame)| frame).collect())
}

fn too_large(path: &Path) -> Error {
    let message = format!("the frames do not fit on an image of {MAX_SIDE}x{MAX_SIDE} pixels");
    Error::in_file(path, Cause::past_limit(message))
}

/// The offset and the pixels of the visible part, or one transparent pixel. The colour of transparent pixels is zeroed,
/// so that frames which look the same are merged.
fn trim(Trimmed { offset, pixels, .. }: &Trimmed<'_>) -> (UVec2, RgbaImage) {
    let Some((min, max)) = visible_bounds(pixels) else { return (UVec2::ZERO, RgbaImage::new(1, 1)) };
    let (min, size) = (min.as_uvec2(), (max - min).as_uvec2());
    let rows = pixels.as_chunks::<4>().0.chunks(pixels.width() as usize).skip(min.y as usize);
    let mut trimmed = RgbaImage::new(size.x, size.y);
    for (target, row) in trimmed.as_chunks_mut().0.chunks_mut(size.x as usize).zip(rows) {
        let visible = row[min.x as usize..].iter().map(|pixel| if pixel[3] == 0 { [0; 4] } else { *pixel });
        target.iter_mut().zip(visible).for_each(|(target, pixel)| *target = pixel);
    }
    (offset + min, trimmed)
}

/// Shelf packing, tallest first, at whichever of several widths gives the smallest and squarest page. Returns the
/// size of the page and the corner of each image.
fn arrange(sizes: &[UVec2]) -> Option<(UVec2, Vec<UVec2>)> {
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse((sizes[index].y, sizes[index].x)));
    let pack_shelves = |width: u32| {
        let (mut corners, mut next, mut page) = (vec![UVec2::ZERO; sizes.len()], UVec2::ZERO, UVec2::ZERO);
        for &index in &order {
            if next.x > 0 && next.x + sizes[index].x > width {
                next = UVec2::new(0, page.y + PADDING);
            }
            (corners[index], page) = (next, page.max(next + sizes[index]));
            next.x += sizes[index].x + PADDING;
            if page.max_element() > MAX_SIDE {
                return None;
            }
        }
        Some((page, corners))
    };
    let side = sizes.iter().map(|size| (size + PADDING).as_dvec2().element_product()).sum::<f64>().sqrt();
    let widths = (16..32).map(|twentieths| ((side * f64::from(twentieths) / 20.0) as u32).min(MAX_SIDE));
    widths.filter_map(pack_shelves).min_by_key(|(page, _)| page.element_sum())
}
