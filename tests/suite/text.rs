//! Text, against the rasteriser's own output and the font's own metrics.

use kineograph::glam::{Vec2, vec2};
use kineograph::image::RgbaImage;
use kineograph::{Align, Camera, Font, Options, Text};

use crate::support::*;

/// Hack's advance and line height, in its 2048 units to the em.
const ADVANCE: f32 = 1233.0 / 2048.0;
const LINE: f32 = (1901.0 + 483.0) / 2048.0;

/// The corner of the lit part of a picture, and its red channel.
fn ink(image: &RgbaImage) -> ([u32; 2], Vec<u8>) {
    let lit = || image.enumerate_pixels().filter(|(_, _, pixel)| pixel[0] > 0);
    let corner = [lit().map(|(x, ..)| x).min().unwrap(), lit().map(|(_, y, _)| y).min().unwrap()];
    (corner, lit().map(|(.., pixel)| pixel[0]).collect())
}

#[test]
fn a_letter_is_the_rasterisers_own_at_any_scale_factor_zoom_and_position() {
    let font = fontdue::Font::from_bytes(epaint_default_fonts::HACK_REGULAR, Default::default()).unwrap();
    for (scale_factor, zoom) in [(1.0, 1.0), (1.25, 1.0), (2.0, 1.0), (1.5, 1.5)] {
        let mut options = Options::default().with_size(40, 40);
        options.scale_factor = scale_factor;
        let (seen, _) = try_render(options, |_| {
            move |canvas| {
                canvas.view(&Camera::default().with_zoom(zoom)).draw(Text::new('g').size(16.0).at(vec2(3.3, 2.7)));
            }
        })
        .unwrap();
        let (_, coverage) = font.rasterize('g', 16.0 * scale_factor * zoom);
        assert_eq!(
            ink(&seen).1,
            coverage.into_iter().filter(|&covered| covered > 0).collect::<Vec<_>>(),
            "at {scale_factor}"
        );
    }
}

#[test]
fn measuring_follows_the_fonts_metrics() {
    let measured = |content: &str| Text::new(content).size(20.0).measure() / 20.0;
    assert!(measured("four").abs_diff_eq(vec2(4.0 * ADVANCE, LINE), 1e-4));
    assert!(measured("a\r\nlonger\n").abs_diff_eq(vec2(6.0 * ADVANCE, 3.0 * LINE), 1e-4));
    assert!(measured("a\tb").abs_diff_eq(vec2(5.0 * ADVANCE, LINE), 1e-4));
}

#[test]
fn each_line_is_aligned_by_itself() {
    // At this size a letter is 10 pixels wide.
    let corner = |content: &'static str, align| {
        let text = Text::new(content).size(10.0 / ADVANCE).at(vec2(50.0, 0.0)).align(align);
        ink(&render(100, 50, |_| move |canvas| canvas.view(&Camera::default()).draw(text))).0
    };
    let [x, y] = corner("H", Align::Left);
    assert_eq!(corner("H   ", Align::Center), [x - 20, y]);
    assert_eq!(corner("H   ", Align::Right), [x - 40, y]);
    assert_eq!(corner("    \nH", Align::Right), [x - 10, y + 20]);
}

#[test]
fn a_font_of_ones_own_is_used() {
    let ubuntu = Font::decode(&[("Ubuntu", epaint_default_fonts::UBUNTU_LIGHT)]).unwrap();
    assert!(Text::new("iiii").font(&ubuntu).measure().x < Text::new("mmmm").font(&ubuntu).measure().x / 2.0);
    let seen =
        render(40, 40, |_| |canvas| canvas.view(&Camera::default()).draw(Text::new('R').size(30.0).font(&ubuntu)));
    let (_, coverage) =
        fontdue::Font::from_bytes(epaint_default_fonts::UBUNTU_LIGHT, Default::default()).unwrap().rasterize('R', 30.0);
    assert_eq!(ink(&seen).1, coverage.into_iter().filter(|&covered| covered > 0).collect::<Vec<_>>());
    assert_refused(
        Font::decode(&[("broken.ttf", &epaint_default_fonts::UBUNTU_LIGHT[..200])]),
        &["broken.ttf", "font"],
    );
}

#[test]
fn odd_sizes_and_letters_are_harmless() {
    let seen = render(8, 8, |_| {
        |canvas| {
            let mut painter = canvas.view(&Camera::default());
            for bad in [0.0, -4.0, f32::NAN, f32::INFINITY] {
                assert_eq!(Text::new("x").size(bad).measure(), Vec2::ZERO);
                painter.draw(Text::new("x").size(bad));
            }
            painter.draw(Text::new("x").at(Vec2::NAN));
            painter.draw(Text::new("\0\u{1b}\u{10ffff}漢").size(1e30).at(Vec2::splat(100.0)));
        }
    });
    assert_eq!(pixels(&seen), [BLACK; 64]);
}
