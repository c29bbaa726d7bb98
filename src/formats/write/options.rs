//! The options of an export, and the files that it may not touch.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::transaction::Existing;
use crate::error::{Cause, Error, Result};
use crate::formats::progress::Progress;
use crate::sheet::Sheet;

/// Options for writing a [`Sheet`] to files. Exporting needs no GPU.
///
/// ```
/// let folder = tempfile::tempdir().unwrap();
/// let fox = kineograph::open("assets/fox")?;
/// kineograph::Export::default().write(&fox, folder.path().join("fox.json"))?;
/// assert_eq!(kineograph::open(folder.path().join("fox.json"))?.frames().len(), 22);
/// # Ok::<(), kineograph::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(alias = "ExportOptions", alias = "save")]
pub struct Export {
    /// The clip to write; `all` by default. A packed sheet of `all` keeps the other clips too.
    pub clip: String,
    /// The whole number to enlarge by, with nearest-neighbour sampling; 1 by default.
    pub scale: u32,
    /// Whether existing files are overwritten, and an earlier export's surplus frames removed. Files that the sheet
    /// was read from are never touched.
    #[doc(alias = "overwrite", alias = "force")]
    pub replace: bool,
    /// Whether any warning of the export is an error, in which case nothing is written.
    pub strict: bool,
    /// Receives a report for each frame that is written.
    pub progress: Progress,
}

impl Default for Export {
    fn default() -> Self {
        Self { clip: "all".to_owned(), scale: 1, replace: false, strict: false, progress: Progress::default() }
    }
}

impl Export {
    pub(super) fn existing(&self) -> Existing {
        if self.replace { Existing::Replace } else { Existing::Refuse }
    }
}

/// Refuses paths that lead to a file that the sheet was read from, by any name or link.
pub(super) fn check_not_input<I>(sheet: &Sheet<I>, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    let outputs: HashMap<PathBuf, _> =
        paths.into_iter().filter_map(|path| Some((path.as_ref().canonicalize().ok()?, path))).collect();
    let mut inputs = sheet.files.iter().filter(|_| !outputs.is_empty());
    match inputs.find_map(|input| outputs.get(&input.canonicalize().ok()?)) {
        Some(path) => {
            let cause = Cause::invalid_input("it is an input, which is never changed; choose another name");
            Err(Error::in_file(path, cause))
        }
        None => Ok(()),
    }
}
