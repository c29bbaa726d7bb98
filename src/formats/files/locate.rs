//! Finds the files that an atlas names, even if the names were written on another computer.

use std::path::{Path, PathBuf};

use super::input::InputFile;
use super::store::{Index, Store, components, folder_of};
use crate::error::{Cause, Error, ErrorKind, Remedy, Result};
use crate::formats::names::{IMAGE_EXTENSIONS, has_extension, split_extension};
use crate::formats::warnings::Warnings;

/// Finds the files that other files refer to, and remembers where it looked.
pub(in crate::formats) struct Locator {
    pub store: Store,
    index: Index,
    /// The files that were read, and those that were looked for but not found. A change to any of them matters.
    pub consulted: Vec<PathBuf>,
}

impl Locator {
    pub fn new(store: Store) -> Self {
        Self { store, index: Index::default(), consulted: Vec::new() }
    }

    /// Tries `name` as a relative path, then as a bare file name beside `atlas`, then as an absolute path. That comes
    /// last because, in a copy of a project, it leads to the original project's file.
    pub fn named(
        &mut self,
        atlas: &InputFile,
        name: &str,
        warnings: &mut Warnings,
    ) -> Result<Option<InputFile>> {
        let path = components(name.trim());
        let Some(bare) = path.last() else { return Ok(None) };
        let mut found = None;
        if !is_absolute(name) {
            found = self.find_unique(atlas, &path)?;
            if let Some(file) = found.take_if(|file| components(&file.path.to_string_lossy()).ends_with(&[bare])) {
                return Ok(Some(file));
            }
        }
        if found.is_none() {
            found = self.beside(atlas, bare)?;
        }
        let Some(file) = found else {
            let absolute = self.store.get(Path::new(name)).filter(|_| is_absolute(name));
            self.consulted.extend(absolute.iter().map(|file| file.path.clone()));
            return Ok(absolute);
        };
        warnings.add(&atlas.path, format!("it names \"{name}\"; using {} in its place", file.path.display()));
        Ok(Some(file))
    }

    /// The file of this name beside `other`, in any letter case.
    pub fn beside(&mut self, other: &InputFile, name: &str) -> Result<Option<InputFile>> {
        self.find_unique(other, &[name])
    }

    /// The image of an atlas page. That of an atlas's only page may also have the atlas's own name.
    pub fn page(
        &mut self,
        atlas: &InputFile,
        name: &str,
        is_only_page: bool,
        warnings: &mut Warnings,
    ) -> Result<InputFile> {
        if let Some(file) = self.named(atlas, name, warnings)? {
            return Ok(file);
        }
        let missing = if name.is_empty() { "it names no image".to_owned() } else { format!("\"{name}\" is missing") };
        if !is_only_page {
            return Err(atlas.error(Cause::not_found(format!("the page {missing}; put it beside the atlas"))));
        }
        for candidate in default_image_names(&atlas.name()) {
            if let Some(file) = self.beside(atlas, &candidate)?.filter(|file| file.path != atlas.path) {
                warnings.add(&atlas.path, format!("{missing}; using {}", file.path.display()));
                return Ok(file);
            }
        }
        let cause = Cause::not_found(format!("{missing}, and no image beside it has the atlas's name"));
        Err(atlas.error(cause.with_remedy(Remedy::Image)))
    }

    /// The file at exactly this path, which the user gave.
    pub fn exact(&mut self, path: &Path) -> Result<InputFile> {
        self.consulted.push(path.to_owned());
        self.store.get(path).ok_or_else(|| Error::in_file(path, Cause::not_found("there is no such file")))
    }

    /// It is an error if several files match.
    fn find_unique(&mut self, atlas: &InputFile, path: &[&str]) -> Result<Option<InputFile>> {
        let mut found = self.store.find(&mut self.index, atlas, path);
        self.consulted.push(match found.as_slice() {
            [] => folder_of(atlas).join(path.iter().collect::<PathBuf>()),
            [file] => file.path.clone(),
            [one, other, ..] => {
                let (wanted, one, other) = (path.join("/"), one.path.display(), other.path.display());
                let cause = Cause::new(ErrorKind::Ambiguous, format!("\"{wanted}\" may be {one} or {other}"));
                return Err(atlas.error(cause.with_remedy(Remedy::Image)));
            }
        });
        Ok(found.pop())
    }
}

/// Whether the path is absolute on Unix or on Windows.
fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || path.split(['/', '\\']).next().is_some_and(|first| first.ends_with(':'))
}

/// `hero.json` and `hero.atlas.txt` both suggest `hero.png`, and so does `hero.png.json`.
fn default_image_names(atlas: &str) -> Vec<String> {
    let stem = split_extension(atlas).0;
    if has_extension(stem, &IMAGE_EXTENSIONS) {
        return vec![stem.to_owned()];
    }
    let mut stems = vec![stem, split_extension(stem).0];
    stems.dedup();
    stems.iter().flat_map(|stem| IMAGE_EXTENSIONS.map(|extension| format!("{stem}.{extension}"))).collect()
}
