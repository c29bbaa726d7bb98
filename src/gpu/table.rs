//! Arrays for the vertex shader.
//!
//! Software drivers read a storage buffer one lane at a time, which makes the vertex shader half of
//! a frame of small sprites, but they gather from a texture. So tables are textures, except for the
//! one large upload of every frame on a graphics card: the sprites' records.

use super::resources;
use crate::error::{Error, Result};

/// Texels to a row: the longest side that every device allows. Twin: `table_entry` in `shaders/tables.wgsl`.
const WIDTH: usize = 2048;
const TEXEL_BYTES: usize = 16;
const ROW_BYTES: usize = WIDTH * TEXEL_BYTES;

/// What holds a table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Home {
    Texture,
    Buffer,
}

/// An array of 16-byte entries. A clone is a pointer.
#[derive(Clone, Debug)]
pub(super) enum Table {
    Texture(wgpu::TextureView),
    Buffer(wgpu::Buffer),
}

impl Table {
    /// Room for at least `bytes`, and for up to twice as many, so that growing is rare.
    pub fn new(device: &wgpu::Device, home: Home, what: &str, bytes: usize) -> Result<Self> {
        let limits = device.limits();
        let limit = match home {
            Home::Texture => limits.max_texture_dimension_2d as usize * ROW_BYTES,
            Home::Buffer => limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) as usize,
        };
        if bytes > limit {
            return Err(Error::Gpu(format!("{what} take {bytes} bytes, but this device allows {limit}")));
        }
        let room = bytes.max(ROW_BYTES).next_power_of_two().min(limit);
        if home == Home::Buffer {
            return resources::buffer(device, what, room, wgpu::BufferUsages::STORAGE).map(Self::Buffer);
        }
        let height = (room / ROW_BYTES) as u32;
        let descriptor = wgpu::TextureDescriptor {
            label: Some(what),
            size: wgpu::Extent3d { width: WIDTH as u32, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba32Uint,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
            texture_binding_view_dimension: None,
        };
        resources::checked(device, what, || {
            Self::Texture(device.create_texture(&descriptor).create_view(&Default::default()))
        })
    }

    /// Makes room for `bytes`. Returns whether that took a new, empty table, which must be bound anew.
    pub fn reserve(&mut self, device: &wgpu::Device, what: &str, bytes: usize) -> Result<bool> {
        let (home, room) = match self {
            Self::Texture(view) => (Home::Texture, view.texture().height() as usize * ROW_BYTES),
            Self::Buffer(buffer) => (Home::Buffer, buffer.size() as usize),
        };
        if bytes > room {
            *self = Self::new(device, home, what, bytes)?;
        }
        Ok(bytes > room)
    }

    /// Queues a copy of `values` to the index `first` of an array of their type, and returns their size.
    pub fn write<T: bytemuck::Pod>(&self, queue: &wgpu::Queue, first: usize, values: &[T]) -> u64 {
        const { assert!(size_of::<T>().is_multiple_of(TEXEL_BYTES)) };
        let texture = match self {
            Self::Texture(view) => view.texture(),
            Self::Buffer(buffer) => return resources::write_values(queue, buffer, first, values),
        };
        let mut texel = first * size_of::<T>() / TEXEL_BYTES;
        let mut bytes: &[u8] = bytemuck::cast_slice(values);
        // At most three rectangles: the end of a row, whole rows, and the start of one.
        while !bytes.is_empty() {
            let (x, left) = (texel % WIDTH, bytes.len() / TEXEL_BYTES);
            let (width, height) =
                if x == 0 && left >= WIDTH { (WIDTH, left / WIDTH) } else { (left.min(WIDTH - x), 1) };
            let (now, later) = bytes.split_at(width * height * TEXEL_BYTES);
            let origin = wgpu::Origin3d { x: x as u32, y: (texel / WIDTH) as u32, z: 0 };
            queue.write_texture(
                wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
                now,
                wgpu::TexelCopyBufferLayout {
                    offset: 0,
                    bytes_per_row: Some((width * TEXEL_BYTES) as u32),
                    rows_per_image: None,
                },
                wgpu::Extent3d { width: width as u32, height: height as u32, depth_or_array_layers: 1 },
            );
            (texel, bytes) = (texel + width * height, later);
        }
        size_of_val(values) as u64
    }

    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Texture(view) => wgpu::BindingResource::TextureView(view),
            Self::Buffer(buffer) => buffer.as_entire_binding(),
        }
    }
}
