//! The colours, spacing and text of the panels. The status overlay uses them too.

use std::fmt::Display;

use kineograph::glam::{Vec2, vec2};
use kineograph::{Color, Text};

use crate::viewer::content::text::printable;

/// At this size each glyph of the built-in font advances by exactly `CHAR_WIDTH`, so glyphs are evenly spaced.
pub const TEXT_SIZE: f32 = 13.288;
pub const CHAR_WIDTH: f32 = 8.0;
pub const LINE_HEIGHT: f32 = 18.0;
/// Between a panel and the edge of the window.
pub const MARGIN: f32 = 8.0;
/// Between a panel's edge and its text.
pub const PADDING: Vec2 = vec2(8.0, 5.0);

pub const PANEL: Color = Color::hex(0x10151c).with_alpha(0.8);
pub const ACCENT: Color = Color::hex(0xffc857);
pub const DIM_TEXT: Color = Color::hex(0xa9b6c9);

pub fn label<T: Display>(content: T, at: Vec2) -> Text<'static, T> {
    Text::new(content).size(TEXT_SIZE).at(at.round())
}

/// Shortens `text` to fit in `width`, with an ellipsis if anything is cut.
pub fn ellipsize(text: &str, width: f32) -> String {
    let columns = (width / CHAR_WIDTH) as usize;
    let fits = text.chars().nth(columns).is_none();
    let kept = text.chars().take(if fits { columns } else { columns.saturating_sub(1) });
    printable(&kept.chain((!fits && columns > 0).then_some('…')).collect::<String>())
}
