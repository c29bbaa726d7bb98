//! Errors and panics, shown on the page. A player never opens the console.

use std::fmt::Display;

use wasm_bindgen::{JsCast, JsValue};
use web_sys::HtmlElement;

const STYLE: &str = "position: fixed; z-index: 2147483647; top: 50%; left: 50%; transform: translate(-50%, -50%); \
    box-sizing: border-box; width: min(36rem, 90%); margin: 0; padding: 1rem 1.25rem; border-radius: 0.5rem; \
    border: 1px solid #ff8a80; background: #2b1518; color: #ffe3e0; font: 1rem/1.5 system-ui, sans-serif; \
    white-space: pre-wrap; overflow-wrap: anywhere";

pub(in crate::window) fn show_error(error: impl Display) {
    let text = error.to_string();
    web_sys::console::error_1(&text.as_str().into());
    // If the element cannot be added, the message is still in the console.
    let _ = append_message(&text);
}

pub(in crate::window) fn show_panics() {
    let previous = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        show_error(format_args!("The program {panic}"));
        previous(panic);
    }));
}

/// Only the first message is shown, since any later one follows from it.
fn append_message(text: &str) -> Result<(), JsValue> {
    let document = web_sys::window().and_then(|window| window.document()).ok_or(JsValue::NULL)?;
    if document.get_element_by_id("kineograph-error").is_none() {
        let message: HtmlElement = document.create_element("p")?.unchecked_into();
        message.set_id("kineograph-error");
        message.set_attribute("role", "alert")?;
        message.style().set_css_text(STYLE);
        message.set_text_content(Some(text));
        document.body().ok_or(JsValue::NULL)?.append_child(&message)?;
        // A canvas in full screen would cover the message.
        if document.fullscreen_element().is_some() {
            document.exit_fullscreen();
        }
    }
    Ok(())
}
