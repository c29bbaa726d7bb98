//! Keeping input files safe.

use std::path::PathBuf;

use kineograph::{Error, Result};

/// Fails if any of `outputs` is one of `inputs`.
pub fn refuse_overwrite<'a>(inputs: &[PathBuf], outputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    let is_input = |real: PathBuf| inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == real));
    match outputs.into_iter().find(|output| output.canonicalize().is_ok_and(is_input)) {
        Some(output) => Err(Error::file(output, "it is an input, which is never changed; choose another name")),
        None => Ok(()),
    }
}
