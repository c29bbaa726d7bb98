//! The library's one error type.
//!
//! Show an [`Error`] to the user as it is, and match on its [`kind`](Error::kind) to handle it:
//!
//! ```
//! use kineograph::error::ErrorKind;
//!
//! let error = kineograph::open("no-such-file.png").unwrap_err();
//! assert_eq!(error.kind(), ErrorKind::NotFound);
//! ```
//!
//! What is worth knowing but is no failure, such as a missing sound device, is logged as a warning through the
//! [`log`] crate. While logging is off, as it is until a logger is installed, it goes to standard error.

mod cause;
mod kind;
mod notice;
mod text;

use std::fmt::Display;
use std::path::{Path, PathBuf};

pub(crate) use cause::Cause;
pub use kind::{ErrorKind, Remedy};
pub(crate) use notice::{notice, notice_once};
pub(crate) use text::{is_terminal_control, one_line};

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Everything that can go wrong. Each message is one line that names the file or value at fault.
///
/// `Debug` prints the same line, since that is what `main` shows of an error that it returns.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder could not be read, understood or written.
    #[error("{}: {}{}", one_line(path.display()), one_line(cause), remedy.map_or("", Remedy::hint))]
    #[non_exhaustive]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it, in words.
        cause: String,
        /// What is wrong with it, for a program to match on.
        kind: ErrorKind,
        /// The option that would get past the error, if there is one. The message names it.
        remedy: Option<Remedy>,
        /// The operating system's or the decoder's own error, if there was one.
        source: Option<Box<dyn std::error::Error + Send + Sync>>,
    },
    /// An argument makes no sense, or is out of range.
    #[error("{}", one_line(.0))]
    Invalid(String),
    /// A material's WGSL does not compile.
    #[error("{}:{line}: {}", one_line(name), one_line(message))]
    #[non_exhaustive]
    Shader {
        /// The name that the material was given.
        name: String,
        /// The line of its source, counted from 1.
        line: u32,
        /// The compiler's message.
        message: String,
    },
    /// There is no usable adapter, or the device failed.
    #[error("{}", one_line(.0))]
    Gpu(String),
    /// There is no display to open a window on.
    #[error("cannot open a window: {}", one_line(.0))]
    NoDisplay(String),
    /// A [`Progress`](crate::Progress) asked for the work to stop.
    #[error("interrupted")]
    Interrupted,
    /// A scene's own error.
    #[error(transparent)]
    Other(#[from] Box<dyn std::error::Error + Send + Sync>),
}

impl std::fmt::Debug for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Display::fmt(self, formatter)
    }
}

/// So that `?` works in a scene. [`Error::file`] makes a better message, with the file's name.
impl From<std::io::Error> for Error {
    fn from(cause: std::io::Error) -> Self {
        Self::Other(cause.into())
    }
}

impl Error {
    /// An error about the file at `path`, of the kind [`ErrorKind::Other`].
    pub fn file(path: impl AsRef<Path>, cause: impl Display) -> Self {
        Self::in_file(path, Cause::new(ErrorKind::Other, cause))
    }

    /// An error about the file at `path`, which keeps the cause's kind, remedy and source.
    pub(crate) fn in_file(path: impl AsRef<Path>, cause: impl Into<Cause>) -> Self {
        let Cause { kind, message, remedy, source } = cause.into();
        Self::File { path: path.as_ref().to_owned(), cause: message, kind, remedy, source }
    }

    /// Puts `prefix` before the cause of an error about a file, to say where in the file the fault is.
    pub(crate) fn prefixed(mut self, prefix: impl Display) -> Self {
        if let Self::File { cause, .. } = &mut self {
            cause.insert_str(0, &prefix.to_string());
        }
        self
    }

    /// Puts `suffix` after the cause of an error about a file.
    pub(crate) fn suffixed(mut self, suffix: impl Display) -> Self {
        if let Self::File { cause, .. } = &mut self {
            cause.push_str(&suffix.to_string());
        }
        self
    }

    /// A copy, without the source, which cannot be cloned.
    pub(crate) fn duplicate(&self) -> Self {
        match self {
            Self::File { path, cause, kind, remedy, .. } => {
                Self::File { path: path.clone(), cause: cause.clone(), kind: *kind, remedy: *remedy, source: None }
            }
            other => Self::Other(other.to_string().into()),
        }
    }

    /// What sort of failure this is.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::File { kind, .. } => *kind,
            Self::Invalid(_) => ErrorKind::InvalidInput,
            Self::Shader { .. } => ErrorKind::Shader,
            Self::Gpu(_) => ErrorKind::Gpu,
            Self::NoDisplay(_) => ErrorKind::NoDisplay,
            Self::Interrupted => ErrorKind::Interrupted,
            Self::Other(other) => other.downcast_ref().map_or(ErrorKind::Other, ErrorKind::of_io),
        }
    }
}

/// Returns early with an [`Error::Invalid`] unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::Error::Invalid(format!($($message)+)));
        }
    };
}
pub(crate) use require;

/// Ends the message of an [`Error::Invalid`] about a limit. That variant has no room for a kind, and a file's reader
/// has to tell a limit from a corrupt value.
pub(crate) const PAST_LIMIT: &str = " (limit exceeded)";

/// Like `require`, for a limit.
macro_rules! require_within_limit {
    ($condition:expr, $($message:tt)+) => {
        $crate::error::require!($condition, "{}{}", format_args!($($message)+), $crate::error::PAST_LIMIT);
    };
}
pub(crate) use require_within_limit;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_is_one_line_without_control_codes() {
        let error = Error::file("a\u{1b}[2J.png", "first\n\n  second\n");
        assert_eq!(error.to_string(), "a\\u{1b}[2J.png: first second");
        assert_eq!(format!("{error:?}"), error.to_string());
    }
}
