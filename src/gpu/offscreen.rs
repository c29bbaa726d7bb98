//! Drawing with no window, and reading the image back.

use std::ops::Range;

use glam::UVec2;
use image::RgbaImage;

use super::device::Gpu;
use super::resources;
use crate::error::Result;
use crate::geom::unpremultiply;
use crate::gpu::error::gpu_error;

/// A large image is read in bands of this size, since a buffer may be smaller than a texture.
const BAND_BYTES: u32 = 64 << 20;

/// An image to render into, in the format [`PassFormat::OFFSCREEN`](crate::PassFormat::OFFSCREEN).
#[derive(Debug)]
#[doc(alias = "readback", alias = "screenshot")]
pub struct Offscreen {
    gpu: Gpu,
    view: wgpu::TextureView,
}

impl Offscreen {
    /// A transparent image of this size.
    ///
    /// # Errors
    /// If a side is 0, or longer than the device allows.
    pub fn new(gpu: &Gpu, width: u32, height: u32) -> Result<Self> {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let texture = resources::texture_array(
            &gpu.device,
            "an image",
            UVec2::new(width, height),
            1,
            resources::TEXTURE_FORMAT,
            usage,
        )?;
        Ok(Self { gpu: gpu.clone(), view: texture.create_view(&Default::default()) })
    }

    /// The attachment for a render pass.
    pub fn view(&self) -> &wgpu::TextureView {
        &self.view
    }

    /// Waits for what was submitted, and returns the pixels with straight alpha.
    ///
    /// # Errors
    /// If the device has failed, or in a browser, which cannot wait.
    pub fn read(&self) -> Result<RgbaImage> {
        if cfg!(target_arch = "wasm32") {
            return Err(gpu_error("cannot read an image back in a browser, where nothing may block"));
        }
        let width = self.view.texture().width();
        let height = self.view.texture().height();
        let mut image = RgbaImage::new(width, height);
        let band = BAND_BYTES / (width * 4);
        for (bytes, top) in image.chunks_mut((band * width * 4) as usize).zip((0..).step_by(band as usize)) {
            self.read_rows(top..height.min(top + band), bytes)?;
        }
        unpremultiply(&mut image);
        Ok(image)
    }

    fn read_rows(&self, rows: Range<u32>, into: &mut [u8]) -> Result<()> {
        let Gpu { device, queue, .. } = &self.gpu;
        let texture = self.view.texture();
        let row_bytes = texture.width() as usize * 4;
        let padded = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
        let buffer = resources::buffer(device, "a readback buffer", padded * rows.len(), wgpu::BufferUsages::MAP_READ)?;
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: 0, y: rows.start, z: 0 },
                ..texture.as_image_copy()
            },
            wgpu::TexelCopyBufferInfo {
                buffer: &buffer,
                layout: wgpu::TexelCopyBufferLayout {
                    offset: 0,
                    bytes_per_row: Some(padded as u32),
                    rows_per_image: None,
                },
            },
            wgpu::Extent3d { height: rows.len() as u32, ..texture.size() },
        );
        queue.submit([encoder.finish()]);

        let (sender, mapped) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |outcome| {
            let _ = sender.send(outcome);
        });
        self.gpu.wait()?;
        // Another thread's poll may be the one that runs the callback. A failure shows just below.
        let _ = mapped.recv();
        let bytes =
            buffer.get_mapped_range(..).map_err(|cause| gpu_error(format!("cannot read the image back: {cause}")))?;
        for (row, padded_row) in into.chunks_mut(row_bytes).zip(bytes.chunks(padded)) {
            row.copy_from_slice(&padded_row[..row_bytes]);
        }
        Ok(())
    }
}
