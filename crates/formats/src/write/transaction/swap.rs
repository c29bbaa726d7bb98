//! Exchanges old files for staged ones, and rolls back if that fails.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::rules::{Rules, already_exists};
use super::staging::{StagedFile, cannot_write, parent_of};
use crate::error::{Error, Result};

/// Unlike [`Path::exists`], this counts a broken link.
fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Called before each change to the file system. Tests return an error from it to make that change fail.
pub(super) type BeforeStep<'a> = &'a mut dyn FnMut() -> io::Result<()>;

/// One commit, and a record of what it has done so far.
pub(super) struct Swap<'a> {
    /// Those of the transaction whose turn it is.
    pub rules: &'a Rules,
    before_step: BeforeStep<'a>,
    /// The backup folder within each destination folder. These hold the user's files, so they are never deleted
    /// recursively, and they are not hidden, so that the user finds one that a killed process leaves.
    backup_folders: BTreeMap<PathBuf, PathBuf>,
    /// Each old file's original path and its path in a backup folder.
    backups: Vec<(PathBuf, PathBuf)>,
    /// The new files that are in place.
    installed: Vec<PathBuf>,
}

impl<'a> Swap<'a> {
    pub fn new(rules: &'a Rules, before_step: BeforeStep<'a>) -> Self {
        Self { rules, before_step, backup_folders: BTreeMap::new(), backups: Vec::new(), installed: Vec::new() }
    }

    /// Installs the only file of a commit. One rename is atomic, so it needs no backup, and the file is never missing.
    pub fn replace(&mut self, file: &StagedFile) -> Result<()> {
        self.prepare(std::slice::from_ref(file), &[])?;
        (self.before_step)().map_err(|cause| file.error(cause))?;
        fs::rename(&file.staged, &file.destination).map_err(|cause| file.error(cause))
    }

    /// Installs the `files` of one folder, and moves the old and the `obsolete` ones to a backup folder.
    pub fn exchange(&mut self, files: &[StagedFile], obsolete: &[PathBuf]) -> Result<()> {
        // Every old file moves before any new one, since on Windows it is an old file that may be open and immovable.
        for path in self.prepare(files, obsolete)? {
            self.back_up(path).map_err(|cause| cannot_write(path, cause))?;
        }
        for file in files.iter().rev() {
            self.install(file).map_err(|cause| match cause.kind() {
                io::ErrorKind::AlreadyExists if !self.rules.replace => {
                    Error::in_file(&file.destination, already_exists().with_source(cause))
                }
                _ => file.error(cause),
            })?;
        }
        Ok(())
    }

    /// Checks the old files against the rules, makes the new ones ready to take their places, and returns the old ones.
    fn prepare<'f>(&self, files: &'f [StagedFile], obsolete: &'f [PathBuf]) -> Result<Vec<&'f PathBuf>> {
        let paths = files.iter().map(|file| &file.destination).chain(obsolete);
        let old: Vec<_> = paths.filter(|path| is_taken(path)).collect();
        for path in &old {
            self.rules.check(path)?;
        }
        if !old.is_empty() {
            for file in files {
                // Otherwise a power cut could take the old files before the new ones have reached the disk.
                file.sync()?;
                file.inherit_permissions();
            }
        }
        Ok(old)
    }

    fn back_up(&mut self, path: &Path) -> io::Result<()> {
        let folder = parent_of(path);
        if !self.backup_folders.contains_key(folder) {
            (self.before_step)()?;
            let backup_folder = tempfile::Builder::new().prefix("kineograph-backup-").tempdir_in(folder)?.keep();
            self.backup_folders.insert(folder.to_owned(), backup_folder);
        }
        let backup = self.backup_folders[folder].join(path.file_name().unwrap_or_default());
        (self.before_step)()?;
        fs::rename(path, &backup)?;
        self.backups.push((path.to_owned(), backup));
        Ok(())
    }

    /// Never overwrites, since other programs do not take our lock and may have just created the destination.
    fn install(&mut self, file: &StagedFile) -> io::Result<()> {
        (self.before_step)()?;
        let mut staged = TempPath::try_from_path(&file.staged)?;
        staged.disable_cleanup(true);
        // The atomic way needs a kind of rename, or hard links, that some file systems lack.
        staged.persist_noclobber(&file.destination).or_else(|_| rename_if_free(&file.staged, &file.destination))?;
        self.installed.push(file.destination.clone());
        Ok(())
    }

    /// Deletes the old files after a success. Returns a warning for each backup folder that remains.
    pub fn delete_backups(&mut self) -> Vec<String> {
        for (_, backup) in &self.backups {
            let _ = (self.before_step)().and_then(|()| fs::remove_file(backup));
        }
        let remaining = self.remove_empty_backup_folders().into_iter();
        remaining.map(|folder| format!("some replaced files could not be deleted, and are in {folder}")).collect()
    }

    /// Undoes as much as it can. Returns the end of the error message, which is empty if everything was undone.
    pub fn roll_back(&mut self) -> String {
        let mut stuck = Vec::new();
        for path in self.installed.iter().rev() {
            if (self.before_step)().and_then(|()| fs::remove_file(path)).is_err() {
                stuck.push(path.display());
            }
        }
        let mut message = match stuck.as_slice() {
            [] => String::new(),
            [only] => format!("; the new {only} could not be removed again"),
            [first, others @ ..] => format!("; the new {first} and {} more could not be removed again", others.len()),
        };
        // Restoring old files beside new ones would mix the two outputs, so then the backup stays whole.
        if stuck.is_empty() {
            for (path, backup) in self.backups.iter().rev() {
                let _ = (self.before_step)().and_then(|()| rename_if_free(backup, path));
            }
        }
        for folder in self.remove_empty_backup_folders() {
            message += &format!("; the old files that could not be put back are in {folder}");
        }
        message
    }

    /// Returns the paths of the folders that still have files.
    fn remove_empty_backup_folders(&self) -> Vec<String> {
        let has_files = |folder: &Path| self.backups.iter().any(|(_, file)| file.starts_with(folder) && is_taken(file));
        let remaining =
            self.backup_folders.values().filter(|folder| fs::remove_dir(folder).is_err() && has_files(folder));
        remaining.map(|folder| folder.display().to_string()).collect()
    }
}

fn rename_if_free(from: &Path, to: &Path) -> io::Result<()> {
    if is_taken(to) { Err(io::ErrorKind::AlreadyExists.into()) } else { fs::rename(from, to) }
}
