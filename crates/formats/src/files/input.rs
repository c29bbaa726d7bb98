//! An input file, on disk or in memory.

use std::borrow::Cow;
use std::io::{self, BufRead, Read, Seek};
use std::path::PathBuf;
use std::sync::Arc;

use crate::error::{Cause, Error, Result};
use crate::fs;

pub(crate) const TRUNCATED: &str = "the file is cut short";

/// How much of a file is examined to tell its format: enough for every magic number, and for the first region of a
/// libGDX atlas.
pub(crate) const HEAD_BYTES: u64 = 4096;

pub(crate) trait Reader: BufRead + Seek {}
impl<T: BufRead + Seek> Reader for T {}

#[derive(Clone)]
pub(crate) struct InputFile {
    pub path: PathBuf,
    memory: Option<Arc<[u8]>>,
}

impl InputFile {
    pub fn on_disk(path: PathBuf) -> Self {
        Self { path, memory: None }
    }

    pub fn in_memory(name: &str, bytes: &[u8]) -> Self {
        Self { path: name.into(), memory: Some(bytes.into()) }
    }

    /// Its file name, without the folder.
    pub fn name(&self) -> Cow<'_, str> {
        self.path.file_name().unwrap_or_default().to_string_lossy()
    }

    pub fn reader(&self) -> Result<Box<dyn Reader>> {
        if let Some(bytes) = &self.memory {
            return Ok(Box::new(io::Cursor::new(Arc::clone(bytes))));
        }
        let file = fs::open(&self.path).map_err(|cause| self.error(cause))?;
        let file: fs::File = file.ok_or_else(|| self.error(Cause::invalid_input("it is not an ordinary file")))?;
        Ok(Box::new(io::BufReader::new(file)))
    }

    /// Its first `length` bytes, or all of them if it is shorter.
    pub fn head(&self, length: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(length.min(4096) as usize);
        self.reader()?.take(length).read_to_end(&mut bytes).map_err(|cause| self.error(cause))?;
        Ok(bytes)
    }

    /// Like [`head`](Self::head), but an empty file is an error.
    pub fn head_of_nonempty(&self, length: u64) -> Result<Vec<u8>> {
        let head = self.head(length)?;
        if head.is_empty() {
            return Err(self.error(Cause::corrupt("the file is empty")));
        }
        Ok(head)
    }

    pub fn length(&self) -> Result<u64> {
        self.reader()?.seek(io::SeekFrom::End(0)).map_err(|cause| self.error(cause))
    }

    /// Its last `length` bytes, or all of them if it is shorter.
    pub fn tail(&self, length: u64) -> Result<Vec<u8>> {
        let mut reader = self.reader()?;
        let mut bytes = Vec::new();
        let io_error = |cause: io::Error| self.error(cause);
        let end = reader.seek(io::SeekFrom::End(0)).map_err(io_error)?;
        reader.seek(io::SeekFrom::Start(end.saturating_sub(length))).map_err(io_error)?;
        reader.take(length).read_to_end(&mut bytes).map_err(io_error)?;
        Ok(bytes)
    }

    /// The same file, which is read into memory now if it has at most `limit` bytes.
    pub fn in_memory_if_within(&self, limit: u64) -> Result<Self> {
        if self.memory.is_some() || self.length()? > limit {
            return Ok(self.clone());
        }
        Ok(Self { path: self.path.clone(), memory: Some(self.head(limit)?.into()) })
    }

    /// All its bytes. It is an error if there are more than `limit`.
    pub fn bytes(&self, limit: u64) -> Result<Cow<'_, [u8]>> {
        let length = self.length()?;
        if length > limit {
            let length = length.div_ceil(1 << 20);
            let limit = limit >> 20;
            return Err(
                self.error(Cause::past_limit(format!("the file is {length} MiB, over the limit of {limit} MiB")))
            );
        }
        Ok(match &self.memory {
            Some(bytes) => Cow::Borrowed(bytes),
            None => {
                // A buffer that grew while it was filled could end up twice as large.
                let mut bytes = Vec::new();
                bytes.try_reserve_exact(length as usize).map_err(|cause| self.error(io::Error::from(cause)))?;
                self.reader()?.take(length).read_to_end(&mut bytes).map_err(|cause| self.error(cause))?;
                bytes.into()
            }
        })
    }

    pub fn error(&self, cause: impl Into<Cause>) -> Error {
        Error::in_file(&self.path, cause)
    }
}
