//! Which files a path stands for.

use std::path::{Path, PathBuf};

use super::file::explain;
use super::names::Pattern;
use super::still::{EXTENSIONS, FORMATS};
use crate::error::{Error, Result};

/// The file itself, the pictures in a folder, or the files that match a pattern; at least one.
pub(super) fn list(path: &Path) -> Result<Vec<PathBuf>> {
    let pattern = path.file_name().and_then(|name| Pattern::parse(&name.to_string_lossy()));
    let (files, if_none) = match pattern.filter(|_| !path.exists()) {
        Some(pattern) => {
            let folder = path.parent().unwrap_or(Path::new(""));
            (entries(folder, |name| pattern.matches(name))?, "no file matches this pattern".to_owned())
        }
        None if path.is_dir() => (entries(path, is_picture)?, format!("the folder has no {FORMATS} files")),
        None => return Ok(vec![path.to_owned()]),
    };
    if files.is_empty() {
        return Err(Error::file(path, if_none));
    }
    Ok(files)
}

/// Hidden files are left out: macOS leaves a `._1.png` beside each picture, which is none itself.
fn is_picture(name: &str) -> bool {
    let extension = name.rsplit_once('.').map(|(_, extension)| extension.to_lowercase());
    !name.starts_with('.') && extension.is_some_and(|extension| EXTENSIONS.contains(&extension.as_str()))
}

fn entries(folder: &Path, wanted: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
    let readable = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let unreadable = |cause| Error::file(readable, explain(&cause));
    let mut files = Vec::new();
    for entry in readable.read_dir().map_err(unreadable)? {
        let name = entry.map_err(unreadable)?.file_name();
        let path = folder.join(&name);
        if wanted(&name.to_string_lossy()) && !path.is_dir() {
            files.push(path);
        }
    }
    Ok(files)
}
