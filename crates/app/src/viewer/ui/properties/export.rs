//! The export's form, its preview's figures, and the exports that the project keeps.

use eframe::egui::{self, Button, Label, ProgressBar, RichText, Ui, vec2};
use kineograph::Color;
use lucide_icons::Icon;

use super::color_field;
use crate::text::{count_of, file_detail, file_size, printable};
use crate::viewer::document::Edit;
use crate::viewer::exporting::{FORMATS, Family, Form, is_image};
use crate::viewer::host::Choice;
use crate::viewer::stage::Slot;
use crate::viewer::ui::legible::legible;
use crate::viewer::ui::theme::{ACCENT, DIM_TEXT, ERROR, SELECTED};
use crate::viewer::ui::widgets::{
    self, Number, choice, drop_down, glyph, heading, icon_button, labelled_button, note, row,
};
use crate::viewer::{Command, Viewer};

/// A folder of frames may have thousands.
const MAX_LISTED: usize = 24;
const PAGE_SIZES: [(u32, &str); 7] =
    [(256, "256"), (512, "512"), (1024, "1024"), (2048, "2048"), (4096, "4096"), (8192, "8192"), (16_384, "16384")];

impl Viewer {
    pub(super) fn export_form(&mut self, ui: &mut Ui) {
        let Some((open, pane)) = self.files.open.as_ref().zip(self.stage.scene().pane(Slot::Main)) else { return };
        let playback = &pane.playback;
        let form = &mut self.exporter.form;
        let is_page = self.host.is_page();
        heading(ui, "Export");
        let offered = FORMATS.into_iter().filter(|format| !(is_page && format.family == Family::Video));
        let formats: Vec<_> = offered.map(|format| (format, format.name)).collect();
        form.format = row(ui, "Format", |ui| drop_down(ui, "Format", form.format, &formats)).unwrap_or(form.format);
        let is_packed = form.format.family == Family::Packed;
        if playback.clips.len() > 1 {
            let options = [(false, "This clip"), (true, if is_packed { "All clips" } else { "Each clip" })];
            match row(ui, "Clips", |ui| choice(ui, "Export", form.has_all_clips(playback), &options)) {
                Some(has_all) if is_packed => form.is_one_clip = !has_all,
                Some(has_all) => form.is_each_clip = has_all,
                None => {}
            }
        }
        let count = playback.player.clip().frames().len();
        if !form.has_all_clips(playback) && count > 1 {
            frame_range(ui, form, count);
        }
        picture_options(ui, form);
        sheet_options(ui, form, count);

        heading(ui, "File");
        let mut name = form.name(&open.document, playback);
        row(ui, "Name", |ui| {
            let field =
                ui.add(widgets::text_field(ui, &mut name, ui.available_width() - 48.0)).accessible_name("File name");
            if field.changed() {
                form.name = Some(name);
            }
            if field.lost_focus() {
                form.name.take_if(|name| name.trim().is_empty());
            }
            ui.label(RichText::new(form.format.ending).color(DIM_TEXT));
        });
        if !is_page {
            let folder = form.folder(&open.document);
            let name = Button::new((glyph(Icon::Folder), crate::text::file_name(&folder))).truncate();
            let button = row(ui, "Folder", |ui| ui.add(name)).accessible_name("Choose the folder");
            if button.on_hover_text(legible(&folder.to_string_lossy())).clicked() {
                self.choose(Choice::ExportFolder);
            }
        }
        self.preview_section(ui);
        self.kept_section(ui);
    }

    fn preview_section(&mut self, ui: &mut Ui) {
        heading(ui, "Result");
        let exporter = &mut self.exporter;
        let output = match exporter.wanted.as_ref().map(|key| exporter.preview.get(key)) {
            None if exporter.form.format.family == Family::Video => {
                return note(ui, "A video has no preview. It needs ffmpeg.");
            }
            None => {
                exporter.is_preview_asked |=
                    labelled_button(ui, Icon::Eye, "Preview").on_hover_text("It may take a while").clicked();
                return;
            }
            Some(None) => return note(ui, "Working it out…"),
            Some(Some(Err(error))) => {
                ui.colored_label(ERROR, legible(&self.host.describe(error)));
                return;
            }
            Some(Some(Ok(output))) => output,
        };
        let total = file_size(output.files.iter().map(|file| file.bytes.len() as u64).sum());
        ui.label(format!("{}, {total}", count_of(output.files.len(), "file")));
        for (index, file) in output.files.iter().enumerate().take(MAX_LISTED) {
            let size = RichText::new(file_size(file.bytes.len() as u64)).color(DIM_TEXT).size(12.5);
            let button = Button::selectable(index == exporter.shown, legible(&file.name)).right_text(size).truncate();
            let button = button.min_size(vec2(ui.available_width(), 0.0));
            if ui.add(button).accessible_name(format!("Result {}", printable(&file.name))).clicked()
                && is_image(&file.name)
            {
                exporter.shown = index;
            }
            if let Some(detail) = file.detail {
                note(ui, &file_detail(detail));
            }
        }
        if output.files.len() > MAX_LISTED {
            note(ui, &format!("and {} more", output.files.len() - MAX_LISTED));
        }
        warnings(ui, &output.warnings);
    }

    fn kept_section(&mut self, ui: &mut Ui) {
        let Some((document, playback)) = self.document().zip(self.playback()) else { return };
        heading(ui, "Kept in the project");
        let kept = document.project().exports(&document.work.source.import).unwrap_or_default();
        let mut edit = None;
        let mut taken_up = None;
        for (output, (options, _)) in document.project().outputs().zip(&kept) {
            ui.horizontal(|ui| {
                if icon_button(ui, Icon::X, &format!("Forget {}", printable(output))).clicked() {
                    edit = Some(Edit::DropExport(output.to_owned()));
                }
                let button = ui.add(Button::new(legible(output)).truncate().frame_when_inactive(false));
                if button.on_hover_text("Fill in the form from it").clicked() {
                    taken_up = Some((Form::of_kept(options, output, document), options.clip.clone()));
                }
            });
        }
        let keep = labelled_button(ui, Icon::BookmarkPlus, "Keep this export");
        if keep.on_hover_text("So that it can be run again, here or by `kineograph export`").clicked() {
            let (options, name) = self.exporter.form.request(document, playback);
            edit = Some(Edit::KeepExport {
                output: self.exporter.form.output(&name, document),
                options: Box::new(options),
            });
        }
        if !kept.is_empty() {
            self.command_button(ui, Command::ExportKept, "Run them all");
        }
        if let Some(edit) = edit {
            self.edit(edit);
        }
        if let Some((form, clip)) = taken_up {
            self.exporter.form = form;
            self.control(|playback| playback.select_named(&clip));
        }
    }

    /// What stays in view under the form.
    pub(super) fn export_actions(&mut self, ui: &mut Ui) {
        ui.add_space(6.0);
        if let Some(running) = &self.exporter.running {
            ui.horizontal(|ui| {
                if ui.button("Stop").clicked() {
                    running.meter.cancel();
                }
                ui.add(ProgressBar::new(running.meter.fraction()).text(format!("Writing {}", running.name)));
            });
            return ui.ctx().request_repaint_after_secs(0.1);
        }
        widgets::scroll_area(ui, [false, true]).max_height(110.0).min_scrolled_height(0.0).show(ui, |ui| {
            match &self.exporter.outcome {
                Some(Ok(outcome)) => {
                    note(ui, &outcome.summary);
                    let key = self.exporter.wanted.as_ref();
                    let preview = key.and_then(|key| self.exporter.preview.get(key)?.as_ref().ok());
                    let known = preview.map_or(&[][..], |output| &output.warnings);
                    // The preview has said most of them already, without the folder.
                    let is_new = |warning: &&String| !known.iter().any(|known| warning.ends_with(known));
                    warnings(ui, &Vec::from_iter(outcome.warnings.iter().filter(is_new).cloned()));
                }
                Some(Err(error)) => _ = ui.colored_label(ERROR, legible(error)),
                None => {}
            }
        });
        let text = if self.host.is_page() { "Download" } else { "Export" };
        let size = vec2(ui.available_width(), ui.spacing().interact_size.y.max(30.0));
        let button = Button::new((egui::Atom::grow(), glyph(Icon::Download), text, egui::Atom::grow()))
            .fill(SELECTED)
            .min_size(size);
        self.add_command(ui, Command::Export, button);
    }
}

fn warnings(ui: &mut Ui, warnings: &[String]) {
    for warning in warnings.iter().take(MAX_LISTED) {
        ui.add(Label::new(RichText::new(legible(warning)).color(ACCENT).size(12.5)).wrap());
    }
}

fn frame_range(ui: &mut Ui, form: &mut Form, count: usize) {
    let range = form.options.frames.clone().unwrap_or(0..count);
    let last = range.end.min(count) as u32;
    let first = (range.start as u32 + 1).min(last);
    row(ui, "Frames", |ui| {
        let new_first = Number::new("First frame", first, 1.0..=last.into()).whole(ui);
        let new_last = Number::new("Last frame", last, first.into()..=count as f64).whole(ui);
        if new_first.or(new_last).is_some() {
            let range = new_first.unwrap_or(first) as usize - 1..new_last.unwrap_or(last) as usize;
            form.options.frames = Some(range).filter(|range| range.len() < count);
        }
    });
}

/// A check box that makes a value be there or not, and then that value's own control.
fn optional<T>(ui: &mut Ui, name: &str, value: &mut Option<T>, default: T, control: impl FnOnce(&mut Ui, &mut T)) {
    row(ui, name, |ui| {
        let mut is_on = value.is_some();
        if ui.checkbox(&mut is_on, "").accessible_name(format!("{name}: on")).changed() {
            *value = is_on.then_some(default);
        }
        if let Some(value) = value {
            control(ui, value);
        }
    });
}

fn picture_options(ui: &mut Ui, form: &mut Form) {
    let is_gif = form.is_gif();
    let options = &mut form.options;
    row(ui, "Scale", |ui| {
        let old = options.scale;
        let step = if old > 1.0 { 1.0 } else { 0.25 };
        if let Some(new) = Number::new("Scale", old, 0.01..=64.0).step(step).decimals(2).show(ui) {
            // The step above 1 is to 2.
            let is_step = ui.input(|input| input.pointer.any_released() || input.key_pressed(egui::Key::ArrowUp));
            options.scale = if is_step && old == 1.0 && new == 1.25 { 2.0 } else { new };
        }
        ui.checkbox(&mut options.crop, "Crop").on_hover_text("To what is drawn in any frame");
    });
    if matches!(form.format.family, Family::Animation | Family::Video) {
        optional(ui, "Matte", &mut options.background, Color::WHITE, |ui, color| {
            *color = color_field(ui, "The colour behind the frames", *color).unwrap_or(*color);
        });
    }
    if is_gif {
        optional(ui, "Size limit", &mut options.max_file_size, 500_000, |ui, bytes| {
            let field = Number::new("Most kilobytes", (*bytes / 1000) as f64, 1.0..=1e6).step(50.0).unit(" kB");
            *bytes = field.whole(ui).map_or(*bytes, |kilobytes| 1000 * u64::from(kilobytes));
        });
        row(ui, "", |ui| ui.checkbox(&mut options.dither, "Dither").on_hover_text("Hides the banding of gradients"));
    }
}

fn sheet_options(ui: &mut Ui, form: &mut Form, count: usize) {
    let family = form.format.family;
    let options = &mut form.options;
    let number = |ui: &mut Ui, name: &str, value: u32, least: f64, most: f64| {
        row(ui, name, |ui| Number::new(name, value, least..=most).whole(ui))
    };
    if family == Family::Strip {
        options.columns =
            number(ui, "Columns", options.columns.unwrap_or(count as u32), 1.0, 16_384.0).or(options.columns);
    }
    if family == Family::Packed {
        options.max_size = row(ui, "Page size", |ui| drop_down(ui, "Page size", options.max_size, &PAGE_SIZES))
            .unwrap_or(options.max_size);
        options.trim_threshold = number(ui, "Trim alpha", options.trim_threshold.into(), 0.0, 254.0)
            .map_or(options.trim_threshold, |alpha| alpha as u8);
    }
    if matches!(family, Family::Strip | Family::Packed) {
        let padding = options.padding.unwrap_or((family == Family::Packed).into());
        options.padding = number(ui, "Padding", padding, 0.0, 256.0).or(options.padding);
        options.extrude = number(ui, "Extrude", options.extrude, 0.0, 256.0).unwrap_or(options.extrude);
        row(ui, "", |ui| {
            let mut bleeds = options.bleed.unwrap_or(matches!(form.format.ending, ".atlas" | ".tres"));
            if ui
                .checkbox(&mut bleeds, "Bleed")
                .on_hover_text("Colours transparent pixels, against dark fringes")
                .changed()
            {
                options.bleed = Some(bleeds);
            }
            if family == Family::Packed {
                ui.checkbox(&mut options.power_of_two, "Power of 2").on_hover_text("For the sides of each page");
            }
        });
    }
}
