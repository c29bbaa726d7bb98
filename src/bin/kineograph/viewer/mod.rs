//! The viewer: a scene that plays whatever the library can open.
//!
//! It parses no flags and prints nothing. Its host gives it a [`content::Source`], [`Settings`] and a [`Reporter`].

pub mod content;
mod document;
mod playback;
mod reporter;
mod scene;
mod settings;
#[cfg(test)]
mod tests;
mod ui;
mod viewport;

pub use reporter::Reporter;
pub use scene::Viewer;
pub use settings::{FilterChoice, Settings, Waiting, ZOOM_RANGE};
pub use ui::style;
