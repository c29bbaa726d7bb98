//! The log that `--trace` writes.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use kineograph::{Context, Error, Result};

/// Written a row at a time, so that it can be watched, and is whole if the program is killed.
pub struct Trace {
    path: PathBuf,
    file: File,
    /// The bytes of the whole rows so far.
    length: u64,
}

impl Trace {
    /// Nothing changes on the disk until the first row, in case the run fails before that.
    pub fn create(path: &Path) -> Result<Self> {
        let is_new = path.symlink_metadata().is_err();
        let file = File::options().append(true).create(true).open(path).map_err(|cause| cannot_write(path, cause))?;
        if is_new {
            fs::remove_file(path).map_err(|cause| cannot_write(path, cause))?;
        }
        Ok(Self { path: path.to_owned(), file, length: 0 })
    }

    /// The rate is 0 until the counter has its first reading.
    pub fn row(&mut self, cx: &Context, frame: usize) -> Result<()> {
        // Whole nanoseconds, so that the frame can be worked out again from the row.
        let (ms, rest) = (cx.time.as_millis(), cx.time.subsec_nanos() % 1_000_000);
        let header = if self.length == 0 { "time_ms,frame,fps\n" } else { "" };
        let row = format!("{header}{ms}.{rest:06},{frame},{:.2}\n", cx.status().fps.unwrap_or(0.0));
        self.write(&row).map_err(|cause| cannot_write(&self.path, cause))
    }

    fn write(&mut self, row: &str) -> io::Result<()> {
        // A pipe or a device stays open, since its reader would take a close for the end.
        if self.length == 0 && self.file.metadata()?.is_file() {
            self.file = File::create(&self.path)?;
        }
        if let Err(cause) = self.file.write_all(row.as_bytes()) {
            // Part of a row would read as a wrong one. If it cannot be taken back, the cause still matters more.
            let is_bare = self.length == 0 && self.path.symlink_metadata().is_ok_and(|found| found.is_file());
            let _ = if is_bare { fs::remove_file(&self.path) } else { self.file.set_len(self.length) };
            return Err(cause);
        }
        self.length += row.len() as u64;
        Ok(())
    }
}

fn cannot_write(path: &Path, cause: io::Error) -> Error {
    Error::file(path, format!("cannot write the trace: {cause}"))
}
