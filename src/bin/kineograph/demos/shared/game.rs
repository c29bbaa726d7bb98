//! The time step, camera, volume and banner of the games.

use std::fmt::Display;
use std::time::Duration;

use kineograph::glam::vec2;
use kineograph::{Align, Camera, Canvas, Color, Context, Key, Painter, Rect, Scaling, Shape, Stepping, Text};

use super::palette::ACCENT;

/// A short fixed time step makes a game play the same at any frame rate, and prevents tunnelling.
pub const STEPPING: Stepping = Stepping::Fixed(Duration::from_millis(4));

/// Low enough that several explosions at once do not clip.
pub const VOLUME: f32 = 0.5;

/// Letterboxes a playfield of 800x600 into a window of any size.
pub fn camera() -> Camera {
    Camera::default().with_scaling(Scaling::Letterbox(vec2(800.0, 600.0)))
}

/// Begins a view of the playfield in this colour. The bars beside it are black, so that its edge can be seen.
pub fn begin_playfield<'a>(canvas: &'a mut Canvas<'_>, color: Color) -> Painter<'a> {
    canvas.background(Color::BLACK);
    let mut painter = canvas.view(&camera());
    painter.draw(Shape::rect(painter.visible().grown(1.0)).color(color));
    painter
}

/// M turns the sound off and on.
pub fn handle_mute_key(cx: &mut Context) {
    if cx.input.pressed(Key::M) {
        cx.audio.set_volume(VOLUME - cx.audio.volume());
    }
}

pub fn draw_banner(painter: &mut Painter<'_>, title: &str, subtitle: impl Display) {
    painter.draw(Shape::rect(Rect::new(0.0, 112.0, 800.0, 96.0)).color(Color::BLACK.with_alpha(0.45)));
    painter.draw(Text::new(title).size(40.0).align(Align::Center).at(vec2(400.0, 120.0)).color(ACCENT));
    painter.draw(Text::new(subtitle).align(Align::Center).at(vec2(400.0, 176.0)));
}
