//! Typed text and a window's settings, and winit itself for the rest: `cargo run --example winit_events`.

use std::sync::Arc;

use kineograph::glam::{uvec2, vec2};
use kineograph::image::RgbaImage;
use kineograph::scene::Cursor;
use kineograph::window::winit::event::WindowEvent;
use kineograph::{Align, Camera, Canvas, Context, Key, Options, Rect, Result, Scene, Text};

const BACKSPACE: char = '\u{8}';

#[derive(Default)]
struct Typewriter {
    line: String,
    composition: String,
    is_asking: bool,
    moves: u32,
}

impl Typewriter {
    fn new(cx: &mut Context) -> Result<Self> {
        let settings = &mut cx.window_settings;
        settings.icon = Some(Arc::new(RgbaImage::from_pixel(32, 32, [240, 112, 40, 255].into())));
        settings.cursor = Cursor::Text;
        settings.min_size = Some(uvec2(480, 240));
        Ok(Self::default())
    }
}

impl Scene for Typewriter {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        for letter in cx.input.text().chars() {
            if letter == BACKSPACE {
                self.line.pop();
            } else {
                self.line.push(letter);
            }
        }
        cx.input.composition().clone_into(&mut self.composition);
        cx.title = format!("kineograph: {}", self.line);
        cx.window_settings.text_area = Some(Rect::at(cx.screen().rect().center(), vec2(1.0, 56.0)));

        // With something typed, the first request to close is refused.
        self.is_asking = cx.input.close_requested() || (self.is_asking && cx.input.text().is_empty());
        cx.window_settings.confirms_close = !self.line.is_empty() && !self.is_asking;
        if cx.input.pressed(Key::Enter) {
            cx.resize(640, 320);
        }

        let events = cx.input.window_events().iter();
        self.moves += events.filter(|event| matches!(event, WindowEvent::Moved(_))).count() as u32;
        cx.rest();
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas) {
        let screen = canvas.screen().rect();
        let Self { line, composition, moves, .. } = self;
        let prompt = if self.is_asking { "Close again to quit." } else { "Type something." };
        let mut painter = canvas.view(&Camera::default());
        let text = format_args!("{prompt}\n{line}{composition}_");
        painter.draw(Text::new(text).size(40.0).wrap(screen.size().x).align(Align::Center).at(screen.center()));
        painter
            .draw(Text::new(format_args!("Enter resizes the window. It has moved {moves} times.")).at(vec2(8.0, 8.0)));
    }
}

fn main() -> Result<()> {
    kineograph::window::run(Options::default(), Typewriter::new)
}
