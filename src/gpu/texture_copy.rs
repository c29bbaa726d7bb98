//! Copies a texture of the caller's into a render target.
//!
//! The sprite shaders cannot sample that texture directly: they take premultiplied texture arrays, and on GL a plain
//! 2D texture cannot be viewed as an array.

use super::pass::PassFormat;
use super::resources::{self, Binding};
use crate::error::{Result, require};
use crate::geom::Color;

pub(super) const SHADER: &str = include_str!("texture_copy.wgsl");

/// The pipelines for encoded and for linear textures, each compiled when it is first used.
#[derive(Default)]
pub(super) struct TextureCopy([Option<(wgpu::BindGroupLayout, wgpu::RenderPipeline)>; 2]);

impl TextureCopy {
    pub fn record(
        &mut self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        source: &wgpu::Texture,
        attachment: &wgpu::TextureView,
    ) -> Result<()> {
        let size = source.size();
        let target = attachment.texture().size();
        require!(
            (size.width, size.height) == (target.width, target.height),
            "a texture of {}x{} cannot be copied to a render target of {}x{}",
            size.width,
            size.height,
            target.width,
            target.height
        );
        require!(
            attachment.texture().format() == resources::TEXTURE_FORMAT,
            "a texture cannot be copied to a float render target"
        );
        let is_linear = PassFormat::new(source.format()).is_linear();
        let (layout, pipeline) = match &mut self.0[usize::from(is_linear)] {
            Some(compiled) => compiled,
            none => {
                none.insert(resources::checked(device, "a pipeline to copy textures", || compile(device, is_linear))?)
            }
        };
        let bind_group = resources::checked(device, "a copy of the texture", || {
            let view = source.create_view(&Default::default());
            resources::bind_group(device, layout, [wgpu::BindingResource::TextureView(&view)])
        })?;
        let mut pass = PassFormat::OFFSCREEN.begin(encoder, attachment, Some(Color::TRANSPARENT));
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bind_group, &[]);
        pass.draw(0..3, 0..1);
        Ok(())
    }
}

fn compile(device: &wgpu::Device, is_linear: bool) -> (wgpu::BindGroupLayout, wgpu::RenderPipeline) {
    let label = Some("texture copy");
    let source = wgpu::ShaderSource::Wgsl(SHADER.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
    let group = resources::bind_group_layout(device, &[Binding::UnfilteredTexture]);
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(&group)],
        ..Default::default()
    });
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label,
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("vertex"),
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some("fragment"),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &[("LINEAR_SOURCE", is_linear.into())],
                ..Default::default()
            },
            targets: &[Some(resources::TEXTURE_FORMAT.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    (group, pipeline)
}
