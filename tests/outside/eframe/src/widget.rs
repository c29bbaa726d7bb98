//! An egui widget that shows a scene and passes clicks on to it.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use eframe::egui::emath::GuiRounding;
use eframe::egui::{PaintCallbackInfo, Sense, Ui};
use eframe::egui_wgpu::{Callback, CallbackResources, CallbackTrait, ScreenDescriptor};
use kineograph::PassFormat;
use kineograph::glam::vec2;
use kineograph::scene::Embedded;
use kineograph::{Error, Key, Result, Scene, Screen};

pub struct SceneWidget<S> {
    shared: Shared<S>,
    last_time: Option<f64>,
}

impl<S: Scene + Send + 'static> SceneWidget<S> {
    pub fn new(embedded: Embedded<S>, format: PassFormat) -> Self {
        Self { shared: Shared(Arc::new(Mutex::new(State { embedded, format, error: None }))), last_time: None }
    }

    pub fn with_scene<T>(&mut self, change: impl FnOnce(&mut S) -> T) -> T {
        change(self.shared.lock().embedded.scene_mut())
    }

    /// Fills the rest of `ui`. An error in drawing is returned by the next call.
    pub fn show(&mut self, ui: &mut Ui) -> Result<()> {
        // On whole pixels, so that the scene's texture is not resampled.
        let scale = ui.pixels_per_point();
        let rect = ui.available_rect_before_wrap().round_to_pixels(scale);
        let response = ui.allocate_rect(rect, Sense::click());
        let pixels = (rect.size() * scale).round();

        let now = ui.input(|input| input.time);
        let elapsed = now - self.last_time.replace(now).unwrap_or(now);

        let mut state = self.shared.lock();
        let embedded = &mut state.embedded;
        embedded.resize(Screen::new(pixels.x as u32, pixels.y as u32).with_scale_factor(scale));
        let pointer = response.interact_pointer_pos().or(response.hover_pos());
        embedded.input_mut().move_pointer(pointer.map(|at| vec2(at.x - rect.min.x, at.y - rect.min.y)));
        if response.clicked() {
            embedded.input_mut().tap(Key::MouseLeft);
        }
        embedded.advance(Duration::from_secs_f64(elapsed))?;
        if !embedded.is_resting() {
            ui.ctx().request_repaint();
        }
        ui.painter().add(Callback::new_paint_callback(rect, Shared(Arc::clone(&self.shared.0))));
        state.error.take().map_or(Ok(()), Err)
    }
}

struct State<S> {
    embedded: Embedded<S>,
    format: PassFormat,
    error: Option<Error>,
}

/// A paint callback must be `Sync`, which `Embedded` is not.
struct Shared<S>(Arc<Mutex<State<S>>>);

impl<S> Shared<S> {
    fn lock(&self) -> MutexGuard<'_, State<S>> {
        self.0.lock().expect("the scene has not panicked")
    }
}

impl<S: Scene + Send> CallbackTrait for Shared<S> {
    fn prepare(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        _: &ScreenDescriptor,
        _: &mut wgpu::CommandEncoder,
        _: &mut CallbackResources,
    ) -> Vec<wgpu::CommandBuffer> {
        let state = &mut *self.lock();
        state.error = state.embedded.prepare(device, queue, state.format).err();
        Vec::new()
    }

    fn paint(&self, _: PaintCallbackInfo, pass: &mut wgpu::RenderPass<'static>, _: &CallbackResources) {
        self.lock().embedded.render(pass);
    }
}
