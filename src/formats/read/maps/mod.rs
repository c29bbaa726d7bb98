//! Reads Tiled maps and LDtk projects into a sheet of their tiles, which carries the map.
//!
//! The crate `tiled` reads no JSON and inflates layers without a bound, and the LDtk crates refuse a whole file for one
//! bad value. So these readers work on the same tree of values as the other formats.

#[cfg(feature = "maps")]
mod builder;
#[cfg(feature = "maps")]
mod ldtk;
#[cfg(feature = "maps")]
mod tiled;
#[cfg(feature = "maps")]
mod values;

use super::job::Job;
use super::text;
use crate::error::Result;
use crate::formats::files::InputFile;
use crate::formats::names::has_extension;
use crate::sheet::LazySheet;

/// Keys that only a map has.
const MAP_KEYS: [&str; 7] =
    ["tiledversion", "infinite", "nextobjectid", "jsonVersion", "defaultGridSize", "worldLayout", "layerInstances"];

/// Whether a file with this name and these first bytes is a map.
pub(super) fn recognise(name: &str, head: &[u8]) -> bool {
    let text = text::decode(head).0;
    if has_extension(name, &["tmx", "tmj", "ldtk", "ldtkl"]) {
        return ["<", "{", "//", "/*"].iter().any(|start| text.trim_start().starts_with(start));
    }
    match without_leading_comments(&text).chars().next() {
        Some('<') => text.contains("<map ") && text.contains("tilewidth"),
        Some('{') => is_json_map(&text),
        _ => false,
    }
}

fn is_json_map(text: &str) -> bool {
    let has = |word: &str| text.contains(&format!("\"{word}\""));
    let position = |key: &str| {
        let quoted = format!("\"{key}\"");
        let mut starts = text.match_indices(&quoted).map(|(start, _)| start);
        starts.find(|start| text[start + quoted.len()..].trim_start().starts_with(':'))
    };
    // An atlas may have any key among its frames' names, and a map may have an atlas's keys among its properties.
    let atlas_start = ["frames", "meta"].into_iter().filter_map(position).min();
    let map_start = MAP_KEYS.into_iter().filter_map(position).min();
    if let Some(atlas_start) = atlas_start {
        return map_start.is_some_and(|map_start| map_start < atlas_start);
    }
    map_start.is_some()
        || has("tilelayer")
        || has("LDtk Project JSON")
        || (has("layers") && has("height") && has("data"))
        || (has("defs") && ["layers", "tilesets", "entities"].into_iter().any(has))
}

fn without_leading_comments(text: &str) -> &str {
    let mut rest = text.trim_start();
    loop {
        let end = match rest.get(..2) {
            Some("//") => "\n",
            Some("/*") => "*/",
            _ => return rest,
        };
        rest = rest[2..].split_once(end).map_or("", |(_, after)| after).trim_start();
    }
}

#[cfg(feature = "maps")]
pub(super) fn read(job: &mut Job, file: &InputFile) -> Result<LazySheet> {
    let mut builder = builder::MapBuilder::new(job, file);
    let format = fill(&mut builder)?;
    builder.finish(format)
}

/// Makes the job's locator find the files that a map refers to, without decoding any picture.
#[cfg(feature = "maps")]
pub(super) fn locate_files(job: &mut Job, file: &InputFile) -> Result<()> {
    fill(&mut builder::MapBuilder::new(job, file).without_pictures()).map(drop)
}

/// Returns the name of the format.
#[cfg(feature = "maps")]
fn fill(builder: &mut builder::MapBuilder<'_>) -> Result<&'static str> {
    let tree = tiled::parse(builder)?;
    let is_ldtk = ["defs", "__header__", "layerInstances"].iter().any(|key| tree.get(key).is_some());
    if is_ldtk {
        ldtk::read(builder, &tree)?;
    } else {
        tiled::read(builder, &tree)?;
    }
    builder.warn_of_mistyped(&tree);
    Ok(if is_ldtk { "ldtk" } else { "tiled" })
}

#[cfg(not(feature = "maps"))]
pub(super) fn read(_: &mut Job, file: &InputFile) -> Result<LazySheet> {
    Err(file.error(crate::error::Cause::unsupported("it is a map, which is read only with the feature `maps`")))
}

#[cfg(not(feature = "maps"))]
pub(super) fn locate_files(job: &mut Job, file: &InputFile) -> Result<()> {
    read(job, file).map(drop)
}
