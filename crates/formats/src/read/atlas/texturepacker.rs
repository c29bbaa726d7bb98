//! Reads TexturePacker's JSON: hash, array, Phaser's multi-atlas, and Pixi's animations and multipacks.

use std::collections::{HashMap, HashSet, VecDeque};

use glam::{IVec2, Vec2};

use super::page::region::{Region, within_borders};
use super::page::{Page, cut, in_natural_order};
use crate::error::{Cause, Result};
use crate::files::InputFile;
use crate::geom::Rect;
use crate::names::{fold_case, split_extension};
use crate::read::builder::SheetBuilder;
use crate::read::job::Job;
use crate::read::text::{FromValue, Member, Value, json};
use crate::sheet::{Format, LazySheet};

/// The most files of one multipack.
const MAX_PACKS: usize = 4096;

pub(super) fn read(job: &mut Job, file: &InputFile, root: Value) -> Result<LazySheet> {
    let (mut pages, animations) = read_packs(job, file, root)?;
    let mut builder = in_natural_order(Format::TexturePacker, cut(job, &mut pages)?, &pages);
    add_animations(job, file, &mut builder, animations);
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
pub(super) fn read_packs(job: &mut Job, file: &InputFile, root: Value) -> Result<(Vec<Page>, Vec<Animation>)> {
    let identity = |file: &InputFile| file.path.canonicalize().unwrap_or_else(|_| file.path.clone());
    let mut pages = Vec::new();
    let mut animations = Vec::new();
    let mut seen = HashSet::from([identity(file)]);
    let mut packs = VecDeque::from([(file.clone(), root)]);
    while let Some((pack, root)) = packs.pop_front() {
        pages.extend(parse_pages(job, &pack, &root)?);
        for Member { key: name, value: frames, .. } in root.get("animations").map_or(&[][..], Value::members) {
            let frames =
                frame_names(frames).map_err(|cause| pack.error(cause.prefixed(format!("the animation {name:?}: "))));
            animations.extend(job.forgive(frames)?.map(|frames| (name.to_string(), frames)));
        }
        let related = root.get("meta").map_or(&[][..], |meta| meta.list("related_multi_packs"));
        job.warn_of_mistyped(&pack, &root);
        for name in related {
            let Some(name) = job.forgive(name.read::<String>("a related pack").map_err(|cause| pack.error(cause)))?
            else {
                continue;
            };
            let other = job.locator.named(&pack, &name, &mut job.warnings)?;
            let other =
                other.ok_or_else(|| pack.error(job.locator.missing(&pack, &name).prefixed("its related pack ")))?;
            if seen.insert(identity(&other)) {
                if seen.len() > MAX_PACKS {
                    return Err(file.error(Cause::past_limit(format!(
                        "its multipack has over {MAX_PACKS} files, which is the limit"
                    ))));
                }
                let root = json::parse(&job.read_text(&other)?).map_err(|cause| other.error(cause))?;
                packs.push_back((other, root));
            }
        }
    }
    Ok((pages, animations))
}

pub(super) fn parse_pages(job: &mut Job, file: &InputFile, root: &Value) -> Result<Vec<Page>> {
    let unsupported = |message| Err(file.error(Cause::unsupported(message)));
    match (root.get("frames"), root.get("textures")) {
        (Some(_), _) => Ok(vec![page(job, file, root, root.get("meta").unwrap_or(root))?]),
        (None, Some(_)) => {
            let textures = root.required::<&[Value]>("textures").map_err(|cause| file.error(cause))?;
            let pages = textures.iter().map(|texture| {
                let page = page(job, file, texture, texture);
                job.forgive(page)
            });
            pages.filter_map(Result::transpose).collect()
        }
        _ if root.get("armature").is_some() || root.get("bones").is_some() => {
            unsupported("it is a skeleton, and only frame animations are supported")
        }
        _ => unsupported("it is JSON, but no atlas: it has neither \"frames\" nor \"textures\""),
    }
}

fn page(job: &mut Job, file: &InputFile, parent: &Value, meta: &Value) -> Result<Page> {
    let mut page = Page::new(file, meta.optional("image").unwrap_or_default());
    page.normal_map = meta.optional("normalMap");
    page.set_size(meta.get("size").and_then(|size| extent(size).ok()));
    page.premultiplied = meta.optional("premultipliedAlpha").or(meta.optional("premultiplyAlpha")) == Some(true);
    if let Some(Value::Object(frames)) = parent.get("frames") {
        for frame in frames {
            page.add(job, frame.key.to_string(), region(&frame.value))?;
        }
        return Ok(page);
    }
    for (index, frame) in parent.required::<&[Value]>("frames").map_err(|cause| file.error(cause))?.iter().enumerate() {
        let name = frame.optional("filename").or(frame.optional("name"));
        page.add(job, name.unwrap_or_else(|| index.to_string()), region(frame))?;
    }
    Ok(page)
}

pub(super) fn point<'a, T: FromValue<'a>>(object: &'a Value) -> Result<[T; 2], Cause> {
    Ok([object.required("x")?, object.required("y")?])
}

fn extent(object: &Value) -> Result<IVec2, Cause> {
    let side = |short, long| object.required(if object.get(long).is_some() { long } else { short });
    Ok(IVec2::new(side("w", "width")?, side("h", "height")?))
}

pub(super) fn rect(object: &Value) -> Result<Rect, Cause> {
    Ok(Rect::at(point(object)?.into(), Vec2::new(object.required("w")?, object.required("h")?)))
}

fn region(frame: &Value) -> Result<Region, Cause> {
    let area = frame.required("frame")?;
    let mut region = Region::new(point(area)?.into(), extent(area)?);
    // A rotated frame is stored a quarter turn clockwise, but its size is given unrotated.
    region.quarter_turns = if frame.optional("rotated") == Some(true) { 3 } else { 0 };
    let offset = frame.optional_with("spriteSourceSize", &"numbers x and y", point).map_or(IVec2::ZERO, IVec2::from);
    // Aseprite's inner padding is an equal border on all sides, which only `frame` includes.
    let trimmed = frame.get("spriteSourceSize").and_then(|trim| extent(trim).ok());
    let padding = trimmed.map_or(IVec2::ZERO, |trimmed| region.size - trimmed);
    if frame.get("duration").is_some() && padding.x == padding.y && padding.x > 0 && padding.x % 2 == 0 {
        region.corner += padding / 2;
        region.size -= padding;
    }
    let full_size = frame.optional_with("sourceSize", &"numbers w and h", extent).unwrap_or(offset + region.size);
    // Some exporters leave `trimmed` false and others leave the sizes at 0, so trust the sizes if they are
    // consistent.
    let fits = (offset + region.size).cmple(full_size).all();
    if frame.optional("trimmed") == Some(false) && !fits {
        region.offset = IVec2::ZERO;
        region.full_size = region.size;
    } else {
        region.offset = offset;
        region.full_size = full_size;
    }
    let anchor = ["anchor", "pivot"].into_iter().find_map(|key| frame.optional_with(key, &"numbers x and y", point));
    region.pivot = anchor.map(|anchor| Vec2::from(anchor) * region.full_size.as_vec2());
    let borders = |borders: &Value| {
        let [left, top, right, bottom] = ["left", "top", "right", "bottom"].map(|side| borders.required(side));
        Ok(within_borders(region.full_size, [left?, top?, right?, bottom?]))
    };
    let center = frame.optional_with("scale9Borders", &"numbers x, y, w and h", rect);
    let center = center.or_else(|| frame.optional_with("borders", &"numbers left, top, right and bottom", borders));
    region.rects.extend(center.map(|center| ("center".to_owned(), center)));
    region.duration = frame.optional("duration").unwrap_or(region.duration);
    region.triangles = triangles(frame)?;
    Ok(region)
}

fn triangles(frame: &Value) -> Result<Vec<[Vec2; 3]>, Cause> {
    let vertex = |vertex: &Value| match vertex.read::<&[Value]>("a vertex")? {
        [x, y] => Ok(Vec2::new(x.read("a vertex's x")?, y.read("a vertex's y")?)),
        _ => Err(Cause::corrupt("a vertex must be two numbers")),
    };
    let vertices: Vec<Vec2> = frame.list("vertices").iter().map(vertex).collect::<Result<_, _>>()?;
    let corner = |index: &Value| {
        let index: usize = index.read("a triangle's corner")?;
        vertices
            .get(index)
            .copied()
            .ok_or_else(|| Cause::corrupt(format!("a triangle uses vertex {index} of {}", vertices.len())))
    };
    let triangle = |triangle: &Value| match triangle.read::<&[Value]>("a triangle")? {
        [a, b, c] => Ok([corner(a)?, corner(b)?, corner(c)?]),
        _ => Err(Cause::corrupt("a triangle must be three numbers")),
    };
    frame.list("triangles").iter().map(triangle).collect()
}

type Animation = (String, Vec<String>);

fn frame_names(animation: &Value) -> Result<Vec<String>, Cause> {
    animation.read::<&[Value]>("it")?.iter().map(|frame| frame.read("a frame's name")).collect()
}

fn add_animations(job: &mut Job, file: &InputFile, builder: &mut SheetBuilder, animations: Vec<Animation>) {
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
            if found.is_none() {
                job.warn(
                    file,
                    format!(
                        "the animation {name:?} uses the frame {frame:?}, which is not in the atlas; it is left out"
                    ),
                );
            }
            found
        };
        let frames: Vec<usize> = frames.iter().filter_map(find).collect();
        if !frames.is_empty() {
            builder.lists.push((name.clone(), frames));
        }
    }
}
