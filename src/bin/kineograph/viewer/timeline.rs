//! The strip at the bottom: a cell for each frame, as wide as it is long, with its markers.

use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::{Align, Color, Painter, Rect, Shape};

use super::document::Document;
use super::panels::{ACCENT, DIM, LETTER, LINE, clipped, label};
use super::picture::Picture;
use super::transport::Transport;
use crate::info::{manner, milliseconds};
use crate::overlay::{MARGIN, PADDING, PANEL};

const TRACK_HEIGHT: f32 = 22.0;
/// Two lines of text, the markers and the track.
pub const HEIGHT: f32 = 3.0 * LINE + TRACK_HEIGHT + 3.0 * PADDING.y;
const CELLS: [Color; 2] = [Color::hex(0x39465a), Color::hex(0x2f3a4b)];
const CURRENT: Color = Color::hex(0x4f7fc4);
const MARKER: Color = Color::hex(0x5cf08a);

pub struct Timeline {
    pub panel: Rect,
    track: Rect,
}

impl Timeline {
    pub fn new(screen: Rect) -> Self {
        let room = screen.grown(-MARGIN);
        let panel = Rect { min: vec2(room.min.x, room.max.y - HEIGHT), max: room.max };
        let max = panel.max - PADDING.x;
        Self { panel, track: Rect { min: vec2(panel.min.x + PADDING.x, max.y - TRACK_HEIGHT), max } }
    }

    /// How far along the track a point is, from 0 to 1.
    pub fn share_at(&self, point: Vec2) -> f64 {
        f64::from((point.x - self.track.min.x) / self.track.size().x.max(1.0)).clamp(0.0, 1.0)
    }

    pub fn draw(&self, painter: &mut Painter<'_>, transport: &Transport, document: &Document, picture: &Picture) {
        painter.draw(Shape::rect(self.panel).color(PANEL));
        self.draw_readout(painter, transport, document, picture);
        let Rect { min, max } = self.track;
        let x_of = |time: Duration| (min.x + (max.x - min.x) * time.div_duration_f32(transport.cycle())).round();
        let (now, markers) = (transport.step_now(), transport.player.clip().markers());
        // Of labels that would overlap, the first is shown.
        let mut free_from = min.x;
        for (number, step) in transport.steps.iter().enumerate() {
            let (left, right) = (x_of(step.time.start), x_of(step.time.end));
            let cell =
                Rect { min: vec2(left, min.y), max: vec2(if right - left > 3.0 { right - 1.0 } else { right }, max.y) };
            if cell.is_empty() && markers.is_empty() {
                continue;
            }
            painter.draw(Shape::rect(cell).color(if number == now { CURRENT } else { CELLS[number % 2] }));
            let length = milliseconds(step.time.end - step.time.start);
            let fits = |text: &String| text.len() as f32 * LETTER + 2.0 <= cell.size().x;
            if let Some(text) = [format!("{length} ms"), format!("{length:.0}")].into_iter().find(fits) {
                let at = vec2(cell.center().x - text.len() as f32 * LETTER / 2.0, min.y + 3.0);
                painter.draw(label(text, at).color(if number == now { Color::WHITE } else { DIM }));
            }
            let here = markers[markers.partition_point(|(index, _)| *index < step.index)..].iter();
            let names: Vec<&str> =
                here.take_while(|(index, _)| *index == step.index).map(|(_, name)| &**name).collect();
            if !names.is_empty() {
                painter.draw(Shape::rect(Rect::new(left, min.y - LINE + 3.0, 2.0, LINE - 3.0)).color(MARKER));
                if left >= free_from {
                    let text = clipped(&names.join(", "), max.x - left);
                    free_from = left + text.chars().count() as f32 * LETTER + 8.0;
                    painter.draw(label(text, vec2(left + 5.0, min.y - LINE)).color(MARKER));
                }
            }
        }
        let playhead = Rect::new(x_of(transport.time()) - 1.0, min.y - 3.0, 2.0, TRACK_HEIGHT + 6.0);
        painter.draw(Shape::rect(playhead).color(ACCENT));
    }

    fn draw_readout(&self, painter: &mut Painter<'_>, transport: &Transport, document: &Document, picture: &Picture) {
        let (player, clip) = (&transport.player, transport.player.clip());
        let state = match (player.is_paused(), player.is_finished()) {
            _ if transport.is_one_picture() => "still",
            (true, _) => "paused",
            (false, true) => "ended",
            (false, false) => "playing",
        };
        let (time, cycle) = (transport.time().as_secs_f64(), transport.cycle().as_secs_f64());
        let looped = if transport.looping { " (looped)" } else { "" };
        let (size, name) = match &picture.figure {
            Some(figure) => (figure.bounds.size(), ""),
            None => (document.sheet.frames()[player.frame()].size(), &*document.frames[player.frame()].name),
        };
        let length = milliseconds(clip.durations()[player.index()]);
        let rows = [
            (
                format!(
                    "{state} {}x  {time:.2}/{cycle:.2} s  {}: {}{looped}",
                    player.speed(),
                    transport.name,
                    manner(clip)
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
                format!("{:.0}% {:?}", picture.zoom() * 100.0, picture.filter()).to_lowercase(),
                DIM,
            ),
        ];
        for (row, (left, right, color)) in rows.into_iter().enumerate() {
            let y = self.panel.min.y + PADDING.y + row as f32 * LINE;
            let room = self.track.size().x - (right.len() + 2) as f32 * LETTER;
            painter.draw(label(clipped(&left, room), vec2(self.track.min.x, y)).color(color));
            painter.draw(label(right, vec2(self.track.max.x, y)).align(Align::Right).color(DIM));
        }
    }
}
