//! The one way in which data is sent to the device.

use glam::{UVec2, UVec3};
use image::RgbaImage;

use super::device_ref::DeviceRef;
use super::staging::{Room, Staging};
use crate::gpu::Gpu;

/// When this much waits to be uploaded, a device of our own takes it before another image is staged.
const MAX_WAITING_BYTES: u64 = 32 << 20;

/// Gathers uploads. They take effect when they are [submitted](Self::submit), before any later submission.
pub(crate) struct Uploader<'a> {
    pub device: &'a wgpu::Device,
    pub queue: &'a wgpu::Queue,
    own: Option<&'a Gpu>,
    staging: &'a mut Staging,
    /// The bytes that have been uploaded.
    pub bytes: u64,
}

/// A rectangle of texels in memory.
#[derive(Clone, Copy)]
pub(crate) struct Texels<'a> {
    /// From the first texel on.
    pub bytes: &'a [u8],
    pub size: UVec2,
    /// The bytes from the start of one row to the start of the next.
    pub stride: usize,
}

impl<'a> From<&'a RgbaImage> for Texels<'a> {
    fn from(image: &'a RgbaImage) -> Self {
        Self { bytes: image, size: image.dimensions().into(), stride: 4 * image.width() as usize }
    }
}

impl<'a> Uploader<'a> {
    pub fn new(DeviceRef { device, queue, own }: DeviceRef<'a>, staging: &'a mut Staging) -> Self {
        Self { device, queue, own, staging, bytes: 0 }
    }

    /// Staging memory for some of `count` items. Without any, the upload is left to the queue.
    fn reserve(&mut self, item_bytes: usize, count: usize) -> Option<Room<'_>> {
        // A browser has staging memory of its own, and mapping a buffer there would only add a copy.
        if cfg!(target_arch = "wasm32") {
            return None;
        }
        self.staging.reserve(self.device, item_bytes as u64, count as u64)
    }

    /// Copies `values` to the index `first` of an array of their type.
    pub fn write_values<T: bytemuck::Pod>(&mut self, buffer: &wgpu::Buffer, first: usize, values: &[T]) {
        const WORD: usize = wgpu::COPY_BUFFER_ALIGNMENT as usize;
        let mut bytes: &[u8] = bytemuck::cast_slice(values);
        let mut offset = (first * size_of::<T>()) as u64;
        self.bytes += bytes.len() as u64;
        while !bytes.is_empty() {
            let Some(mut room) = self.reserve(WORD, bytes.len() / WORD) else {
                // The queue's own writes come first in a submission, so earlier copies have to go ahead of it.
                self.submit();
                return self.queue.write_buffer(buffer, offset, bytes);
            };
            let (now, later) = bytes.split_at(room.bytes.len());
            room.bytes.copy_from_slice(now);
            room.encoder.copy_buffer_to_buffer(room.buffer, room.offset, buffer, offset, now.len() as u64);
            offset += now.len() as u64;
            bytes = later;
        }
    }

    /// Copies texels to `corner` of a texture, where z is the array layer.
    pub fn write_texels(&mut self, texture: &wgpu::Texture, mut corner: UVec3, mut texels: Texels<'_>) {
        let texel_bytes = texture.format().block_copy_size(None).expect("we upload only colour textures");
        let row_bytes = (texels.size.x * texel_bytes) as usize;
        let padded = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
        self.bytes += row_bytes as u64 * u64::from(texels.size.y);
        loop {
            let origin = wgpu::Origin3d { x: corner.x, y: corner.y, z: corner.z };
            let destination = wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() };
            let extent = |height| wgpu::Extent3d { width: texels.size.x, height, depth_or_array_layers: 1 };
            let Some(mut room) = self.reserve(padded, texels.size.y as usize) else {
                self.submit();
                return self.queue.write_texture(
                    destination,
                    texels.bytes,
                    rows(0, texels.stride),
                    extent(texels.size.y),
                );
            };
            let height = room.bytes.len() / padded;
            for (y, row) in texels.bytes.chunks(texels.stride).take(height).enumerate() {
                room.bytes.slice(y * padded..y * padded + row_bytes).copy_from_slice(&row[..row_bytes]);
            }
            let source = wgpu::TexelCopyBufferInfo { buffer: room.buffer, layout: rows(room.offset, padded) };
            room.encoder.copy_buffer_to_texture(source, destination, extent(height as u32));
            texels.size.y -= height as u32;
            if texels.size.y == 0 {
                return;
            }
            texels.bytes = &texels.bytes[height * texels.stride..];
            corner.y += height as u32;
        }
    }

    /// Like `write_texels`, for pictures, of which gigabytes may come at once. It bounds the staging memory if it may.
    pub fn write_image<'b>(&mut self, texture: &wgpu::Texture, corner: UVec3, image: impl Into<Texels<'b>>) {
        if let Some(gpu) = self.own
            && self.staging.filled_bytes() >= MAX_WAITING_BYTES
        {
            self.submit();
            // The check at the end of the frame reports a failure.
            let _ = gpu.wait();
        }
        self.write_texels(texture, corner, image.into());
    }

    pub fn submit(&mut self) {
        self.staging.submit(self.queue);
    }
}

fn rows(offset: u64, stride: usize) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { offset, bytes_per_row: Some(stride as u32), rows_per_image: None }
}
