//! The side panel.

use eframe::egui::{Slider, Ui};

/// What the user has chosen.
#[derive(Clone, Copy, Debug)]
pub struct Controls {
    pub playing: bool,
    pub speed: f64,
    pub zoom: f32,
    /// In sRGB.
    pub tint: [u8; 3],
}

impl Default for Controls {
    fn default() -> Self {
        Self { playing: true, speed: 1.0, zoom: 1.0, tint: [255; 3] }
    }
}

impl Controls {
    pub(crate) fn show(&mut self, ui: &mut Ui) {
        if ui.button(if self.playing { "Pause" } else { "Play" }).clicked() {
            self.playing = !self.playing;
        }
        ui.label("Speed");
        ui.add(Slider::new(&mut self.speed, -4.0..=4.0));
        ui.label("Zoom");
        ui.add(Slider::new(&mut self.zoom, 0.25..=8.0).logarithmic(true));
        ui.label("Tint");
        ui.color_edit_button_srgb(&mut self.tint);
    }
}
