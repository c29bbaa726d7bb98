//! A panel that types out a sign's text.

use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::{Color, FrameId, Painter, Rect, Shape, Sprite, Text};

use crate::scenes::shared::palette::ACCENT;

const LETTERS_PER_SECOND: f32 = 60.0;
const PADDING: Vec2 = vec2(26.0, 20.0);
const WIDTH: f32 = 600.0;

pub struct Dialogue {
    pub text: String,
    pub age: Duration,
}

impl Dialogue {
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), age: Duration::ZERO }
    }

    /// The age at which all of the text shows.
    pub fn typing_time(&self) -> Duration {
        Duration::from_secs_f32(self.text.chars().count() as f32 / LETTERS_PER_SECOND)
    }

    /// Draws the panel in the half of the room that the reader is not in.
    pub fn draw(&self, painter: &mut Painter<'_>, panel: FrameId, reader: Vec2) {
        let text = Text::new(&self.text).size(18.0).wrap(WIDTH - 2.0 * PADDING.x).line_spacing(1.15);
        let middle = vec2(400.0, if reader.y > 340.0 { 270.0 } else { 460.0 });
        let area = Rect::around(middle, vec2(WIDTH, (text.measure().y + 2.0 * PADDING.y).round()));
        painter.draw(Sprite::new(panel).at(area.min).nine_slice(Rect::new(16.0, 16.0, 16.0, 16.0), area.size()));
        let letters = (self.age.as_secs_f32() * LETTERS_PER_SECOND).ceil() as usize;
        painter.draw(text.at(area.min + PADDING).color(Color::hex(0xfff0d8)).reveal(letters));
        if self.age >= self.typing_time() {
            let bob = 2.0 * (self.age.as_secs_f32() * 6.0).sin();
            painter.draw(Shape::circle(area.max - vec2(22.0, 20.0 + bob), 4.0).color(ACCENT));
        }
    }
}
