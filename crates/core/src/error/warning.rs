//! A problem with a file that did not stop the work.

use std::borrow::Borrow;
use std::fmt::{self, Display};
use std::ops::Deref;
use std::path::{Path, PathBuf};

use super::text::one_line;

/// A problem that did not stop a file from being read or written, to show to the user.
///
/// It is displayed as one line, `path: message`, and dereferences to that line.
#[derive(Clone, PartialEq, Eq)]
pub struct Warning {
    path: PathBuf,
    line: String,
    /// Where the message starts in the line.
    message_start: usize,
}

impl Warning {
    /// A warning about the file at `path`. Line breaks and control codes are escaped or removed.
    pub fn new(path: impl AsRef<Path>, message: impl Display) -> Self {
        let path = path.as_ref().to_owned();
        let mut line = one_line(path.display()) + ": ";
        let message_start = line.len();
        line += &one_line(message);
        Self { path, line, message_start }
    }

    /// The file that the warning is about. If one warning covers several files, this is the first of them.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What is wrong, without the path.
    pub fn message(&self) -> &str {
        &self.line[self.message_start..]
    }
}

impl Deref for Warning {
    type Target = str;

    fn deref(&self) -> &str {
        &self.line
    }
}

/// So that a list of warnings can be joined.
impl Borrow<str> for Warning {
    fn borrow(&self) -> &str {
        &self.line
    }
}

impl PartialEq<&str> for Warning {
    fn eq(&self, line: &&str) -> bool {
        self.line == *line
    }
}

impl Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.line)
    }
}

impl fmt::Debug for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.line, formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_warning_is_one_line_that_keeps_its_parts() {
        let warning = Warning::new("a\u{1b}.png", "first\nsecond");
        assert_eq!(warning.to_string(), "a\\u{1b}.png: first second");
        assert_eq!(warning.path(), Path::new("a\u{1b}.png"));
        assert_eq!(warning.message(), "first second");
    }
}
