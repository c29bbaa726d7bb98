//! The log that `--trace` writes.

use std::fs::File;
use std::io::{LineWriter, Write};
use std::path::{Path, PathBuf};

use kineograph::{Context, Error, Result};

/// Written a row at a time, so that it can be watched, and is whole if the program is killed.
pub struct Trace {
    path: PathBuf,
    file: LineWriter<File>,
    begun: bool,
}

impl Trace {
    /// What the file holds is kept until the first row, in case the run fails before that.
    pub fn create(path: &Path) -> Result<Self> {
        let file = File::options().append(true).create(true).open(path).map_err(|cause| cannot_write(path, cause))?;
        Ok(Self { path: path.to_owned(), file: LineWriter::new(file), begun: false })
    }

    /// The rate is 0 until the counter has its first reading.
    pub fn row(&mut self, cx: &Context, frame: usize) -> Result<()> {
        if !std::mem::replace(&mut self.begun, true) {
            if self.path.is_file() {
                self.file = LineWriter::new(File::create(&self.path).map_err(|cause| cannot_write(&self.path, cause))?);
            }
            self.write(format_args!("time_ms,frame,fps"))?;
        }
        // Whole nanoseconds, so that the frame can be worked out again from the row.
        let (ms, rest) = (cx.time.as_millis(), cx.time.subsec_nanos() % 1_000_000);
        self.write(format_args!("{ms}.{rest:06},{frame},{:.2}", cx.status().fps.unwrap_or(0.0)))
    }

    fn write(&mut self, row: std::fmt::Arguments<'_>) -> Result<()> {
        writeln!(self.file, "{row}").map_err(|cause| cannot_write(&self.path, cause))
    }
}

fn cannot_write(path: &Path, cause: std::io::Error) -> Error {
    Error::file(path, format!("cannot write the trace: {cause}"))
}
