//! Writing sheets out, and opening them again.

use std::fs;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use kineograph::anim::Direction;
use kineograph::error::ErrorKind;
use kineograph::formats::Progress;
use kineograph::glam::vec2;
use kineograph::image::RgbaImage;
use kineograph::{Clip, Export, Frame, Rect, Repeat, Sheet, Timing, open};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::files::{milliseconds, pictures};
use crate::support::*;

const DIRECTIONS: [Direction; 4] =
    [Direction::Forward, Direction::Reverse, Direction::PingPong, Direction::PingPongReverse];

pub fn colors(colors: &[Pixel]) -> Sheet {
    sheet(colors.iter().map(|&color| solid(1, 1, color)))
}

fn with_all(mut sheet: Sheet, timing: Timing, direction: Direction, repeat: Repeat) -> Sheet {
    let clip = Clip::new(0..sheet.frames().len(), timing).unwrap();
    sheet.set_clip("all", clip.with_direction(direction).with_repeat(repeat)).unwrap();
    sheet
}

pub fn reopened(export: &Export, sheet: &Sheet, name: &str) -> Sheet {
    let folder = tempdir().unwrap();
    export.write(sheet, folder.path().join(name)).unwrap();
    open(folder.path().join(name)).unwrap()
}

pub fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<String> =
        folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn any_frame() -> impl Strategy<Value = Frame> {
    let pixel = prop_oneof![4 => Just(CLEAR), 2 => Just(RED), 1 => (any::<[u8; 3]>(), 1..=255_u8).prop_map(|([r, g, b], a)| [r, g, b, a])];
    let picture = (1..5_usize, 1..5_usize).prop_flat_map(move |(width, height)| {
        vec(pixel.clone(), width * height).prop_map(move |pixels| image(width as u32, &pixels))
    });
    let point = || (-9.0..9.0_f32, -9.0..9.0_f32).prop_map(|(x, y)| vec2(x, y));
    let rects = vec((select(&["hit", "hit.center", "pivot"]), point(), point()), 0..3);
    (select(&["a", "a 1", "英\"雄\\"]), picture, proptest::option::of(point()), rects).prop_map(
        |(name, picture, pivot, rects)| {
            let mut frame = Frame::new(name, picture);
            frame.pivot = pivot;
            frame.rects = rects.into_iter().map(|(name, min, max)| (name.to_owned(), Rect { min, max })).collect();
            frame
        },
    )
}

pub fn any_sheet() -> impl Strategy<Value = Sheet> {
    let steps = vec((any::<Index>(), 1..100_000_000_000_000_u64, any::<bool>()), 1..6);
    let clip = (select(&["all", "run", "run#2", ""]), steps, select(&DIRECTIONS), 0..4_u32);
    (vec(any_frame(), 1..8), vec(clip, 0..4)).prop_map(|(frames, clips)| {
        let count = frames.len();
        let mut sheet = Sheet::new(frames).unwrap();
        for (name, steps, direction, passes) in clips {
            let timing = Timing::PerFrame(steps.iter().map(|(_, nanos, _)| Duration::from_nanos(*nanos)).collect());
            let clip = Clip::new(steps.iter().map(|(frame, ..)| frame.index(count)), timing)
                .unwrap()
                .with_direction(direction);
            let clip = clip.with_repeat(if passes == 0 { Repeat::Forever } else { Repeat::Times(passes) });
            let marked = (0..steps.len()).filter(|&index| steps[index].2);
            sheet.set_clip(name, marked.fold(clip, |clip, index| clip.with_marker(index, "step").unwrap())).unwrap();
        }
        sheet
    })
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_packed_sheet_opens_with_the_same_pixels_clips_and_timing(sheet in any_sheet()) {
        let again = reopened(&Export::default(), &sheet, "x.json");
        prop_assert_eq!(again.frames(), sheet.frames());
        prop_assert_eq!(again.clips().collect::<Vec<_>>(), sheet.clips().collect::<Vec<_>>());
        prop_assert!(again.warnings().is_empty());
    }

    #[test]
    fn an_animation_opens_with_the_same_pixels(frames in vec(vec(select(&[RED, GREEN, CLEAR, BLUE, WHITE]), 4), 1..6)) {
        let sheet = sheet(frames.iter().map(|pixels| image(2, pixels)));
        for name in ["x.gif", "x.apng", "x.webp", "x/"] {
            prop_assert_eq!(pictures(&reopened(&Export::default(), &sheet, name)), pictures(&sheet));
        }
    }
}

#[test]
fn a_packed_sheet_merges_duplicates_and_is_plain_aseprite_json() {
    let mut sheet = sheet([image(2, &[CLEAR, RED]), image(2, &[RED, [9, 9, 9, 0]]), solid(2, 1, CLEAR)]);
    sheet.set_timing(Timing::Rate(30.0)).unwrap();
    sheet.set_clip("back", Clip::new([2, 1], Timing::Rate(30.0)).unwrap().with_repeat(Repeat::Times(2))).unwrap();
    sheet.set_clip("skip", Clip::new([0, 2], Timing::Rate(30.0)).unwrap()).unwrap();
    sheet.set_pivot(1.., vec2(1.0, 1.0)).unwrap();
    let folder = tempdir().unwrap();
    let path = folder.path().join("x.json");
    Export::default().write(&sheet, &path).unwrap();
    let mut written: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    assert_eq!(written["frames"][0]["frame"], written["frames"][1]["frame"]);
    assert_eq!(written["frames"][0]["spriteSourceSize"], json!({"x": 1, "y": 0, "w": 1, "h": 1}));
    let tag = json!({"name": "back", "from": 1, "to": 2, "direction": "reverse", "repeat": "2", "color": "#000000ff"});
    let copied = json!({"name": "skip", "from": 3, "to": 4, "direction": "forward", "color": "#000000ff"});
    assert_eq!(written["meta"]["frameTags"], json!([tag, copied]));

    written["meta"]["kineograph"] = json!({"version": 9});
    fs::write(&path, written.to_string()).unwrap();
    let plain = open(&path).unwrap();
    assert_eq!(pictures(&plain), [" R", "R ", "  ", " R", "  "]);
    assert_eq!(
        (milliseconds(&plain, "all"), plain.frames()[2].pivot),
        (vec![33, 34, 33, 33, 34], Some(vec2(1.0, 1.0)))
    );
    assert!(plain.warnings()[0].contains("version 9"));
}

#[test]
fn a_slice_has_a_key_wherever_its_area_changes() {
    let mut sheet = colors(&[RED; 6]);
    for (frames, width) in [(1..3, 1.0), (3..4, 2.0), (5..6, 2.0)] {
        sheet.set_rect(frames, "hit", Rect::new(0.0, 0.0, width, 1.0)).unwrap();
    }
    sheet.set_rect(5.., "hit.center", Rect::new(1.0, 0.0, 1.0, 1.0)).unwrap();
    let folder = tempdir().unwrap();
    Export::default().write(&sheet, folder.path().join("x.json")).unwrap();
    let written: Value = serde_json::from_slice(&fs::read(folder.path().join("x.json")).unwrap()).unwrap();
    let area = |x, w, h| json!({"x": x, "y": 0, "w": w, "h": h});
    let keys = json!([{"frame": 1, "bounds": area(0, 1, 1)}, {"frame": 3, "bounds": area(0, 2, 1)},
        {"frame": 4, "bounds": area(0, 0, 0)}, {"frame": 5, "bounds": area(0, 2, 1), "center": area(1, 1, 1)}]);
    assert_eq!(written["meta"]["slices"], json!([{"name": "hit", "color": "#0000ffff", "keys": keys}]));
}

#[test]
fn a_clip_is_written_as_it_plays_enlarged_and_centred() {
    let mut sheet = sheet([solid(1, 1, RED), solid(3, 1, GREEN), solid(1, 1, BLUE), solid(9, 9, WHITE)]);
    let swing = Clip::new([2, 1, 0], Timing::Each(MS * 50)).unwrap().with_direction(Direction::PingPong);
    sheet.set_clip("swing", swing).unwrap();
    let mut export = Export::default();
    export.clip = "swing".into();
    export.scale = 2.0;
    let [red, green, blue] = ["  RR  /  RR  ", "GGGGGG/GGGGGG", "  BB  /  BB  "];
    for name in ["x.gif", "x.apng"] {
        assert_eq!(pictures(&reopened(&export, &sheet, name)), [blue, green, red, green]);
    }
    for name in ["x/", "x.json"] {
        assert_eq!(pictures(&reopened(&export, &sheet, name)), ["BB/BB", green, "RR/RR"]);
    }
}

#[test]
fn repeat_counts_are_kept() {
    for name in ["x.gif", "x.apng", "x.webp"] {
        let written = |direction, repeat| {
            let again = reopened(
                &Export::default(),
                &with_all(colors(&[RED, GREEN, BLUE]), Timing::Each(MS * 50), direction, repeat),
                name,
            );
            (pictures(&again).concat(), again.clip("all").unwrap().repeat())
        };
        for repeat in [Repeat::ONCE, Repeat::Times(3), Repeat::Forever] {
            assert_eq!(written(Direction::Reverse, repeat), ("BGR".into(), repeat));
        }
        assert_eq!(written(Direction::PingPong, Repeat::Times(3)), ("RGBGRGB".into(), Repeat::ONCE));
    }
}

#[test]
fn rounding_does_not_drift_and_no_delay_is_one_that_browsers_stretch() {
    for (frames, rate) in [(22, 11.0), (90, 30.0), (120, 60.0), (480, 240.0)] {
        let sheet =
            with_all(colors(&[RED, CLEAR].repeat(frames / 2)), Timing::Rate(rate), Direction::Forward, Repeat::Forever);
        for name in ["x.gif", "x.apng", "x.webp"] {
            let total: u128 = milliseconds(&reopened(&Export::default(), &sheet, name), "all").iter().sum();
            assert_eq!(total as f64, frames as f64 * 1000.0 / rate, "{name} at {rate}");
        }
    }
}

#[test]
fn a_gif_is_exact_up_to_256_colours_and_close_beyond() {
    let through_gif = |frames: &[RgbaImage]| -> Vec<RgbaImage> {
        let again = reopened(&Export::default(), &sheet(frames.to_vec()), "x.gif");
        again.frames().iter().map(|frame| frame.image.clone()).collect()
    };
    let ramp = |shift: u32| {
        RgbaImage::from_fn(257, 1, |x, _| [if x == 9 { 9 } else { (x + shift * (x / 10)) as u8 }, 0, 7, 255].into())
    };
    let ramps = [ramp(0), ramp(1)];
    assert_eq!(through_gif(&ramps), ramps);
    for side in [20, 128] {
        let smooth =
            RgbaImage::from_fn(side, side, |x, y| [(x * 255 / side) as u8, (y * 255 / side) as u8, 90, 255].into());
        let seen = through_gif(std::slice::from_ref(&smooth)).remove(0);
        let squares: f64 = seen.iter().zip(smooth.iter()).map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2)).sum();
        // An even 16x16 palette on this plane of colours is out by 16 / sqrt(12) = 4.6 a channel.
        let error = (squares / f64::from(2 * side * side)).sqrt();
        assert!(error < 5.5, "{error} at {side}");
    }
}

#[test]
fn what_a_gif_cannot_hold_is_a_warning() {
    let folder = tempdir().unwrap();
    let sheet = with_all(colors(&[[9, 9, 9, 200]; 8]), Timing::Each(MS * 5), Direction::Forward, Repeat::Forever);
    let warnings = Export::default().write(&sheet, folder.path().join("x.gif")).unwrap().concat();
    assert!(warnings.contains("too short") && warnings.contains("partial transparency"), "{warnings}");
}

#[test]
fn nothing_is_replaced_unasked_and_an_input_never() {
    let folder = tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let careful = Export::default();
    let mut forceful = Export::default();
    forceful.replace = true;
    for name in ["x.gif", "x.json", "frames"] {
        careful.write(&colors(&[RED, GREEN, BLUE]), path(name)).unwrap();
        assert_refused(careful.write(&colors(&[WHITE]), path(name)), &[name, "exists", "Export::replace"]);
        fs::write(path("frames/notes.txt"), "mine").ok();
        forceful.write(&colors(&[WHITE, RED]), path(name)).unwrap();
        let input = open(path(name)).unwrap();
        assert_refused(forceful.write(&input, path(&format!("./{name}"))), &[name, "input"]);
        assert_eq!(pictures(&open(path(name)).unwrap()), ["W", "R"]);
    }
    assert_eq!(names_in(&path("frames")), ["0000.png", "0001.png", "notes.txt"]);
    fs::remove_file(path("x.json")).unwrap();
    assert_refused(forceful.write(&open(path("x.png")).unwrap(), path("x.json")), &["x.png", "input"]);
    assert_eq!(names_in(folder.path()), ["frames", "x.gif", "x.png"]);
}

#[test]
fn an_export_that_is_stopped_or_refused_leaves_nothing() {
    let folder = tempdir().unwrap();
    let mut export = Export::default();
    export.progress =
        Progress::new(|done, _| if done < 2 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) });
    for name in ["x.gif", "x.apng", "x.webp", "x.png", "x.json", "x.tres", "deep/frames/"] {
        assert!(
            export
                .write(&colors(&[RED; 5]), folder.path().join(name))
                .is_err_and(|it| it.kind() == ErrorKind::Interrupted),
            "{name}"
        );
    }
    assert_refused(export.write(&colors(&[RED]), folder.path().join("x.avi")), &["x.avi", ".gif"]);
    export.scale = 16_385.0;
    assert_refused(export.write(&colors(&[RED]), folder.path().join("x.gif")), &["x.gif", "16384"]);
    assert_eq!(names_in(folder.path()), [""; 0]);
}

#[test]
fn a_sheet_that_a_release_wrote_opens_whole() {
    let pictures = [[CLEAR, RED, CLEAR, CLEAR], [CLEAR, CLEAR, [0, 0, 255, 128], GREEN]];
    let frames = ["hero 0", "héro 1"].into_iter().zip(pictures).map(|(name, it)| Frame::new(name, image(2, &it)));
    let mut expected = Sheet::new(frames).unwrap();
    expected.set_pivot(1.., vec2(0.5, 2.0)).unwrap();
    expected.set_rect(1.., "hit", Rect::new(0.0, 1.0, 2.0, 1.0)).unwrap();
    let back = Clip::new([1, 0, 1], Timing::Rate(30.0)).unwrap().with_marker(2, "step").unwrap();
    expected.set_clip("back", back.with_direction(Direction::PingPong).with_repeat(Repeat::Times(3))).unwrap();

    // The second has a page for each frame, and the third has copies of the clip's frames.
    for name in ["sheet-1.json", "sheet-2.json", "sheet-3.json"] {
        let stored = open(Path::new("../../tests/released").join(name)).unwrap();
        assert_eq!((stored.frames(), stored.warnings()), (expected.frames(), &[][..]));
        assert!(stored.clips().eq(expected.clips()));
    }
}

#[test]
fn every_clip_is_a_tag_that_another_reader_plays_at_its_own_pace() {
    let colors = [RED, GREEN, BLUE, WHITE];
    let mut sheet = Sheet::new(colors.map(|color| Frame::new("hero", solid(2, 2, color)))).unwrap();
    sheet.set_pivot(.., vec2(1.0, 2.0)).unwrap();
    let clips =
        [("walk", vec![0, 1, 2], 40), ("column", vec![0, 3, 0], 250), ("run", vec![1, 2], 20), ("end", vec![3], 70)];
    for (name, frames, milliseconds) in &clips {
        sheet.set_clip(name, Clip::new(frames.clone(), Timing::Each(MS * *milliseconds)).unwrap()).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("hero.json");
    Export::default().write(&sheet, &path).unwrap();
    let reopened = open(&path).unwrap();
    assert!(
        reopened.frames() == sheet.frames() && reopened.clips().eq(sheet.clips()) && reopened.warnings().is_empty()
    );

    let mut json: serde_json::Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    let page = kineograph::image::open(folder.path().join("hero.png")).unwrap().into_rgba8();
    let number = |value: &serde_json::Value| value.as_u64().unwrap() as u32;
    for (index, (name, frames, milliseconds)) in clips.iter().enumerate() {
        let tag = &json["meta"]["frameTags"][index];
        assert_eq!(tag["name"], *name);
        let entries = (number(&tag["from"])..=number(&tag["to"])).map(|entry| &json["frames"][entry as usize]);
        let color = |entry: &serde_json::Value| page[(number(&entry["frame"]["x"]), number(&entry["frame"]["y"]))].0;
        let played: Vec<_> = entries.map(|entry| (color(entry), number(&entry["duration"]))).collect();
        assert_eq!(played, Vec::from_iter(frames.iter().map(|frame| (colors[*frame], *milliseconds))));
    }

    // The copies are the entries 4 to 6 for `column`, and 7 and 8 for `run`. An edit of one changes only its own clip.
    json["frames"][7]["duration"] = 500.into();
    json["meta"]["frameTags"][1]["from"] = 5.into();
    std::fs::write(&path, json.to_string()).unwrap();
    let edited = open(&path).unwrap();
    assert_eq!(edited.clip("run").unwrap().durations(), [MS * 500, MS * 20]);
    assert_eq!(edited.clip("column").unwrap().frames(), [3, 0]);
    assert_eq!(edited.clip("walk").unwrap(), sheet.clip("walk").unwrap());
}
