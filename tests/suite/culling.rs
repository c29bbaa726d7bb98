//! What is out of view is dropped, and nothing that reaches into it is.

use std::time::Duration;

use kineograph::glam::{UVec2, Vec2, ivec2, vec2};
use kineograph::image::imageops::crop_imm;
use kineograph::particles::Spawn;
use kineograph::{
    Camera, Canvas, Color, Context, Effect, Emitter, Options, PassFormat, RetainedLayer, Sort, Sprite, Style, Text,
};

use crate::draw_order::Kit;
use crate::embedding::Host;
use crate::fast_paths::soft_picture;
use crate::layers::frame;
use crate::maps;
use crate::support::*;

const SIDE: u32 = 64;
/// In the larger picture, nothing that can reach the smaller one is near the edge.
const BORDER: u32 = 256;
const SECOND: Duration = Duration::from_secs(1);

/// Asserts that a scene in a small picture is the middle of the same scene in a large one.
fn assert_same_as_a_crop<F: Fn(&mut Canvas<'_>, &Camera)>(
    build: impl Fn(&mut Context) -> F,
    context: impl std::fmt::Debug,
) {
    let [small, large] = [0, BORDER].map(|border| {
        let mut camera = Camera::default();
        camera.position = Vec2::splat(-(border as f32));
        let options = Options::default().with_size(SIDE + 2 * border, SIDE + 2 * border);
        let scene = try_render(options, |cx| {
            let draw = build(cx);
            move |canvas| draw(canvas, &camera)
        });
        scene.unwrap().0
    });
    let middle = crop_imm(&large, BORDER, BORDER, SIDE, SIDE).to_image();
    // Clipping moves the edges of a turned quad by a rounding error, which can decide a pixel.
    let differing = small.pixels().zip(middle.pixels()).filter(|(one, other)| distance(one.0, other.0) > 4).count();
    assert!(differing <= 4, "{context:?}: {differing} pixels differ");
    assert!(
        small.pixels().filter(|pixel| **pixel != small[(SIDE - 1, 0)]).count() > 100,
        "{context:?} drew next to nothing"
    );
}

#[test]
fn things_that_reach_in_from_outside_are_drawn() {
    for seed in 0..24 {
        let build = |cx: &mut Context| {
            let kit = Kit::new(cx, &mut Random(seed));
            move |canvas: &mut Canvas<'_>, camera: &Camera| {
                canvas.background(Color::hex(0x607080));
                kit.fill_target(canvas);
                let mut random = Random(seed);
                let mut painter = canvas.view(camera).sort(Sort::LayerThenY);
                for _ in 0..80 {
                    // An edge that runs through the centres of pixels falls either way, once it has been clipped.
                    let position = vec2(random.between(-80.0, 144.0), random.between(-80.0, 144.0)).round() + 0.125;
                    let thing = random.below(1 << 40);
                    if position.min_element() < 0.0 || position.max_element() > SIDE as f32 {
                        kit.draw(&mut painter, thing, position);
                    }
                }
            }
        };
        assert_same_as_a_crop(build, seed);
    }
}

#[test]
fn the_margins_of_layers_and_maps_reach_in_from_outside() {
    for (is_map, sort) in [(false, Sort::None), (true, Sort::None), (true, Sort::LayerThenY)] {
        let build = |cx: &mut Context| {
            let glow = cx
                .renderer
                .add_material("test", "fn shade(fragment: Fragment) -> vec4f { return vec4f(1.0); }")
                .unwrap();
            let cells = (maps::square(8.0), ivec2(-7, 3), UVec2::ONE);
            let map = maps::build(&mut cx.atlas, vec![solid(8, 8, RED)], cells, |_| 0);
            let mut layer = RetainedLayer::new();
            let sprite = Sprite::new(add(&mut cx.atlas, solid(4, 4, RED))).scale(3.0);
            layer.insert(sprite.at(vec2(-170.0, 24.0)), None).unwrap();
            move |canvas: &mut Canvas<'_>, camera: &Camera| {
                let mut painter = canvas.view(camera).sort(sort);
                let style = Style::new().margin(60.0);
                if is_map {
                    painter.draw_styled(map.at_time(MS).material(glow), style);
                } else {
                    painter.draw_styled(layer.at_time(MS).material(glow), style);
                }
            }
        };
        assert_same_as_a_crop(build, (is_map, sort));
    }
}

#[test]
fn particles_that_reach_in_from_an_emitter_outside_are_drawn() {
    type Case = (fn(Effect) -> Effect, [Vec2; 2]);
    let outside = vec2(-120.0, 32.0);
    let cases: [Case; 5] = [
        (|effect| effect.speed(-220.0..=0.0), [outside; 2]),
        (|effect| effect.gravity(Vec2::X * 400.0).drag(0.5), [outside; 2]),
        (|effect| effect.spawn(Spawn::Box(vec2(300.0, 40.0))), [outside; 2]),
        (|effect| effect.scale_over_life(&[1.0, -24.0]), [outside; 2]),
        // It leaves a trail as it goes out of view.
        (|effect| effect, [Vec2::splat(32.0), outside]),
    ];
    for (index, (settings, path)) in cases.into_iter().enumerate() {
        // The CPU draws a few particles, and the shader many.
        for rate in [300.0, 900.0] {
            let build = |cx: &mut Context| {
                let clip = cx.atlas.add(sheet([soft_picture(16, 16)])).unwrap().clip("all").unwrap();
                let mut emitter = Emitter::new(settings(Effect::new(clip).rate(rate)), 1).unwrap();
                emitter.jump_to(path[0]);
                emitter.advance(SECOND * 3 / 4);
                emitter.jump_to(path[1]);
                emitter.advance(SECOND / 2);
                move |canvas: &mut Canvas<'_>, camera: &Camera| canvas.view(camera).draw(&emitter)
            };
            assert_same_as_a_crop(build, (index, rate));
        }
    }
}

#[test]
fn text_emitters_and_sorted_sprites_that_are_out_of_view_are_not_uploaded() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let clip = host.atlas.add(sheet([solid(8, 8, RED)])).unwrap().clip("all").unwrap();
    let mut emitter = Emitter::new(Effect::new(clip.clone()).rate(2000.0).speed(0.0..=50.0), 1).unwrap();
    let far = Vec2::X * 1000.0;
    let mut cost = |emitter: &Emitter| {
        let draw = |mut painter: kineograph::Painter<'_>| {
            painter.draw(emitter);
            painter.extend([far, -far, far.perp()].map(|corner| Text::new("a label").at(corner)));
            painter.sort(Sort::LayerThenY).draw(Sprite::new(clip.frames()[0]).at(far));
        };
        frame(&gpu, &mut host, &Camera::default(), draw).1
    };
    emitter.advance(SECOND);
    assert_eq!(cost(&emitter).sprites, 2000);
    emitter.jump_to(far);
    for _ in 0..30 {
        emitter.advance(SECOND / 10);
    }
    assert_eq!(cost(&emitter), kineograph::Stats::default());
}
