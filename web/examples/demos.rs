//! The module that runs a demo.

use js_sys::Function;
use kineograph::{Options, window};
use kineograph_demos::overlay::Overlay;
use kineograph_demos::scenes;
use kineograph_site::{frame_observer, log_to_console};
use wasm_bindgen::prelude::*;

const SEED: u64 = 1;

#[wasm_bindgen]
pub fn start(name: String, shows_status: bool, on_frame: Function) -> Result<(), JsError> {
    log_to_console();
    Ok(window::run(Options::default().with_title(&name), move |cx| {
        // The page lists the keys itself, as buttons.
        Ok(Overlay::new(scenes::create(&name, cx, SEED)?, shows_status, frame_observer(on_frame)).without_help())
    })?)
}

/// The page calls `start`.
fn main() {}
