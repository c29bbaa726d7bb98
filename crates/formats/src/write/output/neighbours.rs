//! The sheets that are in an output's folder already, whose pages an export must leave alone.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::signature;
use crate::error::{Cause, Error, ErrorKind, Result};
use crate::files::{future_path, is_junk, real_path};
use crate::fs;
use crate::names::{IMAGE_EXTENSIONS, fold_case, has_extension};
use crate::write::transaction::parent_of;

/// A name in a folder, which is the same for every way to spell it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Entry(PathBuf, String);

impl Entry {
    pub fn at(path: &Path) -> Self {
        let folder = future_path(parent_of(path)).unwrap_or_else(|| parent_of(path).to_owned());
        Self(folder, fold_case(&path.file_name().unwrap_or_default().to_string_lossy()))
    }
}

/// A sheet on the disk.
pub struct OldSheet {
    description: PathBuf,
    /// Its description, its pages and its further descriptions.
    pub files: Vec<PathBuf>,
    /// Those files, and what the links among them lead to.
    entries: HashSet<Entry>,
}

impl OldSheet {
    /// It has no files if there is no sheet at this path.
    pub fn read(description: &Path) -> Self {
        #[cfg(feature = "atlases")]
        let files = crate::read::files_of_atlas(description);
        #[cfg(not(feature = "atlases"))]
        let files: Vec<PathBuf> = Vec::new();
        let targets = files.iter().filter(|file| file.is_symlink()).filter_map(|file| real_path(file));
        let entries = files.iter().cloned().chain(targets).map(|file| Entry::at(&file)).collect();
        Self { description: description.to_owned(), files, entries }
    }

    pub fn has(&self, path: &Path) -> bool {
        self.entries.contains(&Entry::at(path))
    }
}

/// The sheets that have each file. A folder is read once, and only when a file in it is in the way.
#[derive(Default)]
pub struct Neighbours {
    folders: HashSet<PathBuf>,
    owners: HashMap<Entry, Vec<Rc<OldSheet>>>,
}

impl Neighbours {
    /// The description of a sheet other than `own` that has the file at `path`.
    pub fn other_owner(&mut self, path: &Path, own: &OldSheet) -> Option<PathBuf> {
        if !fs::exists(path) {
            return None;
        }
        self.read_folder(parent_of(path));
        // A Godot scene that uses our sheet has its pages too, and goes on working when they change together.
        let is_other = |sheet: &&Rc<OldSheet>| !own.has(&sheet.description) && !sheet.has(&own.description);
        let owner = self.owners.get(&Entry::at(path))?.iter().find(is_other)?;
        Some(owner.description.clone())
    }

    fn read_folder(&mut self, folder: &Path) {
        if !self.folders.insert(folder.to_owned()) {
            return;
        }
        let mut names = fs::list(folder).unwrap_or_default();
        names.sort();
        for name in names {
            let text = name.to_string_lossy();
            if is_junk(&text) || has_extension(&text, &IMAGE_EXTENSIONS) {
                continue;
            }
            let sheet = Rc::new(OldSheet::read(&folder.join(name)));
            for entry in &sheet.entries {
                self.owners.entry(entry.clone()).or_default().push(Rc::clone(&sheet));
            }
        }
    }
}

/// Refuses to put anything else in the place of a page that we packed, since its sheet would then show nonsense.
pub fn check_not_a_page(path: &Path) -> Result<()> {
    let sheet = signature::sheet_of(path).map(|name| path.with_file_name(name));
    // A build that cannot read the sheet trusts the page's signature.
    let needs_page =
        |sheet: &Path| if cfg!(feature = "engines") { OldSheet::read(sheet).has(path) } else { sheet.exists() };
    match sheet {
        Some(sheet) if needs_page(&sheet) => Err(needed_by(path, &sheet)),
        _ => Ok(()),
    }
}

pub fn needed_by(path: &Path, sheet: &Path) -> Error {
    let sheet = sheet.file_name().unwrap_or_default().display();
    let message = format!("it belongs to the sheet {sheet}, which needs it; choose another name");
    Error::in_file(path, Cause::new(ErrorKind::AlreadyExists, message))
}
