//! Animations to share: scaling, cropping, what a GIF stores, and video.

use std::fs;
use std::process::Command;

use kineograph::image::RgbaImage;
use kineograph::{Clip, Color, Export, Sheet, Timing};
use tempfile::tempdir;

use crate::exporting::reopened;
use crate::files::pictures;
use crate::support::*;

#[test]
fn scaling_down_averages_by_alpha_and_a_background_shows_through() {
    let mut export = Export::default();
    let mixed = sheet([image(2, &[RED, BLUE, [0, 255, 0, 0], CLEAR])]);
    export.scale = 0.5;
    assert_eq!(pixels(&reopened(&export, &mixed, "x.webp").frames()[0].image), [[128, 0, 128, 128]]);
    export.background = Some(Color::WHITE);
    assert_eq!(pixels(&reopened(&export, &mixed, "x.webp").frames()[0].image), [[191, 127, 191, 255]]);
}

#[test]
fn a_crop_holds_what_any_frame_of_the_range_draws() {
    let dot = |at: u32| RgbaImage::from_fn(6, 3, |x, y| if (x, y) == (at, 1) { RED } else { CLEAR }.into());
    let mut export = Export::default();
    export.crop = true;
    export.frames = Some(1..3);
    for name in ["x.gif", "x/", "x.json"] {
        assert_eq!(pictures(&reopened(&export, &sheet([0, 2, 4, 5].map(dot)), name)), ["R  ", "  R"]);
    }
    export.frames = Some(1..9);
    let warnings =
        export.write(&sheet([0, 2].map(dot)), tempdir().unwrap().path().join("{clip}.gif")).unwrap().concat();
    assert!(warnings.contains("past the last frame") && warnings.contains("each clip"), "{warnings}");
    export.frames = Some(4..9);
    assert_refused(export.write(&sheet([0, 2].map(dot)), tempdir().unwrap().path().join("x.gif")), &["2 frames"]);
}

/// A white square that crosses a gradient of 65,536 colours. With `has_hole`, the top row is transparent.
fn crossing(frames: u32, has_hole: bool) -> Sheet {
    sheet((0..frames).map(|step| {
        RgbaImage::from_fn(256, 256, |x, y| match (x / 4, y / 4) {
            _ if has_hole && y == 0 => CLEAR.into(),
            (column, 8) if column == step => WHITE.into(),
            _ => [x as u8, y as u8, 128, 255].into(),
        })
    }))
}

#[test]
fn a_gif_stores_only_what_changes_even_with_transparency() {
    let folder = tempdir().unwrap();
    let bytes = |frames: u32| {
        let path = folder.path().join(format!("{frames}.gif"));
        Export::default().write(&crossing(frames, true), &path).unwrap();
        fs::metadata(path).unwrap().len()
    };
    // A frame's headers take 20 bytes, and its 32 changed pixels 9 bits each at most.
    assert!(bytes(12) - bytes(2) < 10 * 70, "{} and {}", bytes(12), bytes(2));
}

#[test]
fn dithering_is_closer_on_average_and_still_areas_stay_still() {
    let source = crossing(6, false);
    let error_of_means = |dither: bool| {
        let mut export = Export::default();
        export.dither = dither;
        let again = reopened(&export, &source, "x.gif");
        let above = |frame: usize| &again.frames()[frame].image.as_raw()[..256 * 32 * 4];
        assert!((1..6).all(|frame| above(frame) == above(0)));
        let [seen, wanted] =
            [&again, &source].map(|it| kineograph::image::imageops::thumbnail(&it.frames()[0].image, 64, 64));
        seen.iter().zip(wanted.iter()).map(|(seen, wanted)| u32::from(seen.abs_diff(*wanted)).pow(2)).sum::<u32>()
    };
    assert!(2 * error_of_means(true) < error_of_means(false), "{} and {}", error_of_means(true), error_of_means(false));
}

#[test]
fn files_in_memory_equal_those_on_disk() {
    let folder = tempdir().unwrap();
    let source = crossing(3, true);
    for name in ["a.gif", "b.webp", "c.png", "d.tres"] {
        Export::default().write(&source, folder.path().join(name)).unwrap();
        let files = Export::default().encode(&source, name).unwrap().files;
        assert!(
            files[0].0 == name
                && files.iter().all(|(name, bytes)| fs::read(folder.path().join(name)).unwrap() == *bytes)
        );
    }
    assert!(kineograph::open(folder.path().join("d.tres")).is_ok());
    assert_refused(Export::default().encode(&source, "x.mp4"), &["x.mp4", "ffmpeg"]);
}

#[test]
#[ignore = "needs ffmpeg; scripts/test runs it"]
fn a_video_shows_each_frame_at_its_time() {
    let colors = [[200, 40, 40, 255], [40, 200, 40, 255], [40, 40, 200, 255]];
    // The first has a constant rate of 25, and the second has none.
    for durations in [[40, 120, 80], [33, 251, 417]] {
        let mut source = sheet(colors.map(|color| solid(33, 17, color)));
        source
            .set_clip("all", Clip::new(0..3, Timing::PerFrame(durations.map(|ms| MS * ms).to_vec())).unwrap())
            .unwrap();
        for name in ["-y $(a); b%d.mp4", "x.webm"] {
            let folder = tempdir().unwrap();
            let path = folder.path().join(name);
            assert_eq!(Export::default().write(&source, &path).unwrap(), [""; 0]);
            let run = |program, before: &str, after: &str| {
                Command::new(program).args(before.split(' ')).arg(&path).args(after.split(' ')).output().unwrap().stdout
            };
            let probed =
                run("ffprobe", "-v error -i", "-show_entries frame=pts_time:format=duration -of default=nw=1:nk=1");
            let times = String::from_utf8(probed).unwrap();
            let times =
                Vec::from_iter(times.lines().map(|line| (line.parse::<f64>().unwrap() * 1000.0).round() as u32));
            let means = run("ffmpeg", "-v error -i", "-fps_mode passthrough -vf scale=1:1 -pix_fmt rgba -f rawvideo -");
            let nearest = |mean: &Pixel| colors.iter().position(|color| distance(*color, *mean) <= 4);
            let mut changes = Vec::from_iter(times.iter().copied().zip(means.as_chunks().0.iter().map(nearest)));
            changes.dedup_by_key(|(_, frame)| *frame);
            assert_eq!(
                changes,
                [(0, Some(0)), (durations[0], Some(1)), (durations[0] + durations[1], Some(2))],
                "{name}"
            );
            assert_eq!(times.last(), Some(&durations.iter().sum()), "{name}");
        }
    }
}

#[test]
fn a_missing_ffmpeg_is_named_and_nothing_is_left() {
    let folder = tempdir().unwrap();
    let mut command = crate::program::kineograph("export ../../assets/fox/1.png -o");
    command.arg(folder.path().join("x.mp4")).env("PATH", folder.path());
    crate::program::assert_fails(&mut command, 1, &["x.mp4", "ffmpeg", "PATH"]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_small_object_that_appears_late_in_a_gif_has_its_own_colour() {
    let backdrop =
        RgbaImage::from_fn(800, 600, |x, y| [(x / 20) as u8, (y / 5) as u8, (x * 256 / 800) as u8, 255].into());
    let mut last = backdrop.clone();
    kineograph::image::imageops::replace(&mut last, &solid(4, 4, RED), 100, 100);
    // The first palette is made before the last frame is seen.
    let frames = (0..20).map(|index| {
        let mut image = backdrop.clone();
        image[(index, 0)] = backdrop[(799, 599)];
        image
    });
    let again = reopened(&Export::default(), &sheet(frames.chain([last])), "x.gif");
    assert_eq!(again.frames()[20].image[(101, 101)].0, RED);
}

/// Some decoders clear to an opaque colour otherwise.
#[test]
fn a_gif_frame_that_is_cleared_has_a_transparent_index() {
    let full = RgbaImage::from_fn(256, 1, |x, _| [x as u8, 0, 0, 255].into());
    let files = Export::default().encode(&sheet([full, RgbaImage::new(256, 1)]), "x.gif").unwrap().files;
    let mut decoder = gif::Decoder::new(files[0].1.as_slice()).unwrap();
    let first = decoder.read_next_frame().unwrap().unwrap();
    assert_eq!((first.dispose, first.transparent), (gif::DisposalMethod::Background, Some(0)));
}
