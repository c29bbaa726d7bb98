//! The texture through which a scene reaches a host's render pass.
//!
//! A scene needs render passes of its own, to clear, for render targets and for custom passes. So it is drawn into a
//! render target, and that is drawn in the host's pass as one sprite.

use glam::UVec2;

use crate::atlas::{Atlas, TargetFormat, TargetId, TargetSize};
use crate::draw::{Batch, Sprite};
use crate::error::Result;
use crate::geom::{Camera, Screen};
use crate::gpu::{DeviceRef, PassFormat, Renderer, View};

pub(super) struct Intermediate {
    /// Holds only the target, so that the scene's own atlas is the same as under any other runner.
    atlas: Atlas,
    target: TargetId,
    batch: Batch,
    pub view: View,
}

impl Intermediate {
    /// The intermediate in `slot`, or a new one there if the size has changed.
    pub fn reuse(slot: &mut Option<Self>, size: UVec2) -> Result<&mut Self> {
        slot.take_if(|old| old.target.frame().size() != size.as_vec2());
        match slot {
            Some(known) => Ok(known),
            none => Ok(none.insert(Self::new(size)?)),
        }
    }

    fn new(size: UVec2) -> Result<Self> {
        let mut atlas = Atlas::new();
        let mut batch = Batch::new();
        let target = atlas.add_target(TargetSize::Fixed(size.x, size.y), TargetFormat::Rgba8)?;
        batch.begin(&mut atlas, Screen::new(size.x, size.y), &Camera::default()).draw(Sprite::new(target.frame()));
        Ok(Self { atlas, target, batch, view: View::new(PassFormat::OFFSCREEN) })
    }

    /// Leaves `view` ready for a render pass of `format`, and returns the attachment to draw the scene into.
    pub fn prepare(
        &mut self,
        gpu: DeviceRef<'_>,
        renderer: &mut Renderer,
        format: PassFormat,
    ) -> Result<wgpu::TextureView> {
        let DeviceRef { device, queue, .. } = gpu;
        self.view.format = format;
        renderer.prepare(device, queue, &self.atlas, &mut self.view, &self.batch)?;
        renderer.attachment(device, queue, &self.atlas, self.target)
    }
}
