//! The window's device, and the texture that takes the stage from our renderer to egui.

use std::sync::Arc;

use eframe::egui::{self, mutex::RwLock};
use eframe::egui_wgpu::{RenderState, Renderer};
use kineograph::glam::UVec2;
use kineograph::wgpu;

use crate::export::Studio;

pub struct Graphics {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub renderer: Arc<RwLock<Renderer>>,
    stage: Option<(wgpu::Texture, egui::TextureId)>,
}

/// What to ask of an adapter. egui's own request leaves out large textures, and asks for more than old cards have.
pub fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
    let limits = wgpu::Limits::downlevel_defaults().or_worse_values_from(&adapter.limits());
    wgpu::DeviceDescriptor {
        required_limits: limits.using_resolution(adapter.limits()),
        memory_hints: wgpu::MemoryHints::MemoryUsage,
        ..Default::default()
    }
}

impl Graphics {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, renderer: &Arc<RwLock<Renderer>>) -> Self {
        Self { device: device.clone(), queue: queue.clone(), renderer: Arc::clone(renderer), stage: None }
    }

    pub fn of_window(state: &RenderState) -> Self {
        Self::new(&state.device, &state.queue, &state.renderer)
    }

    /// A texture of this size, and the name by which egui draws it.
    pub(super) fn stage_texture(&mut self, size: UVec2) -> (wgpu::Texture, egui::TextureId) {
        let mut renderer = self.renderer.write();
        if let Some((_, id)) = self.stage.take_if(|(texture, _)| UVec2::new(texture.width(), texture.height()) != size)
        {
            renderer.free_texture(&id);
        }
        let create = || {
            let texture = Studio::target(&self.device, size);
            let view = texture.create_view(&Default::default());
            (texture, renderer.register_native_texture(&self.device, &view, wgpu::FilterMode::Nearest))
        };
        self.stage.get_or_insert_with(create).clone()
    }
}
