//! The program's layout.

use eframe::egui::{CentralPanel, Panel, Ui};
use kineograph::PassFormat;
use kineograph::scene::Embedded;
use kineograph::{Options, Result, Sheet};

use crate::Controls;
use crate::preview::Preview;
use crate::widget::SceneWidget;

const SIDE_PANEL_WIDTH: f32 = 200.0;

/// Plays a sheet's frames over a tile map. A click adds a small copy.
pub struct Inspector {
    pub controls: Controls,
    preview: SceneWidget<Preview>,
}

impl Inspector {
    /// `format` is that of the texture that egui draws into.
    pub fn new(sheet: Sheet, format: wgpu::TextureFormat) -> Result<Self> {
        let embedded = Embedded::new(Options::default(), |cx| Preview::new(cx, sheet))?;
        Ok(Self { controls: Controls::default(), preview: SceneWidget::new(embedded, PassFormat::new(format)) })
    }

    pub fn show(&mut self, ui: &mut Ui) -> Result<()> {
        Panel::left("controls").exact_size(SIDE_PANEL_WIDTH).resizable(false).show(ui, |ui| self.controls.show(ui));
        self.preview.with_scene(|scene| scene.controls = self.controls);
        CentralPanel::default().show(ui, |ui| self.preview.show(ui)).inner
    }
}

impl eframe::App for Inspector {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if let Err(error) = self.show(ui) {
            ui.ctx().debug_painter().error(ui.max_rect().center(), error);
        }
    }
}
