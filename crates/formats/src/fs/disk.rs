//! Reading from the operating system's file system.

use std::ffi::OsString;
pub use std::fs::File;
use std::io;
use std::path::Path;

/// `None` if it is not an ordinary file. Opening a pipe would block forever, and a device may never end.
pub fn open(path: &Path) -> io::Result<Option<File>> {
    if !path.metadata()?.is_file() {
        return Ok(None);
    }
    File::open(path).map(Some)
}

pub fn exists(path: &Path) -> bool {
    path.exists()
}

pub fn is_file(path: &Path) -> bool {
    path.is_file()
}

pub fn is_folder(path: &Path) -> bool {
    path.is_dir()
}

/// The names of the files and folders in a folder.
pub fn list(folder: &Path) -> io::Result<Vec<OsString>> {
    folder.read_dir()?.map(|entry| Ok(entry?.file_name())).collect()
}
