//! Draws egui's output on the software adapter, and reads it back.

use eframe::egui::{Context, FullOutput};
use eframe::egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor};
use kineograph::Color;
use kineograph::PassFormat;
use kineograph::image::RgbaImage;

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub struct Offscreen {
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
    target: wgpu::Texture,
}

impl Offscreen {
    pub fn new(width: u32, height: u32) -> Self {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        // Metal has no software adapter.
        let force_fallback_adapter = !cfg!(target_os = "macos");
        let options = wgpu::RequestAdapterOptions { force_fallback_adapter, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options)).expect("a software adapter");
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).expect("a device");
        let renderer = Renderer::new(&device, FORMAT, RendererOptions { dithering: false, ..Default::default() });
        let target = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        Self { device, queue, renderer, target }
    }

    pub fn draw(&mut self, egui: &Context, mut output: FullOutput) -> RgbaImage {
        for (id, deltas) in output.textures_delta.set.drain() {
            for delta in deltas {
                self.renderer.update_texture(&self.device, &self.queue, id, &delta);
            }
        }
        let pixels_per_point = output.pixels_per_point;
        let screen = ScreenDescriptor { size_in_pixels: [self.target.width(), self.target.height()], pixels_per_point };
        let jobs = egui.tessellate(output.shapes, pixels_per_point);

        let mut encoder = self.device.create_command_encoder(&Default::default());
        let prepared = self.renderer.update_buffers(&self.device, &self.queue, &mut encoder, &jobs, &screen);
        let view = self.target.create_view(&Default::default());
        let pass = PassFormat::new(FORMAT).begin(&mut encoder, &view, Some(Color::BLACK));
        self.renderer.render(&mut pass.forget_lifetime(), &jobs, &screen);
        self.queue.submit(prepared.into_iter().chain([encoder.finish()]));

        for id in output.textures_delta.free.drain() {
            self.renderer.free_texture(&id);
        }
        self.read()
    }

    fn read(&self) -> RgbaImage {
        let (width, height) = (self.target.width(), self.target.height());
        let stride = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(stride * height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(self.target.as_image_copy(), destination, self.target.size());
        self.queue.submit([encoder.finish()]);

        buffer.map_async(wgpu::MapMode::Read, .., |result| result.expect("a mapped buffer"));
        self.device.poll(wgpu::PollType::wait_indefinitely()).expect("a finished copy");
        let bytes = buffer.get_mapped_range(..).expect("a mapped range");
        let rows = bytes.chunks(stride as usize).flat_map(|row| &row[..width as usize * 4]);
        RgbaImage::from_raw(width, height, rows.copied().collect()).expect("whole rows")
    }
}
