//! A wgpu program with a device, a pipeline and a pass of its own, to which kineograph adds world
//! sprites and a HUD.

mod overlay;
#[cfg(test)]
mod tests;

use std::error::Error;
use std::sync::mpsc;
use std::time::Duration;

use kineograph::image::RgbaImage;
use kineograph::{PassFormat, Screen};

use overlay::Overlay;

/// The side of the target. A row is then 256 bytes, so reading it back needs no padding.
const SIDE: u32 = 64;
const COLOR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// Instance 0 is a near, red triangle over the top-left half. Instance 1 is a far, blue one over
/// the bottom-left half.
const SHADER: &str = "
struct Corner {
    @builtin(position) position: vec4f,
    @location(0) color: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Corner {
    let far = f32(instance);
    var corners = array(vec2f(-1.0, 1.0), vec2f(-1.0, -1.0), vec2f(1.0, 1.0 - 2.0 * far));
    return Corner(vec4f(corners[index], 0.25 + 0.5 * far, 1.0), vec4f(1.0 - far, 0.0, far, 1.0));
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
    return corner.color;
}";

/// A result with any of wgpu's errors or kineograph's.
pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The program, with all that it keeps from frame to frame.
pub struct Host {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::RenderPipeline,
    color: wgpu::Texture,
    depth: wgpu::Texture,
    overlay: Overlay,
}

impl Host {
    /// Opens a software adapter, with no display. Metal has none, so there it takes the GPU.
    pub fn new() -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let wanted =
            wgpu::RequestAdapterOptions { force_fallback_adapter: !cfg!(target_os = "macos"), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&wanted))?;
        let needs =
            wgpu::DeviceDescriptor { required_limits: wgpu::Limits::downlevel_defaults(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&needs))?;
        Ok(Self {
            pipeline: triangle_pipeline(&device),
            color: attachment(&device, COLOR, wgpu::TextureUsages::COPY_SRC),
            depth: attachment(&device, DEPTH, wgpu::TextureUsages::empty()),
            overlay: Overlay::new(PassFormat::new(COLOR).depth(DEPTH))?,
            device,
            queue,
        })
    }

    /// Moves on by `dt`, draws a frame and reads it back.
    pub fn frame(&mut self, dt: Duration) -> Result<RgbaImage> {
        self.overlay.prepare(&self.device, &self.queue, Screen::new(SIDE, SIDE), dt)?;

        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = self.begin_pass(&mut encoder);
        pass.set_pipeline(&self.pipeline);
        pass.draw(0..3, 0..1);
        self.overlay.render_world(&mut pass);
        // Drawn after the sprites, to show that they leave the depth buffer as it was.
        pass.set_pipeline(&self.pipeline);
        pass.draw(0..3, 1..2);
        self.overlay.render_hud(&mut pass);
        drop(pass);
        self.submit_and_read(encoder)
    }

    fn begin_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.color.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth.create_view(&Default::default()),
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }

    fn submit_and_read(&self, mut encoder: wgpu::CommandEncoder) -> Result<RgbaImage> {
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(4 * SIDE * SIDE),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIDE), ..Default::default() };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(self.color.as_image_copy(), destination, self.color.size());
        self.queue.submit([encoder.finish()]);

        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |outcome| _ = sender.send(outcome));
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        mapped.recv()??;
        let pixels = buffer.get_mapped_range(..)?.to_vec();
        Ok(RgbaImage::from_raw(SIDE, SIDE, pixels).ok_or("the buffer is too short")?)
    }
}

fn attachment(device: &wgpu::Device, format: wgpu::TextureFormat, usage: wgpu::TextureUsages) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    })
}

fn triangle_pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl(SHADER.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(COLOR.into())],
        }),
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
