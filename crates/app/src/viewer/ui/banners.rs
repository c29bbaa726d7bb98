//! Lines over the stage: unsaved work from an earlier run, errors, warnings, and the offer of a grid.

use eframe::egui::{self, Color32, Label, Panel, RichText, Ui};
use lucide_icons::Icon;

use super::legible::legible;
use super::theme::{self, ACCENT, ERROR, GRID};
use super::widgets::{self, glyph, icon_button};
use crate::content::Cutting;
use crate::text::{count_of, printable};
use crate::viewer::host::Choice;
use crate::viewer::{Mode, Viewer};

/// More would bury the first ones, which usually name the cause.
const MAX_WARNINGS: usize = 50;
const MAX_DRAFTS: usize = 3;

fn banner(ui: &mut Ui, id: impl egui::AsIdSalt, icon: Icon, color: Color32, text: &str, buttons: impl FnOnce(&mut Ui)) {
    let frame =
        theme::panel().fill(theme::PANEL.lerp_to_gamma(color, 0.14)).inner_margin(egui::Margin::symmetric(8, 4));
    Panel::top(id).frame(frame).show(ui, |ui| {
        ui.horizontal(|ui| {
            // The text wraps in what the buttons left of the line in the last frame.
            let key = ui.make_persistent_id("buttons");
            let buttons_width = ui.data(|data| data.get_temp(key)).unwrap_or(0.0);
            ui.label(RichText::new(glyph(icon)).color(color));
            ui.scope(|ui| {
                ui.set_max_width((ui.available_width() - buttons_width - 8.0).max(60.0));
                ui.add(Label::new(legible(text)).wrap());
            });
            let width: f32 = ui.scope(buttons).response.rect.width();
            if (width - buttons_width).abs() > 1.0 {
                ui.data_mut(|data| data.insert_temp(key, width));
                ui.ctx().request_repaint();
            }
        });
    });
}

impl Viewer {
    pub(super) fn banners(&mut self, ui: &mut Ui, has_stage: bool) {
        self.draft_banners(ui);
        if !has_stage {
            return;
        }
        if let Some(error) = self.reference_error().map(str::to_owned) {
            banner(ui, "reference", Icon::TriangleAlert, ERROR, &error, |ui| {
                if self.comparison.opening.is_some() && icon_button(ui, Icon::X, "Dismiss").clicked() {
                    self.comparison.opening = None;
                }
            });
        }
        if let Some(error) = self.files.open.as_ref().and_then(|open| open.error.as_ref()) {
            banner(
                ui,
                "error",
                Icon::TriangleAlert,
                ERROR,
                &format!("{error}. This is the last version that could be read."),
                |_| (),
            );
        }
        self.warning_banner(ui);
        self.grid_banner(ui);
    }

    fn draft_banners(&mut self, ui: &mut Ui) {
        // Those of the open file come first.
        let open = self.document().map(|document| document.work.absolute_paths());
        let mut drafts: Vec<_> = self.files.drafts.offered.iter().cloned().enumerate().collect();
        drafts.sort_by_key(|(_, draft)| Some(&draft.paths) != open.as_ref());
        let mut discarded = None;
        for (index, draft) in drafts.into_iter().take(MAX_DRAFTS) {
            banner(
                ui,
                ("draft", index),
                Icon::ArchiveRestore,
                ACCENT,
                &format!("Your work on {} was not saved.", draft.name),
                |ui| {
                    if ui.button("Restore").clicked() {
                        self.files.restore(draft.clone());
                    }
                    if ui.button("Discard").clicked() {
                        discarded = Some(index);
                    }
                },
            );
        }
        if let Some(index) = discarded {
            self.question = Some(crate::viewer::leaving::Question::Discard(index));
        }
    }

    fn warning_banner(&mut self, ui: &mut Ui) {
        let Some(document) = self.document() else { return };
        let warnings = document.sheet().warnings();
        let Some(first) = warnings.first() else { return };
        let words = |warning: &kineograph::Warning| printable(&document.work.source.strip_folder(warning));
        let lacks_files = self.host.is_page() && warnings.iter().any(|warning| warning.contains("is missing"));
        let first = crate::text::ellipsize(&words(first), if super::is_narrow(ui) { 60 } else { 170 });
        banner(ui, "warnings", Icon::Info, ACCENT, &first, |ui| {
            let config = egui::menu::MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
            egui::menu::MenuButton::new(count_of(warnings.len(), "warning")).config(config).ui(ui, |ui| {
                ui.set_width(ui.ctx().content_rect().width().min(560.0) - 40.0);
                widgets::scroll_area(ui, [false, true]).max_height(300.0).show(ui, |ui| {
                    for warning in warnings.iter().take(MAX_WARNINGS) {
                        ui.add(Label::new(legible(&crate::text::ellipsize(&words(warning), 600))).wrap());
                        ui.separator();
                    }
                });
            });
            if lacks_files && ui.button("Add the missing files…").clicked() {
                self.choose(Choice::Missing);
            }
        });
    }

    fn grid_banner(&mut self, ui: &mut Ui) {
        let Some(open) = self.files.open.as_ref().filter(|open| open.document.project().cutting(0).is_none()) else {
            return;
        };
        let path = open.document.work.source.paths[0].clone();
        let Some(hint) = open.facts.grid_hint.clone().filter(|_| self.panels.declined_hint.as_ref() != Some(&path))
        else {
            return;
        };
        banner(ui, "grid", Icon::Grid3x3, GRID, &format!("This is one picture, but {hint}."), |ui| {
            if ui.button("Cut it").clicked() {
                self.cut(Some(Cutting::Detect(None)));
                self.set_mode(Mode::Cut);
            }
            if icon_button(ui, Icon::X, "Leave it whole").clicked() {
                self.panels.declined_hint = Some(path);
            }
        });
    }
}
