//! Cuts a region's pixels out of its page, and undoes the packer's rotation.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{IVec2, UVec2, Vec4};
use image::{RgbaImage, imageops};

use super::polygon;
use super::region::Region;
use crate::error::Result;
use crate::files::InputFile;
use crate::read::cache::Cache;
use crate::read::images::{still, unpremultiply};
use crate::read::job::decoded_bytes;
use crate::sheet::{FrameSource, Overhead, Trimmed};

pub(super) struct PageImage {
    pub file: InputFile,
    pub size: UVec2,
    pub working_bytes: u64,
    pub premultiplied: bool,
}

/// The images of an atlas's pages, decoded when a region needs them.
pub(super) struct PageImages {
    pages: Vec<PageImage>,
    decoded: Cache<PathBuf, RgbaImage>,
    pub overhead: Overhead,
}

impl PageImages {
    pub fn new(pages: Vec<PageImage>, budget: u64) -> Self {
        let sizes = || pages.iter().map(|page| decoded_bytes(page.size));
        let total: u64 = sizes().sum();
        let largest = sizes().max().unwrap_or(0);
        // A thread may hold on to a page that has left the cache.
        let evicted = if total > budget && pages.len() > 1 { largest } else { 0 };
        let working = pages.iter().map(|page| page.working_bytes).max().unwrap_or(0);
        let overhead = Overhead { cache: total.min(budget).max(largest), each_thread: evicted + working };
        Self { pages, decoded: Cache::new(budget), overhead }
    }

    /// The part of the region's frame from `min` to `max`, as far as the region and its page cover it. Also returns
    /// the corner of that part. Coordinates are those of the frame before it is flipped.
    pub fn cut(&self, page: usize, region: &Region, min: IVec2, max: IVec2) -> Result<(IVec2, RgbaImage)> {
        let PageImage { file, size, premultiplied, .. } = &self.pages[page];
        let last = region.size - 1;
        // Where on the page the upright pixel (0, 0) is, and which way its axes point there.
        let (start, right, down) = match region.quarter_turns {
            0 => (IVec2::ZERO, IVec2::X, IVec2::Y),
            1 => (IVec2::new(0, last.x), IVec2::NEG_Y, IVec2::X),
            2 => (last, IVec2::NEG_X, IVec2::NEG_Y),
            _ => (IVec2::new(last.y, 0), IVec2::Y, IVec2::NEG_X),
        };
        let start = region.corner + start;
        let [one, other] = [-start, size.as_ivec2() - 1 - start].map(|at| IVec2::new(at.dot(right), at.dot(down)));
        let first = one.min(other).max(IVec2::ZERO).max(min - region.offset);
        let end = (one.max(other) + 1).min(region.size).min(max - region.offset);
        if first.cmpge(end).any() {
            return Ok((min, RgbaImage::new(0, 0)));
        }
        let page = self.decoded.get(file.path.clone(), decoded_bytes(*size), || still::read_of_size(file, *size))?;
        let corner = region.offset + first;
        let size = (end - first).as_uvec2();
        let mut image = RgbaImage::from_fn(size.x, size.y, |x, y| {
            page[(start + right * (first.x + x as i32) + down * (first.y + y as i32)).as_uvec2().into()]
        });
        if *premultiplied {
            for pixel in image.pixels_mut() {
                pixel.0 = unpremultiply(pixel.0);
            }
        }
        polygon::mask(&mut image, corner, &region.triangles);
        Ok((corner, image))
    }
}

/// The regions of an atlas, each with the index of its page.
pub(super) struct AtlasSource {
    pub path: PathBuf,
    pub images: PageImages,
    pub regions: Arc<[(usize, Region)]>,
    /// The same regions, on the pages' normal maps.
    pub normals: Option<Arc<Self>>,
}

impl FrameSource for AtlasSource {
    fn decode(&self, index: usize) -> Result<Trimmed<'_>> {
        let (page, region) = &self.regions[index];
        let (corner, mut pixels) = self.images.cut(*page, region, IVec2::ZERO, region.full_size)?;
        if region.tint != Vec4::ONE {
            for pixel in pixels.pixels_mut() {
                let tinted = Vec4::from(pixel.0.map(f32::from)) * region.tint;
                pixel.0 = tinted.round().to_array().map(|channel| channel as u8);
            }
        }
        if region.flip.x {
            imageops::flip_horizontal_in_place(&mut pixels);
        }
        if region.flip.y {
            imageops::flip_vertical_in_place(&mut pixels);
        }
        let mirrored = region.full_size - corner - UVec2::from(pixels.dimensions()).as_ivec2();
        Ok(Trimmed::new(IVec2::select(region.flip, mirrored, corner).as_uvec2(), pixels))
    }

    fn overhead(&self) -> Overhead {
        self.images.overhead
    }

    fn path(&self) -> &Path {
        &self.path
    }

    fn normal_maps(&self) -> Option<Arc<dyn FrameSource>> {
        Some(self.normals.clone()?)
    }
}
