//! A folder's assets, which are listed in the background.

use std::path::{Path, PathBuf};
use std::task::Waker;
use std::time::Duration;

use kineograph::Result;
use kineograph::formats::{Asset, find_assets};

use kineograph_demos::task::Task;

#[derive(Clone, PartialEq)]
pub struct Entry {
    pub name: String,
    pub paths: Vec<PathBuf>,
}

pub struct Folder {
    pub path: PathBuf,
    pub has_subfolders: bool,
    assets: Vec<Asset>,
    listing: Option<Task<Vec<Asset>>>,
}

/// In a browser, paths stay as they are.
pub fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned())
}

impl Folder {
    pub fn list(path: &Path, has_subfolders: bool, waker: Waker) -> Self {
        Self::start(path, has_subfolders, waker, move |path| find_assets(path, has_subfolders))
    }

    /// Finds no assets if the path is not a folder, or if it holds one thing to play. Subfolders beside a
    /// sequence, such as one of backups, do not count.
    pub fn list_if_several(path: &Path, waker: Waker) -> Self {
        Self::start(path, true, waker, |path| {
            let is_pack =
                find_assets(path, false).is_ok_and(|assets| !matches!(&assets[..], [only] if only.paths.len() > 1));
            let assets = if is_pack { find_assets(path, true)? } else { Vec::new() };
            Ok(if assets.len() > 1 { assets } else { Vec::new() })
        })
    }

    fn start(
        path: &Path,
        has_subfolders: bool,
        waker: Waker,
        find: impl FnOnce(&Path) -> Result<Vec<Asset>> + Send + 'static,
    ) -> Self {
        let path = absolute(path);
        let task_path = path.clone();
        let listing = Task::start(waker, move || find(&task_path));
        Self { path, has_subfolders, assets: Vec::new(), listing: Some(listing) }
    }

    /// The outcome of the listing, if it ends within `patience`. It is returned only once.
    pub fn finish_listing(&mut self, patience: Duration) -> Option<Result<()>> {
        let outcome = self.listing.as_ref()?.outcome(patience)?;
        self.listing = None;
        match outcome {
            Ok(assets) => {
                self.assets = assets;
                Some(Ok(()))
            }
            Err(error) => Some(Err(error)),
        }
    }

    pub fn is_listing(&self) -> bool {
        self.listing.is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.assets.is_empty()
    }

    /// Every file of every asset.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.assets.iter().flat_map(|asset| asset.paths.iter().chain(&asset.refers_to))
    }

    /// An entry for each asset or, with `each_file`, for each image of a sequence too.
    pub fn entries(&self, each_file: bool) -> impl Iterator<Item = Entry> {
        self.assets.iter().flat_map(move |Asset { name, paths, .. }| {
            let entry = |path: &PathBuf| {
                let name = path.strip_prefix(&self.path).unwrap_or(path).display().to_string();
                Entry { name, paths: vec![path.clone()] }
            };
            if each_file {
                paths.iter().map(entry).collect()
            } else {
                vec![Entry { name: name.clone(), paths: paths.clone() }]
            }
        })
    }
}
