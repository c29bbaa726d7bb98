//! The adapter, the frame time, and the controls that slow the window on purpose.

use std::time::Duration;

use eframe::egui;

use super::theme;
use super::widgets::{Number, note, row};
use crate::viewer::Viewer;

impl Viewer {
    pub(super) fn diagnostics(&mut self, interface: &egui::Context) {
        let window = egui::Window::new("Diagnostics")
            .resizable(false)
            .collapsible(false)
            .default_pos([220.0, 90.0])
            .default_width(280.0);
        window
            .frame(theme::panel().fill(theme::PANEL).stroke((1.0, theme::HOVERED)).corner_radius(6))
            .open(&mut self.panels.shows_diagnostics)
            .show(interface, |ui| {
                note(ui, &self.stage.context().status().adapter);
                note(
                    ui,
                    &format!(
                        "The window's last frame took {:.1} ms.",
                        interface.input(|input| input.unstable_dt) * 1000.0
                    ),
                );
                if self.host.is_page() {
                    return;
                }
                let pacing = &mut self.pacing;
                ui.checkbox(&mut pacing.vsync, "Vsync  (V)");
                row(ui, "Cap  (C)", |ui| {
                    pacing.fps_cap = Number::new("Cap", pacing.fps_cap, 0.0..=1000.0)
                        .step(10.0)
                        .unit(" fps")
                        .show(ui)
                        .unwrap_or(pacing.fps_cap);
                });
                row(ui, "Lag  (L, K)", |ui| {
                    let lag = Number::new("Lag", pacing.lag.as_millis() as f64, 0.0..=1000.0)
                        .step(10.0)
                        .unit(" ms")
                        .whole(ui);
                    pacing.lag = lag.map_or(pacing.lag, |lag| Duration::from_millis(lag.into()));
                });
                note(ui, "These slow the window, and never the animation: frames are skipped instead.");
            });
    }
}
