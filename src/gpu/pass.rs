//! What a render pass draws into.

use super::resources::{TEXTURE_FORMAT, texture_descriptor};
use crate::atlas::TargetFormat;
use crate::draw::ShaderTier;
use crate::geom::Color;

/// The attachments of the render pass that a [`View`](crate::View) is rendered in.
///
/// On sRGB and float formats colours are blended in linear space. On the others their sRGB values are
/// blended as they are, as in an image editor. An opaque pixel comes out the same on all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct PassFormat {
    pub(super) color: wgpu::TextureFormat,
    pub(super) samples: u32,
    pub(super) depth: Option<wgpu::TextureFormat>,
    /// Our own float render targets hold sRGB values, whereas a host's float attachments hold linear ones.
    pub(super) is_float_target: bool,
}

impl PassFormat {
    /// The format of an [`Offscreen`](crate::Offscreen) image and of a render target.
    pub const OFFSCREEN: Self = Self::new(TEXTURE_FORMAT);

    /// The format of a render target that [holds floats](crate::atlas::TargetFormat::Float).
    pub const FLOAT_TARGET: Self = Self { is_float_target: true, ..Self::new(wgpu::TextureFormat::Rgba16Float) };

    pub(crate) fn of_target(format: TargetFormat) -> Self {
        if format == TargetFormat::Float { Self::FLOAT_TARGET } else { Self::OFFSCREEN }
    }

    /// One colour attachment, with one sample per pixel.
    pub const fn new(color: wgpu::TextureFormat) -> Self {
        Self { color, samples: 1, depth: None, is_float_target: false }
    }

    /// The render pass is multisampled.
    pub const fn samples(mut self, samples: u32) -> Self {
        self.samples = samples;
        self
    }

    /// The render pass has a depth or stencil attachment. Sprites neither test nor write it.
    pub const fn depth(mut self, format: wgpu::TextureFormat) -> Self {
        self.depth = Some(format);
        self
    }

    /// The value that clears such a render pass to `color`.
    pub fn clear_color(self, color: Color) -> wgpu::Color {
        let a = f64::from(color.a) / 255.0;
        let [r, g, b] = [color.r, color.g, color.b].map(|channel| match f64::from(channel) / 255.0 {
            encoded if !self.is_linear() => encoded * a,
            encoded if encoded <= 0.04045 => encoded / 12.92 * a,
            encoded => ((encoded + 0.055) / 1.055).powf(2.4) * a,
        });
        wgpu::Color { r, g, b, a }
    }

    /// Begins a render pass on a single attachment of this format, clearing it if given a colour.
    pub fn begin<'a>(
        self,
        encoder: &'a mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        clear: Option<Color>,
    ) -> wgpu::RenderPass<'a> {
        let load = clear.map_or(wgpu::LoadOp::Load, |color| wgpu::LoadOp::Clear(self.clear_color(color)));
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        })
    }

    /// Begins a render pass on new attachments of one pixel.
    pub(super) fn begin_scratch<'a>(
        self,
        device: &wgpu::Device,
        encoder: &'a mut wgpu::CommandEncoder,
    ) -> wgpu::RenderPass<'a> {
        let attachment = |format| {
            let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
            let mut descriptor = texture_descriptor("a pixel", wgpu::Extent3d::default(), format, usage);
            descriptor.sample_count = self.samples;
            device.create_texture(&descriptor).create_view(&Default::default())
        };
        let color = attachment(self.color);
        let depth = self.depth.map(attachment);
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            depth_stencil_attachment: depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: view.texture().format().has_depth_aspect().then(Default::default),
                stencil_ops: view.texture().format().has_stencil_aspect().then(Default::default),
            }),
            ..Default::default()
        })
    }

    /// The cheapest shader that can draw in such a render pass. Multisampling shades pixels whose centres lie outside
    /// the quad, so it needs texture coordinates to be clamped.
    pub(super) fn min_shader(self, pixel_art: bool) -> ShaderTier {
        match (self.samples > 1, pixel_art) {
            (true, _) => ShaderTier::Detailed,
            (false, true) => ShaderTier::PixelArt,
            (false, false) => ShaderTier::Basic,
        }
    }

    /// Whether the target expects linear values.
    pub(super) fn is_linear(self) -> bool {
        use wgpu::TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};
        self.color.is_srgb()
            || (matches!(self.color, Rg11b10Ufloat | Rgba16Float | Rgba32Float) && !self.is_float_target)
    }
}
