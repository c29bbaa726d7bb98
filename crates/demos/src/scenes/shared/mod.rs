//! What the demos have in common. Copy this folder along with any demo.

pub mod assets;
mod bones;
mod demo;
mod frame_clock;
pub mod game;
pub mod hero;
mod rng;

pub use bones::draw_bones;
pub use demo::Demo;
pub use frame_clock::{FrameClock, phase};
pub use rng::Rng;

/// The colours of the demos' backgrounds and text.
pub mod palette {
    use kineograph::Color;

    pub const BACKGROUND: Color = Color::hex(0x1f2733);
    pub const DIM_TEXT: Color = Color::hex(0x93a1b5);
    pub const ACCENT: Color = Color::hex(0xffc857);
}
