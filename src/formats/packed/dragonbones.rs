//! The texture atlases of DragonBones, which are Starling's in JSON.

use std::collections::HashMap;

use glam::{IVec2, Vec2};

use super::Page;
use super::region::Region;
use crate::error::Result;
use crate::formats::draft::Draft;
use crate::formats::file::File;
use crate::formats::job::Job;
use crate::formats::json::Json;
use crate::geom::Rect;
use crate::sheet::{Frame, Sheet};

/// What to say of Spine's skeletons. Its licence allows only its own runtimes to play them.
pub(in crate::formats) const SPINE: &str =
    "it is a Spine skeleton, which is not supported; its .atlas opens as frames, and DragonBones skeletons play";

/// A picture that a skeleton can show.
#[derive(Clone, Copy)]
pub(in crate::formats) struct Texture {
    pub frame: usize,
    /// That of the whole frame, and the part of it that was on the page.
    pub size: Vec2,
    pub kept: Rect,
    /// Its pixels to one of the skeleton's.
    pub scale: f32,
}

pub(in crate::formats) fn is_spine(root: &Json) -> bool {
    root.get("bones").is_some() && ["skeleton", "skins", "slots"].iter().any(|key| root.get(key).is_some())
}

pub(super) fn recognise(root: &Json) -> bool {
    root.get("SubTexture").is_some()
}

/// An atlas by itself, as frames.
pub(super) fn read<'a>(job: &mut Job<'a>, file: &File<'a>, root: Json) -> Result<Sheet> {
    job.warn(file, "these are only the parts of a skeleton; its _ske.json has the animations");
    Draft::new("dragonbones", cut(job, [(file, &root)])?.0).finish(job, file)
}

/// The frames of these atlases, each given with the file that it is in, and the same by name.
pub(in crate::formats) fn cut<'a: 'f, 'f>(
    job: &mut Job<'a>,
    atlases: impl IntoIterator<Item = (&'f File<'a>, &'f Json)>,
) -> Result<(Vec<Frame>, HashMap<String, Texture>)> {
    let (mut pages, mut textures, mut frame) = (Vec::new(), HashMap::new(), 0);
    for (file, root) in atlases {
        let (page, scale) = page(file, root).map_err(|cause| file.error(cause))?;
        for Region { name, size, offset, full_size, .. } in &page.regions {
            let (size, kept) = (full_size.max(IVec2::ONE).as_vec2(), Rect::at(offset.as_vec2(), size.as_vec2()));
            textures.entry(name.clone()).or_insert(Texture { frame, size, kept, scale });
            frame += 1;
        }
        pages.push(page);
    }
    Ok((super::cut(job, &pages)?, textures))
}

fn page<'a>(file: &File<'a>, root: &Json) -> Result<(Page<'a>, f32), String> {
    let mut page = Page::new(file, root.optional("imagePath")?.unwrap_or_default());
    page.size = Some(pair(root, "width", "height")?.max(IVec2::ZERO).as_uvec2());
    for json in root.required::<&[Json]>("SubTexture")? {
        let name: String = json.required("name")?;
        page.regions.push(region(name.clone(), json).map_err(|cause| format!("the frame {name:?}: {cause}"))?);
    }
    Ok((page, root.optional("scale")?.filter(|scale| *scale > 0.0).unwrap_or(1.0)))
}

fn pair(json: &Json, x: &str, y: &str) -> Result<IVec2, String> {
    Ok(IVec2::new(json.optional(x)?.unwrap_or(0), json.optional(y)?.unwrap_or(0)))
}

fn region(name: String, json: &Json) -> Result<Region, String> {
    let (stored, rotated) = (pair(json, "width", "height")?, json.optional("rotated")?.unwrap_or(false));
    let frame = (pair(json, "frameX", "frameY")?, pair(json, "frameWidth", "frameHeight")?);
    Ok(Region::starling(name, pair(json, "x", "y")?, (stored, rotated), frame))
}
