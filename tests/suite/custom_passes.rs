//! A scene's own wgpu passes and textures.

use kineograph::atlas::{TargetFormat, TargetSize};
use kineograph::glam::vec2;
use kineograph::scene::{CustomPass, Embedded};
use kineograph::{
    Camera, Canvas, Color, Context, Gpu, Headless, Offscreen, Options, PassFormat, Rect, Result, Scene, Shape, Sprite,
    wgpu,
};

use crate::support::*;
use crate::textures::{extent, filled};

/// A scene that creates something with `create` once for each device, and hands it to `record`.
struct Custom<T> {
    draw: Box<dyn Fn(&mut Canvas<'_>)>,
    create: fn(&CustomPass<'_>) -> T,
    record: Box<Record<T>>,
    created: Option<T>,
    creations: u32,
}

type Record<T> = dyn Fn(u32, &mut CustomPass<'_>, &T) -> Result<()>;

fn custom<T>(
    draw: impl Fn(&mut Canvas<'_>) + 'static,
    create: fn(&CustomPass<'_>) -> T,
    record: impl Fn(u32, &mut CustomPass<'_>, &T) -> Result<()> + 'static,
) -> Result<Box<Custom<T>>> {
    // Boxed, so that the forwarding is tested too.
    Ok(Box::new(Custom { draw: Box::new(draw), create, record: Box::new(record), created: None, creations: 0 }))
}

impl<T> Scene for Custom<T> {
    fn update(&mut self, _: &mut Context) -> Result<()> {
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        (self.draw)(canvas);
    }

    fn custom_pass(&mut self, id: u32, pass: &mut CustomPass<'_>) -> Result<()> {
        self.creations += u32::from(self.created.is_none());
        let created = self.created.get_or_insert_with(|| (self.create)(pass));
        (self.record)(id, pass, created)
    }

    fn release_device(&mut self) {
        self.created = None;
    }
}

fn options(width: u32, height: u32) -> Options {
    let mut options = Options::default().with_size(width, height);
    options.software = in_software();
    options.mute = true;
    options
}

/// A pipeline that covers the screen with `color`, a WGSL expression of the position `at` and the array `pages`.
fn covering(pass: &CustomPass<'_>, color: &str) -> wgpu::RenderPipeline {
    let wgsl = format!(
        "@group(0) @binding(0) var pages: texture_2d_array<f32>;
        @vertex fn vertex(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {{
            return vec4f(f32(i % 2u) * 4.0 - 1.0, f32(i / 2u) * 4.0 - 1.0, 0.0, 1.0);
        }}
        @fragment fn fragment(@builtin(position) at: vec4f) -> @location(0) vec4f {{ return {color}; }}"
    );
    let source = wgpu::ShaderSource::Wgsl(wgsl.into());
    let module = &pass.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let entry_point = None;
    let targets = &[Some(pass.format.into())];
    pass.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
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

fn bar(canvas: &mut Canvas<'_>, x: f32, width: f32, rgb: u32) {
    canvas.view(&Camera::default()).draw(Shape::rect(Rect::new(x, 0.0, width, 1.0)).color(Color::hex(rgb)));
}

/// Each custom pass makes two pixels green, from the one at its id.
fn striped(_: &mut Context) -> Result<Box<Custom<wgpu::RenderPipeline>>> {
    let draw = |canvas: &mut Canvas<'_>| {
        canvas.background(Color::WHITE);
        canvas.custom_pass(0);
        bar(canvas, 1.0, 2.0, 0xff0000);
        bar(canvas, 3.0, 2.0, 0x0000ff);
        canvas.custom_pass(4);
        bar(canvas, 5.0, 1.0, 0xff0000);
    };
    let create = |pass: &CustomPass<'_>| covering(pass, "vec4f(0.0, 1.0, 0.0, 1.0)");
    custom(draw, create, |id, custom, pipeline| {
        let mut pass = PassFormat::new(custom.format).begin(custom.encoder, custom.view, None);
        pass.set_scissor_rect(id, 0, 2, custom.screen.pixels.y);
        pass.set_pipeline(pipeline);
        pass.draw(0..3, 0..1);
        Ok(())
    })
}

const STRIPES: [&str; 2] = ["GRRBGRW", "GGWWGGW"];

#[test]
fn a_pass_lies_over_the_background_and_between_its_views_also_on_a_new_device() {
    let mut run = Headless::new(options(7, 2), striped).unwrap();
    for creations in 1..=2 {
        for _ in 0..2 {
            assert_eq!(letters(&run.render().unwrap()), STRIPES);
        }
        assert_eq!(run.scene().creations, creations);
        run.context().gpu().unwrap().device.destroy();
    }
}

#[test]
fn a_scene_is_told_when_its_host_changes_the_device() {
    let mut embedded = Embedded::new(options(7, 2), striped).unwrap();
    let mut gpu = Gpu::new(crate::support::adapter()).unwrap();
    for creations in 1..=2 {
        let descriptor = wgpu::DeviceDescriptor { required_limits: gpu.device.limits(), ..Default::default() };
        (gpu.device, gpu.queue) = pollster::block_on(gpu.adapter.request_device(&descriptor)).unwrap();
        let image = Offscreen::new(&gpu, 7, 2).unwrap();
        for _ in 0..2 {
            embedded.draw_to(&gpu.device, &gpu.queue, image.view().texture()).unwrap();
        }
        assert_eq!(letters(&image.read().unwrap()), STRIPES);
        assert_eq!(embedded.scene().creations, creations);
    }
}

#[test]
fn a_texture_of_its_own_is_a_sprite_like_any_other_also_on_a_new_device() {
    let build = |cx: &mut Context| {
        let target = cx.atlas.add_target(TargetSize::Fixed(2, 2), TargetFormat::Rgba8)?;
        let draw = move |canvas: &mut Canvas<'_>| {
            canvas.background(Color::WHITE);
            canvas.custom_pass(0);
            let mut painter = canvas.view(&Camera::default());
            painter.draw(Sprite::new(target.frame()));
            painter.draw(Sprite::new(target.frame()).at(vec2(2.0, 0.0)).color(Color::hex(0x00ff00)));
        };
        let create = |pass: &CustomPass<'_>| {
            let texels = [RED, GREEN, BLUE, [255, 0, 0, 0]].concat();
            filled(pass.device, pass.queue, extent(2, 2), wgpu::TextureFormat::Rgba8Unorm, &texels)
        };
        custom(draw, create, move |_, pass, texture| pass.copy_texture(texture, target))
    };
    let mut run = Headless::new(options(4, 2), build).unwrap();
    assert_eq!(letters(&run.render().unwrap()), ["RG.G", "BW.W"]);
    run.context().gpu().unwrap().device.destroy();
    let gpu = gpu();
    run.use_gpu(&gpu).unwrap();
    assert_eq!(letters(&run.render().unwrap()), ["RG.G", "BW.W"]);
}

#[test]
fn a_pass_can_read_what_was_drawn_into_a_render_target() {
    let build = |cx: &mut Context| {
        let target = cx.atlas.add_target(TargetSize::Fixed(3, 1), TargetFormat::Rgba8)?;
        let frame = add(&mut cx.atlas, image(3, &[RED, GREEN, BLUE]));
        let draw = move |canvas: &mut Canvas<'_>| {
            canvas.view_into(target, None, &Camera::default()).draw(Sprite::new(frame));
            canvas.custom_pass(0);
        };
        let create = |pass: &CustomPass<'_>| covering(pass, "textureLoad(pages, vec2i(at.xy), 0, 0).gbra");
        custom(draw, create, move |_, custom, pipeline| {
            let dimension = Some(wgpu::TextureViewDimension::D2Array);
            let array = wgpu::TextureViewDescriptor { dimension, ..Default::default() };
            let view = custom.attachment(target)?.texture().create_view(&array);
            let entries = &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) }];
            let layout = &pipeline.get_bind_group_layout(0);
            let group = custom.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
            let mut pass = PassFormat::new(custom.format).begin(custom.encoder, custom.view, None);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.draw(0..3, 0..1);
            Ok(())
        })
    };
    assert_eq!(letters(&Headless::new(options(3, 1), build).unwrap().render().unwrap()), ["BRG"]);
}

#[test]
fn a_pass_that_is_missing_or_invalid_is_an_error() {
    assert_refused(try_render(options(1, 1), |_| |canvas| canvas.custom_pass(3)), &["pass 3", "Scene::custom_pass"]);
    // Its second pass sets a scissor outside so narrow a screen.
    assert_refused(Headless::new(options(3, 1), striped).unwrap().render(), &["Scissor"]);
    let host = crate::textures::open_gpu(Default::default());
    let mut embedded = Embedded::new(options(3, 1), striped).unwrap();
    assert_refused(embedded.prepare(&host.device, &host.queue, PassFormat::OFFSCREEN), &["Scissor"]);
}
