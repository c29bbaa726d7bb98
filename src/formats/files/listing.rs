//! Expands a path, a folder or a pattern into a list of files.

use std::path::{Path, PathBuf};

use crate::error::{Cause, Error, Result};
use crate::formats::names::{IMAGE_FORMATS, Pattern, has_extension};
use crate::fs;

/// The file itself, the files in a folder, or the files that match a pattern. Finding none is an error.
pub(in crate::formats) fn list(path: &Path) -> Result<Vec<PathBuf>> {
    let (files, if_none) = match pattern(path) {
        Some(pattern) => {
            let folder = path.parent().unwrap_or(Path::new(""));
            (entries(folder, |name| pattern.matches(name))?, Cause::not_found("no file matches this pattern"))
        }
        None if fs::is_folder(path) => (entries(path, |name| !is_junk(name))?, no_images()),
        None => return Ok(vec![path.to_owned()]),
    };
    if files.is_empty() {
        return Err(Error::in_file(path, if_none));
    }
    Ok(files)
}

/// The path's file name as a pattern, unless a file has exactly that name.
pub(super) fn pattern(path: &Path) -> Option<Pattern> {
    Pattern::parse(&path.file_name()?.to_string_lossy()).filter(|_| !fs::exists(path))
}

pub(in crate::formats) fn no_images() -> Cause {
    Cause::not_found(format!("the folder has no {IMAGE_FORMATS} files"))
}

/// Whether this is a file that operating systems and editors leave behind: `._1.png`, `Thumbs.db`, `1.png~`.
pub(in crate::formats) fn is_junk(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with('~')
        || has_extension(name, &["bak", "tmp", "old", "orig", "part", "swp", "meta", "import"])
        || ["thumbs.db", "desktop.ini", "folder.jpg"].iter().any(|junk| name.eq_ignore_ascii_case(junk))
}

fn entries(folder: &Path, wanted: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
    let readable = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let mut files = Vec::new();
    for name in fs::list(readable).map_err(|cause| Error::in_file(readable, cause))? {
        let path = folder.join(&name);
        if wanted(&name.to_string_lossy()) && !fs::is_folder(&path) {
            files.push(path);
        }
    }
    Ok(files)
}
