//! What is in a folder: its subfolders, what can be opened, and the rest.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use kineograph::formats::{assets_among, find_assets, fs, is_junk, sort_naturally};
use kineograph::{Grid, Import, Result};

use crate::content::decoded_bytes;
use crate::viewer::absolute;

/// A picture with fewer cells may as well be one frame of something that has a few parts.
const MIN_CELLS_OF_A_SHEET: usize = 4;
/// Larger pictures are not searched for a grid, to keep a listing quick.
const MAX_SHEET_BYTES: u64 = 32 << 20;

#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    Folder(PathBuf),
    /// Files and folders that were chosen together.
    Chosen(Vec<PathBuf>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Folder,
    Asset,
    /// A file of no format that we read. Opening it says what to save it as.
    Other,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    pub kind: Kind,
    /// What to open. There is at least one.
    pub paths: Vec<PathBuf>,
    /// The other files that it needs.
    pub refers_to: Vec<PathBuf>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Scope {
    /// Whether what is in the subfolders is listed in their place.
    pub subfolders: bool,
    /// Whether numbered images are listed one by one.
    pub each_file: bool,
}

impl Entry {
    fn of(path: &Path, kind: Kind) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self { name, kind, paths: vec![path.to_owned()], refers_to: Vec::new() }
    }
}

impl Place {
    /// The place to browse, unless the paths are one thing to play.
    pub fn of_several(paths: &[PathBuf]) -> Option<Self> {
        let [path] = paths else {
            let assets = assets_among(paths).ok()?;
            let are_frames = assets.iter().all(|(path, is_whole)| !is_whole && fs::is_file(path));
            let are_several = assets.len() > 1 && (!are_frames || are_sheets(paths));
            return are_several.then(|| Self::Chosen(paths.iter().map(|path| absolute(path)).collect()));
        };
        let place = Some(Self::Folder(absolute(path))).filter(|_| fs::is_folder(path))?;
        let entries = place.list(Scope::default()).ok()?;
        let has_folders = entries.iter().any(|entry| entry.kind == Kind::Folder);
        let assets: Vec<_> = entries.iter().filter(|entry| entry.kind == Kind::Asset).collect();
        // Subfolders beside a sequence, such as one of backups, do not count.
        let is_one = matches!(assets[..], [only] if only.paths.len() > 1 || !has_folders);
        (!is_one).then_some(place)
    }

    pub fn list(&self, scope: Scope) -> Result<Vec<Entry>> {
        match self {
            Self::Folder(folder) => list_folder(folder, scope),
            Self::Chosen(paths) => {
                let mut entries = Vec::new();
                for (path, _) in assets_among(paths)? {
                    let entry = Entry::of(&path, if fs::is_folder(&path) { Kind::Folder } else { Kind::Asset });
                    if entry.kind == Kind::Folder && scope.subfolders {
                        let below = |inner: Entry| Entry { name: format!("{}/{}", entry.name, inner.name), ..inner };
                        entries.extend(list_folder(&path, scope)?.into_iter().map(below));
                    } else {
                        entries.push(entry);
                    }
                }
                sort_naturally(&mut entries, |entry| entry.name.clone());
                Ok(entries)
            }
        }
    }
}

fn list_folder(folder: &Path, scope: Scope) -> Result<Vec<Entry>> {
    let mut assets = Vec::new();
    for asset in find_assets(folder, scope.subfolders)? {
        if asset.paths.len() > 1 && (scope.each_file || are_sheets(&asset.paths)) {
            assets.extend(asset.paths.iter().map(|path| {
                let name =
                    path.strip_prefix(folder).unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
                Entry { name, ..Entry::of(path, Kind::Asset) }
            }));
        } else {
            assets.push(Entry { name: asset.name, kind: Kind::Asset, paths: asset.paths, refers_to: asset.refers_to });
        }
    }
    let used = assets.iter().flat_map(|asset| asset.paths.iter().chain(&asset.refers_to));
    let used: HashSet<PathBuf> = used.map(|path| absolute(path)).collect();
    let mut names = fs::list(folder)?;
    names.retain(|name| !is_junk(&name.to_string_lossy()) && name != "__MACOSX");
    sort_naturally(&mut names, |name| name.to_string_lossy().into_owned());
    let paths = names.iter().map(|name| folder.join(name)).filter(|path| !used.contains(&absolute(path)));
    let (folders, others): (Vec<_>, Vec<_>) = paths.partition(|path| fs::is_folder(path));
    let folders = folders.iter().filter(|_| !scope.subfolders).map(|path| Entry::of(path, Kind::Folder));
    let others = others.iter().map(|path| Entry::of(path, Kind::Other));
    Ok(folders.chain(assets).chain(others).collect())
}

/// Whether numbered images are each a sheet, and so not the frames of one animation.
fn are_sheets(paths: &[PathBuf]) -> bool {
    let cells = |path: &PathBuf| {
        let import = Import::default();
        let picture = import.open_lazy(&[path]).ok().filter(|picture| decoded_bytes(picture) <= MAX_SHEET_BYTES)?;
        let picture = import.load(picture).ok()?;
        let frame = &picture.frames()[0];
        Some(Grid::detect(&frame.image, &frame.name)?.rects(&frame.image).len())
    };
    [0, paths.len() / 2, paths.len() - 1].iter().all(|&index| cells(&paths[index]) >= Some(MIN_CELLS_OF_A_SHEET))
}

/// What stands for a folder in its thumbnail: its first asset, and rather one of several files, such as a map, or else
/// that of a folder not far below it.
pub fn first_asset(folder: &Path, depth: u32) -> Option<Vec<PathBuf>> {
    let entries = list_folder(folder, Scope::default()).ok()?;
    let assets = entries.iter().filter(|entry| entry.kind == Kind::Asset);
    let own =
        assets.min_by_key(|entry| entry.paths.len() + entry.refers_to.len() == 1).map(|entry| entry.paths.clone());
    let mut below = entries.iter().filter(|entry| entry.kind == Kind::Folder && depth > 0).take(3);
    own.or_else(|| below.find_map(|entry| first_asset(&entry.paths[0], depth - 1)))
}
