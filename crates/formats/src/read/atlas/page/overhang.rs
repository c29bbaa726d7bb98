//! Grows frames whose pixels reach past their stated size. Adobe Animate writes such frames, and engines draw all
//! of their pixels.

use std::collections::HashMap;

use glam::IVec2;

use super::pixels::PageImages;
use super::region::Region;
use crate::error::{Cause, Result};
use crate::files::InputFile;
use crate::geom::Rect;
use crate::names::series_prefix;
use crate::read::job::{Job, check_memory, decoded_bytes};
use crate::sheet::MAX_SIDE;

/// The limit on the overhanging pixels that are looked at, so that a small file cannot cost minutes.
const MAX_INSPECTED: u64 = 1 << 28;

/// Pixels to add before and after a frame, on each axis.
#[derive(Clone, Copy, Default)]
struct Margins {
    before: IVec2,
    after: IVec2,
}

/// Every frame of a series grows alike, so that they stay aligned. Each region comes with the index of its page.
pub(super) fn grow_frames(
    job: &mut Job,
    atlas: &InputFile,
    images: &PageImages,
    regions: &mut [(usize, &mut Region)],
) -> Result<()> {
    let mut by_series = HashMap::<String, Margins>::new();
    let mut inspected = 0;
    for (page, region) in &*regions {
        let offset = region.flipped_offset();
        let before = (-offset).max(IVec2::ZERO);
        let after = (offset + region.size - region.full_size).max(IVec2::ZERO);
        if before + after == IVec2::ZERO || !has_visible_overhang(images, *page, region, &mut inspected)? {
            continue;
        }
        if inspected > MAX_INSPECTED {
            let message = format!("over {MAX_INSPECTED} pixels reach past their frames, which is the limit");
            return Err(atlas.error(Cause::past_limit(message)));
        }
        let margins = by_series.entry(series(region).to_owned()).or_default();
        *margins = Margins { before: margins.before.max(before), after: margins.after.max(after) };
    }
    for (_, region) in regions {
        let Some(&margins) = by_series.get(series(region)) else { continue };
        let size = region.full_size + margins.before + margins.after;
        if size.max_element() > MAX_SIDE as i32 {
            job.warn(atlas, format!("the pixels of {:?} reach far past its frames, and are cropped", series(region)));
            continue;
        }
        check_memory(&job.import, decoded_bytes(size.as_uvec2())).map_err(|cause| atlas.error(cause))?;
        grow(region, margins);
    }
    Ok(())
}

fn series(region: &Region) -> &str {
    region.series.as_ref().map_or_else(|| series_prefix(&region.name), |(name, _)| name)
}

/// A packer may leave a transparent border outside the frame, and gives an empty frame any offset at all.
fn has_visible_overhang(images: &PageImages, page: usize, region: &Region, inspected: &mut u64) -> Result<bool> {
    let min = region.offset;
    let max = region.offset + region.size;
    let frame = region.full_size;
    let sides = [(min, max.with_x(0)), (min, max.with_y(0)), (min.with_x(frame.x), max), (min.with_y(frame.y), max)];
    for (min, max) in sides {
        let (_, pixels) = images.cut(page, region, min, max)?;
        *inspected += pixels.len() as u64 / 4;
        if *inspected > MAX_INSPECTED || pixels.pixels().any(|pixel| pixel[3] != 0) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn grow(region: &mut Region, Margins { before, after }: Margins) {
    let shift = before.as_vec2();
    let unflipped_shift = IVec2::select(region.flip, after, before);
    region.origin = before;
    region.full_size += before + after;
    region.offset += unflipped_shift;
    for point in region.triangles.as_flattened_mut() {
        *point += unflipped_shift.as_vec2();
    }
    region.pivot = region.pivot.map(|pivot| pivot + shift);
    for (_, rect) in &mut region.rects {
        *rect = Rect { min: rect.min + shift, max: rect.max + shift };
    }
}
