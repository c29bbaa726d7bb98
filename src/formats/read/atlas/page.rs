//! An atlas page, and cutting frames out of it.

use std::collections::HashMap;

use glam::UVec2;
use image::RgbaImage;

use super::region::Region;
use crate::error::{Cause, Result};
use crate::formats::files::InputFile;
use crate::formats::names::sort_naturally;
use crate::formats::parallel::parallel_map;
use crate::formats::progress::Progress;
use crate::formats::read::builder::SheetBuilder;
use crate::formats::read::images::still;
use crate::formats::read::job::{Job, decoded_bytes};
use crate::sheet::Frame;

/// An image and the frames on it.
pub(super) struct Page<'a> {
    /// The atlas file that describes it.
    pub atlas: InputFile<'a>,
    /// The image's name as the atlas gives it, which may be empty.
    pub image: String,
    pub size: Option<UVec2>,
    pub premultiplied: bool,
    pub regions: Vec<Region>,
}

impl<'a> Page<'a> {
    pub fn new(atlas: &InputFile<'a>, image: String) -> Self {
        Self { atlas: atlas.clone(), image, size: None, premultiplied: false, regions: Vec::new() }
    }
}

/// Sorts frames by name, since a packer's order means nothing. Regions that have an index become clips.
pub(super) fn in_natural_order(format: &'static str, frames: Vec<Frame>, pages: &[Page<'_>]) -> SheetBuilder {
    let mut frames: Vec<_> = frames.into_iter().zip(pages.iter().flat_map(|page| &page.regions)).collect();
    sort_naturally(&mut frames, |(frame, _)| frame.name.clone());
    let (frames, regions): (Vec<Frame>, Vec<&Region>) = frames.into_iter().unzip();
    let mut builder = SheetBuilder::new(format, frames);
    let mut list_index = HashMap::new();
    for (index, region) in regions.iter().enumerate() {
        builder.durations[index] = region.duration;
        let Some((name, _)) = &region.series else { continue };
        let position = *list_index.entry(name).or_insert(builder.lists.len());
        if position == builder.lists.len() {
            builder.lists.push((name.clone(), Vec::new()));
        }
        builder.lists[position].1.push(index);
    }
    builder.lists.iter_mut().for_each(|(_, list)| list.sort_by_key(|&index| &regions[index].series));
    builder
}

/// Cuts out every region's frame, in page order. Sizes and limits are checked before any image is decoded.
pub(super) fn cut<'a>(job: &mut Job<'a>, pages: &[Page<'a>]) -> Result<Vec<Frame>> {
    let mut files = Vec::new();
    for page in pages {
        let file = job.find_page(&page.atlas, &page.image, pages.len() == 1)?;
        let header = still::read_header(&file)?;
        job.reserve(decoded_bytes(header.size)).map_err(|cause| file.error(cause))?;
        still::warn_of_profile(job, std::iter::once((&file, header)));
        if let Some(UVec2 { x, y }) = page.size.filter(|size| size.min_element() > 0 && *size != header.size) {
            let (name, UVec2 { x: width, y: height }) = (file.name(), header.size);
            job.warn(&page.atlas, format!("it is for an image of {x}x{y}, but {name} is {width}x{height}"));
        }
        for region in &page.regions {
            let checked = region.check().and_then(|size| {
                job.reserve_frames(1, size)?;
                // Cropped pixels are still visited, so count them. Otherwise a tiny file could cost hours of work.
                job.reserve(
                    decoded_bytes(region.size.as_uvec2())
                        .min(decoded_bytes(header.size))
                        .saturating_sub(decoded_bytes(size)),
                )
            });
            checked.map_err(|cause| page.atlas.error(cause.prefixed(format!("the frame {:?}: ", region.name))))?;
        }
        files.push(file);
    }
    let images = parallel_map(&files, &Progress::default(), still::read)?;
    let mut work: Vec<(&Page<'_>, &InputFile<'_>, &RgbaImage, &Region)> = Vec::new();
    for ((page, file), image) in pages.iter().zip(&files).zip(&images) {
        work.extend(page.regions.iter().map(|region| (page, file, image, region)));
    }
    let frames = parallel_map(&work, &job.import.progress, |(page, file, image, region)| {
        region.cut(image, page.premultiplied).ok_or_else(|| {
            let (name, (width, height)) = (file.name(), image.dimensions());
            let message = format!("the frame {:?} lies outside {name}, which is {width}x{height}", region.name);
            page.atlas.error(Cause::corrupt(message))
        })
    })?;
    if let Some(((page, ..), (frame, _))) = work.iter().zip(&frames).find(|(_, (_, cropped))| *cropped) {
        job.warn(&page.atlas, format!("the frame {:?} reaches past its own stated size, and is cropped", frame.name));
    }
    Ok(frames.into_iter().map(|(frame, _)| frame).collect())
}
