//! The renderer in a host's own device and pass.

use kineograph::atlas::{TargetFormat, TargetSize};
use kineograph::glam::vec2;
use kineograph::wgpu::{self, TextureFormat};
use kineograph::{Atlas, Batch, Camera, Color, FrameId, Gpu, PassFormat, Renderer, Screen, Sprite, Stats, View};

use crate::support::*;
use crate::textures::{attachment, create_texture, extent, filled, open_gpu, read, read_image};

const TEAL: Color = Color::rgba(85, 160, 158, 255);

/// A host that draws a row of pixels, one for each frame that it is given.
pub struct Host {
    pub atlas: Atlas,
    pub renderer: Renderer,
    pub view: View,
    pub batch: Batch,
}

impl Host {
    pub fn new(format: PassFormat) -> Self {
        Self { atlas: Atlas::new(), renderer: Renderer::new(), view: View::new(format), batch: Batch::new() }
    }

    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        width: u32,
        sprites: impl IntoIterator<Item = Sprite>,
    ) -> kineograph::Result<Stats> {
        let mut painter = self.batch.begin(&mut self.atlas, Screen::new(width, 1), &Camera::default());
        for (x, sprite) in sprites.into_iter().enumerate() {
            painter.draw(sprite.at(vec2(x as f32, 0.0)).size(vec2(1.0, 1.0)));
        }
        drop(painter);
        self.renderer.prepare(&gpu.device, &gpu.queue, &self.atlas, &mut self.view, &self.batch)
    }

    pub fn finish(&self, gpu: &Gpu, width: u32, views: &[&View]) -> String {
        let image = attachment(gpu, extent(width, 1), TextureFormat::Rgba8Unorm, 1);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = PassFormat::OFFSCREEN.begin(&mut encoder, &image, Some(Color::BLACK));
        for view in views {
            self.renderer.render(view, &mut pass);
        }
        drop(pass);
        letters(&read_image(gpu, encoder, &image)).remove(0)
    }

    fn row(&mut self, gpu: &Gpu, frames: &[FrameId]) -> String {
        self.prepare(gpu, frames.len() as u32, frames.iter().copied().map(Sprite::new)).unwrap();
        self.finish(gpu, frames.len() as u32, &[&self.view])
    }
}

/// A pixel of a target as a display would show it, in 8-bit sRGB.
fn displayed(format: TextureFormat, bytes: &[u8], x: usize) -> Pixel {
    let word: Pixel = bytes[x * 4..][..4].try_into().unwrap();
    match format {
        TextureFormat::Bgra8Unorm | TextureFormat::Bgra8UnormSrgb => [word[2], word[1], word[0], word[3]],
        TextureFormat::Rgb10a2Unorm => [(0, 1023), (10, 1023), (20, 1023), (30, 3)]
            .map(|(shift, most)| (((u32::from_le_bytes(word) >> shift & most) * 255 + most / 2) / most) as u8),
        TextureFormat::Rgba16Float => [0, 1, 2, 3].map(|channel| {
            let half = u16::from_le_bytes(bytes[x * 8 + channel * 2..][..2].try_into().unwrap());
            let light = (1.0 + f32::from(half & 1023) / 1024.0) * 2.0_f32.powi(i32::from(half >> 10) - 15);
            ((1.055 * light.powf(1.0 / 2.4) - 0.055) * 255.0).round() as u8
        }),
        _ => word,
    }
}

#[test]
fn colours_are_true_in_every_usual_pass() {
    use TextureFormat::{
        Bgra8Unorm, Bgra8UnormSrgb, Depth24PlusStencil8, Depth32Float, Rgb10a2Unorm, Rgba8Unorm, Rgba8UnormSrgb,
        Rgba16Float,
    };
    let gpu = gpu();
    let plain = [Rgba8Unorm, Rgba8UnormSrgb, Bgra8Unorm, Bgra8UnormSrgb, Rgb10a2Unorm, Rgba16Float]
        .map(|color| (color, 1, None));
    let deep =
        [(Rgba8Unorm, 1, Some(Depth32Float)), (Rgba8UnormSrgb, 4, None), (Rgba8Unorm, 4, Some(Depth24PlusStencil8))];
    for (color, samples, depth) in plain.into_iter().chain(deep) {
        let format = PassFormat::new(color).samples(samples);
        let format = depth.map_or(format, |depth| format.depth(depth));
        let mut host = Host::new(format);
        let [teal, white, black] =
            [[85, 160, 158, 255], WHITE, BLACK].map(|pixel| Sprite::new(add(&mut host.atlas, solid(1, 1, pixel))));
        host.prepare(&gpu, 4, [teal, white.color(TEAL), black.color(Color::WHITE.with_alpha(0.5))]).unwrap();

        let texture = |format, samples| attachment(&gpu, extent(4, 1), format, samples);
        let resolved = texture(color, 1);
        let sampled = texture(color, samples);
        let depth_view = depth.map(|depth| texture(depth, samples));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: if samples > 1 { &sampled } else { &resolved },
                depth_slice: None,
                resolve_target: (samples > 1).then_some(&resolved),
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(format.clear_color(TEAL)),
                    store: wgpu::StoreOp::Store,
                },
            })],
            // Cleared to the nearest depth, which would hide anything that was tested against it.
            depth_stencil_attachment: depth_view.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(Default::default()),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        host.renderer.render(&host.view, &mut pass);
        drop(pass);

        let bytes = read(&gpu, encoder, &resolved);
        // Half of the light is brighter than half of the stored value.
        let halved = if matches!(color, Rgba8UnormSrgb | Bgra8UnormSrgb | Rgba16Float) {
            [60, 116, 114, 255]
        } else {
            [42, 80, 79, 255]
        };
        let teal = [85, 160, 158, 255];
        for (x, expected) in [teal, teal, halved, teal].into_iter().enumerate() {
            let seen = displayed(color, &bytes, x);
            assert!(distance(seen, expected) <= 1, "{format:?}, pixel {x}: {seen:?}");
        }
    }
}

#[test]
fn a_format_that_cannot_be_drawn_to_is_an_error() {
    let mut host = Host::new(PassFormat::new(TextureFormat::Rgba8Uint));
    let sprite = Sprite::new(add(&mut host.atlas, solid(1, 1, RED)));
    assert_refused(host.prepare(&gpu(), 1, [sprite]), &["Rgba8Uint"]);
}

#[test]
fn it_keeps_within_the_downlevel_limits_with_frames_of_any_size() {
    let small = open_gpu(wgpu::Limits::downlevel_defaults());
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let frames = [RED, GREEN].map(|color| add(&mut host.atlas, solid(2046, 2046, color)));
    assert_eq!(host.row(&small, &frames), "RG");

    let wide = host.atlas.add(sheet([solid(16_384, 1, BLUE)])).unwrap();
    assert_eq!(host.row(&small, &[frames[0], wide.frames()[0]]), "RB");
    host.atlas.remove(&wide);
    assert_eq!(host.row(&small, &frames), "RG");
}

#[test]
fn sheets_come_and_go_and_a_stale_frame_draws_nothing() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let mut handle = host.atlas.add(sheet([solid(8, 8, RED), solid(8, 8, GREEN)])).unwrap();
    let old = handle.frames().to_vec();
    assert_eq!(host.row(&gpu, &old), "RG");

    host.atlas.replace(&mut handle, sheet([solid(8, 8, BLUE)])).unwrap();
    // The deleted frame shows the one before it in its series.
    assert_eq!(host.row(&gpu, &old), "BB");

    host.atlas.remove(&handle);
    // Enough newcomers to take the old frames' room and, many times over, their slots.
    for _ in 0..20 {
        let newcomers = host.atlas.add(sheet(vec![solid(8, 8, WHITE); 100])).unwrap();
        let foreign = add(&mut Atlas::new(), solid(8, 8, RED));
        assert_eq!(host.row(&gpu, &[old[0], old[1], foreign, newcomers.frames()[99]]), "...W");
        host.atlas.remove(&newcomers);
    }
}

#[test]
fn a_view_prepared_before_the_atlas_grew_still_draws() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let red = Sprite::new(add(&mut host.atlas, solid(9, 9, RED)));
    host.prepare(&gpu, 2, [red, red]).unwrap();
    let earlier = std::mem::replace(&mut host.view, View::new(PassFormat::OFFSCREEN));
    let green = Sprite::new(add(&mut host.atlas, solid(900, 900, GREEN)));
    host.prepare(&gpu, 2, [green]).unwrap();
    assert_eq!(host.finish(&gpu, 2, &[&earlier, &host.view]), "GR");
}

#[test]
fn a_new_frame_uploads_its_own_pixels_however_the_atlas_grows() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let color = |index: usize| [RED, GREEN, BLUE][index % 3];
    // A corner tells the frames apart, or they would share their pixels.
    let numbered = |width, height, index: usize| {
        let mut image = solid(width, height, color(index));
        image[(0, 0)].0 = [index as u8, (index >> 8) as u8, 0, 255];
        image
    };
    let mut frames = host.atlas.add(sheet((0..4000).map(|index| numbered(6, 6, index)))).unwrap().frames().to_vec();
    host.row(&gpu, &frames[..1]);
    // The table doubles at 4,096 frames. The pages double a few times, take a long strip, and then gain layers.
    for (width, height) in [(20, 20); 110].into_iter().chain([(500, 500); 36]).chain([(2040, 9)]) {
        frames.push(add(&mut host.atlas, numbered(width, height, frames.len())));
        let uploaded = host.prepare(&gpu, 1, [Sprite::new(frames[0])]).unwrap().uploaded_bytes;
        assert!(
            uploaded <= u64::from((width + 2) * (height + 2) * 4 + 160),
            "{uploaded} bytes for frame {}",
            frames.len()
        );
    }
    assert!(format!("{:?}", host.atlas).contains("3 pages of 2048x2048"), "{:?}", host.atlas);
    for some in frames.chunks(1500) {
        assert_eq!(host.row(&gpu, some), "RGB".repeat(500)[..some.len()]);
    }
}

#[test]
fn a_steady_frame_uploads_32_bytes_a_sprite_and_a_new_device_gets_everything() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let frame = add(&mut host.atlas, solid(64, 64, RED));
    let mut uploaded =
        |gpu| host.prepare(gpu, 100, [Sprite::new(frame).angle(0.1).color(TEAL); 100]).unwrap().uploaded_bytes;
    assert!(uploaded(&gpu) > 64 * 64 * 4);
    assert_eq!(uploaded(&gpu), 3200);
    // wgpu cannot tell the devices of two instances apart.
    host.renderer.release_device();
    host.view = View::new(PassFormat::OFFSCREEN);
    assert_eq!(host.row(&open_gpu(Default::default()), &[frame]), "R");
}

#[test]
fn a_texture_of_the_hosts_is_drawn_as_a_sprite_in_its_own_colours() {
    use TextureFormat::{Bgra8Unorm, Rgba8Unorm, Rgba8UnormSrgb, Rgba32Float};
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let target = host.atlas.add_target(TargetSize::Fixed(1, 1), TargetFormat::Rgba8).unwrap();
    // Teal at an opacity of 0.4. The floats are its linear values.
    for (format, texel) in [
        (Rgba8Unorm, &[85, 160, 158, 102][..]),
        (Bgra8Unorm, &[158, 160, 85, 102]),
        (Rgba8UnormSrgb, &[85, 160, 158, 102]),
        (Rgba32Float, kineograph::bytemuck::bytes_of(&[0.0908_f32, 0.3515, 0.3419, 0.4])),
    ] {
        let texture = filled(&gpu.device, &gpu.queue, extent(1, 1), format, texel);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        host.renderer.copy_texture(&gpu.device, &gpu.queue, &mut encoder, &host.atlas, &texture, target).unwrap();
        host.prepare(&gpu, 1, [Sprite::new(target.frame())]).unwrap();
        let image = attachment(&gpu, extent(1, 1), Rgba8Unorm, 1);
        let red = Some(Color::hex(0xff0000));
        host.renderer.render(&host.view, &mut PassFormat::OFFSCREEN.begin(&mut encoder, &image, red));
        assert_near(read_image(&gpu, encoder, &image)[(0, 0)].0, [34 + 153, 64, 63, 255]);
    }
}

#[test]
fn a_texture_that_cannot_be_copied_is_an_error_and_spoils_no_encoder() {
    use wgpu::TextureUsages as Usage;
    let gpu = open_gpu(Default::default());
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let target = host.atlas.add_target(TargetSize::Fixed(2, 2), TargetFormat::Rgba8).unwrap();
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    for (size, format, usage, words) in [
        (extent(2, 3), TextureFormat::Rgba8Unorm, Usage::TEXTURE_BINDING, &["2x3", "2x2"][..]),
        (extent(2, 2), TextureFormat::Rgba8Unorm, Usage::COPY_DST, &["TEXTURE_BINDING"]),
        (extent(2, 2), TextureFormat::Rgba8Uint, Usage::TEXTURE_BINDING, &["Rgba8Uint"]),
    ] {
        let texture = create_texture(&gpu.device, size, format, 1, usage);
        let copied = host.renderer.copy_texture(&gpu.device, &gpu.queue, &mut encoder, &host.atlas, &texture, target);
        assert_refused(copied, words);
    }
    gpu.queue.submit([encoder.finish()]);
}
