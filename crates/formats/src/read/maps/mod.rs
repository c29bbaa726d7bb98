//! Reads Tiled maps and LDtk projects into a sheet of their tiles, which carries the map.
//!
//! The crate `tiled` reads no JSON and inflates layers without a bound, and the LDtk crates refuse a whole file for one
//! bad value. So these readers work on the same tree of values as the other formats.

mod builder;
mod ldtk;
mod tiled;
mod values;

use super::job::Job;
use crate::error::Result;
use crate::files::InputFile;
use crate::sheet::{Format, LazySheet};

pub(super) fn read(job: &mut Job, file: &InputFile) -> Result<LazySheet> {
    let mut builder = builder::MapBuilder::new(job, file);
    let format = fill(&mut builder)?;
    builder.finish(format)
}

/// Makes the job's locator find the files that a map refers to, without decoding any picture.
pub(super) fn locate_files(job: &mut Job, file: &InputFile) -> Result<()> {
    fill(&mut builder::MapBuilder::new(job, file).without_pictures()).map(drop)
}

fn fill(builder: &mut builder::MapBuilder<'_>) -> Result<Format> {
    let tree = tiled::parse(builder)?;
    let is_ldtk = ["defs", "__header__", "layerInstances"].iter().any(|key| tree.get(key).is_some());
    if is_ldtk {
        ldtk::read(builder, &tree)?;
    } else {
        tiled::read(builder, &tree)?;
    }
    builder.warn_of_mistyped(&tree);
    Ok(if is_ldtk { Format::Ldtk } else { Format::Tiled })
}
