//! The grid of a folder's thumbnails, with its path and its search.

use std::time::Duration;

use eframe::egui::emath::GuiRounding;
use eframe::egui::{self, Align2, Button, Color32, FontId, Rect, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;

use super::legible::legible;
use super::theme::{self, ACCENT, DIM_TEXT, ERROR, HOVERED, SELECTED, TEXT};
use super::widgets::{self, glyph, icon_button, labelled_button, to_egui};
use crate::text::{file_name, printable};
use crate::viewer::Viewer;
use crate::viewer::browser::{Browser, Entry, Kind, Place, SIDE, Thumbnail};

const GAP: f32 = 8.0;
const CELL: egui::Vec2 = vec2(SIDE + 28.0, SIDE + 52.0);
/// How many folders of the path are shown.
const MAX_CRUMBS: usize = 3;

impl Viewer {
    pub(super) fn browser_page(&mut self, ui: &mut Ui) {
        egui::Panel::top("browser bar").frame(theme::panel()).show(ui, |ui| self.browser_bar(ui));
        let studio = self.studio();
        let Some(browser) = &mut self.browser else { return };
        if browser.count() == 0 {
            let message = match &browser.error {
                _ if browser.is_listing() => "Reading the folder…".to_owned(),
                Some(error) => self.host.describe(error),
                None if browser.is_searching() => "No file has that in its name.".to_owned(),
                None => "This folder is empty.".to_owned(),
            };
            ui.centered_and_justified(|ui| ui.weak(legible(&message)));
            browser.thumbnails.are_moving = false;
            return;
        }
        // A row that is cut off shows well enough that there is more.
        ui.spacing_mut().scroll.fade.strength = 0.0;
        let scroll = widgets::scroll_area(ui, [false, true]).id_salt(format!("{:?}", browser.place)).auto_shrink(false);
        let (in_view, clicked) = scroll.show(ui, |ui| grid(ui, browser, self.now)).inner;
        browser.thumbnails.update(&in_view, self.waits, &studio, &self.waker, ui.ctx());
        if let Some(index) = clicked {
            self.open_listed(index);
        }
    }

    pub(super) fn open_listed(&mut self, index: usize) {
        let Some(browser) = &mut self.browser else { return };
        browser.select(index);
        let entry = browser.shown(index).clone();
        self.open_entry(entry);
    }

    /// The folders from the browser's own upwards. A page has none above what it was given.
    fn folders_above(&self) -> Vec<std::path::PathBuf> {
        let folder = match self.browser.as_ref().map(|browser| &browser.place) {
            Some(Place::Folder(folder)) => folder.as_path(),
            Some(Place::Chosen(paths)) => &paths[0],
            None => return Vec::new(),
        };
        folder.ancestors().filter(|folder| !folder.as_os_str().is_empty()).map(ToOwned::to_owned).collect()
    }

    pub(super) fn browse_up(&mut self) -> bool {
        if let [here, above, ..] = &self.folders_above()[..] {
            self.browser = Some(Browser::new(Place::Folder(above.clone()), Some(here), &self.waker));
        }
        true
    }

    fn browser_bar(&mut self, ui: &mut Ui) {
        let folders = self.folders_above();
        let is_chosen = matches!(self.browser.as_ref().map(|browser| &browser.place), Some(Place::Chosen(_)));
        ui.horizontal_wrapped(|ui| {
            if ui.add_enabled_ui(folders.len() > 1, |ui| icon_button(ui, Icon::ArrowUp, "Up a folder")).inner.clicked()
            {
                self.browse_up();
            }
            let crumbs = if super::is_narrow(ui) { 1 } else { MAX_CRUMBS };
            for (depth, folder) in folders.iter().enumerate().take(crumbs).rev() {
                let name = match depth {
                    0 if is_chosen => "The chosen files".to_owned(),
                    _ if self.host.is_page() && depth + 1 == folders.len() => "Your files".to_owned(),
                    _ => legible(&file_name(folder)),
                };
                if depth == 0 {
                    ui.add(egui::Label::new(egui::RichText::new(name).color(Color32::WHITE)).truncate());
                    continue;
                }
                if ui.add(Button::new(name).frame_when_inactive(false)).clicked() {
                    self.browser =
                        Some(Browser::new(Place::Folder(folder.clone()), Some(&folders[depth - 1]), &self.waker));
                }
                ui.weak(glyph(Icon::ChevronRight));
            }
            ui.add_space(8.0);
            let Some(browser) = &mut self.browser else { return };
            search_field(ui, &mut browser.search);
            ui.toggle_value(&mut browser.scope.subfolders, "Subfolders")
                .on_hover_text("List what is in the folders below too");
            ui.toggle_value(&mut browser.scope.each_file, "Each file").on_hover_text("List numbered images one by one");
            let button = labelled_button(ui, Icon::Play, "Play as one");
            if button.on_hover_text("Open it all as one sheet, with a clip for each sequence or subfolder").clicked() {
                let paths = match &browser.place {
                    Place::Folder(folder) => vec![folder.clone()],
                    Place::Chosen(paths) => paths.clone(),
                };
                self.files.start_opening(self.files.source(paths), false);
            }
        });
    }
}

/// Typing goes to the search, if nothing else has the keyboard.
fn search_field(ui: &mut Ui, search: &mut String) {
    let id = egui::Id::unique("search");
    let is_typed =
        ui.input(|input| input.events.iter().any(|event| matches!(event, egui::Event::Text(text) if text != " ")));
    if is_typed && ui.memory(|memory| memory.focused().is_none()) {
        ui.memory_mut(|memory| memory.request_focus(id));
    }
    let field = widgets::text_field(ui, search, 170.0).id(id).hint_text(format!("{} Search", glyph(Icon::Search)));
    if ui.add(field).accessible_name("Search the files").changed() {
        ui.ctx().request_repaint();
    }
}

/// Returns the entries that are in view, and the index of one that was clicked.
fn grid(ui: &mut Ui, browser: &mut Browser, time: Duration) -> (Vec<Entry>, Option<usize>) {
    let width = ui.available_width() - GAP;
    let columns = ((width / (CELL.x + GAP)) as usize).max(1);
    let pitch = vec2((width / columns as f32).floor(), CELL.y + GAP);
    let (_, whole) = ui.allocate_space(vec2(width, browser.count().div_ceil(columns) as f32 * pitch.y + GAP));
    let area = |index: usize| {
        let corner = whole.min + vec2(GAP, GAP) + vec2((index % columns) as f32, (index / columns) as f32) * pitch;
        Rect::from_min_size(corner, pitch - vec2(GAP, GAP))
    };
    if !browser.is_listing() && std::mem::take(&mut browser.must_reveal) {
        ui.scroll_to_rect(area(browser.selected.unwrap_or(0)).expand(GAP), None);
    }
    let view = ui.clip_rect();
    browser.page = [columns, ((view.height() / pitch.y) as usize).max(1)];
    let first = ((view.top() - whole.top()) / pitch.y) as usize * columns;
    let end = ((view.bottom() - whole.top()) / pitch.y).ceil() as usize * columns;
    let mut in_view = Vec::new();
    let mut clicked = None;
    for index in first..end.min(browser.count()) {
        let entry = browser.shown(index);
        // The arrows move among the cells, so Tab passes them by.
        let response = ui.interact(area(index), ui.scope_id().with(index), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, printable(&entry.name)));
        if browser.selected == Some(index) {
            ui.painter().rect_filled(area(index), 6.0, SELECTED);
        } else if response.hovered() {
            ui.painter().rect_filled(area(index), 6.0, HOVERED);
        }
        cell(ui, area(index), entry, browser.thumbnails.get(entry), time);
        if response.on_hover_text(legible(&entry.name)).clicked() {
            clicked = Some(index);
        }
        in_view.push(entry.clone());
    }
    (in_view, clicked)
}

fn cell(ui: &Ui, area: Rect, entry: &Entry, thumbnail: Option<&Thumbnail>, time: Duration) {
    let painter = ui.painter();
    let picture = Rect::from_center_size(area.center_top() + vec2(0.0, 8.0 + SIDE / 2.0), vec2(SIDE, SIDE));
    let icon = |icon, color| {
        _ = painter.text(picture.center(), Align2::CENTER_CENTER, glyph(icon), FontId::proportional(36.0), color);
    };
    match (thumbnail, entry.kind) {
        (Some(Thumbnail::Ready(reel)), _) => {
            // A small picture is enlarged by whole pixels, which keeps pixel art even.
            let scale = ui.pixels_per_point();
            let size = to_egui(reel.cell.as_vec2());
            let fit = SIDE * scale / size.max_elem();
            let size = size * if fit >= 1.0 { fit.floor() } else { fit } / scale;
            let corner = (picture.center() - size / 2.0).round_to_pixels(scale);
            painter.image(reel.texture.id(), Rect::from_min_size(corner, size), reel.uv(time), Color32::WHITE);
        }
        (_, Kind::Folder) => icon(Icon::Folder, ACCENT),
        (_, Kind::Other) => icon(Icon::File, DIM_TEXT),
        (Some(Thumbnail::Broken), _) => icon(Icon::TriangleAlert, ERROR),
        _ => {}
    }
    let (folder, name) = entry.name.rsplit_once('/').unwrap_or(("", &entry.name));
    let (name, detail) = match entry.kind {
        Kind::Folder => (format!("{} {name}", glyph(Icon::Folder)), "folder".to_owned()),
        Kind::Other => (name.to_owned(), "not supported".to_owned()),
        Kind::Asset if matches!(thumbnail, Some(Thumbnail::Broken)) => (name.to_owned(), "cannot be read".to_owned()),
        Kind::Asset if folder.is_empty() && entry.paths.len() > 1 => {
            (name.to_owned(), format!("{} images", entry.paths.len()))
        }
        Kind::Asset => (name.to_owned(), folder.to_owned()),
    };
    let color = if entry.kind == Kind::Other { DIM_TEXT } else { TEXT };
    for (text, size, color, up) in [(name, 13.0, color, 37.0), (detail, 11.5, DIM_TEXT, 20.0)] {
        let galley = shortened(painter, &text, FontId::proportional(size), area.width() - 10.0);
        painter.galley(area.center_bottom() - vec2(galley.size().x / 2.0, up), galley, color);
    }
}

/// Names in a pack tend to differ at the end, so a long one loses its middle.
fn shortened(painter: &egui::Painter, text: &str, font: FontId, width: f32) -> std::sync::Arc<egui::Galley> {
    let characters: Vec<char> = text.chars().collect();
    let mut galley = painter.layout_no_wrap(legible(text), font.clone(), Color32::PLACEHOLDER);
    let mut kept = characters.len();
    while galley.size().x > width && kept > 2 {
        kept = ((kept as f32 * width / galley.size().x) as usize).clamp(2, kept - 1);
        let head = &characters[..kept / 3];
        let tail = &characters[characters.len() - (kept - kept / 3)..];
        galley = painter.layout_no_wrap(
            legible(&String::from_iter(head.iter().chain(&['…']).chain(tail))),
            font.clone(),
            Color32::PLACEHOLDER,
        );
    }
    galley
}
