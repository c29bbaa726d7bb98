//! The command `play`: a viewer for whatever can be opened.

mod args;
mod document;
mod guides;
mod panels;
mod picture;
#[cfg(test)]
mod tests;
mod timeline;
mod transport;

use std::time::Duration;

use kineograph::glam::Vec2;
use kineograph::{Camera, Canvas, Context, Key, Result, Scene, Stepping};

pub use self::args::PlayArgs;
use self::document::Document;
use self::panels::ClipList;
use self::picture::Picture;
use self::timeline::Timeline;
use self::transport::Transport;
use crate::demos::Demo;
use crate::figure::Figure;
use crate::overlay::Overlaid;
use crate::{console, show, source};

/// A held key steps again after the first of these, and then after each of the second.
const REPEAT_DELAYS: [Duration; 2] = [Duration::from_millis(400), Duration::from_millis(80)];
/// So that choosing even a very long motion takes no time.
const MOST_POSES: usize = 256;

pub fn run(args: &PlayArgs) -> Result<()> {
    show::run(&args.flags, &args.source.name(), |cx| {
        let viewer = Viewer::new(args, cx)?;
        source::protect(&viewer.document.files, args.flags.capture.iter().chain(&args.flags.trace))?;
        Ok(Overlaid::new(Box::new(viewer), &args.flags)?.without_keys())
    })
}

struct Viewer {
    document: Document,
    transport: Transport,
    picture: Picture,
    /// Why the last save or drop could not be opened.
    error: Option<String>,
    drag: Option<Drag>,
    /// A key that steps and is still down, and when it next does.
    repeating: Option<(Key, Duration)>,
    overlay: bool,
    help: bool,
}

#[derive(Clone, Copy)]
enum Drag {
    Scrub,
    /// With the pointer's last place.
    Pan(Vec2),
}

impl Viewer {
    fn new(args: &PlayArgs, cx: &mut Context) -> Result<Self> {
        let (document, first) = Document::open(args.source.clone(), args.flags.capture.is_none(), cx)?;
        Ok(Self {
            transport: Transport::new(&document.clips, &first, args.speed),
            picture: Picture::new(args, cx)?,
            document,
            error: None,
            drag: None,
            repeating: None,
            overlay: !args.flags.no_overlay,
            help: false,
        })
    }

    /// Whatever goes wrong, the last good picture stays up.
    fn take_news(&mut self, cx: &mut Context) {
        let outcome = if cx.input.dropped().is_empty() {
            let Some(reloaded) = self.document.reload(cx) else { return };
            reloaded.map(|()| self.transport.carry_over(&self.document.clips))
        } else {
            Document::open(self.document.source.elsewhere(cx.input.dropped().to_vec()), true, cx).map(
                |(document, first)| {
                    cx.title = format!("kineograph: {}", document.source.name());
                    cx.atlas.remove(&std::mem::replace(&mut self.document, document).sheet);
                    self.transport = Transport::new(&self.document.clips, &first, 1.0);
                    self.picture.fit();
                },
            )
        };
        self.picture.figure.take_if(|_| outcome.is_ok());
        let error = outcome.inspect_err(|error| console::message(format_args!("error: {error}"))).err();
        self.error = error.map(|error| self.document.source.shorten(&error.to_string()));
    }

    fn answer(&mut self, key: Key, cx: &Context) {
        let (transport, clips) = (&mut self.transport, &self.document.clips);
        match key {
            Key::Space => transport.toggle_pause(),
            Key::Right | Key::Period => transport.step(1),
            Key::Left | Key::Comma => transport.step(-1),
            Key::Home => transport.scrub(0.0),
            Key::End => transport.scrub(1.0),
            Key::BracketRight => transport.change_speed(true),
            Key::BracketLeft => transport.change_speed(false),
            Key::R => transport.reverse(),
            Key::Enter => transport.toggle_loop(clips),
            Key::Down => transport.choose(clips, (transport.clip + 1) % clips.len()),
            Key::Up => transport.choose(clips, (transport.clip + clips.len() - 1) % clips.len()),
            Key::H | Key::F1 | Key::Slash => self.help = !self.help,
            Key::O => self.overlay = !self.overlay,
            Key::MouseLeft | Key::MouseMiddle => self.click(cx),
            _ => self.picture.answer(key),
        }
    }

    fn answer_keys(&mut self, cx: &Context) {
        for &key in cx.input.presses() {
            self.answer(key, cx);
            let steps = matches!(key, Key::Left | Key::Right | Key::Comma | Key::Period);
            self.repeating = steps.then_some((key, cx.time + REPEAT_DELAYS[0]));
        }
        self.repeating = self.repeating.filter(|(key, _)| cx.input.held(*key));
        if let Some((key, _)) = self.repeating.filter(|(_, due)| cx.time >= *due) {
            self.answer(key, cx);
            self.repeating = Some((key, cx.time + REPEAT_DELAYS[1]));
        }
    }

    fn click(&mut self, cx: &Context) {
        let Some(pointer) = cx.input.pointer() else { return };
        let screen = cx.screen().rect();
        let row = ClipList::new(screen, &self.document.clips, self.transport.clip).clip_at(pointer);
        match row.filter(|_| self.overlay) {
            Some(clip) => self.transport.choose(&self.document.clips, clip),
            None if self.overlay && Timeline::new(screen).panel.contains(pointer) => self.drag = Some(Drag::Scrub),
            None => self.drag = Some(Drag::Pan(pointer)),
        }
    }

    fn follow_pointer(&mut self, cx: &Context) {
        let (input, screen) = (&cx.input, cx.screen().rect());
        match (&mut self.drag, input.pointer()) {
            (Some(Drag::Scrub), Some(pointer)) => self.transport.scrub(Timeline::new(screen).share_at(pointer)),
            (Some(Drag::Pan(last)), Some(pointer)) => self.picture.pan(pointer - std::mem::replace(last, pointer)),
            _ => {}
        }
        self.drag = self.drag.filter(|_| input.held(Key::MouseLeft) || input.held(Key::MouseMiddle));
        if input.wheel().y != 0.0 {
            let about = input.pointer().map_or(Vec2::ZERO, |pointer| pointer - screen.center());
            self.picture.turn_wheel(input.wheel().y, about);
        }
    }

    /// Poses the skeleton, if one is chosen, after the clip has played for `elapsed`.
    fn pose(&mut self, elapsed: Duration) -> Result<()> {
        let (figure, Transport { motion, player, .. }) = (&mut self.picture.figure, &self.transport);
        if figure.as_ref().map(|figure| &figure.name) != motion.as_ref() {
            *figure = motion.as_ref().map(|name| Figure::new(&self.document.sheet, name, MOST_POSES)).transpose()?;
        }
        figure.iter_mut().for_each(|figure| figure.follow(player, elapsed));
        Ok(())
    }

    fn lay_out(&mut self, cx: &Context) {
        let margin = if self.overlay { panels::margin(cx.screen().rect(), &self.document.clips) } else { Vec2::ZERO };
        let frames = self.document.sheet.frames();
        let largest = self.transport.player.clip().frames().iter().map(|&index| frames[index].size());
        let figure = self.picture.figure.as_ref().map(|figure| figure.bounds.size());
        self.picture.lay_out(cx.screen(), margin, figure.unwrap_or_else(|| largest.fold(Vec2::ONE, Vec2::max)));
    }
}

impl Scene for Viewer {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        // Before the keys, so that the length of a pause is not played when it ends.
        let played = if self.transport.is_still() { Duration::ZERO } else { cx.dt };
        self.transport.advance(played);
        self.take_news(cx);
        self.answer_keys(cx);
        self.follow_pointer(cx);
        self.pose(played)?;
        self.lay_out(cx);
        if self.transport.is_still() && self.repeating.is_none() {
            cx.rest();
        }
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        self.picture.draw(canvas, &self.document, &self.transport);
        let (screen, adapter) = (canvas.screen().rect(), &canvas.status().adapter);
        let painter = &mut canvas.view(&Camera::default());
        if self.overlay {
            ClipList::new(screen, &self.document.clips, self.transport.clip).draw(painter);
            Timeline::new(screen).draw(painter, &self.transport, &self.document, &self.picture);
        }
        let warnings = if self.overlay { self.document.warnings.as_slice() } else { &[] };
        panels::notices(painter, screen, self.error.as_deref(), warnings);
        if self.help {
            panels::help(painter, screen, adapter);
        }
    }

    fn stepping(&self) -> Stepping {
        Stepping::Clock
    }
}

impl Demo for Viewer {
    fn frame(&self) -> usize {
        self.transport.player.index()
    }
}
