//! The viewer as an artist uses it, with `egui_kittest`.

mod browsing;
mod comparing;
mod exporting;
mod keyboard;
mod leaving;
mod mouse;
mod opening;
mod playing;
mod support;
mod touch;
