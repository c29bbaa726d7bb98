//! The time step, camera, volume, gamepad and banner of the games.

use std::fmt::Display;
use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::scene::{Button, Gamepad, Side};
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

/// Fills the playfield with `color` and returns its painter. The letterbox bars are black, to show the field's edge.
pub fn begin_playfield<'a>(canvas: &'a mut Canvas<'_>, color: Color) -> Painter<'a> {
    canvas.background(Color::BLACK);
    let mut painter = canvas.view(&camera());
    painter.draw(Shape::rect(painter.visible().grown(1.0)).color(color));
    painter
}

/// Where the left stick and the D-pad point, with a length of 1 at most.
pub fn steering(gamepad: &Gamepad) -> Vec2 {
    let axis = |less, more| f32::from(gamepad.held(more)) - f32::from(gamepad.held(less));
    let d_pad = vec2(axis(Button::Left, Button::Right), axis(Button::Up, Button::Down));
    (gamepad.stick(Side::Left) + d_pad).clamp_length_max(1.0)
}

/// Whether the player is using the gamepad.
pub fn is_touched(gamepad: &Gamepad) -> bool {
    steering(gamepad) != Vec2::ZERO || gamepad.pressed(Button::South) || gamepad.pressed(Button::Start)
}

/// M, or a gamepad's Select, turns the sound off and on.
pub fn handle_mute_key(cx: &mut Context) {
    if cx.input.pressed(Key::M) || cx.input.gamepad().pressed(Button::Select) {
        cx.audio.set_volume(VOLUME - cx.audio.volume());
    }
}

pub fn draw_banner(painter: &mut Painter<'_>, title: &str, subtitle: impl Display) {
    painter.draw(Shape::rect(Rect::new(0.0, 112.0, 800.0, 96.0)).color(Color::BLACK.with_alpha(0.45)));
    painter.draw(Text::new(title).size(40.0).align(Align::Center).at(vec2(400.0, 120.0)).color(ACCENT));
    painter.draw(Text::new(subtitle).align(Align::Center).at(vec2(400.0, 176.0)));
}
