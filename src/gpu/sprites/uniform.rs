//! A uniform buffer that is written only when its value changes.

use bytemuck::Pod;

use crate::error::Result;
use crate::gpu::resources;
use crate::gpu::uploader::Uploader;

#[derive(Debug)]
pub(super) struct Uniform<T> {
    buffer: wgpu::Buffer,
    written: Option<T>,
}

impl<T: Pod + PartialEq> Uniform<T> {
    /// The buffer starts as zeros. `what` is for messages.
    pub fn new(device: &wgpu::Device, what: &str) -> Result<Self> {
        Ok(Self {
            buffer: resources::buffer(device, what, size_of::<T>(), wgpu::BufferUsages::UNIFORM)?,
            written: None,
        })
    }

    pub fn set(&mut self, uploader: &mut Uploader<'_>, value: T) {
        if self.written.replace(value) != Some(value) {
            uploader.write_values(&self.buffer, 0, &[value]);
        }
    }

    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        self.buffer.as_entire_binding()
    }
}
