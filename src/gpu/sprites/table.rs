//! Tables: arrays that a vertex shader reads by index.
//!
//! They are textures, which every device's vertex shaders can read, and which can be larger than a storage binding.
//! The exception is a batch's records, the one large upload of every frame: a buffer is cheaper to write to.

use std::ops::Range;

use glam::{uvec2, uvec3};

use crate::error::Result;
use crate::gpu::error::gpu_error;
use crate::gpu::resources;
use crate::gpu::uploader::{Texels, Uploader};

/// Texels in a row: the longest side that every device allows. Twin: `TABLE_WIDTH` in `shaders/sprite/common.wgsl`.
pub(super) const WIDTH: usize = 2048;
const TEXEL_BYTES: usize = 16;
pub(super) const ROW_BYTES: usize = WIDTH * TEXEL_BYTES;

/// What holds a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum StorageKind {
    Texture,
    Buffer,
}

/// An array of 16-byte entries. A clone shares the texture or buffer.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Table {
    Texture(wgpu::TextureView),
    Buffer(wgpu::Buffer),
}

impl Table {
    /// Its capacity is `bytes` rounded up to a power of two, so that it seldom has to grow. `what` is for messages.
    pub fn new(device: &wgpu::Device, storage: StorageKind, what: &str, bytes: usize) -> Result<Self> {
        let limits = device.limits();
        let limit = match storage {
            StorageKind::Texture => limits.max_texture_dimension_2d as usize * ROW_BYTES,
            StorageKind::Buffer => limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) as usize,
        };
        if bytes > limit {
            return Err(gpu_error(format!("{what} take {bytes} bytes, but this device allows {limit}")));
        }
        let capacity = bytes.max(ROW_BYTES).next_power_of_two().min(limit);
        if storage == StorageKind::Buffer {
            return resources::buffer(device, what, capacity, wgpu::BufferUsages::STORAGE).map(Self::Buffer);
        }
        let height = (capacity / ROW_BYTES) as u32;
        let size = wgpu::Extent3d { width: WIDTH as u32, height, depth_or_array_layers: 1 };
        let usage =
            wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST | wgpu::TextureUsages::COPY_SRC;
        resources::checked(device, what, || {
            let descriptor = resources::texture_descriptor(what, size, wgpu::TextureFormat::Rgba32Uint, usage);
            Self::Texture(device.create_texture(&descriptor).create_view(&Default::default()))
        })
    }

    /// Makes room for `bytes`. Returns whether that took a new, empty table, which needs a new bind group.
    pub fn reserve(&mut self, device: &wgpu::Device, what: &str, bytes: usize) -> Result<bool> {
        let (storage, capacity) = match self {
            Self::Texture(view) => (StorageKind::Texture, view.texture().height() as usize * ROW_BYTES),
            Self::Buffer(buffer) => (StorageKind::Buffer, buffer.size() as usize),
        };
        if bytes > capacity {
            *self = Self::new(device, storage, what, bytes)?;
        }
        Ok(bytes > capacity)
    }

    /// Uploads `values` to the index `first` of an array of their type.
    pub fn write<T: bytemuck::Pod>(&self, uploader: &mut Uploader<'_>, first: usize, values: &[T]) {
        const { assert!(size_of::<T>().is_multiple_of(TEXEL_BYTES)) };
        let texture = match self {
            Self::Texture(view) => view.texture(),
            Self::Buffer(buffer) => return uploader.write_values(buffer, first, values),
        };
        let mut texel = first * size_of::<T>() / TEXEL_BYTES;
        let mut bytes: &[u8] = bytemuck::cast_slice(values);
        // At most three rectangles: the end of a row, whole rows, and the start of one.
        while !bytes.is_empty() {
            let x = texel % WIDTH;
            let left = bytes.len() / TEXEL_BYTES;
            let width = left.min(WIDTH - x);
            let height = if width == WIDTH { left / WIDTH } else { 1 };
            let (now, later) = bytes.split_at(width * height * TEXEL_BYTES);
            let corner = uvec3(x as u32, (texel / WIDTH) as u32, 0);
            let size = uvec2(width as u32, height as u32);
            uploader.write_texels(texture, corner, Texels { bytes: now, size, stride: width * TEXEL_BYTES });
            texel += width * height;
            bytes = later;
        }
    }

    /// Uploads as much of `range` as `array` has, to its place.
    pub fn write_part<T: bytemuck::Pod>(&self, uploader: &mut Uploader<'_>, array: &[T], range: Range<usize>) {
        self.write(uploader, range.start, array.get(range.start..range.end.min(array.len())).unwrap_or_default());
    }

    /// Records copies of all of `smaller`, one after another, until this table is full. Both must be textures.
    pub fn repeat(&self, encoder: &mut wgpu::CommandEncoder, smaller: &Self) {
        let (Self::Texture(to), Self::Texture(from)) = (self, smaller) else { unreachable!("buffers are rewritten") };
        let to = to.texture();
        let from = from.texture();
        for y in (0..to.height()).step_by(from.height() as usize) {
            let place = wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y, z: 0 }, ..to.as_image_copy() };
            encoder.copy_texture_to_texture(from.as_image_copy(), place, from.size());
        }
    }

    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Texture(view) => wgpu::BindingResource::TextureView(view),
            Self::Buffer(buffer) => buffer.as_entire_binding(),
        }
    }
}
