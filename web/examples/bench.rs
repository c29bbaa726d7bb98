//! Our side of `scripts/bench --browser`: the program's own workloads, drawn on WebGL2.

use kineograph::{Atlas, Batch, Color, Grid, PassFormat, Renderer, View, wgpu};
use kineograph_app::workloads::{CELL_COUNT, CELL_SIZE, Drift, SCREEN, Style, Swarm, Tiles, Workload};
use wasm_bindgen::prelude::*;

/// The side of the map in `tiles`, in tiles.
const MAP_SIDE: u32 = 4096;

#[wasm_bindgen]
pub struct Bench {
    surface: wgpu::Surface<'static>,
    device: wgpu::Device,
    queue: wgpu::Queue,
    format: PassFormat,
    atlas: Atlas,
    renderer: Renderer,
    view: View,
    batch: Batch,
    workload: Box<dyn Workload>,
}

#[wasm_bindgen]
impl Bench {
    pub async fn create(
        canvas: web_sys::HtmlCanvasElement,
        workload: String,
        sprites: usize,
        zoom: f32,
    ) -> Result<Bench, JsError> {
        let mut atlas = Atlas::new();
        let sheet = kineograph::decode(&[("walker.png", &include_bytes!("../../assets/bench/walker.png")[..])])?;
        let sheet = atlas.add(sheet.cut(Grid::new(CELL_SIZE, CELL_SIZE).count(CELL_COUNT))?)?;
        let workload: Box<dyn Workload> = match &*workload {
            "busy" => Box::new(Swarm::new(sprites, 4.0, Style::Busy, sheet.frames(), 1)),
            "drift" => Box::new(Drift::new(sprites, sheet.frames())?),
            "tiles" => Box::new(Tiles::new(MAP_SIDE, zoom, sheet.frames())?),
            other => return Err(JsError::new(&format!("{other} is not busy, drift or tiles"))),
        };

        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.backends = wgpu::Backends::GL;
        let instance = wgpu::Instance::new(descriptor);
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = instance.request_adapter(&options).await?;
        let required_limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let (device, queue) =
            adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }).await?;
        let config = surface.get_default_config(&adapter, SCREEN.pixels.x, SCREEN.pixels.y);
        let format = wgpu::TextureFormat::Rgba8Unorm;
        surface.configure(&device, &wgpu::SurfaceConfiguration { format, ..config.ok_or(JsError::new("no format"))? });

        let format = PassFormat::new(format);
        let renderer = Renderer::new();
        Ok(Self {
            surface,
            device,
            queue,
            format,
            atlas,
            renderer,
            view: View::new(format),
            batch: Batch::new(),
            workload,
        })
    }

    pub fn frame(&mut self, number: usize) -> Result<(), JsError> {
        let Self { device, queue, atlas, renderer, view, batch, workload, .. } = self;
        workload.draw(&mut batch.begin(atlas, SCREEN, &workload.camera(number)).sort(workload.sort()), number);
        renderer.prepare(device, queue, atlas, view, batch)?;
        let wgpu::CurrentSurfaceTexture::Success(screen) = self.surface.get_current_texture() else {
            return Err(JsError::new("the canvas gave no texture"));
        };
        let mut encoder = device.create_command_encoder(&Default::default());
        let target = screen.texture.create_view(&Default::default());
        renderer.render(view, &mut self.format.begin(&mut encoder, &target, Some(Color::BLACK)));
        queue.submit([encoder.finish()]);
        queue.present(screen);
        Ok(())
    }
}

fn main() {}
