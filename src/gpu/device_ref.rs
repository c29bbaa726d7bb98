//! The device that a frame is drawn on, whether it is ours or a host's.

use crate::error::Result;
use crate::gpu::device::Gpu;

#[derive(Clone, Copy)]
pub(crate) struct DeviceRef<'a> {
    pub device: &'a wgpu::Device,
    pub queue: &'a wgpu::Queue,
    /// `None` for a host's device, which is not ours to wait for.
    pub own: Option<&'a Gpu>,
}

impl DeviceRef<'_> {
    /// Submits the queued writes, and waits for them where that is allowed.
    pub fn flush(self) -> Result<()> {
        self.queue.submit([]);
        match self.own {
            Some(gpu) if !cfg!(target_arch = "wasm32") => gpu.wait(),
            _ => Ok(()),
        }
    }
}
