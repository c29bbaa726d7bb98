//! Keeps two commits to one folder apart, whether they are in one process or in several.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::staging::cannot_write;
use crate::error::Result;

pub(super) const LOCK_NAME: &str = ".kineograph-lock";

/// The operating system's lock on a hidden file, which is removed afterwards.
///
/// The lock ends with its process. A file that a killed process leaves behind blocks nobody, and the next commit
/// removes it.
pub(super) struct FolderLock {
    path: PathBuf,
    /// `None` only while it is being dropped.
    file: Option<File>,
}

impl FolderLock {
    /// Waits for the commit in progress, if there is one.
    pub fn acquire(folder: &Path) -> Result<Self> {
        let path = folder.join(LOCK_NAME);
        loop {
            let file = open_with_retries(&path).map_err(|cause| cannot_write(&path, cause))?;
            match file.lock() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                // The holder that we waited for removed the file, so others are now locking a new one.
                Ok(()) if was_removed(&file, &path) => {}
                // Some network file systems have no locks. That is no reason to refuse every export to them.
                Ok(()) | Err(_) => return Ok(Self { path, file: Some(file) }),
            }
        }
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        // Unix removes the file while it is still locked. Windows can remove it only once everyone has closed it,
        // so there the last holder does.
        if cfg!(windows) {
            self.file = None;
        }
        let _ = fs::remove_file(&self.path);
    }
}

/// Opening fails for a moment on Windows while the file is being removed.
fn open_with_retries(path: &Path) -> io::Result<File> {
    let retries = if cfg!(windows) { 100 } else { 0 };
    for _ in 0..retries {
        if let Ok(file) = open(path) {
            return Ok(file);
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    open(path)
}

fn open(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.read(true);
    // FILE_SHARE_READ | FILE_SHARE_WRITE. Without FILE_SHARE_DELETE, nobody can remove the file while we have it open.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 0x1 | 0x2);
    loop {
        // Unlike `create`, this follows no link.
        match options.clone().write(true).create_new(true).open(path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            created => return created,
        }
        let opened = path.symlink_metadata().and_then(|existing| {
            if !existing.is_file() {
                return Err(io::Error::other(
                    "exports use this name for a lock, but it is not an ordinary file; remove it",
                ));
            }
            // Another user's file may be read-only to us, which is enough to lock it.
            options.clone().write(true).open(path).or_else(|_| options.open(path))
        });
        match opened {
            // Its holder has just removed it.
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            opened => return opened,
        }
    }
}

#[cfg(unix)]
fn was_removed(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    match (file.metadata(), path.metadata()) {
        (Ok(locked), Ok(current)) => locked.ino() != current.ino(),
        (Err(error), _) | (_, Err(error)) => {
            matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::StaleNetworkFileHandle)
        }
    }
}

#[cfg(not(unix))]
fn was_removed(_: &File, _: &Path) -> bool {
    false
}
