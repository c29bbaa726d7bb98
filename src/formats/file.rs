//! An input file, on disk or in memory.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufRead, Read, Seek};
use std::path::PathBuf;

use crate::error::{Error, Result};

pub(super) const CUT_SHORT: &str = "the file is cut short";

pub(super) trait Reader: BufRead + Seek {}
impl<T: BufRead + Seek> Reader for T {}

#[derive(Clone)]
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

    /// Its first bytes, or all of them if it has fewer.
    pub fn start(&self, length: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(length.min(4096) as usize);
        self.reader()?.take(length).read_to_end(&mut bytes).map_err(|cause| self.error(explain(&cause)))?;
        Ok(bytes)
    }

    /// All of it, unless it is longer than `limit`.
    pub fn bytes(&self, limit: u64) -> Result<Cow<'a, [u8]>> {
        let length = self.reader()?.seek(io::SeekFrom::End(0)).map_err(|cause| self.error(explain(&cause)))?;
        if length > limit {
            let (length, limit) = (length.div_ceil(1 << 20), limit >> 20);
            return Err(self.error(format!("the file is {length} MiB, over the limit of {limit} MiB")));
        }
        Ok(match self.memory {
            Some(bytes) => bytes.into(),
            None => self.start(length)?.into(),
        })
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
