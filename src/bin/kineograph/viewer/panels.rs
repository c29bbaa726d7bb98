//! The list of clips, the notices and the help.

use std::fmt::Display;
use std::ops::Range;

use kineograph::glam::{Vec2, vec2};
use kineograph::{Color, Painter, Rect, Shape, Text};

use super::document::Clips;
use super::timeline;
use crate::console::printable;
use crate::overlay::{MARGIN, PADDING, PANEL, TEXT_SIZE};

pub const ACCENT: Color = Color::hex(0xffc857);
pub const DIM: Color = Color::hex(0xa9b6c9);
const FAILURE: Color = Color::hex(0xff8a80);
/// The width of a letter and the height of a line.
pub const LETTER: f32 = 8.0;
pub const LINE: f32 = 18.0;
const LONGEST_NAME: usize = 20;
const MOST_WARNINGS: usize = 2;

const KEYS: [(&str, &str); 18] = [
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
    ("F11 Esc", "full screen, quit"),
    ("drop a file", "open it"),
    ("save a file", "see it reload"),
];

pub fn label<T: Display>(content: T, at: Vec2) -> Text<'static, T> {
    Text::new(content).size(TEXT_SIZE).at(at.round())
}

/// As much of `text` as fits in `width`.
pub fn clipped(text: &str, width: f32) -> String {
    let room = (width / LETTER) as usize;
    let fits = text.chars().nth(room).is_none();
    let kept = text.chars().take(if fits { room } else { room.saturating_sub(1) });
    printable(&kept.chain((!fits && room > 0).then_some('…')).collect::<String>())
}

/// What the panels cover on each side of the window, at most.
pub fn margin(screen: Rect, clips: &Clips) -> Vec2 {
    vec2(ClipList::new(screen, clips, 0).panel.size().x, timeline::HEIGHT) + 2.0 * MARGIN
}

/// In the top-right corner, if there is a choice. It scrolls to keep the chosen clip in sight.
pub struct ClipList<'a> {
    clips: &'a Clips,
    chosen: usize,
    rows: Range<usize>,
    panel: Rect,
}

impl<'a> ClipList<'a> {
    pub fn new(screen: Rect, clips: &'a Clips, chosen: usize) -> Self {
        let room = (screen.size().y - timeline::HEIGHT - 3.0 * MARGIN - 2.0 * PADDING.y) / LINE;
        let count = if clips.len() > 1 { clips.len().min(room as usize) } else { 0 };
        let first = chosen.saturating_sub(count / 2).min(clips.len() - count);
        let letters = clips.iter().map(|entry| entry.name.chars().count()).max().unwrap_or(0).min(LONGEST_NAME);
        let size = vec2(letters as f32 * LETTER, count as f32 * LINE) + 2.0 * PADDING;
        let size = if count == 0 { Vec2::ZERO } else { size };
        Self {
            clips,
            chosen,
            rows: first..first + count,
            panel: Rect::at(vec2(screen.max.x - MARGIN - size.x, MARGIN), size),
        }
    }

    fn row(&self, clip: usize) -> Rect {
        let top = self.panel.min.y + PADDING.y + (clip - self.rows.start) as f32 * LINE;
        Rect::new(self.panel.min.x, top, self.panel.size().x, LINE)
    }

    pub fn clip_at(&self, point: Vec2) -> Option<usize> {
        self.rows.clone().find(|&clip| self.row(clip).contains(point))
    }

    pub fn draw(&self, painter: &mut Painter<'_>) {
        painter.draw(Shape::rect(self.panel).color(PANEL));
        for clip in self.rows.clone() {
            let name = clipped(&self.clips[clip].name, LONGEST_NAME as f32 * LETTER);
            let color = if clip == self.chosen { ACCENT } else { DIM };
            painter.draw(label(name, self.row(clip).min + vec2(PADDING.x, 1.0)).color(color));
        }
        if self.rows.len() < self.clips.len() {
            let unit = self.panel.size().y / self.clips.len() as f32;
            let corner = vec2(self.panel.max.x - 3.0, self.panel.min.y + self.rows.start as f32 * unit);
            painter.draw(Shape::rect(Rect::at(corner, vec2(3.0, self.rows.len() as f32 * unit))).color(DIM));
        }
    }
}

/// Above the timeline: the error, or else the first warnings.
pub fn notices(painter: &mut Painter<'_>, screen: Rect, error: Option<&str>, warnings: &[String]) {
    let columns = (((screen.size().x - 2.0 * (MARGIN + PADDING.x)) / LETTER) as usize).max(1);
    let (lines, color) = match error {
        Some(error) => (wrapped(&format!("Showing the last good picture. {error}"), columns), FAILURE),
        None => (warnings.iter().take(MOST_WARNINGS).flat_map(|line| wrapped(line, columns)).collect(), ACCENT),
    };
    if lines.is_empty() {
        return;
    }
    let height = lines.len() as f32 * LINE + 2.0 * PADDING.y;
    let top = (screen.max.y - timeline::HEIGHT - 1.5 * MARGIN - height).max(0.0);
    painter.draw(
        Shape::rect(Rect::new(MARGIN, top, screen.size().x - 2.0 * MARGIN, height)).color(PANEL.with_alpha(0.92)),
    );
    for (row, line) in lines.iter().enumerate() {
        painter.draw(label(line, vec2(MARGIN, top + row as f32 * LINE) + PADDING).color(color));
    }
}

/// Breaks at spaces, and within a word that is longer than a line.
fn wrapped(text: &str, columns: usize) -> Vec<String> {
    let mut lines: Vec<Vec<char>> = Vec::new();
    for word in text.split(' ').map(|word| word.chars().collect::<Vec<_>>()) {
        match lines.last_mut().filter(|line| line.len() + 1 + word.len() <= columns) {
            Some(line) => line.extend(std::iter::once(' ').chain(word)),
            None => lines.extend(word.chunks(columns).map(<[char]>::to_vec)),
        }
    }
    lines.into_iter().map(String::from_iter).collect()
}

pub fn help(painter: &mut Painter<'_>, screen: Rect, adapter: &str) {
    let inner = vec2(44.0 * LETTER, (KEYS.len() as f32 + 1.5) * LINE);
    let panel = Rect::around(screen.center(), inner).grown(2.0 * MARGIN);
    painter.draw(Shape::rect(panel).color(PANEL.with_alpha(0.95)));
    let start = |row: f32| panel.min + 2.0 * MARGIN + vec2(0.0, row * LINE);
    for (row, (keys, meaning)) in KEYS.into_iter().enumerate() {
        painter.draw(label(keys, start(row as f32)).color(ACCENT));
        painter.draw(label(meaning, start(row as f32) + vec2(14.0 * LETTER, 0.0)));
    }
    painter.draw(label(clipped(adapter, inner.x), start(KEYS.len() as f32 + 0.5)).color(DIM));
}
