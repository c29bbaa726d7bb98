//! Reads texture atlases: text files that say where the frames are in one or more images, called pages.

mod aseprite_json;
pub(super) mod dragonbones;
mod gdx;
mod overhang;
mod page;
mod pixels;
mod polygon;
mod region;
mod starling;
mod texturepacker;

use std::collections::HashSet;
use std::path::PathBuf;

pub(in crate::formats) use self::aseprite_json::EXTENSION_VERSION;
use self::page::{Page, cut, in_natural_order};
use super::job::Job;
use super::text::{self, Json};
use crate::error::{Cause, Result};
use crate::formats::files::InputFile;
use crate::sheet::{LazySheet, check_count};

/// Whether a file that begins with these bytes may be an atlas.
pub(super) fn recognise(head: &[u8]) -> bool {
    text::decode(head).0.trim_start().starts_with(['{', '<']) || has_keywords(head)
}

/// Whether it is clearly an atlas, and not some other JSON or XML.
pub(super) fn has_keywords(head: &[u8]) -> bool {
    let text = text::decode(head).0.to_ascii_lowercase();
    ["\"frames\":", "\"textures\":", "\"subtexture\":", "<textureatlas"].iter().any(|word| text.contains(word))
        || gdx::recognise(&text)
}

/// An atlas's text, parsed as far as is possible without other files.
enum Parsed {
    Pages(&'static str, Vec<Page>),
    Json(Json),
}

fn parse(job: &mut Job, file: &InputFile) -> Result<Parsed> {
    let text = text::read(job, file)?;
    let file_error = |cause| file.error(cause);
    if text.trim_start().starts_with('<') {
        return Ok(Parsed::Pages("starling-xml", vec![starling::parse(file, &text).map_err(file_error)?]));
    }
    check_count(texturepacker::count_frames(&text)).map_err(file_error)?;
    Ok(match gdx::recognise(&text) {
        true => Parsed::Pages("libgdx-atlas", gdx::parse(file, &text).map_err(file_error)?),
        false => Parsed::Json(Json::parse(&text).map_err(file_error)?),
    })
}

pub(super) fn read(job: &mut Job, file: &InputFile) -> Result<LazySheet> {
    let (format, mut pages) = match parse(job, file)? {
        Parsed::Pages(format, pages) => (format, pages),
        Parsed::Json(root) if dragonbones::is_spine(&root) => {
            return Err(file.error(Cause::unsupported(dragonbones::SPINE_UNSUPPORTED)));
        }
        Parsed::Json(root) if dragonbones::recognise(&root) => return dragonbones::read(job, file, root),
        Parsed::Json(root) if aseprite_json::recognise(&root) => return aseprite_json::read(job, file, root),
        Parsed::Json(root) => return texturepacker::read(job, file, root),
    };
    let mut builder = in_natural_order(format, cut(job, &mut pages)?, &pages);
    builder.find_series();
    builder.finish(job, file)
}

/// The paths of the atlas's page images, which are not read.
pub(super) fn page_paths(job: &mut Job, file: &InputFile) -> Result<HashSet<PathBuf>> {
    let pages = match parse(job, file)? {
        Parsed::Pages(_, pages) => pages,
        Parsed::Json(root) => texturepacker::read_packs(job, file, root)?.0,
    };
    pages.iter().map(|page| Ok(job.find_page(&page.atlas, &page.image, pages.len() == 1)?.path)).collect()
}
