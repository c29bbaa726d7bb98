//! The module that runs a demo.

use js_sys::Function;
use kineograph::{Options, Tuning, window};
use kineograph_site::overlay::Overlay;
use kineograph_site::{demos, frame_observer};
use wasm_bindgen::prelude::*;

const SEED: u64 = 1;

/// `tuning` is what `KINEOGRAPH_TUNING` is on a desktop.
#[wasm_bindgen]
pub fn start(name: String, shows_status: bool, tuning: Option<String>, on_frame: Function) -> Result<(), JsError> {
    Ok(window::run(Options::default().with_title(&name), move |cx| {
        match tuning.as_deref() {
            Some("card") => cx.renderer.set_tuning(Tuning::GraphicsCard),
            Some("software") => cx.renderer.set_tuning(Tuning::Software),
            _ => {}
        }
        // The page lists the keys itself, as buttons.
        Ok(Overlay::new(demos::create(&name, cx, SEED)?, shows_status, frame_observer(on_frame)).without_help())
    })?)
}

/// The page calls `start`.
fn main() {}
