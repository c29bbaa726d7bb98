//! The device that a frame is drawn on, whether it is ours or a host's.

use crate::gpu::device::Gpu;

#[derive(Clone, Copy)]
pub(crate) struct DeviceRef<'a> {
    pub device: &'a wgpu::Device,
    pub queue: &'a wgpu::Queue,
    /// `None` for a host's device, which is not ours to wait for.
    pub own: Option<&'a Gpu>,
}

impl<'a> DeviceRef<'a> {
    pub fn of_own(gpu: &'a Gpu) -> Self {
        Self { device: &gpu.device, queue: &gpu.queue, own: Some(gpu) }
    }

    pub fn of_host(device: &'a wgpu::Device, queue: &'a wgpu::Queue) -> Self {
        Self { device, queue, own: None }
    }
}
