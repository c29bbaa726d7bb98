//! The error of an adapter or a device.

use std::fmt::Display;

use crate::error::{Error, ErrorKind};

pub(crate) fn gpu_error(message: impl Display) -> Error {
    Error::new(ErrorKind::Gpu, message)
}
