//! The viewer's controls, with no window.

mod browsing;
mod panels;
mod playing;
mod support;
