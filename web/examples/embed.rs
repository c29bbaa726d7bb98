//! Sprites and a whole scene in a page's own wgpu program, on WebGPU or else WebGL2.

use kineograph::glam::vec2;
use kineograph::scene::Embedded;
use kineograph::{
    Atlas, Batch, Camera, Canvas, Color, Context, Flipbook, Options, PassFormat, Rect, Renderer, Scene, Screen, Sprite,
    View, web, wgpu,
};
use wasm_bindgen::JsCast;

const FILE: &str = "files/solid #1.png";
const SCREEN: Screen = Screen::new(64, 32);

struct Book(Flipbook);

impl Scene for Book {
    fn update(&mut self, _: &mut Context) -> kineograph::Result<()> {
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.background(Color::TRANSPARENT);
        canvas.flipbook(&self.0, 0, Rect::new(44.0, 0.0, 16.0, 16.0));
    }
}

async fn draw() -> Result<(), Box<dyn std::error::Error>> {
    // The host's side.
    let document = web_sys::window().and_then(|window| window.document()).ok_or("no document")?;
    let canvas = document.create_element("canvas").map_err(|_| "no canvas")?;
    document.body().ok_or("no body")?.append_child(&canvas).map_err(|_| "no canvas")?;
    let descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    let instance = wgpu::util::new_instance_with_webgpu_detection(descriptor).await;
    let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas.clone().unchecked_into()))?;
    let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
    let adapter = instance.request_adapter(&options).await?;
    let required_limits = wgpu::Limits::downlevel_webgl2_defaults();
    let (device, queue) =
        adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }).await?;
    let config = surface.get_default_config(&adapter, SCREEN.pixels.x, SCREEN.pixels.y).ok_or("no format")?;
    surface.configure(&device, &config);

    // Ours is the same as on a desktop, but for the fetch.
    web::fetch(FILE).await?;
    let format = PassFormat::new(config.format);
    let mut renderer = Renderer::new();
    let mut atlas = Atlas::new();
    let mut batch = Batch::new();
    let mut view = View::new(format);
    let frame = atlas.add(kineograph::open(FILE)?)?.frames()[0];
    batch.begin(&mut atlas, SCREEN, &Camera::default()).draw(Sprite::new(frame).at(vec2(20.0, 0.0)));
    renderer.prepare(&device, &queue, &atlas, &mut view, &batch)?;
    let mut scene = Embedded::new(Options::default(), |_| Ok(Book(Flipbook::new(kineograph::open(FILE)?)?)))?;
    scene.resize(SCREEN);
    scene.prepare(&device, &queue, format)?;

    let wgpu::CurrentSurfaceTexture::Success(screen) = surface.get_current_texture() else { Err("no texture")? };
    let mut encoder = device.create_command_encoder(&Default::default());
    let target = screen.texture.create_view(&Default::default());
    let mut pass = format.begin(&mut encoder, &target, Some(Color::hex(0x204060)));
    renderer.render(&view, &mut pass);
    scene.render(&mut pass);
    drop(pass);
    queue.submit([encoder.finish()]);
    queue.present(screen);
    canvas.set_id(adapter.get_info().backend.to_str());
    // The picture stays for as long as its device does.
    std::future::pending().await
}

fn main() {
    wasm_bindgen_futures::spawn_local(async {
        if let Err(error) = draw().await {
            wasm_bindgen::throw_str(&error.to_string());
        }
    });
}
