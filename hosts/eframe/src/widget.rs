//! Any scene as an egui widget. This is the file to copy.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use eframe::{egui, egui_wgpu};
use kineograph::glam::vec2;
use kineograph::scene::Embedded;
use kineograph::{Context, Error, Key, Options, PassFormat, Result, Scene, Screen};

pub struct SceneWidget<S> {
    /// Shared with the paint callback, which egui runs after the UI is built.
    embedded: Arc<Mutex<Embedded<S>>>,
    egui: egui_wgpu::RenderState,
    time: Option<f64>,
}

impl<S: Scene + Send + 'static> SceneWidget<S> {
    pub fn new(
        eframe: &eframe::CreationContext,
        options: Options,
        build: impl FnOnce(&mut Context) -> Result<S>,
    ) -> Result<Self> {
        let egui = eframe.wgpu_render_state.clone().ok_or(Error::invalid("eframe is not drawing with wgpu"))?;
        Ok(Self { embedded: Arc::new(Mutex::new(Embedded::new(options, build)?)), egui, time: None })
    }

    pub fn lock(&self) -> MutexGuard<'_, Embedded<S>> {
        self.embedded.lock().unwrap()
    }

    /// Fills the rest of `ui` with the scene, or with its error.
    pub fn show(&mut self, ui: &mut egui::Ui) {
        let response = ui.allocate_response(ui.available_size(), egui::Sense::drag());
        if let Err(error) = self.prepare(ui, &response) {
            ui.put(response.rect, egui::Label::new(error.to_string()));
            return;
        }
        ui.painter().add(egui_wgpu::Callback::new_paint_callback(response.rect, Paint(Arc::clone(&self.embedded))));
        if !self.lock().is_resting() {
            ui.ctx().request_repaint();
        }
    }

    fn prepare(&mut self, ui: &egui::Ui, response: &egui::Response) -> Result<()> {
        let now = ui.input(|input| input.time);
        let elapsed = Duration::try_from_secs_f64(now - self.time.replace(now).unwrap_or(now)).unwrap_or_default();
        let mut embedded = self.lock();

        // Rounded as egui rounds the callback's viewport, so that each pixel of the scene lands on one of the window.
        let scale = ui.pixels_per_point();
        let size = (response.rect.max * scale).round() - (response.rect.min * scale).round();
        embedded.resize(Screen::new(size.x as u32, size.y as u32).with_scale_factor(scale));

        let input = embedded.input_mut();
        let pointer = response.interact_pointer_pos().or(response.hover_pos()).map(|at| at - response.rect.min);
        input.move_pointer(pointer.map(|at| vec2(at.x, at.y)));
        if response.is_pointer_button_down_on() {
            input.press(Key::MouseLeft)
        } else {
            input.release(Key::MouseLeft)
        }

        embedded.advance(elapsed)?;
        // Add `samples` and `depth` if `NativeOptions` asks for multisampling or a depth buffer.
        embedded.prepare(&self.egui.device, &self.egui.queue, PassFormat::new(self.egui.target_format))
    }
}

struct Paint<S>(Arc<Mutex<Embedded<S>>>);

impl<S: Scene + Send> egui_wgpu::CallbackTrait for Paint<S> {
    fn paint(
        &self,
        _: egui::PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        _: &egui_wgpu::CallbackResources,
    ) {
        self.0.lock().unwrap().render(pass);
    }
}
