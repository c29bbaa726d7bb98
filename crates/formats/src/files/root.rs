//! The root folder: the part of the disk that an opened file may name.
//!
//! A file from a stranger could otherwise name any picture on the disk, and an export would then hold that picture.

use std::path::{Path, PathBuf};

/// The folders that mark the edge of a project. All paths are canonical.
struct Edges {
    home: Option<PathBuf>,
    /// Folders that hold things which have nothing to do with each other, such as Downloads.
    shared: Vec<PathBuf>,
}

impl Edges {
    #[cfg(not(target_arch = "wasm32"))]
    fn of_this_user() -> Self {
        let home = dirs::home_dir();
        let mut shared = vec![std::env::temp_dir()];
        shared.extend([dirs::download_dir(), dirs::desktop_dir(), dirs::document_dir()].into_iter().flatten());
        // Linux knows those three only if a desktop has registered them.
        for name in ["Downloads", "Desktop", "Documents"] {
            shared.extend(home.as_ref().map(|home| home.join(name)));
        }
        if cfg!(unix) {
            shared.extend(["/tmp", "/var/tmp"].map(PathBuf::from));
        }
        Self {
            home: home.and_then(|home| home.canonicalize().ok()),
            shared: shared.iter().filter_map(|folder| folder.canonicalize().ok()).collect(),
        }
    }

    #[cfg(target_arch = "wasm32")]
    fn of_this_user() -> Self {
        Self { home: None, shared: Vec::new() }
    }

    fn is_home_or_top(&self, folder: &Path) -> bool {
        folder.parent().is_none() || self.home.as_deref() == Some(folder)
    }

    fn is_edge(&self, folder: &Path) -> bool {
        self.is_home_or_top(folder) || self.shared.iter().any(|shared| shared == folder)
    }

    /// The area that a file in `folder` may refer to.
    fn area_of(&self, folder: &Path) -> Area {
        let top = folder.ancestors().take_while(|ancestor| !self.is_edge(ancestor)).last().unwrap_or(folder);
        Area {
            folder: top.to_owned(),
            has_subfolders: !self.is_home_or_top(top),
            // A file in /Users/Shared gets /Users as its root, which must not include the home folder.
            except: self.home.clone().filter(|home| !top.starts_with(home)),
        }
    }
}

#[derive(Clone, Debug)]
struct Area {
    folder: PathBuf,
    has_subfolders: bool,
    except: Option<PathBuf>,
}

impl Area {
    fn contains(&self, path: &Path) -> bool {
        let is_within =
            if self.has_subfolders { path.starts_with(&self.folder) } else { path.parent() == Some(&self.folder) };
        is_within && !self.except.as_ref().is_some_and(|except| path.starts_with(except))
    }
}

/// The areas that one opened file or folder may refer to.
#[derive(Clone, Debug)]
pub(crate) struct Root {
    /// The first is the root folder itself.
    areas: Vec<Area>,
}

impl Root {
    /// The root for the files in these folders, plus the `extra` folders that the user allows.
    pub fn new(folders: &[&Path], extra: &[PathBuf]) -> Self {
        let edges = Edges::of_this_user();
        let mut areas = Vec::new();
        for folder in folders {
            areas.extend(real_path(folder).map(|folder| edges.area_of(&folder)));
        }
        for folder in extra {
            areas.extend(real_path(folder).map(|folder| Area { folder, has_subfolders: true, except: None }));
        }
        Self { areas }
    }

    /// The root of one file. If that is a link, the paths in it may be relative to the folder of the link's target.
    pub fn of_file(file: &Path, extra: &[PathBuf]) -> Self {
        let target = real_path(file).unwrap_or_else(|| file.to_owned());
        Self::new(&[file.parent().unwrap_or(Path::new("")), target.parent().unwrap_or(&target)], extra)
    }

    /// Why the file at `path` may not be read or written. It is `None` if it may be.
    pub fn refusal(&self, path: &Path) -> Option<String> {
        // A web page has only the files that it was given.
        if cfg!(target_arch = "wasm32") {
            return None;
        }
        let Some(real) = future_path(path) else { return Some("cannot be traced to a folder".to_owned()) };
        if self.areas.iter().any(|area| area.contains(&real)) {
            return None;
        }
        let root = match self.areas.first() {
            Some(area) if area.has_subfolders => format!("outside the root folder {}", area.folder.display()),
            Some(area) => format!("but a file in {} reaches only those beside it", area.folder.display()),
            None => "outside the root folder".to_owned(),
        };
        Some(format!("leads to \"{}\", {root}", real.display()))
    }
}

/// The path with its links followed. An empty one is the working folder.
pub(crate) fn real_path(path: &Path) -> Option<PathBuf> {
    let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
    match path.canonicalize() {
        Ok(real) => Some(real),
        // Some virtual drives of Windows, such as RAM disks, cannot resolve paths. They have no links either.
        Err(_) if cfg!(windows) && path.exists() => std::path::absolute(path).ok(),
        Err(_) => None,
    }
}

/// Like [`real_path`], for a path whose last parts need not exist yet.
pub(crate) fn future_path(path: &Path) -> Option<PathBuf> {
    if path.as_os_str().is_empty() || path.symlink_metadata().is_ok() {
        return real_path(path);
    }
    Some(future_path(path.parent()?)?.join(path.file_name()?))
}

/// Whether Windows would contact another computer to look at this path: `\\host\share`, or `\??\UNC\host\share`.
pub(super) fn is_network_path(name: &str) -> bool {
    matches!(name.trim_start().as_bytes(), [b'/' | b'\\', b'/' | b'\\' | b'?', ..])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reaches(folder: &str, path: &str) -> bool {
        let shared = ["/home/u/Downloads", "/tmp"].map(PathBuf::from).to_vec();
        let edges = Edges { home: Some("/home/u".into()), shared };
        edges.area_of(Path::new(folder)).contains(Path::new(path))
    }

    #[test]
    fn a_file_reaches_the_highest_folder_below_an_edge() {
        assert!(reaches("/home/u/Downloads/pack/maps", "/home/u/Downloads/pack/art/t.png"));
        assert!(!reaches("/home/u/Downloads/pack/maps", "/home/u/Downloads/pack 2/t.png"));
        assert!(reaches("/home/u/games/one/maps", "/home/u/games/shared/t.png"));
        assert!(!reaches("/home/u/games/one/maps", "/home/u/Pictures/t.png"));
        assert!(reaches("/srv/a/b", "/srv/c/t.png"));
        assert!(!reaches("/srv/a/b", "/etc/t.png"));
    }

    #[test]
    fn a_file_directly_in_an_edge_reaches_no_higher() {
        assert!(reaches("/home/u/Downloads", "/home/u/Downloads/art/t.png"));
        assert!(!reaches("/home/u/Downloads", "/home/u/t.png"));
        assert!(reaches("/home/u", "/home/u/t.png"));
        assert!(!reaches("/home/u", "/home/u/Pictures/t.png"));
        assert!(reaches("/", "/t.png"));
        assert!(!reaches("/", "/srv/t.png"));
    }

    #[test]
    fn the_home_is_not_reached_from_beside_it() {
        assert!(reaches("/home/shared/pack", "/home/shared/t.png"));
        assert!(!reaches("/home/shared/pack", "/home/u/Pictures/t.png"));
    }

    #[test]
    fn network_paths_are_told_in_each_spelling() {
        let network = [r"\\host\a\b.png", "//host/a/b.png", r"/\host\a", r"\\?\UNC\host\a", r"\??\UNC\host\a"];
        assert!(network.into_iter().all(is_network_path));
        assert!(![r"\art\b.png", "/art/b.png", r"C:\b.png", "b.png"].into_iter().any(is_network_path));
    }
}
