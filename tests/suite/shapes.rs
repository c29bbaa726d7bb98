//! Shapes, nine-slices and tiled fills.

use std::f32::consts::PI;

use kineograph::glam::{Vec2, vec2};
use kineograph::image::RgbaImage;
use kineograph::{Camera, Filter, Options, Painter, Rect, Shape, Sprite};

use crate::support::*;

fn drawn(width: u32, height: u32, shape: Shape) -> RgbaImage {
    render(width, height, |_| move |canvas| canvas.view(&Camera::default()).draw(shape))
}

#[test]
fn rectangles_and_straight_lines_on_the_grid_are_exact() {
    let rect = Shape::rect(Rect::new(1.0, 0.0, 4.0, 3.0));
    assert_eq!(letters(&drawn(6, 4, rect)), [".WWWW.", ".WWWW.", ".WWWW.", "......"]);
    assert_eq!(letters(&drawn(6, 4, rect.stroke(1.0))), [".WWWW.", ".W..W.", ".WWWW.", "......"]);
    assert_eq!(
        letters(&drawn(6, 4, Shape::line(vec2(2.0, 3.0), vec2(2.0, 1.0), 2.0))),
        ["......", ".WW...", ".WW...", "......"]
    );
}

#[test]
fn smooth_shapes_cover_their_true_area() {
    let middle = vec2(20.3, 19.6);
    for (shape, area) in [
        (Shape::circle(middle, 15.0), PI * 225.0),
        (Shape::circle(middle, 15.0).stroke(2.5), PI * (225.0 - 156.25)),
        (Shape::line(vec2(3.0, 4.0), vec2(33.0, 20.0), 3.0), 34.0 * 3.0),
        (Shape::line(vec2(3.0, 4.0), vec2(33.0, 20.0), 0.4), 34.0 * 0.4),
        (Shape::rect(Rect::around(middle, vec2(30.0, 20.0))).rounded(6.0), 600.0 - (4.0 - PI) * 36.0),
    ] {
        let seen = drawn(40, 40, shape);
        let covered = seen.pixels().map(|pixel| f32::from(pixel[0]) / 255.0).sum::<f32>();
        assert!((covered / area - 1.0).abs() < 0.025, "{shape:?} covers {covered}, not {area}");
        assert!(seen.pixels().any(|pixel| (40..215).contains(&pixel[0])), "{shape:?} has no soft edge");
    }
    let ring = drawn(40, 40, Shape::circle(Vec2::splat(20.0), 15.0).stroke(3.0));
    assert_eq!([20, 33, 36].map(|x| ring[(x, 20)].0), [BLACK, WHITE, BLACK]);
}

#[test]
fn shapes_without_an_area_draw_nothing() {
    let point = Vec2::splat(2.0);
    for bad in [0.0, -3.0, f32::NAN, f32::INFINITY] {
        let shapes = [
            Shape::circle(point, bad),
            Shape::circle(point, 2.0).stroke(bad),
            Shape::line(Vec2::ZERO, point, bad),
            Shape::rect(Rect::new(0.0, 0.0, bad, 4.0)),
        ];
        for shape in shapes.into_iter().chain([Shape::line(point, point, 2.0)]) {
            assert_eq!(letters(&drawn(4, 4, shape)), ["...."; 4], "{shape:?}");
        }
    }
}

#[test]
fn a_nine_slice_stretches_all_but_its_corners() {
    let panel = |size| {
        letters(&paint(
            7,
            4,
            image(3, &[RED, GREEN, WHITE, GREEN, BLUE, GREEN, RED, GREEN, RED]),
            |mut painter, frame| {
                painter.draw(Sprite::new(frame).at(vec2(1.0, 0.0)).nine_slice(Rect::new(1.0, 1.0, 1.0, 1.0), size));
            },
        ))
    };
    assert_eq!(panel(vec2(6.0, 4.0)), [".RGGGGW", ".GBBBBG", ".GBBBBG", ".RGGGGR"]);
    assert_eq!(panel(vec2(2.0, 2.0)), [".RW....", ".RR....", ".......", "......."]);
}

#[test]
fn a_tiled_fill_repeats_and_cuts_the_last_copies_short() {
    let filled = |style: fn(Sprite) -> Sprite| {
        letters(&paint(6, 4, image(2, &[RED, GREEN, BLUE, WHITE]), |painter, frame| {
            painter.filter(Filter::Nearest).draw(style(Sprite::new(frame)).tiled(vec2(5.0, 3.0)));
        }))
    };
    assert_eq!(filled(|sprite| sprite), ["RGRGR.", "BWBWB.", "RGRGR.", "......"]);
    assert_eq!(filled(|sprite| sprite.at(vec2(-1.0, 0.0)).scale(2.0)), ["RGGRRG", "RGGRRG", "BWWBBW", "BWWBBW"]);
    assert_eq!(filled(|sprite| sprite.source(Rect::new(1.0, 0.0, 1.0, 2.0))), ["GGGGG.", "WWWWW.", "GGGGG.", "......"]);
}

#[test]
fn only_tiles_in_sight_cost_anything() {
    let (seen, stats) = try_render(Options::default().with_size(8, 4), |cx| {
        let frame = add(&mut cx.atlas, solid(4, 4, RED));
        move |canvas| {
            canvas.view(&Camera::default()).draw(Sprite::new(frame).at(Vec2::splat(-4000.0)).tiled(Vec2::splat(1e9)));
        }
    })
    .unwrap();
    assert_eq!((pixels(&seen), stats.sprites), (vec![RED; 32], 2));
}

/// The number of rows that are not one unbroken run of red, when `draw` is called for each row with an offset.
fn cracked_rows(snaps: bool, offset: impl Fn(u32) -> f32, draw: impl Fn(&mut Painter<'_>, Sprite)) -> usize {
    let seen = paint(600, 512, solid(16, 16, RED), |painter, frame| {
        let mut painter = if snaps { painter.snap_to_pixels() } else { painter };
        for row in 0..512 {
            draw(&mut painter, Sprite::new(frame).at(vec2(offset(row), row as f32)));
        }
    });
    letters(&seen).iter().filter(|row| row.trim_matches('.').len() < 200 || row.trim_matches('.').contains('.')).count()
}

#[test]
fn fills_have_no_cracks() {
    // These put edges on both sides of where a rasteriser's rounding to 1/256 or 1/16 passes a pixel's centre.
    for tie in [1.0 / 512.0, 1.0 / 32.0] {
        for scale in [1.1, 1.3, 0.7] {
            let offset = |row: u32| 0.5 + tie + (row as f32 - 256.0) * 2e-7;
            let cracked = cracked_rows(false, offset, |painter, sprite| {
                painter.draw(sprite.scale_xy(vec2(scale, 1.0)).tiled(vec2(450.0, 1.0)));
            });
            assert_eq!(cracked, 0, "at a scale of {scale}, near {tie}");
        }
    }
    for snaps in [false, true] {
        let offset = |row: u32| row as f32 / 511.0;
        let stretch = vec2(1.27, 1.0 / 16.0);
        let tiled = cracked_rows(snaps, offset, |painter, sprite| {
            painter.draw(sprite.scale_xy(stretch).tiled(vec2(450.0, 16.0)));
        });
        let sliced = cracked_rows(snaps, offset, |painter, sprite| {
            painter.draw(sprite.scale_xy(stretch).nine_slice(Rect::new(5.0, 0.0, 7.0, 16.0), vec2(333.0, 16.0)));
        });
        assert_eq!((tiled, sliced), (0, 0), "snapping: {snaps}");
    }
}
