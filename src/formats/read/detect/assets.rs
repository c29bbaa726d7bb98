//! Sorts a folder's files into the things that can be opened.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use super::sniff::{self, Kind};
use crate::error::{ErrorKind, Result};
use crate::formats::files::{self, HEAD_BYTES, InputFile, Store};
use crate::formats::names::{IMAGE_EXTENSIONS, has_extension, sort_naturally};
use crate::formats::parallel::parallel_map;
use crate::formats::progress::Progress;
use crate::formats::read::builder::series;
use crate::formats::read::job::Job;
use crate::formats::read::options::Import;
use crate::formats::read::{atlas, dragonbones, maps};

/// Something in a folder that opens as one sheet.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Asset {
    /// Its path within the folder, with `/` between the parts. A sequence is named for what its files have in common.
    pub name: String,
    /// What to pass to [`Import::open`].
    pub paths: Vec<PathBuf>,
}

/// Lists what can be opened in a folder, and perhaps in those below it, in natural order. Numbered images are one
/// asset, and so is an atlas, a skeleton or a map along with the files that it refers to. Only a map's pixels are decoded.
///
/// ```
/// let assets = kineograph::formats::find_assets("assets", true)?;
/// let fox = assets.iter().find(|asset| asset.name == "fox").unwrap();
/// assert_eq!(kineograph::Import::default().open(&fox.paths)?.frames().len(), 22);
/// # Ok::<(), kineograph::Error>(())
/// ```
///
/// # Errors
/// If the folder cannot be read, or it has over 200,000 files and folders.
#[doc(alias = "browse", alias = "scan")]
pub fn find_assets(folder: impl AsRef<Path>, in_subfolders: bool) -> Result<Vec<Asset>> {
    let root = folder.as_ref();
    let files = Vec::from_iter(files::walk(root, in_subfolders)?.into_iter().map(InputFile::on_disk));
    let examined = parallel_map(&files, &Progress::default(), |file| Ok(examine(file)))?;
    let mut found = Vec::from_iter(files.iter().zip(examined).filter_map(|(file, examined)| Some((file, examined?))));
    // A skeleton comes before its atlas, and the packs of a multipack may all refer to each other.
    let (mut owned, mut owners) = (HashSet::new(), Vec::from_iter(&found));
    owners.sort_by_key(|(_, (kind, _))| *kind != Kind::Skeleton);
    for (file, (_, used)) in owners {
        if !owned.contains(&without_detours(&file.path)) {
            owned.extend(
                used.iter().map(|path| without_detours(path)).filter(|path| *path != without_detours(&file.path)),
            );
        }
    }
    found.retain(|(file, _)| !owned.contains(&without_detours(&file.path)));
    let by_folder = found.chunk_by(|one, other| one.0.path.parent() == other.0.path.parent());
    Ok(by_folder.flat_map(|files| group(root, &Vec::from_iter(files.iter().map(|(file, it)| (*file, it.0))))).collect())
}

/// `a/../b` as `b`. It is only for comparing, so links do not matter.
fn without_detours(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut short, part| {
        if part == Component::ParentDir && short.file_name().is_some() {
            _ = short.pop()
        } else {
            short.push(part)
        }
        short
    })
}

/// A file's kind and the files that it refers to, unless it is of no interest. A broken one is listed, so that its
/// error can be seen.
fn examine(file: &InputFile) -> Option<(Kind, Vec<PathBuf>)> {
    let mut job = Job::new(&Import::default(), Store::Disk);
    let kind = sniff::kind(file).unwrap_or(Kind::Unknown);
    let sheet = match kind {
        Kind::Unknown => return has_extension(&file.name(), &IMAGE_EXTENSIONS).then(|| (Kind::Still, Vec::new())),
        Kind::Skeleton => dragonbones::read(&mut job, file),
        Kind::Map => maps::read(&mut job, file),
        Kind::Atlas if file.head(HEAD_BYTES).is_ok_and(|head| atlas::has_keywords(&head)) => {
            atlas::read(&mut job, file)
        }
        Kind::Atlas => return None,
        _ => return Some((kind, Vec::new())),
    };
    match sheet {
        Ok(_) => Some((kind, job.locator.consulted)),
        Err(error) => (error.kind() != ErrorKind::Unsupported).then(|| (kind, Vec::new())),
    }
}

/// The assets among the files of one folder.
fn group(root: &Path, files: &[(&InputFile, Kind)]) -> Vec<Asset> {
    let folder = files[0].0.path.parent().unwrap_or(root);
    let names = Vec::from_iter(files.iter().map(|(file, _)| file.name()));
    let stills = names.iter().map(|name| &**name).enumerate().filter(|(index, _)| files[*index].1 == Kind::Still);
    let (mut assets, mut is_grouped) = (Vec::new(), vec![false; files.len()]);
    for series in series::find(stills).into_iter().filter(|series| series.members.len() > 1) {
        let is_whole_folder = series.members.len() == files.len();
        if series.is_clip || is_whole_folder {
            series.members.iter().for_each(|(_, index)| is_grouped[*index] = true);
            let is_named_by_folder = folder != root && (is_whole_folder || series.name.is_empty());
            let own_name = if series.name.is_empty() { &names[series.members[0].1] } else { &*series.name };
            let name = if is_named_by_folder { folder.to_owned() } else { folder.join(own_name) };
            let paths = series.members.iter().map(|(_, index)| files[*index].0.path.clone()).collect();
            assets.push(Asset { name: files::relative_name(root, &name), paths });
        }
    }
    let single = files.iter().zip(is_grouped).filter(|(_, is_grouped)| !is_grouped).map(|((file, _), _)| &file.path);
    assets.extend(single.map(|path| Asset { name: files::relative_name(root, path), paths: vec![path.clone()] }));
    sort_naturally(&mut assets, |asset| asset.name.clone());
    assets
}
