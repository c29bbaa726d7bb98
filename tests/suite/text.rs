//! Text, against fontdue's pictures and the font's own metrics.

use kineograph::glam::{Vec2, vec2};
use kineograph::image::RgbaImage;
use kineograph::{Align, Batch, Camera, Color, Font, Options, PassFormat, Text, VerticalAlign};

use crate::embedding::Host;
use crate::fast_paths::assert_alike;
use crate::font_file;
use crate::layers::frame;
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

/// Asserts that a picture has these rows somewhere, within a snapshot's default tolerance, and nothing else.
#[track_caller]
fn assert_has_coverage(seen: &RgbaImage, width: usize, coverage: &[u8]) {
    let is_at = |left: u32, top: u32| {
        seen.enumerate_pixels().all(|(x, y, pixel)| {
            let column = x.checked_sub(left).map(|x| x as usize).filter(|&x| x < width);
            let index = column.zip(y.checked_sub(top)).map(|(x, y)| y as usize * width + x);
            pixel[0].abs_diff(index.and_then(|index| coverage.get(index).copied()).unwrap_or(0)) <= 2
        })
    };
    assert!(seen.enumerate_pixels().any(|(left, top, _)| is_at(left, top)));
}

/// Users' snapshots have these pictures in them.
#[test]
fn every_letter_of_the_built_in_font_is_as_fontdue_draws_it() {
    let font = fontdue::Font::from_bytes(epaint_default_fonts::HACK_REGULAR, Default::default()).unwrap();
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    for (letter, size) in ('!'..='~').chain(['é', 'Ж', '→']).zip([11.0, 15.0, 24.5, 70.0].into_iter().cycle()) {
        let text = Text::new(letter).size(size).at(Vec2::splat(3.0));
        let (metrics, coverage) = font.rasterize(letter, size);
        let origin = text.glyphs()[0].position.round() + 3.0;
        let corner = origin + vec2(metrics.xmin as f32, -(metrics.ymin as f32) - metrics.height as f32);
        host.batch = Batch::new();
        let (seen, _) = frame(&gpu, &mut host, &Camera::default(), |mut painter| painter.draw(text));
        for (index, expected) in coverage.into_iter().enumerate() {
            let place =
                (corner.x as u32 + (index % metrics.width) as u32, corner.y as u32 + (index / metrics.width) as u32);
            assert!(seen[place][0].abs_diff(expected) <= 2, "{letter} at {place:?}: {:?}, not {expected}", seen[place]);
        }
    }
}

#[test]
fn a_letter_is_crisp_at_any_scale_factor_zoom_and_position() {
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
        let (metrics, coverage) = font.rasterize('g', 16.0 * scale_factor * zoom);
        assert_has_coverage(&seen, metrics.width, &coverage);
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
    let (metrics, coverage) =
        fontdue::Font::from_bytes(epaint_default_fonts::UBUNTU_LIGHT, Default::default()).unwrap().rasterize('R', 30.0);
    let area = |values: &[u8]| values.iter().map(|&value| f32::from(value)).sum::<f32>();
    assert!((area(&ink(&seen).1) / area(&coverage) - 1.0).abs() < 0.01, "{metrics:?}");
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

fn written(width: u32, height: u32, text: Text<'_, &str>) -> RgbaImage {
    render(width, height, |_| move |canvas| canvas.view(&Camera::default()).draw(text))
}

#[test]
fn text_is_turned_and_scaled_about_its_position_and_stays_crisp() {
    let text = Text::new("Fig").size(20.0);
    let upright = written(40, 24, text);
    let turned = written(24, 40, text.at(vec2(24.0, 0.0)).angle(std::f32::consts::FRAC_PI_2));
    assert_alike(&turned, &kineograph::image::imageops::rotate90(&upright), "turned");
    assert_eq!(written(40, 24, text.size(8.0).scale(2.5)), upright);
    let mirrored = written(40, 24, text.at(vec2(40.0, 0.0)).scale_xy(vec2(-1.0, 1.0)));
    assert_eq!(mirrored, kineograph::image::imageops::flip_horizontal(&upright));
}

#[test]
fn text_is_aligned_vertically_as_a_whole() {
    let baselines = |align| {
        let glyphs = Text::new("a\nb c").size(20.0).wrap(20.0).vertical_align(align).glyphs();
        glyphs.iter().map(|glyph| glyph.position.y / 20.0).collect::<Vec<_>>()
    };
    for (align, above) in [(VerticalAlign::Top, 0.0), (VerticalAlign::Middle, 1.5), (VerticalAlign::Bottom, 3.0)] {
        for (seen, line) in baselines(align).into_iter().zip([0.0, 1.0, 2.0]) {
            assert!((seen - (1901.0 / 2048.0 + (line - above) * LINE)).abs() < 1e-4, "{align:?}");
        }
    }
}

#[test]
fn an_outline_lies_behind_every_letter_and_a_shadow_behind_that() {
    // Each `b` is a block of 5x4 on the baseline, and the next begins 10 further on.
    let font = Font::decode(&[("boxes.ttf", &font_file::file([]))]).unwrap();
    let text = Text::new("bb").font(&font).size(10.0).on_baseline().at(vec2(5.0, 9.0));
    let seen = written(28, 18, text.outline(4.0, Color::hex(0xff0000)).shadow(vec2(2.0, 3.0), Color::hex(0x0000ff)));
    assert_eq!(letters(&seen)[8], ".RRRRWWWWWRRRRRWWWWWRRRRBB..");
    assert_eq!(letters(&seen).iter().map(|row| &row[8..9]).collect::<String>(), ".RRRRWWWWRRRRBBB..");
    // The outline's corners are round.
    let outlined =
        written(40, 40, Text::new("b").font(&font).size(20.0).at(Vec2::splat(9.0)).outline(8.0, Color::WHITE));
    let area: f32 = outlined.pixels().map(|pixel| f32::from(pixel[0]) / 255.0).sum();
    assert!((area / (80.0 + 36.0 * 8.0 + 64.0 * std::f32::consts::PI) - 1.0).abs() < 0.04, "{area}");

    let pixel_font = font.pixelated(10.0);
    let hard = written(28, 18, text.font(&pixel_font).outline(1.0, Color::hex(0xff0000)).color(Color::hex(0x00ff00)));
    assert_eq!(letters(&hard)[4..6], ["....RRRRRRR...RRRRRRR.......", "....RGGGGGR...RGGGGGR......."]);
}

#[test]
fn a_title_that_grows_uploads_little_and_is_crisp_once_it_has_settled() {
    let gpu = gpu();
    let title = |size: f32| Text::new("GAME OVER, PLAYER").size(size).wrap(9.0 * size);
    for steps in [60, 600] {
        let mut host = Host::new(PassFormat::OFFSCREEN);
        let mut uploaded = 0;
        for step in 0..steps + 10 {
            let size = 12.0 + 188.0 * (step as f32 / steps as f32).min(1.0);
            // On a screen that has room for all of it.
            host.batch.begin(&mut host.atlas, kineograph::Screen::new(2000, 800), &Camera::default()).draw(title(size));
            uploaded += host
                .renderer
                .prepare(&gpu.device, &gpu.queue, &host.atlas, &mut host.view, &host.batch)
                .unwrap()
                .uploaded_bytes;
        }
        assert!((500_000..2_000_000).contains(&uploaded), "{uploaded} bytes in {steps} steps");
        let draw = |host: &mut Host| frame(&gpu, host, &Camera::default(), |mut painter| painter.draw(title(200.0))).0;
        assert_eq!(draw(&mut host), draw(&mut Host::new(PassFormat::OFFSCREEN)));
    }
}

#[test]
fn text_whose_size_is_changing_is_where_steady_text_would_be() {
    let gpu = gpu();
    let mut host = Host::new(PassFormat::OFFSCREEN);
    let draw = |host: &mut Host, size| {
        frame(&gpu, host, &Camera::default(), |mut painter| painter.draw(Text::new("Mg8").size(size))).0
    };
    let moving = [51.0, 52.0, 53.0, 54.0, 55.0].map(|size| draw(&mut host, size));
    let steady = draw(&mut Host::new(PassFormat::OFFSCREEN), 55.0);
    let difference: u32 =
        moving[4].pixels().zip(steady.pixels()).map(|(one, other)| u32::from(one[0].abs_diff(other[0]))).sum();
    let ink: u32 = steady.pixels().map(|pixel| u32::from(pixel[0])).sum();
    assert!((1..ink / 4).contains(&difference), "{difference} of {ink}");
}
