//! The window's swap chain, kept in step with its size and with vsync.

use std::pin::Pin;

use glam::UVec2;
use wgpu::{CurrentSurfaceTexture, PresentMode};

use super::frame_texture::FrameTexture;
use crate::error::{Result, notice, notice_once};
use crate::gpu::Gpu;
use crate::gpu::gpu_error;

/// A surface with the device that draws to it. After any failure both are dropped and made anew.
pub(super) struct Surface {
    /// It is dropped before the surface, since a lost device's queue still holds the last frame's texture.
    pub gpu: Gpu,
    surface: wgpu::Surface<'static>,
    capabilities: wgpu::SurfaceCapabilities,
    /// What the surface was last configured with, or `None` if it must be configured again.
    configured: Option<SurfaceSettings>,
    /// Whether the last frame asked for vsync, so that a refusal is mentioned once for each request.
    vsync: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct SurfaceSettings {
    pub size: UVec2,
    pub present_mode: PresentMode,
}

/// A surface that is being opened. On a desktop it is ready at once; a browser takes some frames.
pub(super) type Opening = Pin<Box<dyn Future<Output = Result<Surface>>>>;

/// The outcome of asking for a texture to draw to.
pub(super) enum Acquired {
    Frame(FrameTexture, SurfaceSettings),
    /// No texture is available yet.
    Later,
    /// There will be none while the window is minimised or covered.
    Hidden,
}

impl Surface {
    pub async fn new(instance: &wgpu::Instance, target: wgpu::SurfaceTarget<'static>, software: bool) -> Result<Self> {
        match instance.create_surface(target) {
            Ok(surface) => {
                Gpu::request(instance, Some(&surface), software).await.map(|gpu| Self::with_gpu(surface, gpu))
            }
            Err(cause) => {
                // If no driver is installed, report that instead.
                Gpu::request(instance, None, software).await?;
                Err(gpu_error(format!("cannot draw to the window: {cause}")))
            }
        }
    }

    pub fn with_gpu(surface: wgpu::Surface<'static>, gpu: Gpu) -> Self {
        let capabilities = surface.get_capabilities(&gpu.adapter);
        Self { surface, gpu, capabilities, configured: None, vsync: true }
    }

    pub fn acquire(&mut self, size: UVec2, vsync: bool) -> Result<Acquired> {
        let longest_side = self.gpu.device.limits().max_texture_dimension_2d;
        let Some(settings) = SurfaceSettings::choose(size, longest_side, vsync, &self.capabilities.present_modes)
        else {
            return Ok(Acquired::Hidden);
        };
        if settings.size != size {
            notice_once!(
                "the window has {}x{} pixels, but this device draws {longest_side} a side at most",
                size.x,
                size.y
            );
        }
        let is_turned_off = self.vsync && !vsync;
        self.vsync = vsync;
        if is_turned_off && settings.present_mode == PresentMode::Fifo {
            notice("this surface cannot turn vsync off: it offers only the present mode Fifo");
        }
        if self.configured != Some(settings) {
            self.configured = Some(settings);
            self.configure(settings)?;
        }
        let frame = |texture| Acquired::Frame(FrameTexture::new(texture, &self.gpu), settings);
        Ok(match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => frame(texture),
            CurrentSurfaceTexture::Suboptimal(texture) => {
                self.configured = None;
                frame(texture)
            }
            CurrentSurfaceTexture::Timeout => Acquired::Later,
            CurrentSurfaceTexture::Occluded => Acquired::Hidden,
            CurrentSurfaceTexture::Outdated => {
                self.configured = None;
                Acquired::Later
            }
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                // If the device was lost, report that instead.
                self.gpu.wait()?;
                return Err(gpu_error("the window's surface was lost"));
            }
        })
    }

    pub fn format(&self) -> Result<wgpu::TextureFormat> {
        use wgpu::TextureFormat::{Bgra8Unorm, Rgba8Unorm};
        // Blending on a non-sRGB format looks as it does in an editor, and as in a capture.
        let formats = &self.capabilities.formats;
        let format = formats.iter().find(|format| matches!(format, Bgra8Unorm | Rgba8Unorm)).or(formats.first());
        format.copied().ok_or_else(|| gpu_error("the window's surface offers no format"))
    }

    fn configure(&self, settings: SurfaceSettings) -> Result<()> {
        self.surface.configure(
            &self.gpu.device,
            &wgpu::SurfaceConfiguration {
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                format: self.format()?,
                color_space: Default::default(),
                width: settings.size.x,
                height: settings.size.y,
                present_mode: settings.present_mode,
                desired_maximum_frame_latency: 2,
                alpha_mode: wgpu::CompositeAlphaMode::Auto,
                view_formats: Vec::new(),
            },
        );
        self.gpu.check()
    }
}

impl SurfaceSettings {
    /// `None` for a window with no area, which a surface cannot be configured for.
    fn choose(size: UVec2, longest_side: u32, vsync: bool, offered: &[PresentMode]) -> Option<Self> {
        let unsynced = [PresentMode::Immediate, PresentMode::Mailbox].into_iter().find(|mode| offered.contains(mode));
        let present_mode = match unsynced {
            Some(mode) if !vsync => mode,
            _ => PresentMode::Fifo,
        };
        (size.min_element() > 0).then_some(Self { size: size.min(UVec2::splat(longest_side)), present_mode })
    }
}

#[cfg(test)]
mod tests {
    use PresentMode::{Fifo, Immediate, Mailbox};

    use super::*;

    #[test]
    fn vsync_off_takes_the_least_restricted_mode() {
        let mode = |vsync, offered: &[PresentMode]| {
            SurfaceSettings::choose(UVec2::ONE, 2048, vsync, offered).unwrap().present_mode
        };
        assert_eq!(mode(false, &[Fifo]), Fifo);
        assert_eq!(mode(false, &[Fifo, Mailbox, Immediate]), Immediate);
        assert_eq!(mode(false, &[Mailbox, Fifo]), Mailbox);
        assert_eq!(mode(true, &[Immediate, Fifo]), Fifo);
    }

    #[test]
    fn only_a_size_with_an_area_configures_the_surface() {
        let sizes = [(0, 0), (800, 0), (800, 600), (9000, 600)];
        let chosen = sizes
            .map(|size| SurfaceSettings::choose(size.into(), 8192, true, &[Fifo]).map(|settings| settings.size.into()));
        assert_eq!(chosen, [None, None, Some((800, 600)), Some((8192, 600))]);
    }
}
