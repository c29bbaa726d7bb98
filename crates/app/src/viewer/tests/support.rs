//! A viewer with no window, and a user who finds its controls by their text.

use std::path::{Path, PathBuf};
use std::time::Duration;

use kineograph::anim::Direction;
use kineograph::glam::{Vec2, vec2};
use kineograph::image::RgbaImage;
use kineograph::{Clip, Export, Frame, Headless, Key, Options, Rect, Repeat, Sheet, Timing};
use tempfile::TempDir;

use crate::viewer::content::{ExportJob, Source};
use crate::viewer::{FilterChoice, Host, Settings, Viewer, Waiting};
use kineograph_demos::scenes::shared::Demo;

pub type Run = Headless<Viewer>;

pub const MS: Duration = Duration::from_millis(1);
pub const YELLOW: [u8; 4] = [250, 200, 60, 255];
/// The host's glyphs are solid blocks of this.
pub const GLYPH: [u8; 4] = [1, 254, 2, 255];

pub fn write(job: &ExportJob) -> kineograph::Result<Vec<String>> {
    Ok(job.export.write(&job.sheet, &job.path)?.iter().map(ToString::to_string).collect())
}

const HOST: Host = Host {
    opened: |_| (),
    error: |error| format!("reported {error}"),
    glyph: |_, _, size| Some(RgbaImage::from_pixel(size.x, size.y, GLYPH.into())),
    export: |mut job| {
        job.apply_playback()?;
        write(&job)
    },
};

/// Four frames of a block that moves, with the clips `hop` (100, 200 and 100 ms, once) and `sway`.
pub fn hero() -> Sheet {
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

pub fn save(sheet: &Sheet, folder: &TempDir) -> PathBuf {
    let mut export = Export::default();
    let path = folder.path().join("hero.json");
    export.replace = true;
    export.write(sheet, &path).unwrap();
    path
}

fn start(source: Source, width: u32, height: u32) -> Run {
    start_with(source, width, height, HOST, Waiting::Always)
}

/// A viewer whose exports run in the background, by this function.
pub fn open_exporting_by(path: &Path, export: fn(ExportJob) -> kineograph::Result<Vec<String>>) -> Run {
    let source = Source { paths: vec![path.to_owned()], ..Source::default() };
    start_with(source, 560, 400, Host { export, ..HOST }, Waiting::AtStart)
}

fn start_with(source: Source, width: u32, height: u32, host: Host, waiting: Waiting) -> Run {
    let settings = Settings {
        zoom: None,
        background: None,
        filter: FilterChoice::Auto,
        speed: 1.0,
        guides: false,
        panels: true,
        watch: true,
        browse: true,
        compare: None,
        waiting,
    };
    let options = Options::default().with_size(width, height).in_software();
    let mut run = Headless::new(options, |cx| Viewer::new(source, &settings, host, cx)).unwrap();
    after(&mut run, &[], 0);
    run
}

pub fn open(path: &Path, width: u32, height: u32) -> Run {
    start(Source { paths: vec![path.to_owned()], ..Source::default() }, width, height)
}

pub fn play(clip: &str) -> (Run, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let source = Source { paths: vec![save(&hero(), &folder)], clip: Some(clip.to_owned()), ..Source::default() };
    (start(source, 560, 400), folder)
}

/// Taps the keys, lets `milliseconds` pass, and returns the index of the frame that is shown.
pub fn after(run: &mut Run, keys: &[Key], milliseconds: u32) -> usize {
    for &key in keys {
        run.input_mut().tap(key);
    }
    run.advance(Duration::ZERO).unwrap();
    run.advance(MS * milliseconds).unwrap();
    run.scene().frame()
}

/// Updates the viewer, with no time passing in it, until `holds`.
#[track_caller]
pub fn eventually(run: &mut Run, holds: impl Fn(&mut Run) -> bool) {
    for _ in 0..6000 {
        std::thread::sleep(MS * 10);
        after(run, &[], 0);
        if holds(run) {
            return;
        }
    }
    panic!("the condition never held");
}

/// Whether these words are on screen, on one line or wrapped.
pub fn shows(run: &Run, words: &str) -> bool {
    texts(run).join(" ").contains(words)
}

fn texts(run: &Run) -> Vec<&str> {
    run.scene().ui.texts().map(|(text, ..)| text).collect()
}

#[track_caller]
fn find(run: &Run, wanted: &str) -> Vec2 {
    let found = run.scene().ui.texts().filter(|(text, ..)| *text == wanted).last();
    let Some((_, corner, _)) = found else { panic!("{wanted:?} is not among {:?}", texts(run)) };
    corner
}

#[track_caller]
pub fn point_at(run: &mut Run, text: &str) {
    let at = find(run, text) + 4.0;
    run.input_mut().move_pointer(Some(at));
}

#[track_caller]
pub fn click(run: &mut Run, text: &str) {
    point_at(run, text);
    after(run, &[Key::MouseLeft], 0);
}

pub fn type_text(run: &mut Run, text: &str) {
    run.input_mut().type_text(text);
    after(run, &[], 0);
}

#[track_caller]
pub fn set_number(run: &mut Run, label: &str, value: &str) {
    type_number(run, label, value);
    after(run, &[Key::Enter], 0);
}

/// Clicks the field beside a label, and types in it.
#[track_caller]
pub fn type_number(run: &mut Run, label: &str, value: &str) {
    let field = vec2(run.context().screen().rect().max.x - 60.0, find(run, label).y + 4.0);
    run.input_mut().move_pointer(Some(field));
    after(run, &[Key::MouseLeft], 0);
    type_text(run, value);
}

pub fn count_pixels(run: &mut Run, color: [u8; 4]) -> usize {
    run.render().unwrap().pixels().filter(|pixel| pixel.0 == color).count()
}
