//! A uniform buffer that is written only when its value changes.

use bytemuck::Pod;

use crate::error::Result;
use crate::gpu::resources;

#[derive(Debug)]
pub(super) struct Uniform<T> {
    buffer: wgpu::Buffer,
    written: Option<T>,
}

impl<T: Pod + PartialEq> Uniform<T> {
    /// It starts as zeros. `what` is for messages.
    pub fn new(device: &wgpu::Device, what: &str) -> Result<Self> {
        Ok(Self {
            buffer: resources::buffer(device, what, size_of::<T>(), wgpu::BufferUsages::UNIFORM)?,
            written: None,
        })
    }

    /// Returns the number of bytes that were uploaded.
    pub fn set(&mut self, queue: &wgpu::Queue, value: T) -> u64 {
        let has_changed = self.written.replace(value) != Some(value);
        if has_changed { resources::write_values(queue, &self.buffer, 0, &[value]) } else { 0 }
    }

    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        self.buffer.as_entire_binding()
    }
}
