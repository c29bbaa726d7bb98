//! Sprites in a render pass of your own, with MSAA and depth: `cargo run --example embed [OUT.png]`.

use kineograph::glam::vec2;
use kineograph::gpu::AdapterChoice;
use kineograph::{Atlas, Batch, Camera, Color, Gpu, Offscreen, PassFormat, Renderer, Screen, Sprite, Text, View, wgpu};

const SCREEN: Screen = Screen::new(640, 400);
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The host's side. Any device, queue and attachments will do; these are the shortest to get.
    let gpu = Gpu::new(AdapterChoice::Best)?;
    let device = &gpu.device;
    let queue = &gpu.queue;
    let image = Offscreen::new(&gpu, SCREEN.pixels.x, SCREEN.pixels.y)?;
    let color = image.view().texture().format();
    let samples = multisampled(device, color);
    let depth = multisampled(device, DEPTH);

    // Once: a renderer, an atlas, and for each camera a batch and a view.
    let format = PassFormat::new(color).samples(4).depth(DEPTH);
    let mut renderer = Renderer::new();
    let mut atlas = Atlas::new();
    let mut world = Batch::new();
    let mut world_view = View::new(format);
    let mut hud = Batch::new();
    let mut hud_view = View::new(format);
    let fox = atlas.add(kineograph::open("assets/fox")?)?;

    // Every frame: fill the batches, and prepare them before the pass.
    let camera = Camera::default().looking_at(vec2(300.0, 180.0)).with_angle(0.1);
    world.begin(&mut atlas, SCREEN, &camera).draw(Sprite::new(fox.frames()[0]));
    hud.begin(&mut atlas, SCREEN, &Camera::default()).draw(Text::new("score 1200").at(vec2(12.0, 12.0)));
    renderer.prepare(device, queue, &atlas, &mut world_view, &world)?;
    renderer.prepare(device, queue, &atlas, &mut hud_view, &hud)?;

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &samples,
            depth_slice: None,
            resolve_target: Some(image.view()),
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(format.clear_color(Color::hex(0x1f2733))),
                store: wgpu::StoreOp::Store,
            },
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &depth,
            depth_ops: Some(Default::default()),
            stencil_ops: None,
        }),
        ..Default::default()
    });
    // The host's own drawing goes before, between or after these.
    renderer.render(&world_view, &mut pass);
    renderer.render(&hud_view, &mut pass);
    drop(pass);
    queue.submit([encoder.finish()]);

    let path = std::env::args_os().nth(1).map_or_else(|| std::env::temp_dir().join("kineograph-embed.png"), Into::into);
    image.read()?.save(&path)?;
    println!("{}", path.display());
    Ok(())
}

fn multisampled(device: &wgpu::Device, format: wgpu::TextureFormat) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SCREEN.pixels.x, height: SCREEN.pixels.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 4,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}
