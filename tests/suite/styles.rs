//! Styles, masks, companions, further textures and the kinds of render target.

use kineograph::atlas::{TargetFormat, TargetSize};
use kineograph::draw::Style;
use kineograph::glam::{Vec2, vec2};
use kineograph::{
    Atlas, Blend, Camera, Color, Context, MaterialId, Mesh, Options, Rect, Renderer, RetainedLayer, Scaling, Shape,
    Sort, Sprite, Text,
};

use crate::support::*;

fn material(cx: &mut Context, color: &str) -> MaterialId {
    cx.renderer.add_material("test", &format!("fn shade(fragment: Fragment) -> vec4f {{ return {color}; }}")).unwrap()
}

fn numbers(pixel: Pixel) -> Style {
    Style::new().parameters(pixel.map(|channel| f32::from(channel) / 255.0))
}

fn unit_square(x: f32) -> Shape {
    Shape::rect(Rect::new(x, 0.0, 1.0, 1.0))
}

#[test]
fn thousands_of_sprites_each_keep_their_numbers_in_one_draw_call_even_when_sorted_or_split() {
    let color = |index: u32| [index as u8, (index >> 8) as u8, 7, 255];
    for (sort, parts) in [(Sort::None, 1), (Sort::LayerThenY, 1), (Sort::LayerThenY, 3)] {
        let (seen, stats) = try_render(Options::default().with_size(60, 60), |cx| {
            let sprite = Sprite::new(add(&mut cx.atlas, solid(1, 1, WHITE)));
            let sprite = sprite.material(material(cx, "fragment.parameters"));
            move |canvas| {
                let draw = |painter: &mut kineograph::Painter<'_>, part: u32| {
                    for index in (0..3600).rev().filter(|index| index % parts == part) {
                        let place = vec2((index % 60) as f32, (index / 60) as f32);
                        painter.draw_styled(sprite.at(place), numbers(color(index)));
                    }
                };
                let mut painter = canvas.view(&Camera::default()).sort(sort);
                match parts {
                    1 => draw(&mut painter, 0),
                    _ => painter.split(3, |painters| {
                        for (part, painter) in (0..).zip(painters) {
                            draw(painter, part);
                        }
                    }),
                }
            }
        })
        .unwrap();
        assert_eq!((pixels(&seen), stats.draws), (Vec::from_iter((0..3600).map(color)), 1));
    }
}

#[test]
fn a_style_ends_with_its_item_and_bad_numbers_are_harmless() {
    let seen = render(5, 1, |cx| {
        let plain = Sprite::new(add(&mut cx.atlas, solid(1, 1, WHITE)));
        let material = material(cx, "vec4f(fragment.parameters.rg, 1.0 - fragment.parameters.a, 1.0)");
        move |canvas| {
            let mut painter = canvas.view(&Camera::default());
            painter.draw_styled(plain.material(material), numbers(RED));
            painter.draw(plain.material(material).at(Vec2::X));
            let bad = Style::new().parameters([f32::NAN, 1.0, 0.0, 1.0]).margin(f32::INFINITY);
            painter.draw_styled(plain.material(material).at(Vec2::X * 2.0), bad);
            let red = (Vec2::NAN, Color::hex(0xff0000));
            painter
                .draw_styled(plain.at(Vec2::X * 3.0), Style::new().margin(-4.0).gradient(red, (Vec2::X, Color::BLACK)));
            painter.draw(plain.at(Vec2::X * 4.0));
        }
    });
    assert_eq!(letters(&seen), ["RBGRW"]);
}

#[test]
fn a_material_is_told_the_world_and_the_sprites_axes() {
    let [world, axes] =
        ["vec4f(fragment.world / 255.0, 0.0, 1.0)", "vec4f(fragment.x_axis, fragment.y_axis.x, 8.0) / 16.0 + 0.5"].map(
            |color| {
                render(8, 8, |cx| {
                    let sprite = Sprite::new(add(&mut cx.atlas, solid(4, 4, WHITE))).material(material(cx, color));
                    let sprite =
                        sprite.centered().at(vec2(100.0, 50.0)).scale(4.0).angle(90_f32.to_radians()).flip_x(true);
                    move |canvas| {
                        canvas.view(&Camera::default().looking_at(vec2(100.0, 50.0)).with_zoom(0.5)).draw(sprite);
                    }
                })
            },
        );
    assert_eq!([world[(0, 0)].0, world[(7, 5)].0], [[93, 43, 0, 255], [107, 53, 0, 255]]);
    // The frame's x runs up the world, and its y to the left, four units to a pixel.
    assert_near(axes[(4, 4)].0, [128, 64, 64, 255]);
}

#[test]
fn a_companion_stays_aligned_through_trimming_flips_and_turns_and_in_a_retained_layer() {
    let seen = render(15, 3, |cx| {
        // The two are trimmed differently.
        let frames = cx.atlas.add(sheet([image(3, &[CLEAR, WHITE, WHITE])])).unwrap();
        let companions = cx.atlas.add(sheet([image(3, &[RED, GREEN, CLEAR])])).unwrap();
        cx.atlas.set_companions(&frames, &companions).unwrap();
        let material = material(
            cx,
            "vec4f(companion_color(fragment.point).rg, fragment.color.a - companion_color(fragment.point).g, 1.0)",
        );
        let sprite = Sprite::new(frames.frames()[0]).centered().material(material);
        let alone = Sprite::new(add(&mut cx.atlas, solid(1, 1, WHITE))).material(material);
        let mut layer = RetainedLayer::new();
        layer.insert(sprite.at(vec2(11.5, 1.5)), None).unwrap();
        move |canvas| {
            let mut painter = canvas.view(&Camera::default());
            painter.draw(sprite.at(vec2(1.5, 1.5)));
            painter.draw(sprite.at(vec2(5.5, 1.5)).flip_x(true));
            painter.draw(sprite.at(vec2(8.5, 1.5)).angle(90_f32.to_radians()));
            painter.draw(layer.at_time(MS));
            painter.draw(alone.at(vec2(14.0, 1.0)));
        }
    });
    assert_eq!(letters(&seen), ["........R......", "RGB.BGR.G.RGB.B", "........B......"]);
}

#[test]
fn companions_textures_and_targets_that_do_not_fit_are_refused() {
    let mut atlas = Atlas::new();
    let [one, wider, two] = [vec![1], vec![2], vec![1, 1]]
        .map(|widths| atlas.add(sheet(widths.into_iter().map(|width| solid(width, 1, RED)))).unwrap());
    assert_refused(atlas.set_companions(&one, &wider), &["frame 0 is 1x1", "companion is 2x1"]);
    assert_refused(atlas.set_companions(&one, &two), &["1", "companions 2"]);
    assert_refused(Atlas::new().set_companions(&one, &one), &["another atlas"]);
    for ratio in [0.0, f32::NAN, 9.0] {
        assert_refused(atlas.add_target(TargetSize::Screen(ratio), TargetFormat::Float), &["8 times"]);
    }
    let mut renderer = Renderer::new();
    let material = renderer.add_material("lut", "fn shade(fragment: Fragment) -> vec4f { return vec4f(); }").unwrap();
    assert_refused(renderer.set_texture(material, 4, one.frames()[0]), &["lut", "slot 4"]);
}

#[test]
fn a_material_reads_frames_and_render_targets_and_an_empty_slot_is_transparent() {
    let seen = render(5, 1, |cx| {
        let material = material(
            cx,
            "texture_color(u32(fragment.parameters.x), vec2f(fragment.parameters.y / texture_size(0u).x, 0.5))",
        );
        let table = add(&mut cx.atlas, image(3, &[CLEAR, RED, GREEN]));
        let target = cx.atlas.add_target(TargetSize::Fixed(2, 2), TargetFormat::Rgba8).unwrap();
        let removed = cx.atlas.add(sheet([solid(1, 1, WHITE)])).unwrap();
        for (slot, frame) in [(0, table), (1, target.frame()), (2, removed.frames()[0])] {
            cx.renderer.set_texture(material, slot, frame).unwrap();
        }
        cx.atlas.remove(&removed);
        move |canvas| {
            drop(canvas.view_into(target, Some(Color::hex(0x0000ff)), &Camera::default()));
            let mut painter = canvas.view(&Camera::default());
            for (x, [slot, column]) in (0..).zip([[0.0, 1.5], [0.0, 9.0], [1.0, 1.0], [2.0, 1.0], [3.0, 1.0]]) {
                painter.draw_styled(
                    unit_square(x as f32).material(material),
                    Style::new().parameters([slot, column, 0.0, 0.0]),
                );
            }
        }
    });
    assert_eq!(letters(&seen), ["RGB.."]);
}

#[test]
fn a_material_of_the_release_may_keep_names_that_are_now_ours() {
    let source =
        "fn texture_color() -> vec4f { return Fragment(vec4f(0.0, 1.0, 0.0, 1.0), vec2f(), vec2f(), vec2f()).color; }
        fn shade(fragment: Fragment) -> vec4f { return texture_color(); }";
    let seen = render(2, 1, |cx| {
        let material = cx.renderer.add_material("old", source).unwrap();
        move |canvas| {
            let mut painter = canvas.view(&Camera::default());
            painter.draw(unit_square(0.0).material(material));
            painter.draw_styled(unit_square(1.0).material(material), numbers(RED));
        }
    });
    assert_eq!(letters(&seen), ["GG"]);
}

#[test]
fn a_float_target_keeps_light_that_passes_white() {
    for (format, expected) in [(TargetFormat::Float, 192), (TargetFormat::Rgba8, 64)] {
        let seen = render(1, 1, |cx| {
            let target = cx.atlas.add_target(TargetSize::Screen(1.0), format).unwrap();
            move |canvas| {
                let camera = Camera::default();
                let light = unit_square(0.0).blend(Blend::Add);
                canvas.view_into(target, Some(Color::BLACK), &camera).extend([light; 3]);
                let dimmed = canvas.screen_sprite(target).color(Color::hex(0x404040));
                canvas.view(&camera).draw(dimmed);
            }
        });
        assert_near(seen[(0, 0)].0, [expected, expected, expected, 255]);
    }
}

#[test]
fn a_mask_shows_the_inside_or_the_outside_of_sprites_and_shapes_at_any_scale_factor() {
    for scale_factor in [1, 2] {
        let mut options = Options::default().with_size(6, 1);
        options.scale_factor = scale_factor as f32;
        let (seen, _) = try_render(options, |cx| {
            let mask = cx.atlas.add_target(TargetSize::Screen(1.0), TargetFormat::Rgba8).unwrap();
            let cut_out = add(&mut cx.atlas, image(3, &[BLACK, CLEAR, [9, 9, 9, 64]]));
            let mut layer = RetainedLayer::new();
            layer.insert(Sprite::new(add(&mut cx.atlas, solid(6, 1, BLUE))), None).unwrap();
            move |canvas| {
                let camera = Camera::default();
                let mut painter =
                    canvas.view_into(mask, Some(Color::TRANSPARENT), &camera).filter(kineograph::Filter::PixelArt);
                painter.draw(Sprite::new(cut_out));
                painter.draw(unit_square(4.0));
                drop(painter);
                canvas
                    .view(&camera)
                    .inside(mask)
                    .draw(Shape::rect(Rect::new(0.0, 0.0, 6.0, 1.0)).color(Color::hex(0xff0000)));
                canvas.view(&camera).outside(mask).draw(layer.at_time(MS).offset(Vec2::X * 3.0));
            }
        })
        .unwrap();
        let row = Vec::from_iter((0..6).map(|x| seen[(x * scale_factor, 0)].0));
        assert_eq!(row, [RED, BLACK, [64, 0, 0, 255], BLUE, RED, BLUE]);
    }
}

#[test]
fn a_gradient_runs_across_a_sprite_a_shape_and_a_mesh_and_flips_with_them() {
    let style = Style::new().gradient((Vec2::X * 0.25, Color::hex(0xff0000)), (Vec2::X * 0.75, Color::hex(0x0000ff)));
    let seen = paint(8, 4, solid(8, 1, WHITE), |mut painter, frame| {
        let mesh = Mesh::grid(vec2(8.0, 1.0), 3, 1).unwrap();
        painter.draw_styled(Sprite::new(frame), style);
        painter.draw_styled(Shape::rect(Rect::new(0.0, 1.0, 8.0, 1.0)), style);
        painter.draw_styled(Sprite::new(frame).at(Vec2::Y * 2.0).mesh(&mesh), style);
        painter.draw_styled(Sprite::new(frame).centered().at(vec2(4.0, 3.5)).flip_x(true), style);
    });
    for (x, y, pixel) in seen.enumerate_pixels() {
        let blue = [0, 0, 32, 96, 159, 223, 255, 255][if y == 3 { 7 - x } else { x } as usize];
        assert_near(pixel.0, [255 - blue, 0, blue, 255]);
    }
}

#[test]
fn a_sort_key_stands_in_for_y_in_sprites_shapes_and_text() {
    let seen = paint(3, 1, solid(1, 1, GREEN), |painter, frame| {
        let mut painter = painter.sort(Sort::LayerThenY);
        painter.draw(Sprite::new(frame).sort_key(9.0));
        painter.draw(unit_square(1.0).color(Color::hex(0x0000ff)).sort_key(7.0));
        painter.draw(Text::new('█').size(40.0).at(Vec2::splat(-10.0)).color(Color::hex(0xff0000)).sort_key(5.0));
        painter.draw(Shape::rect(Rect::new(0.0, 0.0, 3.0, 1.0)));
        painter.draw(Shape::rect(Rect::new(0.0, 0.0, 3.0, 1.0)).sort_key(f32::NAN).layer(-1));
    });
    assert_eq!(letters(&seen), ["GBR"]);
}

#[test]
fn the_letterboxs_bars_take_a_colour() {
    let camera = Camera::default().with_scaling(Scaling::Letterbox(Vec2::splat(10.0)));
    let bars =
        |width, height| letters(&render(width, height, |_| move |canvas| canvas.letterbox(&camera, Color::WHITE)));
    assert_eq!([bars(4, 2), bars(2, 4), bars(2, 2)], [&["W..W"; 2][..], &["WW", "..", "..", "WW"], &[".."; 2]]);
}
