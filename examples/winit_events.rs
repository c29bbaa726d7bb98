//! A scene that uses winit itself, for typed text and a cursor: `cargo run --example winit_events`.

use kineograph::window::winit::event::WindowEvent;
use kineograph::window::winit::window::CursorIcon;
use kineograph::{Align, Camera, Canvas, Context, Options, Result, Scene, Text};

#[derive(Default)]
struct Typewriter {
    line: String,
    has_set_cursor: bool,
}

impl Scene for Typewriter {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        for event in cx.input.window_events() {
            if let WindowEvent::KeyboardInput { event, .. } = event
                && event.state.is_pressed()
            {
                match event.text.as_deref() {
                    Some("\u{8}") => drop(self.line.pop()),
                    text => self.line.extend(text.unwrap_or_default().chars().filter(|letter| !letter.is_control())),
                }
            }
        }
        // There is no window in a capture or a test.
        if let Some(window) = cx.window() {
            if !std::mem::replace(&mut self.has_set_cursor, true) {
                window.set_cursor(CursorIcon::Text);
            }
            cx.title = format!("kineograph: {}", self.line);
        }
        cx.rest();
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas) {
        let middle = canvas.screen().rect().center();
        let text = format_args!("Type something.\n{}_", self.line);
        canvas.view(&Camera::default()).draw(Text::new(text).size(48.0).align(Align::Center).at(middle));
    }
}

fn main() -> Result<()> {
    kineograph::window::run(Options::default(), |_| Ok(Typewriter::default()))
}
