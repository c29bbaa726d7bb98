//! Sorts a folder's files into the things that can be opened.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use super::atlases::is_clearly_atlas;
use super::sniff::{self, Kind};
use crate::error::{ErrorKind, Result};
use crate::files::{self, InputFile, Store};
use crate::fs;
use crate::names::{IMAGE_EXTENSIONS, has_extension, sort_naturally};
use crate::parallel::parallel_map;
use crate::progress::Progress;
use crate::read::builder::series;
use crate::read::job::Job;
use crate::read::options::Import;
use crate::read::readers;

/// Something in a folder that opens as one sheet.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Asset {
    /// Its path within the folder, with `/` between the parts. A sequence is named for what its files have in common.
    pub name: String,
    /// What to pass to [`Import::open`].
    pub paths: Vec<PathBuf>,
    /// The other files that it refers to, such as an atlas's pages or a map's tilesets.
    pub refers_to: Vec<PathBuf>,
}

/// Lists what can be opened in a folder, and optionally in its subfolders, in natural order. Numbered images are one
/// asset, and so is an atlas, a skeleton or a map along with the files that it refers to. No pixels are decoded.
///
/// ```
/// # std::env::set_current_dir("../..").unwrap();
/// # mod kineograph { pub use kineograph_formats::{self as formats, Import}; }
/// let assets = kineograph::formats::find_assets("assets", true)?;
/// let fox = assets.iter().find(|asset| asset.name == "fox").unwrap();
/// assert_eq!(kineograph::Import::default().open(&fox.paths)?.frames().len(), 22);
/// # Ok::<(), kineograph_core::Error>(())
/// ```
///
/// # Errors
/// If the folder cannot be read, or it has over 200,000 files and folders.
#[doc(alias = "browse", alias = "scan")]
pub fn find_assets(folder: impl AsRef<Path>, in_subfolders: bool) -> Result<Vec<Asset>> {
    let root = folder.as_ref();
    let files: Vec<_> = files::walk(root, in_subfolders)?.into_iter().map(InputFile::on_disk).collect();
    let found = without_owned(parallel_map(&files, &Progress::default(), |file| Ok(examine(file)))?);
    let by_folder = found.chunk_by(|one, other| one.path.parent() == other.path.parent());
    Ok(by_folder.flat_map(|files| group(root, files)).collect())
}

/// The paths that are things of their own, each with whether it is a whole animation, atlas or the like. Files that another of them refers
/// to are left out, as an atlas's page is when a shell expands `hero.*`.
#[doc(hidden)]
pub fn assets_among(paths: &[PathBuf]) -> Result<Vec<(PathBuf, bool)>> {
    let found = parallel_map(paths, &Progress::default(), |path| {
        let unknown = Found { path: path.clone(), kind: Kind::Unknown, refers_to: Vec::new(), is_broken: true };
        let file = InputFile::on_disk(path.clone());
        Ok(examine(&file).or(Some(unknown).filter(|_| fs::is_folder(path) || !files::is_junk(&file.name()))))
    })?;
    Ok(without_owned(found)
        .into_iter()
        .map(|found| (found.path, !matches!(found.kind, Kind::Still | Kind::Unknown)))
        .collect())
}

fn without_owned(examined: Vec<Option<Found>>) -> Vec<Found> {
    let mut found: Vec<_> = examined.into_iter().flatten().collect();
    // A project comes before its sources, and a skeleton before its atlas, and the packs of a multipack may all refer to each other. The pictures of a
    // broken file stay in the list.
    let mut owners: Vec<_> = found.iter().filter(|found| !found.is_broken).collect();
    owners.sort_by_key(|found| (found.kind != Kind::Project, found.kind != Kind::Skeleton));
    let mut owned = HashSet::new();
    for Found { path, refers_to, .. } in owners {
        let own = without_detours(path);
        if !owned.contains(&own) {
            owned.extend(refers_to.iter().map(|path| without_detours(path)).filter(|path| *path != own));
        }
    }
    found.retain(|found| !owned.contains(&without_detours(&found.path)));
    found
}

/// A file that may be an asset or a part of one.
struct Found {
    path: PathBuf,
    kind: Kind,
    refers_to: Vec<PathBuf>,
    is_broken: bool,
}

/// `a/../b` as `b`. It is only for comparing, so links do not matter.
fn without_detours(path: &Path) -> PathBuf {
    let mut short = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir && short.file_name().is_some() {
            short.pop();
        } else {
            short.push(part);
        }
    }
    short
}

/// A broken file is listed too, so that its error can be seen.
fn examine(file: &InputFile) -> Option<Found> {
    let mut job = Job::new(&Import::default(), Store::Disk);
    let kind = match sniff::kind(file).unwrap_or(Kind::Unknown) {
        Kind::Unknown if has_extension(&file.name(), &IMAGE_EXTENSIONS) => Kind::Still,
        Kind::Unknown => return None,
        Kind::Atlas if !is_clearly_atlas(file) => return None,
        kind => kind,
    };
    let error = readers::locate_files(&mut job, file, kind).err();
    if error.as_ref().is_some_and(|error| error.kind() == ErrorKind::Unsupported) {
        return None;
    }
    let mut refers_to = job.locator.consulted;
    refers_to.sort();
    refers_to.dedup();
    refers_to.retain(|path| fs::is_file(path));
    Some(Found { path: file.path.clone(), kind, refers_to, is_broken: error.is_some() })
}

/// The assets among the files of one folder.
fn group(root: &Path, files: &[Found]) -> Vec<Asset> {
    let folder = files[0].path.parent().unwrap_or(root);
    let names: Vec<_> = files.iter().map(|file| file.path.file_name().unwrap_or_default().to_string_lossy()).collect();
    let stills = names.iter().map(|name| &**name).enumerate().filter(|(index, _)| files[*index].kind == Kind::Still);
    let mut assets = Vec::new();
    let mut is_grouped = vec![false; files.len()];
    for series in series::find(stills).into_iter().filter(|series| series.members.len() > 1) {
        let is_whole_folder = series.members.len() == files.len();
        if series.is_clip || is_whole_folder {
            for (_, index) in &series.members {
                is_grouped[*index] = true;
            }
            let is_named_by_folder = folder != root && (is_whole_folder || series.name.is_empty());
            let own_name = if series.name.is_empty() { &names[series.members[0].1] } else { &*series.name };
            let name = if is_named_by_folder { folder.to_owned() } else { folder.join(own_name) };
            let paths = series.members.iter().map(|(_, index)| files[*index].path.clone()).collect();
            assets.push(Asset { name: files::relative_name(root, &name), paths, refers_to: Vec::new() });
        }
    }
    for (file, _) in files.iter().zip(is_grouped).filter(|(_, is_grouped)| !is_grouped) {
        let name = files::relative_name(root, &file.path);
        assets.push(Asset { name, paths: vec![file.path.clone()], refers_to: file.refers_to.clone() });
    }
    sort_naturally(&mut assets, |asset| asset.name.clone());
    assets
}
