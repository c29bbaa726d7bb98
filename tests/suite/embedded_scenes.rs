//! Whole scenes in a host's loop, on the host's device.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::task::Wake;
use std::time::Duration;

use kineograph::atlas::{TargetFormat, TargetSize};
use kineograph::glam::vec2;
use kineograph::image::RgbaImage;
use kineograph::scene::{CustomPass, Embedded};
use kineograph::wgpu::{self, TextureFormat};
use kineograph::{
    Blend, Camera, Canvas, Clip, Color, Context, Flipbook, Gpu, Headless, Key, Loop, MaterialId, Options, PassFormat,
    Rect, Result, RetainedLayer, Scene, Screen, Shape, Sprite, Stepping, TargetId, Text, Timing,
};

use crate::support::*;
use crate::textures::{attachment, create_texture, extent, open_gpu, read_image};

const FILL: &str = "@group(2) @binding(0) var<uniform> color: vec4f;
fn shade(fragment: Fragment) -> vec4f { return color; }";

fn options(width: u32, height: u32) -> Options {
    let mut options = Options::default().with_size(width, height);
    options.mute = true;
    options
}

fn drawn<S: Scene>(gpu: &Gpu, embedded: &mut Embedded<S>) -> RgbaImage {
    let size = embedded.context().screen().pixels;
    let view = attachment(gpu, extent(size.x, size.y), TextureFormat::Rgba8Unorm, 1);
    embedded.draw_to(&gpu.device, &gpu.queue, view.texture()).unwrap();
    read_image(gpu, gpu.device.create_command_encoder(&Default::default()), &view)
}

/// What `render` draws over the whole of a blue render pass.
fn rendered<S: Scene>(gpu: &Gpu, embedded: &Embedded<S>, width: u32, height: u32) -> RgbaImage {
    let view = attachment(gpu, extent(width, height), TextureFormat::Rgba8Unorm, 1);
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    embedded.render(&mut PassFormat::OFFSCREEN.begin(&mut encoder, &view, Some(Color::hex(0x0000ff))));
    read_image(gpu, encoder, &view)
}

#[track_caller]
fn assert_same(seen: &RgbaImage, expected: &RgbaImage) {
    assert_eq!(seen.dimensions(), expected.dimensions());
    for (seen, expected) in seen.pixels().zip(expected.pixels()) {
        assert_near(seen.0, expected.0);
    }
}

/// Every kind of thing that a canvas draws, as a function of the time and the pointer.
struct Everything {
    book: Flipbook,
    clip: Clip,
    layer: RetainedLayer,
    material: MaterialId,
    target: TargetId,
    pointer: kineograph::glam::Vec2,
}

impl Everything {
    fn new(cx: &mut Context) -> Result<Self> {
        let frames = || sheet([[RED, GREEN], [GREEN, BLUE], [BLUE, WHITE]].map(|row| image(2, &row)));
        let clip = Clip::new(cx.atlas.add(frames())?.frames().to_vec(), Timing::Rate(10.0))?;
        let mut layer = RetainedLayer::new();
        layer.insert(Sprite::new(clip.frames()[0]).at(vec2(50.0, 4.0)).scale(5.0), Some(Loop::new(&clip)))?;
        let material = cx.renderer.add_material("fill", FILL)?;
        let target = cx.atlas.add_target(TargetSize::Fixed(12, 12), TargetFormat::Rgba8)?;
        Ok(Self { book: Flipbook::new(frames())?, clip, layer, material, target, pointer: vec2(0.0, 0.0) })
    }
}

impl Scene for Everything {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        self.pointer = cx.input.pointer().unwrap_or_default();
        cx.renderer.set_uniforms(self.material, &[cx.time.as_secs_f32(), 0.5, 0.0, 1.0])
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        let time = canvas.time();
        let camera = Camera::default();
        let sprite = Sprite::new(self.clip.frame_at(time)).scale(6.0);
        canvas.background(Color::hex(0x204060));
        canvas.flipbook(&self.book, time.as_millis() as usize / 100, Rect::new(0.0, 0.0, 20.0, 10.0));
        canvas.view_into(self.target, Some(Color::WHITE), &camera).draw(sprite.angle(0.5));
        let mut painter = canvas.view(&camera);
        painter.draw(sprite.at(vec2(10.0, 5.0)).blend(Blend::Multiply));
        painter.draw(sprite.at(vec2(24.0, 0.0)).material(self.material));
        painter.draw(Sprite::new(self.target.frame()).at(self.pointer));
        painter.draw(Text::new("host").at(vec2(2.0, 28.0)));
        painter.draw(self.layer.at_time(time));
        drop(painter);
        canvas.view(&camera).scissor(Rect::new(40.0, 30.0, 12.0, 12.0)).draw(Shape::circle(vec2(52.0, 40.0), 9.0));
    }
}

#[test]
fn a_host_shows_what_a_headless_run_does() {
    let mut options = options(64, 48);
    options.scale_factor = 1.5;
    options.software = in_software();
    let mut headless = Headless::new(options.clone(), Everything::new).unwrap();
    let gpu = gpu();
    let mut embedded = Embedded::new(options, Everything::new).unwrap();
    let mut previous = RgbaImage::default();
    for step in 1..=3 {
        let pointer = Some(vec2(step as f32 * 9.0, 14.0));
        headless.input_mut().move_pointer(pointer);
        headless.advance(MS * 110).unwrap();
        embedded.input_mut().move_pointer(pointer);
        embedded.advance(MS * 110).unwrap();
        let expected = headless.render().unwrap();
        assert_same(&drawn(&gpu, &mut embedded), &expected);
        embedded.prepare(&gpu.device, &gpu.queue, PassFormat::OFFSCREEN).unwrap();
        assert_same(&rendered(&gpu, &embedded, 96, 72), &expected);
        assert_ne!(std::mem::replace(&mut previous, expected), previous);
    }
    let status = embedded.context().status();
    let expected = headless.context().status();
    assert_eq!((status.stats.sprites, status.stats.draws), (expected.stats.sprites, expected.stats.draws));
    assert!(status.adapter.starts_with(&gpu.adapter.get_info().name));
}

#[test]
fn a_flipbook_of_any_length_shows_each_frame() {
    let gpu = gpu();
    let shade = |index: usize| [index as u8, (index >> 8) as u8, 77, 255];
    // wgpu 30 on GL takes one layer for a plain texture, and six or twelve square ones for cube maps.
    for count in [1, 6, 12, 257] {
        let book = Flipbook::new(sheet((0..count).map(|index| solid(4, 4, shade(index))))).unwrap();
        let row = |canvas: &mut Canvas<'_>| {
            for index in 0..count {
                canvas.flipbook(&book, index, Rect::new(index as f32, 0.0, 1.0, 1.0));
            }
        };
        let mut embedded = Embedded::new(options(count as u32, 1), |_| Ok(Still(row))).unwrap();
        assert_eq!(pixels(&drawn(&gpu, &mut embedded)), (0..count).map(shade).collect::<Vec<_>>());
    }
}

/// A red, a transparent and a green column, each a third of the screen.
fn columns(canvas: &mut Canvas<'_>) {
    let size = canvas.screen().rect().size() / vec2(3.0, 1.0);
    canvas.background(Color::TRANSPARENT);
    let mut painter = canvas.view(&Camera::default());
    painter.draw(Shape::rect(Rect::at(vec2(0.0, 0.0), size)).color(Color::hex(0xff0000)));
    painter.draw(Shape::rect(Rect::at(vec2(2.0 * size.x, 0.0), size)).color(Color::hex(0x00ff00)));
}

/// egui sets both for a paint callback.
#[test]
fn it_keeps_to_the_hosts_viewport_and_scissor_in_a_multisampled_pass_with_depth() {
    let gpu = gpu();
    let mut embedded = Embedded::new(options(3, 3), |_| Ok(Still(columns))).unwrap();
    let color = TextureFormat::Rgba8UnormSrgb;
    let depth = TextureFormat::Depth32Float;
    embedded.prepare(&gpu.device, &gpu.queue, PassFormat::new(color).samples(4).depth(depth)).unwrap();
    let [resolved, sampled, depth] =
        [(color, 1), (color, 4), (depth, 4)].map(|(format, samples)| attachment(&gpu, extent(6, 4), format, samples));
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &sampled,
            depth_slice: None,
            resolve_target: Some(&resolved),
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLUE), store: wgpu::StoreOp::Store },
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &depth,
            depth_ops: Some(Default::default()),
            stencil_ops: None,
        }),
        ..Default::default()
    });
    pass.set_viewport(2.0, 1.0, 3.0, 3.0, 0.0, 1.0);
    pass.set_scissor_rect(0, 0, 6, 3);
    embedded.render(&mut pass);
    // On GL the scissor would also clip the resolve.
    pass.set_scissor_rect(0, 0, 6, 4);
    drop(pass);
    assert_eq!(letters(&read_image(&gpu, encoder, &resolved)), ["BBBBBB", "BBRBGB", "BBRBGB", "BBBBBB"]);
}

#[test]
fn it_follows_the_hosts_size_and_draws_nothing_without_one() {
    let gpu = gpu();
    let mut embedded = Embedded::new(options(3, 1), |_| Ok(Still(columns))).unwrap();
    assert_eq!(letters(&rendered(&gpu, &embedded, 3, 1)), ["BBB"]);
    for (width, expected) in [(3, "RBG"), (6, "RRBBGG"), (0, "BBB"), (3, "RBG")] {
        embedded.resize(Screen::new(width, 1));
        embedded.prepare(&gpu.device, &gpu.queue, PassFormat::OFFSCREEN).unwrap();
        assert_eq!(letters(&rendered(&gpu, &embedded, expected.len() as u32, 1)), [expected]);
    }
    embedded.resize(Screen::new(20_000, 1));
    assert_refused(embedded.prepare(&gpu.device, &gpu.queue, PassFormat::OFFSCREEN), &["20000"]);
    assert_eq!(letters(&rendered(&gpu, &embedded, 3, 1)), ["BBB"]);
}

#[test]
fn errors_are_returned_and_the_hosts_handler_is_left_in_place() {
    use wgpu::TextureUsages as Usage;
    let gpu = open_gpu(Default::default());
    let errors = Arc::new(Counter::default());
    let counted = Arc::clone(&errors);
    gpu.device.on_uncaptured_error(Arc::new(move |_| counted.wake_by_ref()));
    let mut embedded = Embedded::new(options(3, 1), |_| Ok(Still(columns))).unwrap();
    for (width, format, samples, usage, words) in [
        (4, TextureFormat::Rgba8Unorm, 1, Usage::RENDER_ATTACHMENT, &["4x1", "3x1"][..]),
        (3, TextureFormat::Rgba8Unorm, 1, Usage::TEXTURE_BINDING, &["RENDER_ATTACHMENT"]),
        (3, TextureFormat::Rgba8Unorm, 4, Usage::RENDER_ATTACHMENT, &["sample count"]),
        (3, TextureFormat::Rgba8Uint, 1, Usage::RENDER_ATTACHMENT, &["Rgba8Uint"]),
    ] {
        let texture = create_texture(&gpu.device, extent(width, 1), format, samples, usage);
        assert_refused(embedded.draw_to(&gpu.device, &gpu.queue, &texture), words);
    }
    let integers = PassFormat::new(TextureFormat::Rgba8Uint);
    assert_refused(embedded.prepare(&gpu.device, &gpu.queue, integers), &["Rgba8Uint"]);
    assert_eq!(letters(&drawn(&gpu, &mut embedded)), ["R G"]);
    assert_eq!(errors.count(), 0);

    create_texture(&gpu.device, extent(0, 0), TextureFormat::Rgba8Unorm, 1, Usage::TEXTURE_BINDING);
    assert_eq!(errors.count(), 1);
}

#[test]
fn a_lost_device_causes_no_panic_and_a_new_one_shows_the_same() {
    let old = open_gpu(Default::default());
    let losses = Arc::new(Counter::default());
    let counted = Arc::clone(&losses);
    old.device.set_device_lost_callback(move |_, _| counted.wake_by_ref());
    let mut embedded = Embedded::new(options(64, 48), Everything::new).unwrap();
    let before = drawn(&old, &mut embedded);
    old.device.destroy();
    for _ in 0..2 {
        // wgpu tells only the host of the loss, so a frame may fail or not.
        drop(embedded.prepare(&old.device, &old.queue, PassFormat::OFFSCREEN));
        drop(old.device.poll(wgpu::PollType::wait_indefinitely()));
    }
    assert_eq!(losses.count(), 1);
    embedded.release_device();
    drop(old);
    assert_eq!(drawn(&open_gpu(Default::default()), &mut embedded), before);
}

/// Calls `update`, and draws with `draw`.
struct Scripted<U, D>(U, D, Stepping);

impl<U: FnMut(&mut Context), D: Fn(&mut Canvas<'_>)> Scene for Scripted<U, D> {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        self.0(cx);
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        self.1(canvas);
    }

    fn stepping(&self) -> Stepping {
        self.2
    }
}

#[test]
fn what_the_scene_tells_its_renderer_reaches_the_hosts_device() {
    let build = |cx: &mut Context| {
        let frame = add(&mut cx.atlas, solid(1, 1, RED));
        let material = cx.renderer.add_material("fill", FILL)?;
        cx.renderer.set_uniforms(material, &[0.0_f32, 1.0, 0.0, 1.0])?;
        let update = move |cx: &mut Context| {
            if !cx.time.is_zero() {
                cx.renderer.remove_material(material);
            }
        };
        let draw =
            move |canvas: &mut Canvas<'_>| canvas.view(&Camera::default()).draw(Sprite::new(frame).material(material));
        Ok(Scripted(update, draw, Stepping::EveryFrame))
    };
    let gpu = gpu();
    let mut embedded = Embedded::new(options(1, 1), build).unwrap();
    assert_eq!(letters(&drawn(&gpu, &mut embedded)), ["G"]);
    embedded.advance(MS).unwrap();
    assert_eq!(letters(&drawn(&gpu, &mut embedded)), ["."]);
}

#[derive(Default)]
struct Counter(AtomicU32);

impl Counter {
    fn count(&self) -> u32 {
        self.0.load(Ordering::Relaxed)
    }
}

impl Wake for Counter {
    fn wake(self: Arc<Self>) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
}

#[test]
fn the_host_keeps_the_clock_and_hears_when_the_scene_rests_wakes_and_quits() {
    let updates = Counter::default();
    let wakes = Arc::new(Counter::default());
    let update = |cx: &mut Context| {
        updates.0.fetch_add(1, Ordering::Relaxed);
        if cx.input.pressed(Key::Escape) { cx.quit() } else { cx.rest() }
    };
    let scene = Scripted(update, |_: &mut Canvas<'_>| {}, Stepping::Fixed(MS * 10));
    let mut embedded = Embedded::new(options(1, 1), |_| Ok(scene)).unwrap();
    embedded.advance(MS * 35).unwrap();
    assert_eq!((updates.count(), embedded.context().time, embedded.is_resting()), (3, MS * 30, true));
    // A stall is cut to a second.
    embedded.advance(Duration::from_secs(60)).unwrap();
    assert_eq!(updates.count(), 103);

    embedded.set_waker(Arc::clone(&wakes).into());
    embedded.context().waker().wake();
    assert_eq!(wakes.count(), 1);

    // No update is due yet, so the scene has not seen the key, and needs another frame.
    embedded.input_mut().tap(Key::Escape);
    embedded.advance(MS).unwrap();
    assert!(!embedded.is_resting() && !embedded.has_quit());
    for _ in 0..2 {
        embedded.advance(MS * 50).unwrap();
    }
    assert_eq!((updates.count(), embedded.has_quit()), (104, true));
}

#[test]
fn a_custom_pass_gets_the_hosts_device() {
    struct Green;

    impl Scene for Green {
        fn update(&mut self, _: &mut Context) -> Result<()> {
            Ok(())
        }

        fn draw(&self, canvas: &mut Canvas<'_>) {
            canvas.custom_pass(7);
        }

        fn custom_pass(&mut self, _: u32, pass: &mut CustomPass<'_>) -> Result<()> {
            PassFormat::new(pass.format).begin(pass.encoder, pass.view, Some(Color::hex(0x00ff00)));
            Ok(())
        }
    }

    let gpu = gpu();
    let mut embedded = Embedded::new(options(1, 1), |_| Ok(Green)).unwrap();
    embedded.prepare(&gpu.device, &gpu.queue, PassFormat::OFFSCREEN).unwrap();
    assert_eq!(letters(&rendered(&gpu, &embedded, 1, 1)), ["G"]);
}

/// So that it can go in a mutex, and that in one of egui's paint callbacks.
const _: fn(Embedded<Everything>) -> Box<dyn Send> = |embedded| Box::new(embedded);
