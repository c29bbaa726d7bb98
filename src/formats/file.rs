//! An input file, on disk or in memory.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufRead, Seek};
use std::path::PathBuf;

use crate::error::{Error, Result};

pub(super) trait Reader: BufRead + Seek {}
impl<T: BufRead + Seek> Reader for T {}

pub(super) struct File<'a> {
    pub path: PathBuf,
    memory: Option<&'a [u8]>,
}

impl<'a> File<'a> {
    pub fn on_disk(path: PathBuf) -> Self {
        Self { path, memory: None }
    }

    pub fn in_memory(name: &str, bytes: &'a [u8]) -> Self {
        Self { path: name.into(), memory: Some(bytes) }
    }

    /// The last part of its path.
    pub fn name(&self) -> Cow<'_, str> {
        self.path.file_name().unwrap_or_default().to_string_lossy()
    }

    pub fn reader(&self) -> Result<Box<dyn Reader + 'a>> {
        if let Some(bytes) = self.memory {
            return Ok(Box::new(io::Cursor::new(bytes)));
        }
        // Opening a pipe would wait forever, and a device may never end.
        if !self.path.metadata().map_err(|cause| self.error(explain(&cause)))?.is_file() {
            return Err(self.error("it is not an ordinary file"));
        }
        let file = std::fs::File::open(&self.path).map_err(|cause| self.error(explain(&cause)))?;
        Ok(Box::new(io::BufReader::new(file)))
    }

    pub fn error(&self, cause: impl Display) -> Error {
        Error::file(&self.path, cause)
    }
}

/// An operating system's error without its number.
pub(super) fn explain(error: &io::Error) -> String {
    let message = error.to_string();
    message.split(" (os error").next().unwrap_or_default().to_owned()
}
