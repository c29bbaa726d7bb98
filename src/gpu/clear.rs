//! Clears part of a render target. A render pass's own clear ignores the scissor.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::pass::PassFormat;
use super::resources;
use crate::error::Result;
use crate::geom::{Color, Rect};

pub(super) const SHADER: &str = include_str!("clear.wgsl");

/// A pipeline for each format, compiled when it is first used.
#[derive(Default)]
pub(crate) struct AreaClear(HashMap<PassFormat, wgpu::RenderPipeline>);

impl AreaClear {
    /// Begins a render pass on `attachment` in which `area`, of whole physical pixels, has been set to `color`.
    pub fn begin<'a>(
        &mut self,
        device: &wgpu::Device,
        encoder: &'a mut wgpu::CommandEncoder,
        attachment: &wgpu::TextureView,
        format: PassFormat,
        area: Rect,
        color: Color,
    ) -> Result<wgpu::RenderPass<'a>> {
        let texture = attachment.texture();
        let whole = Rect::new(0.0, 0.0, texture.width() as f32, texture.height() as f32);
        let Some(area) = area.intersection(whole) else { return Ok(format.begin(encoder, attachment, None)) };
        if area == whole {
            return Ok(format.begin(encoder, attachment, Some(color)));
        }
        let pipeline = match self.0.entry(format) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(vacant) => {
                vacant.insert(resources::checked(device, "a pipeline to clear a viewport", || compile(device, format))?)
            }
        };
        let corner = area.min.as_uvec2();
        let size = area.size().as_uvec2();
        let mut pass = format.begin(encoder, attachment, None);
        pass.set_pipeline(pipeline);
        pass.set_blend_constant(format.clear_color(color));
        pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
        pass.draw(0..3, 0..1);
        pass.set_scissor_rect(0, 0, texture.width(), texture.height());
        Ok(pass)
    }
}

fn compile(device: &wgpu::Device, format: PassFormat) -> wgpu::RenderPipeline {
    let label = Some("clear");
    let source = wgpu::ShaderSource::Wgsl(SHADER.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
    let constant = wgpu::BlendComponent {
        src_factor: wgpu::BlendFactor::Constant,
        dst_factor: wgpu::BlendFactor::Zero,
        operation: wgpu::BlendOperation::Add,
    };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("vertex"),
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some("fragment"),
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState {
                format: format.color,
                blend: Some(wgpu::BlendState { color: constant, alpha: constant }),
                write_mask: wgpu::ColorWrites::ALL,
            })],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
