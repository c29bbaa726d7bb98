//! What the tests that run on every version of wgpu need of 31. Twin: `wgpu_30/version.rs`.

pub use kineograph::scene::Embedded;
pub use kineograph::{Gpu, PassFormat, Renderer, View, wgpu};

pub use crate::support::gpu;

pub const MAJOR: u32 = 31;

/// A device that shares nothing with another. Like a host's, it panics on any error that is not caught.
pub fn open_gpu(required_limits: wgpu::Limits) -> Gpu {
    // An adapter of its own, since on GL two devices of one adapter would share a context.
    let mut gpu = Gpu::new(crate::support::in_software()).unwrap();
    let required_limits = required_limits.or_worse_values_from(&gpu.adapter.limits());
    let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    (gpu.device, gpu.queue) = pollster::block_on(gpu.adapter.request_device(&descriptor)).unwrap();
    gpu
}

pub fn create_texture(
    device: &wgpu::Device,
    size: wgpu::Extent3d,
    format: wgpu::TextureFormat,
    sample_count: u32,
    usage: wgpu::TextureUsages,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}
