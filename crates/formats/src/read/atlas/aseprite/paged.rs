//! Reads our own multi-page export. Each page has a JSON file, and the first file has the clips of the whole sheet.

use super::extension::{self, PAGED_EXTENSION_VERSION};
use crate::error::{Cause, Result};
use crate::files::InputFile;
use crate::read::atlas::page::cut;
use crate::read::atlas::texturepacker::read_packs;
use crate::read::builder::SheetBuilder;
use crate::read::job::Job;
use crate::read::text::Value;
use crate::sheet::{Format, LazySheet};

fn extension_of(root: &Value) -> Option<&Value> {
    root.get("meta")?.get("kineograph")
}

pub(super) fn recognise(root: &Value) -> bool {
    extension_of(root)
        .is_some_and(|json| json.hint("version") == Some(PAGED_EXTENSION_VERSION) && json.get("pages").is_some())
}

pub(super) fn read(job: &mut Job, file: &InputFile, root: Value) -> Result<LazySheet> {
    let failed = |cause: Cause| file.error(cause.prefixed("in meta.kineograph, "));
    let json = extension_of(&root).unwrap_or(&Value::Null);
    let frame_pages = json.list("pages").iter().map(|page| page.read::<usize>("a page"));
    let frame_pages = frame_pages.collect::<Result<Vec<_>, _>>().map_err(failed)?;
    let exact = extension::parse(json, PAGED_EXTENSION_VERSION, frame_pages.len()).map_err(failed)?;

    let mut pages = read_packs(job, file, root)?.0;
    let mut frames = cut(job, &mut pages)?.into_iter();
    let mut by_page = Vec::new();
    for page in &pages {
        let on_page: Vec<_> = page.regions.iter().zip(frames.by_ref()).collect();
        by_page.push(on_page.into_iter());
    }
    let ordered: Option<Vec<_>> = frame_pages.iter().map(|&page| by_page.get_mut(page)?.next()).collect();
    let ordered = ordered.filter(|_| by_page.iter().all(|unused| unused.len() == 0));
    let ordered = ordered.ok_or_else(|| failed(Cause::corrupt("the frames are not those that the pages have")))?;
    let (durations, frames) = ordered.into_iter().map(|(region, frame)| (region.duration, frame)).unzip();
    let mut builder = SheetBuilder::new(Format::AsepriteJson, frames);
    let tags = exact.tags();
    builder.durations = durations;
    exact.apply(job, file, builder, tags, &[])
}
