//! What fills the window when no file is open, or when one cannot be.

use eframe::egui::{self, Button, Label, RichText, Ui, vec2};
use kineograph::ErrorKind;
use lucide_icons::Icon;

use super::legible::legible;
use super::theme::{ACCENT, DIM_TEXT, ERROR};
use super::widgets::{self, glyph, labelled_button, note};
use crate::text::{file_name, printable};
use crate::viewer::host::Choice;
use crate::viewer::{Command, Viewer};

const WIDTH: f32 = 460.0;

/// A column in the middle of the window.
fn page(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let size = ui.available_size();
    let side = ((size.x - WIDTH) / 2.0).max(16.0);
    widgets::scrolling(ui, "page", |ui| {
        ui.add_space(((size.y - 420.0) / 2.5).max(16.0));
        ui.horizontal(|ui| {
            ui.add_space(side);
            ui.vertical(|ui| {
                ui.set_width((size.x - 2.0 * side).max(40.0));
                ui.spacing_mut().item_spacing.y = 8.0;
                ui.spacing_mut().button_padding = vec2(12.0, 7.0);
                contents(ui);
            });
        });
    });
}

impl Viewer {
    pub(super) fn welcome_page(&mut self, ui: &mut Ui) {
        if let Some(opening) = &self.files.opening {
            ui.centered_and_justified(|ui| ui.weak(legible(&format!("Opening {}…", opening.source.name()))));
            return;
        }
        page(ui, |ui| {
            ui.label(RichText::new("kineograph").size(30.0).color(ACCENT));
            ui.label(RichText::new("Drop a file or a folder here.").size(17.0));
            note(
                ui,
                "Sprite sheets, numbered images, GIF, APNG, WebP, Aseprite files, atlases, DragonBones skeletons, and Tiled or LDtk maps. Your pictures are never changed.",
            );
            if self.host.is_page() {
                note(ui, "They stay on this device. Nothing is uploaded.");
            }
            ui.add_space(4.0);
            ui.horizontal_wrapped(|ui| {
                self.command_button(ui, Command::Open, "Open…");
                self.command_button(ui, Command::OpenFolder, "Open a folder…");
                if self.host.is_page() {
                    if labelled_button(ui, Icon::Sparkles, "Try a sample").clicked() {
                        self.choose(Choice::Sample);
                    }
                } else if labelled_button(ui, Icon::LayoutGrid, "Look around")
                    .on_hover_text("Browse from the current folder")
                    .clicked()
                {
                    self.browse_from_here();
                }
            });
            if !self.files.recent.is_empty() {
                ui.add_space(10.0);
                ui.label(RichText::new("Recent").color(DIM_TEXT));
                ui.spacing_mut().item_spacing.y = 1.0;
                ui.spacing_mut().button_padding = vec2(6.0, 3.0);
                self.recent_list(ui);
            }
        });
    }

    pub(super) fn recent_list(&mut self, ui: &mut Ui) {
        let width = if egui::menu::is_in_menu(ui) {
            WIDTH.min(ui.ctx().content_rect().width() - 40.0)
        } else {
            ui.available_width()
        };
        ui.set_max_width(width);
        for (index, paths) in self.files.recent.clone().into_iter().enumerate() {
            let name = printable(&self.files.source(paths.clone()).name());
            let folder = paths[0].parent().filter(|_| !self.host.is_page());
            let place = RichText::new(folder.map(|folder| legible(&file_name(folder))).unwrap_or_default())
                .color(DIM_TEXT)
                .size(12.5);
            let button = Button::new(legible(&name))
                .right_text(place)
                .frame_when_inactive(false)
                .truncate()
                .min_size(vec2(width, 0.0));
            let button = ui.push_id(index, |ui| ui.add(button)).inner.accessible_name(format!("Recent {name}"));
            let button =
                if self.host.is_page() { button } else { button.on_hover_text(legible(&paths[0].to_string_lossy())) };
            if button.clicked() {
                self.open(paths);
                if egui::menu::is_in_menu(ui) {
                    ui.close();
                }
            }
        }
    }

    pub(super) fn failure_page(&mut self, ui: &mut Ui) {
        let Some(opening) = &self.files.opening else { return };
        let Some((error, words)) = &opening.failure else { return };
        let title = legible(&format!("{} cannot be opened", opening.source.name()));
        let words = legible(words);
        let lacks_files = self.host.is_page() && error.kind() == ErrorKind::NotFound;
        let can_be_simplified = error.kind() == ErrorKind::InvalidInput && opening.can_be_simplified();
        page(ui, |ui| {
            ui.label(RichText::new(glyph(Icon::TriangleAlert)).size(30.0).color(ERROR));
            ui.add(Label::new(RichText::new(title).size(19.0)).wrap());
            ui.add(Label::new(words).wrap().selectable(true));
            ui.add_space(4.0);
            ui.horizontal_wrapped(|ui| {
                if lacks_files && labelled_button(ui, Icon::FilePlus, "Add the missing files…").clicked() {
                    self.choose(Choice::Missing);
                }
                if can_be_simplified
                    && labelled_button(ui, Icon::Scissors, "Open it whole")
                        .on_hover_text("Without its grid and its choice of layers")
                        .clicked()
                    && let Some(opening) = &mut self.files.opening
                {
                    opening.simplify(&self.waker);
                }
                if !self.host.is_page() {
                    self.command_button(ui, Command::Reload, "Try again");
                }
                self.command_button(ui, Command::Open, "Open another…");
                if labelled_button(ui, Icon::ArrowLeft, "Back").clicked() {
                    self.files.opening = None;
                }
            });
        });
    }
}
