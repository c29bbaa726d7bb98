//! Runs the inspector with a scripted clock and pointer.

use eframe::egui::{Context, Event, Modifiers, PointerButton, Pos2, RawInput, Rect, Vec2, ViewportId, vec2};
use kineograph::image::{Rgba, RgbaImage};
use kineograph::{Frame, Sheet};
use outside_eframe::Inspector;

use crate::offscreen::{FORMAT, Offscreen};

/// In points.
const WINDOW: Vec2 = vec2(600.0, 400.0);
const SPRITE_SIDE: u32 = 64;

pub struct Harness {
    pub inspector: Inspector,
    egui: Context,
    offscreen: Offscreen,
    scale: f32,
    time: f64,
}

impl Harness {
    /// Inspects a square that has each of these colours in turn, for the default 100 ms.
    pub fn new(scale: f32, colors: &[[u8; 4]]) -> Self {
        let square = |&rgba| Frame::new("square", RgbaImage::from_pixel(SPRITE_SIDE, SPRITE_SIDE, Rgba(rgba)));
        let inspector = Inspector::new(Sheet::new(colors.iter().map(square)).unwrap(), FORMAT).unwrap();
        let offscreen = Offscreen::new((WINDOW.x * scale) as u32, (WINDOW.y * scale) as u32);
        let mut harness = Self { inspector, egui: Context::default(), offscreen, scale, time: 0.0 };
        harness.after(0.0); // egui finds what is clicked in the previous frame's layout.
        harness
    }

    /// The picture after this many more seconds.
    pub fn after(&mut self, seconds: f64) -> RgbaImage {
        self.time += seconds;
        self.frame(Vec::new())
    }

    /// The picture after a click, which takes no time.
    pub fn click(&mut self, pos: Pos2) -> RgbaImage {
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        self.frame(vec![Event::PointerMoved(pos)]);
        self.frame(vec![Event::PointerButton { pos, button, pressed: true, modifiers }]);
        self.frame(vec![Event::PointerButton { pos, button, pressed: false, modifiers }])
    }

    fn frame(&mut self, events: Vec<Event>) -> RgbaImage {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, WINDOW));
        let mut input = RawInput { screen_rect, time: Some(self.time), events, ..Default::default() };
        input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point = Some(self.scale);
        let output = self.egui.run_ui(input, |ui| self.inspector.show(ui).unwrap());
        self.offscreen.draw(&self.egui, output)
    }
}
