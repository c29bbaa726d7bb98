//! What the modules in `examples/` share, to start the demos and the viewer in a page.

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

/// Sends the library's notices to the browser's console.
pub fn log_to_console() {
    if log::set_logger(&Console).is_ok() {
        log::set_max_level(log::LevelFilter::Warn);
    }
}

struct Console;

impl log::Log for Console {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        metadata.target() == "kineograph"
    }

    fn log(&self, record: &log::Record<'_>) {
        if self.enabled(record.metadata()) {
            web_sys::console::warn_1(&format!("note: {}", record.args()).into());
        }
    }

    fn flush(&self) {}
}
