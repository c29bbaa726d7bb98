//! Wraps a demo, to add the status panel and the frame-pacing keys.

use std::fmt::{self, Display};
use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::scene::Status;
use kineograph::timing::Pacing;
use kineograph::{Camera, Canvas, Color, Context, Gpu, Key, Painter, Rect, Result, Scene, Shape, Stepping, Text};

use crate::scenes::shared::Demo;
use crate::text::{frame_rate, pacing};

/// At this size each glyph of the built-in font advances by exactly `CHAR_WIDTH`, so glyphs are evenly spaced.
pub const TEXT_SIZE: f32 = 13.288;
pub const CHAR_WIDTH: f32 = 8.0;
/// Between a panel's edge and its contents.
pub const PADDING: Vec2 = vec2(8.0, 5.0);
pub const PANEL: Color = Color::hex(0x10151c);
/// Between a panel and the edge of the window.
const MARGIN: f32 = 8.0;
/// The C key steps down through these, and then back to no cap.
const FPS_CAPS: [f64; 5] = [120.0, 60.0, 30.0, 10.0, 2.0];
const LAGS_MS: [u64; 8] = [0, 10, 25, 50, 100, 200, 400, 800];
const KEYS: &str = "V vsync  C cap  L/K more/less lag  O overlay  F11 full screen  F9 lose the device  Esc quit";

/// Applies V, C, L or K. Returns whether the key is one of those.
pub fn apply_pacing_key(key: Key, pacing: &mut Pacing) -> bool {
    let mut lags = LAGS_MS.into_iter().map(Duration::from_millis);
    let is_lower = |cap: &f64| pacing.fps_cap == 0.0 || *cap < pacing.fps_cap;
    match key {
        Key::V => pacing.vsync = !pacing.vsync,
        Key::C => pacing.fps_cap = FPS_CAPS.into_iter().find(is_lower).unwrap_or(0.0),
        Key::L => pacing.lag = lags.find(|&lag| lag > pacing.lag).unwrap_or(pacing.lag),
        Key::K => pacing.lag = lags.rfind(|&lag| lag < pacing.lag).unwrap_or_default(),
        _ => return false,
    }
    true
}

/// Called after each frame is shown, with the animation's frame index.
type Observer = Box<dyn FnMut(&Context, usize) -> Result<()>>;

pub struct Overlay {
    demo: Box<dyn Demo>,
    visible: bool,
    shows_help: bool,
    observer: Observer,
}

impl Overlay {
    pub fn new(
        demo: Box<dyn Demo>,
        visible: bool,
        observer: impl FnMut(&Context, usize) -> Result<()> + 'static,
    ) -> Self {
        Self { demo, visible, shows_help: true, observer: Box::new(observer) }
    }

    /// For a web page, which lists the keys itself.
    #[cfg(target_arch = "wasm32")]
    pub fn without_help(self) -> Self {
        Self { shows_help: false, ..self }
    }

    fn handle_key(&mut self, key: Key, cx: &mut Context) {
        match key {
            _ if apply_pacing_key(key, &mut cx.pacing) => {}
            Key::O => self.visible = !self.visible,
            Key::F11 => cx.fullscreen = !cx.fullscreen,
            Key::F9 => {
                if let Some(gpu) = cx.gpu() {
                    lose_device(gpu);
                }
            }
            Key::Escape => cx.quit(),
            _ => {}
        }
    }

    fn write_status(&self, status: &Status, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}  frame {:2}", frame_rate(status), self.demo.frame())?;
        if let Some(skipped) = self.demo.skipped() {
            write!(out, "  skipped {skipped}")?;
        }
        write!(out, "\n{}", pacing(status))
    }
}

/// Simulates a driver reset: the device becomes invalid, and its loss is reported in the middle of a frame.
fn lose_device(gpu: &Gpu) {
    gpu.device.destroy();
    // Waiting makes wgpu report the loss. The error that `wait` returns is that same loss.
    let _ = gpu.wait();
}

impl Scene for Overlay {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        for index in 0..cx.input.presses().len() {
            self.handle_key(cx.input.presses()[index], cx);
        }
        self.demo.update(cx)
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        self.demo.draw(canvas);
        if !self.visible {
            return;
        }
        let status = canvas.status();
        let screen = canvas.screen().rect();
        let mut painter = canvas.view(&Camera::default());
        draw_panel(&mut painter, screen, Vec2::ZERO, fmt::from_fn(|out| self.write_status(status, out)));
        if !self.shows_help {
            return;
        }
        let columns = ((screen.size().x - 2.0 * (MARGIN + PADDING.x)) / CHAR_WIDTH) as usize;
        let help = fmt::from_fn(|out| {
            for line in [self.demo.caption(), self.demo.keys(), KEYS].into_iter().filter(|line| !line.is_empty()) {
                write_wrapped(out, line, columns)?;
            }
            write!(out, "{}", status.adapter)
        });
        draw_panel(&mut painter, screen, Vec2::Y, help);
    }

    fn stepping(&self) -> Stepping {
        self.demo.stepping()
    }

    fn release_device(&mut self) {
        self.demo.release_device();
    }

    fn shown(&mut self, cx: &Context) -> Result<()> {
        (self.observer)(cx, self.demo.frame())?;
        self.demo.shown(cx)
    }
}

/// Writes items that are separated by two spaces, wrapping lines between items.
fn write_wrapped(out: &mut fmt::Formatter<'_>, items: &str, columns: usize) -> fmt::Result {
    let mut used = 0;
    for item in items.split("  ") {
        let (gap, after) = match used {
            0 => ("", item.len()),
            _ if used + 2 + item.len() > columns => ("\n", item.len()),
            _ => ("  ", used + 2 + item.len()),
        };
        used = after;
        write!(out, "{gap}{item}")?;
    }
    writeln!(out)
}

/// Draws text on a dark panel in a corner of the screen: (0, 0) is the top left, and (1, 1) the bottom right.
fn draw_panel(painter: &mut Painter<'_>, screen: Rect, corner: Vec2, content: impl Display) {
    let text = Text::new(content).size(TEXT_SIZE);
    let size = (text.measure() + 2.0 * PADDING).round();
    let available = screen.grown(-MARGIN);
    let area = Rect::at((available.min + (available.size() - size) * corner).round(), size);
    painter.draw(Shape::rect(area).color(PANEL.with_alpha(0.8)));
    painter.draw(text.at(area.min + PADDING));
}
