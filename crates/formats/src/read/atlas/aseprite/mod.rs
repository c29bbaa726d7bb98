//! Reads the JSON that Aseprite exports.

pub(super) mod extension;
pub(super) mod listing;
mod paged;
mod tags;

use std::collections::HashMap;

use glam::Vec2;

use self::extension::{EXTENSION_VERSION, TAGGED_EXTENSION_VERSION};
use super::page::cut;
use super::page::region::Region;
use super::texturepacker::{parse_pages, point, rect};
use crate::error::{Cause, Result};
use crate::files::InputFile;
use crate::names::sort_naturally;
use crate::read::builder::{self, SheetBuilder, Slice, SliceKey, Tag};
use crate::read::job::Job;
use crate::read::text::Value;
use crate::sheet::{Format, LazySheet};

/// Whether this is Aseprite's JSON. It has TexturePacker's layout, but its frames are in playback order.
pub(super) fn recognise(root: &Value) -> bool {
    let first = match root.get("frames") {
        Some(Value::List(frames)) => frames.first(),
        Some(frames) => frames.members().first().map(|frame| &frame.value),
        None => return false,
    };
    let has_tags = root.get("meta").is_some_and(|meta| meta.get("frameTags").is_some());
    has_tags || (first.is_some_and(|frame| frame.get("duration").is_some()) && root.get("animations").is_none())
}

pub(super) fn read(job: &mut Job, file: &InputFile, mut root: Value) -> Result<LazySheet> {
    if paged::recognise(&root) {
        return paged::read(job, file, root);
    }
    undo_text_sort(&mut root);
    let mut pages = parse_pages(job, file, &root)?;
    let meta = root.get("meta").unwrap_or(&Value::Null);
    let mut builder = SheetBuilder::new(Format::AsepriteJson, cut(job, &mut pages)?);
    let regions: Vec<&Region> = pages.iter().flat_map(|page| &page.regions).collect();
    builder.durations = regions.iter().map(|region| region.duration).collect();
    let tags = job.read_entries(file, "tag", meta.list("frameTags"), tag)?;
    let slices = job.read_entries(file, "slice", meta.list("slices"), slice)?;
    if let Some(exact) = read_extension(job, file, meta, &regions)? {
        job.warn_of_mistyped(file, &root);
        return exact.apply(job, file, builder, tags, &slices);
    }

    let layers: Vec<String> = meta.list("layers").iter().filter_map(|layer| layer.hint("name")).collect();
    let app = meta.hint::<&str>("app").map(str::to_lowercase);
    let is_aseprite = app.is_none_or(|app| app.contains("aseprite") || app.contains("libresprite"));
    let matched = if is_aseprite {
        tags::by_name(&regions, tags, &layers).map_err(|cause| file.error(cause))?
    } else {
        tags::by_position(&regions, tags)
    };
    for warning in &matched.warnings {
        job.warn(file, warning);
    }
    builder.tags = matched.tags;
    builder.add_slices(job, slices, &matched.numbers).map_err(|cause| file.error(cause))?;
    add_markers(job, &mut builder, meta, &matched.numbers).map_err(|cause| file.error(cause))?;
    if builder.tags.is_empty() {
        builder.find_series();
    }
    job.warn_of_mistyped(file, &root);
    builder.finish(job, file)
}

/// A tool that sorts the keys of a hash as text puts frame 10 before frame 2.
fn undo_text_sort(root: &mut Value) {
    let Value::Object(members) = root else { return };
    for member in members.iter_mut().filter(|member| member.key.eq_ignore_ascii_case("frames")) {
        if let Value::Object(frames) = &mut member.value
            && frames.is_sorted_by_key(|frame| &frame.key)
        {
            sort_naturally(frames, |frame| frame.key.to_string());
        }
    }
}

fn read_extension(
    job: &mut Job,
    file: &InputFile,
    meta: &Value,
    regions: &[&Region],
) -> Result<Option<extension::Exact>> {
    let Some(json) = meta.get("kineograph") else { return Ok(None) };
    let exact = json.required("version").and_then(|version| match version {
        EXTENSION_VERSION | TAGGED_EXTENSION_VERSION => extension::parse(json, version, regions.len()),
        other => Err(Cause::unsupported(format!("the unknown version {other} is used"))),
    });
    let exact = exact.map_err(|cause| file.error(cause.prefixed("in meta.kineograph, ")));
    job.warnings.forgive(exact, "only the tags and slices are read")
}

fn tag(name: String, json: &Value) -> Result<Tag, Cause> {
    let from = json.required("from")?;
    let to = json.required("to")?;
    let direction = json.optional("direction");
    Ok(Tag {
        name,
        from,
        to,
        direction: direction.unwrap_or_default(),
        repeat: builder::repeat(json.optional("repeat").unwrap_or(0)),
    })
}

fn slice(name: String, json: &Value) -> Result<Slice, Cause> {
    let key = |key: &Value| {
        Ok(SliceKey {
            frame: key.optional("frame").unwrap_or(0),
            bounds: rect(key.required("bounds")?)?,
            center: key.optional("center").map(rect).transpose()?,
            pivot: key.optional("pivot").map(point).transpose()?.map(Vec2::from),
        })
    };
    Ok(Slice { name, keys: json.list("keys").iter().map(key).collect::<Result<_, Cause>>()? })
}

/// `numbers` has each frame's number in the original sprite.
fn add_markers(job: &mut Job, builder: &mut SheetBuilder, meta: &Value, numbers: &[usize]) -> Result<(), Cause> {
    let mut by_number: HashMap<usize, Vec<String>> = HashMap::new();
    for cel in meta.list("layers").iter().flat_map(|layer| layer.list("cels")) {
        let text = cel.optional::<String>("data").filter(|text| !text.is_empty());
        let number = cel.optional("frame");
        if let Some(text) = text
            && let Some(number) = number
        {
            by_number.entry(number).or_default().push(text);
        }
    }
    for (index, number) in numbers.iter().enumerate() {
        let Some(texts) = by_number.get(number) else { continue };
        job.reserve(texts.iter().map(|text| (text.len() + size_of::<String>()) as u64).sum())?;
        builder.markers.insert(index, texts.clone());
    }
    Ok(())
}
