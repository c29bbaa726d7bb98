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

/// Whether a file with this name and these first bytes is a map.
pub(super) fn recognise(name: &str, head: &[u8]) -> bool {
    let text = text::decode(head).0;
    let has = |word: &str| text.contains(&format!("\"{word}\""));
    let is_json_map = has("infinite")
        || has("tilelayer")
        || has("LDtk Project JSON")
        || (has("layers") && has("height") && has("data"));
    match text.trim_start().chars().next() {
        Some('<' | '{') if has_extension(name, &["tmx", "tmj", "ldtk", "ldtkl"]) => true,
        Some('<') => text.contains("<map ") && text.contains("tilewidth"),
        Some('{') => is_json_map && !has("frames") && !has("meta"),
        _ => false,
    }
}

#[cfg(feature = "maps")]
pub(super) fn read(job: &mut Job, file: &InputFile) -> Result<LazySheet> {
    let tree = tiled::parse(job, file)?;
    let mut builder = builder::MapBuilder::new(job, file);
    let is_ldtk = ["defs", "__header__", "layerInstances"].iter().any(|key| tree.get(key).is_some());
    if is_ldtk { ldtk::read(&mut builder, &tree) } else { tiled::read(&mut builder, &tree) }?;
    builder.job.warn_of_mistyped(file, &tree);
    builder.finish(if is_ldtk { "ldtk" } else { "tiled" })
}

#[cfg(not(feature = "maps"))]
pub(super) fn read(_: &mut Job, file: &InputFile) -> Result<LazySheet> {
    Err(file.error(crate::error::Cause::unsupported("it is a map, which is read only with the feature `maps`")))
}
