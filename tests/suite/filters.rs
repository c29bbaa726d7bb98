//! Filters, mipmaps and snapping.

use kineograph::glam::{Vec2, vec2};
use kineograph::image::RgbaImage;
use kineograph::{Camera, Color, Filter, Grid, Rect, Sheet, Sprite};

use crate::support::*;

const FILTERS: [Filter; 3] = [Filter::Linear, Filter::Nearest, Filter::PixelArt];

fn shown(width: u32, height: u32, sheet: Sheet, filter: Filter, place: impl Fn(Sprite) -> Sprite) -> RgbaImage {
    render(width, height, |cx| {
        let frame = cx.atlas.add(sheet).unwrap().frames()[0];
        move |canvas| canvas.view(&Camera::default()).filter(filter).draw(place(Sprite::new(frame)))
    })
}

fn reds(image: &RgbaImage) -> Vec<u8> {
    image.pixels().map(|pixel| pixel[0]).collect()
}

#[test]
fn no_filter_takes_colour_from_a_neighbouring_frame() {
    for (side, scale, angle) in [(2, 7.3, 0.0), (2, 7.3, 0.2), (2, 0.6, 0.0), (32, 0.11, 0.0), (37, 0.3, 0.3)] {
        let strip = sheet([RgbaImage::from_fn(side * 3, side * 3, |x, y| {
            if x < side && y < side { RED } else { GREEN }.into()
        })]);
        let cells = strip.cut(Grid::new(side, side)).unwrap();
        let source = Some(Rect::new(0.0, 0.0, side as f32, side as f32));
        for (sheet, source) in [(cells.clone(), None), (cells.with_mipmaps(), None), (strip.with_mipmaps(), source)] {
            for filter in FILTERS {
                let seen = shown(24, 24, sheet.clone(), filter, |sprite| {
                    source.map_or(sprite, |source| sprite.source(source)).at(Vec2::splat(4.5)).scale(scale).angle(angle)
                });
                let colors = pixels(&seen);
                assert!(
                    colors.contains(&RED) && colors.iter().all(|color| [RED, BLACK].contains(color)),
                    "{filter:?} at {scale}"
                );
            }
        }
    }
}

#[test]
fn white_beside_clear_black_stays_white_over_white() {
    let seen = render(3, 1, |cx| {
        let frame = add(&mut cx.atlas, image(2, &[WHITE, CLEAR]));
        move |canvas| {
            canvas.background(Color::WHITE);
            canvas.view(&Camera::default()).draw(Sprite::new(frame).at(vec2(0.5, 0.0)));
        }
    });
    assert_eq!(letters(&seen), ["WWW"]);
}

#[test]
fn each_filter_draws_a_step_its_own_way() {
    let step = |filter| {
        reds(&shown(8, 1, sheet([image(2, &[BLACK, RED])]), filter, |sprite| sprite.at(vec2(0.25, 0.0)).scale(4.0)))
    };
    // The step is at x = 4.25, so pixel 4 is three quarters red. Texel centres are at 2.25 and 6.25.
    for (filter, expected) in [
        (Filter::Nearest, [0, 0, 0, 0, 255, 255, 255, 255]),
        (Filter::PixelArt, [0, 0, 0, 0, 191, 255, 255, 255]),
        (Filter::Linear, [0, 0, 16, 80, 143, 207, 255, 255]),
    ] {
        let seen = step(filter);
        assert!(seen.iter().zip(expected).all(|(seen, expected)| seen.abs_diff(expected) <= 1), "{filter:?}: {seen:?}");
    }
}

#[test]
fn pixel_art_keeps_a_lines_weight_as_it_moves() {
    let weights = |filter| {
        (0..8).map(move |eighth| {
            let place = |sprite: Sprite| sprite.at(vec2(eighth as f32 / 8.0, 0.0)).scale(2.4);
            reds(&shown(10, 1, sheet([image(3, &[CLEAR, RED, CLEAR])]), filter, place))
                .into_iter()
                .map(u32::from)
                .sum::<u32>()
        })
    };
    assert!(weights(Filter::PixelArt).all(|weight| weight.abs_diff(612) <= 3), "2.4 pixels of 255");
    assert!(weights(Filter::Nearest).all(|weight| weight == 510 || weight == 765));
}

#[test]
fn mipmaps_average_what_bilinear_filtering_skips() {
    // One column in four is red, so the true average is 64.
    let stripes = sheet([RgbaImage::from_fn(128, 128, |x, _| if x % 4 == 0 { RED } else { BLACK }.into())]);
    for scale in [0.25, 0.19, 0.1] {
        let inner =
            |sheet| reds(&shown(10, 1, sheet, Filter::Linear, |sprite| sprite.scale(scale).at(vec2(-1.1, -3.0))));
        let smooth = inner(stripes.clone().with_mipmaps());
        let plain = inner(stripes.clone());
        assert!(smooth.iter().all(|red| red.abs_diff(64) <= 6), "{smooth:?}");
        assert!(plain.iter().any(|red| red.abs_diff(64) > 30), "{plain:?}");
    }
    for scale in [1.0, 1.7] {
        let whole = |sheet| shown(16, 2, sheet, Filter::Linear, |sprite| sprite.scale(scale));
        for (seen, plain) in
            pixels(&whole(stripes.clone().with_mipmaps())).into_iter().zip(pixels(&whole(stripes.clone())))
        {
            assert_near(seen, plain);
        }
    }
}

#[test]
fn snapping_puts_a_sprite_on_whole_pixels() {
    let seen = paint(5, 2, image(2, &[RED, GREEN]), |painter, frame| {
        let mut painter = painter.snap_to_pixels();
        painter.draw(Sprite::new(frame).at(vec2(0.4, -0.3)));
        painter.draw(Sprite::new(frame).at(vec2(2.6, 0.7)));
    });
    assert_eq!(letters(&seen), ["RG...", "...RG"]);
}
