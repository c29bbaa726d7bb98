//! Just enough of a command-line parser for the lessons.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::Result;

/// The arguments that have not been taken yet.
pub struct Args(Vec<String>);

impl Args {
    pub fn from_env() -> Self {
        Self(std::env::args().skip(1).collect())
    }

    /// Takes `name`, and says whether it was there.
    pub fn flag(&mut self, name: &str) -> bool {
        self.0.extract_if(.., |argument| argument == name).count() > 0
    }

    /// Takes `name` and the value that follows it.
    pub fn value<T: FromStr<Err: Display>>(&mut self, name: &str) -> Result<Option<T>> {
        let Some(index) = self.0.iter().position(|argument| argument == name) else { return Ok(None) };
        let text = self.0.get(index + 1).ok_or(format!("{name} needs a value"))?;
        let value = text.parse().map_err(|cause| format!("{name} {text}: {cause}"))?;
        self.0.drain(index..index + 2);
        Ok(Some(value))
    }

    /// Takes `name` and the path that follows it. Without them, it gives the path of one of the crate's own files.
    pub fn path(&mut self, name: &str, default: &str) -> Result<PathBuf> {
        let own = Some(Path::new(env!("CARGO_MANIFEST_DIR")).join(default)).filter(|path| path.exists());
        Ok(self.value(name)?.or(own).ok_or(format!("there is no {default} here, so name your own with {name} PATH"))?)
    }

    /// Refuses whatever is left.
    pub fn finish(self) -> Result<()> {
        self.0.first().map_or(Ok(()), |unknown| Err(format!("this lesson does not take {unknown}").into()))
    }
}
