//! The viewer's scene: it handles the keys, and updates and draws the other parts.

use std::path::PathBuf;
use std::time::Duration;

use kineograph::sheet::Format;
use kineograph::{Canvas, Context, Key, Rect, Result, Scene, Stepping};

use super::browser::{Browser, Folder, Request};
use super::content::Source;
use super::host::Host;
use super::panels::{Panels, Tab};
use super::quitting;
use super::settings::{Settings, Waiting};
use super::stage::Workspace;
use super::ui::style::PADDING;
use super::ui::{Glyphs, Ui};
use kineograph_demos::scenes::shared::Demo;
use kineograph_demos::task::BRIEFLY;

/// A held key repeats after the delay, and then at the interval.
const KEY_REPEAT_DELAY: Duration = Duration::from_millis(400);
const KEY_REPEAT_INTERVAL: Duration = Duration::from_millis(80);
const REPEATING_KEYS: [Key; 6] = [Key::Left, Key::Right, Key::Comma, Key::Period, Key::Up, Key::Down];
/// Layout settles within this many passes: a bar's height depends on its contents, and scrolling on that height.
const MAX_PASSES: usize = 3;

pub struct Viewer {
    pub(super) workspace: Workspace,
    pub(super) ui: Ui,
    pub(super) browser: Option<Browser>,
    panels: Panels,
    /// A path that may be a folder of assets, and what to open if it is not.
    candidate: Option<(Folder, Source)>,
    is_browsing: bool,
    /// Whether the user has asked to quit, and is being asked to confirm it.
    is_quitting: bool,
    shows_panels: bool,
    waits: bool,
    /// A key that is still held, and the time of its next repeat.
    repeating: Option<(Key, Duration)>,
}

impl Viewer {
    pub fn new(source: Source, settings: &Settings, host: Host, cx: &mut Context) -> Result<Self> {
        let mut viewer = Self {
            workspace: Workspace::new(&source, settings, host, cx)?,
            ui: Ui::new(Glyphs::new(host.glyph)),
            browser: None,
            panels: Panels::default(),
            candidate: None,
            is_browsing: false,
            is_quitting: false,
            shows_panels: settings.panels,
            waits: settings.waiting == Waiting::Always,
            repeating: None,
        };
        viewer.open(source, settings.browse, cx);
        let patience = if settings.waiting == Waiting::Never { BRIEFLY } else { Duration::MAX };
        viewer.load(patience, cx)?;
        Ok(viewer)
    }

    /// Every file that the current sheets were read from, or that the browser lists.
    pub fn files(&self) -> Vec<PathBuf> {
        let open = self.workspace.panes().flat_map(|pane| pane.document.sheet.files());
        open.chain(self.browser.iter().flat_map(Browser::files)).cloned().collect()
    }

    fn open(&mut self, source: Source, may_browse: bool, cx: &mut Context) {
        if let Some(mut browser) = self.browser.take() {
            browser.thumbnails.free(0, cx);
        }
        self.candidate = None;
        self.is_browsing = false;
        match &source.paths[..] {
            [path] if may_browse => self.candidate = Some((Folder::list_if_several(path, cx.waker()), source)),
            _ => self.workspace.open(source, cx),
        }
    }

    /// Collects the results of background reads and exports.
    fn load(&mut self, patience: Duration, cx: &mut Context) -> Result<()> {
        let patience = if self.waits { Duration::MAX } else { patience };
        let host = self.workspace.host;
        let is_listed = |(folder, _): &mut (Folder, Source)| folder.finish_listing(patience).is_some();
        match self.candidate.take_if(is_listed) {
            Some((folder, source)) if folder.is_empty() => self.workspace.open(source, cx),
            Some((folder, source)) => {
                (host.opened)(&[]);
                cx.title = format!("kineograph: {}", source.name());
                self.browser = Some(Browser::new(folder, None));
                self.is_browsing = true;
                self.workspace.is_starting = false;
                self.workspace.error = None;
            }
            None => {}
        }
        if let Some(request) = self.browser.as_mut().and_then(|browser| browser.update(patience, host)) {
            self.is_browsing = matches!(request, Request::Leave) && !self.workspace.has_opened;
            self.ui.stop_typing();
            if let Request::Open(paths, path) = request {
                let sequence = (paths.len() > 1).then_some(path);
                self.workspace.revisit(Source { sequence, ..self.workspace.main.source().for_other_paths(paths) }, cx);
            }
        }
        self.workspace.load(patience, cx)?;
        self.panels.export.poll(patience, &mut self.workspace);
        Ok(())
    }

    /// The browser for the open file's folder, which is listed on first use.
    fn browser(&mut self, cx: &Context) -> &mut Browser {
        let document = &self.workspace.main.document;
        let is_sequence = document.sheet.format() == Format::Frames && document.source.paths.len() == 1;
        self.browser.get_or_insert_with(|| Browser::beside(&document.source.paths[0], is_sequence, cx))
    }

    fn handle_key(&mut self, key: Key, cx: &mut Context) -> Result<()> {
        match key {
            _ if self.is_browsing => self.browser(cx).handle_key(key),
            Key::Tab => {
                // This creates the browser if there is none yet.
                self.browser(cx);
                self.is_browsing = true;
            }
            Key::PageDown => self.browser(cx).step(1),
            Key::PageUp => self.browser(cx).step(-1),
            Key::Escape => self.panels.export.cancel(),
            Key::G => self.panels.toggle(Tab::Grid),
            Key::T => self.panels.toggle(Tab::Timing),
            Key::E => self.panels.toggle(Tab::Export),
            Key::H | Key::F1 | Key::Slash => self.panels.toggle(Tab::Help),
            Key::O => self.shows_panels = !self.shows_panels,
            Key::S => self.workspace.toggle_reference(cx)?,
            _ => self.workspace.handle_key(key),
        }
        Ok(())
    }

    /// A clicked button's key is also tapped on `cx.input`, so that the overlay can handle its own keys.
    fn handle_keys(&mut self, was_typing: bool, cx: &mut Context) -> Result<()> {
        let mut keys = if was_typing && !self.is_browsing {
            Vec::new()
        } else {
            cx.input.presses().iter().map(|key| key.merged()).collect()
        };
        if let Some(&last) = keys.last() {
            self.repeating = REPEATING_KEYS.contains(&last).then_some((last, cx.time + KEY_REPEAT_DELAY));
        }
        self.repeating = self.repeating.filter(|(key, _)| cx.input.held(*key));
        if let Some((key, _)) = self.repeating.filter(|(_, due)| cx.time >= *due) {
            keys.push(key);
            self.repeating = Some((key, cx.time + KEY_REPEAT_INTERVAL));
        }
        for key in &self.ui.taps {
            cx.input.tap(*key);
        }
        keys.append(&mut self.ui.taps);
        for key in keys {
            self.handle_key(key, cx)?;
        }
        Ok(())
    }

    fn handle_input(&mut self, cx: &mut Context) -> Result<()> {
        // A web browser asks the user itself.
        let is_closing = cx.input.close_requested() && !cfg!(target_arch = "wasm32");
        let is_escaping = cx.input.pressed(Key::Escape) && !self.is_quitting && !self.uses_escape();
        if (is_closing || is_escaping) && self.would_lose_work() {
            self.is_quitting = true;
            self.repeating = None;
            self.ui.stop_typing();
            return Ok(());
        }
        if self.is_quitting {
            return self.take_answer(cx);
        }
        if !cx.input.dropped().is_empty() {
            self.open(self.workspace.main.source().for_other_paths(cx.input.dropped().to_vec()), true, cx);
        }
        if let Some(browser) = self.browser.as_mut().filter(|_| self.is_browsing) {
            browser.take_text(&mut self.ui, cx);
        }
        let was_typing = self.ui.is_typing();
        self.ui.begin(&cx.input);
        self.lay_out(cx);
        self.handle_keys(was_typing, cx)
    }

    /// Whether Esc cancels a search, a prompt or typing, instead of quitting.
    fn uses_escape(&self) -> bool {
        let has_own_use = if self.is_browsing {
            self.browser.as_ref().is_some_and(Browser::is_searching)
        } else {
            self.panels.export.is_asking()
        };
        has_own_use || self.ui.is_typing()
    }

    fn would_lose_work(&self) -> bool {
        self.panels.export.writing().is_some() || !self.workspace.visits.unsaved().is_empty()
    }

    /// While the question is shown, nothing else takes input.
    fn take_answer(&mut self, cx: &mut Context) -> Result<()> {
        self.ui.begin(&cx.input);
        self.lay_out_question(&mut cx.screen().rect());
        let taps = std::mem::take(&mut self.ui.taps);
        let is_chosen = |key| cx.input.pressed(key) || taps.contains(&key);
        if is_chosen(quitting::STAY) {
            self.is_quitting = false;
        } else if is_chosen(quitting::QUIT) {
            cx.quit();
            if let Some(error) = self.panels.export.abandon() {
                return Err(error);
            }
        }
        Ok(())
    }

    /// Quits once the export that was awaited has ended, unless the user has to see how it went.
    fn quit_after_export(&mut self, cx: &mut Context) {
        if !self.panels.export.went_well() {
            self.is_quitting = false;
            self.is_browsing = false;
            self.shows_panels = true;
            self.panels.show(Tab::Export);
        } else if !self.would_lose_work() {
            cx.quit();
        }
    }

    fn lay_out_question(&mut self, area: &mut Rect) {
        quitting::ask(&mut self.ui, area, self.panels.export.writing(), &self.workspace.visits.unsaved());
    }

    fn lay_out(&mut self, cx: &Context) {
        let mut area = cx.screen().rect();
        if self.is_quitting {
            self.lay_out_question(&mut area);
        }
        let ui = &mut self.ui;
        let workspace = &mut self.workspace;
        if let Some(browser) = self.browser.as_mut().filter(|_| self.is_browsing) {
            browser.lay_out(ui, area, workspace.has_opened, cx);
        } else if self.shows_panels {
            self.panels.lay_out(ui, &mut area, workspace, cx);
            workspace.lay_out(ui, area, PADDING.x, cx);
            Panels::label_panes(ui, workspace);
        } else {
            workspace.lay_out(ui, area, 0.0, cx);
            Panels::lay_out_hidden(ui, area, workspace);
        }
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        self.panels.export.finish(self.workspace.host);
    }
}

impl Scene for Viewer {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        // Advance before handling keys, so that the time spent paused is not played on resuming.
        let played = if self.is_browsing { Duration::ZERO } else { self.workspace.advance(cx.dt) };
        self.handle_input(cx)?;

        let was_writing = self.panels.export.writing().is_some();
        self.load(Duration::ZERO, cx)?;
        if self.is_quitting && was_writing && self.panels.export.writing().is_none() {
            self.quit_after_export(cx);
        }
        cx.window_settings.confirms_close = self.would_lose_work();
        self.workspace.fetch(played, &mut self.ui.glyphs, cx)?;
        for _ in 0..MAX_PASSES {
            self.ui.begin_again();
            self.lay_out(cx);
            if !self.ui.is_unsettled {
                break;
            }
        }
        self.ui.end(cx);
        let is_browser_busy =
            self.browser.as_mut().is_some_and(|browser| browser.load_thumbnails(self.is_browsing, cx));
        let is_moving = if self.is_browsing { is_browser_busy } else { !self.workspace.is_idle() };
        if !is_moving && self.repeating.is_none() {
            cx.rest();
        }
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        if !self.is_browsing {
            self.workspace.draw(canvas, &self.ui.glyphs);
        }
        self.ui.draw(canvas);
    }

    fn stepping(&self) -> Stepping {
        Stepping::Clock
    }
}

impl Demo for Viewer {
    fn frame(&self) -> usize {
        self.workspace.main.playback.player.index()
    }

    fn takes_key(&self, key: Key) -> bool {
        match key {
            Key::F9 | Key::F11 => false,
            _ if self.is_quitting => true,
            Key::Escape => self.uses_escape() || self.would_lose_work(),
            _ => self.ui.is_typing() || self.is_browsing,
        }
    }
}
