//! Lets a scene record wgpu commands of its own.

use crate::atlas::{Atlas, TargetId};
use crate::error::Result;
use crate::geom::Screen;
use crate::gpu::Renderer;

/// What [`Scene::custom_pass`](crate::Scene::custom_pass) records with. No render pass is open.
#[derive(Debug)]
#[non_exhaustive]
pub struct CustomPass<'a> {
    /// The device. It stays the same until [`Scene::release_device`](crate::Scene::release_device) is called.
    pub device: &'a wgpu::Device,
    /// Its queue. Writes to it take effect before any of the frame is drawn.
    pub queue: &'a wgpu::Queue,
    /// The frame's encoder, which is submitted after the canvas's last view.
    pub encoder: &'a mut wgpu::CommandEncoder,
    /// The screen's attachment, which holds the background and what has been drawn so far, premultiplied. It has one
    /// sample and no depth buffer, and shaders cannot read it. Within [`draw_into`](crate::Canvas::draw_into), it is the
    /// render target's.
    pub view: &'a wgpu::TextureView,
    /// The format of `view`.
    pub format: wgpu::TextureFormat,
    /// The size of `view`.
    pub screen: Screen,
    pub(super) renderer: &'a mut Renderer,
    pub(super) atlas: &'a Atlas,
}

impl CustomPass<'_> {
    /// A render target's texture, to render into or to read; see [`Renderer::attachment`].
    ///
    /// # Errors
    /// If the target was removed, or is too large for the device.
    pub fn attachment(&mut self, target: TargetId) -> Result<wgpu::TextureView> {
        self.renderer.attachment(self.device, self.queue, self.atlas, target)
    }

    /// Copies a texture of the scene's own into `target`, which later views can draw as a sprite.
    ///
    /// # Errors
    /// If the texture is not as [`Renderer::copy_texture`] needs it.
    pub fn copy_texture(&mut self, texture: &wgpu::Texture, target: TargetId) -> Result<()> {
        self.renderer.copy_texture(self.device, self.queue, self.encoder, self.atlas, texture, target)
    }
}
