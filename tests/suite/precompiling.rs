//! Pipelines that are compiled ahead are not compiled in a frame.

use std::time::Duration;

use kineograph::glam::Vec2;
use kineograph::gpu::DrawKind;
use kineograph::scene::Embedded;
use kineograph::wgpu::TextureFormat;
use kineograph::{
    Blend, Camera, Canvas, Color, Effect, Emitter, Filter, Options, PassFormat, RetainedLayer, Screen, Shape, Sprite,
    Text,
};

use crate::embedding::Host;
use crate::support::*;
use crate::waiting::eventually;

const SWAP: &str = "fn shade(fragment: Fragment) -> vec4f { return fragment.color.bgra; }";

#[test]
fn each_kind_covers_what_it_names_and_no_more() {
    let gpu = gpu();
    let multisampled =
        PassFormat::new(TextureFormat::Bgra8UnormSrgb).samples(4).depth(TextureFormat::Depth24PlusStencil8);
    let kinds = [
        DrawKind::Blend(Blend::Multiply),
        DrawKind::Mipmaps,
        DrawKind::RetainedLayers,
        DrawKind::Particles,
        DrawKind::PixelArt,
    ];
    // Multisampling has one shader for both filters.
    for (format, kinds) in [(PassFormat::OFFSCREEN, &kinds[..]), (multisampled, &kinds[2..3])] {
        let mut host = Host::new(format);
        let mut layer = RetainedLayer::new();
        let clip = host.atlas.add(sheet([solid(9, 9, RED)])).unwrap().clip("all").unwrap();
        let blurry = Sprite::new(host.atlas.add(sheet([solid(9, 9, RED)]).with_mipmaps()).unwrap().frames()[0]);
        let sprite = Sprite::new(clip.frames()[0]);
        let material = host.renderer.add_material("swap", SWAP).unwrap();
        layer.insert(sprite, None).unwrap();
        let mut emitter = Emitter::new(Effect::new(clip), 1).unwrap();
        emitter.burst(Vec2::ZERO, 600);
        let compiled = |host: &mut Host, kind: Option<DrawKind>, usual: usize| {
            let filter = if kind == Some(DrawKind::PixelArt) { Filter::PixelArt } else { Filter::Linear };
            let mut painter = host.batch.begin(&mut host.atlas, Screen::new(64, 64), &Camera::default()).filter(filter);
            match (kind, usual) {
                (Some(DrawKind::Blend(blend)), _) => painter.draw(sprite.blend(blend)),
                (Some(DrawKind::Mipmaps), _) => painter.draw(blurry),
                (Some(DrawKind::RetainedLayers), _) => painter.draw(layer.at_time(MS)),
                (Some(DrawKind::Particles), _) => painter.draw(&emitter),
                (_, 0) => painter.draw(sprite),
                (_, 1) => painter.draw(sprite.scale(0.3).color(Color::BLACK).blend(Blend::Add)),
                (_, 2) => painter.extend([sprite.flash(Color::WHITE), sprite.material(material)]),
                (_, 3) => painter.draw(Shape::circle(Vec2::ZERO, 9.0)),
                _ => painter.draw(Text::new("text")),
            }
            drop(painter);
            let stats = host.renderer.prepare(&gpu.device, &gpu.queue, &host.atlas, &mut host.view, &host.batch);
            stats.unwrap().compiled_pipelines
        };
        for &kind in kinds {
            for asked in [&[][..], &[kind]] {
                host.renderer.release_device();
                host.renderer.precompile(&gpu.device, &gpu.queue, format, asked).unwrap();
                assert!((0..5).all(|usual| compiled(&mut host, None, usual) == 0));
                assert_eq!(compiled(&mut host, Some(kind), 0), u32::from(asked.is_empty()), "{kind:?} after {asked:?}");
            }
        }
    }
    gpu.wait().unwrap();
}

#[test]
fn a_format_that_cannot_be_drawn_in_is_an_error() {
    let gpu = gpu();
    let format = PassFormat::new(TextureFormat::R32Uint);
    assert_refused(Host::new(format).renderer.precompile(&gpu.device, &gpu.queue, format, &[]), &["R32Uint"]);
}

#[test]
fn a_scenes_first_frame_compiles_only_what_it_draws_and_the_rest_follows() {
    let gpu = gpu();
    let mut scene = Embedded::new(Options::default().with_size(8, 8), |cx| {
        cx.precompile(&[DrawKind::Blend(Blend::Screen)]);
        let sprite = Sprite::new(add(&mut cx.atlas, solid(4, 4, RED)));
        Ok(Still(move |canvas: &mut Canvas<'_>| {
            let count = if canvas.time().is_zero() { 1 } else { 4 };
            let sprites =
                [sprite, sprite.flash(Color::WHITE), sprite.blend(Blend::Screen), sprite.blend(Blend::Multiply)];
            canvas.view(&Camera::default()).extend(sprites.into_iter().take(count));
        }))
    })
    .unwrap();
    let mut draw = |elapsed| {
        scene.advance(elapsed).unwrap();
        scene.prepare(&gpu.device, &gpu.queue, PassFormat::OFFSCREEN).unwrap();
        let status = scene.context().status();
        (status.stats.compiled_pipelines, status.pending_pipelines)
    };
    draw(Duration::ZERO);
    // Two blend modes, three shaders, and batches and particles make 12 pipelines, of which a frame finishes one.
    let mut pending = draw(Duration::ZERO).1;
    assert_eq!(pending, 11);
    eventually("the pipelines", || {
        let before = std::mem::replace(&mut pending, draw(Duration::ZERO).1);
        assert!(before - pending <= 1);
        (pending == 0).then_some(())
    });
    // The one that was not asked for is that of `Blend::Multiply`.
    assert_eq!(draw(MS), (1, 0));
}
