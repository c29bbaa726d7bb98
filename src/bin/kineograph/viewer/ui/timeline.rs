//! The timeline at the bottom: a cell for each frame, whose width shows its duration, the clip's markers, and what is cached.

use std::time::Duration;

use kineograph::glam::{UVec2, Vec2, vec2};
use kineograph::{Align, Color, Painter, Rect, Shape};

use super::style::{ACCENT, CHAR_WIDTH, DIM_TEXT, LINE_HEIGHT, MARGIN, PADDING, PANEL, ellipsize, label};
use crate::viewer::content::text::{play_mode, printable, rounded_ms};
use crate::viewer::document::Document;
use crate::viewer::playback::Playback;
use crate::viewer::viewport::Viewport;

const TRACK_HEIGHT: f32 = 22.0;
/// Two lines of text, the markers and the track.
pub const HEIGHT: f32 = 3.0 * LINE_HEIGHT + TRACK_HEIGHT + 3.0 * PADDING.y;
const CELL_COLORS: [Color; 2] = [Color::hex(0x39465a), Color::hex(0x2f3a4b)];
const CURRENT_CELL: Color = Color::hex(0x4f7fc4);
const CACHED: Color = Color::hex(0x35c9b4);
const CACHE_BAR_HEIGHT: f32 = 3.0;
const MARKER: Color = Color::hex(0x5cf08a);

pub struct Timeline {
    pub panel: Rect,
    track: Rect,
}

impl Timeline {
    pub fn new(screen: Rect) -> Self {
        let available = screen.grown(-MARGIN);
        let panel = Rect { min: vec2(available.min.x, available.max.y - HEIGHT), max: available.max };
        let max = panel.max - PADDING.x;
        Self { panel, track: Rect { min: vec2(panel.min.x + PADDING.x, max.y - TRACK_HEIGHT), max } }
    }

    /// How far along the track a point is, from 0 to 1.
    pub fn fraction_at(&self, point: Vec2) -> f64 {
        f64::from((point.x - self.track.min.x) / self.track.size().x.max(1.0)).clamp(0.0, 1.0)
    }

    pub fn draw(&self, painter: &mut Painter<'_>, playback: &Playback, document: &Document, viewport: &Viewport) {
        painter.draw(Shape::rect(self.panel).color(PANEL));
        self.draw_status(painter, playback, document, viewport);
        let Rect { min, max } = self.track;
        let x_of = |time: Duration| (min.x + (max.x - min.x) * time.div_duration_f32(playback.cycle())).round();
        let (current, markers) = (playback.current_step(), playback.player.clip().markers());
        // A marker label is left out if it would overlap the one before.
        let mut free_from = min.x;
        for (number, step) in playback.steps.iter().enumerate() {
            let (left, right) = (x_of(step.time.start), x_of(step.time.end));
            let cell =
                Rect { min: vec2(left, min.y), max: vec2(if right - left > 3.0 { right - 1.0 } else { right }, max.y) };
            if cell.is_empty() && markers.is_empty() {
                continue;
            }
            painter.draw(Shape::rect(cell).color(if number == current {
                CURRENT_CELL
            } else {
                CELL_COLORS[number % 2]
            }));
            let length = rounded_ms(step.time.end - step.time.start);
            let fits = |text: &String| text.len() as f32 * CHAR_WIDTH + 2.0 <= cell.size().x;
            if let Some(text) = [format!("{length} ms"), format!("{length:.0}")].into_iter().find(fits) {
                let at = vec2(cell.center().x - text.len() as f32 * CHAR_WIDTH / 2.0, min.y + 3.0);
                painter.draw(label(text, at).color(if number == current { Color::WHITE } else { DIM_TEXT }));
            }
            let here = markers[markers.partition_point(|(index, _)| *index < step.index)..].iter();
            let names: Vec<&str> =
                here.take_while(|(index, _)| *index == step.index).map(|(_, name)| &**name).collect();
            if !names.is_empty() {
                painter.draw(
                    Shape::rect(Rect::new(left, min.y - LINE_HEIGHT + 3.0, 2.0, LINE_HEIGHT - 3.0)).color(MARKER),
                );
                if left >= free_from {
                    let text = ellipsize(&names.join(", "), max.x - left);
                    free_from = left + text.chars().count() as f32 * CHAR_WIDTH + 8.0;
                    painter.draw(label(text, vec2(left + 5.0, min.y - LINE_HEIGHT)).color(MARKER));
                }
            }
        }
        self.draw_cached(painter, playback, document);
        let playhead = Rect::new(x_of(playback.time()) - 1.0, min.y - 3.0, 2.0, TRACK_HEIGHT + 6.0);
        painter.draw(Shape::rect(playhead).color(ACCENT));
    }

    /// A bar under the track, for a sequence that is long enough to be decoded while it plays.
    fn draw_cached(&self, painter: &mut Painter<'_>, playback: &Playback, document: &Document) {
        if !document.is_long || playback.motion.is_some() {
            return;
        }
        let (width, frames) = (self.track.size().x.max(0.0), playback.player.clip().frames());
        let is_cached = |x: usize| {
            let step =
                playback.steps.partition_point(|step| step.time.end <= playback.cycle().mul_f32(x as f32 / width));
            playback.steps.get(step).is_some_and(|step| document.stream.is_cached(frames[step.index]))
        };
        let columns = Vec::from_iter((0..width as usize).filter(|&x| is_cached(x)));
        for run in columns.chunk_by(|x, next| x + 1 == *next) {
            let bar =
                Rect::new(self.track.min.x + run[0] as f32, self.track.max.y + 1.0, run.len() as f32, CACHE_BAR_HEIGHT);
            painter.draw(Shape::rect(bar).color(CACHED));
        }
    }

    fn draw_status(&self, painter: &mut Painter<'_>, playback: &Playback, document: &Document, viewport: &Viewport) {
        let (player, clip) = (&playback.player, playback.player.clip());
        let state = match (player.is_paused(), player.is_finished()) {
            _ if playback.is_single_image() => "still",
            (true, _) => "paused",
            (false, true) => "ended",
            (false, false) => "playing",
        };
        let (time, cycle) = (playback.time().as_secs_f64(), playback.cycle().as_secs_f64());
        let looped = if playback.looping { " (looped)" } else { "" };
        let (size, name) = match &viewport.skeleton {
            Some(skeleton) => (skeleton.bounds.size(), String::new()),
            None => {
                let frame = &document.sheet.frames()[player.frame()];
                (UVec2::from(frame.image.dimensions()).as_vec2(), printable(&frame.name))
            }
        };
        let length = rounded_ms(clip.durations()[player.index()]);
        let rows = [
            (
                format!(
                    "{state} {}x  {time:.2}/{cycle:.2} s  {}: {}{looped}",
                    player.speed(),
                    playback.name,
                    play_mode(clip)
                ),
                "H for help".to_owned(),
                Color::WHITE,
            ),
            (
                format!(
                    "frame {} of 0-{}  {length} ms  {}x{}  {name}",
                    player.index(),
                    clip.frames().len() - 1,
                    size.x,
                    size.y
                ),
                format!("{:.0}% {:?}", viewport.zoom() * 100.0, viewport.filter()).to_lowercase(),
                DIM_TEXT,
            ),
        ];
        for (row, (left, right, color)) in rows.into_iter().enumerate() {
            let y = self.panel.min.y + PADDING.y + row as f32 * LINE_HEIGHT;
            let available = self.track.size().x - (right.len() + 2) as f32 * CHAR_WIDTH;
            painter.draw(label(ellipsize(&left, available), vec2(self.track.min.x, y)).color(color));
            painter.draw(label(right, vec2(self.track.max.x, y)).align(Align::Right).color(DIM_TEXT));
        }
    }
}
