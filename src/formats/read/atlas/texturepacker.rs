//! Reads TexturePacker's JSON: hash, array, Phaser's multi-atlas, and Pixi's animations and multipacks.

use std::collections::{HashMap, HashSet, VecDeque};
use std::time::Duration;

use glam::{IVec2, Vec2};

use super::page::{Page, cut, in_natural_order};
use super::region::{Region, within_borders};
use crate::error::{Cause, Result};
use crate::formats::files::InputFile;
use crate::formats::names::{fold_case, split_extension};
use crate::formats::read::builder::SheetBuilder;
use crate::formats::read::job::Job;
use crate::formats::read::text::{self, FromJson, Json};
use crate::geom::Rect;
use crate::sheet::LazySheet;

/// The most files of one multipack.
const MAX_PACKS: usize = 4096;

pub(super) fn read(job: &mut Job, file: &InputFile, root: Json) -> Result<LazySheet> {
    let (mut pages, animations) = read_packs(job, file, root)?;
    let mut builder = in_natural_order("texturepacker", cut(job, &mut pages)?, &pages);
    add_animations(&mut builder, animations).map_err(|cause| file.error(cause))?;
    builder.find_series();
    builder.finish(job, file)
}

/// Counts the `"frame"` objects that have no nested object. This is much faster than parsing.
pub(super) fn count_frames(text: &str) -> usize {
    let is_frame = |before: &&str| {
        let Some(key) = before.rsplit_once('{').and_then(|(key, _)| key.trim_ascii_end().strip_suffix(':')) else {
            return false;
        };
        key.as_bytes().trim_ascii_end().last_chunk::<7>().is_some_and(|key| key.eq_ignore_ascii_case(b"\"frame\""))
    };
    text.split('}').filter(is_frame).count()
}

/// The pages and animations of this file and of its related packs.
pub(super) fn read_packs(
    job: &mut Job,
    file: &InputFile,
    root: Json,
) -> Result<(Vec<Page>, Vec<Animation>)> {
    let identity = |file: &InputFile| file.path.canonicalize().unwrap_or_else(|_| file.path.clone());
    let (mut pages, mut animations) = (Vec::new(), Vec::new());
    let mut seen = HashSet::from([identity(file)]);
    let mut packs = VecDeque::from([(file.clone(), root)]);
    while let Some((pack, root)) = packs.pop_front() {
        let file_error = |cause| pack.error(cause);
        pages.extend(parse_pages(&pack, &root).map_err(file_error)?);
        animations.extend(parse_animations(&root).map_err(file_error)?);
        for name in root.get("meta").map_or(Ok(&[][..]), |meta| meta.list("related_multi_packs")).map_err(file_error)? {
            let name: String = name.read("a related pack").map_err(file_error)?;
            let other = job.locator.named(&pack, &name, &mut job.warnings)?;
            let other =
                other.ok_or_else(|| pack.error(Cause::not_found(format!("its related pack \"{name}\" is missing"))))?;
            if seen.insert(identity(&other)) {
                if seen.len() > MAX_PACKS {
                    return Err(file.error(Cause::past_limit(format!(
                        "its multipack has over {MAX_PACKS} files, which is the limit"
                    ))));
                }
                let root = Json::parse(&text::read(job, &other)?).map_err(|cause| other.error(cause))?;
                packs.push_back((other, root));
            }
        }
    }
    Ok((pages, animations))
}

pub(super) fn parse_pages(file: &InputFile, root: &Json) -> Result<Vec<Page>, Cause> {
    match (root.get("frames"), root.get("textures")) {
        (Some(_), _) => Ok(vec![page(file, root, root.get("meta").unwrap_or(root))?]),
        (None, Some(_)) => root.list("textures")?.iter().map(|texture| page(file, texture, texture)).collect(),
        _ if root.get("armature").is_some() || root.get("bones").is_some() => {
            Err(Cause::unsupported("it is a skeleton, and only frame animations are supported"))
        }
        _ => Err(Cause::unsupported("it is JSON, but no atlas: it has neither \"frames\" nor \"textures\"")),
    }
}

fn page(file: &InputFile, parent: &Json, meta: &Json) -> Result<Page, Cause> {
    let mut page = Page::new(file, meta.optional("image")?.unwrap_or_default());
    page.size = meta.get("size").and_then(|size| extent(size).ok()).map(|size| size.max(IVec2::ZERO).as_uvec2());
    page.premultiplied = meta.optional("premultipliedAlpha")?.or(meta.optional("premultiplyAlpha")?) == Some(true);
    let mut add = |name: String, frame| {
        let region = region(name.clone(), frame).map_err(|cause| cause.prefixed(format!("the frame {name:?}: ")));
        region.map(|region| page.regions.push(region))
    };
    match parent.get("frames") {
        Some(Json::Object(entries)) => entries.iter().try_for_each(|(name, frame)| add(name.clone(), frame))?,
        _ => {
            for (index, frame) in parent.required::<&[Json]>("frames")?.iter().enumerate() {
                let name = frame.optional("filename")?.or(frame.optional("name")?);
                add(name.unwrap_or_else(|| index.to_string()), frame)?;
            }
        }
    }
    Ok(page)
}

pub(super) fn point<'a, T: FromJson<'a>>(object: &'a Json) -> Result<[T; 2], Cause> {
    Ok([object.required("x")?, object.required("y")?])
}

fn extent(object: &Json) -> Result<IVec2, Cause> {
    let side = |short, long| object.optional(long)?.map_or_else(|| object.required(short), Ok);
    Ok(IVec2::new(side("w", "width")?, side("h", "height")?))
}

pub(super) fn rect(object: &Json) -> Result<Rect, Cause> {
    Ok(Rect::at(point(object)?.into(), Vec2::new(object.required("w")?, object.required("h")?)))
}

fn region(name: String, frame: &Json) -> Result<Region, Cause> {
    let area = frame.required("frame")?;
    let mut region = Region::new(name, point(area)?.into(), extent(area)?);
    // A rotated frame is stored a quarter turn clockwise, but its size is given unrotated.
    region.quarter_turns = if frame.optional("rotated")? == Some(true) { 3 } else { 0 };
    let trim: Option<&Json> = frame.optional("spriteSourceSize")?;
    let offset = trim.map(point).transpose()?.map_or(IVec2::ZERO, IVec2::from);
    // Aseprite's inner padding is an equal border on all sides, which only `frame` includes.
    let padding = trim.and_then(|trim| extent(trim).ok()).map_or(IVec2::ZERO, |trim| region.size - trim);
    if frame.get("duration").is_some() && padding.x == padding.y && padding.x > 0 && padding.x % 2 == 0 {
        (region.corner, region.size) = (region.corner + padding / 2, region.size - padding);
    }
    let full_size = frame.optional("sourceSize")?.map(extent).transpose()?.unwrap_or(offset + region.size);
    // Some exporters leave `trimmed` false and others leave the sizes at 0, so trust the sizes if they are
    // consistent.
    let fits = (offset + region.size).cmple(full_size).all();
    (region.offset, region.full_size) = match frame.optional("trimmed")? {
        Some(false) if !fits => (IVec2::ZERO, region.size),
        _ => (offset, full_size),
    };
    if let Some(anchor) = frame.optional("anchor")?.or(frame.optional("pivot")?) {
        region.pivot = Some(Vec2::from(point(anchor)?) * region.full_size.as_vec2());
    }
    if let Some(center) = frame.optional("scale9Borders")? {
        region.rects.push(("center".to_owned(), rect(center)?));
    } else if let Some(borders) = frame.optional::<&Json>("borders")? {
        let [left, top, right, bottom] = ["left", "top", "right", "bottom"].map(|side| borders.required(side));
        region.rects.push(("center".to_owned(), within_borders(region.full_size, [left?, top?, right?, bottom?])));
    }
    if let Some(ms) = frame.optional::<f64>("duration")? {
        let duration =
            Some(ms * 1e6).filter(|nanos| *nanos >= 0.0).map(|nanos| Duration::from_nanos(nanos.round() as u64));
        region.duration =
            duration.ok_or_else(|| Cause::corrupt(format!("its duration is {ms} ms, which is negative")))?;
    }
    region.triangles = triangles(frame)?;
    Ok(region)
}

fn triangles(frame: &Json) -> Result<Vec<[Vec2; 3]>, Cause> {
    let vertex = |vertex: &Json| match vertex.read::<&[Json]>("a vertex")? {
        [x, y] => Ok(Vec2::new(x.read("a vertex's x")?, y.read("a vertex's y")?)),
        _ => Err(Cause::corrupt("a vertex must be two numbers")),
    };
    let vertices: Vec<Vec2> = frame.list("vertices")?.iter().map(vertex).collect::<Result<_, _>>()?;
    let corner = |index: &Json| {
        let index: usize = index.read("a triangle's corner")?;
        vertices
            .get(index)
            .copied()
            .ok_or_else(|| Cause::corrupt(format!("a triangle uses vertex {index} of {}", vertices.len())))
    };
    let triangle = |triangle: &Json| match triangle.read::<&[Json]>("a triangle")? {
        [a, b, c] => Ok([corner(a)?, corner(b)?, corner(c)?]),
        _ => Err(Cause::corrupt("a triangle must be three numbers")),
    };
    frame.list("triangles")?.iter().map(triangle).collect()
}

type Animation = (String, Vec<String>);

fn parse_animations(root: &Json) -> Result<Vec<Animation>, Cause> {
    let table = root.get("animations").map_or(&[][..], Json::entries);
    let animation = |(name, frames): &(String, Json)| {
        let frames: &[Json] = frames.read(&format!("the animation {name:?}"))?;
        Ok((name.clone(), frames.iter().map(|frame| frame.read("a frame's name")).collect::<Result<_, _>>()?))
    };
    table.iter().map(animation).collect()
}

fn add_animations(builder: &mut SheetBuilder, animations: Vec<Animation>) -> Result<(), Cause> {
    let loose_name = |name: &str| fold_case(split_extension(name).0);
    let named = || builder.frames.iter().enumerate().rev();
    let exact: HashMap<&str, usize> = named().map(|(index, frame)| (frame.name.as_str(), index)).collect();
    let by_loose_name: HashMap<String, usize> =
        named().map(|(index, frame)| (loose_name(&frame.name), index)).collect();
    let mut seen = HashSet::new();
    // Every pack of a multipack may repeat the whole table.
    for (name, frames) in animations.iter().filter(|animation| !animation.1.is_empty() && seen.insert(*animation)) {
        let find = |frame: &String| {
            let found = exact.get(frame.as_str()).or_else(|| by_loose_name.get(&loose_name(frame))).copied();
            found.ok_or_else(|| {
                Cause::corrupt(format!("the animation {name:?} uses the frame {frame:?}, which is not in the atlas"))
            })
        };
        builder.lists.push((name.clone(), frames.iter().map(find).collect::<Result<_, _>>()?));
    }
    Ok(())
}
