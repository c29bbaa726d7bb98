//! The one error type of all the kineograph crates.
//!
//! Show an [`Error`] to the user as it is, and match on its [`kind`](Error::kind) to handle it.
//!
//! A problem that is not a failure, such as a missing sound device, is logged as a warning through the
//! [`log`] crate, with the target `kineograph`. These messages are called *notices*. Install a logger to see them.

mod cause;
mod kind;
mod notice;
mod text;
mod warning;

use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

#[doc(hidden)]
pub use self::cause::Cause;
pub use self::kind::{ErrorKind, Remedy};
#[doc(hidden)]
pub use self::notice::notice;
#[doc(hidden)]
pub use self::text::is_terminal_control;
#[doc(hidden)]
pub use self::text::one_line;
pub use self::warning::Warning;
#[doc(hidden)]
pub use crate::{notice_once, require, require_within_limit};

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Anything that has gone wrong. Its message is one line that names the file or the value at fault.
///
/// `Debug` prints the same line, because an error returned from `main` is printed with `Debug`.
pub struct Error(Box<Details>);

struct Details {
    cause: Cause,
    path: Option<PathBuf>,
    line: Option<u32>,
}

impl Error {
    /// An error that is about no file.
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self::of(Cause::new(kind, message))
    }

    /// An error of the kind [`InvalidInput`](ErrorKind::InvalidInput).
    pub fn invalid(message: impl Display) -> Self {
        Self::new(ErrorKind::InvalidInput, message)
    }

    /// An error about the file at `path`, of the kind [`Other`](ErrorKind::Other).
    pub fn file(path: impl AsRef<Path>, message: impl Display) -> Self {
        Self::new(ErrorKind::Other, message).with_path(path)
    }

    /// The same error, about the file at `path`.
    #[must_use]
    pub fn with_path(mut self, path: impl AsRef<Path>) -> Self {
        self.0.path = Some(path.as_ref().to_owned());
        self
    }

    /// The same error, at this line of its file, counted from 1.
    #[must_use]
    pub fn with_line(mut self, line: u32) -> Self {
        self.0.line = Some(line);
        self
    }

    /// What sort of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.cause.kind
    }

    /// The file or folder that the error is about, or the name of a material that does not compile.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The line of a material that does not compile, counted from 1.
    pub fn line(&self) -> Option<u32> {
        self.0.line
    }

    /// What is wrong, without the path and the remedy.
    pub fn message(&self) -> &str {
        &self.0.cause.message
    }

    /// The option that would avoid the error, if there is one.
    pub fn remedy(&self) -> Option<Remedy> {
        self.0.cause.remedy
    }

    fn of(cause: Cause) -> Self {
        Self(Box::new(Details { cause, path: None, line: None }))
    }

    /// An error about the file at `path`, which keeps the cause's kind, remedy and source.
    #[doc(hidden)]
    pub fn in_file(path: impl AsRef<Path>, cause: impl Into<Cause>) -> Self {
        Self::of(cause.into()).with_path(path)
    }

    /// Puts `prefix` before the message, to say where in the file the fault is.
    #[doc(hidden)]
    pub fn prefixed(mut self, prefix: impl Display) -> Self {
        self.0.cause = self.0.cause.prefixed(prefix);
        self
    }

    #[doc(hidden)]
    pub fn suffixed(mut self, suffix: impl Display) -> Self {
        self.0.cause = self.0.cause.suffixed(suffix);
        self
    }

    /// A copy, without the source, which cannot be cloned.
    #[doc(hidden)]
    pub fn duplicate(&self) -> Self {
        let Details { cause, path, line } = &*self.0;
        let cause = Cause { remedy: cause.remedy, ..Cause::new(cause.kind, &cause.message) };
        Self(Box::new(Details { cause, path: path.clone(), line: *line }))
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = self.path() {
            let line = self.line().map(|line| format!(":{line}")).unwrap_or_default();
            write!(formatter, "{}{line}: ", one_line(path.display()))?;
        }
        write!(formatter, "{}{}", one_line(self.message()), self.remedy().map_or("", Remedy::hint))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {
    /// The operating system's or the decoder's own error, if there was one.
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.0.cause.source.as_deref()?)
    }
}

/// So that `?` works in a scene. [`Error::with_path`] adds the file's name.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::of(error.into())
    }
}

/// A scene's own error, of the kind [`Other`](ErrorKind::Other).
impl From<Box<dyn std::error::Error + Send + Sync>> for Error {
    fn from(error: Box<dyn std::error::Error + Send + Sync>) -> Self {
        let cause = Cause::new(ErrorKind::Other, &error);
        Self::of(Cause { source: Some(error), ..cause })
    }
}

/// Returns early with an error of the kind `InvalidInput`, unless the condition holds.
#[doc(hidden)]
#[macro_export]
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::invalid(format!($($message)+)));
        }
    };
}

/// Like `require`, with the kind `LimitExceeded`.
#[doc(hidden)]
#[macro_export]
macro_rules! require_within_limit {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::new($crate::error::ErrorKind::LimitExceeded, format!($($message)+)));
        }
    };
}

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
