//! The colours and the spacing of the panels. The demos' overlay uses them too.

use kineograph::Color;
use kineograph::glam::{Vec2, vec2};

/// At this size each glyph of the built-in font advances by exactly `CHAR_WIDTH`, so glyphs are evenly spaced.
pub const TEXT_SIZE: f32 = 13.288;
pub const CHAR_WIDTH: f32 = 8.0;
pub const LINE_HEIGHT: f32 = 18.0;
/// The height of a button, or of a row of a list.
pub const ROW_HEIGHT: f32 = 22.0;
/// Between two widgets.
pub const GAP: f32 = 4.0;
/// Between a panel's edge and its contents.
pub const PADDING: Vec2 = vec2(8.0, 5.0);

pub const PANEL: Color = Color::hex(0x10151c);
pub const FIELD: Color = Color::hex(0x05080c);
pub const BUTTON: Color = Color::hex(0x2b3647);
pub const HOVERED: Color = Color::hex(0x3d4c63);
pub const SELECTED: Color = Color::hex(0x3f6db0);
pub const ACCENT: Color = Color::hex(0xffc857);
pub const DIM_TEXT: Color = Color::hex(0xa9b6c9);
pub const ERROR_TEXT: Color = Color::hex(0xff8a80);
