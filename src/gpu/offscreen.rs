//! Drawing with no window, and reading the image back.

use glam::UVec2;
use image::RgbaImage;

use super::device::Gpu;
use super::readback::Readback;
use super::{DeviceRef, resources};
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
            let rows = top..height.min(top + band);
            let readback = Readback::start(DeviceRef::of_own(&self.gpu), self.view.texture(), rows)?;
            self.gpu.wait()?;
            readback.read(bytes)?;
        }
        unpremultiply(&mut image);
        Ok(image)
    }
}
