//! The viewer: a scene that browses, plays and exports whatever the library can open.
//!
//! It parses no flags and prints nothing. Its host gives it a [`content::Source`], [`Settings`] and a [`Host`].
//!
//! `content` says what is opened, and `stage` plays it. `ui` lays out and draws widgets. `panels` and `browser`
//! are built from those widgets, and `scene` ties it all together.

mod browser;
pub mod content;
mod host;
pub mod memory;
mod panels;
mod quitting;
mod scene;
mod settings;
mod stage;
#[cfg(test)]
mod tests;
pub mod text;
mod ui;

pub use host::Host;
pub use scene::Viewer;
pub use settings::{FilterChoice, Settings, Waiting, ZOOM_RANGE};
pub use ui::style;
