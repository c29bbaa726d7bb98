//! The module that plays a user's files. The page reads them, and hands them over with `add_file` and `open`.

use std::cell::RefCell;
use std::path::PathBuf;
use std::task::Waker;
use std::time::Duration;

use js_sys::Function;
use kineograph::{Canvas, Context, Error, Options, Result, Scene, Stepping, web, window};
use kineograph_site::overlay::Overlay;
use kineograph_site::viewer::content::Source;
use kineograph_site::viewer::{FilterChoice, Reporter, Settings, Viewer, Waiting};
use kineograph_site::{call, frame_observer};
use wasm_bindgen::prelude::*;

const SETTINGS: Settings = Settings {
    zoom: None,
    background: None,
    filter: FilterChoice::Auto,
    speed: 1.0,
    guides: false,
    panels: true,
    watch: false,
    waiting: Waiting::Always,
};

thread_local! {
    /// The paths that the next update opens.
    static CHOSEN: RefCell<Vec<PathBuf>> = const { RefCell::new(Vec::new()) };
    static WAKER: RefCell<Option<Waker>> = const { RefCell::new(None) };
}

/// After each `open`, `on_report("opened" or "error", text)` is called.
#[wasm_bindgen]
pub fn start(on_frame: Function, on_report: Function) -> Result<(), JsError> {
    Ok(window::run(Options::default(), move |cx| {
        WAKER.set(Some(cx.waker()));
        Ok(Page { viewer: None, on_frame, reporter: PageReporter(on_report) })
    })?)
}

#[wasm_bindgen]
pub fn add_file(path: &str, bytes: &[u8]) {
    web::add_file(path, bytes);
}

/// Plays these files or folders, and then frees all that were added.
#[wasm_bindgen]
pub fn open(paths: Vec<String>) {
    CHOSEN.set(paths.into_iter().map(PathBuf::from).collect());
    WAKER.with_borrow(|waker| waker.iter().for_each(Waker::wake_by_ref));
}

/// The viewer, once it has something to show.
struct Page {
    viewer: Option<Overlay>,
    on_frame: Function,
    reporter: PageReporter,
}

impl Page {
    fn open_first(&mut self, paths: Vec<PathBuf>, cx: &mut Context) {
        match Viewer::new(Source { paths, ..Source::default() }, &SETTINGS, self.reporter.clone(), cx) {
            Ok(viewer) => {
                let overlay = Overlay::new(Box::new(viewer), true, frame_observer(self.on_frame.clone()));
                // The time spent waiting for a file is not played.
                (self.viewer, cx.dt) = (Some(overlay.without_help()), Duration::ZERO);
            }
            Err(error) => drop(self.reporter.error(&error)),
        }
    }
}

impl Scene for Page {
    fn update(&mut self, cx: &mut Context) -> Result<()> {
        let chosen = CHOSEN.take();
        let is_opening = !chosen.is_empty();
        match self.viewer {
            None if is_opening => self.open_first(chosen, cx),
            _ => chosen.into_iter().for_each(|path| cx.input.drop_file(path)),
        }
        match &mut self.viewer {
            Some(viewer) => viewer.update(cx)?,
            None => cx.rest(),
        }
        if is_opening {
            web::remove_files("");
        }
        Ok(())
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        self.viewer.iter().for_each(|viewer| viewer.draw(canvas));
    }

    fn stepping(&self) -> Stepping {
        Stepping::Clock
    }

    fn shown(&mut self, cx: &Context) -> Result<()> {
        self.viewer.iter_mut().try_for_each(|viewer| viewer.shown(cx))
    }
}

#[derive(Clone)]
struct PageReporter(Function);

impl Reporter for PageReporter {
    fn warnings(&self, lines: &[String]) {
        call(&self.0, "opened".into(), lines.join("\n").into());
    }

    fn error(&self, error: &Error) -> String {
        // A remedy names an option, and the page has none.
        let text = match error {
            Error::File { path, cause, .. } => Error::file(path, cause).to_string(),
            other => other.to_string(),
        };
        call(&self.0, "error".into(), text.as_str().into());
        text
    }
}

/// The page calls `start`.
fn main() {}
