//! Finds the files that an atlas names, even if the names were written on another computer.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::input::InputFile;
use super::listing::is_junk;
use super::store::{Index, Store, components, folder_of};
use crate::error::{Cause, Error, ErrorKind, Remedy, Result};
use crate::formats::names::{IMAGE_EXTENSIONS, fold_case, has_extension, split_extension};
use crate::formats::warnings::Warnings;

/// How many folders above a file its project's root may be.
#[cfg(feature = "engines")]
const MAX_PROJECT_DEPTH: usize = 16;

/// Finds the files that other files refer to, and remembers where it looked.
pub(in crate::formats) struct Locator {
    pub store: Store,
    index: Index,
    /// The files that were read, and those that were looked for but not found. A change to any of them matters.
    pub consulted: Vec<PathBuf>,
    /// The files whose encoding was guessed, so that the names in them may be wrong.
    pub garbled: HashSet<PathBuf>,
}

impl Locator {
    pub fn new(store: Store) -> Self {
        Self { store, index: Index::default(), consulted: Vec::new(), garbled: HashSet::new() }
    }

    /// Tries `name` as a relative path, then as a bare file name beside `atlas`, then as an absolute path. That comes
    /// last because, in a copy of a project, it leads to the original project's file.
    pub fn named(&mut self, atlas: &InputFile, name: &str, warnings: &mut Warnings) -> Result<Option<InputFile>> {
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

    /// The file at a path from the root of the project that `from` is in. That is the nearest folder that has the file
    /// `marker`. In a part of a project, it is the nearest that has the path, or an ending of it.
    #[cfg(feature = "engines")]
    pub fn in_project(
        &mut self,
        from: &InputFile,
        marker: &str,
        name: &str,
        warnings: &mut Warnings,
    ) -> Result<Option<InputFile>> {
        let path = components(name);
        let mut above = |path: &[&str]| {
            let mut paths = (0..MAX_PROJECT_DEPTH).map(|depth| [&vec![".."; depth], path].concat());
            paths.position(|path| !self.store.find(&mut self.index, from, &path).is_empty())
        };
        let depth = above(&[marker]).or_else(|| above(&path)).unwrap_or(0);
        if let Some(file) = self.find_unique(from, &[vec![".."; depth], path.clone()].concat())? {
            return Ok(Some(file));
        }
        for start in path.len().saturating_sub(MAX_PROJECT_DEPTH).max(1)..path.len() {
            if let Some(file) = self.find_unique(from, &path[start..])? {
                warnings.add(
                    &from.path,
                    format!("it names \"{name}\"; using \"{}\" in its place", path[start..].join("/")),
                );
                return Ok(Some(file));
            }
        }
        Ok(None)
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
            // A renamed copy of an atlas still names the original's image.
            let has_own_name =
                default_image_names(&atlas.name()).iter().any(|own| fold_case(own) == fold_case(&file.name()));
            if is_only_page
                && !has_own_name
                && let Ok(Some(own)) = self.image_of_own_name(atlas)
            {
                let (used, own) = (file.name(), own.name());
                warnings.add(
                    &atlas.path,
                    format!("it names {used}, which is used, but {own} is beside it and may be meant"),
                );
            }
            return Ok(file);
        }
        let is_garbled = self.garbled.contains(&atlas.path) && !name.is_ascii();
        let missing = match name {
            "" => "it names no image".to_owned(),
            _ if is_garbled => format!("\"{name}\" is missing, perhaps since the atlas's encoding is not UTF-8"),
            _ => format!("\"{name}\" is missing"),
        };
        if !is_only_page {
            return Err(atlas.error(Cause::not_found(format!("the page {missing}; put it beside the atlas"))));
        }
        let found = self.image_of_own_name(atlas)?.or_else(|| is_garbled.then(|| self.only_image_beside(atlas))?);
        if let Some(file) = found {
            warnings.add(&atlas.path, format!("{missing}; using {}", file.path.display()));
            return Ok(file);
        }
        let cause = Cause::not_found(format!("{missing}, and no image beside it has the atlas's name"));
        Err(atlas.error(cause.with_remedy(Remedy::Image)))
    }

    fn image_of_own_name(&mut self, atlas: &InputFile) -> Result<Option<InputFile>> {
        for candidate in default_image_names(&atlas.name()) {
            if let Some(file) = self.beside(atlas, &candidate)?.filter(|file| file.path != atlas.path) {
                return Ok(Some(file));
            }
        }
        Ok(None)
    }

    fn only_image_beside(&mut self, atlas: &InputFile) -> Option<InputFile> {
        let mut images = self.store.siblings(atlas);
        images.retain(|file| has_extension(&file.name(), &IMAGE_EXTENSIONS) && !is_junk(&file.name()));
        let [image] = images.try_into().ok()?;
        self.consulted.push(image.path.clone());
        Some(image)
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
