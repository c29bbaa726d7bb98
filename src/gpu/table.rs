//! Arrays for the vertex shader, held in textures.
//!
//! A storage buffer would be the obvious home. But software drivers read one a lane at a time, which
//! made the vertex shader half of a frame of small sprites, and they gather from a texture.

use super::resources;
use crate::error::{Error, Result};

/// Texels to a row: the longest side that every device allows. Twin: `table_entry` in `shaders/tables.wgsl`.
const WIDTH: usize = 2048;
const TEXEL_BYTES: usize = 16;

/// An array of 16-byte entries. A clone is a pointer.
#[derive(Clone, Debug)]
pub(super) struct Table {
    view: wgpu::TextureView,
}

impl Table {
    /// Room for at least `bytes`, and for up to twice as many, so that growing is rare.
    pub fn new(device: &wgpu::Device, what: &str, bytes: usize) -> Result<Self> {
        let most_rows = device.limits().max_texture_dimension_2d as usize;
        let rows = bytes.div_ceil(WIDTH * TEXEL_BYTES);
        if rows > most_rows {
            let limit = most_rows * WIDTH * TEXEL_BYTES;
            return Err(Error::Gpu(format!("{what} take {bytes} bytes, but this device allows {limit}")));
        }
        let height = rows.next_power_of_two().min(most_rows) as u32;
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
        let view =
            resources::checked(device, what, || device.create_texture(&descriptor).create_view(&Default::default()))?;
        Ok(Self { view })
    }

    /// Makes room for `bytes`. Returns whether that took a new, empty texture, which must be bound anew.
    pub fn reserve(&mut self, device: &wgpu::Device, what: &str, bytes: usize) -> Result<bool> {
        let too_small = bytes > self.view.texture().height() as usize * WIDTH * TEXEL_BYTES;
        if too_small {
            *self = Self::new(device, what, bytes)?;
        }
        Ok(too_small)
    }

    /// Queues a copy of `values` to the index `first` of an array of their type, and returns their size.
    pub fn write<T: bytemuck::Pod>(&self, queue: &wgpu::Queue, first: usize, values: &[T]) -> u64 {
        const { assert!(size_of::<T>().is_multiple_of(TEXEL_BYTES)) };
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
                wgpu::TexelCopyTextureInfo { origin, ..self.view.texture().as_image_copy() },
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
        wgpu::BindingResource::TextureView(&self.view)
    }
}
