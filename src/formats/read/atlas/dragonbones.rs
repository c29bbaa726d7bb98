//! Reads DragonBones texture atlases, which have Starling's fields in JSON.

use std::collections::HashMap;

use glam::{IVec2, Vec2};

use super::page::{self, Page};
use super::region::Region;
use crate::error::{Cause, Result};
use crate::formats::files::InputFile;
use crate::formats::read::builder::SheetBuilder;
use crate::formats::read::job::Job;
use crate::formats::read::text::Json;
use crate::geom::Rect;
use crate::sheet::{LazyFrame, LazySheet};

/// The error for a Spine skeleton. Spine's licence allows only its own runtimes to play them.
pub(in crate::formats) const SPINE_UNSUPPORTED: &str =
    "it is a Spine skeleton, which is not supported; its .atlas opens as frames, and DragonBones skeletons play";

/// An image that a skeleton can show.
#[derive(Clone, Copy)]
pub(in crate::formats) struct Texture {
    pub frame: usize,
    /// The size of the untrimmed frame.
    pub size: Vec2,
    /// The part of the frame that was stored on the page.
    pub trimmed: Rect,
    /// Texture pixels per unit of the skeleton.
    pub scale: f32,
}

pub(in crate::formats) fn is_spine(root: &Json) -> bool {
    root.get("bones").is_some() && ["skeleton", "skins", "slots"].iter().any(|key| root.get(key).is_some())
}

pub(super) fn recognise(root: &Json) -> bool {
    root.get("SubTexture").is_some()
}

/// Reads an atlas without its skeleton, as plain frames.
pub(super) fn read(job: &mut Job, file: &InputFile, root: Json) -> Result<LazySheet> {
    job.warn(file, "these are only the parts of a skeleton; its _ske.json has the animations");
    SheetBuilder::new("dragonbones", cut(job, [(file, &root)])?.0).finish(job, file)
}

/// Cuts out the frames of these atlases, each paired with the file that holds it. Also returns their textures by
/// name.
pub(in crate::formats) fn cut<'f>(
    job: &mut Job,
    atlases: impl IntoIterator<Item = (&'f InputFile, &'f Json)>,
) -> Result<(Vec<LazyFrame>, HashMap<String, Texture>)> {
    let (mut pages, mut textures, mut frame) = (Vec::new(), HashMap::new(), 0);
    for (file, root) in atlases {
        let (page, scale) = parse_page(file, root).map_err(|cause| file.error(cause))?;
        for Region { name, size, offset, full_size, .. } in &page.regions {
            let (size, trimmed) = (full_size.max(IVec2::ONE).as_vec2(), Rect::at(offset.as_vec2(), size.as_vec2()));
            textures.entry(name.clone()).or_insert(Texture { frame, size, trimmed, scale });
            frame += 1;
        }
        pages.push(page);
    }
    Ok((page::cut(job, &mut pages)?, textures))
}

fn parse_page(file: &InputFile, root: &Json) -> Result<(Page, f32), Cause> {
    let mut page = Page::new(file, root.optional("imagePath")?.unwrap_or_default());
    page.size = Some(pair(root, "width", "height")?.max(IVec2::ZERO).as_uvec2());
    for json in root.required::<&[Json]>("SubTexture")? {
        let name: String = json.required("name")?;
        page.regions.push(region(name.clone(), json).map_err(|cause| cause.prefixed(format!("the frame {name:?}: ")))?);
    }
    Ok((page, root.optional("scale")?.filter(|scale| *scale > 0.0).unwrap_or(1.0)))
}

fn pair(json: &Json, x: &str, y: &str) -> Result<IVec2, Cause> {
    Ok(IVec2::new(json.optional(x)?.unwrap_or(0), json.optional(y)?.unwrap_or(0)))
}

fn region(name: String, json: &Json) -> Result<Region, Cause> {
    let (stored, rotated) = (pair(json, "width", "height")?, json.optional("rotated")?.unwrap_or(false));
    let frame = (pair(json, "frameX", "frameY")?, pair(json, "frameWidth", "frameHeight")?);
    Ok(Region::starling(name, pair(json, "x", "y")?, (stored, rotated), frame))
}
