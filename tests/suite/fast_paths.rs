//! Each optimisation against the plain path.

use kineograph::glam::{Vec2, vec2};
use kineograph::image::RgbaImage;
use kineograph::{Blend, Camera, Color, Filter, Options, Rect, Shape, Sort, Sprite, Stats, Tuning};

use crate::support::*;

/// Opaque blocks, soft discs and rings with holes, in smooth colours and in noise.
pub fn random_picture(random: &mut Random) -> RgbaImage {
    let size = vec2(random.between(3.0, 40.0), random.between(3.0, 40.0)).floor();
    let (outer, inner) = (random.pick(&[0.6, 0.9, 1.1, 9.0]), random.pick(&[-9.0, -9.0, 0.4]));
    let (base, noise) = ((random.below(1 << 32) as u32).to_le_bytes(), random.pick(&[1, 60]));
    RgbaImage::from_fn(size.x as u32, size.y as u32, |x, y| {
        let radius = ((vec2(x as f32, y as f32) + 0.5) / size * 2.0 - 1.0).length();
        let alpha = ((outer - radius).min(radius - inner) * 8.0).clamp(0.0, 1.0) * 255.0;
        [
            base[0].saturating_add(random.below(noise) as u8),
            base[1].saturating_add(x as u8 * 2),
            base[2].saturating_sub(y as u8 * 2),
            alpha as u8,
        ]
        .into()
    })
}

/// A lopsided blob that fades out before its edge, so that moving it by a rounding error changes no pixel by much.
pub fn soft_picture(width: u32, height: u32) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| {
        let place = vec2(x as f32, y as f32) / vec2(width as f32 - 1.0, height as f32 - 1.0);
        let alpha = (1.0 - (place * 2.0 - 1.0).length()) * 400.0;
        [(place.x * 255.0) as u8, (place.y * 255.0) as u8, 160, alpha as u8].into()
    })
}

#[track_caller]
pub fn assert_alike(seen: &RgbaImage, expected: &RgbaImage, context: impl std::fmt::Debug) {
    assert_within(1, seen, expected, context);
}

#[track_caller]
pub fn assert_within(tolerance: u8, seen: &RgbaImage, expected: &RgbaImage, context: impl std::fmt::Debug) {
    let off = |(x, y, pixel): (u32, u32, &kineograph::image::Rgba<u8>)| (distance(pixel.0, expected[(x, y)].0), x, y);
    let (worst, x, y) = seen.enumerate_pixels().map(off).max().unwrap();
    assert!(worst <= tolerance, "{context:?} at ({x}, {y}): {:?}, not {:?}", seen[(x, y)], expected[(x, y)]);
    assert!(pixels(seen).iter().filter(|pixel| **pixel != BLACK).count() > 100, "{context:?} drew next to nothing");
}

fn random_scene(seed: u64, tuning: Tuning) -> (RgbaImage, Stats) {
    let mut random = Random(seed);
    let camera = match seed % 4 {
        0 => Camera::default().looking_at(vec2(70.3, 50.1)).with_zoom(1.37),
        1 if seed % 8 == 1 => Camera::default().looking_at(vec2(80.0, 60.0)).with_angle(0.4),
        _ => Camera::default(),
    };
    let filter = if seed % 5 == 4 { Filter::Nearest } else { Filter::Linear };
    // Whole and half pixels put edges and texels exactly on the pixels' centres.
    let grain = if filter == Filter::Nearest { 1.0 } else { random.pick(&[1.0, 0.5, 1e-4, 1e-4]) };
    let scene = try_render(Options::default().with_size(160, 120), |cx| {
        cx.renderer.set_tuning(tuning);
        let sheet = cx.atlas.add(sheet((0..8).map(|_| random_picture(&mut random)))).unwrap();
        let sprite = |_| {
            let position = (vec2(random.between(-60.0, 190.0), random.between(-60.0, 150.0)) / grain).round() * grain;
            let (frame, any_scale) = (random.pick(sheet.frames()), random.between(0.3, 3.0));
            let scale =
                if filter == Filter::Nearest { 1.0 } else { random.pick(&[1.0, 2.0, any_scale, any_scale / 10.0]) };
            let angle = if random.below(8) == 0 && filter != Filter::Nearest { random.between(0.0, 6.3) } else { 0.0 };
            Sprite::new(frame)
                .at(position)
                .size(frame.size() * Vec2::splat(scale))
                .angle(angle)
                .flip_x(random.below(2) == 0)
                .flip_y(random.below(2) == 0)
                .color(random.pick(&[
                    Color::WHITE,
                    Color::WHITE,
                    Color::hex(0xffa060),
                    Color::rgba(255, 255, 255, 254),
                ]))
                .blend(
                    [Blend::Add, Blend::Multiply, Blend::Opaque]
                        .get(random.below(40) as usize)
                        .copied()
                        .unwrap_or_default(),
                )
        };
        let sprites: Vec<Sprite> = (0..800).map(sprite).collect();
        move |canvas| {
            let painter = canvas.view(&camera).filter(if camera.zoom == 1.0 && camera.angle == 0.0 {
                filter
            } else {
                Filter::Linear
            });
            let painter =
                if seed.is_multiple_of(3) { painter.scissor(Rect::new(9.0, 7.0, 133.0, 101.0)) } else { painter };
            (if seed % 7 == 6 { painter.snap_to_pixels() } else { painter }).extend(sprites.iter().copied());
        }
    });
    scene.unwrap()
}

#[test]
fn tuning_for_software_keeps_the_picture() {
    for seed in 0..60 {
        let ((culled, culled_stats), (plain, plain_stats)) =
            (random_scene(seed, Tuning::Software), random_scene(seed, Tuning::GraphicsCard));
        assert_alike(&culled, &plain, seed);
        assert!(
            culled_stats.uploaded_bytes + 32 * 100 < plain_stats.uploaded_bytes,
            "seed {seed} culled too little to tell"
        );
    }
}

#[test]
fn only_what_is_wholly_hidden_is_left_out() {
    let uploaded = |cover: fn(Sprite) -> Sprite| {
        let scene = try_render(Options::default().with_size(40, 40), |cx| {
            cx.renderer.set_tuning(Tuning::Software);
            let sprite = Sprite::new(add(&mut cx.atlas, solid(20, 20, RED)));
            move |canvas| {
                canvas
                    .view(&Camera::default())
                    .extend([sprite.at(Vec2::splat(5.0)), cover(sprite.size(Vec2::splat(25.0)))])
            }
        });
        scene.unwrap().1.uploaded_bytes
    };
    let both = uploaded(|cover| cover.at(vec2(-0.6, 0.0)));
    assert_eq!(uploaded(|cover| cover), both - 32);
    assert_eq!(uploaded(|cover| cover.color(Color::rgba(255, 255, 255, 254))), both);
    assert_eq!(uploaded(|cover| cover.blend(Blend::Add)), both);
}

/// A crowd in which every `gap`th sprite needs the detailed shader. With `all_detailed`, a flashed sprite off screen
/// follows each one, which puts them all on that shader.
fn mixed_scene(gap: usize, sort: Sort, tuning: Tuning, all_detailed: bool) -> (RgbaImage, Stats) {
    let mut random = Random(gap as u64);
    let scene = try_render(Options::default().with_size(160, 120), |cx| {
        cx.renderer.set_tuning(tuning);
        let frames = cx.atlas.add(sheet((0..4).map(|_| random_picture(&mut random)))).unwrap().frames().to_vec();
        let places: Vec<Vec2> =
            (0..3000).map(|_| vec2(random.between(-20.0, 160.0), random.between(-20.0, 120.0))).collect();
        move |canvas| {
            let mut painter = canvas.view(&Camera::default()).sort(sort);
            for (index, &place) in places.iter().enumerate() {
                let sprite = Sprite::new(frames[index % 4]).at(place);
                match (index % gap == gap / 2, index / gap % 3) {
                    (true, 0) => painter.draw(sprite.flash(Color::rgba(255, 0, 0, 200))),
                    (true, 1) => painter.draw(Shape::circle(place, 9.0)),
                    (true, _) => painter.draw(sprite.source(Rect::new(1.0, 1.0, 2.0, 2.0)).scale(9.0)),
                    (false, _) => painter.draw(sprite),
                }
                if all_detailed {
                    painter.draw(sprite.at(vec2(-99.0, place.y)).flash(Color::BLACK));
                }
            }
        }
    });
    scene.unwrap()
}

#[test]
fn sprites_keep_the_basic_shader_beside_a_few_that_do_not() {
    for (tuning, sort) in [Tuning::GraphicsCard, Tuning::Software]
        .into_iter()
        .flat_map(|tuning| [(tuning, Sort::None), (tuning, Sort::LayerThenY)])
    {
        let ((split, split_stats), (whole, whole_stats)) =
            (mixed_scene(1000, sort, tuning, false), mixed_scene(1000, sort, tuning, true));
        assert_alike(&split, &whole, (tuning, sort));
        assert!((2..=7).contains(&split_stats.draws) && whole_stats.draws == 1, "{split_stats:?}, {whole_stats:?}");
        assert_eq!(mixed_scene(3, sort, tuning, false).1.draws, 1, "sprites that alternate share a draw call");
    }
}

#[test]
fn a_flash_does_not_stop_the_culling_of_other_sprites() {
    // With a gap of 50 they all take the detailed shader, and 64 bytes each on the software path.
    for (gap, bytes) in [(1000, 32), (50, 64)] {
        let [(culled, software), (plain, card)] =
            [Tuning::Software, Tuning::GraphicsCard].map(|tuning| mixed_scene(gap, Sort::None, tuning, false));
        assert_alike(&culled, &plain, gap);
        assert!(software.uploaded_bytes + 3000 * 16 < card.uploaded_bytes + 1000 * bytes, "{software:?}, {card:?}");
    }
}

#[test]
fn culling_follows_a_frame_that_is_replaced() {
    let (gpu, mut host) = (gpu(), crate::embedding::Host::new(kineograph::PassFormat::OFFSCREEN));
    host.renderer.set_tuning(Tuning::Software);
    let under = add(&mut host.atlas, solid(20, 20, RED));
    let mut cover = host.atlas.add(sheet([solid(40, 40, GREEN)])).unwrap();
    let uploaded = |host: &mut crate::embedding::Host, cover| {
        let sprites = [Sprite::new(under).at(Vec2::splat(10.0)), Sprite::new(cover)];
        host.batch.begin(&mut host.atlas, kineograph::Screen::new(40, 40), &Camera::default()).extend(sprites);
        let mut prepare = || host.renderer.prepare(&gpu.device, &gpu.queue, &host.atlas, &mut host.view, &host.batch);
        prepare().and_then(|_| prepare()).unwrap().uploaded_bytes
    };
    assert_eq!(uploaded(&mut host, cover.frames()[0]), 32);
    host.atlas.replace(&mut cover, sheet([solid(40, 40, [0, 255, 0, 128])])).unwrap();
    assert_eq!(uploaded(&mut host, cover.frames()[0]), 64);
}
