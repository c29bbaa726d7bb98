//! Cutting a picture into frames, and making clips of its cells.

use eframe::egui::Ui;
use kineograph::Color;
use kineograph::glam::UVec2;

use super::color_field;
use crate::content::{Cells, Cutting, cutting};
use crate::text::count_of;
use crate::viewer::document::{ClipEdit, Edit};
use crate::viewer::ui::widgets::{Number, choice, heading, note, row};
use crate::viewer::{Command, Viewer};

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Whole,
    Auto,
    Grid,
    Islands,
}

const WAYS: [(Way, &str); 4] =
    [(Way::Whole, "Whole"), (Way::Auto, "Auto"), (Way::Grid, "Grid"), (Way::Islands, "Islands")];

impl Viewer {
    pub(super) fn grid_section(&mut self, ui: &mut Ui) {
        let Some(open) = &self.files.open else { return };
        let document = &open.document;
        let Some(picture) = &document.sources().picture else { return };
        let size = UVec2::from(picture.frames()[0].image.dimensions());
        let current = document.project().cutting(0);
        let way = match current {
            None => Way::Whole,
            Some(Cutting::Detect(_)) => Way::Auto,
            Some(Cutting::Islands) => Way::Islands,
            Some(_) => Way::Grid,
        };
        let found = cutting::through(&document.sources().cells(), size).filter(|_| way != Way::Islands);
        let old = match current {
            Some(Cutting::Cells(cells)) => cells,
            Some(Cutting::Detect(count)) if let Some(found) = found => Cells { count, rows_are_clips: true, ..found },
            _ => found.unwrap_or(Cells { size, ..Cells::default() }),
        };
        let has_failed = way == Way::Auto && found.is_none() && !open.is_busy();
        let color_key = document.project().color_key(0);
        let picture = picture.frames()[0].image.clone();

        heading(ui, "Grid");
        let chosen = choice(ui, "Cut", way, &WAYS);
        let mut cells = old;
        if way != Way::Islands {
            adjust(ui, &mut cells, size, found.and_then(|found| found.count));
        }
        if has_failed {
            note(ui, "No grid was found. Set the columns and the rows, or try Islands.");
        }
        match chosen {
            Some(Way::Whole) => self.cut(None),
            Some(Way::Auto) => self.cut(Some(Cutting::Detect(None))),
            Some(Way::Islands) => self.cut(Some(Cutting::Islands)),
            _ if chosen.is_some() || cells != old => self.cut(Some(Cutting::Cells(cells))),
            _ => {}
        }
        let new_key = row(ui, "Colour key", |ui| {
            let mut is_on = color_key.is_some();
            let check =
                ui.checkbox(&mut is_on, "").accessible_name("Colour key").on_hover_text("Makes one colour transparent");
            match color_key {
                Some(_) if check.changed() => Some(None),
                Some(color) => color_field(ui, "The colour that is transparent", color).map(Some),
                // A picture's first pixel is nearly always its background.
                None if check.changed() => picture
                    .decode()
                    .ok()
                    .map(|image| image[(0, 0)].0)
                    .map(|[r, g, b, _]| Some(Color::rgba(r, g, b, 255))),
                None => None,
            }
        });
        if let Some(color) = new_key {
            self.edit(Edit::ColorKey(color));
        }
    }

    pub(super) fn cells_section(&mut self, ui: &mut Ui) {
        let frames = self.picked_frames();
        heading(ui, "Cells");
        let cells = &mut self.selection.cells;
        row(ui, "Order", |ui| {
            cells.by_columns = choice(ui, "Order", cells.by_columns, &[(false, "By rows"), (true, "By columns")])
                .unwrap_or(cells.by_columns);
        });
        row(ui, "", |ui| ui.checkbox(&mut cells.keeps_adding, "Add to the selection").on_hover_text("Or hold Ctrl"));
        let is_own = self
            .document()
            .zip(self.playback())
            .is_some_and(|(document, playback)| document.project().makes_clip(playback.name()));
        ui.horizontal_wrapped(|ui| {
            let text = if frames.is_empty() {
                "New clip".to_owned()
            } else {
                format!("New clip of {}", count_of(frames.len(), "cell"))
            };
            self.command_button(ui, Command::AddClip, &text).accessible_name("New clip");
            let replace = ui.add_enabled(is_own && !frames.is_empty(), eframe::egui::Button::new("Use in this clip"));
            if replace.on_hover_text("Replaces the frames of the selected clip").clicked() {
                self.edit_clip(ClipEdit::Frames(frames.clone()));
                self.selection.cells.clear();
            }
        });
        if self.is_whole_picture() {
            note(ui, "Cut the picture first. Enter looks for its grid.");
        } else if frames.is_empty() {
            note(ui, "Drag over cells, or pick them with Shift and the arrows.");
        }
    }
}

/// Two whole numbers on a line, each of which `change` is given with its axis.
fn pair(
    ui: &mut Ui,
    title: &str,
    names: [&str; 2],
    values: UVec2,
    [least, most]: [UVec2; 2],
    mut change: impl FnMut(usize, u32),
) {
    row(ui, title, |ui| {
        for (axis, name) in names.into_iter().enumerate() {
            let range = f64::from(least[axis])..=f64::from(most[axis].max(least[axis]));
            if let Some(value) = Number::new(name, values[axis], range).whole(ui) {
                change(axis, value);
            }
        }
    });
}

/// `used` is how many cells there are up to the last that is not left out.
fn adjust(ui: &mut Ui, cells: &mut Cells, picture: UVec2, used: Option<usize>) {
    let old = *cells;
    let fitting = cutting::fitting(old, picture);
    let inner = picture.saturating_sub(old.margin);
    let room = inner + old.spacing;
    pair(ui, "Cols, rows", ["Columns", "Rows"], fitting, [UVec2::ONE, room / (old.spacing + 1)], |axis, count| {
        // Cell sizes are whole pixels, so not every count is possible. A step down must not round back up.
        let is_stuck = count < fitting[axis] && room[axis] / (room[axis] / count) >= fitting[axis];
        cells.size[axis] = (room[axis] / count + u32::from(is_stuck)).saturating_sub(old.spacing[axis]).max(1);
    });
    pair(ui, "Cell size", ["Cell width", "Cell height"], old.size, [UVec2::ONE, inner], |axis, size| {
        cells.size[axis] = size;
    });
    pair(ui, "Margin", ["Left margin", "Top margin"], old.margin, [UVec2::ZERO, picture - 1], |axis, margin| {
        cells.margin[axis] = margin;
        cells.size[axis] = cells.size[axis].min(picture[axis] - margin);
    });
    pair(ui, "Spacing", ["Column gap", "Row gap"], old.spacing, [UVec2::ZERO, picture], |axis, gap| {
        cells.spacing[axis] = gap;
    });
    let total = cutting::fitting(*cells, picture).element_product().max(1);
    let count = old.count.map_or(total, |count| count as u32).min(total);
    let shown = used.map_or(count, |used| count.min(used as u32));
    let typed = row(ui, "Frames", |ui| Number::new("Frames", shown, 1.0..=total.into()).whole(ui));
    // Merely showing a grid must not change it.
    if typed.is_some() || *cells != old {
        cells.count = Some(typed.unwrap_or(count)).filter(|count| *count < total).map(|count| count as usize);
    }
}
