//! The pane that the controls act on, and the one that it is compared with.

use std::time::Duration;

use kineograph::{Canvas, Context, Error, Key, Rect, Result};

use super::document::{Document, Opening};
use super::pane::{Loaded, Pane};
use super::playback::Playback;
use super::viewport::Viewport;
use super::visits::Visits;
use crate::viewer::content::Source;
use crate::viewer::host::Host;
use crate::viewer::settings::{Settings, Waiting};
use crate::viewer::ui::{Edge, Glyphs, Ui};

pub struct Workspace {
    pub main: Pane,
    /// It plays beside the main pane, and follows its controls.
    pub reference: Option<Pane>,
    pub viewport: Viewport,
    /// Why the last file or change could not be opened.
    pub error: Option<String>,
    /// Whether the main pane has opened anything.
    pub has_opened: bool,
    /// Whether a failure to open ends the run, as it does for the files that the run began with.
    pub is_starting: bool,
    pub host: Host,
    pub visits: Visits,
    /// The source that the panels have changed, until the update opens it.
    edited: Option<Source>,
    watches: bool,
    waits: bool,
}

impl Workspace {
    pub fn new(source: &Source, settings: &Settings, host: Host, cx: &mut Context) -> Result<Self> {
        let open_reference = |source: &Source| {
            let opening = Some(Opening::start(source.clone(), settings.watch, false, cx));
            Pane::blank(source.clone(), settings.speed, cx).map(|pane| Pane { opening, ..pane })
        };
        Ok(Self {
            main: Pane::blank(source.clone(), settings.speed, cx)?,
            reference: settings.compare.as_ref().map(open_reference).transpose()?,
            viewport: Viewport::new(settings, cx)?,
            error: None,
            has_opened: false,
            is_starting: true,
            host,
            edited: None,
            visits: Visits::default(),
            watches: settings.watch,
            waits: settings.waiting == Waiting::Always,
        })
    }

    pub fn panes(&self) -> impl Iterator<Item = &Pane> {
        self.reference.iter().chain([&self.main])
    }

    /// Opens files, and restores any unsaved edits from an earlier visit.
    pub fn open(&mut self, source: Source, cx: &Context) {
        if self.visits.get(&source).is_some_and(|visit| visit.is_unsaved()) {
            return self.revisit(source, cx);
        }
        self.leave();
        self.start_opening(source, None, cx);
    }

    /// Like [`open`](Self::open), but restores the options and clip of any earlier visit, edited or not.
    pub fn revisit(&mut self, source: Source, cx: &Context) {
        self.leave();
        let (source, clip) = match self.visits.get(&source) {
            Some(visit) => (visit.source.clone(), Some(visit.clip.clone())),
            None => (source, None),
        };
        self.start_opening(Source { clip: None, ..source }, clip, cx);
    }

    /// Remembers the clip of the files that are open. Their edits are known already.
    fn leave(&mut self) {
        self.visits.set_clip(&self.main.document.source, &self.main.playback.name);
    }

    fn start_opening(&mut self, source: Source, clip: Option<String>, cx: &Context) {
        self.main.opening = Some(Opening::start(source, self.watches, false, cx));
        self.main.wanted_clip = clip;
    }

    /// Opens the same files again with other options, and keeps the clip, the frame and the view.
    pub fn edit(&mut self, change: impl FnOnce(&mut Source)) {
        let source = self.edited.get_or_insert_with(|| Source { clip: None, ..self.main.source().clone() });
        change(source);
    }

    /// Changes the playback, and puts the other pane at the same time of the same clip.
    pub fn control(&mut self, change: impl FnOnce(&mut Playback, &Document)) {
        change(&mut self.main.playback, &self.main.document);
        if let Some(pane) = &mut self.reference {
            pane.playback.follow(&self.main.playback, &pane.document);
        }
    }

    pub fn handle_key(&mut self, key: Key) {
        let count = self.main.document.clips.len();
        match key {
            Key::Space => self.control(|playback, _| playback.toggle_pause()),
            Key::Right | Key::Period => self.control(|playback, _| playback.step(1)),
            Key::Left | Key::Comma => self.control(|playback, _| playback.step(-1)),
            Key::Home => self.control(|playback, _| playback.scrub(0.0)),
            Key::End => self.control(|playback, _| playback.scrub(1.0)),
            Key::BracketRight => self.control(|playback, _| playback.change_speed(true)),
            Key::BracketLeft => self.control(|playback, _| playback.change_speed(false)),
            Key::R => self.control(|playback, _| playback.reverse()),
            Key::Enter => self.control(Playback::toggle_loop),
            Key::Down => self.control(|playback, document| playback.select(document, (playback.clip + 1) % count)),
            Key::Up => {
                self.control(|playback, document| playback.select(document, (playback.clip + count - 1) % count));
            }
            _ => self.viewport.handle_key(key),
        }
    }

    /// Keeps a copy of what is open now to compare with, or drops that copy.
    pub fn toggle_reference(&mut self, cx: &mut Context) -> Result<()> {
        match self.reference.take() {
            Some(pane) => pane.document.close(cx),
            None => self.reference = Some(Pane::of(self.main.document.copy(cx)?, 1.0)),
        }
        self.control(|_, _| ());
        Ok(())
    }

    pub fn show_error(&mut self, error: &Error) {
        self.error = Some(self.main.document.source.strip_folder(&(self.host.error)(error)));
    }

    /// Takes files that have been opened or saved, and waits up to `patience` for them.
    pub fn load(&mut self, patience: Duration, cx: &mut Context) -> Result<()> {
        if let Some(source) = self.edited.take() {
            // Record the edit now, since the user may leave before the files have been read again.
            self.visits.set_edits(&source);
            self.main.opening = Some(Opening::start(source, self.watches, true, cx));
        }
        let patience = if self.waits { Duration::MAX } else { patience };
        let host = self.host;
        let reference = self.reference.as_mut().and_then(|pane| pane.load(patience, host, cx));
        let was_editing = self.main.opening.as_ref().is_some_and(|opening| opening.is_edit);
        let main = self.main.load(patience, host, cx);
        let Pane { document, playback, .. } = &self.main;
        match main {
            Some(Ok(Loaded::OtherFiles)) => self.visits.begin(&document.source, &playback.name),
            // The edit that failed is forgotten.
            Some(Err(_)) if was_editing => self.visits.set_edits(&document.source),
            _ => {}
        }
        if matches!(main, Some(Ok(Loaded::OtherFiles))) {
            if self.has_opened {
                self.main.playback.player.set_speed(1.0);
                self.viewport.fit();
            }
            self.has_opened = true;
        }
        for loaded in [reference, main].into_iter().flatten() {
            match loaded {
                Ok(_) => self.error = None,
                Err(error) if self.is_starting => return Err(error),
                Err(error) => self.show_error(&error),
            }
            self.control(|_, _| ());
        }
        if self.has_opened {
            cx.title = format!("kineograph: {}", self.main.document.source.name());
            self.is_starting = self.is_starting && self.panes().any(|pane| pane.opening.is_some());
        }
        Ok(())
    }

    pub fn is_idle(&self) -> bool {
        self.panes().all(|pane| pane.playback.is_idle())
    }

    /// Returns the time that was played.
    pub fn advance(&mut self, elapsed: Duration) -> Duration {
        let played = if self.is_idle() { Duration::ZERO } else { elapsed };
        for pane in self.reference.iter_mut().chain([&mut self.main]) {
            pane.playback.advance(played);
        }
        played
    }

    pub fn fetch(&mut self, played: Duration, glyphs: &mut Glyphs, cx: &mut Context) -> Result<()> {
        let mut error = None;
        for pane in self.reference.iter_mut().chain([&mut self.main]) {
            error = error.or(pane.fetch(played, self.waits, self.viewport.onion_skins, cx)?);
            let shown = pane.document.stream.shown().and_then(|(index, _)| pane.document.sheet.frames().get(index));
            if self.viewport.guides
                && let Some(frame) = shown
            {
                for (name, _) in &frame.rects {
                    glyphs.load(name, cx);
                }
            }
        }
        // Only the first error is shown, or a film whose folder has gone would print a line for each frame.
        if let Some(error) = error.filter(|_| self.error.is_none()) {
            self.show_error(&error);
        }
        Ok(())
    }

    /// Shares `area` between the panes, where a drag pans and the wheel zooms.
    pub fn lay_out(&mut self, ui: &mut Ui, mut area: Rect, margin: f32, cx: &Context) {
        ui.overlay(area);
        if let Some((_, moved)) = ui.drag("pan", area) {
            self.viewport.pan(moved);
        }
        if let Some(pane) = &mut self.reference {
            let half = area.size().x / 2.0;
            pane.area = Edge::Left.cut(&mut area, half);
        }
        self.main.area = area;
        let size = self.panes().map(Pane::size).fold(self.main.size(), |one, other| one.max(other));
        self.viewport.find_fit(cx.screen(), area.size() - 2.0 * margin, size, self.main.skeleton.is_some());
        for pane in self.reference.iter_mut().chain([&mut self.main]) {
            if let Some(pointer) = ui.pointer_in(pane.area) {
                self.viewport.zoom_by(ui.wheel_in(pane.area), pointer - pane.area.center());
            }
            let corner = self.viewport.corner(pane.area, pane.size());
            if let Some(skeleton) = &mut pane.skeleton {
                skeleton.place(corner, self.viewport.zoom());
            }
        }
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>, glyphs: &Glyphs) {
        self.viewport.draw_background(canvas);
        for pane in self.panes() {
            self.viewport.draw(canvas, pane, glyphs);
        }
    }
}
