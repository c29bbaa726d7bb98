//! The program's own demos, viewer and overlay, for the modules in `bin/` to start in a page.

#[path = "../../src/bin/kineograph/demos/mod.rs"]
pub mod demos;
#[path = "../../src/bin/kineograph/overlay.rs"]
pub mod overlay;
#[path = "../../src/bin/kineograph/task.rs"]
mod task;
#[path = "../../src/bin/kineograph/viewer/mod.rs"]
pub mod viewer;

use js_sys::Function;
use kineograph::{Context, Result};
use wasm_bindgen::JsValue;

/// An overlay's observer that calls `on_frame(frame, adapter)` whenever another frame of the animation is shown.
pub fn frame_observer(on_frame: Function) -> impl FnMut(&Context, usize) -> Result<()> {
    let mut last = None;
    move |cx, frame| {
        if last.replace(frame) != Some(frame) {
            call(&on_frame, frame.into(), cx.status().adapter.as_str().into());
        }
        Ok(())
    }
}

/// Calls back into the page. An exception there is the page's bug, so it is thrown on.
pub fn call(callback: &Function, first: JsValue, second: JsValue) -> JsValue {
    callback.call2(&JsValue::NULL, &first, &second).unwrap_or_else(|exception| wasm_bindgen::throw_val(exception))
}
