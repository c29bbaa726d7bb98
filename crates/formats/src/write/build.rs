//! Several exports that are written together.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::options::Export;
use super::output::Report;
use super::output::neighbours::Entry;
use super::transaction::Transaction;
use crate::error::{Result, Warning};
use crate::sheet::{FrameImage, Sheet};

/// Exports that all appear, or of which none does. It also reports what they wrote. Dropping it discards them.
///
/// ```
/// # use kineograph_formats::{Build, Export, open};
/// # std::env::set_current_dir("../..").unwrap();
/// let folder = tempfile::tempdir().unwrap();
/// let bee = open("assets/critters/bee.png")?;
/// let mut build = Build::default();
/// for name in ["bee.json", "bee.gif"] {
///     build.add(&Export::default(), &bee, folder.path().join(name))?;
/// }
/// assert_eq!(build.commit()?.files.len(), 3);
/// # Ok::<(), kineograph_core::Error>(())
/// ```
#[derive(Default)]
pub struct Build {
    /// Files that may be replaced without [`Export::replace`], such as those of the last build's report.
    pub replaceable: HashSet<PathBuf>,
    transactions: Vec<Transaction>,
    claimed: HashSet<Entry>,
    report: Report,
}

impl Build {
    /// Encodes an export as [`Export::write`] does, and keeps its files hidden until the commit.
    ///
    /// # Errors
    /// As for `Export::write`, or if an earlier export has one of its files. The build then lacks only this export.
    pub fn add<I: FrameImage>(&mut self, export: &Export, sheet: &Sheet<I>, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let mut output = export.output(sheet.files(), path, self.replaceable.clone())?;
        output.claimed.clone_from(&self.claimed);
        let warnings = export.write_to(&mut output, sheet, path)?;
        let claimed = std::mem::take(&mut output.claimed);
        let (files, transaction) = output.into_transaction()?;
        self.claimed = claimed;
        self.report.warnings.extend(warnings);
        self.report.files.extend(files);
        self.transactions.extend(transaction);
        Ok(())
    }

    /// Moves all the files into place.
    ///
    /// # Errors
    /// If one cannot be. The old files are then in place; if even restoring them fails, the message says where they are.
    pub fn commit(mut self) -> Result<Report> {
        let warnings = Transaction::commit(&self.transactions)?;
        if let Some(first) = self.report.files.first() {
            self.report.warnings.extend(warnings.into_iter().map(|warning| Warning::new(&first.path, warning)));
        }
        Ok(self.report)
    }
}

impl std::fmt::Debug for Build {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Build").field("files", &self.report.files).finish_non_exhaustive()
    }
}
