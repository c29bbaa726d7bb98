//! Questions, the list of keys, and the diagnostics.

use std::time::Duration;

use eframe::egui::{self, Button, Key, Label, Modal, RichText, Ui};

use super::legible::legible;
use super::theme::{self, ACCENT, DIM_TEXT, SELECTED};
use super::widgets::{self, Number, note, row};
use crate::text::file_name;
use crate::viewer::command_list::MENUS;
use crate::viewer::leaving::Question;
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

fn modal(interface: &egui::Context, name: &str, width: f32, contents: impl FnOnce(&mut Ui)) -> bool {
    let frame = egui::Frame::popup(&interface.global_style()).inner_margin(16).corner_radius(8);
    let shown = Modal::new(egui::Id::unique(name)).frame(frame).show(interface, |ui| {
        ui.set_width(width.min(interface.content_rect().width() - 56.0).max(40.0));
        ui.spacing_mut().item_spacing.y = 10.0;
        contents(ui);
    });
    shown.should_close()
}

/// Asks a question, and returns the index of its answer. The first has the focus, and Esc chooses the last.
fn ask(interface: &egui::Context, title: &str, text: &str, answers: &[&str]) -> Option<usize> {
    let mut chosen = None;
    let is_dismissed = modal(interface, "question", 400.0, |ui| {
        ui.add(Label::new(RichText::new(legible(title)).size(17.0).color(egui::Color32::WHITE)).wrap());
        for paragraph in text.split("\n\n") {
            ui.add(Label::new(legible(paragraph)).wrap());
        }
        ui.spacing_mut().button_padding = egui::vec2(12.0, 5.0);
        ui.horizontal_wrapped(|ui| {
            let buttons: Vec<_> = answers
                .iter()
                .enumerate()
                .map(|(index, answer)| {
                    ui.add(if index == 0 { Button::new(*answer).fill(SELECTED) } else { Button::new(*answer) })
                })
                .collect();
            if ui.memory(|memory| buttons.iter().all(|button| !memory.has_focus(button.id)))
                && !ui.input(|input| input.pointer.any_down())
            {
                buttons[0].request_focus();
            }
            chosen = buttons.iter().position(egui::Response::clicked);
        });
    });
    chosen.or(is_dismissed.then_some(answers.len() - 1))
}

impl Viewer {
    pub(super) fn dialogs(&mut self, interface: &egui::Context) {
        if let Some(question) = self.question.clone() {
            self.ask(interface, &question);
            if self.question.as_ref() != Some(&question) {
                interface.memory_mut(egui::Memory::stop_text_input);
                interface.request_repaint();
            }
        } else if self.panels.shows_help {
            self.help(interface);
        }
        if self.panels.shows_diagnostics {
            self.diagnostics(interface);
        }
        if interface.input(|input| !input.raw.hovered_files.is_empty()) {
            let painter =
                interface.layer_painter(egui::LayerId::new(egui::Order::Foreground, egui::Id::unique("drop")));
            painter.rect_stroke(interface.content_rect(), 0.0, (4.0, ACCENT), egui::StrokeKind::Inside);
        }
    }

    fn ask(&mut self, interface: &egui::Context, question: &Question) {
        let project = self.document().map(|document| file_name(document.project().path())).unwrap_or_default();
        let answer = match question {
            Question::Quit => return self.ask_to_quit(interface),
            Question::ReplaceProject => {
                let text = "Another program has saved it since you began. Replacing it loses those changes. Loading it puts yours aside, and Undo brings them back.";
                ask(interface, &format!("{project} has changed"), text, &["Load it", "Replace it", "Cancel"])
            }
            Question::ReplaceExport(_, name) => ask(
                interface,
                &format!("Replace {name}?"),
                "It exists. Any other file of this export is replaced too.",
                &["Replace", "Cancel"],
            ),
            Question::Discard(index) => {
                let title = format!("Discard your work on {}?", self.files.drafts.offered[*index].name);
                ask(interface, &title, "It cannot be restored after that.", &["Discard it", "Cancel"])
            }
            Question::Failure(text) => ask(interface, "It could not be saved", text, &["OK"]),
        };
        let Some(answer) = answer else { return };
        self.question = None;
        match (question, answer) {
            (Question::ReplaceProject, 0) => {
                self.change_work(&format!("Loaded {project}"), crate::viewer::document::Work::revert);
            }
            (Question::ReplaceProject, 1) => self.save(true),
            (Question::ReplaceExport(order, _), 0) => self.start_export(*order, true),
            (Question::Discard(index), 0) => {
                if let Err(error) = self.files.drafts.discard(*index, &*self.host) {
                    self.warn(&self.host.describe(&error));
                }
            }
            _ => {}
        }
    }

    fn ask_to_quit(&mut self, interface: &egui::Context) {
        let names: Vec<String> = self.files.unsaved().map(|work| work.source.name()).collect();
        let writing =
            self.exporter.running.as_ref().map(|running| format!("Waiting for {} to be written.", running.name));
        if names.is_empty() {
            match ask(
                interface,
                "An export is under way",
                &writing.unwrap_or_default(),
                &["Wait", "Quit anyway", "Cancel"],
            ) {
                Some(1) => self.quit_anyway(),
                Some(2) => self.question = None,
                _ => {}
            }
            return;
        }
        let text = format!("Your edits to {} are not saved.\n\n{}", names.join(", "), writing.unwrap_or_default());
        match ask(
            interface,
            "Save before quitting?",
            text.trim_end(),
            &["Save and quit", "Quit without saving", "Cancel"],
        ) {
            Some(0) => self.save_and_quit(),
            Some(1) => self.quit_anyway(),
            Some(_) => self.question = None,
            None => {}
        }
    }

    fn help(&mut self, interface: &egui::Context) {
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

    fn diagnostics(&mut self, interface: &egui::Context) {
        let window = egui::Window::new("Diagnostics")
            .resizable(false)
            .collapsible(false)
            .default_pos([220.0, 90.0])
            .default_width(280.0);
        window
            .frame(theme::panel().fill(theme::PANEL).stroke((1.0, theme::HOVERED)).corner_radius(6))
            .open(&mut self.panels.shows_diagnostics)
            .show(interface, |ui| {
                note(ui, &self.stage.context().status().adapter);
                note(
                    ui,
                    &format!(
                        "The window's last frame took {:.1} ms.",
                        interface.input(|input| input.unstable_dt) * 1000.0
                    ),
                );
                if self.host.is_page() {
                    return;
                }
                let pacing = &mut self.pacing;
                ui.checkbox(&mut pacing.vsync, "Vsync  (V)");
                row(ui, "Cap  (C)", |ui| {
                    pacing.fps_cap = Number::new("Cap", pacing.fps_cap, 0.0..=1000.0)
                        .step(10.0)
                        .unit(" fps")
                        .show(ui)
                        .unwrap_or(pacing.fps_cap);
                });
                row(ui, "Lag  (L, K)", |ui| {
                    let lag = Number::new("Lag", pacing.lag.as_millis() as f64, 0.0..=1000.0)
                        .step(10.0)
                        .unit(" ms")
                        .whole(ui);
                    pacing.lag = lag.map_or(pacing.lag, |lag| Duration::from_millis(lag.into()));
                });
                note(ui, "These slow the window, and never the animation: frames are skipped instead.");
            });
    }
}
