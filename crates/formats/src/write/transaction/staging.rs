//! Where output is written before it is committed.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::error::{Cause, Error, Result};
use crate::files::real_path;

const PREFIX: &str = ".kineograph-";
const RANDOM_CHARACTERS: usize = 6;
/// The file that is locked for as long as the staging folder is in use.
const IN_USE: &str = "in-use";
const CONTENTS: &str = "new";

/// A hidden folder that is deleted when it is dropped. It only ever holds new files, never the user's.
pub(super) struct StagingFolder {
    /// It comes first, so that it is closed before the folder is deleted.
    _lock: File,
    temporary: TempDir,
}

impl StagingFolder {
    /// Creates it in `destination`, or in the nearest folder above that exists. That keeps it on the destination's file
    /// system, so that files get there by renaming.
    pub fn create(destination: &Path) -> io::Result<Self> {
        let parent = destination.ancestors().find(|ancestor| ancestor.exists()).unwrap_or(Path::new("."));
        remove_abandoned(parent);
        // A killed export may have made its staging folder before the destination existed.
        if let Some(above) = real_path(parent).as_deref().and_then(Path::parent) {
            remove_abandoned(above);
        }
        let temporary = tempfile::Builder::new().prefix(PREFIX).rand_bytes(RANDOM_CHARACTERS).tempdir_in(parent)?;
        let lock = File::create_new(temporary.path().join(IN_USE))?;
        // Where there are no locks, nobody can tell that a folder was abandoned, and none is removed.
        let _ = lock.lock();
        fs::create_dir(temporary.path().join(CONTENTS))?;
        Ok(Self { _lock: lock, temporary })
    }

    /// Creates an ordinary subfolder, which can be renamed away and has the usual permissions.
    pub fn subfolder(&self, number: usize) -> io::Result<PathBuf> {
        let path = self.temporary.path().join(CONTENTS).join(number.to_string());
        fs::create_dir(&path)?;
        Ok(path)
    }
}

/// Removes the staging folders that killed processes left in `parent`.
fn remove_abandoned(parent: &Path) {
    for entry in parent.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name();
        let suffix = name.to_str().and_then(|name| name.strip_prefix(PREFIX)).unwrap_or_default();
        let is_named_so = suffix.len() == RANDOM_CHARACTERS && suffix.bytes().all(|byte| byte.is_ascii_alphanumeric());
        if is_named_so && entry.file_type().is_ok_and(|kind| kind.is_dir()) && is_abandoned(&entry.path()) {
            // It may be another user's. Their next export removes it.
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

/// A folder gets its contents only once it is locked, so one that has them and is not locked has lost its process.
fn is_abandoned(folder: &Path) -> bool {
    let Ok(entries) = folder.read_dir() else { return false };
    let names: Vec<_> = entries.flatten().map(|entry| entry.file_name()).collect();
    let is_ours =
        names.iter().any(|name| name == CONTENTS) && names.iter().all(|name| name == CONTENTS || name == IN_USE);
    let lock = folder.join(IN_USE);
    match lock.symlink_metadata() {
        _ if !is_ours => false,
        Ok(found) if found.is_file() => {
            File::options().write(true).open(lock).is_ok_and(|file| file.try_lock().is_ok())
        }
        Ok(_) => false,
        Err(error) => error.kind() == io::ErrorKind::NotFound,
    }
}

/// One output file, and the temporary path that it is written at.
#[derive(Clone)]
pub(in crate::write) struct StagedFile {
    pub(super) staged: PathBuf,
    pub destination: PathBuf,
}

impl StagedFile {
    pub(super) fn new(staging: &Path, destination: &Path) -> Self {
        Self { staged: staging.join(destination.file_name().unwrap_or_default()), destination: destination.to_owned() }
    }

    /// Creates the file. The caller must flush it before the commit.
    pub fn create(&self) -> Result<File> {
        File::create_new(&self.staged).map_err(|cause| self.error(cause))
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

    /// Gives the written file the mode and the owner of the one that it replaces, so that a private file stays private.
    #[cfg(unix)]
    pub(super) fn inherit_permissions(&self) {
        use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
        let Some(old) = self.destination.symlink_metadata().ok().filter(fs::Metadata::is_file) else { return };
        // Only root may give a file away, and FAT has neither owners nor modes.
        let _ = chown(&self.staged, Some(old.uid()), Some(old.gid()))
            .or_else(|_| chown(&self.staged, None, Some(old.gid())));
        let _ = fs::set_permissions(&self.staged, fs::Permissions::from_mode(old.mode() & 0o777));
    }

    /// Elsewhere a file takes its permissions from its folder.
    #[cfg(not(unix))]
    pub(super) fn inherit_permissions(&self) {}

    /// An error that names the destination, since the temporary path means nothing to the user.
    pub fn error(&self, cause: impl Into<Cause>) -> Error {
        cannot_write(&self.destination, cause)
    }
}

pub(in crate::write) fn cannot_write(path: &Path, cause: impl Into<Cause>) -> Error {
    Error::in_file(path, cause.into().prefixed("cannot write: "))
}

/// The folder that `path` is in, which is `.` for a bare name.
pub(in crate::write) fn parent_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
