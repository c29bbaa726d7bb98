//! Finding the file that an atlas names, though the name may be from another computer.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::file::File;
use super::job::Job;
use super::names::{folded, split_extension};
use super::sniff::{PICTURE_EXTENSIONS, has_extension};
use crate::error::Result;

#[derive(Clone, Copy)]
pub(super) enum Store<'a> {
    Disk,
    Memory(&'a [(&'a str, &'a [u8])]),
}

/// Files by their folded names, listed once, so that the pages of an atlas do not each search them all.
#[derive(Default)]
pub(super) struct Index {
    folders: HashMap<PathBuf, HashMap<String, Vec<OsString>>>,
    memory: HashMap<String, Vec<usize>>,
}

/// The steps of a path that has either separator, with `.` and inner `..` worked out.
fn steps(path: &str) -> Vec<&str> {
    let mut steps = Vec::new();
    for step in path.split(['/', '\\']).filter(|step| !matches!(*step, "" | ".")) {
        if step == ".." && steps.last().is_some_and(|last| *last != "..") {
            steps.pop();
        } else {
            steps.push(step);
        }
    }
    steps
}

fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || path.split(['/', '\\']).next().is_some_and(|first| first.ends_with(':'))
}

fn folder_of<'f>(file: &'f File<'_>) -> &'f Path {
    file.path.parent().unwrap_or(Path::new(""))
}

impl<'a> Store<'a> {
    /// The file at these steps from `from`; or else all that differ only in case or Unicode form.
    fn find(self, index: &mut Index, from: &File<'_>, path: &[&str]) -> Vec<File<'a>> {
        let Self::Memory(files) = self else {
            let found = path.iter().fold(vec![folder_of(from).to_owned()], |folders, step| {
                folders.iter().flat_map(|folder| index.entries_like(folder, step)).collect()
            });
            return found.into_iter().filter(|path| path.is_file()).map(File::on_disk).collect();
        };
        let wanted = steps(&format!("{}/../{}", from.path.display(), path.join("/"))).join("/");
        let alike = index.files_like(files, &wanted).iter().map(|&at| files[at]);
        let exact = alike.clone().find(|(name, _)| steps(name).join("/") == wanted);
        let found = exact.map_or_else(|| alike.collect(), |file| vec![file]);
        found.into_iter().map(|(name, bytes)| File::in_memory(name, bytes)).collect()
    }

    /// The file of exactly this name.
    pub fn get(self, path: &Path) -> Option<File<'a>> {
        match self {
            Self::Disk => path.is_file().then(|| File::on_disk(path.to_owned())),
            Self::Memory(files) => {
                files.iter().find(|(name, _)| Path::new(name) == path).map(|(name, bytes)| File::in_memory(name, bytes))
            }
        }
    }
}

impl Index {
    fn entries_like(&mut self, folder: &Path, name: &str) -> Vec<PathBuf> {
        if folder.join(name).exists() {
            return vec![folder.join(name)];
        }
        let entries = self.folders.entry(folder.to_owned()).or_insert_with(|| {
            let mut entries: HashMap<String, Vec<OsString>> = HashMap::new();
            for name in folder.join(".").read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name()) {
                entries.entry(folded(&name.to_string_lossy())).or_default().push(name);
            }
            entries
        });
        let mut found: Vec<_> =
            entries.get(&folded(name)).into_iter().flatten().map(|name| folder.join(name)).collect();
        found.sort();
        found
    }

    fn files_like(&mut self, files: &[(&str, &[u8])], path: &str) -> &[usize] {
        if self.memory.is_empty() {
            for (at, (name, _)) in files.iter().enumerate() {
                self.memory.entry(folded(&steps(name).join("/"))).or_default().push(at);
            }
        }
        self.memory.get(&folded(path)).map_or(&[], Vec::as_slice)
    }
}

/// Looks at the relative path, then for the bare name beside `atlas`, then at the absolute path.
/// That comes last since, in a copy of a project, it leads to the old project's file.
pub(super) fn named<'a>(job: &mut Job<'a>, atlas: &File<'_>, name: &str) -> Result<Option<File<'a>>> {
    let path = steps(name.trim());
    let Some(bare) = path.last() else { return Ok(None) };
    let mut found = None;
    if !is_absolute(name) {
        found = one_at(job, atlas, &path)?;
        if let Some(file) = found.take_if(|file| steps(&file.path.to_string_lossy()).ends_with(&[bare])) {
            return Ok(Some(file));
        }
    }
    if found.is_none() {
        found = one_at(job, atlas, &[bare])?;
    }
    let Some(file) = found else {
        let absolute = job.store.get(Path::new(name)).filter(|_| is_absolute(name));
        job.consulted.extend(absolute.iter().map(|file| file.path.clone()));
        return Ok(absolute);
    };
    job.warn(atlas, format!("it names \"{name}\"; using {} in its place", file.path.display()));
    Ok(Some(file))
}

/// The file of this name beside another, in any letter case.
pub(super) fn beside<'a>(job: &mut Job<'a>, other: &File<'_>, name: &str) -> Result<Option<File<'a>>> {
    one_at(job, other, &[name])
}

/// The picture of a page. If that is the only one, it may also have the atlas's own name.
pub(super) fn page<'a>(job: &mut Job<'a>, atlas: &File<'_>, name: &str, is_only: bool) -> Result<File<'a>> {
    if let Some(path) = &job.import.image {
        job.consulted.push(path.clone());
        return match job.store.get(path) {
            _ if !is_only => Err(atlas.error("one picture was given for it, but it has several pages")),
            found => found.ok_or_else(|| crate::Error::file(path, "there is no such file")),
        };
    }
    if let Some(file) = named(job, atlas, name)? {
        return Ok(file);
    }
    let missing = if name.is_empty() { "it names no picture".to_owned() } else { format!("\"{name}\" is missing") };
    if !is_only {
        return Err(atlas.error(format!("the page {missing}; put it beside the atlas")));
    }
    for candidate in own_names(&atlas.name()) {
        if let Some(file) = one_at(job, atlas, &[&candidate])?.filter(|file| file.path != atlas.path) {
            job.warn(atlas, format!("{missing}; using {}", file.path.display()));
            return Ok(file);
        }
    }
    Err(atlas.error(format!("{missing}, and no picture beside it has its own name; --image says which to use")))
}

/// `hero.json` and `hero.atlas.txt` both suggest `hero.png`, and so does `hero.png.json`.
fn own_names(atlas: &str) -> Vec<String> {
    let stem = split_extension(atlas).0;
    if has_extension(stem, &PICTURE_EXTENSIONS) {
        return vec![stem.to_owned()];
    }
    let mut stems = vec![stem, split_extension(stem).0];
    stems.dedup();
    stems.iter().flat_map(|stem| PICTURE_EXTENSIONS.map(|extension| format!("{stem}.{extension}"))).collect()
}

fn one_at<'a>(job: &mut Job<'a>, atlas: &File<'_>, path: &[&str]) -> Result<Option<File<'a>>> {
    let mut found = job.store.find(&mut job.index, atlas, path);
    job.consulted.push(match found.as_slice() {
        [] => folder_of(atlas).join(path.iter().collect::<PathBuf>()),
        [file] => file.path.clone(),
        [one, other, ..] => {
            let (wanted, one, other) = (path.join("/"), one.path.display(), other.path.display());
            return Err(atlas.error(format!("\"{wanted}\" may be {one} or {other}; --image says which to use")));
        }
    });
    Ok(found.pop())
}
