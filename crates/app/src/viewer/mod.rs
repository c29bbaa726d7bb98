//! The viewer: it browses, plays and exports whatever the library can open, and edits project files.
//!
//! It parses no flags and prints nothing. Its [`Host`] gives it files and keeps its drafts, and its window gives it
//! [`Graphics`] and calls [`Viewer::show`] in each frame.
//!
//! | Module | Has |
//! |---|---|
//! | `document` | The project, its edits and their history, with no interface |
//! | `files` | Opening, reloading, saving, and drafts of unsaved work |
//! | `stage` | The scene that our renderer draws |
//! | `browser`, `exporting`, `comparing` | The state of those jobs |
//! | `command_list`, `commands` | What the menus, the buttons and the keys do |
//! | `ui` | The panels, in egui |
//!
//! - The document is the project's text. An edit rewrites its lines, and undo goes back to an earlier text. A draft is
//!   that text too.
//! - The sources are read in the background, and again only when a file, the grid or the layers change. Any other edit
//!   is applied to them at once.
//! - Skeletons and maps are drawn for exports and thumbnails on the window's own thread, a little in each frame. A page
//!   has no other, and a surface cannot be resized while another thread draws.

mod browser;
mod command_list;
mod commands;
mod comparing;
mod document;
mod editing;
mod exporting;
mod files;
mod graphics;
mod host;
mod job;
mod leaving;
mod loading;
mod portraits;
mod selection;
mod settings;
mod stage;
mod stills;
#[cfg(test)]
mod tests;
mod ui;

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::task::Waker;
use std::time::Duration;

use eframe::egui;
use kineograph::scene::Embedded;
use kineograph::timing::Pacing;
use kineograph::{Error, Options, Result};

use self::browser::Browser;
use self::command_list::Command;
use self::comparing::Comparison;
use self::document::Document;
use self::exporting::Exporter;
pub use self::files::DRAFT_PREFIX;
use self::files::Files;
pub use self::graphics::{Graphics, device_descriptor};
pub use self::host::{Choice, Host, Inbox};
use self::leaving::Question;
use self::selection::Selection;
pub use self::settings::{FilterChoice, Settings, ZOOM_RANGE};
use self::stage::{Playback, Slot, Stage};
pub use self::ui::theme::PANEL as CLEAR_COLOR;
use crate::content::Source;
use crate::export::Studio;
use crate::text::printable;

/// What the window is being used for.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Mode {
    Browse,
    Cut,
    Animate,
    Export,
}

pub struct Viewer {
    /// How often the window should draw. The user can change it, and the host applies it.
    pub pacing: Pacing,
    host: Rc<dyn Host>,
    inbox: Inbox,
    waker: Waker,
    graphics: Option<Graphics>,
    files: Files,
    /// The version of the document that is on the stage.
    shown_version: u64,
    stage: Box<Embedded<Stage>>,
    browser: Option<Browser>,
    comparison: Comparison,
    exporter: Exporter,
    mode: Mode,
    selection: Selection,
    panels: ui::Panels,
    /// They run once the fields have taken what was typed in them.
    commands: Vec<Command>,
    question: Option<Question>,
    /// The last thing that the status bar has to say, and whether it is a warning.
    notice: Option<(String, bool)>,
    /// Why the stage cannot be drawn.
    fault: Option<Error>,
    /// What the user is doing, if that is one edit however long it takes.
    gesture: Option<document::Gesture>,
    is_dragging: bool,
    has_quit: bool,
    /// An error for the program to end with.
    parting_error: Option<Error>,
    /// Whether any file or folder has been opened yet.
    has_opened: bool,
    /// The playback speed of the first file.
    first_speed: f64,
    now: Duration,
    waits: bool,
}

impl Viewer {
    /// Begins to open the source, if it has any paths.
    pub fn new(source: Source, settings: Settings, host: Rc<dyn Host>) -> Result<Self> {
        let inbox = Inbox::default();
        let waker = inbox.waker();
        let mut options = Options::default();
        options.mute = true;
        let mut stage = Box::new(Embedded::new(options, |cx| Stage::new(&settings, source.cache_size, cx))?);
        stage.set_waker(waker.clone());
        let mut files = Files::new(&source, settings.watch, Rc::clone(&host), waker.clone());
        if !source.paths.is_empty() {
            files.start_opening(source, settings.browse);
        }
        let mut comparison = Comparison::default();
        comparison.opening = settings.compare.map(|source| files.opening_of(source, false));
        Ok(Self {
            pacing: settings.pacing,
            host,
            inbox,
            waker,
            graphics: None,
            files,
            shown_version: 0,
            stage,
            browser: None,
            comparison,
            exporter: Exporter::default(),
            mode: Mode::Animate,
            selection: Selection::default(),
            panels: ui::Panels::new(settings.panels),
            commands: Vec::new(),
            question: None,
            notice: None,
            fault: None,
            gesture: None,
            is_dragging: false,
            has_quit: false,
            parting_error: None,
            has_opened: false,
            first_speed: settings.speed,
            now: Duration::ZERO,
            waits: settings.waits,
        })
    }

    /// Gives it a window. Call it before the first frame.
    pub fn attach(&mut self, interface: &egui::Context, graphics: Graphics) {
        ui::theme::install(interface);
        self.inbox.connect(interface);
        self.stage_mut().max_side = graphics.device.limits().max_texture_dimension_2d;
        self.graphics = Some(graphics);
    }

    /// Drops all that it holds of the window and its device, as before another is attached.
    pub fn detach(&mut self) {
        self.graphics = None;
        self.stage.release_device();
        self.panels.release_device();
        self.comparison.difference = Default::default();
        self.exporter.preview = Default::default();
        if let Some(browser) = &mut self.browser {
            browser.thumbnails = Default::default();
        }
    }

    /// Runs one frame. `now` is the time since the first.
    pub fn show(&mut self, ui: &mut egui::Ui, now: Duration) {
        // Time passes before any key acts, so that the time spent paused is not played on resuming.
        let elapsed = now.saturating_sub(std::mem::replace(&mut self.now, now));
        self.stage_mut().advance(elapsed);
        self.take_input(ui.ctx());
        self.load(self.patience());
        self.lay_out(ui);
        self.run_commands(ui.ctx());
        self.end_frame(ui.ctx());
    }

    /// Whether the next frame would differ, even with no input. If so, the host must ask for one.
    pub fn is_moving(&self) -> bool {
        match &self.browser {
            Some(browser) if self.mode == Mode::Browse => browser.thumbnails.are_moving,
            _ => self.stage().is_moving(),
        }
    }

    /// The index in the clip of the frame that is shown.
    pub fn frame(&self) -> usize {
        self.playback().map_or(0, |playback| playback.player.index())
    }

    pub fn title(&self) -> String {
        let Some(document) = self.document() else { return "kineograph".to_owned() };
        let mark = if document.work.is_unsaved() { " *" } else { "" };
        printable(&format!("kineograph: {}{mark}", document.work.source.name()))
    }

    pub fn inbox(&self) -> Inbox {
        self.inbox.clone()
    }

    /// Why the stage could not be drawn in the last frame, if it could not.
    pub fn fault(&self) -> Option<&Error> {
        self.fault.as_ref()
    }

    fn patience(&self) -> Duration {
        if self.waits { Duration::MAX } else { Duration::ZERO }
    }

    fn document(&self) -> Option<&Document> {
        self.files.open.as_ref().map(|open| &open.document)
    }

    fn stage(&self) -> &Stage {
        self.stage.scene()
    }

    fn stage_mut(&mut self) -> &mut Stage {
        self.stage.scene_mut()
    }

    fn playback(&self) -> Option<&Playback> {
        self.stage().pane(Slot::Main).map(|pane| &pane.playback)
    }

    fn control(&mut self, change: impl FnOnce(&mut Playback)) {
        self.stage_mut().control(Slot::Main, change);
        self.waker.wake_by_ref();
    }

    fn studio(&self) -> Studio {
        self.graphics
            .as_ref()
            .map_or(Studio::Own, |graphics| Studio::Shared(graphics.device.clone(), graphics.queue.clone()))
    }

    fn tell(&mut self, message: &str) {
        self.notice = Some((printable(message), false));
    }

    pub fn warn(&mut self, message: &str) {
        self.waker.wake_by_ref();
        self.notice = Some((printable(message), true));
    }
}

/// In a browser, paths stay as they are.
fn absolute(path: &Path) -> PathBuf {
    let path = std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned());
    // On Unix that keeps `..`, so going up from the path would go down.
    let Some(detour) = path.ancestors().find(|start| start.ends_with("..")) else { return path };
    match (detour.canonicalize(), path.strip_prefix(detour)) {
        (Ok(start), Ok(rest)) => start.components().chain(rest.components()).collect(),
        _ => path,
    }
}
