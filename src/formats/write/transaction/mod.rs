//! Makes a set of output files appear whole or not at all.
//!
//! Files are first written to a hidden staging folder. The commit then locks the destination against other
//! transactions, moves the old files to a backup folder, and moves the new ones in. If any step fails, the steps
//! before it are undone.

mod lock;
mod staging;
mod swap;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use self::lock::FolderLock;
pub(super) use self::staging::{StagedFile, cannot_write};
use self::staging::{StagingFolder, parent_of};
pub(super) use self::swap::Existing;
use self::swap::{BeforeStep, Swap};
use crate::error::{Cause, Result};

/// Output files that are committed together. Dropping it discards them.
///
/// Old files leave in the order in which their paths were added, and new ones arrive in the opposite order. So the
/// first file, such as a sheet's JSON, is only ever seen along with the others that belong to it.
pub(super) struct Transaction {
    existing: Existing,
    files: Vec<StagedFile>,
    folders: Vec<StagingFolder>,
}

impl Transaction {
    pub fn new(existing: Existing) -> Self {
        Self { existing, files: Vec::new(), folders: Vec::new() }
    }

    /// Adds a file to a folder that must exist. If `path` is a link, the link stays and its target is replaced.
    pub fn add_file(&mut self, path: &Path) -> Result<StagedFile> {
        self.existing.check(path)?;
        let target = if path.is_symlink() { path.canonicalize().ok() } else { None };
        let path = target.as_deref().unwrap_or(path);
        let folder = parent_of(path);
        let staging = StagingFolder::create(folder, folder).map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => {
                let missing = Cause::not_found(format!("there is no folder {}", folder.display()));
                cannot_write(path, missing.with_source(cause))
            }
            _ => cannot_write(path, cause),
        })?;
        let file = staging.stage(path.to_owned());
        self.files.push(file.clone());
        self.folders.push(staging);
        Ok(file)
    }

    /// Adds files of these names to `folder`, which the commit creates if it is missing.
    pub fn add_folder(&mut self, folder: &Path, names: &[impl AsRef<Path>]) -> Result<Vec<StagedFile>> {
        names.iter().try_for_each(|name| self.existing.check(&folder.join(name)))?;
        let nearest = folder.ancestors().find(|ancestor| ancestor.exists()).unwrap_or(Path::new("."));
        let staging = StagingFolder::create(nearest, folder).map_err(|cause| cannot_write(folder, cause))?;
        let files: Vec<StagedFile> = names.iter().map(|name| staging.stage(folder.join(name))).collect();
        self.files.extend_from_slice(&files);
        self.folders.push(staging);
        Ok(files)
    }

    /// Moves the files into place, and returns warnings. They must all have been written and closed.
    pub fn commit(self) -> Result<Vec<String>> {
        self.commit_and_remove(|| Ok(Vec::new()))
    }

    /// Like [`commit`](Self::commit), and also removes the files that `obsolete` lists while the destination is locked.
    pub fn commit_and_remove(self, obsolete: impl FnOnce() -> Result<Vec<PathBuf>>) -> Result<Vec<String>> {
        self.commit_steps(obsolete, &mut || Ok(()))
    }

    fn commit_steps(
        self,
        obsolete: impl FnOnce() -> Result<Vec<PathBuf>>,
        before_step: BeforeStep<'_>,
    ) -> Result<Vec<String>> {
        if let [staging] = self.folders.as_slice()
            && !staging.destination.exists()
        {
            match before_step().and_then(|()| staging.rename_to_destination()) {
                Ok(()) => return Ok(Vec::new()),
                // Another export created the folder first, so the files have to go in one by one.
                Err(_) if staging.destination.is_dir() => {}
                Err(cause) => return Err(cannot_write(&staging.destination, cause)),
            }
        }
        let destinations = || self.folders.iter().map(|staging| &staging.destination);
        let missing = destinations().flat_map(|folder| folder.ancestors().take_while(|ancestor| !ancestor.exists()));
        let missing = BTreeSet::from_iter(missing);
        let swap = || {
            for folder in destinations() {
                std::fs::create_dir_all(folder).map_err(|cause| cannot_write(folder, cause))?;
            }
            let _locks = self.lock()?;
            Swap::new(self.existing, before_step).run(&self.files, &obsolete()?)
        };
        // This removes a folder only if it is empty.
        swap().inspect_err(|_| missing.iter().rev().for_each(|folder| drop(std::fs::remove_dir(folder))))
    }

    /// Locks each destination folder once, and in sorted order so that two transactions cannot deadlock.
    fn lock(&self) -> Result<Vec<FolderLock>> {
        let folders = self.folders.iter().map(|staging| &staging.destination);
        let folders: BTreeSet<PathBuf> =
            folders.map(|folder| folder.canonicalize().unwrap_or_else(|_| folder.clone())).collect();
        folders.iter().map(|folder| FolderLock::acquire(folder)).collect()
    }
}
