//! The program's own workloads, on WebGL2 or WebGPU, for the site's `bench.html` and for `scripts/bench --browser`.

#[path = "bench/floor.rs"]
mod floor;

use kineograph::{Atlas, Grid, PassFormat, wgpu};
use kineograph_app::workloads::{CELL_COUNT, CELL_SIZE, Drift, Runner, SCREEN, Style, Swarm, Tiles, Workload};
use wasm_bindgen::prelude::*;

use self::floor::Floor;

/// The side of the map in `tiles`, in tiles.
const MAP_SIDE: u32 = 4096;

enum Drawing {
    Workload(Box<Runner>, Box<dyn Workload>),
    Floor(Floor),
}

#[wasm_bindgen]
pub struct Bench {
    surface: wgpu::Surface<'static>,
    device: wgpu::Device,
    queue: wgpu::Queue,
    drawing: Drawing,
}

fn load(name: &str, sprites: usize, zoom: f32, format: wgpu::TextureFormat) -> Result<Drawing, JsError> {
    let mut atlas = Atlas::new();
    let sheet = kineograph::decode(&[("walker.png", &include_bytes!("../../assets/bench/walker.png")[..])])?;
    let sheet = atlas.add(sheet.cut(Grid::new(CELL_SIZE, CELL_SIZE).count(CELL_COUNT))?)?;
    let workload: Box<dyn Workload> = match name {
        "busy" => Box::new(Swarm::new(sprites, 4.0, Style::Busy, sheet.frames(), 1)),
        "drift" => Box::new(Drift::new(sprites, sheet.frames())?),
        "tiles" => Box::new(Tiles::new(MAP_SIDE, zoom, sheet.frames())?),
        other => return Err(JsError::new(&format!("{other} is not busy, drift, tiles or floor"))),
    };
    Ok(Drawing::Workload(Box::new(Runner::new(atlas, PassFormat::new(format))), workload))
}

#[wasm_bindgen]
impl Bench {
    pub async fn create(
        canvas: web_sys::HtmlCanvasElement,
        on_webgpu: bool,
        workload: String,
        sprites: usize,
        zoom: f32,
    ) -> Result<Bench, JsError> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.backends = if on_webgpu { wgpu::Backends::BROWSER_WEBGPU } else { wgpu::Backends::GL };
        // As in the library's own runner for a page.
        descriptor.backend_options.gl.fence_behavior = wgpu::GlFenceBehavior::AutoFinish;
        let instance = wgpu::Instance::new(descriptor);
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = instance.request_adapter(&options).await?;
        let limits = wgpu::Limits::downlevel_defaults().or_worse_values_from(&adapter.limits());
        let required_limits = limits.using_resolution(adapter.limits());
        let (device, queue) =
            adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }).await?;
        let config = surface.get_default_config(&adapter, SCREEN.pixels.x, SCREEN.pixels.y);
        let format = wgpu::TextureFormat::Rgba8Unorm;
        surface.configure(&device, &wgpu::SurfaceConfiguration { format, ..config.ok_or(JsError::new("no format"))? });
        let drawing = match &*workload {
            "floor" => Drawing::Floor(Floor::new(&device, format)),
            name => load(name, sprites, zoom, format)?,
        };
        Ok(Self { surface, device, queue, drawing })
    }

    pub fn frame(&mut self, number: usize) -> Result<(), JsError> {
        let Self { surface, device, queue, drawing } = self;
        let wgpu::CurrentSurfaceTexture::Success(screen) = surface.get_current_texture() else {
            return Err(JsError::new("the canvas gave no texture"));
        };
        let view = screen.texture.create_view(&Default::default());
        let commands = match drawing {
            Drawing::Workload(runner, workload) => {
                runner.fill(&mut **workload, number);
                runner.record(&**workload, device, queue, &view, None)?.0
            }
            Drawing::Floor(floor) => floor.record(device, queue, &view, number),
        };
        queue.submit([commands]);
        queue.present(screen);
        Ok(())
    }
}

fn main() {}
