//! A wgpu pass of your own between two views, and your own texture as a sprite: `cargo run --example custom_pass`.

use kineograph::atlas::{TargetFormat, TargetSize};
use kineograph::glam::vec2;
use kineograph::scene::CustomPass;
use kineograph::wgpu::util::DeviceExt;
use kineograph::{
    Camera, Canvas, Color, Context, Filter, Options, PassFormat, Player, Result, Scene, Sprite, TargetId, wgpu,
};

/// Dark lines over all that has been drawn so far.
const SCANLINES: &str = "
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index % 2u) * 4.0 - 1.0, f32(index / 2u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return vec4f(0.0, 0.0, 0.0, 0.3 + 0.3 * sin(position.y));
}";

const SIDE: u32 = 8;

struct Television {
    fox: Player,
    test_card: TargetId,
    /// Everything that lives on the device is created on first use, and dropped with the device.
    scanlines: Option<wgpu::RenderPipeline>,
}

impl Television {
    fn new(cx: &mut Context) -> Result<Self> {
        let fox = Player::new(cx.atlas.add(kineograph::open("assets/fox")?)?.clip("all")?);
        Ok(Self {
            fox,
            test_card: cx.atlas.add_target(TargetSize::Fixed(SIDE, SIDE), TargetFormat::Rgba8)?,
            scanlines: None,
        })
    }
}

impl Scene for Television {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        self.fox.advance(cx.dt);
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.background(Color::hex(0xb5e0f2));
        canvas.view(&Camera::default()).draw(Sprite::new(self.fox.frame()).at(vec2(40.0, 120.0)));
        canvas.custom_pass(0);
        let card = Sprite::new(self.test_card.frame()).centered().at(vec2(640.0, 160.0)).scale(20.0);
        let angle = canvas.time().as_secs_f32();
        canvas.view(&Camera::default()).filter(Filter::PixelArt).draw(card.angle(angle));
    }

    fn custom_pass(&mut self, _: u32, custom: &mut CustomPass) -> Result<()> {
        if self.scanlines.is_none() {
            // The target keeps its copy, so a texture that never changes is copied once for each device.
            custom.copy_texture(&test_card(custom.device, custom.queue), self.test_card)?;
        }
        let pipeline = self.scanlines.get_or_insert_with(|| scanlines(custom.device, custom.format));
        let mut pass = PassFormat::new(custom.format).begin(custom.encoder, custom.view, None);
        pass.set_pipeline(pipeline);
        pass.draw(0..3, 0..1);
        Ok(())
    }

    fn release_device(&mut self) {
        self.scanlines = None;
    }
}

/// Stands in for a texture from elsewhere, such as a video decoder or a compute shader.
fn test_card(device: &wgpu::Device, queue: &wgpu::Queue) -> wgpu::Texture {
    let texel = |index: u32| [index % SIDE * 36, index / SIDE * 36, 160, 255].map(|channel| channel as u8);
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let texels: Vec<u8> = (0..SIDE * SIDE).flat_map(texel).collect();
    device.create_texture_with_data(queue, &descriptor, Default::default(), &texels)
}

fn scanlines(device: &wgpu::Device, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl(SCANLINES.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let entry_point = None;
    let targets = &[Some(wgpu::ColorTargetState { blend, ..format.into() })];
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState { module, entry_point, compilation_options: Default::default(), targets }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn main() -> Result<()> {
    kineograph::window::run(Options::default(), Television::new)
}
