//! What the tests that run on every version of wgpu need of 30. Twin: `../version.rs`.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

pub use kineograph::wgpu_30::{Embedded, PassFormat, Renderer, View, wgpu};

pub const MAJOR: u32 = 30;

pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

/// Each version of wgpu closes the process's EGL display with its own last instance, even if the other is using it.
/// So one instance of each is opened before any other of this version, and kept.
static SHARED: LazyLock<Mutex<Gpu>> = LazyLock::new(|| {
    drop(crate::support::gpu());
    Mutex::new(open(wgpu::Limits::default()))
});

/// The software adapter, which tests take turns on.
pub fn gpu() -> MutexGuard<'static, Gpu> {
    SHARED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A device that shares nothing with another. Like a host's, it panics on any error that is not caught.
pub fn open_gpu(required_limits: wgpu::Limits) -> Gpu {
    LazyLock::force(&SHARED);
    open(required_limits)
}

fn open(required_limits: wgpu::Limits) -> Gpu {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    // Metal has no software adapter.
    let force_fallback_adapter = !cfg!(target_os = "macos");
    let options = wgpu::RequestAdapterOptions { force_fallback_adapter, ..Default::default() };
    let adapter = pollster::block_on(instance.request_adapter(&options)).unwrap();
    let required_limits = required_limits.or_worse_values_from(&adapter.limits());
    let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    Gpu { adapter, device, queue }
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
    })
}
