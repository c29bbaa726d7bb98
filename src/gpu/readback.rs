//! Copies a texture's pixels to main memory, without waiting for the device.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::error::gpu_error;
use super::{DeviceRef, resources};
use crate::error::Result;

/// Some rows of four bytes a pixel, on their way from the device.
#[derive(Debug)]
pub(crate) struct Readback {
    buffer: wgpu::Buffer,
    row_bytes: usize,
    /// Set once the buffer is mapped, or that has failed.
    arrived: Arc<OnceLock<()>>,
}

fn padded(row_bytes: usize) -> usize {
    row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize)
}

impl Readback {
    /// Submits the copy. It arrives during a later poll of the device.
    pub fn start(gpu: DeviceRef<'_>, texture: &wgpu::Texture, rows: Range<u32>) -> Result<Self> {
        let row_bytes = texture.width() as usize * 4;
        let bytes = padded(row_bytes) * rows.len();
        let buffer = resources::buffer(gpu.device, "a readback buffer", bytes, wgpu::BufferUsages::MAP_READ)?;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: 0, y: rows.start, z: 0 },
                ..texture.as_image_copy()
            },
            wgpu::TexelCopyBufferInfo {
                buffer: &buffer,
                layout: wgpu::TexelCopyBufferLayout {
                    offset: 0,
                    bytes_per_row: Some(padded(row_bytes) as u32),
                    rows_per_image: None,
                },
            },
            wgpu::Extent3d { height: rows.len() as u32, ..texture.size() },
        );
        gpu.queue.submit([encoder.finish()]);

        let arrived = Arc::new(OnceLock::new());
        let signal = Arc::clone(&arrived);
        // A failure shows when the buffer is read.
        buffer.map_async(wgpu::MapMode::Read, .., move |_| _ = signal.set(()));
        Ok(Self { buffer, row_bytes, arrived })
    }

    pub fn has_arrived(&self) -> bool {
        self.arrived.get().is_some()
    }

    /// Call it once the copy has arrived, or the device has been waited for.
    pub fn read(&self, into: &mut [u8]) -> Result<()> {
        // Another thread's poll may be the one that runs the callback.
        self.arrived.wait();
        let bytes = self.buffer.get_mapped_range(..);
        let bytes = bytes.map_err(|cause| gpu_error(format!("cannot read the image back: {cause}")))?;
        for (row, padded_row) in into.chunks_mut(self.row_bytes).zip(bytes.chunks(padded(self.row_bytes))) {
            row.copy_from_slice(&padded_row[..self.row_bytes]);
        }
        Ok(())
    }
}
