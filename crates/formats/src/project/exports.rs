//! The exports that a project file lists.

use std::ops::Range;
use std::path::PathBuf;

use toml_edit::{InlineTable, Item, Value};

use super::Project;
use super::table::{Field, Table};
use super::writing::{hex, number, set, tables_of};
use crate::error::{Error, Result, require};
use crate::files::{Root, resolve};
use crate::names::parse_bytes;
use crate::read::Import;
use crate::sheet::MAX_SIDE;
use crate::write::{Export, JsonFormat};

const FORMATS: [(&str, JsonFormat); 2] =
    [("aseprite", JsonFormat::Aseprite), ("texturepacker", JsonFormat::TexturePacker)];
const KEYS: [&str; 16] = [
    "output",
    "clip",
    "frames",
    "crop",
    "scale",
    "background",
    "dither",
    "max_bytes",
    "columns",
    "format",
    "padding",
    "extrude",
    "bleed",
    "trim_threshold",
    "max_size",
    "power_of_two",
];

#[derive(Clone, Debug)]
pub(super) struct ExportPlan {
    line: u32,
    output: String,
    options: Export,
}

impl ExportPlan {
    pub fn parse(table: Table<'_>) -> Result<Self> {
        table.allow("an export", &KEYS)?;
        let output = table.get("output", Field::path)?.ok_or_else(|| table.error("this export has no `output`"))?;
        let each_clip = output.contains("{clip}");
        if let Some(clip) = table.field("clip").filter(|_| each_clip) {
            return Err(clip.error("an output with {clip} in it has every clip, so `clip` cannot choose one"));
        }
        let flag = |key| table.get(key, Field::flag).map(Option::unwrap_or_default);
        let pixels = |key, least| table.get(key, |field| field.whole(least..=MAX_SIDE));
        let defaults = Export::default();
        let options = Export {
            clip: table.get("clip", Field::text)?.unwrap_or_else(|| defaults.clip.clone()),
            each_clip,
            frames: table.get("frames", frame_range)?,
            crop: flag("crop")?,
            scale: table.get("scale", |field| field.number(0.001..=MAX_SIDE.into()))?.unwrap_or(1.0),
            background: table.get("background", Field::color)?,
            dither: flag("dither")?,
            max_file_size: table.get("max_bytes", bytes)?,
            columns: pixels("columns", 1)?,
            json_format: table.get("format", |field| field.choice(&FORMATS))?.unwrap_or_default(),
            padding: pixels("padding", 0)?,
            extrude: pixels("extrude", 0)?.unwrap_or(0),
            bleed: table.get("bleed", Field::flag)?,
            trim_threshold: table.get("trim_threshold", |field| field.whole(0..=254))?.unwrap_or(0) as u8,
            max_size: pixels("max_size", 1)?.unwrap_or(MAX_SIDE),
            power_of_two: flag("power_of_two")?,
            create_folders: true,
            ..defaults
        };
        Ok(Self { line: table.line, output, options })
    }
}

fn bytes(field: Field<'_>) -> Result<u64> {
    let bytes = field.item.as_str().and_then(parse_bytes).or_else(|| field.whole(1..=u32::MAX).ok().map(u64::from));
    bytes.ok_or_else(|| field.expected("a number of bytes, or a size such as \"500 kB\""))
}

fn frame_range(field: Field<'_>) -> Result<Range<usize>> {
    let text = field.text().ok().or(field.item.as_integer().map(|number| number.to_string())).unwrap_or_default();
    let (first, last) = text.split_once('-').unwrap_or((&text, &text));
    let first = first.trim().parse().ok().filter(|first| *first > 0);
    let last = if last.trim().is_empty() { Some(usize::MAX) } else { last.trim().parse().ok() };
    let range = first.zip(last).filter(|(first, last)| first <= last).map(|(first, last): (usize, _)| first - 1..last);
    range.ok_or_else(|| field.expected("a range of the clip's frames, such as \"3-8\""))
}

/// The keys whose values are not the defaults.
fn entries(output: &str, options: &Export) -> InlineTable {
    let whole = |number: u32| Value::from(i64::from(number));
    let range = |Range { start, end }| {
        if end == usize::MAX { format!("{}-", start + 1) } else { format!("{}-{end}", start + 1) }
    };
    let format = FORMATS[1..].iter().find(|(_, format)| *format == options.json_format);
    let values: [Option<Value>; KEYS.len()] = [
        Some(output.into()),
        (options.clip != "all" && !output.contains("{clip}")).then(|| options.clip.as_str().into()),
        options.frames.clone().map(|frames| range(frames).into()),
        options.crop.then(|| true.into()),
        (options.scale != 1.0).then(|| number(options.scale)),
        options.background.map(hex),
        options.dither.then(|| true.into()),
        options.max_file_size.map(|bytes| number(bytes as f64)),
        options.columns.map(whole),
        format.map(|(name, _)| (*name).into()),
        options.padding.map(whole),
        (options.extrude > 0).then(|| whole(options.extrude)),
        options.bleed.map(Value::from),
        (options.trim_threshold > 0).then(|| whole(options.trim_threshold.into())),
        (options.max_size != MAX_SIDE).then(|| whole(options.max_size)),
        options.power_of_two.then(|| true.into()),
    ];
    KEYS.into_iter().zip(values).filter_map(|(key, value)| Some((key, value?))).collect()
}

impl Project {
    /// Each export's options and its path, to give to a [`Build`](crate::Build). They create their folders, and write
    /// nothing outside the project's root folder and those of `import`.
    ///
    /// # Errors
    /// If an output is a network path, or one of another system.
    pub fn exports(&self, import: &Import) -> Result<Vec<(Export, PathBuf)>> {
        let root = Root::of_file(&self.path, &import.roots);
        let export = |plan: &ExportPlan| {
            let path = resolve(&self.path, &plan.output, &import.roots);
            let path = path.map_err(|cause| Error::in_file(&self.path, cause).with_line(plan.line))?;
            Ok((Export { root: Some(root.clone()), ..plan.options.clone() }, path))
        };
        self.plan.exports.iter().map(export).collect()
    }

    /// Each export's `output`, as the file has it.
    pub fn outputs(&self) -> impl Iterator<Item = &str> {
        self.plan.exports.iter().map(|plan| plan.output.as_str())
    }

    /// Adds an export, or changes the one that has this output. The path starts at the project file.
    ///
    /// # Errors
    /// If an option is out of range.
    pub fn set_export(&mut self, output: &str, options: &Export) -> Result<()> {
        let index = self.plan.exports.iter().position(|plan| plan.output == output);
        let entries = entries(output, options);
        self.edit(|document| {
            let tables = tables_of(document, "export");
            if index.is_none() {
                tables.push(toml_edit::Table::new());
            }
            let index = index.unwrap_or(tables.len() - 1);
            if let Some(table) = tables.get_mut(index) {
                for key in KEYS {
                    set(table, key, entries.get(key).cloned());
                }
            }
        })
    }

    /// Removes the export that has this output.
    ///
    /// # Errors
    /// If there is none.
    pub fn remove_export(&mut self, output: &str) -> Result<()> {
        let index = self.plan.exports.iter().position(|plan| plan.output == output);
        require!(index.is_some(), "the project has no export to {output:?}");
        self.edit(|document| {
            tables_of(document, "export").remove(index.unwrap_or(0));
            if document.get("export").and_then(Item::as_array_of_tables).is_some_and(|tables| tables.is_empty()) {
                document.remove("export");
            }
        })
    }
}
