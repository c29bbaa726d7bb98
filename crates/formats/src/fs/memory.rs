//! A file system in memory, with the functions of `disk`. A folder exists while there is a file in it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Cursor};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

pub type File = Cursor<Arc<[u8]>>;

thread_local! {
    /// Paths sort by their components, so the files of a folder are next to each other.
    static FILES: RefCell<BTreeMap<PathBuf, Arc<[u8]>>> = const { RefCell::new(BTreeMap::new()) };
}

/// Resolves `.` and `..`, as a URL's path does.
fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => {
                normal.pop();
            }
            other => normal.push(other),
        }
    }
    normal
}

pub fn add(path: &Path, bytes: Arc<[u8]>) {
    FILES.with_borrow_mut(|files| files.insert(normalize(path), bytes));
}

/// Removes a file, or a folder with all that is in it.
pub fn remove(path: &Path) {
    let path = normalize(path);
    FILES.with_borrow_mut(|files| files.retain(|file, _| !file.starts_with(&path)));
}

/// `None` if it is a folder.
pub fn open(path: &Path) -> io::Result<Option<File>> {
    match FILES.with_borrow(|files| files.get(&normalize(path)).cloned()) {
        Some(bytes) => Ok(Some(Cursor::new(bytes))),
        None if exists(path) => Ok(None),
        None => Err(not_found()),
    }
}

fn not_found() -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, "it is not among the files that the page has preloaded or was given")
}

pub fn exists(path: &Path) -> bool {
    let path = normalize(path);
    FILES.with_borrow(|files| files.range(path.clone()..).next().is_some_and(|(file, _)| file.starts_with(&path)))
}

pub fn is_file(path: &Path) -> bool {
    FILES.with_borrow(|files| files.contains_key(&normalize(path)))
}

pub fn is_folder(path: &Path) -> bool {
    exists(path) && !is_file(path)
}

pub fn list(folder: &Path) -> io::Result<Vec<OsString>> {
    let folder = normalize(folder);
    let mut names: Vec<OsString> = FILES.with_borrow(|files| {
        let inside = files.range(folder.clone()..).map_while(|(file, _)| file.strip_prefix(&folder).ok());
        inside.filter_map(|relative| Some(relative.iter().next()?.to_owned())).collect()
    });
    names.dedup();
    if names.is_empty() { Err(not_found()) } else { Ok(names) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_behaves_as_a_disk_does() {
        for name in ["hero/run/1.png", "./hero/run/2.png", "hero/run.json", "hero 2/a.png", "hero.png"] {
            add(Path::new(name), name.as_bytes().into());
        }
        let path = Path::new;
        assert_eq!(list(path("hero/.")).unwrap(), ["run", "run.json"]);
        assert_eq!(list(path(".")).unwrap(), ["hero", "hero 2", "hero.png"]);
        assert_eq!(&**open(path("hero/run/../../hero.png")).unwrap().unwrap().get_ref(), b"hero.png");
        assert!(is_folder(path("hero/run")) && open(path("hero/run")).unwrap().is_none());
        assert!(is_file(path("hero/run/2.png")) && !is_folder(path("hero.png")));
        assert!(!exists(path("her")) && !exists(path("../hero.png")));

        remove(path("hero"));
        assert_eq!(open(path("hero/run.json")).unwrap_err().kind(), io::ErrorKind::NotFound);
        assert_eq!(list(path("")).unwrap(), ["hero 2", "hero.png"]);
    }
}
