//! The viewer's scene: it handles input, and updates and draws the other parts.

use std::path::PathBuf;
use std::time::Duration;

use kineograph::glam::Vec2;
use kineograph::{Camera, Canvas, Context, Error, Key, Result, Scene, Stepping};

use super::content::text::printable;
use super::content::{PosedSkeleton, Source};
use super::document::{Document, Opening};
use super::playback::Playback;
use super::reporter::Reporter;
use super::settings::{Settings, Waiting};
use super::ui::panels::{self, ClipList};
use super::ui::timeline::Timeline;
use super::viewport::Viewport;
use crate::demos::shared::Demo;
use crate::task::BRIEFLY;

/// A held key repeats after the delay, and then at the interval.
const KEY_REPEAT_DELAY: Duration = Duration::from_millis(400);
const KEY_REPEAT_INTERVAL: Duration = Duration::from_millis(80);
/// The limit on poses sampled for a skeleton's bounds, so that even a very long motion is selected at once.
const MAX_POSES: usize = 256;

pub struct Viewer<R> {
    reporter: R,
    pub(super) document: Document,
    opening: Option<Opening>,
    /// Whether any files have been opened. Until then, a failure to open them ends the run.
    has_opened: bool,
    pub(super) playback: Playback,
    pub(super) viewport: Viewport,
    /// Why the last save or drop could not be opened.
    pub(super) error: Option<String>,
    drag: Option<Drag>,
    /// A frame-stepping key that is still held, and the time of its next repeat.
    repeating: Option<(Key, Duration)>,
    watches: bool,
    waits: bool,
    shows_panels: bool,
    shows_help: bool,
}

#[derive(Clone, Copy)]
enum Drag {
    Scrub,
    /// Holds the pointer's last position.
    Pan(Vec2),
}

impl<R: Reporter> Viewer<R> {
    pub fn new(source: Source, settings: &Settings, reporter: R, cx: &mut Context) -> Result<Self> {
        let document = Document::blank(source.clone(), cx)?;
        let mut viewer = Self {
            reporter,
            playback: Playback::new(&document, "all", settings.speed),
            viewport: Viewport::new(settings, cx)?,
            document,
            opening: Some(Opening::start(source, settings.watch, cx)),
            has_opened: false,
            error: None,
            drag: None,
            repeating: None,
            watches: settings.watch,
            waits: settings.waiting == Waiting::Always,
            shows_panels: settings.panels,
            shows_help: false,
        };
        viewer
            .finish_opening(if settings.waiting == Waiting::Never { BRIEFLY } else { Duration::MAX }, cx)
            .transpose()?;
        Ok(viewer)
    }

    /// Every file that the current sheet was read from.
    pub fn files(&self) -> &[PathBuf] {
        self.document.sheet.files()
    }

    /// Opens dropped files, or reloads saved ones. On an error the last good sheet stays on screen.
    fn load_changes(&mut self, cx: &mut Context) -> Result<()> {
        if !cx.input.dropped().is_empty() {
            let source = self.document.source.for_other_paths(cx.input.dropped().to_vec());
            self.opening = Some(Opening::start(source, self.watches, cx));
        }
        let opened = self.finish_opening(if self.waits { Duration::MAX } else { Duration::ZERO }, cx);
        let reloaded =
            || Some(self.document.reload(&self.reporter, cx)?.map(|()| self.playback.reselect(&self.document)));
        match opened.or_else(reloaded) {
            None => {}
            Some(Ok(())) => (self.viewport.skeleton, self.error) = (None, None),
            Some(Err(error)) if !self.has_opened => return Err(error),
            Some(Err(error)) => self.show_error(&error),
        }
        Ok(())
    }

    fn show_error(&mut self, error: &Error) {
        self.error = Some(self.document.source.strip_folder(&self.reporter.error(error)));
    }

    /// Starts to play the files that are being opened, if they are ready within `patience`.
    fn finish_opening(&mut self, patience: Duration, cx: &mut Context) -> Option<Result<()>> {
        let first_clip = self.document.finish_opening(self.opening.as_ref()?, patience, &self.reporter, cx)?;
        self.opening = None;
        Some(first_clip.map(|clip| {
            let mut speed = self.playback.player.speed();
            if std::mem::replace(&mut self.has_opened, true) {
                (cx.title, speed) = (format!("kineograph: {}", self.document.source.name()), 1.0);
                self.viewport.fit();
            }
            self.playback = Playback::new(&self.document, &clip, speed);
        }))
    }

    /// Gets the frames that the viewport draws from the stream.
    fn fetch_frames(&mut self, cx: &mut Context) -> Result<()> {
        if self.playback.motion.is_some() {
            return Ok(());
        }
        let (stream, player) = (&mut self.document.stream, &self.playback.player);
        if self.waits { stream.wait(player, &mut cx.atlas) } else { stream.update(player, &mut cx.atlas) }?;
        self.viewport.fetch_onion_skins(stream, &self.playback, &mut cx.atlas);
        // Only the first is shown, or a film whose folder has gone would print a line for each frame.
        if let Some(error) = self.document.stream.take_error().filter(|_| self.error.is_none()) {
            self.show_error(&error);
        }
        Ok(())
    }

    fn handle_key(&mut self, key: Key, cx: &Context) {
        let (playback, document, count) = (&mut self.playback, &self.document, self.document.clips.len());
        match key {
            Key::Space => playback.toggle_pause(),
            Key::Right | Key::Period => playback.step(1),
            Key::Left | Key::Comma => playback.step(-1),
            Key::Home => playback.scrub(0.0),
            Key::End => playback.scrub(1.0),
            Key::BracketRight => playback.change_speed(true),
            Key::BracketLeft => playback.change_speed(false),
            Key::R => playback.reverse(),
            Key::Enter => playback.toggle_loop(document),
            Key::Down => playback.select(document, (playback.clip + 1) % count),
            Key::Up => playback.select(document, (playback.clip + count - 1) % count),
            Key::H | Key::F1 | Key::Slash => self.shows_help = !self.shows_help,
            Key::O => self.shows_panels = !self.shows_panels,
            Key::MouseLeft | Key::MouseMiddle => self.click(cx),
            _ => self.viewport.handle_key(key),
        }
    }

    fn handle_keys(&mut self, cx: &Context) {
        for &key in cx.input.presses() {
            self.handle_key(key, cx);
            let steps = matches!(key, Key::Left | Key::Right | Key::Comma | Key::Period);
            self.repeating = steps.then_some((key, cx.time + KEY_REPEAT_DELAY));
        }
        self.repeating = self.repeating.filter(|(key, _)| cx.input.held(*key));
        if let Some((key, _)) = self.repeating.filter(|(_, due)| cx.time >= *due) {
            self.handle_key(key, cx);
            self.repeating = Some((key, cx.time + KEY_REPEAT_INTERVAL));
        }
    }

    fn click(&mut self, cx: &Context) {
        let Some(pointer) = cx.input.pointer() else { return };
        let screen = cx.screen().rect();
        let row = ClipList::new(screen, &self.document.clips, self.playback.clip).clip_at(pointer);
        match row.filter(|_| self.shows_panels) {
            Some(clip) => self.playback.select(&self.document, clip),
            None if self.shows_panels && Timeline::new(screen).panel.contains(pointer) => self.drag = Some(Drag::Scrub),
            None => self.drag = Some(Drag::Pan(pointer)),
        }
    }

    fn handle_pointer(&mut self, cx: &Context) {
        let (input, screen) = (&cx.input, cx.screen().rect());
        match (&mut self.drag, input.pointer()) {
            (Some(Drag::Scrub), Some(pointer)) => self.playback.scrub(Timeline::new(screen).fraction_at(pointer)),
            (Some(Drag::Pan(last)), Some(pointer)) => self.viewport.pan(pointer - std::mem::replace(last, pointer)),
            _ => {}
        }
        self.drag = self.drag.filter(|_| input.held(Key::MouseLeft) || input.held(Key::MouseMiddle));
        if input.wheel().y != 0.0 {
            let anchor = input.pointer().map_or(Vec2::ZERO, |pointer| pointer - screen.center());
            self.viewport.zoom_by(input.wheel().y, anchor);
        }
    }

    /// Poses the skeleton, if a motion is selected, after the clip has played for `elapsed`.
    fn pose(&mut self, elapsed: Duration) -> Result<()> {
        let (skeleton, Playback { motion, player, .. }) = (&mut self.viewport.skeleton, &self.playback);
        if skeleton.as_ref().map(|skeleton| &skeleton.name) != motion.as_ref() {
            let wanted = motion.as_ref().zip(self.document.parts.as_ref());
            *skeleton = wanted.map(|(name, parts)| PosedSkeleton::new(parts, name, MAX_POSES)).transpose()?;
        }
        skeleton.iter_mut().for_each(|skeleton| skeleton.follow(player, elapsed));
        Ok(())
    }

    fn layout(&mut self, cx: &Context) {
        let margin =
            if self.shows_panels { panels::margin(cx.screen().rect(), &self.document.clips) } else { Vec2::ZERO };
        let skeleton = self.viewport.skeleton.as_ref().map(|skeleton| skeleton.bounds.size());
        self.viewport.layout(cx.screen(), margin, skeleton.unwrap_or(self.playback.stage.size));
    }
}

impl<R: Reporter> Scene for Viewer<R> {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        // Advance before handling keys, so that the time spent paused is not played on resuming.
        let played = if self.playback.is_idle() { Duration::ZERO } else { cx.dt };
        self.playback.advance(played);
        self.load_changes(cx)?;
        self.handle_keys(cx);
        self.handle_pointer(cx);
        self.pose(played)?;
        self.fetch_frames(cx)?;
        self.layout(cx);
        if self.playback.is_idle() && self.repeating.is_none() {
            cx.rest();
        }
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        self.viewport.draw(canvas, &self.document, &self.playback);
        let (screen, adapter) = (canvas.screen().rect(), &canvas.status().adapter);
        let painter = &mut canvas.view(&Camera::default());
        if self.shows_panels {
            ClipList::new(screen, &self.document.clips, self.playback.clip).draw(painter);
            Timeline::new(screen).draw(painter, &self.playback, &self.document, &self.viewport);
        }
        let opening = self.opening.as_ref().map(|opening| format!("opening {}", printable(&opening.source.name())));
        let notices = if opening.is_some() { opening.as_slice() } else { &self.document.notices };
        let warnings = if self.shows_panels { notices } else { &[] };
        panels::draw_notices(painter, screen, self.error.as_deref(), warnings);
        if self.shows_help {
            panels::draw_help(painter, screen, adapter);
        }
    }

    fn stepping(&self) -> Stepping {
        Stepping::Clock
    }
}

impl<R: Reporter> Demo for Viewer<R> {
    fn frame(&self) -> usize {
        self.playback.player.index()
    }
}
