//! The viewer in a page. The page reads the user's files, and hands them over with `add_file` and `open`.

use std::cell::RefCell;
use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use eframe::egui;
use eframe::egui_wgpu::WgpuSetupCreateNew;
use kineograph::error::ErrorKind;
use kineograph::{Error, Result, web};
use kineograph_app::content::Source;
use kineograph_app::viewer::{CLEAR_COLOR, Choice, Graphics, Host, Inbox, Settings, Viewer, device_descriptor};
use kineograph_site::log_to_console;
use wasm_bindgen::prelude::*;
use web_sys::{HtmlCanvasElement, Storage};

/// A site may share its storage with others.
const KEY_PREFIX: &str = "kineograph-";
const CHOICES: [(&str, Choice); 5] = [
    ("files", Choice::Files),
    ("folder", Choice::Folder),
    ("reference", Choice::Reference),
    ("missing", Choice::Missing),
    ("sample", Choice::Sample),
];

#[wasm_bindgen]
extern "C" {
    /// What `viewer.js` does for the module.
    #[derive(Clone)]
    pub type Page;

    #[wasm_bindgen(method)]
    fn choose(this: &Page, choice: &str, folder: &str);
    #[wasm_bindgen(method)]
    fn download(this: &Page, name: &str, bytes: &[u8]);
    #[wasm_bindgen(method)]
    fn keep(this: &Page, path: &str, bytes: &[u8]);
    #[wasm_bindgen(method, js_name = toggleFullScreen)]
    fn toggle_full_screen(this: &Page);
    /// Called when any of these changes.
    #[wasm_bindgen(method)]
    fn note(this: &Page, frame: usize, status: &str, adapter: &str);
    #[wasm_bindgen(method)]
    fn fail(this: &Page, message: &str);
}

thread_local! {
    static VIEWER: RefCell<Option<Viewer>> = const { RefCell::new(None) };
    /// The files that the page has been given to keep, as they are now.
    static KEPT: RefCell<HashSet<PathBuf>> = RefCell::default();
}

fn with_viewer<T: Default>(use_it: impl FnOnce(&mut Viewer) -> T) -> T {
    VIEWER.with_borrow_mut(|viewer| viewer.as_mut().map(use_it).unwrap_or_default())
}

#[wasm_bindgen]
pub async fn start(canvas: HtmlCanvasElement, page: Page) -> Result<(), JsValue> {
    log_to_console();
    let mut setup = WgpuSetupCreateNew::without_display_handle();
    setup.device_descriptor = Arc::new(device_descriptor);
    setup.instance_descriptor.backends = match canvas.get_attribute("data-backend").as_deref() {
        Some("webgl") => wgpu::Backends::GL,
        Some("webgpu") => wgpu::Backends::BROWSER_WEBGPU,
        _ => wgpu::Backends::BROWSER_WEBGPU | wgpu::Backends::GL,
    };
    // Dithering would change the colours of the art.
    let mut options = eframe::WebOptions { dithering: false, ..Default::default() };
    options.wgpu_options.wgpu_setup = setup.into();
    let create = move |eframe: &eframe::CreationContext<'_>| {
        let state = eframe.wgpu_render_state.as_ref().ok_or("eframe is not drawing with wgpu")?;
        let settings = Settings { watch: false, ..Settings::default() };
        let mut viewer = Viewer::new(Source::default(), settings, Rc::new(Browser(page.clone())))?;
        viewer.attach(&eframe.egui_ctx, Graphics::of_window(state));
        VIEWER.set(Some(viewer));
        let (on_loss, is_lost) = std::sync::mpsc::channel();
        let interface = eframe.egui_ctx.clone();
        state.device.set_device_lost_callback(move |_, _| {
            let _ = on_loss.send(());
            interface.request_repaint();
        });
        let adapter = state.adapter.get_info().backend.to_string();
        Ok(Box::new(App { page, adapter, is_lost, noted: None }) as Box<dyn eframe::App>)
    };
    eframe::WebRunner::new().start(canvas, options, Box::new(create)).await
}

#[wasm_bindgen]
pub fn add_file(path: &str, bytes: &[u8]) {
    KEPT.with_borrow_mut(|kept| kept.remove(Path::new(path)));
    web::add_file(path, bytes);
}

/// Frees a folder of files, unless the viewer may still read it. Returns whether it did.
#[wasm_bindgen]
pub fn remove_folder(folder: &str) -> bool {
    let is_kept = KEPT.with_borrow(|kept| kept.iter().any(|path| path.starts_with(folder)));
    let is_free = !is_kept && !with_viewer(|viewer| viewer.paths_in_use()).iter().any(|path| path.starts_with(folder));
    if is_free {
        web::remove_files(folder);
    }
    is_free
}

/// Answers `Page::choose`, or opens what was dropped.
#[wasm_bindgen]
pub fn open(choice: &str, paths: Vec<String>) {
    let choice = CHOICES.iter().find(|(name, _)| *name == choice).map_or(Choice::Files, |(_, choice)| *choice);
    with_viewer(|viewer| viewer.inbox().deliver(choice, paths.into_iter().map(PathBuf::from).collect()));
}

/// The folder in which a file of this name is missing, if one is.
#[wasm_bindgen]
pub fn folder_that_lacks(name: &str) -> Option<String> {
    with_viewer(|viewer| Some(viewer.folder_that_lacks(name)?.to_string_lossy().into_owned()))
}

#[wasm_bindgen]
pub fn would_lose_work() -> bool {
    with_viewer(|viewer| viewer.would_lose_work())
}

/// Shows a message of the page's.
#[wasm_bindgen]
pub fn warn(message: &str) {
    with_viewer(|viewer| viewer.warn(message));
}

struct App {
    page: Page,
    adapter: String,
    is_lost: std::sync::mpsc::Receiver<()>,
    noted: Option<(usize, String)>,
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        if self.is_lost.try_recv().is_ok() {
            self.page.fail("The graphics device was lost. Reload the page, and any unsaved work is offered back.");
        }
        with_viewer(|viewer| {
            viewer.show(ui, Duration::from_secs_f64(ui.input(|input| input.time)));
            if viewer.is_moving() {
                ui.ctx().request_repaint();
            }
            let state = (viewer.frame(), viewer.status());
            if self.noted.as_ref() != Some(&state) {
                self.page.note(state.0, &state.1, &self.adapter);
                self.noted = Some(state);
            }
        });
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        CLEAR_COLOR.to_normalized_gamma_f32()
    }
}

struct Browser(Page);

fn storage() -> Option<Storage> {
    web_sys::window()?.local_storage().ok()?
}

impl Host for Browser {
    fn opened(&self, _: &[String]) {}

    fn report(&self, _: &Error) {}

    fn describe(&self, error: &Error) -> String {
        // A remedy names an option, and the page has none.
        match error.path().filter(|_| error.remedy().is_some()) {
            Some(path) => Error::file(path, error.message()).to_string(),
            None => error.to_string(),
        }
    }

    fn choose(&self, choice: Choice, near: Option<&Path>, _: Inbox) {
        let name = CHOICES.iter().find(|(_, known)| *known == choice).map_or("files", |(name, _)| name);
        self.0.choose(name, &near.and_then(Path::parent).unwrap_or(Path::new("")).to_string_lossy());
    }

    fn load(&self, key: &str) -> Option<String> {
        storage()?.get_item(&format!("{KEY_PREFIX}{key}")).ok()?
    }

    fn store(&self, key: &str, text: Option<&str>) -> Result<()> {
        let key = format!("{KEY_PREFIX}{key}");
        let storage =
            storage().ok_or_else(|| Error::new(ErrorKind::Unsupported, "this browser lets the page store nothing"))?;
        let outcome = text.map_or_else(|| storage.remove_item(&key), |text| storage.set_item(&key, text));
        outcome.map_err(|cause| Error::new(ErrorKind::Other, web::describe(&cause)))
    }

    fn keys(&self) -> Vec<String> {
        let Some(storage) = storage() else { return Vec::new() };
        let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
        keys.filter_map(|key| Some(key.strip_prefix(KEY_PREFIX)?.to_owned())).collect()
    }

    fn is_page(&self) -> bool {
        true
    }

    fn toggle_full_screen(&self) {
        self.0.toggle_full_screen();
    }

    fn download(&self, name: &str, bytes: &[u8]) {
        self.0.download(name, bytes);
    }

    fn keep(&self, files: &[PathBuf], have_changed: bool) {
        for path in files {
            let mut bytes = Vec::new();
            if (KEPT.with_borrow_mut(|kept| kept.insert(path.clone())) || have_changed)
                && let Ok(Some(mut file)) = kineograph::formats::fs::open(path)
                && file.read_to_end(&mut bytes).is_ok()
            {
                self.0.keep(&path.to_string_lossy(), &bytes);
            }
        }
    }
}

/// The page calls `start`.
fn main() {}
