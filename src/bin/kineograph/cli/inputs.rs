//! Keeping input files safe.

use std::path::PathBuf;

use kineograph::{Error, Result};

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
