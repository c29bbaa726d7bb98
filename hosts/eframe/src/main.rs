//! A kineograph scene in an eframe window, on egui's own device, with an egui slider that sets how many sprites fly.
//!
//! `cargo run --release --manifest-path hosts/eframe/Cargo.toml --example host-eframe`

mod flock;
mod vignette;
mod widget;

use eframe::egui;
use kineograph::Options;

use crate::flock::Flock;
use crate::widget::SceneWidget;

struct App {
    flock: SceneWidget<Flock>,
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        egui::Panel::top("controls").show(ui, |ui| {
            let mut embedded = self.flock.lock();
            ui.spacing_mut().slider_width = 400.0;
            ui.add(egui::Slider::new(&mut embedded.scene_mut().birds, 0..=200).text("birds"));
            let status = embedded.context().status();
            ui.label(format!(
                "{} sprites in {} draw calls, {}",
                status.stats.sprites, status.stats.draws, status.adapter
            ));
        });
        egui::CentralPanel::default().show(ui, |ui| self.flock.show(ui));
    }
}

fn main() -> eframe::Result {
    let viewport = egui::ViewportBuilder::default().with_inner_size([800.0, 600.0]);
    eframe::run_native(
        "kineograph in eframe",
        eframe::NativeOptions { viewport, ..Default::default() },
        Box::new(|eframe| Ok(Box::new(App { flock: SceneWidget::new(eframe, Options::default(), Flock::new)? }))),
    )
}
