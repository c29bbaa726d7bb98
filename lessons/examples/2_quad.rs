//! Lesson 2: a quad, from a vertex buffer, two shaders and a matrix.

use std::time::Duration;

use bytemuck::{Pod, Zeroable};
use glam::camera::rh::proj::directx::orthographic;
use glam::{Mat4, Vec3};
use lessons::{Args, Gpu, Lesson, Result, Target};
use wgpu::util::DeviceExt;

const BACKGROUND: wgpu::Color = wgpu::Color { r: 31.0 / 255.0, g: 39.0 / 255.0, b: 51.0 / 255.0, a: 1.0 };

fn main() -> Result<()> {
    lessons::run("Lesson 2: a quad", Args::from_env(), |gpu| Ok(Quad::new(gpu)))
}

/// `repr(C)` keeps the fields in this order, and `Pod` lets us view them as bytes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: [f32; 2],
    color: [f32; 3],
}

const TOP_LEFT: Vertex = Vertex { position: [-0.5, -0.5], color: [1.0, 0.2, 0.2] };
const TOP_RIGHT: Vertex = Vertex { position: [0.5, -0.5], color: [1.0, 0.8, 0.2] };
const BOTTOM_LEFT: Vertex = Vertex { position: [-0.5, 0.5], color: [0.2, 0.4, 1.0] };
const BOTTOM_RIGHT: Vertex = Vertex { position: [0.5, 0.5], color: [0.2, 0.9, 0.5] };

/// Two triangles that make a unit square about the origin, with y down.
const QUAD: [Vertex; 6] = [TOP_LEFT, TOP_RIGHT, BOTTOM_LEFT, BOTTOM_LEFT, TOP_RIGHT, BOTTOM_RIGHT];

pub struct Quad {
    vertices: wgpu::Buffer,
    uniforms: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
    pipeline: wgpu::RenderPipeline,
}

impl Quad {
    pub fn new(gpu: &Gpu) -> Self {
        let vertices = gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("quad"),
            contents: bytemuck::cast_slice(&QUAD),
            usage: wgpu::BufferUsages::VERTEX,
        });

        // `COPY_DST` lets us write to it in every frame.
        let uniforms = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("uniforms"),
            size: size_of::<Mat4>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });

        // The layout says what kind of thing is at each binding, and the bind group says which one.
        let layout = gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("quad"),
            entries: &[wgpu::BindGroupLayoutEntry {
                binding: 0,
                visibility: wgpu::ShaderStages::VERTEX,
                ty: wgpu::BindingType::Buffer {
                    ty: wgpu::BufferBindingType::Uniform,
                    has_dynamic_offset: false,
                    min_binding_size: None,
                },
                count: None,
            }],
        });
        let bind_group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("quad"),
            layout: &layout,
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: uniforms.as_entire_binding() }],
        });

        Self { vertices, uniforms, bind_group, pipeline: create_pipeline(gpu, &layout) }
    }
}

/// Compiles the shaders, and fixes all the state that they run with.
fn create_pipeline(gpu: &Gpu, bind_group_layout: &wgpu::BindGroupLayout) -> wgpu::RenderPipeline {
    let device = &gpu.device;
    let shader = gpu.explain_errors(|| device.create_shader_module(wgpu::include_wgsl!("2_quad.wgsl")));
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(bind_group_layout)],
        ..Default::default()
    });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("quad"),
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module: &shader,
            entry_point: Some("vertex"),
            compilation_options: Default::default(),
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<Vertex>() as u64,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x3],
            })],
        },
        fragment: Some(wgpu::FragmentState {
            module: &shader,
            entry_point: Some("fragment"),
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState {
                format: gpu.format,
                blend: None,
                write_mask: wgpu::ColorWrites::ALL,
            })],
        }),
        // The defaults: a list of triangles, none culled, no depth buffer, and one sample a pixel.
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

impl Lesson for Quad {
    fn draw(&mut self, gpu: &Gpu, target: &Target, time: Duration) {
        // From pixels, with y down, to clip space. The arguments are left, right, bottom, top, near and far.
        let clip_from_pixels = orthographic(0.0, target.size.x, target.size.y, 0.0, -1.0, 1.0);
        // Read it from the end: scale the unit square, turn it, and move it to the middle.
        let pixels_from_quad = Mat4::from_translation((target.size / 2.0).extend(0.0))
            * Mat4::from_rotation_z(0.3 * time.as_secs_f32())
            * Mat4::from_scale(Vec3::splat(target.size.min_element() / 2.0));
        let clip_from_quad = clip_from_pixels * pixels_from_quad;
        gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&clip_from_quad));

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.view,
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(BACKGROUND), store: wgpu::StoreOp::Store },
                depth_slice: None,
                resolve_target: None,
            })],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        // Six vertices, and one instance of them.
        pass.draw(0..6, 0..1);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }
}
