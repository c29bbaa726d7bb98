//! Lesson 3: an image on the quad, through a texture and a sampler, blended over the background.

use std::path::Path;
use std::time::Duration;

use bytemuck::{Pod, Zeroable};
use glam::camera::rh::proj::directx::orthographic;
use glam::{Mat4, UVec2, Vec2};
use image::{Rgba, RgbaImage};
use lessons::{Args, Gpu, Lesson, Result, Target};
use wgpu::util::DeviceExt;

const BACKGROUND: wgpu::Color = wgpu::Color { r: 0.8, g: 232.0 / 255.0, b: 1.0, a: 1.0 };

fn main() -> Result<()> {
    let mut args = Args::from_env();
    let image = load_image(&args.path("--image", "assets/fox/1.png")?)?;
    lessons::run("Lesson 3: a texture", args, |gpu| Picture::new(gpu, &image))
}

/// Decodes a file, and multiplies each colour by its alpha.
fn load_image(path: &Path) -> Result<RgbaImage> {
    let image = image::open(path).map_err(|cause| format!("{}: {cause}", path.display()))?;
    Ok(premultiplied(image.into_rgba8()))
}

pub fn premultiplied(mut image: RgbaImage) -> RgbaImage {
    for Rgba([red, green, blue, alpha]) in image.pixels_mut() {
        for channel in [red, green, blue] {
            // Adding 127 rounds to the nearest value.
            *channel = ((u16::from(*channel) * u16::from(*alpha) + 127) / 255) as u8;
        }
    }
    image
}

/// Copies the image to the GPU, and returns the view through which a shader reads it.
fn create_texture(gpu: &Gpu, image: &RgbaImage) -> Result<wgpu::TextureView> {
    let (width, height) = image.dimensions();
    let max_side = gpu.device.limits().max_texture_dimension_2d;
    if width.max(height) > max_side {
        return Err(format!("the image is {width}x{height}, and this device allows {max_side} pixels a side").into());
    }
    let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: Some("image"),
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    });
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * width), rows_per_image: None };
    gpu.queue.write_texture(texture.as_image_copy(), image, layout, size);
    Ok(texture.create_view(&Default::default()))
}

/// `uv` is a point of the texture: (0, 0) is its top-left corner, and (1, 1) its bottom-right.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: [f32; 2],
    uv: [f32; 2],
}

const QUAD: [Vertex; 6] = [
    Vertex { position: [-0.5, -0.5], uv: [0.0, 0.0] },
    Vertex { position: [0.5, -0.5], uv: [1.0, 0.0] },
    Vertex { position: [-0.5, 0.5], uv: [0.0, 1.0] },
    Vertex { position: [-0.5, 0.5], uv: [0.0, 1.0] },
    Vertex { position: [0.5, -0.5], uv: [1.0, 0.0] },
    Vertex { position: [0.5, 0.5], uv: [1.0, 1.0] },
];

pub struct Picture {
    size: Vec2,
    vertices: wgpu::Buffer,
    uniforms: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
    pipeline: wgpu::RenderPipeline,
}

impl Picture {
    pub fn new(gpu: &Gpu, image: &RgbaImage) -> Result<Self> {
        let vertices = gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("quad"),
            contents: bytemuck::cast_slice(&QUAD),
            usage: wgpu::BufferUsages::VERTEX,
        });
        let uniforms = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("uniforms"),
            size: size_of::<Mat4>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let texture = create_texture(gpu, image)?;
        // By default, a point outside the texture takes the colour of the nearest edge.
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });

        let layout = create_bind_group_layout(gpu);
        let bind_group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("picture"),
            layout: &layout,
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: uniforms.as_entire_binding() },
                wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::TextureView(&texture) },
                wgpu::BindGroupEntry { binding: 2, resource: wgpu::BindingResource::Sampler(&sampler) },
            ],
        });

        let size = UVec2::from(image.dimensions()).as_vec2();
        Ok(Self { size, vertices, uniforms, bind_group, pipeline: create_pipeline(gpu, &layout) })
    }
}

fn create_bind_group_layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
    let entry = |binding, visibility, ty| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let uniforms = wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let texture = wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: true },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some("picture"),
        entries: &[
            entry(0, wgpu::ShaderStages::VERTEX, uniforms),
            entry(1, wgpu::ShaderStages::FRAGMENT, texture),
            entry(2, wgpu::ShaderStages::FRAGMENT, sampler),
        ],
    })
}

fn create_pipeline(gpu: &Gpu, bind_group_layout: &wgpu::BindGroupLayout) -> wgpu::RenderPipeline {
    let device = &gpu.device;
    let shader = gpu.explain_errors(|| device.create_shader_module(wgpu::include_wgsl!("3_texture.wgsl")));
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(bind_group_layout)],
        ..Default::default()
    });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("picture"),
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
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState {
                format: gpu.format,
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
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

impl Lesson for Picture {
    fn draw(&mut self, gpu: &Gpu, target: &Target, _: Duration) {
        // As large as fits, without changing its shape.
        let size = self.size * (target.size / self.size).min_element();
        let clip_from_quad = orthographic(0.0, target.size.x, target.size.y, 0.0, -1.0, 1.0)
            * Mat4::from_translation((target.size / 2.0).extend(0.0))
            * Mat4::from_scale(size.extend(1.0));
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
        pass.draw(0..6, 0..1);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }
}
