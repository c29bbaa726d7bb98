//! The parts of an error that a program can match on.

use std::io;

/// What sort of failure an [`Error`](crate::Error) is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file does not exist, or one that it refers to does not.
    NotFound,
    /// A file is damaged, cut short, or breaks the rules of its format.
    Corrupt,
    /// A file is of a format or version that is not read, or the output's format cannot hold something.
    Unsupported,
    /// A file or a value is past a limit on size, count or memory. The message states the limit.
    LimitExceeded,
    /// A name could mean several files.
    Ambiguous,
    /// A file is in the way of the output.
    AlreadyExists,
    /// The operating system failed to read or write for another reason, such as a full disk or a missing permission.
    /// The error's [`source`](std::error::Error::source) is the [`io::Error`].
    Io,
    /// An argument or option makes no sense, is out of range, or does not fit the file.
    InvalidInput,
    /// A material's WGSL does not compile.
    Shader,
    /// There is no usable adapter, or the device failed.
    Gpu,
    /// There is no display to open a window on.
    NoDisplay,
    /// A `Progress` asked for the work to stop.
    Interrupted,
    /// Anything else, such as a scene's own error.
    Other,
}

impl ErrorKind {
    /// Whether the failure may be confined to one entry or frame of a file, so that the others can still be read.
    #[doc(hidden)]
    pub fn is_forgivable(self) -> bool {
        matches!(self, Self::Corrupt | Self::Unsupported)
    }

    pub(super) fn of_io(error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::NotFound,
            io::ErrorKind::AlreadyExists => Self::AlreadyExists,
            io::ErrorKind::UnexpectedEof => Self::Corrupt,
            _ => Self::Io,
        }
    }
}

/// The option that would avoid an error. A program can use it to point users to its own flag or setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Remedy {
    /// Raise `Import::max_bytes`.
    MaxBytes,
    /// Raise `Export::max_bytes`.
    MaxExportBytes,
    /// Name the atlas's image in `Import::image`.
    Image,
    /// Add the layer to `Import::hidden_layers`.
    HiddenLayers,
    /// Add the folder that holds the file to `Import::roots`.
    Root,
    /// Set `Export::replace`.
    Replace,
}

impl Remedy {
    /// The end of the error's message.
    #[doc(hidden)]
    pub fn hint(self) -> &'static str {
        match self {
            Self::MaxBytes => "; `Import::max_bytes` raises it",
            Self::MaxExportBytes => "; `Export::max_bytes` raises it",
            Self::Image => "; `Import::image` says which to use",
            Self::HiddenLayers => "; `Import::hidden_layers` leaves it out",
            Self::Root => "; `Import::roots` allows another folder",
            Self::Replace => "; `Export::replace` replaces it",
        }
    }
}
