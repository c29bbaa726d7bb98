//! Looks up files on disk or in memory, ignoring letter case and Unicode form.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::input::InputFile;
use crate::fs;
use crate::names::fold_case;

/// Where an import's files are.
#[derive(Clone)]
pub(crate) enum Store {
    Disk,
    Memory(Arc<[InputFile]>),
}

/// Files by their case-folded names. Each folder is listed once, however many pages an atlas has.
#[derive(Default)]
pub(super) struct Index {
    folders: HashMap<PathBuf, HashMap<String, Vec<OsString>>>,
    memory: HashMap<String, Vec<usize>>,
}

/// Splits a path at either separator, and resolves `.` and inner `..` components.
pub(super) fn components(path: &str) -> Vec<&str> {
    let mut components = Vec::new();
    for component in path.split(['/', '\\']).filter(|component| !matches!(*component, "" | ".")) {
        if component == ".." && components.last().is_some_and(|last| *last != "..") {
            components.pop();
        } else {
            components.push(component);
        }
    }
    components
}

fn normal(path: &Path) -> PathBuf {
    components(&path.to_string_lossy()).into_iter().collect()
}

pub(super) fn folder_of(file: &InputFile) -> &Path {
    file.path.parent().unwrap_or(Path::new(""))
}

impl Store {
    /// The file at `path`, relative to the folder of `from`. Failing that, all files that differ from it only in
    /// letter case or Unicode form.
    pub(super) fn find(&self, index: &mut Index, from: &InputFile, path: &[&str]) -> Vec<InputFile> {
        let Self::Memory(files) = self else {
            let found = path.iter().fold(vec![folder_of(from).to_owned()], |folders, component| {
                folders.iter().flat_map(|folder| index.matching_entries(folder, component)).collect()
            });
            return found.into_iter().filter(|path| fs::is_file(path)).map(InputFile::on_disk).collect();
        };
        let wanted = components(&format!("{}/../{}", from.path.display(), path.join("/"))).join("/");
        let matches = index.matching_files(files, &wanted).iter().map(|&at| files[at].clone());
        let exact = matches.clone().find(|file| components(&file.path.to_string_lossy()).join("/") == wanted);
        match exact {
            Some(file) => vec![file],
            None => matches.collect(),
        }
    }

    /// The files directly in a folder whose names are wanted.
    pub fn within(&self, folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<InputFile> {
        match self {
            Self::Disk => {
                let names = fs::list(&folder.join(".")).unwrap_or_default();
                let wanted = names.iter().filter(|name| is_wanted(&name.to_string_lossy()));
                wanted.filter_map(|name| self.get(&folder.join(name))).collect()
            }
            Self::Memory(files) => {
                let folder = normal(folder);
                let inside = files.iter().filter(|file| normal(folder_of(file)) == folder);
                inside.filter(|file| is_wanted(&file.name())).cloned().collect()
            }
        }
    }

    /// The files in a folder and in those below it, apart from hidden ones.
    pub(super) fn below(&self, folder: &Path) -> crate::error::Result<Vec<InputFile>> {
        Ok(match self {
            Self::Disk => {
                let paths = super::listing::walk_all(folder, true, |name| !name.starts_with('.'))?;
                paths.into_iter().map(InputFile::on_disk).collect()
            }
            Self::Memory(files) => {
                let folder = normal(folder);
                files.iter().filter(|file| normal(&file.path).starts_with(&folder)).cloned().collect()
            }
        })
    }

    /// The file of exactly this name.
    pub fn get(&self, path: &Path) -> Option<InputFile> {
        match self {
            Self::Disk => fs::is_file(path).then(|| InputFile::on_disk(path.to_owned())),
            Self::Memory(files) => files.iter().find(|file| file.path == path).cloned(),
        }
    }
}

impl Index {
    fn matching_entries(&mut self, folder: &Path, name: &str) -> Vec<PathBuf> {
        if fs::exists(&folder.join(name)) {
            return vec![folder.join(name)];
        }
        let entries = self.folders.entry(folder.to_owned()).or_insert_with(|| {
            let mut entries: HashMap<String, Vec<OsString>> = HashMap::new();
            for name in fs::list(&folder.join(".")).unwrap_or_default() {
                entries.entry(fold_case(&name.to_string_lossy())).or_default().push(name);
            }
            entries
        });
        let mut found: Vec<_> =
            entries.get(&fold_case(name)).into_iter().flatten().map(|name| folder.join(name)).collect();
        found.sort();
        found
    }

    fn matching_files(&mut self, files: &[InputFile], path: &str) -> &[usize] {
        if self.memory.is_empty() {
            for (at, file) in files.iter().enumerate() {
                self.memory.entry(fold_case(&components(&file.path.to_string_lossy()).join("/"))).or_default().push(at);
            }
        }
        self.memory.get(&fold_case(path)).map_or(&[], Vec::as_slice)
    }
}
