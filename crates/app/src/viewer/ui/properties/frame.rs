//! The current frame: its duration, its markers, its pivot and its hit boxes.

use std::time::Duration;

use eframe::egui::{Button, RichText, Ui};
use kineograph::Rect;
use kineograph::glam::Vec2;
use lucide_icons::Icon;

use crate::text::{printable, rounded_ms};
use crate::viewer::document::{ClipEdit, FrameEdit};
use crate::viewer::selection::{Reach, Tool};
use crate::viewer::ui::Field;
use crate::viewer::ui::legible::legible;
use crate::viewer::ui::theme::BOXES;
use crate::viewer::ui::widgets::{Name, Number, choice, glyph, heading, icon_button, note, row};
use crate::viewer::{Command, Viewer};

const USUAL_MARKERS: [&str; 6] = ["hit", "step", "shoot", "land", "sound", "end"];
const USUAL_BOXES: [&str; 5] = ["hit", "hurt", "body", "feet", "weapon"];
const REACHES: [(Reach, &str); 3] = [(Reach::Frame, "Frame"), (Reach::Clip, "Clip"), (Reach::All, "All")];
const MAX_COORDINATE: f64 = 32_768.0;

/// Two numbers on a line. It returns the pair if either has changed.
fn pair(ui: &mut Ui, title: &str, names: [&str; 2], old: Vec2, least: f64) -> Option<Vec2> {
    let mut new = old;
    row(ui, title, |ui| {
        for (axis, name) in names.into_iter().enumerate() {
            if let Some(value) = Number::new(name, old[axis], least..=MAX_COORDINATE).decimals(2).live().show(ui) {
                new[axis] = value as f32;
            }
        }
    });
    (new != old).then_some(new)
}

impl Viewer {
    pub(super) fn frame_sections(&mut self, ui: &mut Ui) {
        let top = ui.cursor().top();
        self.timing_section(ui);
        self.pivot_section(ui);
        self.box_section(ui);
        // These are about one frame, which must not move on while they are used.
        let area = ui.min_rect().with_min_y(top);
        let is_pressed = ui.rect_contains_pointer(area) && ui.input(|input| input.pointer.any_pressed());
        let focused = ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id));
        let has_focus = focused.is_some_and(|field| {
            field.layer_id == ui.layer_id() && area.intersect(ui.clip_rect()).intersects(field.rect)
        });
        if (is_pressed || has_focus) && self.playback().is_some_and(|playback| !playback.player.is_paused()) {
            self.control(|playback| playback.player.pause());
        }
    }

    fn timing_section(&mut self, ui: &mut Ui) {
        let Some((document, playback)) = self.document().zip(self.playback()) else { return };
        let clip = playback.player.clip();
        let step = playback.player.index();
        let steps = self.selected_steps();
        let has_own = |step: &usize| {
            document.assembly().step(playback.name(), *step).is_ok_and(|key| document.project().has_duration(&key))
        };
        // A long range is taken to have one, to save asking of each.
        let is_retimed = steps.len() > 64 || steps.iter().any(has_own);
        let milliseconds = rounded_ms(clip.durations()[step]);
        let own = self.own_markers();
        let of_source: Vec<String> = clip
            .markers()
            .iter()
            .filter(|(at, name)| *at == step && !own.iter().any(|own| own == &**name))
            .map(|(_, name)| legible(name))
            .collect();
        let title = match steps.len() {
            1 => format!("Frame {} of {}", step + 1, clip.frames().len()),
            count => format!("{count} frames"),
        };
        heading(ui, &title);
        let takes_focus = self.panels.takes_focus(Field::Duration);
        let duration = row(ui, "Duration", |ui| {
            let field =
                Number::new("Duration", milliseconds, 1.0..=600_000.0).step(10.0).decimals(1).unit(" ms").live();
            let typed =
                field.takes_focus(takes_focus).show(ui).map(|ms| Duration::from_nanos((ms * 1e6).round() as u64));
            let is_reset = ui
                .add_enabled_ui(is_retimed, |ui| icon_button(ui, Icon::RotateCcw, "Reset the duration").clicked())
                .inner;
            (typed.is_some() || is_reset).then_some(typed)
        });
        if let Some(duration) = duration {
            self.edit_clip(ClipEdit::Duration { steps, duration });
        }
        let mut names = own.clone();
        for (index, name) in own.iter().enumerate().rev() {
            let takes_focus = self.panels.takes_focus(Field::Marker(index));
            ui.push_id((step, index), |ui| {
                row(ui, "Marker", |ui| {
                    let new = Name {
                        label: "Marker name",
                        current: name,
                        usual: &USUAL_MARKERS,
                        takes_focus,
                        buttons_after: 1.0,
                    }
                    .show(ui);
                    if icon_button(ui, Icon::X, "Remove the marker").clicked() || new.as_deref() == Some("") {
                        names.remove(index);
                    } else if let Some(new) = new {
                        names[index] = new;
                    }
                });
            });
        }
        if names != own {
            self.edit_clip(ClipEdit::Markers { step, names });
        }
        for name in of_source {
            row(ui, "Marker", |ui| ui.label(name).on_hover_text("The file itself has this marker"));
        }
        row(ui, "", |ui| self.command_button(ui, Command::AddMarker, "Add a marker"));
    }

    fn pivot_section(&mut self, ui: &mut Ui) {
        let Some(pivot) = self.pivot() else { return };
        heading(ui, "Pivot");
        if let Some(to) = pair(ui, "X, Y", ["Pivot X", "Pivot Y"], pivot, -MAX_COORDINATE) {
            self.stage_mut().look.guides = true;
            self.move_pivot(to);
        }
        row(ui, "Moves in", |ui| {
            let reach = &mut self.selection.pivot_reach;
            *reach = choice(ui, "The pivot moves in", *reach, &REACHES).unwrap_or(*reach);
            if icon_button(ui, Icon::RotateCcw, "Reset the pivot").clicked() {
                self.edit_frames(self.selection.pivot_reach, FrameEdit::ResetPivot);
            }
        });
        row(ui, "Align feet", |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            self.command_button(ui, Command::AlignFeet(Reach::Clip), "Clip");
            self.command_button(ui, Command::AlignFeet(Reach::All), "All frames");
        });
        row(ui, "", |ui| {
            ui.checkbox(&mut self.selection.aligns_sideways, "Sideways too")
                .on_hover_text("Off, frames are only put on the same ground")
        });
    }

    fn box_section(&mut self, ui: &mut Ui) {
        heading(ui, "Hit boxes");
        let selected = self.selected_box();
        row(ui, "Changes in", |ui| {
            let reach = &mut self.selection.box_reach;
            *reach = choice(ui, "A hit box changes in", *reach, &REACHES).unwrap_or(*reach);
        });
        ui.horizontal_wrapped(|ui| {
            self.command_button(ui, Command::AddBox, "Add");
            let names: Vec<String> = self.boxes().iter().map(|(name, _)| name.clone()).collect();
            for (name, color) in names.into_iter().zip(BOXES.into_iter().cycle()) {
                let is_selected = selected.as_ref().is_some_and(|(selected, _)| *selected == name);
                let button = Button::new((RichText::new(glyph(Icon::Square)).color(color), legible(&name)))
                    .selected(is_selected)
                    .truncate();
                if ui.add(button).accessible_name(format!("Hit box {}", printable(&name))).clicked() {
                    self.selection.hit_box = Some(name);
                    self.selection.tool = Tool::Box;
                }
            }
        });
        let Some((name, rect)) = selected else { return note(ui, "Or draw one with the hit box tool.") };
        let (renamed, is_removed) = row(ui, "Name", |ui| {
            let renamed = Name {
                label: "Hit box name",
                current: &name,
                usual: &USUAL_BOXES,
                takes_focus: false,
                buttons_after: 1.0,
            }
            .show(ui);
            (renamed, icon_button(ui, Icon::X, "Remove the hit box").clicked())
        });
        let corner = pair(ui, "X, Y", ["Hit box X", "Hit box Y"], rect.min, -MAX_COORDINATE);
        let size = pair(ui, "Size", ["Hit box width", "Hit box height"], rect.size(), 0.0);
        if let Some(new) = renamed {
            // A name is one thing throughout the sheet.
            if self.edit_frames(Reach::All, FrameEdit::RenameBox { old: name, new: new.clone() }) {
                self.selection.hit_box = Some(new);
            }
        } else if is_removed {
            self.set_box(&name, None);
        } else if corner.is_some() || size.is_some() {
            self.stage_mut().look.guides = true;
            self.set_box(&name, Some(Rect::at(corner.unwrap_or(rect.min), size.unwrap_or(rect.size()))));
        }
    }
}
