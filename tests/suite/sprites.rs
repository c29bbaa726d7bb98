//! Where sprites land, in what order, and at what cost.

use std::f32::consts::FRAC_PI_2;

use kineograph::glam::{Vec2, Vec4, vec2};
use kineograph::image::RgbaImage;
use kineograph::{Blend, Camera, Color, Filter, Options, Rect, Sort, Sprite, Transform};

use crate::support::*;

/// Draws a 2x2 frame, red and green over blue and white, without filtering.
fn placed(place: impl Fn(Sprite) -> Sprite) -> Vec<String> {
    letters(&paint(6, 4, image(2, &[RED, GREEN, BLUE, WHITE]), |painter, frame| {
        painter.filter(Filter::Nearest).draw(place(Sprite::new(frame)));
    }))
}

#[test]
fn position_centre_scale_and_angle() {
    let middle = vec2(3.0, 2.0);
    assert_eq!(placed(|sprite| sprite.at(middle)), ["......", "......", "...RG.", "...BW."]);
    assert_eq!(placed(|sprite| sprite.at(middle).center(vec2(2.0, 1.0))), ["......", ".RG...", ".BW...", "......"]);
    assert_eq!(placed(|sprite| sprite.at(middle).centered().scale(2.0)), [".RRGG.", ".RRGG.", ".BBWW.", ".BBWW."]);
    assert_eq!(placed(|sprite| sprite.size(vec2(6.0, 2.0))), ["RRRGGG", "BBBWWW", "......", "......"]);
    assert_eq!(placed(|sprite| sprite.at(middle).angle(FRAC_PI_2)), ["......", "......", ".BR...", ".WG..."]);
}

#[test]
fn flips_and_source_rectangles() {
    assert_eq!(placed(|sprite| sprite.flip_x(true))[..2], ["GR....", "WB...."]);
    assert_eq!(placed(|sprite| sprite.flip_y(true))[..2], ["BW....", "RG...."]);
    let right_half = Rect::new(1.0, 0.0, 1.0, 2.0);
    assert_eq!(placed(|sprite| sprite.source(right_half))[..2], ["G.....", "W....."]);
    assert_eq!(placed(|sprite| sprite.source(right_half).flip_y(true).size(vec2(3.0, 2.0)))[..2], ["WWW...", "GGG..."]);
    assert_eq!(placed(|sprite| sprite.source(Rect::new(-2.0, 1.0, 3.0, 9.0)))[..2], ["..B...", "......"]);
}

#[test]
fn the_transform_comes_after_the_position() {
    // The quad over x 1..3 is stretched about x = 1 to 1..5, then turned about (1, 0) to x -1..1, y 0..4, then moved.
    let transform = Transform {
        scaling_center: vec2(1.0, 0.0),
        scale: vec2(2.0, 1.0),
        rotation_center: vec2(1.0, 0.0),
        angle: FRAC_PI_2,
        translation: vec2(4.0, 0.0),
        ..Transform::default()
    };
    assert_eq!(
        placed(|sprite| sprite.at(vec2(1.0, 0.0)).transform(transform)),
        ["...BR.", "...BR.", "...WG.", "...WG."]
    );
}

#[test]
fn a_trimmed_frame_is_flipped_within_its_whole_width() {
    let picture = image(10, &[CLEAR, RED, RED, RED, GREEN, CLEAR, CLEAR, CLEAR, CLEAR, CLEAR]);
    let seen = paint(10, 1, picture, |mut painter, frame| painter.draw(Sprite::new(frame).flip_x(true)));
    assert_eq!(letters(&seen), [".....GRRR."]);
}

#[test]
fn every_sprite_is_drawn_past_each_power_of_two() {
    for count in [16_385, 65_537, (1 << 20) + 1] {
        let seen = render(1025, 1024, |cx| {
            let dot = Sprite::new(add(&mut cx.atlas, solid(1, 1, WHITE)));
            move |canvas| {
                canvas
                    .view(&Camera::default())
                    .extend((0..count).map(|index| dot.at(vec2((index % 1025) as f32, (index / 1025) as f32))));
            }
        });
        assert_eq!(pixels(&seen).iter().position(|pixel| *pixel != WHITE), Some(count));
    }
}

#[test]
fn rows_of_any_width_are_read_back_straight() {
    let seen =
        paint(101, 2, solid(1, 2, RED), |mut painter, frame| painter.draw(Sprite::new(frame).at(vec2(100.0, 0.0))));
    assert_eq!(seen.len(), 808);
    assert_eq!(letters(&seen), vec![".".repeat(100) + "R"; 2]);
}

#[test]
fn many_sheets_on_many_pages_are_one_draw_call() {
    let shade = |index: u32| [index as u8 * 20, 9, 200, 255];
    let (seen, stats) = try_render(Options::default().with_size(12, 1), |cx| {
        let frames: Vec<_> = (0..12).map(|index| add(&mut cx.atlas, solid(1100, 900, shade(index)))).collect();
        move |canvas| {
            let mut painter = canvas.view(&Camera::default());
            for (index, frame) in frames.iter().enumerate() {
                let blend = if index % 2 == 0 { Blend::Alpha } else { Blend::Add };
                painter.draw(Sprite::new(*frame).at(vec2(index as f32, 0.0)).size(Vec2::ONE).blend(blend));
            }
        }
    })
    .unwrap();
    assert_eq!((pixels(&seen), stats.sprites, stats.draws), ((0..12).map(shade).collect(), 12, 1));
}

#[test]
fn sorting_keeps_the_order_of_equals() {
    for sort in [Sort::Layer, Sort::LayerThenY] {
        let seen = paint(500, 1, solid(1, 1, WHITE), |painter, frame| {
            let mut painter = painter.sort(sort);
            for (x, color) in (0..500).flat_map(|x| [(x, 0xff0000), (x, 0x00ff00)]) {
                painter.draw(
                    Sprite::new(frame).at(vec2(x as f32, 0.0)).color(Color::hex(color)).layer(x % 7 * 1000 - 3000),
                );
            }
        });
        assert_eq!(letters(&seen), ["G".repeat(500)]);
    }
}

#[test]
fn a_sorted_view_looks_like_one_drawn_in_that_order() {
    let mut random = Random(5);
    let mut entry = |_| {
        let y = random.pick(&[-0.0, 0.0, -1e9, 3.0, 1e-3, 3.0001]) + random.pick(&[0.0, -0.5, 700.0]);
        let look = (random.below(32) as f32, Color::hex(random.below(1 << 24) as u32).with_alpha(0.7));
        (
            random.pick(&[i16::MIN, -1, 0, 1, 2048, i16::MAX]),
            y,
            look,
            random.pick(&[Blend::Alpha, Blend::Alpha, Blend::Multiply]),
        )
    };
    let entries: Vec<_> = (0..300).map(&mut entry).collect();
    let drawn = |entries: &[(i16, f32, (f32, Color), Blend)], sort| {
        paint(32, 1, solid(1, 1, WHITE), |painter, frame| {
            let mut painter = painter.sort(sort);
            for &(layer, y, (x, color), blend) in entries {
                // The centre undoes the height, so that all lie on one row.
                painter.draw(
                    Sprite::new(frame).at(vec2(x, y)).center(vec2(0.0, y)).layer(layer).color(color).blend(blend),
                );
            }
        })
    };
    let mut ordered = entries.clone();
    ordered.sort_by_key(|entry| entry.0);
    assert_eq!(drawn(&entries, Sort::Layer), drawn(&ordered, Sort::None));
    ordered.sort_by(|left, right| (left.0, left.1).partial_cmp(&(right.0, right.1)).unwrap());
    assert_eq!(drawn(&entries, Sort::LayerThenY), drawn(&ordered, Sort::None));
    assert_ne!(drawn(&entries, Sort::None), drawn(&ordered, Sort::None));
}

#[test]
fn nan_and_infinity_draw_nothing_and_harm_nothing() {
    for filter in [Filter::Linear, Filter::PixelArt] {
        let seen = paint(4, 1, solid(2, 2, RED), |painter, frame| {
            let mut painter = painter.filter(filter).sort(Sort::LayerThenY);
            let sprite = Sprite::new(frame);
            for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
                let wide = vec2(bad, 2.0);
                let tall = vec2(2.0, bad);
                let sprites = [
                    sprite.at(wide),
                    sprite.at(tall),
                    sprite.scale(bad),
                    sprite.size(wide),
                    sprite.angle(bad),
                    sprite.center(tall),
                ];
                for sprite in sprites {
                    painter.draw(sprite);
                }
                painter.draw(sprite.source(Rect::new(bad, 0.0, 1.0, 1.0)));
                painter.draw(sprite.tiled(wide));
                painter.draw(sprite.nine_slice(Rect::new(0.0, 0.0, 1.0, 1.0), tall));
            }
            painter.draw(sprite.at(vec2(3.0, 0.0)));
        });
        assert_eq!(letters(&seen), ["...R"]);
    }
}

/// Bilinear filtering of the whole premultiplied picture, held to its edge.
fn sample(picture: &RgbaImage, point: Vec2) -> Vec4 {
    let texel = |at: Vec2| {
        let at = at.clamp(Vec2::ZERO, vec2(picture.width() as f32, picture.height() as f32) - 1.0);
        let straight = Vec4::from(picture[(at.x as u32, at.y as u32)].0.map(f32::from)) / 255.0;
        (straight.truncate() * straight.w).extend(straight.w)
    };
    let corner = (point - 0.5).floor();
    let part = (point - 0.5).fract_gl();
    texel(corner)
        .lerp(texel(corner + Vec2::X), part.x)
        .lerp(texel(corner + Vec2::Y).lerp(texel(corner + 1.0), part.x), part.y)
}

#[test]
fn random_scenes_match_a_rasteriser_that_neither_trims_nor_packs() {
    for seed in 0..6 {
        let mut random = Random(seed);
        let mut blot = |_| {
            let margin = random.below(5) as u32;
            let opaque = random.below(2) == 0;
            RgbaImage::from_fn(14, 11, |x, y| {
                let [r, g, b, a] = (random.below(1 << 32) as u32).to_le_bytes();
                let inside = x >= margin && y >= margin / 2 && x + y < 24 - 3 * margin;
                [
                    r,
                    g,
                    b,
                    if !inside {
                        0
                    } else if opaque {
                        255
                    } else {
                        a
                    },
                ]
                .into()
            })
        };
        let pictures: Vec<RgbaImage> = (0..5).map(&mut blot).collect();
        let mut member = |_| {
            let place = (
                vec2(random.between(0.0, 96.0), random.between(0.0, 96.0)),
                random.between(0.3, 3.0),
                random.pick(&[0.0, 1.0]) * random.between(0.0, 6.3),
            );
            let color = random.pick(&[Color::WHITE, Color::rgba(255, 120, 40, 255), Color::rgba(90, 255, 200, 150)]);
            (random.below(5) as usize, place, [random.below(2) == 0, random.below(2) == 0], color)
        };
        let members: Vec<_> = (0..40).map(&mut member).collect();
        let seen = render(96, 96, |cx| {
            let frames = cx.atlas.add(sheet(pictures.clone())).unwrap();
            let members = &members;
            move |canvas| {
                let mut painter = canvas.view(&Camera::default());
                for &(index, (position, scale, angle), [flip_x, flip_y], color) in members {
                    let sprite =
                        Sprite::new(frames.frames()[index]).at(position).scale(scale).angle(angle).color(color);
                    // A flash too faint to see sends every other scene through the detailed shader.
                    painter.draw(sprite.flip_x(flip_x).flip_y(flip_y).flash(Color::rgba(
                        128,
                        128,
                        128,
                        (seed % 2) as u8,
                    )));
                }
            }
        });

        let size = vec2(14.0, 11.0);
        let mut compared = 0;
        'pixels: for (x, y, pixel) in seen.enumerate_pixels() {
            let mut sum = Vec4::W;
            for &(index, (position, scale, angle), flips, color) in &members {
                let local = Vec2::from_angle(-angle).rotate(vec2(x as f32, y as f32) + 0.5 - position) / scale;
                let inside_by = local.min(size - local).min_element() * scale;
                // Which side of an edge a centre that close lies on is the rasteriser's to round.
                if inside_by.abs() < 0.02 {
                    continue 'pixels;
                }
                if inside_by > 0.0 {
                    let tint =
                        Vec4::from([color.r, color.g, color.b, 255].map(f32::from)) * f32::from(color.a) / 65_025.0;
                    let over = sample(&pictures[index], Vec2::select(flips.into(), size - local, local)) * tint;
                    sum = over + sum * (1.0 - over.w);
                }
            }
            let expected = (sum * 255.0).round().to_array().map(|channel| channel as u8);
            // Filter weights have eight bits, and these texels are noise of full contrast.
            assert!(distance(pixel.0, expected) <= 4, "seed {seed} at ({x}, {y}): {pixel:?}, not {expected:?}");
            compared += usize::from(expected != BLACK);
        }
        assert!(compared > 2000, "seed {seed} covered only {compared} pixels");
    }
}
