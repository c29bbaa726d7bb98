//! What is wrong with a file, before the file's name is added.

use std::fmt::{self, Display};
use std::io;

use super::kind::{ErrorKind, Remedy};

/// The error of code that sees only bytes or numbers. `Error::in_file` adds the path.
#[derive(Debug)]
#[doc(hidden)]
pub struct Cause {
    pub(super) kind: ErrorKind,
    pub(super) message: String,
    pub(super) remedy: Option<Remedy>,
    pub(super) source: Option<Box<dyn std::error::Error + Send + Sync>>,
}

impl Cause {
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, message: message.to_string(), remedy: None, source: None }
    }

    pub fn corrupt(message: impl Display) -> Self {
        Self::new(ErrorKind::Corrupt, message)
    }

    pub fn unsupported(message: impl Display) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    pub fn past_limit(message: impl Display) -> Self {
        Self::new(ErrorKind::LimitExceeded, message)
    }

    pub fn not_found(message: impl Display) -> Self {
        Self::new(ErrorKind::NotFound, message)
    }

    pub fn invalid_input(message: impl Display) -> Self {
        Self::new(ErrorKind::InvalidInput, message)
    }

    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub fn with_remedy(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }

    pub fn with_source(self, source: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self { source: Some(Box::new(source)), ..self }
    }

    /// Puts `prefix` before the message, to say where in the file the fault is.
    pub fn prefixed(self, prefix: impl Display) -> Self {
        Self { message: format!("{prefix}{}", self.message), ..self }
    }

    pub fn suffixed(self, suffix: impl Display) -> Self {
        Self { message: format!("{}{suffix}", self.message), ..self }
    }

    /// Turns `Corrupt` into `InvalidInput`, for a value that came from the caller and not from a file.
    pub fn for_argument(self) -> Self {
        Self { kind: if self.kind == ErrorKind::Corrupt { ErrorKind::InvalidInput } else { self.kind }, ..self }
    }
}

impl Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

/// The operating system's message, without its error number.
impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        let message = error.to_string();
        Self::new(ErrorKind::of_io(&error), message.split(" (os error").next().unwrap_or_default()).with_source(error)
    }
}
