//! The questions that the viewer asks, and whatever else lies over its panels.

use eframe::egui::{self, Button, Label, Modal, RichText, Ui};

use super::legible::legible;
use super::theme::{ACCENT, SELECTED};
use crate::text::file_name;
use crate::viewer::Viewer;
use crate::viewer::leaving::Question;

pub(super) fn modal(interface: &egui::Context, name: &str, width: f32, contents: impl FnOnce(&mut Ui)) -> bool {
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
    ask_with_default(interface, title, text, answers, 0)
}

/// Asks before a step that cannot be undone. Cancel has the focus, since a Space that is meant to pause may arrive here.
fn confirm(interface: &egui::Context, title: &str, text: &str, answer: &str) -> Option<usize> {
    ask_with_default(interface, title, text, &[answer, "Cancel"], 1)
}

fn ask_with_default(
    interface: &egui::Context,
    title: &str,
    text: &str,
    answers: &[&str],
    default: usize,
) -> Option<usize> {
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
                    ui.add(if index == default { Button::new(*answer).fill(SELECTED) } else { Button::new(*answer) })
                })
                .collect();
            if ui.memory(|memory| buttons.iter().all(|button| !memory.has_focus(button.id)))
                && !ui.input(|input| input.pointer.any_down())
            {
                buttons[default].request_focus();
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
            Question::ReplaceExport(name) => confirm(
                interface,
                &format!("Replace {name}?"),
                "It exists. Any other file of this export is replaced too.",
                "Replace",
            ),
            Question::Discard(index) => {
                let title = format!("Discard your work on {}?", self.files.drafts.offered[*index].name);
                confirm(interface, &title, "It cannot be restored after that.", "Discard it")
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
            (Question::ReplaceExport(_), 0) => self.replace_and_export(),
            (Question::ReplaceExport(_), _) => self.exporter.blocked.clear(),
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
}
