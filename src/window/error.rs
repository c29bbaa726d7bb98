//! The error of a window that cannot be opened.

use std::fmt::Display;

use crate::error::{Error, ErrorKind};

pub(super) fn no_display(cause: impl Display) -> Error {
    Error::new(ErrorKind::NoDisplay, format!("cannot open a window: {cause}"))
}
