//! Makes a set of output files appear whole or not at all.
//!
//! Files are first written to a hidden staging folder. The commit then locks the destination against other
//! transactions, moves the old files to a backup folder, and moves the new ones in. If any step fails, the steps
//! before it are undone.
//!
//! | Cause | Outcome |
//! |---|---|
//! | A file cannot be moved | The moves so far are undone, and the error names the file |
//! | Undoing them fails too | No old file is deleted. The error names the `kineograph-backup-*` folder that has them |
//! | A replaced file cannot be deleted afterwards | Success, with a warning that names that folder |
//! | The program is killed while it writes | A hidden `.kineograph-*` folder stays until the next export there |
//! | It is killed while it moves files | The output may be incomplete, but is no mixture. The backup has the old files |
//! | `.kineograph-lock` is a link, a pipe or a folder | An error, and nothing is written |
//! | The file system has no locks | The commit goes ahead without one |
//!
//! New files are synced to disk before they replace old ones, so a power cut cannot lose both.

mod lock;
mod rules;
mod staging;
mod swap;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use self::lock::FolderLock;
pub(super) use self::rules::Rules;
use self::staging::StagingFolder;
pub(super) use self::staging::{StagedFile, cannot_write, parent_of};
use self::swap::{BeforeStep, Swap};
use crate::error::Result;
use crate::files::real_path;

/// Lists files that the commit is to remove. It is called while their folder is locked.
pub(super) type Obsolete = Box<dyn Fn() -> Result<Vec<PathBuf>>>;

/// Output files that are committed together. Dropping it discards them.
///
/// Old files leave in the order in which their paths were added, and new ones arrive in the opposite order. So the
/// first file, such as a sheet's JSON, is only ever seen along with the others that belong to it.
pub(super) struct Transaction {
    pub rules: Rules,
    /// The folder that all the files are in, or below.
    base: PathBuf,
    staging: Option<StagingFolder>,
    folders: Vec<Folder>,
    folder_indices: HashMap<PathBuf, usize>,
}

/// What happens in one destination folder, which the commit creates if it is missing.
struct Folder {
    path: PathBuf,
    /// Where its new files wait.
    staged: PathBuf,
    files: Vec<StagedFile>,
    obsolete: Vec<Obsolete>,
}

impl Transaction {
    pub fn new(base: &Path, rules: Rules) -> Self {
        Self { rules, base: base.to_owned(), staging: None, folders: Vec::new(), folder_indices: HashMap::new() }
    }

    pub fn add_file(&mut self, path: &Path) -> Result<StagedFile> {
        self.rules.check(path)?;
        let folder = self.folder(parent_of(path)).map_err(|cause| cannot_write(path, cause))?;
        let file = StagedFile::new(&folder.staged, path);
        folder.files.push(file.clone());
        Ok(file)
    }

    /// Has the commit remove the files of `folder` that `obsolete` lists.
    pub fn remove(&mut self, folder: &Path, obsolete: Obsolete) -> Result<()> {
        // The commit checks again. This check saves encoding files that would be refused.
        for path in obsolete()? {
            self.rules.check(&path)?;
        }
        self.folder(folder).map_err(|cause| cannot_write(folder, cause))?.obsolete.push(obsolete);
        Ok(())
    }

    fn folder(&mut self, path: &Path) -> std::io::Result<&mut Folder> {
        if let Some(&index) = self.folder_indices.get(path) {
            return Ok(&mut self.folders[index]);
        }
        let staging = match &mut self.staging {
            Some(staging) => staging,
            None => self.staging.insert(StagingFolder::create(&self.base)?),
        };
        let index = self.folders.len();
        let staged = staging.subfolder(index)?;
        self.folder_indices.insert(path.to_owned(), index);
        self.folders.push(Folder { path: path.to_owned(), staged, files: Vec::new(), obsolete: Vec::new() });
        Ok(&mut self.folders[index])
    }

    /// Moves the files of all the transactions into place, and returns warnings. They must have been written and flushed.
    pub fn commit(all: &[Self]) -> Result<Vec<String>> {
        Self::commit_steps(all, &mut || Ok(()))
    }

    fn commit_steps(all: &[Self], before_step: BeforeStep<'_>) -> Result<Vec<String>> {
        let folders = all.iter().flat_map(|transaction| &transaction.folders);
        let missing = folders.flat_map(|folder| folder.path.ancestors().take_while(|path| !path.exists()));
        let missing: BTreeSet<_> = missing.collect();
        let outcome = Self::move_into_place(all, before_step);
        if outcome.is_err() {
            for folder in missing.iter().rev() {
                // This removes a folder only if it is empty.
                let _ = fs::remove_dir(folder);
            }
        }
        outcome
    }

    fn move_into_place<'a>(all: &'a [Self], before_step: BeforeStep<'a>) -> Result<Vec<String>> {
        let Some(first) = all.first() else { return Ok(Vec::new()) };
        let only_folder = match (all, first.folders.as_slice()) {
            ([_], [folder]) => Some(folder),
            _ => None,
        };
        if let Some(folder) = only_folder.filter(|folder| !folder.path.exists()) {
            let renamed = before_step()
                .and_then(|()| fs::create_dir_all(parent_of(&folder.path)))
                .and_then(|()| fs::rename(&folder.staged, &folder.path));
            match renamed {
                Ok(()) => return Ok(Vec::new()),
                // Another export created the folder first, so the files have to go in one by one.
                Err(_) if folder.path.is_dir() => {}
                Err(cause) => return Err(cannot_write(&folder.path, cause)),
            }
        }
        let is_single_file = only_folder.is_some_and(|folder| folder.files.len() == 1);
        let mut swap = Swap::new(&first.rules, before_step);
        // A base stays locked throughout its transaction's turn. Each folder below it is locked only for its own turn,
        // since a lock is an open file, and macOS allows 256.
        let mut base_lock = None;
        for transaction in all {
            drop(base_lock.take());
            swap.rules = &transaction.rules;
            let outcome = transaction.lock_base().and_then(|lock| {
                base_lock = Some(lock);
                transaction
                    .folders
                    .iter()
                    .try_for_each(|folder| transaction.swap_folder(&mut swap, folder, is_single_file))
            });
            if let Err(error) = outcome {
                return Err(error.suffixed(swap.roll_back()));
            }
        }
        Ok(swap.delete_backups())
    }

    fn lock_base(&self) -> Result<FolderLock> {
        fs::create_dir_all(&self.base).map_err(|cause| cannot_write(&self.base, cause))?;
        FolderLock::acquire(&self.base)
    }

    /// Every file that has been added.
    pub fn files(&self) -> impl Iterator<Item = &StagedFile> {
        self.folders.iter().flat_map(|folder| &folder.files)
    }

    fn swap_folder(&self, swap: &mut Swap<'_>, folder: &Folder, is_single_file: bool) -> Result<()> {
        fs::create_dir_all(&folder.path).map_err(|cause| cannot_write(&folder.path, cause))?;
        let is_base = real_path(&folder.path) == real_path(&self.base);
        let _lock = if is_base { None } else { Some(FolderLock::acquire(&folder.path)?) };
        let mut obsolete = Vec::new();
        for list in &folder.obsolete {
            obsolete.extend(list()?);
        }
        if is_single_file && obsolete.is_empty() && self.rules.may_replace(&folder.files[0].destination) {
            return swap.replace(&folder.files[0]);
        }
        swap.exchange(&folder.files, &obsolete)
    }
}
