//! The log that `--trace` writes.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use kineograph::formats::Destination;
use kineograph::{Error, Result};

use super::flags::SceneFlags;
use super::outputs;

/// A CSV file written one row at a time, so that it can be followed live and is complete if the program is killed.
pub struct Trace {
    destination: Destination,
    /// An ordinary file is opened at the first row. A stream is opened at once and kept open, since its reader would
    /// see end-of-file if it were closed and reopened.
    file: Option<File>,
    is_stream: bool,
    /// The size in bytes of the complete rows written so far.
    length: u64,
}

impl Trace {
    /// The trace that the flags ask for, which may replace none of the `inputs`.
    pub fn of(flags: &SceneFlags, inputs: &[PathBuf]) -> Result<Option<Self>> {
        flags.trace.as_ref().map(|path| Self::create(outputs::destination(path, flags.force, inputs))).transpose()
    }

    /// Checks that the file can be written. Nothing changes on disk until the first row, in case the run fails first.
    fn create(destination: Destination) -> Result<Self> {
        let path = &destination.path;
        let is_stream = is_stream(path);
        let file = if is_stream {
            Some(File::options().append(true).open(path).map_err(|cause| cannot_write(path, cause))?)
        } else {
            destination.check()?;
            None
        };
        Ok(Self { destination, file, is_stream, length: 0 })
    }

    /// The FPS column is 0 until the counter has its first reading.
    pub fn write_row(&mut self, time: Duration, frame: usize, fps: Option<f64>) -> Result<()> {
        // Whole nanoseconds, so that the frame can be worked out again from the row.
        let ms = time.as_millis();
        let rest = time.subsec_nanos() % 1_000_000;
        let header = if self.length == 0 { "time_ms,frame,fps\n" } else { "" };
        let row = format!("{header}{ms}.{rest:06},{frame},{:.2}\n", fps.unwrap_or(0.0));
        match &mut self.file {
            None => self.file = Some(self.destination.create(row.as_bytes())?),
            Some(file) => {
                if let Err(cause) = file.write_all(row.as_bytes()) {
                    // Remove the partial row, which would be misread. If that fails too, the first error is reported.
                    if !self.is_stream {
                        let _ = file.set_len(self.length);
                    }
                    return Err(cannot_write(&self.destination.path, cause));
                }
            }
        }
        self.length += row.len() as u64;
        Ok(())
    }
}

/// Whether the path is a pipe, a terminal or the like, which has no contents to lose. `/dev/stdout` counts too, even
/// when the shell has redirected it to a file.
#[cfg(unix)]
fn is_stream(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;
    let is_device =
        path.metadata().is_ok_and(|metadata| metadata.file_type().is_fifo() || metadata.file_type().is_char_device());
    let is_descriptor =
        ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|prefix| path.starts_with(prefix));
    is_device || is_descriptor
}

/// On Windows, the absolute path of a pipe or of a device such as `CON` or `NUL` begins with `\\.\`.
#[cfg(not(unix))]
fn is_stream(path: &Path) -> bool {
    use std::path::{Component, Prefix};
    let absolute = std::path::absolute(path).unwrap_or_default();
    let Some(Component::Prefix(prefix)) = absolute.components().next() else { return false };
    matches!(prefix.kind(), Prefix::DeviceNS(_))
}

fn cannot_write(path: &Path, cause: io::Error) -> Error {
    Error::file(path, format!("cannot write the trace: {cause}"))
}
