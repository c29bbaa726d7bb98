//! The log that `--trace` writes.

use std::fs::File;
use std::io::{LineWriter, Write};
use std::path::{Path, PathBuf};

use kineograph::{Context, Error, Result};

/// Written a row at a time, so that it can be watched, and is whole if the program is killed.
pub struct Trace {
    path: PathBuf,
    file: LineWriter<File>,
}

impl Trace {
    pub fn create(path: &Path) -> Result<Self> {
        let file = File::create(path).map_err(|cause| cannot_write(path, cause))?;
        let mut trace = Self { path: path.to_owned(), file: LineWriter::new(file) };
        trace.write(format_args!("time_ms,frame,fps"))?;
        Ok(trace)
    }

    /// The rate is 0 until the counter has its first reading.
    pub fn row(&mut self, cx: &Context, frame: usize) -> Result<()> {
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
