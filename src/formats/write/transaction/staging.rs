//! Where output is written before it is committed.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::error::{Cause, Error, Result};

/// A hidden folder that is deleted when it is dropped. It only ever holds new files, never the user's.
pub(super) struct StagingFolder {
    temporary: TempDir,
    /// The folder that its files are for.
    pub destination: PathBuf,
}

impl StagingFolder {
    /// Creates it in `parent`: the destination or its nearest existing ancestor. That keeps it on the destination's
    /// file system, so that files get there by renaming.
    pub fn create(parent: &Path, destination: &Path) -> io::Result<Self> {
        let temporary = tempfile::Builder::new().prefix(".kineograph-").tempdir_in(parent)?;
        let staging = Self { temporary, destination: destination.to_owned() };
        fs::create_dir(staging.contents())?;
        Ok(staging)
    }

    /// An ordinary subfolder, which can be renamed away and has the usual permissions.
    fn contents(&self) -> PathBuf {
        self.temporary.path().join("new")
    }

    pub fn stage(&self, destination: PathBuf) -> StagedFile {
        StagedFile { staged: self.contents().join(destination.file_name().unwrap_or_default()), destination }
    }

    /// Creates the destination folder with all its files in one rename. It fails if that folder exists and has files.
    pub fn rename_to_destination(&self) -> io::Result<()> {
        let parent = parent_of(&self.destination);
        let missing: Vec<&Path> = parent.ancestors().take_while(|ancestor| !ancestor.exists()).collect();
        fs::create_dir_all(parent).and_then(|()| fs::rename(self.contents(), &self.destination)).inspect_err(|_| {
            // This removes a folder only if it is empty.
            missing.iter().for_each(|folder| drop(fs::remove_dir(folder)));
        })
    }
}

/// One output file, and the temporary path that it is written at.
#[derive(Clone)]
pub(in crate::formats::write) struct StagedFile {
    pub(super) staged: PathBuf,
    pub(super) destination: PathBuf,
}

impl StagedFile {
    /// Creates the file. The caller must flush and drop the writer before the commit.
    pub fn create(&self) -> Result<BufWriter<File>> {
        File::create_new(&self.staged).map(BufWriter::new).map_err(|cause| self.error(cause))
    }

    /// Creates, writes, flushes and closes the file.
    pub fn write(&self, contents: impl FnOnce(&mut BufWriter<File>) -> Result<(), Cause>) -> Result<()> {
        let mut writer = self.create()?;
        contents(&mut writer).and_then(|()| Ok(writer.flush()?)).map_err(|cause| self.error(cause))
    }

    pub fn staged_path(&self) -> &Path {
        &self.staged
    }

    /// Waits until the written file is on the disk, if its file system can tell.
    pub(super) fn sync(&self) -> Result<()> {
        match File::options().write(true).open(&self.staged).and_then(|file| file.sync_all()) {
            Err(cause) if !matches!(cause.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput) => {
                Err(self.error(cause))
            }
            _ => Ok(()),
        }
    }

    /// An error that names the destination, since the temporary path means nothing to the user.
    pub fn error(&self, cause: impl Into<Cause>) -> Error {
        cannot_write(&self.destination, cause)
    }
}

pub(in crate::formats::write) fn cannot_write(path: &Path, cause: impl Into<Cause>) -> Error {
    Error::in_file(path, cause.into().prefixed("cannot write: "))
}

/// The folder that `path` is in, which is `.` for a bare name.
pub(super) fn parent_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
