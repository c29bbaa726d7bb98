//! Reads DragonBones texture atlases, which have Starling's fields in JSON.

use std::collections::HashMap;

use glam::{IVec2, Vec2};

use super::page::{self, Page};
use super::starling;
use crate::error::Result;
use crate::files::InputFile;
use crate::geom::Rect;
use crate::read::builder::SheetBuilder;
use crate::read::job::Job;
use crate::read::text::Value;
use crate::sheet::{Format, LazyFrame, LazySheet};

/// An image that a skeleton can show.
#[derive(Clone, Copy)]
pub(crate) struct Texture {
    pub frame: usize,
    /// The size of the frame.
    pub size: Vec2,
    /// The untrimmed rectangle as the file states it. It is smaller than the frame if pixels overhang it.
    pub stated: Rect,
    /// The part of the frame that was stored on the page.
    pub trimmed: Rect,
    /// Texture pixels per unit of the skeleton.
    pub scale: f32,
}

pub(crate) fn is_spine(root: &Value) -> bool {
    root.get("bones").is_some() && ["skeleton", "skins", "slots"].iter().any(|key| root.get(key).is_some())
}

pub(super) fn recognise(root: &Value) -> bool {
    root.get("SubTexture").is_some()
}

/// Reads an atlas without its skeleton, as plain frames.
pub(super) fn read(job: &mut Job, file: &InputFile, root: Value) -> Result<LazySheet> {
    job.warn(file, "these are only the parts of a skeleton; its _ske.json has the animations");
    SheetBuilder::new(Format::DragonBones, cut(job, [(file, &root)])?.0).finish(job, file)
}

/// Cuts out the frames of these atlases, each paired with the file that holds it. Also returns their textures by
/// name.
pub(crate) fn cut<'f>(
    job: &mut Job,
    atlases: impl IntoIterator<Item = (&'f InputFile, &'f Value)>,
) -> Result<(Vec<LazyFrame>, HashMap<String, Texture>)> {
    let mut pages = Vec::new();
    let mut scales = Vec::new();
    for (file, root) in atlases {
        pages.push(parse_page(job, file, root)?);
        scales.push(root.optional("scale").filter(|scale| *scale > 0.0).unwrap_or(1.0));
        job.warn_of_mistyped(file, root);
    }
    let stated: Vec<IVec2> = pages.iter().flat_map(|page| &page.regions).map(|region| region.full_size).collect();
    let frames = page::cut(job, &mut pages)?;
    let mut textures = HashMap::new();
    let regions =
        pages.iter().zip(scales).flat_map(|(page, scale)| page.regions.iter().map(move |region| (region, scale)));
    for (frame, ((region, scale), stated)) in regions.zip(stated).enumerate() {
        let stated = Rect::at(region.origin.as_vec2(), stated.max(IVec2::ONE).as_vec2());
        let size = frames[frame].size().as_vec2();
        let trimmed = Rect::at(region.offset.as_vec2(), region.size.as_vec2());
        textures.entry(region.name.clone()).or_insert(Texture { frame, size, stated, trimmed, scale });
    }
    Ok((frames, textures))
}

fn parse_page(job: &mut Job, file: &InputFile, root: &Value) -> Result<Page> {
    let mut page = Page::new(file, root.optional("imagePath").unwrap_or_default());
    page.set_size(root.optional("width").zip(root.optional("height")).map(IVec2::from));
    for (index, entry) in root.required::<&[Value]>("SubTexture").map_err(|cause| file.error(cause))?.iter().enumerate()
    {
        page.add(job, entry.optional("name").unwrap_or_else(|| index.to_string()), starling::region(entry))?;
    }
    Ok(page)
}
