//! The list of clips, the notices and the help.

use std::ops::Range;

use kineograph::glam::{Vec2, vec2};
use kineograph::{Color, Painter, Rect, Shape};

use super::style::{ACCENT, CHAR_WIDTH, DIM_TEXT, LINE_HEIGHT, MARGIN, PADDING, PANEL, ellipsize, label};
use super::timeline;
use crate::viewer::content::Animation;

const ERROR_TEXT: Color = Color::hex(0xff8a80);
const MAX_NAME_CHARS: usize = 20;
const MAX_WARNINGS: usize = 2;

const KEYS: &[(&str, &str)] = &[
    ("Space", "pause, go on, or play again"),
    ("Left Right", "step a frame"),
    ("Home End", "first and last frame"),
    ("[ ]", "slower, faster"),
    ("R", "reverse"),
    ("Enter", "loop a clip that ends"),
    ("Up Down", "choose a clip, or click one"),
    ("- + wheel", "zoom; 0 fits, 1 is true size"),
    ("drag", "pan, or scrub on the timeline"),
    ("B", "backdrop"),
    ("F", "filter"),
    ("N", "onion skins"),
    ("P", "pivots, hit boxes and bones"),
    ("V C L K", "vsync, cap, more and less lag"),
    ("O H", "overlay, this help"),
    if cfg!(target_arch = "wasm32") { ("F11", "full screen") } else { ("F11 Esc", "full screen, quit") },
    ("drop a file", "open it"),
    #[cfg(not(target_arch = "wasm32"))]
    ("save a file", "see it reload"),
];

/// The margin to leave on each side of the window, so that the panels do not cover the frame.
pub fn margin(screen: Rect, clips: &[Animation]) -> Vec2 {
    vec2(ClipList::new(screen, clips, 0).panel.size().x, timeline::HEIGHT) + 2.0 * MARGIN
}

/// The list in the top-right corner, shown if there are several clips. It scrolls to keep the selected one visible.
pub struct ClipList<'a> {
    clips: &'a [Animation],
    selected: usize,
    rows: Range<usize>,
    panel: Rect,
}

impl<'a> ClipList<'a> {
    pub fn new(screen: Rect, clips: &'a [Animation], selected: usize) -> Self {
        let max_rows = (screen.size().y - timeline::HEIGHT - 3.0 * MARGIN - 2.0 * PADDING.y) / LINE_HEIGHT;
        let count = if clips.len() > 1 { clips.len().min(max_rows as usize) } else { 0 };
        let first = selected.saturating_sub(count / 2).min(clips.len() - count);
        let columns =
            clips.iter().map(|animation| animation.name.chars().count()).max().unwrap_or(0).min(MAX_NAME_CHARS);
        let size = vec2(columns as f32 * CHAR_WIDTH, count as f32 * LINE_HEIGHT) + 2.0 * PADDING;
        let size = if count == 0 { Vec2::ZERO } else { size };
        Self {
            clips,
            selected,
            rows: first..first + count,
            panel: Rect::at(vec2(screen.max.x - MARGIN - size.x, MARGIN), size),
        }
    }

    fn row(&self, clip: usize) -> Rect {
        let top = self.panel.min.y + PADDING.y + (clip - self.rows.start) as f32 * LINE_HEIGHT;
        Rect::new(self.panel.min.x, top, self.panel.size().x, LINE_HEIGHT)
    }

    pub fn clip_at(&self, point: Vec2) -> Option<usize> {
        self.rows.clone().find(|&clip| self.row(clip).contains(point))
    }

    pub fn draw(&self, painter: &mut Painter<'_>) {
        painter.draw(Shape::rect(self.panel).color(PANEL));
        for clip in self.rows.clone() {
            let name = ellipsize(&self.clips[clip].name, MAX_NAME_CHARS as f32 * CHAR_WIDTH);
            let color = if clip == self.selected { ACCENT } else { DIM_TEXT };
            painter.draw(label(name, self.row(clip).min + vec2(PADDING.x, 1.0)).color(color));
        }
        if self.rows.len() < self.clips.len() {
            let unit = self.panel.size().y / self.clips.len() as f32;
            let corner = vec2(self.panel.max.x - 3.0, self.panel.min.y + self.rows.start as f32 * unit);
            painter.draw(Shape::rect(Rect::at(corner, vec2(3.0, self.rows.len() as f32 * unit))).color(DIM_TEXT));
        }
    }
}

/// Draws the error, or else the first warnings, above the timeline.
pub fn draw_notices(painter: &mut Painter<'_>, screen: Rect, error: Option<&str>, warnings: &[String]) {
    let columns = (((screen.size().x - 2.0 * (MARGIN + PADDING.x)) / CHAR_WIDTH) as usize).max(1);
    let (lines, color) = match error {
        Some(error) => (word_wrap(&format!("Showing the last good picture. {error}"), columns), ERROR_TEXT),
        None => (warnings.iter().take(MAX_WARNINGS).flat_map(|line| word_wrap(line, columns)).collect(), ACCENT),
    };
    if lines.is_empty() {
        return;
    }
    let height = lines.len() as f32 * LINE_HEIGHT + 2.0 * PADDING.y;
    let top = (screen.max.y - timeline::HEIGHT - 1.5 * MARGIN - height).max(0.0);
    painter.draw(
        Shape::rect(Rect::new(MARGIN, top, screen.size().x - 2.0 * MARGIN, height)).color(PANEL.with_alpha(0.92)),
    );
    for (row, line) in lines.iter().enumerate() {
        painter.draw(label(line, vec2(MARGIN, top + row as f32 * LINE_HEIGHT) + PADDING).color(color));
    }
}

/// Breaks at spaces, and within a word that is longer than a line.
fn word_wrap(text: &str, columns: usize) -> Vec<String> {
    let mut lines: Vec<Vec<char>> = Vec::new();
    for word in text.split(' ').map(|word| word.chars().collect::<Vec<_>>()) {
        match lines.last_mut().filter(|line| line.len() + 1 + word.len() <= columns) {
            Some(line) => line.extend(std::iter::once(' ').chain(word)),
            None => lines.extend(word.chunks(columns).map(<[char]>::to_vec)),
        }
    }
    lines.into_iter().map(String::from_iter).collect()
}

pub fn draw_help(painter: &mut Painter<'_>, screen: Rect, adapter: &str) {
    let inner = vec2(44.0 * CHAR_WIDTH, (KEYS.len() as f32 + 1.5) * LINE_HEIGHT);
    let panel = Rect::around(screen.center(), inner).grown(2.0 * MARGIN);
    painter.draw(Shape::rect(panel).color(PANEL.with_alpha(0.95)));
    let start = |row: f32| panel.min + 2.0 * MARGIN + vec2(0.0, row * LINE_HEIGHT);
    for (row, (keys, meaning)) in KEYS.iter().enumerate() {
        painter.draw(label(keys, start(row as f32)).color(ACCENT));
        painter.draw(label(meaning, start(row as f32) + vec2(14.0 * CHAR_WIDTH, 0.0)));
    }
    painter.draw(label(ellipsize(adapter, inner.x), start(KEYS.len() as f32 + 0.5)).color(DIM_TEXT));
}
