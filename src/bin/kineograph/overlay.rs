//! What every demo shares: the status panel, the pacing keys and the trace.

use std::fmt::{self, Display};
use std::time::Duration;

use kineograph::glam::{Vec2, vec2};
use kineograph::wgpu::PresentMode;
use kineograph::{Camera, Canvas, Color, Context, Key, Painter, Rect, Result, Scene, Shape, Status, Stepping, Text};

use crate::demos::Demo;
use crate::flags::Flags;
use crate::trace::Trace;

/// The caps that the key goes through, downwards and then back to none.
const CAPS: [f64; 5] = [120.0, 60.0, 30.0, 10.0, 2.0];
const LAGS_MS: [u64; 8] = [0, 10, 25, 50, 100, 200, 400, 800];
const KEYS: &str = "V vsync  C cap  L/K more/less lag  O overlay  F11 full screen  F9 lose the device  Esc quit";

/// Letters of the built-in font are 8 pixels apart at this size, so they are evenly spaced.
pub const TEXT_SIZE: f32 = 13.288;
pub const MARGIN: f32 = 8.0;
pub const PADDING: Vec2 = vec2(8.0, 5.0);
pub const PANEL: Color = Color::hex(0x10151c).with_alpha(0.8);

pub struct Overlaid {
    demo: Box<dyn Demo>,
    visible: bool,
    lists_keys: bool,
    trace: Option<Trace>,
}

impl Overlaid {
    pub fn new(demo: Box<dyn Demo>, flags: &Flags) -> Result<Self> {
        Ok(Self {
            demo,
            visible: !flags.no_overlay,
            lists_keys: true,
            trace: flags.trace.as_deref().map(Trace::create).transpose()?,
        })
    }

    /// For a scene that has its own help.
    pub fn without_keys(self) -> Self {
        Self { lists_keys: false, ..self }
    }

    fn answer(&mut self, key: Key, cx: &mut Context) {
        let pacing = &mut cx.pacing;
        let mut lags = LAGS_MS.into_iter().map(Duration::from_millis);
        match key {
            Key::V => pacing.vsync = !pacing.vsync,
            Key::C => {
                pacing.fps_cap =
                    CAPS.into_iter().find(|&cap| pacing.fps_cap == 0.0 || cap < pacing.fps_cap).unwrap_or(0.0)
            }
            Key::L => pacing.lag = lags.find(|&lag| lag > pacing.lag).unwrap_or(pacing.lag),
            Key::K => pacing.lag = lags.rfind(|&lag| lag < pacing.lag).unwrap_or_default(),
            Key::O => self.visible = !self.visible,
            Key::F11 => cx.fullscreen = !cx.fullscreen,
            Key::F9 => cx.gpu().into_iter().for_each(|gpu| gpu.device.destroy()),
            Key::Escape => cx.quit(),
            _ => {}
        }
    }

    fn describe(&self, status: &Status, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match status.fps {
            Some(fps) => write!(out, "{fps:.1} fps")?,
            None => write!(out, "-- fps")?,
        }
        write!(out, "  frame {:2}", self.demo.frame())?;
        if let Some(skipped) = self.demo.skipped() {
            write!(out, "  skipped {skipped}")?;
        }
        match (status.present_mode, status.pacing.vsync) {
            (None, _) => write!(out, "\nno window")?,
            (Some(PresentMode::Fifo), false) => write!(out, "\nFifo (cannot turn vsync off)")?,
            (Some(mode), vsync) => write!(out, "\n{mode:?} (vsync {})", if vsync { "on" } else { "off" })?,
        }
        match status.pacing.fps_cap {
            0.0 => write!(out, "  no cap")?,
            cap => write!(out, "  cap {cap}")?,
        }
        write!(out, "  lag {} ms", status.pacing.lag.as_micros() as f64 / 1000.0)
    }
}

impl Scene for Overlaid {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        for index in 0..cx.input.presses().len() {
            self.answer(cx.input.presses()[index], cx);
        }
        self.demo.update(cx)
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        self.demo.draw(canvas);
        if !self.visible {
            return;
        }
        let (status, screen) = (canvas.status(), canvas.screen().rect());
        let mut painter = canvas.view(&Camera::default());
        panel(&mut painter, screen, Vec2::ZERO, fmt::from_fn(|out| self.describe(status, out)));
        if !self.lists_keys {
            return;
        }
        let columns = ((screen.size().x - 2.0 * (MARGIN + PADDING.x)) / 8.0) as usize;
        let help = fmt::from_fn(|out| {
            for line in [self.demo.keys(), KEYS].into_iter().filter(|line| !line.is_empty()) {
                write_wrapped(out, line, columns)?;
            }
            write!(out, "{}", status.adapter)
        });
        panel(&mut painter, screen, Vec2::Y, help);
    }

    fn stepping(&self) -> Stepping {
        self.demo.stepping()
    }

    fn shown(&mut self, cx: &Context) -> Result<()> {
        if let Some(trace) = &mut self.trace {
            trace.row(cx, self.demo.frame())?;
        }
        self.demo.shown(cx)
    }
}

/// Writes items that are set apart by two spaces, on as many lines as it takes.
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

/// Text on a dark panel, in the corner of the screen that `corner` picks with 0s and 1s.
fn panel(painter: &mut Painter<'_>, screen: Rect, corner: Vec2, content: impl Display) {
    let text = Text::new(content).size(TEXT_SIZE);
    let size = (text.measure() + 2.0 * PADDING).round();
    let room = screen.grown(-MARGIN);
    let area = Rect::at((room.min + (room.size() - size) * corner).round(), size);
    painter.draw(Shape::rect(area).color(PANEL));
    painter.draw(text.at(area.min + PADDING));
}
