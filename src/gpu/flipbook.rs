//! The flipbook pipeline: one textured quad, whose image is one layer of a texture array.
//!
//! `lessons/` builds the same in plain wgpu, and `docs/flipbook.md` says what this one adds.

use bytemuck::{Pod, Zeroable};
use glam::Mat4;
use glam::camera::rh::proj::directx::orthographic;

use super::flipbook_textures::FlipbookTextures;
use super::pass::PassFormat;
use super::resources::{self, Binding};
use super::uploader::Uploader;
use crate::draw::Flipbook;
use crate::error::Result;
use crate::geom::{Rect, Screen};

pub(super) const SHADER: &str =
    concat!(include_str!("../../shaders/flipbook.wgsl"), include_str!("../../shaders/color.wgsl"));

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: [f32; 2],
    uv: [f32; 2],
}

/// Two triangles that make a unit square about the origin, with y down.
const QUAD: [Vertex; 6] = [
    Vertex { position: [-0.5, -0.5], uv: [0.0, 0.0] },
    Vertex { position: [0.5, -0.5], uv: [1.0, 0.0] },
    Vertex { position: [-0.5, 0.5], uv: [0.0, 1.0] },
    Vertex { position: [-0.5, 0.5], uv: [0.0, 1.0] },
    Vertex { position: [0.5, -0.5], uv: [1.0, 0.0] },
    Vertex { position: [0.5, 0.5], uv: [1.0, 1.0] },
];

/// Everything that is uploaded to change the frame. Twin: `Uniforms` in `shaders/flipbook.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Uniforms {
    pub clip_from_quad: Mat4,
    pub layer: u32,
    padding: [u32; 3],
}

/// What is made once and shared by every flipbook.
pub(crate) struct FlipbookPipeline {
    pipeline: wgpu::RenderPipeline,
    vertices: wgpu::Buffer,
    sampler: wgpu::Sampler,
    quad_layout: wgpu::BindGroupLayout,
    textures: FlipbookTextures,
}

/// One flipbook on screen. Each has its own uniforms, since all uploads are done before any drawing.
pub(crate) struct FlipbookQuad {
    uniforms: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
    frames: Option<wgpu::BindGroup>,
}

impl FlipbookPipeline {
    /// Step 1, once: compile the shaders, and fix all the state that they run with.
    pub fn new(uploader: &mut Uploader<'_>, format: PassFormat) -> Result<Self> {
        let device = uploader.device;
        let shader = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("flipbook"),
            source: wgpu::ShaderSource::Wgsl(SHADER.into()),
        });
        let quad_layout = resources::bind_group_layout(device, &[Binding::Uniform, Binding::Sampler]);
        let frames_layout = resources::bind_group_layout(device, &[Binding::TextureArray]);
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&quad_layout), Some(&frames_layout)],
            ..Default::default()
        });
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("flipbook"),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &shader,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers: &[Some(wgpu::VertexBufferLayout {
                    array_stride: size_of::<Vertex>() as u64,
                    step_mode: wgpu::VertexStepMode::Vertex,
                    attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2],
                })],
            },
            fragment: Some(wgpu::FragmentState {
                module: &shader,
                entry_point: Some("fragment"),
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &[("kineograph_LINEAR_TARGET", format.is_linear().into())],
                    ..Default::default()
                },
                targets: &[Some(wgpu::ColorTargetState {
                    format: format.color,
                    blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            // The defaults: a list of triangles, none culled, no depth buffer, one sample a pixel.
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let vertices = resources::buffer(device, "a flipbook's quad", size_of_val(&QUAD), wgpu::BufferUsages::VERTEX)?;
        uploader.write_values(&vertices, 0, &QUAD);
        let sampler = resources::sampler(device, wgpu::FilterMode::Linear);
        Ok(Self { pipeline, vertices, sampler, quad_layout, textures: FlipbookTextures::new(frames_layout) })
    }

    /// Step 2, once for each flipbook on screen: make its uniform buffer and bind it.
    pub fn new_quad(&self, device: &wgpu::Device) -> Result<FlipbookQuad> {
        let uniforms =
            resources::buffer(device, "a flipbook's uniforms", size_of::<Uniforms>(), wgpu::BufferUsages::UNIFORM)?;
        let bindings = [uniforms.as_entire_binding(), wgpu::BindingResource::Sampler(&self.sampler)];
        Ok(FlipbookQuad {
            bind_group: resources::bind_group(device, &self.quad_layout, bindings),
            uniforms,
            frames: None,
        })
    }

    /// Step 3, every frame: say where the quad goes and which array layer it shows. The pixels are
    /// uploaded the first time only.
    pub fn prepare(
        &mut self,
        uploader: &mut Uploader<'_>,
        quad: &mut FlipbookQuad,
        book: &Flipbook,
        index: usize,
        area: Rect,
        screen: Screen,
    ) -> Result<()> {
        let page = self.textures.find(uploader, book, index)?;
        quad.frames = Some(page.bind_group);

        // The camera: logical pixels with y down, to clip space with y up.
        let size = screen.rect().size();
        let clip_from_screen = orthographic(0.0, size.x, size.y, 0.0, -1.0, 1.0);
        // A corner on a whole pixel keeps an unscaled image sharp.
        let corner = (area.min * screen.scale_factor).round() / screen.scale_factor;
        let screen_from_quad = Mat4::from_translation((corner + area.size() / 2.0).extend(0.0))
            * Mat4::from_scale(area.size().extend(1.0));

        let uniforms =
            Uniforms { clip_from_quad: clip_from_screen * screen_from_quad, layer: page.layer, padding: [0; 3] };
        uploader.write_values(&quad.uniforms, 0, &[uniforms]);
        Ok(())
    }

    /// Step 4, every frame: record the draw call.
    pub fn render(&self, quad: &FlipbookQuad, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &quad.bind_group, &[]);
        pass.set_bind_group(1, quad.frames.as_ref(), &[]);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.draw(0..QUAD.len() as u32, 0..1);
    }

    /// Frees the textures of flipbooks that have been dropped.
    pub fn free_dropped(&mut self) {
        self.textures.free_dropped();
    }
}
