//! The one way in which the sprite renderer sends data to the device.

use glam::UVec2;
use image::RgbaImage;

use crate::gpu::resources;

/// A device and its queue, with a count of the bytes that have been uploaded.
pub(super) struct Uploader<'a> {
    pub device: &'a wgpu::Device,
    pub queue: &'a wgpu::Queue,
    pub bytes: u64,
}

impl<'a> Uploader<'a> {
    pub fn new(device: &'a wgpu::Device, queue: &'a wgpu::Queue) -> Self {
        Self { device, queue, bytes: 0 }
    }

    /// Queues a copy of `values` to the index `first` of an array of their type.
    pub fn write_values<T: bytemuck::Pod>(&mut self, buffer: &wgpu::Buffer, first: usize, values: &[T]) {
        self.bytes += resources::write_values(self.queue, buffer, first, values);
    }

    /// Queues a copy of `image` to `corner` of an array layer.
    pub fn write_image(&mut self, texture: &wgpu::Texture, array_layer: u32, corner: UVec2, image: &RgbaImage) {
        self.bytes += resources::write_image(self.queue, texture, array_layer, corner, image);
    }

    /// Queues a copy of tightly packed texels to a rectangle of a texture.
    pub fn write_texels(&mut self, texture: &wgpu::Texture, corner: UVec2, size: UVec2, texels: &[u8]) {
        let origin = wgpu::Origin3d { x: corner.x, y: corner.y, z: 0 };
        let bytes_per_row = Some(texels.len() as u32 / size.y);
        self.queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
            texels,
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None },
            wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        );
        self.bytes += texels.len() as u64;
    }
}
