//! The surface's texture for one frame, from when it is acquired until it is presented.

use std::panic::{self, AssertUnwindSafe};

use crate::gpu::Gpu;

pub(super) struct FrameTexture {
    /// `None` once it has been presented.
    texture: Option<wgpu::SurfaceTexture>,
    gpu: Gpu,
}

impl FrameTexture {
    pub fn new(texture: wgpu::SurfaceTexture, gpu: &Gpu) -> Self {
        Self { texture: Some(texture), gpu: gpu.clone() }
    }

    pub fn view(&self) -> wgpu::TextureView {
        let frame = self.texture.as_ref().expect("presenting consumes the frame");
        frame.texture.create_view(&Default::default())
    }

    pub fn present(mut self) {
        if let Some(texture) = self.texture.take() {
            self.gpu.queue.present(texture);
        }
    }
}

impl Drop for FrameTexture {
    /// wgpu 30 cannot discard the texture of a lost device, and on Vulkan it then panics when the surface is dropped.
    /// It does release a texture that is dropped during unwinding, so this unwinds briefly. That prints nothing.
    fn drop(&mut self) {
        if cfg!(panic = "unwind") && self.texture.is_some() && self.gpu.check().is_err() && !std::thread::panicking() {
            let texture = self.texture.take();
            let _ = panic::catch_unwind(AssertUnwindSafe(move || {
                let _dropped_while_unwinding = texture;
                panic::resume_unwind(Box::new(()));
            }));
        }
    }
}
