//! Opens input files, and keeps them safe.

use std::path::PathBuf;

use kineograph::sheet::LazySheet;
use kineograph::{Error, Result};

use super::{console, progress};
use crate::viewer::content::Source;

/// Fails if any of `outputs` is one of `inputs`, by any name or link.
pub fn refuse_overwrite<'a>(inputs: &[PathBuf], outputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    let is_input =
        |output: &PathBuf| inputs.iter().any(|input| same_file::is_same_file(input, output).unwrap_or(false));
    // Only an ordinary file is opened, since opening a pipe could block.
    match outputs.into_iter().find(|output| output.is_file() && is_input(output)) {
        Some(output) => Err(Error::file(output, "it is an input, which is never changed; choose another name")),
        None => Ok(()),
    }
}

/// Whether any of `outputs` exists, so that it has to be checked against the inputs before it is written.
pub fn may_overwrite<'a>(outputs: impl IntoIterator<Item = &'a PathBuf>) -> bool {
    outputs.into_iter().any(|output| output.is_file())
}

/// Opens a source, prints its warnings, and checks that the selected animation exists.
pub fn open(source: &Source) -> Result<LazySheet> {
    let sheet =
        progress::with_bar("reading", |progress| source.prepare(source.import.open_lazy(&source.paths)?, progress))?;
    source.report(&sheet, console::warnings)?;
    source.animation(&sheet).map(|_| sheet)
}
