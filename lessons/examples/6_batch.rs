//! Lesson 6: a sprite batch, which draws any number of sprites from one sheet in one call.

use std::f32::consts::{FRAC_PI_4, TAU};
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use bytemuck::{Pod, Zeroable};
use glam::camera::rh::proj::directx::orthographic;
use glam::{Affine2, Mat4, UVec2, Vec2, uvec2, vec2};
use image::{ImageFormat, Rgba, RgbaImage, imageops};
use lessons::{Args, Gpu, Lesson, Result, Target};

const BACKGROUND: wgpu::Color = wgpu::Color { r: 31.0 / 255.0, g: 39.0 / 255.0, b: 51.0 / 255.0, a: 1.0 };

/// The time that all the frames take together.
const PERIOD: Duration = Duration::from_secs(2);

/// The longer side of a frame on the sheet, in texels.
const CELL_SIDE: f32 = 256.0;

fn main() -> Result<()> {
    let mut args = Args::from_env();
    let frames = load_frames(&args.path("--frames", "assets/fox")?)?;
    let sheet = Sheet::pack(&frames);
    let count = args.value("--sprites")?.unwrap_or(40);
    if count > 1_000_000 {
        return Err("--sprites may be 1000000 at most".into());
    }
    lessons::run("Lesson 6: a sprite batch", args, |gpu| Parade::new(gpu, &sheet, count))
}

/// A rectangle of the sheet, in texels.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Rect {
    pub corner: Vec2,
    pub size: Vec2,
}

/// All the frames in one image, and where each of them is.
pub struct Sheet {
    pub image: RgbaImage,
    pub cells: Vec<Rect>,
}

impl Sheet {
    /// Scales the frames to the size of a cell, and lays them out in rows.
    pub fn pack(frames: &[RgbaImage]) -> Self {
        let size = UVec2::from(frames[0].dimensions()).as_vec2();
        let cell = (size * CELL_SIDE / size.max_element()).ceil().as_uvec2();
        let columns = (frames.len() as f32).sqrt().ceil() as u32;
        let mut image = RgbaImage::new(cell.x * columns, cell.y * (frames.len() as u32).div_ceil(columns));
        let mut cells = Vec::new();
        for (frame, index) in frames.iter().zip(0..) {
            let corner = uvec2(index % columns, index / columns) * cell;
            let scaled = imageops::resize(frame, cell.x, cell.y, imageops::Triangle);
            imageops::replace(&mut image, &scaled, corner.x.into(), corner.y.into());
            cells.push(Rect { corner: corner.as_vec2(), size: cell.as_vec2() });
        }
        Self { image, cells }
    }
}

/// The arguments of `D3DXMatrixTransformation2D`. Angles are radians, clockwise on screen.
#[derive(Clone, Copy)]
pub struct Transformation {
    pub scaling_center: Vec2,
    pub scaling_angle: f32,
    pub scale: Vec2,
    pub rotation_center: Vec2,
    pub angle: f32,
    pub translation: Vec2,
}

impl Transformation {
    /// Scales about one point, rotates about another, and then translates.
    fn matrix(self) -> Affine2 {
        let about = |center: Vec2, change: Affine2| {
            Affine2::from_translation(center) * change * Affine2::from_translation(-center)
        };
        let scaling = Affine2::from_angle(self.scaling_angle)
            * Affine2::from_scale(self.scale)
            * Affine2::from_angle(-self.scaling_angle);
        Affine2::from_translation(self.translation)
            * about(self.rotation_center, Affine2::from_angle(self.angle))
            * about(self.scaling_center, scaling)
    }
}

pub struct Sprite {
    pub source: Rect,
    /// It takes texels, counted from the source's corner, to the world.
    pub transformation: Transformation,
    /// Red, green, blue and straight alpha. The sprite is multiplied by it.
    pub tint: [u8; 4],
}

/// One sprite as the vertex shader gets it, in 44 bytes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    /// The 2x3 matrix, as its x axis, its y axis and its origin.
    matrix: [f32; 6],
    source: Rect,
    tint: [u8; 4],
}

pub struct SpriteBatch {
    queued: Vec<Instance>,
    instances: wgpu::Buffer,
    uniforms: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
    pipeline: wgpu::RenderPipeline,
}

impl SpriteBatch {
    pub fn new(gpu: &Gpu, sheet: &RgbaImage) -> Result<Self> {
        let instances = create_buffer(gpu, size_of::<Instance>(), wgpu::BufferUsages::VERTEX);
        let uniforms = create_buffer(gpu, size_of::<Mat4>(), wgpu::BufferUsages::UNIFORM);
        let texture = create_texture(gpu, sheet)?;
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        let pipeline = create_pipeline(gpu);
        let bind_group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("batch"),
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: uniforms.as_entire_binding() },
                wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::TextureView(&texture) },
                wgpu::BindGroupEntry { binding: 2, resource: wgpu::BindingResource::Sampler(&sampler) },
            ],
        });
        Ok(Self { queued: Vec::new(), instances, uniforms, bind_group, pipeline })
    }

    /// Queues a sprite, in front of those before it. It makes no call to wgpu.
    pub fn push(&mut self, sprite: &Sprite) {
        let matrix = sprite.transformation.matrix().to_cols_array();
        self.queued.push(Instance { matrix, source: sprite.source, tint: sprite.tint });
    }

    /// Uploads the queued sprites, and returns their range of instances.
    pub fn upload(&mut self, gpu: &Gpu, clip_from_world: Mat4) -> Range<u32> {
        let bytes: &[u8] = bytemuck::cast_slice(&self.queued);
        // A buffer cannot be resized. Doubling it means that a growing crowd seldom needs a new one.
        if bytes.len() as u64 > self.instances.size() {
            self.instances = create_buffer(gpu, bytes.len().next_power_of_two(), wgpu::BufferUsages::VERTEX);
        }
        gpu.queue.write_buffer(&self.instances, 0, bytes);
        gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&clip_from_world));
        let count = self.queued.len() as u32;
        self.queued.clear();
        0..count
    }

    pub fn bind(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        pass.set_vertex_buffer(0, self.instances.slice(..));
    }
}

fn create_buffer(gpu: &Gpu, bytes: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("batch"),
        size: bytes as u64,
        usage: usage | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

fn create_pipeline(gpu: &Gpu) -> wgpu::RenderPipeline {
    let shader = gpu.explain_errors(|| gpu.device.create_shader_module(wgpu::include_wgsl!("6_batch.wgsl")));
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("batch"),
        layout: None,
        vertex: wgpu::VertexState {
            module: &shader,
            entry_point: Some("vertex"),
            compilation_options: Default::default(),
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<Instance>() as u64,
                // All four vertices of a sprite read the same element.
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![
                    0 => Float32x2, 1 => Float32x2, 2 => Float32x2, // The matrix.
                    3 => Float32x2, 4 => Float32x2, // The source's corner and size.
                    5 => Unorm8x4, // The tint. The shader sees each byte as a float from 0 to 1.
                ],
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
        // In a strip, each vertex makes a triangle with the two before it, so four make a quad.
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

/// The scene: `count` sprites that run round in a spiral, and a large one that wobbles in the middle.
pub fn sprites(cells: &[Rect], count: u32, time: Duration) -> impl Iterator<Item = Sprite> {
    const TINTS: [[u8; 4]; 4] =
        [[255, 255, 255, 255], [140, 255, 160, 255], [150, 170, 255, 255], [255, 255, 255, 110]];
    let seconds = time.as_secs_f32();
    let frame = (time.as_nanos() * cells.len() as u128 / PERIOD.as_nanos()) as usize;
    let middle = cells[0].size / 2.0;
    let centered = Transformation {
        scaling_center: middle,
        scaling_angle: 0.0,
        scale: Vec2::ONE,
        rotation_center: middle,
        angle: 0.0,
        translation: -middle,
    };

    let runners = (0..count).map(move |index| {
        let along = index as f32 / count as f32;
        let angle = 3.0 * TAU * along + 0.4 * seconds;
        let position = Vec2::from_angle(angle).rotate(vec2(0.0, -150.0 - 220.0 * along));
        let transformation =
            Transformation { scale: Vec2::splat(0.3 + 0.4 * along), angle, translation: position - middle, ..centered };
        let index = index as usize;
        Sprite { source: cells[(frame + index) % cells.len()], transformation, tint: TINTS[index % TINTS.len()] }
    });

    // Stretching along a diagonal shears it.
    let stretch = 0.15 * (2.0 * seconds).sin();
    let transformation =
        Transformation { scaling_angle: FRAC_PI_4, scale: vec2(1.0 + stretch, 1.0 - stretch), ..centered };
    runners.chain([Sprite { source: cells[frame % cells.len()], transformation, tint: [255; 4] }])
}

pub struct Parade {
    batch: SpriteBatch,
    cells: Vec<Rect>,
    count: u32,
}

impl Parade {
    pub fn new(gpu: &Gpu, sheet: &Sheet, count: u32) -> Result<Self> {
        Ok(Self { batch: SpriteBatch::new(gpu, &sheet.image)?, cells: sheet.cells.clone(), count })
    }
}

impl Lesson for Parade {
    fn draw(&mut self, gpu: &Gpu, target: &Target, time: Duration) {
        for sprite in sprites(&self.cells, self.count, time) {
            self.batch.push(&sprite);
        }
        // The camera has the origin in the middle, and sees 600 units from top to bottom in any window.
        let half = target.size * (300.0 / target.size.y);
        let instances = self.batch.upload(gpu, orthographic(-half.x, half.x, half.y, -half.y, -1.0, 1.0));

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
        self.batch.bind(&mut pass);
        // Four vertices for each instance: one draw call, however many sprites there are.
        pass.draw(0..4, instances);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }
}

// The rest of this file is from lessons 3 and 4.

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
