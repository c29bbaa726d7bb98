//! Lazy sheets: opening, exporting and playing sequences that do not fit in memory.

use std::fs;

use gif::DisposalMethod::{Background, Keep, Previous};
use kineograph::glam::{uvec2, vec2};
use kineograph::image::ImageFormat;
use kineograph::sheet::LazySheet;
use kineograph::stream::FrameStream;
use kineograph::{Atlas, Camera, Export, Import, Player, Sprite, open};
use tempfile::{TempDir, tempdir};

use crate::animations::{GifRow, gif};
use crate::files::{encoded, folder, pictures};
use crate::support::*;
use crate::waiting::eventually;

/// Frames of 256 KiB each, whose red is their number.
fn film(frames: u8) -> TempDir {
    let folder = tempdir().unwrap();
    for index in 0..frames {
        let png = encoded(solid(256, 256, [index, 0, 0, 255]), ImageFormat::Png);
        fs::write(folder.path().join(format!("{index}.png")), png).unwrap();
    }
    folder
}

fn in_one_mebibyte() -> Import {
    let mut import = Import::default();
    import.max_bytes = 1 << 20;
    import
}

fn player(sheet: &LazySheet) -> Player<usize> {
    Player::new(sheet.clip("all").unwrap())
}

#[test]
fn open_says_what_the_whole_needs_and_a_lazy_sheet_exports_it() {
    let film = film(40);
    let output = tempdir().unwrap();
    assert_refused(in_one_mebibyte().open(&[&film]), &["10 MiB", "limit of 1 MiB"]);
    let sheet = in_one_mebibyte().open_lazy(&[&film]).unwrap();
    for name in ["frames", "a.apng", "a.gif", "a.json"] {
        Export::default().write(&sheet, output.path().join(name)).unwrap();
        let written = open(output.path().join(name)).unwrap();
        assert!(written.frames().iter().map(|frame| frame.image[(9, 9)][0]).eq(0..40), "{name}");
    }
}

#[test]
fn an_animation_s_frames_are_the_same_in_any_order() {
    let mut random = Random(5);
    let patches = Vec::from_iter((0..700).map(|_| [(); 3].map(|()| random.below(4) as u8)));
    let row = |pixels| (random.below(6) as u16, pixels, 5, random.pick(&[Keep, Keep, Keep, Background, Previous]));
    let rows: Vec<GifRow<'_>> = patches.iter().map(|pixels| &pixels[..]).map(row).collect();
    let mut canvas = [CLEAR; 8];
    let mut expected = Vec::new();
    for &(left, indices, _, disposal) in &rows {
        let mut shown = canvas;
        let area = usize::from(left)..usize::from(left) + 3;
        for (pixel, &index) in shown[area.clone()].iter_mut().zip(indices) {
            *pixel = [RED, GREEN, BLUE, *pixel][usize::from(index)];
        }
        match disposal {
            Keep => canvas = shown,
            Background => canvas[area].fill(CLEAR),
            _ => {}
        }
        expected.push(shown);
    }
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("a.gif"), gif(8, None, &rows)).unwrap();
    // So little memory leaves few checkpoints.
    let mut import = Import::default();
    import.max_bytes = 20_000;
    let sheet = import.open_lazy(&[folder.path().join("a.gif")]).unwrap();
    for index in (0..700).rev().chain((0..700).map(|_| random.below(700) as usize)) {
        assert_eq!(pixels(&sheet.frames()[index].image.decode().unwrap()), expected[index], "frame {index}");
    }
}

#[test]
fn a_stream_draws_the_player_s_frame_through_seeks_with_a_small_cache() {
    let film = film(30);
    let sheet = Import::default().open_lazy(&[&film]).unwrap();
    for frames in [&[0][..], &[0, 1, 2, 29, 17], &[20, 19, 3]] {
        let picture = render(2, 2, |cx| {
            let mut stream = FrameStream::with_cache_size(&sheet, 1 << 20);
            let mut player = player(&sheet);
            for &frame in frames {
                player.seek_frame(frame).unwrap();
                stream.wait(&player, &mut cx.atlas).unwrap();
                assert!((0..30).filter(|&frame| stream.is_cached(frame)).count() <= 3);
            }
            let (_, id) = stream.shown().unwrap();
            move |canvas| canvas.view(&Camera::default()).draw(Sprite::new(id))
        });
        assert_eq!(usize::from(picture[(1, 1)][0]), frames[frames.len() - 1]);
    }
}

#[test]
fn a_stream_that_fits_is_kept_whole_and_takes_two_frames_of_the_atlas() {
    let film = film(30);
    let sheet = Import::default().open_lazy(&[&film]).unwrap();
    let mut stream = FrameStream::new(&sheet);
    let mut player = player(&sheet);
    let mut atlas = Atlas::new();
    eventually("every frame", || (0..30).all(|frame| stream.is_cached(frame)).then_some(()));
    drop(film);
    let mut ids = std::collections::HashSet::new();
    for frame in (0..30).cycle().take(90) {
        stream.update(&player, &mut atlas).unwrap();
        assert_eq!(stream.shown().unwrap().0, frame);
        ids.insert(stream.shown().unwrap().1);
        player.advance(MS * 100);
    }
    assert_eq!((ids.len(), stream.take_error().is_none()), (2, true));
}

#[test]
fn a_frame_that_cannot_be_decoded_is_skipped_and_reported() {
    let film = film(3);
    let sheet = Import::default().open_lazy(&[&film]).unwrap();
    fs::remove_file(film.path().join("1.png")).unwrap();
    let mut stream = FrameStream::new(&sheet);
    let mut player = player(&sheet);
    let mut atlas = Atlas::new();
    let shown = [(); 3].map(|()| {
        stream.wait(&player, &mut atlas).unwrap();
        player.advance(MS * 100);
        stream.shown().unwrap().0
    });
    assert_eq!(shown, [0, 0, 2]);
    assert_refused(Err::<(), _>(stream.take_error().unwrap()), &["1.png"]);
    let long = Player::new(kineograph::Clip::new([3], kineograph::Timing::Rate(1.0)).unwrap());
    assert_refused(stream.update(&long, &mut atlas), &["frame 3", "0 to 2"]);
}

#[test]
fn a_strict_export_with_a_warning_writes_nothing() {
    let output = tempdir().unwrap();
    let mut export = Export::default();
    export.strict = true;
    assert_refused(
        export.write(&sheet([solid(1, 1, [9; 4])]), output.path().join("a.gif")),
        &["a.gif", "strict", "transparency"],
    );
    assert_eq!(output.path().read_dir().unwrap().count(), 0);
}

#[test]
fn pivots_coincide_in_an_animation() {
    let mut duck = sheet([image(1, &[RED, GREEN, BLUE]), image(2, &[WHITE, BLUE])]);
    duck.set_pivot(..1, vec2(0.0, 3.0)).and(duck.set_pivot(1.., vec2(1.0, 1.0))).unwrap();
    let output = folder(&[]);
    for name in ["a.gif", "a.apng"] {
        Export::default().write(&duck, output.path().join(name)).unwrap();
        assert_eq!(pictures(&open(output.path().join(name)).unwrap()), [" R/ G/ B", "  /  /WB"]);
    }
    assert_eq!(LazySheet::from(duck).align_pivots(&[0, 1]), Some((uvec2(2, 3), vec![uvec2(1, 0), uvec2(0, 2)])));
}
