//! What a project file says, checked as far as that needs no source.

use std::path::Path;
use std::time::Duration;

use glam::{IVec2, UVec2, Vec2};
use toml_edit::Document;

#[cfg(feature = "export")]
use super::exports::ExportPlan;
use super::table::{Field, Table, Text};
use crate::anim::{Direction, Repeat, Timing};
use crate::cutting::{Cells, Cutting};
use crate::error::{Cause, Error, Result};
use crate::geom::{Color, Rect};
use crate::sheet::{MAX_FRAMES, MAX_SIDE};

pub(super) const VERSION: u32 = 1;
const DIRECTIONS: [(&str, Direction); 4] = [
    ("forward", Direction::Forward),
    ("reverse", Direction::Reverse),
    ("pingpong", Direction::PingPong),
    ("pingpong_reverse", Direction::PingPongReverse),
];
pub(super) const CUTTING_KEYS: [&str; 7] = ["grid", "grid_count", "islands", "margin", "spacing", "count", "rows"];
/// What comes along when text is pasted from a page or a word processor.
const PASTED: [(&[char], &str); 3] = [
    (&['“', '”', '‘', '’'], "; use straight quotes"),
    (&['\u{a0}', '\u{200b}'], "; the line has an invisible character, such as a no-break space"),
    (&['`'], "; remove Markdown's backticks"),
];
const MAX_MILLISECONDS: f64 = 86_400_000.0;

#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub sources: Vec<SourcePlan>,
    pub clips: Vec<ClipPlan>,
    pub edits: Vec<FrameEdit>,
    #[cfg(feature = "export")]
    pub exports: Vec<ExportPlan>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct SourcePlan {
    pub line: u32,
    /// There is at least one.
    pub paths: Vec<String>,
    pub name: Option<String>,
    pub cutting: Option<Cutting>,
    pub layers: Vec<String>,
    pub hidden_layers: Vec<String>,
    pub parts: bool,
    pub color_key: Option<Color>,
    pub level: Option<String>,
    pub timing: Option<Timing>,
    pub normal_map: Option<String>,
}

#[derive(Clone, Debug)]
pub(super) struct ClipPlan {
    pub line: u32,
    pub name: String,
    /// Without them, it changes a source's clip of its name.
    pub frames: Option<Vec<String>>,
    pub rate: Option<f64>,
    /// Keyed by a position in the clip, or by frames.
    pub durations: Vec<(String, Duration)>,
    pub markers: Vec<(String, Vec<String>)>,
    pub direction: Option<Direction>,
    pub repeat: Option<Repeat>,
}

#[derive(Clone, Debug)]
pub(super) struct FrameEdit {
    pub line: u32,
    pub frames: String,
    /// Where the frame's cell was when the coordinates were written.
    pub corner: Option<UVec2>,
    pub pivot: Option<Vec2>,
    pub nudge: Option<IVec2>,
    /// A box of `None` is removed.
    pub boxes: Vec<(String, Option<Rect>)>,
}

impl Plan {
    pub fn parse(path: &Path, source: &str) -> Result<Self> {
        let text = Text::new(path, source);
        let document = Document::parse(source).map_err(|error| {
            let line = source.lines().nth(text.line(error.span()) as usize - 1).unwrap_or_default();
            let advice = PASTED.iter().find(|(signs, _)| line.contains(*signs)).map_or("", |(_, advice)| advice);
            text.error(error.span(), format!("it is not valid TOML: {}{advice}", error.message()))
        })?;
        let root = Table::root(&text, document.as_table());
        // A newer file has keys that we do not know, so the version comes first.
        match root.get("version", |field| field.whole(1..=u32::MAX))? {
            None => return Err(root.error(format!("it must begin with `version = {VERSION}`"))),
            Some(VERSION) => {}
            Some(newer) => {
                let message = format!(
                    "it is a project file of version {newer}, which needs a newer kineograph; this one reads version {VERSION}"
                );
                return Err(Error::in_file(path, Cause::unsupported(message)));
            }
        }
        root.allow("a project file", &["version", "source", "clips", "frames", "export"])?;
        let tables = |key| root.get(key, Field::tables).map(Option::unwrap_or_default);
        let sources: Vec<_> = tables("source")?.into_iter().map(SourcePlan::parse).collect::<Result<_>>()?;
        if sources.is_empty() {
            return Err(root.error("it has no [[source]]"));
        }
        Ok(Self {
            sources,
            clips: root.each("clips", ClipPlan::parse)?,
            edits: root.each("frames", FrameEdit::parse)?,
            #[cfg(feature = "export")]
            exports: tables("export")?.into_iter().map(ExportPlan::parse).collect::<Result<_>>()?,
        })
    }
}

fn rate(field: Field<'_>) -> Result<f64> {
    field.number(0.001..=1e6)
}

impl SourcePlan {
    fn parse(table: Table<'_>) -> Result<Self> {
        let others =
            ["path", "name", "layers", "hide_layers", "level", "parts", "color_key", "fps", "period", "normal_map"];
        table.allow("a source", &[&others[..], &CUTTING_KEYS].concat())?;
        let paths = table.get("path", Field::paths)?.filter(|paths| !paths.is_empty());
        let period = table.get("period", |field| field.number(1e-6..=1e9))?.map(Duration::from_secs_f64);
        let timing = match (table.get("fps", rate)?, period) {
            (Some(_), Some(_)) => return Err(table.error("a source has `fps` or `period`, and not both")),
            (rate, period) => rate.map(Timing::Rate).or(period.map(Timing::Period)),
        };
        Ok(Self {
            line: table.line,
            paths: paths.ok_or_else(|| table.error("this source has no `path`"))?,
            name: table.get("name", Field::text)?,
            cutting: cutting(table)?,
            layers: table.get("layers", Field::names)?.unwrap_or_default(),
            hidden_layers: table.get("hide_layers", Field::names)?.unwrap_or_default(),
            parts: table.get("parts", Field::flag)?.unwrap_or(false),
            color_key: table.get("color_key", Field::color)?,
            level: table.get("level", Field::text)?,
            timing,
            normal_map: table.get("normal_map", Field::path)?,
        })
    }
}

fn cutting(table: Table<'_>) -> Result<Option<Cutting>> {
    let margin = table.get("margin", Field::pixels)?.unwrap_or_default();
    let spacing = table.get("spacing", Field::pixels)?.unwrap_or_default();
    let count = table.get("count", |field| field.whole(1..=MAX_FRAMES as u32))?.map(|count| count as usize);
    let rows_are_clips = table.get("rows", Field::flag)?.unwrap_or(false);
    let cells = |size| Cells { size, margin, spacing, count, rows_are_clips };
    let by_size = table.get("grid", |field| match field.choice(&[("auto", ())]) {
        Ok(()) => Ok(Cutting::Detect(count)),
        Err(_) => Ok(Cutting::Cells(cells(field.size("a cell's size in pixels, such as \"32x48\", or \"auto\"")?))),
    })?;
    let by_count = table.get("grid_count", |field| field.size("columns and rows, such as \"8x2\""))?;
    let islands = table.get("islands", Field::flag)?.filter(|is_set| *is_set);
    let (cutting, unused) = match (by_size, by_count, islands) {
        (Some(Cutting::Detect(_)), None, None) => (by_size, &["margin", "spacing", "rows"][..]),
        (Some(_), None, None) => (by_size, &[][..]),
        (None, Some(size), None) => (Some(Cutting::Divide(cells(size))), &[][..]),
        (None, None, islands) => (islands.map(|_| Cutting::Islands), &["margin", "spacing", "count", "rows"][..]),
        _ => return Err(table.error("a source is cut in one way: by `grid`, `grid_count` or `islands`")),
    };
    match unused.iter().find_map(|key| table.field(key)) {
        Some(field) => Err(field.error(format!("`{}` needs a `grid` of a given size, or a `grid_count`", field.key))),
        None => Ok(cutting),
    }
}

fn duration(field: Field<'_>) -> Result<Duration> {
    Ok(Duration::from_nanos((field.number(0.0..=MAX_MILLISECONDS)? * 1e6).round() as u64))
}

/// A mistake that is not the loss of a frame is found at once.
fn check_frames(field: Field<'_>, frames: &str) -> Result<()> {
    if frames.trim().is_empty() {
        return Err(field.error("it names no frame"));
    }
    if frames.split([',', '-']).any(|number| number.trim() == "0") && !frames.contains(char::is_alphabetic) {
        return Err(field.error("frames count from 1, so there is no frame 0"));
    }
    Ok(())
}

impl ClipPlan {
    fn parse(field: Field<'_>) -> Result<Self> {
        let table =
            field.table().map_err(|_| field.expected(format!("a clip, written as [clips.{:.40}]", field.key)))?;
        table.allow("a clip", &["frames", "fps", "durations", "direction", "repeat", "markers"])?;
        let frames = table.get("frames", |field| {
            let what = "frames such as \"1-4, 7\", or a list of them";
            let items = field.list(what, |value| {
                value.as_str().map(str::to_owned).or(value.as_integer().map(|number| number.to_string()))
            })?;
            items.iter().try_for_each(|item| check_frames(field, item))?;
            if items.is_empty() { Err(field.error("it names no frame")) } else { Ok(items) }
        })?;
        let key_of = |field: Field<'_>| check_frames(field, field.key).map(|()| field.key.to_owned());
        let repeat = |field: Field<'_>| {
            let repeat =
                field.choice(&[("forever", Repeat::Forever)]).or_else(|_| field.whole(1..=u32::MAX).map(Repeat::Times));
            repeat.map_err(|_| field.expected("how many times it plays, from 1, or \"forever\""))
        };
        Ok(Self {
            line: table.line,
            name: field.key.to_owned(),
            frames,
            rate: table.get("fps", rate)?,
            durations: table.each("durations", |field| Ok((key_of(field)?, duration(field)?)))?,
            markers: table.each("markers", |field| Ok((key_of(field)?, field.names()?)))?,
            direction: table.get("direction", |field| field.choice(&DIRECTIONS))?,
            repeat: table.get("repeat", repeat)?,
        })
    }
}

impl FrameEdit {
    fn parse(field: Field<'_>) -> Result<Self> {
        let table = field.table().map_err(|_| {
            field.error(format!("`{:.40}` must be under a heading that names frames, such as [frames.all]", field.key))
        })?;
        check_frames(field, field.key)?;
        table.allow("an edit of frames", &["pivot", "nudge", "boxes", "corner"])?;
        let nudge = |field: Field<'_>| {
            let what = "whole pixels, as [x, y]";
            let nudge = Vec2::from(field.coordinates(what)?);
            let is_valid = nudge == nudge.round() && nudge.abs().max_element() <= MAX_SIDE as f32;
            if is_valid { Ok(nudge.as_ivec2()) } else { Err(field.expected(what)) }
        };
        let rect = |field: Field<'_>| {
            if field.item.as_bool() == Some(false) {
                return Ok(None);
            }
            let what = "[x, y, width, height], or false to remove it";
            let [x, y, width, height] = field.coordinates(what)?;
            if width.min(height) < 0.0 { Err(field.expected(what)) } else { Ok(Some(Rect::new(x, y, width, height))) }
        };
        Ok(Self {
            line: table.line,
            frames: field.key.to_owned(),
            corner: table.get("corner", Field::pixels)?,
            pivot: table.get("pivot", |field| field.coordinates("[x, y]"))?.map(Vec2::from),
            nudge: table.get("nudge", nudge)?,
            boxes: table.each("boxes", |field| Ok((field.key.to_owned(), rect(field)?)))?,
        })
    }
}
