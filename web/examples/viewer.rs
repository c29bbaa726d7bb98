//! The module that plays a user's files. The page reads them, and hands them over with `add_file` and `open`.

use std::cell::{Cell, OnceCell, RefCell};
use std::path::PathBuf;
use std::task::Waker;
use std::time::Duration;

use js_sys::{Function, Uint8Array};
use kineograph::glam::UVec2;
use kineograph::image::RgbaImage;
use kineograph::{Canvas, Context, Error, Options, Result, Scene, Stepping, web, window};
use kineograph_app::viewer::content::{ExportJob, Source};
use kineograph_app::viewer::{FilterChoice, Host, Settings, Viewer, Waiting};
use kineograph_demos::overlay::Overlay;
use kineograph_site::{call, frame_observer, log_to_console};
use wasm_bindgen::prelude::*;

const SETTINGS: Settings = Settings {
    zoom: None,
    background: None,
    filter: FilterChoice::Auto,
    speed: 1.0,
    guides: false,
    panels: true,
    watch: false,
    browse: true,
    compare: None,
    waiting: Waiting::Always,
};

const HOST: Host = Host { opened: |warnings| report("opened", &warnings.join("\n")), error, glyph, export };

type Files = Vec<(String, Uint8Array)>;

struct Callbacks {
    on_report: Function,
    draw_glyph: Function,
    download: Function,
}

thread_local! {
    /// The paths that the next update opens, and the files that they lead to.
    static CHOSEN: RefCell<(Vec<PathBuf>, Files)> = RefCell::default();
    static HAS_FAILED: Cell<bool> = const { Cell::new(false) };
    static WAKER: RefCell<Option<Waker>> = const { RefCell::new(None) };
    static CALLBACKS: OnceCell<Callbacks> = const { OnceCell::new() };
}

/// After each `open`, `on_report("opened" or "error", text)` is called. `draw_glyph(character, [size, width, height])`
/// returns RGBA bytes, and `download(name, bytes)` saves a file.
#[wasm_bindgen]
pub fn start(on_frame: Function, on_report: Function, draw_glyph: Function, download: Function) -> Result<(), JsError> {
    log_to_console();
    CALLBACKS.with(|callbacks| _ = callbacks.set(Callbacks { on_report, draw_glyph, download }));
    Ok(window::run(Options::default(), move |cx| {
        WAKER.set(Some(cx.waker()));
        Ok(Page { viewer: None, on_frame, files: Files::new() })
    })?)
}

#[wasm_bindgen]
pub fn add_file(path: String, bytes: Uint8Array) {
    CHOSEN.with_borrow_mut(|(_, files)| files.push((path, bytes)));
}

/// Opens these files or folders. The files that were added take the place of any earlier ones.
#[wasm_bindgen]
pub fn open(paths: Vec<String>) {
    CHOSEN.with_borrow_mut(|(chosen, _)| *chosen = paths.into_iter().map(PathBuf::from).collect());
    if let Some(waker) = WAKER.with_borrow(Clone::clone) {
        waker.wake();
    }
}

/// The viewer, once it has something to show.
struct Page {
    viewer: Option<Overlay>,
    on_frame: Function,
    /// The files of what is open, to go back to if a later choice cannot be opened.
    files: Files,
}

impl Page {
    fn open_first(&mut self, paths: Vec<PathBuf>, cx: &mut Context) {
        match Viewer::new(Source { paths, ..Source::default() }, &SETTINGS, HOST, cx) {
            Ok(viewer) => {
                let overlay = Overlay::new(Box::new(viewer), true, frame_observer(self.on_frame.clone()));
                // The time spent waiting for a file is not played.
                self.viewer = Some(overlay.without_panels());
                cx.dt = Duration::ZERO;
            }
            Err(cause) => drop(error(&cause)),
        }
    }
}

fn use_files(files: &Files) {
    web::remove_files("");
    for (path, bytes) in files.iter() {
        web::add_file(path, &bytes.to_vec());
    }
}

impl Scene for Page {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        let (chosen, files) = CHOSEN.take();
        let is_opening = !chosen.is_empty();
        if is_opening {
            use_files(&files);
            HAS_FAILED.set(false);
        }
        match self.viewer {
            None if is_opening => self.open_first(chosen, cx),
            _ => {
                for path in chosen {
                    cx.input.drop_file(path);
                }
            }
        }
        match &mut self.viewer {
            Some(viewer) => viewer.update(cx)?,
            None => cx.rest(),
        }
        match (is_opening, HAS_FAILED.get()) {
            (true, true) => use_files(&self.files),
            (true, false) => self.files = files,
            (false, _) => {}
        }
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        for viewer in self.viewer.iter() {
            viewer.draw(canvas);
        }
    }

    fn stepping(&self) -> Stepping {
        Stepping::Clock
    }

    fn shown(&mut self, cx: &Context) -> Result<()> {
        self.viewer.iter_mut().try_for_each(|viewer| viewer.shown(cx))
    }
}

fn callback(choose: fn(&Callbacks) -> &Function) -> Function {
    CALLBACKS.with(|callbacks| choose(callbacks.get().expect("`start` has set them")).clone())
}

fn report(kind: &str, text: &str) {
    call(&callback(|it| &it.on_report), kind.into(), text.into());
}

fn error(error: &Error) -> String {
    // A remedy names an option, and the page has none.
    let text = error.path().map_or_else(|| error.to_string(), |path| Error::file(path, error.message()).to_string());
    HAS_FAILED.set(true);
    report("error", &text);
    text
}

fn glyph(character: char, size: f32, cell: UVec2) -> Option<RgbaImage> {
    let metrics = js_sys::Array::of3(&size.into(), &cell.x.into(), &cell.y.into());
    let bytes = call(&callback(|it| &it.draw_glyph), character.to_string().into(), metrics.into());
    RgbaImage::from_raw(cell.x, cell.y, Uint8Array::new(&bytes).to_vec())
}

fn export(mut job: ExportJob) -> Result<Vec<String>> {
    if !job.motions.is_empty() || job.sheet.map().is_some() {
        return Err(Error::file(
            &job.path,
            "a page cannot export a map or a skeleton's motion, but the desktop program can",
        ));
    }
    job.apply_playback()?;
    let encoded = job.export.encode(&job.sheet, &job.path.to_string_lossy())?;
    for (name, bytes) in encoded.files {
        call(&callback(|it| &it.download), name.into(), Uint8Array::from(&*bytes).into());
    }
    Ok(encoded.warnings.iter().map(ToString::to_string).collect())
}

/// The page calls `start`.
fn main() {}
