//! Lesson 5: an FPS counter, a frame cap, and a race between three ways to pick the frame.

use std::path::Path;
use std::time::Duration;

use bytemuck::{Pod, Zeroable};
use glam::camera::rh::proj::directx::orthographic;
use glam::{Mat4, UVec2, Vec2, vec2};
use image::{ImageFormat, Rgba, RgbaImage};
use lessons::{Args, Gpu, Lesson, Result, Target};
use wgpu::util::DeviceExt;

const BACKGROUND: wgpu::Color = wgpu::Color { r: 31.0 / 255.0, g: 39.0 / 255.0, b: 51.0 / 255.0, a: 1.0 };

/// The time that all the frames take together.
const PERIOD: Duration = Duration::from_secs(2);

/// A runner crosses the window in this many loops.
const LOOPS_PER_LAP: u64 = 3;

fn main() -> Result<()> {
    let mut args = Args::from_env();
    let frames = load_frames(&args.path("--frames", "assets/fox")?)?;
    let pacer = Pacer::new(args.value("--fps-cap")?.unwrap_or(0), args.value("--lag")?.unwrap_or(0));
    lessons::run("Lesson 5: time", args, |gpu| Race::new(gpu, &frames, pacer))
}

/// Measures the frame rate over one second at a time.
#[derive(Default)]
pub struct FpsCounter {
    /// When this second began.
    start: Option<Duration>,
    renders: u32,
}

impl FpsCounter {
    /// Counts a render. About once a second, it returns the rate.
    pub fn count(&mut self, time: Duration) -> Option<f64> {
        let Some(start) = self.start else {
            // The first render only starts the clock.
            self.start = Some(time);
            return None;
        };
        self.renders += 1;
        let elapsed = time - start;
        if elapsed < Duration::from_secs(1) {
            return None;
        }
        let fps = f64::from(self.renders) / elapsed.as_secs_f64();
        *self = Self { start: Some(time), renders: 0 };
        Some(fps)
    }
}

/// Decides when the next render may begin.
#[derive(Clone, Copy)]
pub struct Pacer {
    interval: Duration,
    lag: Duration,
    next: Duration,
}

impl Pacer {
    /// A cap of 0 is no cap. With lag, each render seems to take at least that long.
    pub fn new(fps_cap: u32, lag_milliseconds: u32) -> Self {
        let interval = Duration::from_secs(1).checked_div(fps_cap).unwrap_or_default();
        Self { interval, lag: Duration::from_millis(lag_milliseconds.into()), next: Duration::ZERO }
    }

    fn render_began(&mut self, time: Duration) {
        // The window may be drawn early, as when it is resized. That takes no slot.
        if time < self.next {
            return;
        }
        // Counting from the slot, and not from now, keeps a late wake-up from slowing the rate.
        // After a stall it starts afresh, so no burst of renders tries to catch up.
        let slot = if time - self.next < self.interval { self.next } else { time };
        self.next = (slot + self.interval).max(time + self.lag);
    }
}

/// How many frames of the animation each of three rules has played.
#[derive(Default)]
pub struct Rules {
    pub every_render: u64,
    pub timer: u64,
    timer_start: Duration,
    pub clock: u64,
}

impl Rules {
    pub fn advance(&mut self, time: Duration, frame_count: u32) {
        // 1. The next frame on every render.
        self.every_render += 1;

        // 2. The next frame once a frame's time has passed.
        if time - self.timer_start >= PERIOD / frame_count {
            self.timer += 1;
            self.timer_start = time;
        }

        // 3. The frame that belongs to this time.
        self.clock = (time.as_nanos() * u128::from(frame_count) / PERIOD.as_nanos()) as u64;
    }
}

pub struct Race {
    counter: FpsCounter,
    pacer: Pacer,
    rules: Rules,
    title: Option<String>,
    size: Vec2,
    frame_count: u32,
    /// One for each rule, from the top.
    lanes: [Lane; 3],
    vertices: wgpu::Buffer,
    pipeline: wgpu::RenderPipeline,
}

struct Lane {
    uniforms: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
}

impl Lesson for Race {
    fn draw(&mut self, gpu: &Gpu, target: &Target, time: Duration) {
        self.pacer.render_began(time);
        self.rules.advance(time, self.frame_count);
        let Rules { every_render, timer, clock, .. } = self.rules;
        if let Some(fps) = self.counter.count(time) {
            let played = format!("every render {every_render}, timer {timer}, clock {clock}");
            self.title = Some(format!("Lesson 5: {fps:.1} fps. Frames played, from the top: {played}"));
        }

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
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        for (row, played) in [every_render, timer, clock].into_iter().enumerate() {
            // Every write happens before any draw call of the submission, so each lane needs a buffer of its own.
            let lane = &self.lanes[row];
            gpu.queue.write_buffer(&lane.uniforms, 0, bytemuck::bytes_of(&self.runner(target, row, played)));
            pass.set_bind_group(0, &lane.bind_group, &[]);
            pass.draw(0..6, 0..1);
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }

    fn next_frame_at(&self) -> Duration {
        self.pacer.next
    }

    fn take_title(&mut self) -> Option<String> {
        self.title.take()
    }
}

impl Race {
    /// A runner takes one step to the right for each frame that it has played.
    fn runner(&self, target: &Target, row: usize, played: u64) -> Uniforms {
        let cell = target.size / 3.0;
        let size = self.size * (cell / self.size).min_element();
        let steps_per_lap = LOOPS_PER_LAP * u64::from(self.frame_count);
        let progress = (played % steps_per_lap) as f32 / steps_per_lap as f32;
        let center = cell * vec2(0.5 + 2.0 * progress, 0.5 + row as f32);
        let clip_from_quad = orthographic(0.0, target.size.x, target.size.y, 0.0, -1.0, 1.0)
            * Mat4::from_translation(center.extend(0.0))
            * Mat4::from_scale(size.extend(1.0));
        Uniforms { clip_from_quad, layer: (played % u64::from(self.frame_count)) as u32, padding: [0; 3] }
    }

    // The rest of this file is lesson 4's, except that there are three uniform buffers.

    pub fn new(gpu: &Gpu, frames: &[RgbaImage], pacer: Pacer) -> Result<Self> {
        let vertices = gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("quad"),
            contents: bytemuck::cast_slice(&QUAD),
            usage: wgpu::BufferUsages::VERTEX,
        });
        let texture = create_texture_array(gpu, frames)?;
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        let pipeline = create_pipeline(gpu);
        let lanes = std::array::from_fn(|_| {
            let uniforms = gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("uniforms"),
                size: size_of::<Uniforms>() as u64,
                usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            });
            let bind_group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some("lane"),
                layout: &pipeline.get_bind_group_layout(0),
                entries: &[
                    wgpu::BindGroupEntry { binding: 0, resource: uniforms.as_entire_binding() },
                    wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::TextureView(&texture) },
                    wgpu::BindGroupEntry { binding: 2, resource: wgpu::BindingResource::Sampler(&sampler) },
                ],
            });
            Lane { uniforms, bind_group }
        });
        let (size, frame_count) = (UVec2::from(frames[0].dimensions()).as_vec2(), frames.len() as u32);
        let (counter, rules) = Default::default();
        Ok(Self { counter, pacer, rules, title: None, size, frame_count, lanes, vertices, pipeline })
    }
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

fn create_pipeline(gpu: &Gpu) -> wgpu::RenderPipeline {
    let device = &gpu.device;
    let shader = gpu.explain_errors(|| device.create_shader_module(wgpu::include_wgsl!("5_time.wgsl")));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("runner"),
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
