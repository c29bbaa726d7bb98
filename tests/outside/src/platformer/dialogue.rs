//! A panel of wrapped text that appears letter by letter.

use std::time::Duration;

use kineograph::{Color, Painter, Rect, Shape, Text};

const PANEL: Rect = Rect::new(40.0, 8.0, 240.0, 60.0);
const PADDING: f32 = 6.0;
const LETTER_TIME: Duration = Duration::from_millis(40);

pub struct Dialogue {
    line: String,
    age: Duration,
}

impl Dialogue {
    pub fn new(line: &str) -> Self {
        Self { line: line.to_owned(), age: Duration::ZERO }
    }

    pub fn advance(&mut self, dt: Duration) {
        self.age += dt;
    }

    pub fn complete(&mut self) {
        self.age = self.length();
    }

    pub fn is_complete(&self) -> bool {
        self.age >= self.length()
    }

    fn length(&self) -> Duration {
        LETTER_TIME * self.line.chars().count() as u32
    }

    pub fn draw(&self, painter: &mut Painter) {
        let inside = PANEL.grown(-PADDING);
        let letters = (self.age.as_millis() / LETTER_TIME.as_millis()) as usize;
        painter.draw(Shape::rect(PANEL).rounded(3.0).color(Color::BLACK));
        painter.draw(Text::new(&self.line).size(10.0).at(inside.min).wrap(inside.size().x).reveal(letters));
    }
}
