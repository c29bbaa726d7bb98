//! Changes a project's text, and leaves the rest of it as it was written.

use std::time::Duration;

use glam::{IVec2, UVec2, Vec2};
use toml_edit::{DocumentMut, Item, Key, Table, TableLike, Value};

use super::Project;
use super::assemble::Assembly;
use super::frame_edits::moved;
use super::keys::{FrameKey, StepKey, frame_list};
use super::plan::CUTTING_KEYS;
use super::writing::{edit_entry, edit_inline, hex, list, number, set, tables_of};
use crate::anim::{Direction, Repeat, Timing};
use crate::cutting::{Cells, Cutting};
use crate::error::{Error, Result, require};
use crate::geom::{Color, Rect};

impl Project {
    /// An edit whose result is not a valid project changes nothing.
    pub(super) fn edit(&mut self, change: impl FnOnce(&mut DocumentMut)) -> Result<()> {
        self.batch(|project| {
            if let Some(document) = &mut project.draft {
                change(document);
            }
            Ok(())
        })
    }

    /// Makes several edits, or none of them. For many frames this is much quicker, since the text is parsed only once.
    /// Until the end, the project's text and its answers are those from before.
    ///
    /// # Errors
    /// If an edit fails.
    pub fn batch(&mut self, edits: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if self.draft.is_some() {
            return edits(self);
        }
        self.draft = Some(self.text.parse().map_err(Error::invalid)?);
        let outcome = edits(self);
        let document = self.draft.take().unwrap_or_default();
        outcome?;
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

    /// Sets how the source at this index is cut.
    ///
    /// # Errors
    /// If there is no such source, or a number is out of range. This and every other edit change nothing if they fail.
    pub fn set_cutting(&mut self, source: usize, cutting: Option<Cutting>) -> Result<()> {
        let pixels = |xy: UVec2| match xy {
            UVec2::ZERO => None,
            UVec2 { x, y } if x == y => Some(number(x.into())),
            _ => Some(list(xy.as_vec2().to_array())),
        };
        let count = |count: Option<usize>| count.map(|count| number(count as f64));
        let size = |cells: Cells| Some(format!("{}x{}", cells.size.x, cells.size.y).into());
        let rows = |cells: Cells| cells.rows_are_clips.then(|| true.into());
        let values = match cutting {
            Some(Cutting::Cells(cells)) => {
                [size(cells), None, None, pixels(cells.margin), pixels(cells.spacing), count(cells.count), rows(cells)]
            }
            Some(Cutting::Divide(cells)) => {
                [None, size(cells), None, pixels(cells.margin), pixels(cells.spacing), count(cells.count), rows(cells)]
            }
            Some(Cutting::Detect(most)) => [Some("auto".into()), None, None, None, None, count(most), None],
            Some(Cutting::Islands) => [None, None, Some(true.into()), None, None, None, None],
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

    /// Sets the level of the LDtk project that is the source at this index.
    ///
    /// # Errors
    /// If there is no such source.
    pub fn set_level(&mut self, source: usize, level: Option<&str>) -> Result<()> {
        self.edit_source(source, |table| set(table, "level", level.map(Value::from)))
    }

    /// Sets the colour that is made transparent in the source at this index.
    ///
    /// # Errors
    /// If there is no such source.
    pub fn set_color_key(&mut self, source: usize, color: Option<Color>) -> Result<()> {
        self.edit_source(source, |table| set(table, "color_key", color.map(hex)))
    }

    /// Replaces the timing of the source at this index.
    ///
    /// # Errors
    /// If there is no such source, or the timing is neither a rate nor a period.
    pub fn set_timing(&mut self, source: usize, timing: &Timing) -> Result<()> {
        let values = match timing {
            Timing::Rate(rate) => [Some(number(*rate)), None],
            Timing::Period(period) => [None, Some(number(period.as_secs_f64()))],
            _ => return Err(Error::invalid("a source's timing is a rate or a period")),
        };
        self.edit_source(source, |table| {
            for (key, value) in ["fps", "period"].into_iter().zip(values) {
                set(table, key, value);
            }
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

    /// Moves what the project says of a clip to another name, in the clip and in the exports. It keeps its place.
    ///
    /// # Errors
    /// If the project lists a clip of the new name.
    pub fn rename_clip(&mut self, old: &str, new: &str) -> Result<()> {
        require!(!self.mentions_clip(new), "there is a clip {new:?} already");
        self.edit(|document| {
            if let Some(clips) = document.get_mut("clips").and_then(Item::as_table_like_mut) {
                // A table has no way to rename a key, so those from the old one on are taken out and put back.
                let keys = clips.iter().filter_map(|(name, _)| clips.key(name).cloned());
                for key in keys.skip_while(|key| key.get() != old).collect::<Vec<_>>() {
                    let item = clips.remove(key.get()).unwrap_or_default();
                    let key =
                        if key.get() == old { Key::new(new).with_leaf_decor(key.leaf_decor().clone()) } else { key };
                    clips.entry_format(&key).or_insert(item);
                }
            }
            if document.contains_key("export") {
                for export in tables_of(document, "export").iter_mut() {
                    if export.get("clip").and_then(Item::as_str) == Some(old) {
                        set(export, "clip", Some(new.into()));
                    }
                }
            }
        })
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
        let word = direction.map(|direction| direction.name().into());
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

    /// Removes every pivot that the project sets.
    ///
    /// # Errors
    /// Only if the project would no longer be valid.
    pub fn clear_pivots(&mut self) -> Result<()> {
        self.edit_each_frame(|table| set(table, "pivot", None))
    }

    /// Removes all that the project says of the hit box of this name.
    ///
    /// # Errors
    /// Only if the project would no longer be valid.
    pub fn clear_boxes(&mut self, name: &str) -> Result<()> {
        self.edit_each_frame(|table| edit_inline(table, "boxes", |boxes| set(boxes, name, None)))
    }

    fn edit_each_frame(&mut self, change: impl Fn(&mut dyn TableLike)) -> Result<()> {
        let names: Vec<String> = self.plan.edits.iter().map(|edit| edit.frames.clone()).collect();
        self.edit(|document| {
            for name in &names {
                edit_entry(document, "frames", name, |table| {
                    change(table);
                    if !has_coordinates(table) {
                        set(table, "corner", None);
                    }
                });
            }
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
                let has_coordinates = has_coordinates(table);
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

fn has_coordinates(entry: &dyn TableLike) -> bool {
    entry.contains_key("pivot") || entry.contains_key("boxes")
}
