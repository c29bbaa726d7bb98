//! Atlases: text that says where the frames are on one or more pictures.

mod aseprite_json;
pub(super) mod dragonbones;
mod gdx;
mod region;
mod starling;
mod texturepacker;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use glam::UVec2;
use image::RgbaImage;

use self::region::Region;
use super::draft::Draft;
use super::file::File;
use super::job::{Job, bytes_of};
use super::json::Json;
use super::names::sort_naturally;
use super::parallel::on_all_cores;
use super::{Progress, locate, still, text};
use crate::error::Result;
use crate::sheet::{Frame, Sheet, check_count};

/// A picture and the frames on it.
struct Page<'a> {
    /// The text that describes it.
    atlas: File<'a>,
    /// The picture's name as that gives it, which may be empty.
    image: String,
    size: Option<UVec2>,
    premultiplied: bool,
    regions: Vec<Region>,
}

impl<'a> Page<'a> {
    fn new(atlas: &File<'a>, image: String) -> Self {
        Self { atlas: atlas.clone(), image, size: None, premultiplied: false, regions: Vec::new() }
    }
}

/// Whether a file that begins like this is worth reading as an atlas.
pub(super) fn recognise(start: &[u8]) -> bool {
    text::decode(start).0.trim_start().starts_with(['{', '<']) || has_keywords(start)
}

/// Whether it is surely one, and not some other JSON or XML.
pub(super) fn has_keywords(start: &[u8]) -> bool {
    let text = text::decode(start).0.to_ascii_lowercase();
    ["\"frames\":", "\"textures\":", "\"subtexture\":", "<textureatlas"].iter().any(|word| text.contains(word))
        || gdx::recognise(&text)
}

/// An atlas's text, as far as it can be read without other files.
enum Parsed<'a> {
    Pages(&'static str, Vec<Page<'a>>),
    Json(Json),
}

fn parse<'a>(job: &mut Job<'a>, file: &File<'a>) -> Result<Parsed<'a>> {
    let text = text::read(job, file)?;
    let blame = |cause| file.error(cause);
    if text.trim_start().starts_with('<') {
        return Ok(Parsed::Pages("starling-xml", vec![starling::parse(file, &text).map_err(blame)?]));
    }
    check_count(texturepacker::count_frames(&text)).map_err(blame)?;
    Ok(match gdx::recognise(&text) {
        true => Parsed::Pages("libgdx-atlas", gdx::parse(file, &text).map_err(blame)?),
        false => Parsed::Json(Json::parse(&text).map_err(blame)?),
    })
}

pub(super) fn read<'a>(job: &mut Job<'a>, file: &File<'a>) -> Result<Sheet> {
    let (format, pages) = match parse(job, file)? {
        Parsed::Pages(format, pages) => (format, pages),
        Parsed::Json(root) if dragonbones::is_spine(&root) => return Err(file.error(dragonbones::SPINE)),
        Parsed::Json(root) if dragonbones::recognise(&root) => return dragonbones::read(job, file, root),
        Parsed::Json(root) if aseprite_json::recognise(&root) => return aseprite_json::read(job, file, root),
        Parsed::Json(root) => return texturepacker::read(job, file, root),
    };
    let mut draft = in_natural_order(format, cut(job, &pages)?, &pages);
    draft.find_series();
    draft.finish(job, file)
}

/// Where the pictures of its pages are. None is read.
pub(super) fn pictures<'a>(job: &mut Job<'a>, file: &File<'a>) -> Result<HashSet<PathBuf>> {
    let pages = match parse(job, file)? {
        Parsed::Pages(_, pages) => pages,
        Parsed::Json(root) => texturepacker::read_packs(job, file, root)?.0,
    };
    pages.iter().map(|page| Ok(locate::page(job, &page.atlas, &page.image, pages.len() == 1)?.path)).collect()
}

/// A packer's order means nothing, so frames are listed by name; those with an index make clips.
fn in_natural_order(format: &'static str, frames: Vec<Frame>, pages: &[Page<'_>]) -> Draft {
    let mut frames: Vec<_> = frames.into_iter().zip(pages.iter().flat_map(|page| &page.regions)).collect();
    sort_naturally(&mut frames, |(frame, _)| frame.name.clone());
    let (frames, regions): (Vec<Frame>, Vec<&Region>) = frames.into_iter().unzip();
    let mut draft = Draft::new(format, frames);
    let mut places = HashMap::new();
    for (index, region) in regions.iter().enumerate() {
        draft.durations[index] = region.duration;
        let Some((name, _)) = &region.series else { continue };
        let place = *places.entry(name).or_insert(draft.lists.len());
        if place == draft.lists.len() {
            draft.lists.push((name.clone(), Vec::new()));
        }
        draft.lists[place].1.push(index);
    }
    draft.lists.iter_mut().for_each(|(_, list)| list.sort_by_key(|&index| &regions[index].series));
    draft
}

/// Every region's frame, in the order of the pages. All is checked before any picture is decoded.
fn cut<'a>(job: &mut Job<'a>, pages: &[Page<'a>]) -> Result<Vec<Frame>> {
    let mut pictures = Vec::new();
    for page in pages {
        let picture = locate::page(job, &page.atlas, &page.image, pages.len() == 1)?;
        let header = still::measure(&picture)?;
        job.reserve(bytes_of(header.size)).map_err(|cause| picture.error(cause))?;
        still::mention_profile(job, std::iter::once((&picture, header)));
        if let Some(UVec2 { x, y }) = page.size.filter(|size| size.min_element() > 0 && *size != header.size) {
            let (name, UVec2 { x: width, y: height }) = (picture.name(), header.size);
            job.warn(&page.atlas, format!("it is for a picture of {x}x{y}, but {name} is {width}x{height}"));
        }
        for region in &page.regions {
            let checked = region.check().and_then(|size| {
                job.reserve_frames(1, size)?;
                // What is cropped is still looked at, so it counts, or a few bytes could ask for hours of work.
                job.reserve(bytes_of(region.size.as_uvec2()).min(bytes_of(header.size)).saturating_sub(bytes_of(size)))
            });
            checked.map_err(|cause| page.atlas.error(format!("the frame {:?}: {cause}", region.name)))?;
        }
        pictures.push(picture);
    }
    let images = on_all_cores(&pictures, &Progress::default(), still::read)?;
    let mut work: Vec<(&Page<'_>, &File<'_>, &RgbaImage, &Region)> = Vec::new();
    for ((page, picture), image) in pages.iter().zip(&pictures).zip(&images) {
        work.extend(page.regions.iter().map(|region| (page, picture, image, region)));
    }
    let frames = on_all_cores(&work, &job.import.progress, |(page, picture, image, region)| {
        region.cut(image, page.premultiplied).ok_or_else(|| {
            let (name, (width, height)) = (picture.name(), image.dimensions());
            page.atlas.error(format!("the frame {:?} lies outside {name}, which is {width}x{height}", region.name))
        })
    })?;
    if let Some(((page, ..), (frame, _))) = work.iter().zip(&frames).find(|(_, (_, cropped))| *cropped) {
        job.warn(&page.atlas, format!("the frame {:?} reaches past its own stated size, and is cropped", frame.name));
    }
    Ok(frames.into_iter().map(|(frame, _)| frame).collect())
}
