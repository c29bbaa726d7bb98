//! Expands a path, a folder or a pattern into a list of files.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::root::Root;
use crate::error::{Cause, Error, Remedy, Result};
use crate::fs;
use crate::names::{IMAGE_FORMATS, Pattern, has_extension, sort_naturally};
use crate::warnings::Warnings;

/// The most files and folders that a walk looks at, so that a whole disk is refused quickly.
const MAX_ENTRIES: usize = 200_000;

/// The file itself, the files in a folder, or the files that match a pattern. Finding none is an error.
pub(crate) fn list(path: &Path, extra_roots: &[PathBuf], warnings: &mut Warnings) -> Result<Vec<PathBuf>> {
    let (folder, files, if_none) = match pattern(path) {
        Some(pattern) => {
            let folder = path.parent().unwrap_or(Path::new(""));
            (folder, entries(folder, |name| pattern.matches(name))?, Cause::not_found("no file matches this pattern"))
        }
        None if fs::is_folder(path) => (path, entries(path, |name| !is_junk(name))?, no_images()),
        None => return Ok(vec![path.to_owned()]),
    };
    if files.is_empty() {
        return Err(Error::in_file(path, if_none));
    }
    within_root(folder, files, extra_roots, warnings)
}

/// Leaves out, with a warning, any of a folder's files that a symlink puts outside the root folder. It is an error if
/// none are left.
pub(crate) fn within_root(
    folder: &Path,
    mut files: Vec<PathBuf>,
    extra_roots: &[PathBuf],
    warnings: &mut Warnings,
) -> Result<Vec<PathBuf>> {
    let root = Root::new(&[folder], extra_roots);
    let mut first_refusal = None;
    files.retain(|path| {
        let is_linked = path.ancestors().take_while(|part| *part != folder).any(Path::is_symlink);
        if !is_linked || !fs::exists(path) {
            return true;
        }
        let Some(reason) = root.refusal(path) else { return true };
        let cause = Cause::not_found(format!("the link {reason}")).with_remedy(Remedy::Root);
        let error = Error::in_file(path, cause);
        first_refusal.get_or_insert_with(|| error.duplicate());
        warnings.lose(error, "it is left out");
        false
    });
    match first_refusal {
        Some(error) if files.is_empty() => Err(error),
        _ => Ok(files),
    }
}

/// The files in a folder in natural order, followed, if `in_subfolders` is set, by the files of each subfolder. A
/// subfolder that cannot be read is left out, and one that is reached twice through symlinks is listed once.
pub(crate) fn walk(root: &Path, in_subfolders: bool) -> Result<Vec<PathBuf>> {
    walk_all(root, in_subfolders, |name| !is_junk(name) && name != "__MACOSX")
}

/// Like [`walk`], for the files and folders whose names are wanted.
pub(super) fn walk_all(root: &Path, in_subfolders: bool, is_wanted: fn(&str) -> bool) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut folders = vec![root.to_owned()];
    let mut seen = HashSet::new();
    let mut count = 0;
    while let Some(folder) = folders.pop() {
        if folder.canonicalize().is_ok_and(|real| !seen.insert(real)) {
            continue;
        }
        let mut names = match names_in(&folder) {
            Err(_) if folder != root => continue,
            names => names?,
        };
        count += names.len();
        if count > MAX_ENTRIES {
            let message = format!("it has over {MAX_ENTRIES} files and folders, which is the limit");
            return Err(Error::in_file(root, Cause::past_limit(message)));
        }
        names.retain(|name| is_wanted(&name.to_string_lossy()));
        sort_naturally(&mut names, |name| name.to_string_lossy().into_owned());
        let (inner, plain): (Vec<_>, _) =
            names.iter().map(|name| folder.join(name)).partition(|path| fs::is_folder(path));
        files.extend(plain);
        if in_subfolders {
            folders.extend(inner.into_iter().rev());
        }
    }
    Ok(files)
}

/// A path within `root`, with `/` between its parts on every system.
pub(crate) fn relative_name(root: &Path, path: &Path) -> String {
    let relative = path.strip_prefix(root).unwrap_or(path);
    let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}

/// The path's file name as a pattern, unless a file has exactly that name.
pub(super) fn pattern(path: &Path) -> Option<Pattern> {
    Pattern::parse(&path.file_name()?.to_string_lossy()).filter(|_| !fs::exists(path))
}

pub(crate) fn no_images() -> Cause {
    Cause::not_found(format!("the folder has no {IMAGE_FORMATS} files"))
}

/// Whether this is a file that operating systems and editors leave behind: `._1.png`, `Thumbs.db`, `1.png~`.
#[doc(hidden)]
pub fn is_junk(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with('~')
        || has_extension(name, &["bak", "tmp", "old", "orig", "part", "swp", "meta", "import"])
        || ["thumbs.db", "desktop.ini", "folder.jpg"].iter().any(|junk| name.eq_ignore_ascii_case(junk))
}

fn names_in(folder: &Path) -> Result<Vec<OsString>> {
    let readable = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    fs::list(readable).map_err(|cause| Error::in_file(readable, cause))
}

fn entries(folder: &Path, wanted: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for name in names_in(folder)? {
        let path = folder.join(&name);
        if wanted(&name.to_string_lossy()) && !fs::is_folder(&path) {
            files.push(path);
        }
    }
    Ok(files)
}
