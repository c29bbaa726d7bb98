//! The grid of thumbnails, its search, and stepping from file to file.

use std::path::{Path, PathBuf};
use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::{Color, Context, Key, Rect};

use super::folder::{Entry, Folder, absolute};
use super::thumbnails::{SIDE, Thumbnails};
use crate::viewer::host::Host;
use crate::viewer::text::{columns, count_of, ellipsize, matches_search};
use crate::viewer::ui::style::{BUTTON, CHAR_WIDTH, DIM_TEXT, ERROR_TEXT, GAP, ROW_HEIGHT};
use crate::viewer::ui::{Edge, Ui};

const SEARCH: &str = "Search the files";
const CELL: Vec2 = vec2(SIDE + 9.0 * GAP, SIDE + 2.0 * GAP + 2.0 * ROW_HEIGHT);

/// What the browser wants the viewer to do.
pub enum Request {
    /// The files, and the path to show as their name.
    Open(Vec<PathBuf>, PathBuf),
    Leave,
}

pub struct Browser {
    folder: Folder,
    search: String,
    each_file: bool,
    /// The entries that match the search.
    entries: Vec<Entry>,
    selected: Option<usize>,
    /// The path of what is playing, which is selected once it is listed.
    current: Option<PathBuf>,
    /// How many files to step by, once the folder has been listed.
    pending_step: isize,
    must_reveal: bool,
    columns: usize,
    in_view: Vec<Entry>,
    error: Option<String>,
    pub thumbnails: Thumbnails,
    request: Option<Request>,
}

impl Browser {
    pub fn new(folder: Folder, current: Option<&Path>) -> Self {
        let mut browser = Self {
            folder,
            search: String::new(),
            each_file: false,
            entries: Vec::new(),
            selected: None,
            current: current.map(absolute),
            pending_step: 0,
            must_reveal: true,
            columns: 1,
            in_view: Vec::new(),
            error: None,
            thumbnails: Thumbnails::default(),
            request: None,
        };
        browser.filter();
        browser
    }

    /// For the folder that a file or a sequence is in.
    pub fn beside(path: &Path, is_sequence: bool, cx: &Context) -> Self {
        let has_subfolders = is_sequence || cfg!(target_arch = "wasm32");
        Self::new(Folder::list(absolute(path).parent().unwrap_or(path), has_subfolders, cx.waker()), Some(path))
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.folder.files()
    }

    fn filter(&mut self) {
        let entries = self.folder.entries(self.each_file);
        self.entries = entries.filter(|entry| matches_search(&entry.name, &self.search)).collect();
        let is_current = |entry: &Entry| {
            self.current.as_ref().is_some_and(|current| entry.paths.iter().any(|path| path.starts_with(current)))
        };
        self.selected = self.entries.iter().position(is_current);
        self.must_reveal = true;
    }

    fn choose(&mut self, index: usize) {
        let paths = self.entries[index].paths.clone();
        self.selected = Some(index);
        self.current = Some(paths[0].clone());
        self.must_reveal = true;
        self.request = Some(Request::Open(paths, self.folder.path.join(&self.entries[index].name)));
    }

    /// Opens the file `distance` entries away, wrapping around at the ends.
    pub fn step(&mut self, distance: isize) {
        self.pending_step += distance;
    }

    pub fn update(&mut self, patience: Duration, host: Host) -> Option<Request> {
        if let Some(outcome) = self.folder.finish_listing(patience) {
            self.error = outcome.err().map(|error| (host.error)(&error));
            self.filter();
        }
        if !self.folder.is_listing() && self.pending_step != 0 && !self.entries.is_empty() {
            let step = std::mem::take(&mut self.pending_step);
            let from = self.selected.map_or(if step > 0 { -1 } else { 0 }, |selected| selected as isize);
            self.choose((from + step).rem_euclid(self.entries.len() as isize) as usize);
        }
        self.request.take()
    }

    /// Returns whether another update is needed at once.
    pub fn load_thumbnails(&mut self, is_shown: bool, cx: &mut Context) -> bool {
        if !is_shown {
            // A file may be saved before the grid is next shown.
            self.thumbnails.free(0, cx);
        }
        is_shown && self.thumbnails.update(&self.in_view, cx)
    }

    /// Whether Escape has a search to clear.
    pub fn is_searching(&self) -> bool {
        !self.search.is_empty()
    }

    /// Typing goes to the search, wherever the caret was.
    pub fn take_text(&mut self, ui: &mut Ui, cx: &Context) {
        if !ui.is_typing() && !cx.input.text().is_empty() {
            ui.focus(SEARCH, self.search.clone());
        }
    }

    pub fn handle_key(&mut self, key: Key) {
        let columns = self.columns as isize;
        let count = self.entries.len() as isize;
        let distance = match key {
            Key::Left => -1,
            Key::Right => 1,
            Key::Up => -columns,
            Key::Down => columns,
            Key::PageUp => -(self.in_view.len() as isize / columns - 1).max(1) * columns,
            Key::PageDown => (self.in_view.len() as isize / columns - 1).max(1) * columns,
            Key::Home => -count,
            Key::End => count,
            Key::Enter if count > 0 => return self.choose(self.selected.unwrap_or(0)),
            Key::Tab => {
                self.request = Some(Request::Leave);
                return;
            }
            Key::Escape => {
                self.search.clear();
                return self.filter();
            }
            _ => return,
        };
        let target =
            self.selected.map_or(if key == Key::End { count } else { 0 }, |selected| selected as isize + distance);
        self.selected = (count > 0).then(|| target.clamp(0, count - 1) as usize);
        self.must_reveal = true;
    }

    pub fn lay_out(&mut self, ui: &mut Ui, mut area: Rect, can_leave: bool, cx: &Context) {
        ui.bar("files", Edge::Top, &mut area, 0.5, |ui| self.toolbar(ui, can_leave, cx));
        ui.panel("thumbnails", area, |ui| {
            match &self.error {
                _ if self.folder.is_listing() => ui.paragraph("Reading the folder…", DIM_TEXT),
                Some(error) => ui.paragraph(error, ERROR_TEXT),
                None if self.entries.is_empty() && self.is_searching() => {
                    ui.paragraph("No file has that in its name.", DIM_TEXT);
                }
                None if self.entries.is_empty() => ui.paragraph("There is nothing here that can be opened.", DIM_TEXT),
                None => {}
            }
            let reveal = std::mem::take(&mut self.must_reveal).then(|| self.selected.unwrap_or(0));
            let cells = ui.cells(self.entries.len(), CELL, reveal);
            self.columns = ui.columns(CELL.x);
            self.in_view = cells.iter().map(|(index, _)| self.entries[*index].clone()).collect();
            for (index, cell) in cells {
                if self.cell(ui, index, cell.grown(-GAP / 2.0), cx.time) {
                    self.choose(index);
                }
            }
        });
    }

    fn toolbar(&mut self, ui: &mut Ui, can_leave: bool, cx: &Context) {
        if can_leave {
            ui.key("Back", Key::Tab, false);
        }
        let Folder { path, has_subfolders, .. } = &self.folder;
        let up = path.parent().filter(|_| ui.button("Up")).map(|parent| (parent, true));
        let has_changed = ui.field(SEARCH, &mut self.search, Ui::width_of(SEARCH) + 2.0 * CHAR_WIDTH);
        let relisted = up.or(ui.toggle("Subfolders", *has_subfolders).then_some((path, !has_subfolders)));
        let relisted = relisted.map(|(path, has_subfolders)| Folder::list(path, has_subfolders, cx.waker()));
        let has_changed = ui.checkbox("Each file", &mut self.each_file) || has_changed || relisted.is_some();
        if ui.button("Play as one") {
            self.request = Some(Request::Open(vec![path.clone()], path.clone()));
        }
        let name = path.file_name().unwrap_or_default().display();
        ui.label(&format!(" {}  {name}", count_of(self.entries.len(), "asset")), 0.0, DIM_TEXT);
        if let Some(folder) = relisted {
            self.folder = folder;
        }
        if has_changed {
            self.filter();
        }
    }

    /// Returns whether it was clicked.
    fn cell(&self, ui: &mut Ui, index: usize, mut cell: Rect, time: Duration) -> bool {
        let entry = &self.entries[index];
        let is_clicked = ui.choice(cell, self.selected == Some(index), BUTTON);
        let (folder, name) = entry.name.rsplit_once(std::path::is_separator).unwrap_or(("", &entry.name));
        // Names in a pack tend to differ at the end, so a long one loses its middle.
        let room = ((cell.size().x - Ui::width_of("")) / CHAR_WIDTH) as usize;
        let shortened = |text: &str| {
            let tail = text.char_indices().map(|(at, _)| &text[at..]).find(|tail| columns(tail) <= room * 2 / 3);
            let head = ellipsize(text, room - room * 2 / 3);
            if columns(text) <= room { text.to_owned() } else { head + tail.unwrap_or_default() }
        };
        ui.text_in(Edge::Bottom.cut(&mut cell, ROW_HEIGHT), &shortened(folder), DIM_TEXT);
        ui.text_in(Edge::Bottom.cut(&mut cell, ROW_HEIGHT - GAP), &shortened(name), Color::WHITE);
        self.thumbnails.draw(ui, entry, Rect::around(cell.center(), Vec2::splat(SIDE)), time);
        is_clicked
    }
}
