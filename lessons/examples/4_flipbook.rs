//! Lesson 4: numbered files in a texture array, and the layer chosen by a uniform index.

use std::path::Path;
use std::time::Duration;

use bytemuck::{Pod, Zeroable};
use glam::camera::rh::proj::directx::orthographic;
use glam::{Mat4, UVec2, Vec2};
use image::{ImageFormat, Rgba, RgbaImage};
use lessons::{Args, Gpu, Lesson, Result, Target};
use wgpu::util::DeviceExt;

const BACKGROUND: wgpu::Color = wgpu::Color { r: 31.0 / 255.0, g: 39.0 / 255.0, b: 51.0 / 255.0, a: 1.0 };

/// The time that all the frames take together.
const PERIOD: Duration = Duration::from_secs(2);

fn main() -> Result<()> {
    let mut args = Args::from_env();
    let frames = load_frames(&args.path("--frames", "assets/fox")?)?;
    lessons::run("Lesson 4: the flipbook", args, |gpu| Flipbook::new(gpu, &frames))
}

/// Loads the images of a folder, in the order of the last number in their names.
pub fn load_frames(folder: &Path) -> Result<Vec<RgbaImage>> {
    let mut numbered = Vec::new();
    for entry in folder.read_dir().map_err(|cause| format!("{}: {cause}", folder.display()))? {
        let path = entry?.path();
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let number = name.rsplit(|letter: char| !letter.is_ascii_digit()).find_map(|digits| digits.parse::<u64>().ok());
        let is_image = matches!(ImageFormat::from_path(&path), Ok(ImageFormat::Png | ImageFormat::Jpeg));
        // macOS leaves hidden files such as `._1.png` beside the real ones.
        if let Some(number) = number.filter(|_| is_image && !name.starts_with('.')) {
            numbered.push((number, path));
        }
    }
    // Sorting by name would put 10 before 2.
    numbered.sort();
    if let Some([(number, one), (_, other)]) = numbered.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Err(format!("{} and {} both have the number {number}", one.display(), other.display()).into());
    }

    let mut frames: Vec<RgbaImage> = Vec::new();
    for (_, path) in &numbered {
        let frame = load_image(path)?;
        let [size, first_size] = [&frame, frames.first().unwrap_or(&frame)].map(RgbaImage::dimensions);
        if size != first_size {
            let (path, first) = (path.display(), numbered[0].1.display());
            return Err(format!("{path} has the size {size:?}, but {first} has {first_size:?}").into());
        }
        frames.push(frame);
    }
    if frames.is_empty() {
        return Err(format!("{} has no numbered images, such as 1.png", folder.display()).into());
    }
    Ok(frames)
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

/// Copies each frame into one layer of a texture array.
fn create_texture_array(gpu: &Gpu, frames: &[RgbaImage]) -> Result<wgpu::TextureView> {
    let ((width, height), layers) = (frames[0].dimensions(), frames.len() as u32);
    let limits = gpu.device.limits();
    let (max_side, max_layers) = (limits.max_texture_dimension_2d, limits.max_texture_array_layers);
    if width.max(height) > max_side || layers > max_layers {
        let allowed = format!("{max_layers} of {max_side}x{max_side}");
        return Err(format!("there are {layers} frames of {width}x{height}, and this device allows {allowed}").into());
    }
    // OpenGL takes one layer for a plain texture, and square layers in sixes for cube maps. A spare one avoids both.
    let spare = u32::from(layers == 1 || layers.is_multiple_of(6));
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: Some("frames"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: layers + spare },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    });
    for (frame, layer) in frames.iter().zip(0..) {
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y: 0, z: layer }, ..texture.as_image_copy() },
            frame,
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * width), rows_per_image: None },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
    }
    Ok(texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2Array),
        ..Default::default()
    }))
}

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

/// It has to match `Uniforms` in the shader, byte for byte.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniforms {
    clip_from_quad: Mat4,
    layer: u32,
    /// WGSL rounds the size of this struct up to a multiple of 16 bytes.
    padding: [u32; 3],
}

pub struct Flipbook {
    size: Vec2,
    frame_count: u32,
    vertices: wgpu::Buffer,
    uniforms: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
    pipeline: wgpu::RenderPipeline,
}

impl Flipbook {
    pub fn new(gpu: &Gpu, frames: &[RgbaImage]) -> Result<Self> {
        let vertices = gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("quad"),
            contents: bytemuck::cast_slice(&QUAD),
            usage: wgpu::BufferUsages::VERTEX,
        });
        let uniforms = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("uniforms"),
            size: size_of::<Uniforms>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let texture = create_texture_array(gpu, frames)?;
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });

        let pipeline = create_pipeline(gpu);
        let bind_group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("flipbook"),
            // The pipeline has no layout of ours, so wgpu has worked one out from the shader.
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: uniforms.as_entire_binding() },
                wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::TextureView(&texture) },
                wgpu::BindGroupEntry { binding: 2, resource: wgpu::BindingResource::Sampler(&sampler) },
            ],
        });

        let size = UVec2::from(frames[0].dimensions()).as_vec2();
        Ok(Self { size, frame_count: frames.len() as u32, vertices, uniforms, bind_group, pipeline })
    }
}

fn create_pipeline(gpu: &Gpu) -> wgpu::RenderPipeline {
    let device = &gpu.device;
    let shader = gpu.explain_errors(|| device.create_shader_module(wgpu::include_wgsl!("4_flipbook.wgsl")));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("flipbook"),
        layout: None,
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

impl Lesson for Flipbook {
    fn draw(&mut self, gpu: &Gpu, target: &Target, time: Duration) {
        let frames_so_far = time.as_nanos() * u128::from(self.frame_count) / PERIOD.as_nanos();
        let layer = (frames_so_far % u128::from(self.frame_count)) as u32;

        let size = self.size * (target.size / self.size).min_element();
        // A corner on a whole pixel keeps an unscaled image sharp.
        let corner = ((target.size - size) / 2.0).round();
        let clip_from_quad = orthographic(0.0, target.size.x, target.size.y, 0.0, -1.0, 1.0)
            * Mat4::from_translation((corner + size / 2.0).extend(0.0))
            * Mat4::from_scale(size.extend(1.0));
        let uniforms = Uniforms { clip_from_quad, layer, padding: [0; 3] };
        gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&uniforms));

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
