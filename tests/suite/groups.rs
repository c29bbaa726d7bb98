//! Groups, and whole scenes in a render target.

use std::time::Duration;

use allocation_counter::measure;
use kineograph::atlas::{TargetFormat, TargetSize};
use kineograph::glam::{Vec2, vec2};
use kineograph::gpu::DrawKind;
use kineograph::image::RgbaImage;
use kineograph::{
    Atlas, Batch, Blend, Camera, Canvas, Color, Filter, Flipbook, Group, Options, Painter, PassFormat, Path, Rect,
    RetainedLayer, Screen, Shape, Sort, Sprite, Style, Text,
};

use crate::embedding::Host;
use crate::fast_paths::{assert_alike, assert_within, soft_picture};
use crate::layers::frame;
use crate::support::*;

const HALF: Color = Color::rgba(255, 255, 255, 128);

fn square(x: f32, y: f32, side: f32, pixel: Pixel) -> Shape {
    Shape::rect(Rect::new(x, y, side, side)).color(Color::rgba(pixel[0], pixel[1], pixel[2], pixel[3]))
}

fn picture(camera: &Camera, draw: impl FnOnce(Painter<'_>)) -> RgbaImage {
    frame(&gpu(), &mut Host::new(PassFormat::OFFSCREEN), camera, draw).0
}

/// Red, with blue over its right half.
fn joint(painter: &mut Painter<'_>) {
    painter.extend([square(10.0, 10.0, 20.0, RED), square(20.0, 10.0, 20.0, BLUE)]);
}

#[test]
fn a_faded_group_does_not_show_its_joints() {
    let seen = picture(&Camera::default(), |mut painter| painter.draw(Group::with(joint).color(HALF)));
    for (x, expected) in
        [(9, BLACK), (15, [128, 0, 0, 255]), (25, [0, 0, 128, 255]), (39, [0, 0, 128, 255]), (40, BLACK)]
    {
        assert_near(seen[(x, 15)].0, expected);
    }
}

#[test]
fn a_plain_group_looks_like_its_content_through_any_camera_and_at_any_depth() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let sprite = Sprite::new(add(&mut host.atlas, soft_picture(12, 9)));
    let mut layer = RetainedLayer::new();
    layer.insert(sprite.at(vec2(-20.0, 10.0)), None).unwrap();
    let mut random = Random(11);
    for round in 0..24 {
        let camera = Camera::default().looking_at(vec2(random.between(-30.0, 30.0), 0.25));
        let camera = camera.with_zoom(random.pick(&[1.0, 2.0, 3.0])).with_angle(random.pick(&[0.0, 0.7]));
        let camera = random.pick(&[camera, camera.with_viewport(Rect::new(30.0, 20.0, 70.0, 50.0))]);
        let content = |painter: &mut Painter<'_>| {
            painter.draw(sprite.at(vec2(-8.0, -5.0)).angle(0.3).scale(2.0));
            painter.draw(sprite.at(vec2(0.0, 4.0)).blend(Blend::Add));
            painter.draw(Shape::circle(vec2(20.0, -9.0), 6.0).stroke(2.0));
            painter.draw(Text::new("Ag").at(vec2(-30.0, -20.0)));
            painter.draw(Path::polyline(&[vec2(-9.0, 14.0), vec2(5.0, 20.0), vec2(9.0, 12.0)]).stroke(2.0));
            if round % 3 == 0 {
                painter.draw(layer.at_time(Duration::ZERO));
            }
        };
        let mut draw = |depth| {
            let draw = |mut painter: Painter<'_>| {
                painter.draw(square(-99.0, -99.0, 200.0, [40, 50, 60, 255]));
                match depth {
                    0 => content(&mut painter),
                    1 => painter.draw(Group::with(content)),
                    _ => painter.split(2, |parts| parts[1].draw(Group::new(Group::with(content)))),
                }
            };
            frame(&gpu, &mut host, &camera, draw).0
        };
        let plain = draw(0);
        for depth in [1, 2] {
            assert_within(3, &draw(depth), &plain, (round, depth));
        }
    }
}

#[test]
fn an_outline_is_as_wide_as_asked_all_round_and_none_runs_between_the_members() {
    for (width, zoom) in [(1.0, 1.0), (2.0, 3.0), (9.0, 2.0)] {
        let camera = Camera::default().looking_at(vec2(25.0, 20.0)).with_zoom(zoom);
        let outlined = Group::with(joint).outline(Color::hex(0x00ff00), width).color(HALF);
        let seen = picture(&camera, |painter| painter.filter(Filter::Nearest).draw(outlined));
        for (x, y, pixel) in seen.enumerate_pixels() {
            let point = camera.to_world(Screen::new(128, 96), vec2(x as f32, y as f32) + 0.5);
            let pixels_away = point.distance(point.clamp(vec2(10.0, 10.0), vec2(40.0, 30.0))) * zoom;
            let expected = match pixels_away {
                0.0 if point.x < 20.0 => [128, 0, 0, 255],
                0.0 => [0, 0, 128, 255],
                away if away <= width * zoom - 0.8 => [0, 128, 0, 255],
                away if away >= width * zoom + 0.7 => BLACK,
                _ => continue,
            };
            assert!(distance(pixel.0, expected) <= 24, "{width} wide, at {x}, {y}: {pixel:?}, not {expected:?}");
        }
    }
}

#[test]
fn an_outline_reaches_in_from_beyond_the_screen_and_does_not_show_through_glass() {
    let seen = picture(&Camera::default(), |mut painter| {
        let outlined = |shape, width| Group::new(shape).outline(Color::hex(0x00ff00), width);
        painter.draw(outlined(square(-24.0, 0.0, 20.0, RED), 6.0));
        painter.draw(outlined(square(40.0, 0.0, 20.0, [255, 0, 0, 128]), 3.0));
        painter.extend([f32::NAN, -3.0, 0.0].map(|width| outlined(square(80.0, 0.0, 9.0, BLUE), width)));
    });
    for (x, expected) in
        [(1, GREEN), (2, BLACK), (38, [0, 128, 0, 255]), (50, [128, 0, 0, 255]), (79, BLACK), (80, BLUE)]
    {
        assert_near(seen[(x, 5)].0, expected);
    }
}

#[test]
fn a_mask_applies_to_the_whole_and_may_be_anything() {
    let mask = square(25.0, 0.0, 60.0, [0, 0, 0, 64]);
    let row = |seen: RgbaImage| [15, 27, 50].map(|x| seen[(x, 15)].0);
    let camera = Camera::default();
    let inside = row(picture(&camera, |mut painter| painter.draw(Group::with(joint).inside(mask))));
    let outside = row(picture(&camera, |mut painter| painter.draw(Group::with(joint).outside(Group::new(mask)))));
    assert_eq!(inside, [BLACK, [0, 0, 64, 255], BLACK]);
    assert_eq!(outside, [RED, [0, 0, 191, 255], BLACK]);
    let nowhere = square(900.0, 0.0, 9.0, WHITE);
    assert_eq!(
        row(picture(&camera, |mut painter| painter.draw(Group::with(joint).outside(nowhere)))),
        [RED, BLUE, BLACK]
    );
    assert_eq!(row(picture(&camera, |mut painter| painter.draw(Group::with(joint).inside(nowhere)))), [BLACK; 3]);
}

#[test]
fn a_group_sorts_as_its_frontmost_member_unless_it_is_told_otherwise() {
    let top = |change: fn(Shape) -> Shape, key: Option<f32>| {
        let seen = picture(&Camera::default(), |painter| {
            let mut painter = painter.sort(Sort::LayerThenY);
            let members = [square(0.0, 0.0, 9.0, RED).sort_key(-5.0), square(0.0, 0.0, 9.0, BLUE).sort_key(-50.0)];
            let group = Group::with(|painter| painter.extend(members.map(change)));
            let group = if let Some(key) = key { group.sort_key(key) } else { group };
            painter.draw(group.outline(Color::WHITE, 1.0));
            painter.draw(square(0.0, 0.0, 9.0, GREEN).sort_key(-20.0));
        });
        seen[(4, 4)].0
    };
    assert_eq!(top(|member| member, None), RED);
    assert_eq!(top(|member| member, Some(-30.0)), GREEN);
    assert_eq!(top(|member| member.layer(-1), None), GREEN);
}

#[test]
fn a_style_and_a_material_see_the_groups_picture_as_their_frame() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let source = "fn shade(fragment: Fragment) -> vec4f { return vec4f(fragment.world / 255.0, fragment.color.ba); }";
    let material = host.renderer.add_material("world", source).unwrap();
    let white = Sprite::new(add(&mut host.atlas, solid(1, 1, WHITE))).size(vec2(20.0, 20.0));
    let (seen, _) = frame(&gpu, &mut host, &Camera::default(), |mut painter| {
        painter.draw(Group::new(white.at(vec2(70.5, 50.5))).material(material));
        let fade = Style::new().gradient((Vec2::ZERO, Color::BLACK), (Vec2::X, Color::WHITE));
        painter.draw_styled(Group::with(|painter| painter.extend([10.0, 30.0].map(|x| white.at(vec2(x, 5.0))))), fade);
    });
    assert_near(seen[(80, 60)].0, [80, 60, 255, 255]);
    for x in [10, 29, 30, 49] {
        let level = ((x as f32 - 9.5) / 40.0 * 255.0).round() as u8;
        assert_near(seen[(x, 9)].0, [level, level, level, 255]);
    }
}

#[test]
fn many_groups_share_pages_and_a_steady_frame_allocates_nothing() {
    let crowd = |painter: &mut Painter<'_>| {
        for index in 0..300 {
            let pixel = [index as u8, (index / 2) as u8, 255, 255];
            painter.draw(Group::new(square((index % 20 * 30) as f32, (index / 20 * 30) as f32, 200.0, pixel)));
        }
    };
    let seen = render(800, 640, |_| |canvas| crowd(&mut canvas.view(&Camera::default())));
    for index in 0..300 {
        assert_eq!(seen[(index % 20 * 30 + 9, index / 20 * 30 + 9)].0, [index as u8, (index / 2) as u8, 255, 255]);
    }

    let mut atlas = Atlas::new();
    let mut batch = Batch::new();
    let mut fill = || crowd(&mut batch.begin(&mut atlas, Screen::new(800, 640), &Camera::default()));
    fill();
    fill();
    assert_eq!(measure(fill).count_total, 0);
}

#[test]
fn precompiling_covers_outlines_and_masks() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    host.renderer.precompile(&gpu.device, &gpu.queue, PassFormat::OFFSCREEN, &[DrawKind::Groups]).unwrap();
    let group = Group::with(joint).outline(Color::WHITE, 2.0).inside(square(0.0, 0.0, 30.0, WHITE));
    let (seen, stats) = frame(&gpu, &mut host, &Camera::default(), |mut painter| painter.draw(group));
    assert_eq!((seen[(9, 15)].0, stats.compiled_pipelines), (WHITE, 0));
}

#[test]
fn a_group_shows_this_frames_render_target_and_keeps_the_brightness_of_a_float_one() {
    let seen = render(4, 4, |cx| {
        let [early, bright] = [TargetFormat::Rgba8, TargetFormat::Float]
            .map(|format| cx.atlas.add_target(TargetSize::Screen(1.0), format).unwrap());
        move |canvas| {
            let camera = Camera::default();
            canvas.view_into(early, Some(Color::hex(0xff0000)), &camera);
            let red = canvas.screen_sprite(early);
            let twice = Group::with(|painter| painter.extend([red, red.blend(Blend::Add)]));
            canvas.view_into(bright, Some(Color::BLACK), &camera).draw(twice);
            let dimmed = canvas.screen_sprite(bright).color(Color::hex(0x404040));
            canvas.view(&camera).draw(dimmed);
        }
    });
    assert_near(seen[(2, 2)].0, [128, 0, 0, 255]);
}

#[test]
fn a_whole_scene_in_a_render_target_looks_as_it_does_on_the_screen() {
    let draw = |is_indirect: bool| {
        let mut options = Options::default().with_size(60, 40);
        options.scale_factor = 1.5;
        let (seen, _) = try_render(options, |cx| {
            cx.filter = Filter::Nearest;
            let book = Flipbook::new(sheet([soft_picture(8, 8)])).unwrap();
            let checks = Sprite::new(add(&mut cx.atlas, image(2, &[RED, GREEN]))).at(vec2(0.0, 30.0)).scale(4.0);
            let [whole, mask] =
                [(); 2].map(|()| cx.atlas.add_target(TargetSize::Screen(1.0), TargetFormat::Rgba8).unwrap());
            let scene = move |canvas: &mut Canvas<'_>| {
                let camera = Camera::default();
                canvas.flipbook(&book, 0, Rect::at(canvas.screen().rect().max - 20.0, Vec2::splat(20.0)));
                canvas.view_into(mask, Some(Color::TRANSPARENT), &camera).draw(square(0.0, 0.0, 25.0, WHITE));
                canvas.view(&camera).inside(mask).draw(Group::with(joint).color(HALF));
                canvas.view(&camera).draw(checks);
                canvas.background(Color::hex(0x203040));
            };
            move |canvas| {
                if !is_indirect {
                    return scene(canvas);
                }
                canvas.draw_into(whole, None, &scene);
                let sprite = canvas.screen_sprite(whole);
                canvas.view(&Camera::default()).draw(sprite);
            }
        })
        .unwrap();
        seen
    };
    let direct = draw(false);
    assert_eq!(letters(&direct)[47][..12], *"RRRRRRGGGGGG");
    assert_alike(&draw(true), &direct, "in a target");
}

#[test]
fn a_batch_can_be_filled_again_before_the_view_of_its_groups_is_rendered() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let mut other = kineograph::View::new(PassFormat::OFFSCREEN);
    for _ in 0..3 {
        for (view, color) in [(&mut host.view, RED), (&mut other, BLUE)] {
            let mut painter = host.batch.begin(&mut host.atlas, Screen::new(2, 1), &Camera::default());
            painter.draw(Group::new(square(f32::from(color == BLUE), 0.0, 1.0, color)));
            drop(painter);
            host.renderer.prepare(&gpu.device, &gpu.queue, &host.atlas, view, &host.batch).unwrap();
        }
        assert_eq!(host.finish(&gpu, 2, &[&host.view, &other]), "RB");
    }
}

#[test]
fn a_material_on_a_group_keeps_its_additive_members() {
    let seen = render(2, 1, |cx| {
        let swap = "fn shade(fragment: Fragment) -> vec4f { return fragment.color.bgra; }";
        let swap = cx.renderer.add_material("swap", swap).unwrap();
        move |canvas| {
            let members = [square(0.0, 0.0, 1.0, [100, 0, 0, 255]).blend(Blend::Add), square(1.0, 0.0, 1.0, RED)];
            let mut painter = canvas.view(&Camera::default());
            painter.draw(square(0.0, 0.0, 2.0, [0, 80, 0, 255]));
            painter.draw(Group::with(|painter| painter.extend(members)).material(swap));
        }
    });
    assert_near(seen[(0, 0)].0, [0, 80, 100, 255]);
    assert_near(seen[(1, 0)].0, BLUE);
}

#[test]
fn a_group_keeps_its_place_in_the_order_when_its_frontmost_member_is_out_of_view() {
    let corners = [vec2(0.0, 9000.0), vec2(9.0, 9000.0), vec2(0.0, 9009.0)];
    for is_path in [false, true] {
        let seen = picture(&Camera::default(), |painter| {
            let mut painter = painter.sort(Sort::LayerThenY);
            painter.draw(Group::with(|painter| {
                painter.draw(square(0.0, 0.0, 20.0, RED));
                if is_path {
                    painter.draw(Path::polygon(&corners));
                } else {
                    painter.draw(square(0.0, 9000.0, 20.0, RED));
                }
            }));
            painter.draw(square(0.0, 10.0, 20.0, BLUE));
        });
        assert_eq!(seen[(5, 15)].0, RED, "with a path: {is_path}");
    }
}

#[test]
fn an_outline_reaches_in_from_beyond_the_screen_whatever_the_members_blend_modes() {
    let seen = picture(&Camera::default(), |mut painter| {
        let blends = [Blend::Alpha, Blend::Screen].into_iter().cycle();
        let members =
            (0..8_u8).zip(blends).map(|(row, blend)| square(-14.0, f32::from(row) * 8.0, 8.0, RED).blend(blend));
        painter.draw(Group::with(|painter| painter.extend(members)).outline(Color::WHITE, 10.0));
    });
    assert_eq!([seen[(1, 20)].0, seen[(6, 20)].0], [WHITE, BLACK]);
}
