//! Changes a project's text, and leaves the rest of it as it was written.

use std::time::Duration;

use glam::{IVec2, UVec2, Vec2};
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::Project;
use super::assemble::{Assembly, Shift};
use super::frame_edits::moved;
use super::names::parse_cell;
use super::plan::{CUTTING_KEYS, DIRECTIONS};
use crate::anim::{Direction, Repeat};
use crate::cutting::{Cells, Cutting};
use crate::error::{Error, Result, require};
use crate::geom::Rect;

/// Names a frame in a way that outlasts other files and a nudged grid. It comes from [`Assembly::frame`].
#[derive(Clone, Debug)]
pub struct FrameKey {
    name: String,
    index: Option<usize>,
    corner: Option<UVec2>,
    shift: Shift,
}

/// Names one frame of one clip. It comes from [`Assembly::step`].
#[derive(Clone, Debug)]
pub struct StepKey {
    clip: String,
    /// The keys that may name it in the file. A new entry takes the first.
    names: Vec<String>,
}

impl Assembly {
    /// The key of the frame at this index of the sheet.
    ///
    /// # Errors
    /// If there is no such frame.
    pub fn frame(&self, index: usize) -> Result<FrameKey> {
        let name =
            self.names.lasting(index).ok_or_else(|| Error::invalid(format!("the sheet has no frame {index}")))?;
        let corner = self.sheet.source.corners.get(index).copied().flatten();
        Ok(FrameKey { name, index: Some(index), corner, shift: self.shifts.get(&index).copied().unwrap_or_default() })
    }

    /// The key of every frame, even those that are added later. An edit of a single frame overrules it.
    pub fn all_frames(&self) -> FrameKey {
        let canvas = self.shifts.get(&0).map_or(IVec2::ZERO, |shift| shift.canvas);
        FrameKey { name: "all".to_owned(), index: None, corner: None, shift: Shift { canvas, drawing: canvas } }
    }

    /// The key of the frame at this index of a clip.
    ///
    /// # Errors
    /// If there is no such clip, or it is too short.
    pub fn step(&self, clip: &str, index: usize) -> Result<StepKey> {
        let found = self.sheet.clips().find(|(name, _)| *name == clip).map(|(_, found)| found.frames());
        let frames = found.ok_or_else(|| Error::invalid(format!("there is no clip {clip:?}")))?;
        require!(index < frames.len(), "the clip {clip:?} has no frame at the index {index}");
        let listed = self.places.get(clip).into_iter().flatten().enumerate().filter(|(_, frame)| frame.is_some());
        let place = listed.map(|(place, _)| place).nth(index).unwrap_or(index);
        let is_shown_once = frames.iter().filter(|frame| **frame == frames[index]).count() == 1;
        let by_frame = self.names.lasting_in_clip(frames[index]).filter(|_| is_shown_once);
        Ok(StepKey { clip: clip.to_owned(), names: by_frame.into_iter().chain([(place + 1).to_string()]).collect() })
    }
}

impl Project {
    /// An edit whose result is not a valid project changes nothing.
    pub(super) fn edit(&mut self, change: impl FnOnce(&mut DocumentMut)) -> Result<()> {
        let mut document: DocumentMut = self.text.parse().map_err(Error::invalid)?;
        change(&mut document);
        let text = document.to_string();
        let text = if self.text.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text };
        self.set_text(&text).map_err(|error| Error::invalid(error.message()))
    }

    fn edit_source(&mut self, source: usize, change: impl FnOnce(&mut Table)) -> Result<()> {
        require!(source < self.plan.sources.len(), "the project has no source at the index {source}");
        self.edit(|document| tables_of(document, "source").get_mut(source).map_or((), change))
    }

    fn edit_clip(&mut self, name: &str, change: impl FnOnce(&mut dyn TableLike)) -> Result<()> {
        self.edit(|document| edit_entry(document, "clips", name, change))
    }

    /// Adds a file, a folder or a pattern, whose path starts at the project file.
    ///
    /// # Errors
    /// If the path is empty. This and every other edit change nothing if they fail.
    pub fn add_source(&mut self, path: &str) -> Result<()> {
        self.edit(|document| tables_of(document, "source").push(Table::from_iter([("path", path)])))
    }

    /// Sets how the source at this index is cut.
    ///
    /// # Errors
    /// If there is no such source, or a number is out of range.
    pub fn set_cutting(&mut self, source: usize, cutting: Option<Cutting>) -> Result<()> {
        let pixels = |xy: UVec2| match xy {
            UVec2::ZERO => None,
            UVec2 { x, y } if x == y => Some(number(x.into())),
            _ => Some(list(xy.as_vec2().to_array())),
        };
        let count = |count: Option<usize>| count.map(|count| number(count as f64));
        let size = |cells: Cells| Some(format!("{}x{}", cells.size.x, cells.size.y).into());
        let values = match cutting {
            Some(Cutting::Cells(cells)) => {
                [size(cells), None, None, pixels(cells.margin), pixels(cells.spacing), count(cells.count)]
            }
            Some(Cutting::Divide(cells)) => {
                [None, size(cells), None, pixels(cells.margin), pixels(cells.spacing), count(cells.count)]
            }
            Some(Cutting::Detect(most)) => [Some("auto".into()), None, None, None, None, count(most)],
            Some(Cutting::Islands) => [None, None, Some(true.into()), None, None, None],
            None => Default::default(),
        };
        self.edit_source(source, |table| {
            for (key, value) in CUTTING_KEYS.into_iter().zip(values) {
                set(table, key, value);
            }
        })
    }

    /// Chooses the layers of the source at this index, as [`Import::layers`](crate::Import::layers) and `hidden_layers` do.
    ///
    /// # Errors
    /// If there is no such source.
    pub fn set_layers(&mut self, source: usize, shown: &[&str], hidden: &[&str]) -> Result<()> {
        let names = |names: &[&str]| (!names.is_empty()).then(|| Value::from_iter(names.iter().copied()));
        self.edit_source(source, |table| {
            set(table, "layers", names(shown));
            set(table, "hide_layers", names(hidden));
        })
    }

    /// Adds a clip, or changes the frames of one. Its markers and durations stay with their frames, which is why this needs
    /// the project's `current` assembly.
    ///
    /// # Errors
    /// If there are no frames.
    pub fn set_clip_frames(&mut self, name: &str, frames: &[FrameKey], current: &Assembly) -> Result<()> {
        let places = current.places.get(name).cloned().unwrap_or_default();
        // The nth showing of a frame becomes its nth showing in the new list.
        let renamed = |key: &str| {
            let place = key.parse::<usize>().ok()?.checked_sub(1)?;
            let frame = (*places.get(place)?)?;
            let earlier = places[..place].iter().filter(|other| **other == Some(frame)).count();
            let new = (1_usize..).zip(frames).filter(|(_, key)| key.index == Some(frame)).nth(earlier);
            new.map(|(place, _)| place.to_string()).or_else(|| current.names.lasting_in_clip(frame))
        };
        self.edit_clip(name, |clip| {
            set(clip, "frames", Some(frame_list(frames)));
            for key in ["durations", "markers"] {
                let Some(table) = clip.get_mut(key).and_then(Item::as_table_like_mut) else { continue };
                let keys: Vec<_> = table
                    .iter()
                    .filter_map(|(old, _)| Some((old.to_owned(), renamed(old).filter(|new| new != old)?)))
                    .collect();
                let items: Vec<_> =
                    keys.into_iter().filter_map(|(old, new)| Some((new, table.remove(&old)?))).collect();
                for (new, item) in items {
                    table.insert(&new, item);
                    table.fmt();
                }
            }
        })
    }

    /// Removes what the project says of a clip. If a source has a clip of that name, that is left.
    ///
    /// # Errors
    /// If the project does not list it.
    pub fn remove_clip(&mut self, name: &str) -> Result<()> {
        require!(self.plan.clips.iter().any(|clip| clip.name == name), "the project lists no clip {name:?}");
        self.edit_clip(name, |clip| clip.clear())
    }

    /// Sets a clip's frames a second. With `None`, here and below, the source's own value counts again.
    ///
    /// # Errors
    /// If it is not from 0.001 to a million.
    pub fn set_rate(&mut self, clip: &str, rate: Option<f64>) -> Result<()> {
        self.edit_clip(clip, |clip| set(clip, "fps", rate.map(number)))
    }

    /// Sets a clip's direction.
    ///
    /// # Errors
    /// Only if the project would no longer be valid.
    pub fn set_direction(&mut self, clip: &str, direction: Option<Direction>) -> Result<()> {
        let word = DIRECTIONS.iter().find(|(_, known)| Some(*known) == direction).map(|(word, _)| Value::from(*word));
        self.edit_clip(clip, |clip| set(clip, "direction", word))
    }

    /// Sets how many times a clip plays.
    ///
    /// # Errors
    /// If that is 0.
    pub fn set_repeat(&mut self, clip: &str, repeat: Option<Repeat>) -> Result<()> {
        let value = repeat.map(|repeat| match repeat {
            Repeat::Times(times) => number(times.into()),
            Repeat::Forever => "forever".into(),
        });
        self.edit_clip(clip, |clip| set(clip, "repeat", value))
    }

    /// Gives one frame of a clip a duration of its own.
    ///
    /// # Errors
    /// If it is over a day.
    pub fn set_duration(&mut self, step: &StepKey, duration: Option<Duration>) -> Result<()> {
        self.set_step(step, "durations", duration.map(|duration| number(duration.as_nanos() as f64 / 1e6)))
    }

    /// Replaces the project's markers on one frame of a clip.
    ///
    /// # Errors
    /// Only if the project would no longer be valid.
    pub fn set_markers(&mut self, step: &StepKey, names: &[&str]) -> Result<()> {
        let value = match names {
            [] => None,
            [one] => Some((*one).into()),
            _ => Some(names.iter().copied().collect()),
        };
        self.set_step(step, "markers", value)
    }

    fn set_step(&mut self, step: &StepKey, key: &str, value: Option<Value>) -> Result<()> {
        self.edit_clip(&step.clip, |clip| {
            edit_inline(clip, key, |table| {
                let used = step.names.iter().find(|name| table.contains_key(name)).unwrap_or(&step.names[0]);
                for name in &step.names {
                    set(table, name, value.clone().filter(|_| name == used));
                }
            });
        })
    }

    /// Sets a pivot, in the pixels of the assembled frame.
    ///
    /// # Errors
    /// If it has a NaN, or is over a million pixels away.
    pub fn set_pivot(&mut self, frame: &FrameKey, pivot: Option<Vec2>) -> Result<()> {
        let offset = self.drift(frame) + frame.shift.canvas.as_vec2();
        self.edit_frame(frame, |table| set(table, "pivot", pivot.map(|pivot| list((pivot - offset).to_array()))))
    }

    /// Moves a frame's drawing and its boxes this far from where its source has them. Its pivot stays.
    ///
    /// # Errors
    /// If that is over 16,384 pixels.
    pub fn set_nudge(&mut self, frame: &FrameKey, nudge: Option<IVec2>) -> Result<()> {
        self.edit_frame(frame, |table| set(table, "nudge", nudge.map(|nudge| list(nudge.as_vec2().to_array()))))
    }

    /// Sets a hit box, in the pixels of the assembled frame. `None` takes the box off the frame, wherever it came from.
    ///
    /// # Errors
    /// As for [`set_pivot`](Self::set_pivot), or if its size is negative.
    pub fn set_box(&mut self, frame: &FrameKey, name: &str, rect: Option<Rect>) -> Result<()> {
        let offset = self.drift(frame) + frame.shift.drawing.as_vec2();
        let value = rect
            .map(|rect| moved(rect, -offset))
            .map(|rect| list([rect.min.x, rect.min.y, rect.size().x, rect.size().y]));
        self.edit_frame(frame, |table| {
            edit_inline(table, "boxes", |boxes| set(boxes, name, value.or(Some(false.into()))));
        })
    }

    /// What assembling adds to the coordinates of this frame's entry, since its cell has moved.
    fn drift(&self, frame: &FrameKey) -> Vec2 {
        let stated = self.plan.edits.iter().find(|edit| edit.frames == frame.name).and_then(|edit| edit.corner);
        stated.zip(frame.corner).map_or(Vec2::ZERO, |(stated, now)| stated.as_vec2() - now.as_vec2())
    }

    fn edit_frame(&mut self, frame: &FrameKey, change: impl FnOnce(&mut dyn TableLike)) -> Result<()> {
        self.edit(|document| {
            edit_entry(document, "frames", &frame.name, |table| {
                change(table);
                let has_coordinates = table.contains_key("pivot") || table.contains_key("boxes");
                if !has_coordinates || !table.contains_key("corner") {
                    set(
                        table,
                        "corner",
                        frame.corner.filter(|_| has_coordinates).map(|corner| list(corner.as_vec2().to_array())),
                    );
                }
            });
        })
    }
}

/// Neighbouring cells and consecutive numbers become ranges.
fn frame_list(frames: &[FrameKey]) -> Value {
    let split = |key: &FrameKey| {
        let (source, name) = key.name.split_at(key.name.rfind(':').map_or(0, |colon| colon + 1));
        let place = parse_cell(name).filter(|_| key.corner.is_some()).or(name.parse().ok().map(|number| (0, number)));
        (source.to_owned(), name.to_owned(), place)
    };
    let names: Vec<_> = frames.iter().map(split).collect();
    let runs =
        names.chunk_by(|one, next| one.0 == next.0 && one.2.is_some_and(|(row, at)| next.2 == Some((row, at + 1))));
    let items = runs.map(|run| match run {
        [(source, first, _), .., (_, last, _)] => format!("{source}{first}-{last}"),
        _ => format!("{}{}", run[0].0, run[0].1),
    });
    let items: Vec<String> = items.collect();
    if items.iter().any(|item| item.contains(',')) { items.iter().collect() } else { items.join(", ").into() }
}

/// A whole number is written without a point.
pub(super) fn number(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 1e15 { (number as i64).into() } else { number.into() }
}

fn list<const N: usize>(numbers: [f32; N]) -> Value {
    // By way of its text, 0.1 stays 0.1 and does not become 0.10000000149.
    Array::from_iter(numbers.map(|value| number(value.to_string().parse().unwrap_or(f64::NAN)))).into()
}

/// Sets or removes a value. One that is replaced keeps its place and its comment.
pub(super) fn set(table: &mut dyn TableLike, key: &str, value: Option<Value>) {
    match (table.get_mut(key), value) {
        (Some(Item::Value(old)), Some(mut value)) => {
            value.decor_mut().clone_from(old.decor());
            *old = value;
        }
        (_, Some(value)) => _ = table.insert(key, Item::Value(value)),
        (_, None) => _ = table.remove(key),
    }
}

/// The `[[key]]` tables, however they were written.
pub(super) fn tables_of<'a>(document: &'a mut DocumentMut, key: &str) -> &'a mut ArrayOfTables {
    let item = document.entry(key).or_insert(Item::None);
    let tables =
        std::mem::take(item).into_array_of_tables().unwrap_or_else(|one| one.into_table().into_iter().collect());
    *item = Item::ArrayOfTables(tables);
    item.as_array_of_tables_mut().expect("it has just been set")
}

/// Changes the table `[section.name]`, which exists only while it has something in it.
fn edit_entry(document: &mut DocumentMut, section: &str, name: &str, change: impl FnOnce(&mut dyn TableLike)) {
    let mut heading = Table::new();
    heading.set_implicit(true);
    let item = document.entry(section).or_insert(Item::Table(heading));
    let fresh = if item.is_table() { Item::Table(Table::new()) } else { Item::Value(InlineTable::new().into()) };
    let Some(entries) = item.as_table_like_mut() else { return };
    let Some(entry) = entries.entry(name).or_insert(fresh).as_table_like_mut() else { return };
    change(entry);
    if entry.is_empty() {
        entries.remove(name);
    }
}

/// The same for a small table within another, which is written on one line.
fn edit_inline(table: &mut dyn TableLike, key: &str, change: impl FnOnce(&mut dyn TableLike)) {
    let item = table.entry(key).or_insert(Item::Value(InlineTable::new().into()));
    let Some(inner) = item.as_table_like_mut() else { return };
    let count = inner.len();
    change(inner);
    if inner.is_empty() {
        table.remove(key);
    } else if let Some(inline) = item.as_inline_table_mut().filter(|inline| inline.len() != count) {
        inline.fmt();
    }
}
