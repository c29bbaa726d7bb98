//! The list of keys.

use eframe::egui::{self, Key, RichText, Ui};

use super::dialogs::modal;
use super::theme::{ACCENT, DIM_TEXT};
use super::widgets;
use crate::viewer::command_list::MENUS;
use crate::viewer::{Command, Viewer};

/// Keys that are no command.
const OTHER_KEYS: [(&str, &str); 8] = [
    ("Move among the controls", "Tab, Shift+Tab"),
    ("Go to the menus", "F10"),
    ("Back out, or quit", "Esc"),
    ("Select frames or cells", "Shift+arrows"),
    ("Make a clip of the cells", "Enter"),
    ("Move the pivot, the hit box or the pixel", "Shift+arrows"),
    ("Resize the hit box, or move by 10", "Ctrl+Shift+arrows"),
    ("Go up a folder", "Backspace"),
];

impl Viewer {
    pub(super) fn help(&mut self, interface: &egui::Context) {
        let mut is_closed = interface.input(|input| input.key_pressed(Key::F1) || input.key_pressed(Key::H));
        let line = |ui: &mut Ui, what: &str, keys: &str| {
            ui.horizontal(|ui| {
                ui.label(what);
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    ui.label(RichText::new(keys).color(DIM_TEXT))
                });
            });
        };
        is_closed |= modal(interface, "help", 460.0, |ui| {
            ui.heading("Keys");
            let height = (interface.content_rect().height() - 190.0).max(40.0);
            widgets::scroll_area(ui, [false, true])
                .max_height(height)
                .min_scrolled_height(height)
                .content_margin(egui::Margin { right: 14, ..egui::Margin::ZERO })
                .show(ui, |ui| {
                    let presses = |key| ui.input(|input| input.num_presses(key)) as f32;
                    let lines = presses(Key::ArrowUp) - presses(Key::ArrowDown)
                        + 8.0 * (presses(Key::PageUp) - presses(Key::PageDown));
                    ui.scroll_with_delta(egui::vec2(0.0, 40.0 * lines));
                    ui.spacing_mut().item_spacing.y = 2.0;
                    ui.spacing_mut().interact_size.y = 18.0;
                    for (what, keys) in OTHER_KEYS {
                        line(ui, what, keys);
                    }
                    for (title, groups) in MENUS {
                        ui.add_space(8.0);
                        ui.label(RichText::new(title).color(ACCENT));
                        for look in groups
                            .iter()
                            .copied()
                            .flatten()
                            .filter(|command| self.offers(**command))
                            .map(|command| command.look())
                        {
                            if let Some(key) = look.keys.first() {
                                line(ui, look.name, &interface.format_shortcut(key));
                            }
                        }
                    }
                });
            is_closed |= ui.button("Close").clicked();
        });
        if is_closed {
            self.commands.push(Command::Help);
        }
    }
}
