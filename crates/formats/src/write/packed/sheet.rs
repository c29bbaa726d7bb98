//! Trims frames, merges duplicates, and gives each a place on a page.
//!
//! Each frame is rendered once to measure it and once to draw it, so only one page is in memory at a time.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use glam::UVec2;
use image::RgbaImage;

use super::files::normal_map_of;
use super::packer::{self, Limits};
use crate::anim::{Clip, Repeat};
use crate::error::{Cause, Result};
use crate::geom::{Color, Rect};
use crate::read::decoded_bytes;
use crate::sheet::{FrameImage, Trimmed};
use crate::write::frames::{Frames, Unclaimed, nine_slice, unroll_each};
use crate::write::output::signature;
use crate::write::pixels;

/// It keeps texture filtering from bleeding between neighbours.
const DEFAULT_PADDING: u32 = 1;
/// The normal of a surface that faces the viewer.
const FLAT: Color = Color::hex(0x8080ff);
const MAX_PAGES: usize = 1024;

/// Where a frame's visible pixels are.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub page: usize,
    /// Their top-left corner on the page.
    pub corner: UVec2,
    /// Their top-left corner in the untrimmed frame.
    pub offset: UVec2,
    pub size: UVec2,
    pub full_size: UVec2,
}

pub(super) struct PackedSheet<'a> {
    pub frames: &'a Frames<'a>,
    /// One for each frame.
    pub placements: Vec<Placement>,
    /// The size of each page.
    pub pages: Vec<UVec2>,
    /// The file of each page, which is named once the pages are known.
    pub paths: Vec<PathBuf>,
    /// For each page, one frame for each place on it.
    distinct: Vec<Vec<usize>>,
    /// Engines take a nine-slice's borders from the edges of the stored pixels, so if this is set, such frames are not
    /// trimmed.
    has_nine_slices: bool,
}

impl<'a> PackedSheet<'a> {
    pub fn pack(frames: &'a Frames<'a>, has_nine_slices: bool) -> Result<Self> {
        let mut sheet = Self {
            frames,
            placements: Vec::new(),
            pages: Vec::new(),
            paths: Vec::new(),
            distinct: Vec::new(),
            has_nine_slices,
        };
        let export = frames.export;
        let measured = sheet.measure()?;
        let mut firsts = Vec::new();
        let mut positions = HashMap::new();
        for (frame, &(_, size, hash)) in measured.iter().enumerate() {
            if *positions.entry((size, hash)).or_insert(firsts.len()) == firsts.len() {
                firsts.push(frame);
            }
        }
        let sizes: Vec<_> = firsts.iter().map(|&frame| measured[frame].1 + 2 * export.extrude).collect();
        let padding = export.padding.unwrap_or(DEFAULT_PADDING);
        let limits = Limits { padding, max_side: export.page_side(), power_of_two: export.power_of_two };
        let pages = packer::pack(&sizes, limits, MAX_PAGES);
        let places = pages.iter().enumerate().flat_map(|(index, page)| page.corners.iter().map(move |at| (index, *at)));
        let places: Vec<_> = places.collect();
        if places.len() < firsts.len() {
            return Err(frames.error(too_many_pages(limits.max_side)));
        }
        for (frame, (offset, size, hash)) in frames.list.iter().zip(measured) {
            let (page, corner) = places[positions[&(size, hash)]];
            let full_size = frame.image.size;
            sheet.placements.push(Placement { page, corner: corner + export.extrude, offset, size, full_size });
        }
        let mut firsts = firsts.into_iter();
        sheet.distinct = pages.iter().map(|page| firsts.by_ref().take(page.corners.len()).collect()).collect();
        sheet.pages = pages.iter().map(|page| page.size).collect();
        Ok(sheet)
    }

    /// Each frame's trimming offset, its trimmed size, and a hash of its pixels with a random key. It stops as soon as
    /// the frames cannot fit.
    fn measure(&self) -> Result<Vec<(UVec2, UVec2, u64)>> {
        let frames = self.frames;
        let export = self.frames.export;
        let hasher = RandomState::new();
        let seen = Mutex::new((HashSet::new(), 0));
        let all: Vec<usize> = (0..frames.list.len()).collect();
        frames.map(frames.threads(0)?, &all, |_, frame| {
            let (offset, trimmed) = self.stored_pixels(frame)?;
            let size = trimmed.size();
            let normals = self.stored_normals(frame, offset, size)?;
            let hash = hasher.hash_one((trimmed.as_raw(), normals.as_ref().map(RgbaImage::as_raw)));
            let side = export.page_side();
            let extruded @ UVec2 { x, y } = size + 2 * export.extrude;
            if extruded.max_element() > side {
                let name = &frames.list[frame].name;
                let message =
                    format!("the frame {name:?} takes {x}x{y}, so it does not fit on a page of {side}x{side}");
                return Err(frames.error(Cause::past_limit(message)));
            }
            let (distinct, area) = &mut *seen.lock().unwrap_or_else(PoisonError::into_inner);
            *area += if distinct.insert((size, hash)) { u64::from(x * y) } else { 0 };
            if *area > MAX_PAGES as u64 * u64::from(side).pow(2) {
                return Err(frames.error(too_many_pages(side)));
            }
            Ok((offset, size, hash))
        })
    }

    fn stored_pixels(&self, frame: usize) -> Result<(UVec2, RgbaImage)> {
        if self.nine_slice(frame).is_some() {
            return Ok((UVec2::ZERO, self.frames.render(frame)?.into_owned()));
        }
        Ok(trim(&self.frames.render_trimmed(frame)?, self.frames.export.trim_threshold))
    }

    /// The part of a frame's normal map that goes with its stored pixels.
    fn stored_normals(&self, frame: usize, offset: UVec2, size: UVec2) -> Result<Option<RgbaImage>> {
        let Some(normals) = self.frames.render_normals(frame)? else { return Ok(None) };
        let part = pixels::clip(normals.pixels, normals.offset.as_ivec2() - offset.as_ivec2(), size);
        Ok(Some(pixels::flatten(part.padded(size).into_owned(), FLAT)))
    }

    /// The share of a page that its frames' rectangles cover.
    pub fn fullness(&self, page: usize) -> f64 {
        let area = |size: UVec2| size.as_dvec2().element_product();
        self.distinct[page].iter().map(|&frame| area(self.placements[frame].size)).sum::<f64>() / area(self.pages[page])
    }

    pub fn draw_normals(&self, page: usize) -> Result<RgbaImage> {
        self.draw(page, [FLAT.r, FLAT.g, FLAT.b, 255], |frame| {
            let Placement { offset, size, .. } = self.placements[frame];
            Ok(self.stored_normals(frame, offset, size)?.unwrap_or_default())
        })
    }

    /// The part of a frame that stretches.
    pub fn nine_slice(&self, frame: usize) -> Option<Rect> {
        nine_slice(&self.frames.list[frame]).map(|(_, rect)| rect).filter(|_| self.has_nine_slices)
    }

    pub fn draw_page(&self, page: usize) -> Result<RgbaImage> {
        self.draw(page, [0; 4], |frame| Ok(self.stored_pixels(frame)?.1))
    }

    fn draw(
        &self,
        page: usize,
        background: [u8; 4],
        stored: impl Fn(usize) -> Result<RgbaImage> + Sync,
    ) -> Result<RgbaImage> {
        // Bleeding takes a byte for each pixel.
        let threads = self.frames.threads(decoded_bytes(self.pages[page]) / 4 * 5)?;
        let image = Mutex::new(RgbaImage::from_pixel(self.pages[page].x, self.pages[page].y, background.into()));
        self.frames.map(threads, &self.distinct[page], |_, frame| {
            let trimmed = stored(frame)?;
            let Placement { corner, size, .. } = self.placements[frame];
            if trimmed.size() != size {
                let changed = format!("the frame {:?} changed while it was exported", self.frames.list[frame].name);
                return Err(self.frames.error(Cause::corrupt(changed)));
            }
            let image = &mut image.lock().unwrap_or_else(PoisonError::into_inner);
            pixels::paste(image, &trimmed, corner, self.frames.export.extrude);
            Ok(())
        })?;
        Ok(image.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    /// The name of a page's file, without its folder.
    pub fn file_name(&self, page: usize, extension: &str) -> String {
        self.paths[page].with_extension(extension).file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn normal_map_name(&self, page: usize) -> Option<String> {
        self.frames.has_normals().then(|| signature::of_frame(&normal_map_of(&self.paths[page])))
    }

    /// The frames that are on each page.
    pub fn frames_by_page(&self) -> Vec<Vec<usize>> {
        let mut pages = vec![Vec::new(); self.pages.len()];
        for (frame, placement) in self.placements.iter().enumerate() {
            pages[placement.page].push(frame);
        }
        pages
    }

    pub fn named_clips(&self) -> impl Iterator<Item = &(&'a str, Clip<usize>)> {
        self.frames.clips.iter().filter(|(name, _)| *name != "all")
    }

    pub fn unclaimed(&self) -> Result<Unclaimed> {
        Unclaimed::find(&self.frames.list, self.frames.clips.iter().map(|(name, clip)| (*name, clip)))
    }

    /// Each clip's frames for one cycle, in the order in which they play. A sequence that has no clips makes one,
    /// which is named after the file.
    pub fn cycles(&self) -> Result<Vec<(String, Vec<usize>)>> {
        let mut clips: Vec<_> = self.named_clips().map(|(name, clip)| ((*name).to_owned(), clip.clone())).collect();
        if clips.is_empty() && self.frames.list.len() > 1 {
            let stem = self.frames.path.file_stem().unwrap_or_default().to_string_lossy();
            clips.extend(self.unclaimed()?.rest.map(|clip| (stem.into_owned(), clip)));
        }
        let endless = clips.into_iter().map(|(name, clip)| (name, clip.with_repeat(Repeat::Forever)));
        let cycles = unroll_each(endless.collect()).map_err(|cause| self.frames.error(cause))?;
        Ok(cycles.into_iter().map(|(name, cycle)| (name, cycle.frames)).collect())
    }
}

fn too_many_pages(side: u32) -> Cause {
    Cause::past_limit(format!("the frames do not fit on {MAX_PAGES} pages of {side}x{side} pixels"))
}

/// The offset and the pixels of the visible part, or one transparent pixel. The colour of transparent pixels is zeroed,
/// so that frames which look the same are merged.
fn trim(Trimmed { offset, pixels, .. }: &Trimmed<'_>, threshold: u8) -> (UVec2, RgbaImage) {
    let Some((min, max)) = pixels::bounds_above(pixels, threshold) else { return (UVec2::ZERO, RgbaImage::new(1, 1)) };
    let size = max - min;
    let rows = pixels.as_chunks::<4>().0.chunks(pixels.width() as usize).skip(min.y as usize);
    let mut trimmed = RgbaImage::new(size.x, size.y);
    for (target, row) in trimmed.as_chunks_mut().0.chunks_mut(size.x as usize).zip(rows) {
        let visible = row[min.x as usize..].iter().map(|pixel| if pixel[3] == 0 { [0; 4] } else { *pixel });
        for (target, pixel) in target.iter_mut().zip(visible) {
            *target = pixel;
        }
    }
    (offset + min, trimmed)
}
