//! The timeline: a cell for each frame, whose width shows its duration, the clip's markers, and what is cached.

use std::time::Duration;

use kineograph::glam::vec2;
use kineograph::{Color, Rect};

use crate::viewer::stage::Pane;
use crate::viewer::text::{columns, ellipsize, rounded_ms};
use crate::viewer::ui::style::{ACCENT, CHAR_WIDTH, DIM_TEXT, LINE_HEIGHT, ROW_HEIGHT, SELECTED};
use crate::viewer::ui::{Edge, Ui};

const CELL_COLORS: [Color; 2] = [Color::hex(0x39465a), Color::hex(0x2f3a4b)];
const CACHED: Color = Color::hex(0x35c9b4);
const CACHE_BAR_HEIGHT: f32 = 3.0;
const MARKER: Color = Color::hex(0x5cf08a);

/// Draws the timeline. During a drag, returns the pointer's position along it, from 0 to 1.
pub fn timeline(ui: &mut Ui, pane: &Pane) -> Option<f64> {
    let playback = &pane.playback;
    let current = playback.current_step();
    let markers = playback.player.clip().markers();
    let area = ui.allocate(vec2(ui.width(), ROW_HEIGHT + if markers.is_empty() { 0.0 } else { LINE_HEIGHT }));
    let track @ Rect { min, max } = Edge::Bottom.cut(&mut { area }, ROW_HEIGHT);
    let x_of = |time: Duration| (min.x + (max.x - min.x) * time.div_duration_f32(playback.cycle())).round();
    // A marker label is left out if it would overlap the one before.
    let mut free_from = min.x;
    for (number, step) in playback.steps.iter().enumerate() {
        let left = x_of(step.time.start);
        let right = x_of(step.time.end);
        let cell =
            Rect { min: vec2(left, min.y), max: vec2(if right - left > 3.0 { right - 1.0 } else { right }, max.y) };
        if !cell.is_empty() {
            ui.fill(cell, if number == current { SELECTED } else { CELL_COLORS[number % 2] });
            let length = rounded_ms(step.time.end - step.time.start);
            let fits = |text: &String| text.len() as f32 * CHAR_WIDTH + 2.0 <= cell.size().x;
            if let Some(text) = [format!("{length} ms"), format!("{length:.0}")].into_iter().find(fits) {
                let at = vec2(cell.center().x - text.len() as f32 * CHAR_WIDTH / 2.0, min.y + 3.0);
                ui.text(text, at, if number == current { Color::WHITE } else { DIM_TEXT });
            }
        }
        let here = markers[markers.partition_point(|(index, _)| *index < step.index)..].iter();
        let names: Vec<&str> = here.take_while(|(index, _)| *index == step.index).map(|(_, name)| &**name).collect();
        if !names.is_empty() {
            ui.fill(Rect::new(left, area.min.y + 3.0, 2.0, LINE_HEIGHT - 3.0), MARKER);
            if left >= free_from {
                let text = ellipsize(&names.join(", "), ((max.x - left) / CHAR_WIDTH) as usize);
                free_from = left + (columns(&text) + 1) as f32 * CHAR_WIDTH;
                ui.text(text, vec2(left + 5.0, area.min.y), MARKER);
            }
        }
    }
    draw_cached(ui, track, pane);
    ui.fill(Rect::new(x_of(playback.time()) - 1.0, min.y - 2.0, 2.0, ROW_HEIGHT + 4.0), ACCENT);
    let (pointer, _) = ui.drag("timeline", area.grown(3.0))?;
    Some(f64::from((pointer.x - min.x) / track.size().x.max(1.0)).clamp(0.0, 1.0))
}

/// A bar under the track, for a sequence that is long enough to be decoded while it plays.
fn draw_cached(ui: &mut Ui, track: Rect, Pane { playback, document, .. }: &Pane) {
    if !document.is_long || playback.motion.is_some() {
        return;
    }
    let width = track.size().x.max(0.0);
    let frames = playback.player.clip().frames();
    let is_cached = |x: usize| {
        let step = playback.steps.partition_point(|step| step.time.end <= playback.cycle().mul_f32(x as f32 / width));
        playback.steps.get(step).is_some_and(|step| document.stream.is_cached(frames[step.index]))
    };
    let columns: Vec<usize> = (0..width as usize).filter(|&x| is_cached(x)).collect();
    for run in columns.chunk_by(|x, next| x + 1 == *next) {
        ui.fill(Rect::new(track.min.x + run[0] as f32, track.max.y + 1.0, run.len() as f32, CACHE_BAR_HEIGHT), CACHED);
    }
}
