//! The panel of properties, whose sections depend on what the window is being used for.

mod clip;
mod export;
mod frame;
mod grid;

use eframe::egui::{self, Ui};
use kineograph::Color;

use super::widgets;
use crate::viewer::{Mode, Viewer};

impl Viewer {
    pub(super) fn properties(&mut self, ui: &mut Ui) {
        if self.mode == Mode::Export {
            egui::Panel::bottom("export button").frame(egui::Frame::new()).show(ui, |ui| self.export_actions(ui));
        }
        widgets::scrolling(ui, &format!("{:?}", self.mode), |ui| match self.mode {
            Mode::Export => self.export_form(ui),
            Mode::Cut => {
                self.grid_section(ui);
                self.cells_section(ui);
                self.clip_section(ui);
            }
            _ => {
                self.clip_section(ui);
                if self.can_edit_frames() {
                    self.frame_sections(ui);
                } else if self
                    .playback()
                    .and_then(|playback| playback.sheet.map())
                    .is_some_and(|map| !map.levels.is_empty())
                {
                    self.layer_list(ui);
                }
            }
        });
        self.panels.focus = None;
    }
}

/// A colour's swatch, and its six digits for the keyboard. It returns a new colour.
pub fn color_field(ui: &mut Ui, name: &str, color: Color) -> Option<Color> {
    let old = [color.r, color.g, color.b];
    let mut new = old;
    ui.horizontal(|ui| {
        ui.color_edit_button_srgb(&mut new).accessible_name(name);
        let mut number = u32::from_be_bytes([0, new[0], new[1], new[2]]);
        let digits =
            egui::DragValue::new(&mut number).range(0..=0xff_ffff).speed(0.0).prefix("#").hexadecimal(6, false, false);
        ui.add(digits.update_while_editing(false)).accessible_name(format!("{name}, as digits"));
        new.copy_from_slice(&number.to_be_bytes()[1..]);
    });
    (new != old).then(|| Color::rgba(new[0], new[1], new[2], 255))
}
