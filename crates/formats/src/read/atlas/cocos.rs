//! Parses the sprite-frame plists of Cocos2d. Formats 0 to 3 are told apart by their keys.

use glam::{DVec2, IVec2, Vec2};

use super::page::Page;
use super::page::region::Region;
use crate::error::{Cause, Result};
use crate::files::InputFile;
use crate::names::split_extension;
use crate::read::job::Job;
use crate::read::text::{self, Value};

pub(super) fn parse(job: &mut Job, file: &InputFile, root: &Value) -> Result<Page> {
    let no_frames = || Cause::unsupported("it is a plist, but not a Cocos2d sprite sheet: it has no \"frames\"");
    let frames = root.hint::<&Value>("frames").ok_or_else(|| file.error(no_frames()))?;
    let metadata = root.get("metadata").unwrap_or(&Value::Null);
    let image = metadata.optional("textureFileName").or(metadata.optional("realTextureFileName"));
    // The early formats name no image, and Cocos2d then takes the PNG of the same name.
    let mut page = Page::new(file, image.unwrap_or_else(|| format!("{}.png", split_extension(&file.name()).0)));
    page.set_size(metadata.hint::<[i32; 2]>("size").map(IVec2::from));
    page.premultiplied = metadata.optional("premultiplyAlpha") == Some(true);
    for frame in frames.members() {
        page.add(job, frame.key.to_string(), region(&frame.value))?;
        for alias in frame.value.list("aliases").iter().filter_map(|alias| alias.read("an alias").ok()) {
            page.add(job, alias, region(&frame.value))?;
        }
    }
    job.warn_of_mistyped(file, root);
    Ok(page)
}

fn region(frame: &Value) -> Result<Region, Cause> {
    let either = |old, new| if frame.get(new).is_some() { new } else { old };
    let (mut region, shift, full_size) = if frame.get("width").is_some() && frame.get("frame").is_none() {
        let corner = IVec2::new(frame.required("x")?, frame.required("y")?);
        let size = IVec2::new(frame.required("width")?, frame.required("height")?);
        let shift = ["offsetX", "offsetY"].map(|key| frame.optional(key).unwrap_or(0.0));
        let full_size = frame.optional("originalWidth").zip(frame.optional("originalHeight"));
        (Region::new(corner, size), shift, full_size.map(|size| IVec2::from(size).abs()))
    } else {
        let [x, y, width, height] = frame.required::<[i32; 4]>(either("frame", "textureRect"))?;
        let size = frame.optional("spriteSize").unwrap_or([width, height]);
        let shift = frame.optional(either("offset", "spriteOffset")).unwrap_or_default();
        let full_size = frame.optional::<[i32; 2]>(either("sourceSize", "spriteSourceSize"));
        (Region::new(IVec2::new(x, y), size.into()), shift, full_size.map(IVec2::from))
    };
    // A rotated frame is stored a quarter turn clockwise, but its size is given unrotated.
    region.quarter_turns = if frame.optional(either("rotated", "textureRotated")) == Some(true) { 3 } else { 0 };
    region.full_size = full_size.filter(|size| size.min_element() > 0).unwrap_or(region.size);
    // The offset is from the frame's centre to the centre of its trimmed pixels, with y up.
    let shift = DVec2::from(shift).clamp(DVec2::splat(-1e8), DVec2::splat(1e8)) * DVec2::new(1.0, -1.0);
    region.offset = ((region.full_size - region.size).as_dvec2() / 2.0 + shift).round().as_ivec2();
    let anchor = frame.optional::<[f64; 2]>("anchor").map(|[x, y]| DVec2::new(x, 1.0 - y).as_vec2());
    region.pivot = anchor.map(|anchor| anchor * region.full_size.as_vec2());
    region.triangles = triangles(frame)?;
    Ok(region)
}

fn triangles(frame: &Value) -> Result<Vec<[Vec2; 3]>, Cause> {
    let numbers = |key| frame.optional::<&str>(key).unwrap_or_default().split_whitespace().map(text::number);
    let polygon = || {
        let coordinates: Vec<f64> = numbers("vertices").collect::<Option<_>>()?;
        let corner =
            |index: Option<f64>| Some(DVec2::from(*coordinates.as_chunks::<2>().0.get(index? as usize)?).as_vec2());
        Some(numbers("triangles").map(corner).collect::<Option<Vec<Vec2>>>()?.as_chunks().0.to_vec())
    };
    polygon().ok_or_else(|| Cause::corrupt("its \"triangles\" do not fit its \"vertices\""))
}
