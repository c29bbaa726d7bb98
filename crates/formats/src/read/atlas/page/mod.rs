//! An atlas page, and cutting frames out of it.

mod overhang;
mod pixels;
mod polygon;
pub(super) mod region;

use std::collections::HashMap;
use std::sync::Arc;

use glam::{IVec2, UVec2};

use self::pixels::{AtlasSource, PageImage, PageImages};
use self::region::Region;
use crate::error::{Cause, Result};
use crate::files::InputFile;
use crate::names::sort_naturally;
use crate::read::builder::SheetBuilder;
use crate::read::images::still;
use crate::read::job::{Job, check_memory, decoded_bytes};
use crate::sheet::{Format, LazyFrame, LazyImage};

/// An image and the frames on it.
pub(super) struct Page {
    /// The atlas file that describes it.
    pub atlas: InputFile,
    /// The image's name as the atlas gives it, which may be empty.
    pub image: String,
    /// The image, if the format has its own way to find it.
    pub found: Option<InputFile>,
    /// The name of an image that has the frames' normal maps in the same places.
    pub normal_map: Option<String>,
    pub size: Option<UVec2>,
    pub premultiplied: bool,
    pub regions: Vec<Region>,
    /// How many entries it has had, good or bad.
    pub entries: usize,
}

impl Page {
    pub fn new(atlas: &InputFile, image: String) -> Self {
        Self {
            atlas: atlas.clone(),
            image,
            found: None,
            normal_map: None,
            size: None,
            premultiplied: false,
            regions: Vec::new(),
            entries: 0,
        }
    }

    /// Takes the size that the atlas states for the image, if that is a real one.
    pub fn set_size(&mut self, size: Option<IVec2>) {
        self.size = size.filter(|size| size.min_element() > 0).map(|size| size.as_uvec2());
    }

    /// Adds an entry's region under its name, or leaves it out with a warning if it is bad.
    pub fn add(&mut self, job: &mut Job, name: String, region: Result<Region, Cause>) -> Result<()> {
        // An alias repeats a polygon without making the file larger, so each copy is counted.
        let checked = region.and_then(|region| {
            let size = region.check();
            let reserved = job.reserve(size_of_val(&*region.triangles) as u64);
            size?;
            reserved?;
            Ok(region)
        });
        let checked = checked.map_err(|cause| self.atlas.error(cause.prefixed(format!("the frame {name:?}: "))));
        if let Some(region) = job.forgive(checked)? {
            self.regions.push(Region { name, position: self.entries, ..region });
        }
        self.entries += 1;
        Ok(())
    }

    pub fn find_image(&self, job: &mut Job, is_only_page: bool) -> Result<InputFile> {
        match &self.found {
            Some(found) if job.import.image.is_none() => Ok(found.clone()),
            _ => job.find_page(&self.atlas, &self.image, is_only_page),
        }
    }

    pub fn find_normal_map(&self, job: &mut Job) -> Result<Option<InputFile>> {
        let Some(name) = &self.normal_map else { return Ok(None) };
        let found = job.locator.named(&self.atlas, name, &mut job.warnings)?;
        let missing = || self.atlas.error(job.locator.missing(&self.atlas, name).prefixed("its normal map "));
        found.ok_or_else(missing).map(Some)
    }
}

/// Sorts frames by name, since a packer's order means nothing. Regions that have an index become clips.
pub(super) fn in_natural_order(format: Format, frames: Vec<LazyFrame>, pages: &[Page]) -> SheetBuilder {
    let mut frames: Vec<_> = frames.into_iter().zip(pages.iter().flat_map(|page| &page.regions)).collect();
    sort_naturally(&mut frames, |(frame, _)| frame.name.clone());
    let (frames, regions): (Vec<LazyFrame>, Vec<&Region>) = frames.into_iter().unzip();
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
    for (_, list) in &mut builder.lists {
        list.sort_by_key(|&index| &regions[index].series);
    }
    builder
}

/// A lazy frame for every region, in page order. A region that passes the edge of its page is clipped. One whose
/// pixels overhang its frame makes the frame grow, which changes the regions of its series.
pub(super) fn cut(job: &mut Job, pages: &mut [Page]) -> Result<Vec<LazyFrame>> {
    let Some(atlas) = pages.first().map(|page| page.atlas.clone()) else { return Ok(Vec::new()) };
    if pages.iter().all(|page| page.regions.is_empty()) {
        return Err(job.nothing_usable(&atlas));
    }
    let mut images = Vec::new();
    let mut usable = 0;
    let mut scanlines = 0;
    for page in &*pages {
        let file = page.find_image(job, pages.len() == 1)?;
        let image = probe_image(job, page, file)?;
        for region in &page.regions {
            let frame_error = |cause: Cause| page.atlas.error(cause.prefixed(format!("the frame {:?}: ", region.name)));
            region.check().and_then(|size| job.reserve_frames(1, size)).map_err(frame_error)?;
            scanlines += polygon::scanlines(region);
            polygon::check_scanlines(scanlines).map_err(frame_error)?;
            usable += usize::from(is_on_page(job, page, region, &image));
        }
        images.push(image);
    }
    if usable == 0 {
        return Err(job.nothing_usable(&atlas));
    }
    let images = PageImages::new(images, job.cache_budget());
    let largest = pages.iter().flat_map(|page| &page.regions).map(|region| region.full_size.max(IVec2::ONE).as_uvec2());
    let largest = largest.max_by_key(|size| decoded_bytes(*size)).unwrap_or_default();
    job.check_decoding(largest, images.overhead).map_err(|cause| atlas.error(cause))?;
    let mut regions: Vec<(usize, &mut Region)> = Vec::new();
    for (index, page) in pages.iter_mut().enumerate() {
        regions.extend(page.regions.iter_mut().map(|region| (index, region)));
    }
    overhang::grow_frames(job, &atlas, &images, &mut regions)?;

    let regions: Arc<[_]> = regions.into_iter().map(|(page, region)| (page, region.clone())).collect();
    let source =
        |images, normals| Arc::new(AtlasSource { path: atlas.path.clone(), images, regions: regions.clone(), normals });
    let normals = probe_normal_maps(job, pages).unwrap_or_else(|error| {
        job.warnings.lose(error, "no normal map is read");
        None
    });
    let source = source(images, normals.map(|images| source(images, None)));
    let frames = source.regions.iter().enumerate().map(|(index, (_, region))| {
        let image = LazyImage::new(region.full_size.max(IVec2::ONE).as_uvec2(), source.clone(), index);
        let mut frame = LazyFrame::of(&region.name, image);
        frame.pivot = region.pivot;
        frame.rects.clone_from(&region.rects);
        frame
    });
    Ok(frames.collect())
}

/// They are read only if every page has one.
fn probe_normal_maps(job: &mut Job, pages: &[Page]) -> Result<Option<PageImages>> {
    let mut images = Vec::new();
    for page in pages {
        let Some(file) = page.find_normal_map(job)? else { return Ok(None) };
        images.push(PageImage { premultiplied: false, ..probe_image(job, page, file)? });
    }
    Ok(Some(PageImages::new(images, job.cache_budget())))
}

fn probe_image(job: &mut Job, page: &Page, file: InputFile) -> Result<PageImage> {
    let header = still::read_header(&file)?;
    check_memory(&job.import, decoded_bytes(header.size)).map_err(|cause| file.error(cause))?;
    if let Some(caveat) = header.caveat {
        job.warn(&file, caveat);
    }
    if let Some(UVec2 { x, y }) = page.size.filter(|size| *size != header.size) {
        let name = file.name();
        let UVec2 { x: width, y: height } = header.size;
        job.warn(&page.atlas, format!("it is for an image of {x}x{y}, but {name} is {width}x{height}"));
    }
    Ok(PageImage { file, size: header.size, working_bytes: header.working_bytes, premultiplied: page.premultiplied })
}

/// Whether a region is empty or has pixels on its page. It warns of a region that is partly or wholly off the page.
fn is_on_page(job: &mut Job, page: &Page, region: &Region, image: &PageImage) -> bool {
    let min = region.corner;
    let max = region.corner + region.stored_size();
    let size = image.size.as_ivec2();
    if region.size.min_element() == 0 || (min.min_element() >= 0 && max.cmple(size).all()) {
        return true;
    }
    let frame = &region.name;
    let place = format!("{}, which is {}x{}", image.file.name(), size.x, size.y);
    if max.min_element() > 0 && min.cmplt(size).all() {
        job.warn(&page.atlas, format!("the frame {frame:?} passes the edge of {place}, and is clipped"));
        return true;
    }
    let outside = page.atlas.error(Cause::corrupt(format!("the frame {frame:?} lies outside {place}")));
    // It stays as a frame, which keeps its animation's timing.
    job.warnings.lose(outside, "it is left transparent");
    false
}
