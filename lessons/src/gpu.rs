//! The device, and what a lesson does with it.

use std::time::Duration;

use glam::Vec2;

use crate::Result;

pub struct Gpu {
    /// Creates buffers, textures and pipelines.
    pub device: wgpu::Device,
    /// Takes uploads and recorded commands to the GPU.
    pub queue: wgpu::Queue,
    /// The pixel format of the target. A pipeline has to know it.
    pub format: wgpu::TextureFormat,
}

impl Gpu {
    pub async fn new(adapter: &wgpu::Adapter, format: wgpu::TextureFormat) -> Result<Self> {
        // Ask for no more than the weakest devices have, except that textures may be as large as this one allows.
        let required_limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = adapter.request_device(&descriptor).await?;
        Ok(Self { device, queue, format })
    }

    /// Runs `compile`, and panics with the line and the cause if the shader is wrong. wgpu's own panic has neither.
    pub fn explain_errors(&self, compile: impl FnOnce() -> wgpu::ShaderModule) -> wgpu::ShaderModule {
        // A browser cannot block, and has a console that shows them.
        if cfg!(target_arch = "wasm32") {
            return compile();
        }
        // Until it is popped, a scope catches errors that would otherwise panic.
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let shader = compile();
        if let Some(error) = pollster::block_on(scope.pop()) {
            let messages = pollster::block_on(shader.get_compilation_info()).messages;
            panic!("{error}{}", String::from_iter(messages.into_iter().map(|each| each.message)));
        }
        shader
    }
}

/// The texture that a frame is drawn into.
pub struct Target {
    pub view: wgpu::TextureView,
    /// In pixels.
    pub size: Vec2,
}

pub trait Lesson {
    /// Draws one frame. `time` is counted from the start.
    fn draw(&mut self, gpu: &Gpu, target: &Target, time: Duration);

    /// The earliest time for the next frame. Lesson 5 uses it.
    fn next_frame_at(&self) -> Duration {
        Duration::ZERO
    }

    /// A new title for the window, if there is one. Lesson 5 uses it.
    fn take_title(&mut self) -> Option<String> {
        None
    }
}
