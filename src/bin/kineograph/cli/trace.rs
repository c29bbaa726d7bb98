//! The log that `--trace` writes.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use kineograph::{Context, Error, Result};

/// A CSV file written one row at a time, so that it can be followed live and is complete if the program is killed.
pub struct Trace {
    path: PathBuf,
    /// An ordinary file is not open before its first row. A pipe or a device is, since its reader would see
    /// end-of-file if it were closed and opened again.
    file: Option<File>,
    /// The size in bytes of the complete rows written so far.
    length: u64,
}

impl Trace {
    /// Checks that the file can be written. Nothing changes on disk until the first row, in case the run fails first.
    pub fn create(path: &Path) -> Result<Self> {
        let is_new = path.symlink_metadata().is_err();
        let file = File::options().append(true).create(true).open(path).map_err(|cause| cannot_write(path, cause))?;
        let is_ordinary = file.metadata().is_ok_and(|metadata| metadata.is_file());
        // Close it first: Windows may put off removing an open file, and then remove the trace that took its place.
        let file = (!is_ordinary).then_some(file);
        if is_new && is_ordinary {
            fs::remove_file(path).map_err(|cause| cannot_write(path, cause))?;
        }
        Ok(Self { path: path.to_owned(), file, length: 0 })
    }

    /// The FPS column is 0 until the counter has its first reading.
    pub fn write_row(&mut self, cx: &Context, frame: usize) -> Result<()> {
        // Whole nanoseconds, so that the frame can be worked out again from the row.
        let (ms, rest) = (cx.time.as_millis(), cx.time.subsec_nanos() % 1_000_000);
        let header = if self.length == 0 { "time_ms,frame,fps\n" } else { "" };
        let row = format!("{header}{ms}.{rest:06},{frame},{:.2}\n", cx.status().fps.unwrap_or(0.0));
        self.write(&row).map_err(|cause| cannot_write(&self.path, cause))
    }

    fn write(&mut self, row: &str) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(File::create(&self.path)?),
        };
        if let Err(cause) = file.write_all(row.as_bytes()) {
            // Remove the partial row, which would be misread. If that fails too, the first error is the one to report.
            if self.length == 0 && self.path.symlink_metadata().is_ok_and(|found| found.is_file()) {
                self.file = None;
                let _ = fs::remove_file(&self.path);
            } else {
                let _ = file.set_len(self.length);
            }
            return Err(cause);
        }
        self.length += row.len() as u64;
        Ok(())
    }
}

fn cannot_write(path: &Path, cause: io::Error) -> Error {
    Error::file(path, format!("cannot write the trace: {cause}"))
}
