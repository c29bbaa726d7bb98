//! Parses the `.meta` file in which Unity keeps how an image is sliced into sprites. Its y counts from the bottom.

use std::collections::HashMap;

use glam::{IVec2, Vec2};

use super::page::Page;
use super::page::region::{Region, within_borders};
use crate::error::{Cause, Result};
use crate::files::InputFile;
use crate::names::split_extension;
use crate::read::images::still;
use crate::read::job::Job;
use crate::read::text::{Value, yaml};

/// The values of `spriteMode`.
const NO_SPRITE: u32 = 0;
const MULTIPLE: u32 = 2;
/// The id of an image's only sprite. Before Unity 2019, each further sprite's id was 2 higher.
const FIRST_ID: usize = 21_300_000;

/// The page, and the position of each sprite on it by the id with which other files refer to it.
pub(super) fn parse(job: &mut Job, file: &InputFile, text: &str) -> Result<(Page, HashMap<String, usize>)> {
    let root = yaml::parse(text).map_err(|cause| file.error(cause))?;
    let importer = root.get("TextureImporter").unwrap_or(&Value::Null);
    let mode = importer.optional("spriteMode").unwrap_or(NO_SPRITE);
    if mode == NO_SPRITE {
        return Err(file.error(Cause::unsupported("it is a Unity .meta file, but it describes no sprites")));
    }
    let name = split_extension(&file.name()).0.to_owned();
    let image = job.find_page(file, &name, true)?;
    let size = still::read_header(&image)?.size.as_ivec2();
    let mut page = Page { found: Some(image), ..Page::new(file, name.clone()) };
    let sprites = importer.get("spriteSheet").map_or(&[][..], |sheet| sheet.list("sprites"));
    // An image in this mode has no sprites until it is sliced.
    let is_sliced = mode == MULTIPLE && !sprites.is_empty();
    let ids = if is_sliced { ids_of(importer, sprites) } else { HashMap::from([(FIRST_ID.to_string(), 0)]) };
    if is_sliced {
        for (index, sprite) in sprites.iter().enumerate() {
            page.add(job, sprite.optional("name").unwrap_or_else(|| index.to_string()), slice(sprite, size.y))?;
        }
    } else {
        let whole = with_details(Region::new(IVec2::ZERO, size), importer, "spritePivot", "spriteBorder");
        page.add(job, split_extension(&name).0.to_owned(), Ok(whole))?;
    }
    job.warn_of_mistyped(file, &root);
    Ok((page, ids))
}

/// Versions of Unity have kept the ids in four places. An id has 64 bits and a sign, so it stays text.
fn ids_of(importer: &Value, sprites: &[Value]) -> HashMap<String, usize> {
    let positions: HashMap<String, usize> =
        sprites.iter().zip(0..).filter_map(|(sprite, at)| Some((sprite.hint("name")?, at))).collect();
    let members = |table: Option<&'_ Value>| -> Vec<(String, String)> {
        let members = table.map_or(&[][..], Value::members).iter();
        members.filter_map(|member| Some((member.key.to_string(), member.value.read("").ok()?))).collect()
    };
    let mut names = members(importer.get("fileIDToRecycleName"));
    for entry in importer.list("internalIDToNameTable") {
        names.extend(entry.get("first").and_then(|first| first.hint("213")).zip(entry.hint("second")));
    }
    let by_name = members(importer.get("spriteSheet").and_then(|sheet| sheet.get("nameFileIdTable")));
    names.extend(by_name.into_iter().map(|(name, id)| (id, name)));
    let mut ids: HashMap<_, _> =
        names.into_iter().filter_map(|(id, name)| Some((id, *positions.get(&name)?))).collect();
    let own = sprites.iter().zip(0..).filter_map(|(sprite, at)| Some((sprite.hint::<String>("internalID")?, at)));
    ids.extend(own.filter(|(id, _)| id != "0"));
    if ids.is_empty() {
        ids.extend((0..sprites.len()).map(|at| ((FIRST_ID + 2 * at).to_string(), at)));
    }
    ids
}

fn slice(sprite: &Value, image_height: i32) -> Result<Region, Cause> {
    let rect: &Value = sprite.required("rect")?;
    let size = IVec2::new(rect.required("width")?, rect.required("height")?);
    let corner = IVec2::new(rect.required("x")?, image_height - rect.required::<i32>("y")? - size.y);
    Ok(with_details(Region::new(corner, size), sprite, "pivot", "border"))
}

/// Adds the pivot and the nine-slice.
fn with_details(mut region: Region, sprite: &Value, pivot: &str, border: &str) -> Region {
    let pivot = match sprite.optional::<u32>("alignment").unwrap_or(0) {
        0 => Vec2::splat(0.5),
        // The other presets go in reading order, without the centre.
        preset @ 1..=8 => {
            let position = if preset <= 4 { preset - 1 } else { preset };
            Vec2::new((position % 3) as f32, (position / 3) as f32) / 2.0
        }
        _ => {
            let custom = |axis| sprite.get(pivot).and_then(|pivot| pivot.optional(axis)).unwrap_or(0.5);
            Vec2::new(custom("x"), 1.0 - custom("y"))
        }
    };
    region.pivot = Some(pivot * region.size.as_vec2());
    // Unity's x, y, z and w are the left, bottom, right and top.
    let borders =
        ["x", "w", "z", "y"].map(|side| sprite.get(border).and_then(|sides| sides.optional(side)).unwrap_or(0));
    if borders != [0; 4] {
        region.rects.push(("center".to_owned(), within_borders(region.size, borders)));
    }
    region
}
