//! The colours of the demos' backgrounds and text.

use kineograph::Color;

pub const BACKGROUND: Color = Color::hex(0x1f2733);
pub const DIM_TEXT: Color = Color::hex(0x93a1b5);
pub const ACCENT: Color = Color::hex(0xffc857);
