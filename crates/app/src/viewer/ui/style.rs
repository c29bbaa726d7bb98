//! The colours and the spacing of the panels.

use kineograph::Color;
pub use kineograph_demos::overlay::{CHAR_WIDTH, PADDING, PANEL, TEXT_SIZE};

pub const LINE_HEIGHT: f32 = 18.0;
/// The height of a button, or of a row of a list.
pub const ROW_HEIGHT: f32 = 22.0;
/// Between two widgets.
pub const GAP: f32 = 4.0;

pub const FIELD: Color = Color::hex(0x05080c);
pub const BUTTON: Color = Color::hex(0x2b3647);
pub const HOVERED: Color = Color::hex(0x3d4c63);
pub const SELECTED: Color = Color::hex(0x3f6db0);
pub const ACCENT: Color = Color::hex(0xffc857);
pub const DIM_TEXT: Color = Color::hex(0xa9b6c9);
pub const ERROR_TEXT: Color = Color::hex(0xff8a80);
