//! The viewer's controls, with no window.

use std::time::Duration;

use kineograph::glam::vec2;
use kineograph::image::RgbaImage;
use kineograph::{
    Clip, Direction, Error, Export, Frame, Headless, Key, Options, Rect, Repeat, Sheet, Snapshot, Timing,
};
use tempfile::TempDir;

use super::content::Source;
use super::*;
use crate::demos::shared::Demo;

const MS: Duration = Duration::from_millis(1);

/// Four frames of a block that moves, with the clips `hop` (100, 200 and 100 ms, once) and `sway`.
fn hero() -> Sheet {
    let block = |left: u32| {
        RgbaImage::from_fn(16, 12, |x, y| [250, 200, 60, if x / 4 == left && y > 3 { 255 } else { 0 }].into())
    };
    let mut sheet = Sheet::new((0..4).map(|index| Frame::new(format!("hero {index}"), block(index)))).unwrap();
    let hop = Clip::new(0..3, Timing::PerFrame(vec![MS * 100, MS * 200, MS * 100])).unwrap().with_repeat(Repeat::ONCE);
    sheet.set_clip("hop", hop.with_marker(1, "leap").unwrap()).unwrap();
    sheet
        .set_clip("sway", Clip::new(1..4, Timing::Each(MS * 100)).unwrap().with_direction(Direction::PingPong))
        .unwrap();
    sheet.set_pivot(.., vec2(8.0, 12.0)).unwrap();
    sheet.set_rect(1..2, "hit", Rect::new(3.0, 2.0, 7.0, 6.0)).unwrap();
    sheet
}

fn save(sheet: &Sheet, folder: &TempDir) -> String {
    let (mut export, path) = (Export::default(), folder.path().join("hero.json"));
    export.replace = true;
    export.write(sheet, &path).unwrap();
    path.to_str().unwrap().to_owned()
}

struct Silent;

impl Reporter for Silent {
    fn warnings(&self, _: &[String]) {}

    fn error(&self, error: &Error) -> String {
        format!("reported {error}")
    }
}

fn play(clip: &str) -> (Headless<Viewer<Silent>>, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let source =
        Source { paths: vec![save(&hero(), &folder).into()], clip: Some(clip.to_owned()), ..Source::default() };
    let settings = Settings {
        zoom: None,
        background: None,
        filter: FilterChoice::Auto,
        speed: 1.0,
        guides: false,
        panels: true,
        watch: true,
        waiting: Waiting::Always,
    };
    let options = Options::default().with_size(560, 400).in_software();
    (Headless::new(options, |cx| Viewer::new(source, &settings, Silent, cx)).unwrap(), folder)
}

/// Taps the keys, lets `milliseconds` pass, and returns the index of the frame that is shown.
fn after(run: &mut Headless<Viewer<Silent>>, keys: &[Key], milliseconds: u32) -> usize {
    for &key in keys {
        run.input_mut().tap(key);
    }
    run.advance(Duration::ZERO).unwrap();
    run.advance(MS * milliseconds).unwrap();
    run.scene().frame()
}

/// Updates the viewer, with no time passing in it, until `holds`.
#[track_caller]
fn eventually(run: &mut Headless<Viewer<Silent>>, holds: impl Fn(&Viewer<Silent>) -> bool) {
    let came = (0..2000).any(|_| {
        std::thread::sleep(MS * 30);
        after(run, &[], 0);
        holds(run.scene())
    });
    assert!(came);
}

#[test]
fn a_pause_costs_no_time_and_steps_follow_the_ping_pong() {
    let (run, _folder) = &mut play("sway");
    assert_eq!([after(run, &[], 150), after(run, &[Key::Space], 5000), after(run, &[Key::Space], 49)], [1, 1, 1]);
    assert_eq!([(); 4].map(|()| after(run, &[Key::Right], 1000)), [2, 1, 0, 1]);
    assert_eq!([after(run, &[Key::Left], 0), after(run, &[Key::Left], 0)], [0, 1]);
}

#[test]
fn a_held_key_repeats() {
    let (run, _folder) = &mut play("all");
    run.input_mut().press(Key::Right);
    assert_eq!([399, 1, 80].map(|milliseconds| after(run, &[], milliseconds)), [1, 2, 3]);
    run.input_mut().release(Key::Right);
    assert_eq!(after(run, &[], 900), 3);
}

#[test]
fn speed_and_direction_change() {
    let (run, _folder) = &mut play("all");
    assert_eq!(after(run, &[Key::BracketRight, Key::BracketRight], 125), 2);
    assert_eq!(after(run, &[Key::R, Key::BracketLeft, Key::BracketLeft], 100), 1);
}

#[test]
fn a_clip_that_ends_rests_until_it_is_played_again_reversed_or_looped() {
    let (run, _folder) = &mut play("hop");
    assert_eq!((after(run, &[], 900), run.scene().playback.is_idle()), (2, true));
    assert_eq!([after(run, &[Key::Space], 50), after(run, &[], 900), after(run, &[Key::R], 150)], [0, 2, 1]);
    assert_eq!((after(run, &[Key::R, Key::Enter], 160), run.scene().playback.is_idle()), (0, false));
}

#[test]
fn the_mouse_chooses_a_clip_and_scrubs_by_time() {
    let (run, _folder) = &mut play("all");
    run.input_mut().move_pointer(Some(vec2(530.0, 40.0)));
    after(run, &[Key::MouseLeft], 0);
    assert_eq!(run.scene().playback.name, "hop");
    run.input_mut().press(Key::MouseLeft);
    // The track runs from 16 to 544, so the frames change at 148 and 412.
    let frames = [(140.0, 370.0), (155.0, 370.0), (405.0, 100.0), (420.0, 370.0), (900.0, 0.0)].map(|(x, y)| {
        run.input_mut().move_pointer(Some(vec2(x, y)));
        after(run, &[], 1000)
    });
    assert_eq!(frames, [0, 1, 1, 2, 2]);
}

#[test]
fn a_drag_pans_and_the_wheel_zooms_about_the_pointer() {
    let (run, _folder) = &mut play("all");
    let block = |run: &mut Headless<Viewer<Silent>>| {
        let image = run.render().unwrap();
        let mut yellow = image.enumerate_pixels().filter(|(.., pixel)| pixel.0 == [250, 200, 60, 255]);
        (yellow.next().map(|(x, y, _)| (x, y)).unwrap(), yellow.count() + 1)
    };
    after(run, &[Key::Space, Key::Digit1], 0);
    assert_eq!(block(run), ((272, 198), 32));
    run.input_mut().press(Key::MouseLeft);
    for pointer in [vec2(272.0, 198.0), vec2(200.0, 150.0)] {
        run.input_mut().move_pointer(Some(pointer));
        after(run, &[], 0);
    }
    run.input_mut().turn_wheel(vec2(0.0, 2.0));
    after(run, &[], 0);
    assert_eq!(block(run), ((200, 150), 32 * 9));
}

#[test]
fn a_save_keeps_the_clip_the_frame_and_the_view() {
    let (run, folder) = &mut play("sway");
    after(run, &[Key::Right, Key::Digit1, Key::Equal], 0);
    let mut slower = hero();
    slower.set_timing(Timing::Each(MS * 700)).unwrap();
    save(&slower, folder);
    eventually(run, |viewer| viewer.playback.cycle() == MS * 2800);
    let viewer = run.scene();
    assert_eq!((&*viewer.playback.name, viewer.frame(), viewer.viewport.zoom()), ("sway", 1, 2.0));
}

#[test]
fn a_dropped_file_is_opened_unless_it_is_broken() {
    let (run, folder) = &mut play("hop");
    run.input_mut().drop_file(folder.path().join("absent.gif"));
    after(run, &[], 0);
    assert!(
        run.scene().error.as_ref().unwrap().starts_with("reported absent.gif") && run.scene().playback.name == "hop"
    );
    run.input_mut().drop_file(folder.path().join("hero.png"));
    after(run, &[], 0);
    assert_eq!(
        (&run.scene().error, run.scene().document.sheet.frames().len(), &*run.context().title),
        (&None, 1, "kineograph: hero.png")
    );
}

#[test]
fn the_timeline_onion_skins_and_guides_look_as_they_did() {
    let (run, _folder) = &mut play("hop");
    eventually(run, |viewer| (0..3).all(|frame| viewer.document.stream.is_cached(frame)));
    after(run, &[Key::N, Key::P], 150);
    let snapshot =
        Snapshot::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/snapshots/viewer.png")).tolerance(3).outliers(10);
    snapshot.check(&run.render().unwrap()).unwrap_or_else(|error| panic!("{error}"));
}
