//! The textures that take turns to be shown in the window.

use std::time::Duration;

use glam::UVec2;
use wgpu::{CurrentSurfaceTexture, PresentMode, TextureFormat};

use crate::{Gpu, Lesson, Result, Target};

pub struct SwapChain {
    surface: wgpu::Surface<'static>,
    format: TextureFormat,
    pub present_mode: PresentMode,
    /// The size that the surface is configured for, or `None` if it has to be configured again.
    size: Option<UVec2>,
}

impl SwapChain {
    pub fn new(surface: wgpu::Surface<'static>, adapter: &wgpu::Adapter, vsync: bool) -> Result<Self> {
        let offered = surface.get_capabilities(adapter);

        // Not the formats that end in `Srgb`: with these, a colour goes from a file to the screen unchanged.
        // The surface lists the one that it prefers first.
        let is_plain = |format: &_| matches!(format, TextureFormat::Bgra8Unorm | TextureFormat::Rgba8Unorm);
        let format = offered.formats.iter().copied().find(is_plain).ok_or("the window offers no plain 8-bit format")?;

        // `Fifo` is vsync, and the only mode that every surface offers.
        let wanted: &[_] = if vsync { &[] } else { &[PresentMode::Immediate, PresentMode::Mailbox] };
        let present_mode = wanted.iter().find(|mode| offered.present_modes.contains(mode));
        Ok(Self { surface, format, present_mode: *present_mode.unwrap_or(&PresentMode::Fifo), size: None })
    }

    pub fn format(&self) -> TextureFormat {
        self.format
    }

    /// Has the lesson draw a frame, and shows it. Returns false if there is nothing to draw into just now.
    pub fn draw(&mut self, gpu: &Gpu, size: UVec2, lesson: &mut dyn Lesson, time: Duration) -> Result<bool> {
        // A minimised window can have a size of zero, which a surface cannot.
        if size.min_element() == 0 {
            return Ok(false);
        }
        if self.size != Some(size) {
            self.configure(gpu, size);
        }

        // With vsync, this is usually where the program waits for the display.
        let texture = match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => texture,
            CurrentSurfaceTexture::Suboptimal(texture) => {
                self.size = None;
                texture
            }
            CurrentSurfaceTexture::Outdated => {
                self.size = None;
                return Ok(false);
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => return Ok(false),
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                return Err("the surface was lost".into());
            }
        };
        let target = Target { view: texture.texture.create_view(&Default::default()), size: size.as_vec2() };
        lesson.draw(gpu, &target, time);
        gpu.queue.present(texture);
        Ok(true)
    }

    fn configure(&mut self, gpu: &Gpu, size: UVec2) {
        let configuration = wgpu::SurfaceConfiguration {
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            format: self.format,
            color_space: Default::default(),
            width: size.x,
            height: size.y,
            present_mode: self.present_mode,
            // The CPU may get this many frames ahead of the display.
            desired_maximum_frame_latency: 2,
            alpha_mode: wgpu::CompositeAlphaMode::Auto,
            view_formats: Vec::new(),
        };
        self.surface.configure(&gpu.device, &configuration);
        self.size = Some(size);
    }
}
