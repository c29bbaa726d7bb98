//! The error of a window that cannot be opened.

use std::fmt::Display;

use crate::error::{Error, ErrorKind};

/// The error for one of winit's, or for any other cause.
#[doc(hidden)]
pub fn no_display(cause: impl Display) -> Error {
    Error::new(ErrorKind::NoDisplay, format!("cannot open a window: {}", super::event_loop::without_location(cause)))
}
