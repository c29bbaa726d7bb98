//! The one error type.

use std::fmt::Display;
use std::path::{Path, PathBuf};

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Everything that can go wrong. Each message is one line that names the file or value at fault.
///
/// `Debug` prints the same line, since that is what `main` shows of an error that it returns.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder could not be read, understood or written.
    #[error("{}: {}", one_line(path.display()), one_line(cause))]
    #[non_exhaustive]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// An argument makes no sense, or is past a limit.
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
        /// The compiler's complaint.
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
    /// An error that blames the file at `path`.
    pub fn file(path: impl AsRef<Path>, cause: impl Display) -> Self {
        Self::File { path: path.as_ref().to_owned(), cause: cause.to_string() }
    }
}

/// Returns early with an [`Error::Invalid`] unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::Invalid(format!($($message)+)));
        }
    };
}
pub(crate) use require;

/// Control codes, and the marks that break lines or change the direction of text.
pub(crate) fn steers_terminal(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Joins lines and escapes control codes, since names come from files and end up on terminals.
pub(crate) fn one_line(text: impl Display) -> String {
    let mut line = String::new();
    for part in text.to_string().lines() {
        if !line.is_empty() && !part.trim().is_empty() {
            line.push(' ');
        }
        for letter in part.trim().chars() {
            if steers_terminal(letter) {
                line.extend(letter.escape_default());
            } else {
                line.push(letter);
            }
        }
    }
    line
}

/// Tells the user of something that is no failure.
#[cfg(any(feature = "window", feature = "audio"))]
pub(crate) fn notice(message: impl Display) {
    use std::io::Write;
    // With standard error closed there is nobody to tell.
    let _ = writeln!(std::io::stderr(), "note: {}", one_line(message));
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
