//! Reads texture atlases: files that say where the frames are in one or more images, called pages.
//!
//! | | Rotated frames | Pivot | Nine-slice | Also |
//! |---|---|---|---|---|
//! | TexturePacker | clockwise | `anchor`, `pivot` | `borders`, `scale9Borders` | Polygons; `normalMap` |
//! | libGDX, Spine | anticlockwise, by any quarter turns | | `split`; `pad` is `content` | `pma` pages |
//! | Starling | clockwise | `pivotX`, `pivotY`, kept through a series | | `flipX`, `flipY` |
//! | Cocos2d | clockwise | `anchor` | | Polygons; each alias is a frame |
//! | Unity | | `alignment`, `pivot` | `border` | An image that is not sliced yet is one frame |
//!
//! Pixels are taken as stored: a `scale` is not undone, and fractional positions are rounded to the nearest pixel.

mod aseprite;
mod cocos;
pub(super) mod dragonbones;
mod gdx;
#[cfg(feature = "engines")]
mod godot;
mod page;
mod starling;
mod texturepacker;
#[cfg(feature = "engines")]
mod unity;
#[cfg(feature = "engines")]
mod unity_clip;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub(crate) use self::aseprite::extension::{EXTENSION_VERSION, PAGED_EXTENSION_VERSION, TAGGED_EXTENSION_VERSION};
pub(crate) use self::aseprite::listing::{Listing, tag_of};
use self::page::{Page, cut, in_natural_order};
use super::detect::atlases::{
    BINARY_PLIST_MAGIC, is_clearly_atlas, is_godot, is_unity, is_unity_clip, searches_for_pictures,
};
use super::foreign::{self, SPINE_UNSUPPORTED};
use super::job::Job;
use super::options::Import;
use super::text::{self, MAX_TEXT_BYTES, Member, Value, json, plist, xml};
use crate::error::{Cause, Result};
use crate::files::{HEAD_BYTES, InputFile, Store, is_junk};
use crate::fs;
use crate::sheet::{Format, LazySheet, check_count};

/// Reads the text of a file that names its pictures in an engine's own way.
#[cfg(feature = "engines")]
type EngineReader = fn(&mut Job, &InputFile, &str) -> Result<LazySheet>;

/// An atlas's file, parsed as far as all formats have in common.
enum Parsed {
    Pages(Format, Vec<Page>),
    Json(Value),
    #[cfg(feature = "engines")]
    Engine(EngineReader, String),
}

fn parse(job: &mut Job, file: &InputFile) -> Result<Parsed> {
    let file_error = |cause| file.error(cause);
    let head = file.head(HEAD_BYTES)?;
    #[cfg(not(feature = "engines"))]
    if head.starts_with(BINARY_PLIST_MAGIC)
        || is_godot(&head)
        || [is_unity, is_unity_clip].iter().any(|is| is(&text::decode(&head).0))
    {
        let message = "the files of Godot and Unity, and binary plists, are read only with the feature `engines`";
        return Err(file_error(Cause::unsupported(message)));
    }
    #[cfg(feature = "engines")]
    if head.starts_with(BINARY_PLIST_MAGIC) {
        let root = plist::parse_binary(&file.bytes(MAX_TEXT_BYTES)?).map_err(file_error)?;
        return Ok(Parsed::Pages(Format::Cocos, vec![cocos::parse(job, file, &root)?]));
    }
    if let Some(cause) = foreign::identify(&file.name(), &head) {
        return Err(file.error(cause));
    }
    let text = job.read_text(file)?;
    // Counting frames is much faster than parsing them, so a file with too many is refused quickly.
    check_count(texturepacker::count_frames(&text).max(text.matches("<SubTexture").count())).map_err(file_error)?;
    Ok(match &text {
        text if text.trim_start().starts_with('<') => parse_xml(job, file, text)?,
        #[cfg(feature = "engines")]
        text if is_godot(&head) => Parsed::Engine(godot::read, text.clone()),
        #[cfg(feature = "engines")]
        text if is_unity_clip(text) => Parsed::Engine(unity_clip::read, text.clone()),
        #[cfg(feature = "engines")]
        text if is_unity(text) => Parsed::Pages(Format::Unity, vec![unity::parse(job, file, text)?.0]),
        text if text::gdx::recognise(text) => Parsed::Pages(Format::LibGdx, gdx::parse(job, file, text)?),
        text => Parsed::Json(match json::parse(text).map_err(file_error)? {
            frames @ Value::List(_) => Value::Object(vec![Member::new("frames", frames)]),
            root => root,
        }),
    })
}

fn parse_xml(job: &mut Job, file: &InputFile, text: &str) -> Result<Parsed> {
    let xml::Document { root, fault } = xml::parse(text).map_err(|cause| file.error(cause))?;
    let is_whole = fault.is_none();
    if let Some(cause) = fault {
        job.warnings.lose(file.error(cause), "the frames before that are read");
    }
    match root {
        root if root.is("TextureAtlas") && root.descendants().any(|element| element.is("SubTexture")) => {
            Ok(Parsed::Pages(Format::Starling, vec![starling::parse(job, file, &root)?]))
        }
        root if root.is("plist") && (is_whole || text.contains("<key>frames<")) => {
            Ok(Parsed::Pages(Format::Cocos, vec![cocos::parse(job, file, &plist::from_xml(&root))?]))
        }
        _ if !is_whole => Err(job.nothing_usable(file)),
        root => Err(file.error(Cause::unsupported(format!(
            "it is XML of <{:.40}>, and neither a <TextureAtlas> with <SubTexture>s in it nor a <plist>",
            root.name
        )))),
    }
}

pub(super) fn read(job: &mut Job, file: &InputFile) -> Result<LazySheet> {
    let (format, mut pages) = match parse(job, file)? {
        Parsed::Pages(format, pages) => (format, pages),
        #[cfg(feature = "engines")]
        Parsed::Engine(read, text) => return read(job, file, &text),
        Parsed::Json(root) if dragonbones::is_spine(&root) => {
            return Err(file.error(Cause::unsupported(SPINE_UNSUPPORTED)));
        }
        Parsed::Json(root) if dragonbones::recognise(&root) => return dragonbones::read(job, file, root),
        Parsed::Json(root) if aseprite::recognise(&root) => return aseprite::read(job, file, root),
        Parsed::Json(root) => return texturepacker::read(job, file, root),
    };
    let mut builder = in_natural_order(format, cut(job, &mut pages)?, &pages);
    builder.find_series();
    builder.finish(job, file)
}

/// The paths of the atlas's page images and normal maps, which are not read.
pub(super) fn page_paths(job: &mut Job, file: &InputFile) -> Result<HashSet<PathBuf>> {
    let pages = match parse(job, file)? {
        Parsed::Pages(_, pages) => pages,
        Parsed::Json(root) => texturepacker::read_packs(job, file, root)?.0,
        #[cfg(feature = "engines")]
        Parsed::Engine(read, text) => {
            read(job, file, &text)?;
            return Ok(job.locator.consulted.drain(..).collect());
        }
    };
    let mut paths = HashSet::new();
    for page in &pages {
        paths.insert(page.find_image(job, pages.len() == 1)?.path);
        paths.extend(page.find_normal_map(job).ok().flatten().map(|image| image.path));
    }
    Ok(paths)
}

/// The atlas at this path, and then the existing files that it needs. The list is empty if the file is not an atlas.
pub(crate) fn files_of_atlas(path: &Path) -> Vec<PathBuf> {
    let file = InputFile::on_disk(path.to_owned());
    if !is_clearly_atlas(&file) || searches_for_pictures(&file) {
        return Vec::new();
    }
    let job = &mut Job::new(&Import::default(), Store::Disk);
    let pages = match parse(job, &file) {
        Ok(Parsed::Pages(_, pages)) => pages,
        Ok(Parsed::Json(root)) if dragonbones::recognise(&root) => {
            return consulted_by(job, path, |job| dragonbones::read(job, &file, root));
        }
        Ok(Parsed::Json(root)) => match texturepacker::read_packs(job, &file, root) {
            Ok((pages, _)) => pages,
            Err(_) => return Vec::new(),
        },
        #[cfg(feature = "engines")]
        Ok(Parsed::Engine(read, text)) => return consulted_by(job, path, |job| read(job, &file, &text)),
        Err(_) => return Vec::new(),
    };
    let mut files = vec![file.path];
    for page in &pages {
        files.push(page.atlas.path.clone());
        files.extend(page.find_image(job, pages.len() == 1).map(|image| image.path));
    }
    files.dedup();
    files
}

/// The files that reading an atlas uses, up to the first error.
fn consulted_by(job: &mut Job, atlas: &Path, read: impl FnOnce(&mut Job) -> Result<LazySheet>) -> Vec<PathBuf> {
    let _ = read(job);
    let used = job.locator.consulted.iter().filter(|path| fs::is_file(path));
    let used = used.filter(|path| !is_junk(&path.file_name().unwrap_or_default().to_string_lossy()));
    std::iter::once(atlas.to_owned()).chain(used.cloned()).collect()
}
