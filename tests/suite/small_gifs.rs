//! GIFs that are made to fit a number of bytes. The `gif` crate's own decoder reads them back.

use std::io::Cursor;
use std::time::Duration;

use kineograph::formats::{Build, Detail};
use kineograph::image::RgbaImage;
use kineograph::{Export, Repeat, Sheet, Timing};

use crate::files::Tree;
use crate::support::*;

const SIDE: u32 = 48;

/// A noisy disc that moves over nothing, or over a gradient.
fn scene(has_backdrop: bool) -> Sheet {
    let mut random = Random(7);
    let mut frame = |number: u32| {
        RgbaImage::from_fn(SIDE, SIDE, |x, y| {
            let is_disc = x.abs_diff(14 + 2 * number).pow(2) + y.abs_diff(24).pow(2) < 170;
            let disc = [(5 * x) as u8, (4 * y + random.below(24) as u32) as u8, 40 + 9 * number as u8, 255];
            if is_disc {
                disc
            } else if has_backdrop {
                [20, (2 * x) as u8, (3 * y) as u8, 255]
            } else {
                CLEAR
            }
            .into()
        })
    };
    let mut scene = sheet((0..10).map(&mut frame));
    scene.set_timing(Timing::Each(Duration::from_millis(40))).unwrap();
    scene.set_clip("all", scene.clip("all").unwrap().with_repeat(Repeat::Times(3))).unwrap();
    scene
}

/// The picture in each hundredth of a second.
fn play(bytes: &[u8]) -> Vec<RgbaImage> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(Cursor::new(bytes)).unwrap();
    let mut canvas = RgbaImage::new(SIDE, SIDE);
    let mut shown = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let width = u32::from(frame.width);
        let places = (0..).map(|at: u32| (u32::from(frame.left) + at % width, u32::from(frame.top) + at / width));
        let pixels: Vec<_> = places.zip(frame.buffer.as_chunks::<4>().0).collect();
        for (at, pixel) in pixels.iter().filter(|(_, pixel)| pixel[3] != 0) {
            canvas[*at].0 = **pixel;
        }
        shown.extend(vec![canvas.clone(); frame.delay.into()]);
        for (at, _) in pixels.iter().filter(|_| frame.dispose == gif::DisposalMethod::Background) {
            canvas[*at].0 = CLEAR;
        }
    }
    assert_eq!(decoder.repeat(), gif::Repeat::Finite(2));
    shown
}

fn fit(scene: &Sheet, limit: u64) -> kineograph::Result<(Vec<u8>, Option<Detail>)> {
    let tree = Tree::new();
    let mut export = Export::default();
    export.max_file_size = Some(limit);
    let mut build = Build::default();
    build.add(&export, scene, tree.path("a.gif"))?;
    let detail = build.commit()?.files[0].detail;
    Ok((std::fs::read(tree.path("a.gif"))?, detail))
}

#[test]
fn a_gif_fills_its_limit_at_the_true_speed_with_the_error_that_is_reported() {
    for has_backdrop in [false, true] {
        let scene = scene(has_backdrop);
        let whole = Export::default().encode(&scene, "a.gif").unwrap().files.remove(0).1;
        assert_eq!(fit(&scene, whole.len() as u64).unwrap(), (whole.clone(), None));
        let mut last_error = 0.0;
        for share in [85, 65, 50] {
            let limit = whole.len() as u64 * share / 100;
            let (bytes, Some(Detail::Reduced { error, frame_step: 1, .. })) = fit(&scene, limit).unwrap() else {
                panic!("{share}: {:?}", fit(&scene, limit).unwrap().1)
            };
            assert!((limit * 85 / 100..=limit).contains(&(bytes.len() as u64)), "{} of {limit}", bytes.len());
            let shown = play(&bytes);
            assert_eq!(shown.len(), 40);
            let mut sum = 0.0;
            for (time, picture) in shown.iter().enumerate() {
                for (seen, wanted) in picture.pixels().zip(scene.frames()[time / 4].image.pixels()) {
                    assert_eq!(seen[3], wanted[3]);
                    sum +=
                        (0..3).map(|channel| f64::from(seen[channel].abs_diff(wanted[channel])).powi(2)).sum::<f64>();
                }
            }
            let measured = (sum / f64::from(3 * 40 * SIDE * SIDE)).sqrt();
            assert!((measured - error).abs() < 1e-6 && last_error < error && error < 16.0, "{measured}, {error}");
            last_error = error;
        }
    }
}

#[test]
fn frames_are_dropped_when_nothing_else_fits_and_then_it_gives_up() {
    let scene = scene(false);
    let (bytes, detail) = fit(&scene, 500).unwrap();
    assert!(bytes.len() <= 500 && matches!(detail, Some(Detail::Reduced { frame_step: 2.., .. })), "{detail:?}");
    assert_eq!(play(&bytes).len(), 40);
    assert_refused(fit(&scene, 60), &["a.gif", "60 bytes", "the smallest takes"]);
    let mut export = Export::default();
    export.max_file_size = Some(1 << 20);
    assert_refused(export.encode(&scene, "a.webp"), &["only a GIF"]);
}
