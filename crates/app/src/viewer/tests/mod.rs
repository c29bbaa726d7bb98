//! The viewer's controls, with no window.

mod browsing;
mod maps;
mod panels;
mod playing;
mod quitting;
mod support;
