//! Cameras, scissors, several views, and render targets.

use std::f32::consts::FRAC_PI_2;

use kineograph::atlas::{TargetFormat, TargetSize};
use kineograph::glam::{Vec2, vec2};
use kineograph::{Camera, Color, Filter, Options, Rect, Scaling, Shape, Sprite};

use crate::support::*;

/// A blue world with a red and green sprite at its origin, on an 8x4 screen.
fn through(camera: Camera) -> Vec<String> {
    letters(&render(8, 4, |cx| {
        let frame = add(&mut cx.atlas, image(2, &[RED, GREEN]));
        move |canvas| {
            let mut painter = canvas.view(&camera).filter(Filter::Nearest);
            painter.draw(Shape::rect(Rect::new(-50.0, -50.0, 100.0, 100.0)).color(Color::hex(0x0000ff)));
            painter.draw(Sprite::new(frame));
        }
    }))
}

#[test]
fn it_pans_zooms_and_turns() {
    let camera = Camera::default().looking_at(vec2(1.0, 0.0));
    assert_eq!(through(camera), ["BBBBBBBB", "BBBBBBBB", "BBBRGBBB", "BBBBBBBB"]);
    assert_eq!(through(camera.with_zoom(2.0)), ["BBBBBBBB", "BBBBBBBB", "BBRRGGBB", "BBRRGGBB"]);
    assert_eq!(through(camera.with_angle(FRAC_PI_2)), ["BBBBBBBB", "BBBBGBBB", "BBBBRBBB", "BBBBBBBB"]);
}

#[test]
fn scaling_leaves_bars_that_nothing_is_drawn_in() {
    let scaled = |scaling| through(Camera::default().with_scaling(scaling));
    assert_eq!(scaled(Scaling::Letterbox(vec2(3.0, 2.0))), [".RRGGBB.", ".RRGGBB.", ".BBBBBB.", ".BBBBBB."]);
    assert_eq!(scaled(Scaling::Integer(vec2(3.0, 1.0))), ["........", ".RRGGBB.", ".RRGGBB.", "........"]);
    assert_eq!(scaled(Scaling::Stretch(vec2(2.0, 4.0))), ["RRRRGGGG", "BBBBBBBB", "BBBBBBBB", "BBBBBBBB"]);
}

#[test]
fn a_broken_camera_shows_nothing() {
    let camera = Camera::default();
    for broken in [
        camera.with_zoom(0.0),
        camera.with_zoom(f32::NAN),
        camera.with_angle(f32::INFINITY),
        camera.looking_at(Vec2::NAN),
        camera.with_scaling(Scaling::Letterbox(Vec2::ZERO)),
        camera.with_viewport(Rect::new(2.0, 2.0, -1.0, f32::NAN)),
    ] {
        assert_eq!(through(broken), ["........"; 4], "{broken:?}");
    }
}

#[test]
fn each_view_has_its_own_camera_viewport_and_scissor() {
    let everything = |color| Shape::rect(Rect::new(-99.0, -99.0, 999.0, 999.0)).color(Color::hex(color));
    let mut options = Options::default().with_size(4, 2);
    options.scale_factor = 2.0;
    let (seen, stats) = try_render(options, |_| {
        |canvas| {
            canvas.view(&Camera::default().with_viewport(Rect::new(0.0, 0.0, 1.0, 2.0))).draw(everything(0xff0000));
            canvas.view(&Camera::default()).scissor(Rect::new(3.0, 1.0, 100.0, 100.0)).draw(everything(0x00ff00));
            canvas.view(&Camera::default()).scissor(Rect::new(9.0, 0.0, 1.0, 1.0)).draw(everything(0xffffff));
            canvas
                .view(&Camera::default().looking_at(Vec2::splat(70.0)))
                .draw(Shape::rect(Rect::new(69.0, 69.0, 1.0, 0.5)));
        }
    })
    .unwrap();
    assert_eq!(letters(&seen), ["RRWW....", "RR......", "RR....GG", "RR....GG"]);
    assert_eq!(stats.draws, 3);
}

#[test]
fn a_target_is_drawn_into_and_then_drawn_as_a_sprite() {
    let (seen, stats) = try_render(Options::default().with_size(8, 2), |cx| {
        let frame = add(&mut cx.atlas, image(2, &[RED, GREEN]));
        let target = cx.atlas.add_target(TargetSize::Fixed(3, 2), TargetFormat::Rgba8).unwrap();
        move |canvas| {
            let camera = Camera::default();
            canvas.background(Color::WHITE);
            canvas.view_into(target, Some(Color::TRANSPARENT), &camera).draw(Sprite::new(frame));
            canvas.view(&camera).draw(Sprite::new(target.frame()));
            canvas.view_into(target, None, &camera).draw(Sprite::new(frame).at(Vec2::ONE));
            let mut painter = canvas.view(&camera);
            painter.draw(Sprite::new(target.frame()).at(vec2(3.0, 0.0)).flip_x(true));
            painter.draw(Sprite::new(frame).at(vec2(6.0, 1.0)));
        }
    })
    .unwrap();
    assert_eq!((letters(&seen), stats.draws), (vec!["RGWWGRWW".to_owned(), "WWWGRWRG".to_owned()], 5));
}

#[test]
fn a_view_clears_only_its_viewport_of_a_target() {
    for format in [TargetFormat::Rgba8, TargetFormat::Float] {
        let seen = render(6, 2, |cx| {
            let frame = add(&mut cx.atlas, solid(1, 1, GREEN));
            let target = cx.atlas.add_target(TargetSize::Fixed(6, 2), format).unwrap();
            let within = |x, width| Camera::default().with_viewport(Rect::new(x, 0.0, width, 1.0));
            move |canvas| {
                canvas.background(Color::WHITE);
                canvas.view_into(target, Some(Color::hex(0xff0000)), &Camera::default());
                canvas.view_into(target, Some(Color::hex(0x0000ff)), &within(1.0, 2.0)).draw(Sprite::new(frame));
                canvas.view_into(target, Some(Color::TRANSPARENT), &within(4.0, 50.0));
                canvas.view_into(target, Some(Color::BLACK), &within(70.0, 5.0));
                canvas.view(&Camera::default()).draw(Sprite::new(target.frame()));
            }
        });
        assert_eq!(letters(&seen), ["RGBRWW", "RRRRRR"], "{format:?}");
    }
}

#[test]
fn a_removed_target_costs_only_the_view_into_it() {
    let seen = render(1, 1, |cx| {
        let frame = add(&mut cx.atlas, solid(1, 1, RED));
        let target = cx.atlas.add_target(TargetSize::Fixed(2, 2), TargetFormat::Rgba8).unwrap();
        cx.atlas.remove_target(target);
        move |canvas| {
            canvas.view_into(target, Some(Color::WHITE), &Camera::default()).draw(Sprite::new(frame));
            canvas.view(&Camera::default()).draw(Sprite::new(frame));
        }
    });
    assert_eq!(letters(&seen), ["R"]);
}

#[test]
fn a_target_that_cannot_be_drawn_into_is_an_error() {
    let drawn = try_render(Options::default().with_size(1, 1), |cx| {
        let target = cx.atlas.add_target(TargetSize::Fixed(2, 2), TargetFormat::Rgba8).unwrap();
        move |canvas| canvas.view_into(target, None, &Camera::default()).draw(Sprite::new(target.frame()))
    });
    assert_refused(drawn, &["itself"]);
    assert_refused(kineograph::Atlas::new().add_target(TargetSize::Fixed(0, 5), TargetFormat::Rgba8), &["0x5"]);
}
