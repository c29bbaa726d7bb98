//! Finds the files that a file names, even if the names were written on another computer.
//!
//! Readers reach other files only through a [`Locator`], which keeps them within the root folder.
//!
//! The first of these that exists is used. All but the absolute path ignore letter case and Unicode form.
//!
//! 1. The path from the naming file's folder, with either separator.
//! 2. The bare file name, beside that file.
//! 3. The path itself, if it is absolute.
//! 4. The atlas's own name with an image's extension, if there is only one page.
//! 5. The only image beside the atlas, if the name is garbled by an unknown encoding.
//!
//! Using a file other than the one named gives a warning. So does naming one image while another has the atlas's own
//! name.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::input::InputFile;
use super::listing::is_junk;
use super::root::{Root, is_network_path, real_path};
use super::store::{Index, Store, components, folder_of};
use crate::error::{Cause, Error, ErrorKind, Remedy, Result};
use crate::names::{IMAGE_EXTENSIONS, fold_case, has_extension, split_extension};
use crate::warnings::Warnings;

/// If a project path is missing, its suffixes are tried beside the referring file, up to this many components.
const MAX_ENDING: usize = 16;

/// Finds the files that other files refer to, and remembers where it looked.
pub(crate) struct Locator {
    pub store: Store,
    index: Index,
    /// The folders that the user allows besides the root folder.
    extra_roots: Vec<PathBuf>,
    /// The root folder of the opened file. It is set when that file first refers to another.
    root: Option<Root>,
    /// Why files that exist were not read, by their case-folded names.
    refusals: HashMap<String, String>,
    /// The files that were read, and those that were looked for but not found. A change to any of them matters.
    pub consulted: Vec<PathBuf>,
    /// The files whose encoding was guessed, so that the names in them may be wrong.
    pub garbled: HashSet<PathBuf>,
}

impl Locator {
    pub fn new(store: Store, extra_roots: &[PathBuf]) -> Self {
        Self {
            store,
            index: Index::default(),
            extra_roots: extra_roots.to_vec(),
            root: None,
            refusals: HashMap::new(),
            consulted: Vec::new(),
            garbled: HashSet::new(),
        }
    }

    /// Tries `name` as a relative path, then as a bare file name beside `atlas`, then as an absolute path. The absolute
    /// path comes last because, in a copy of a project, it leads to the original project's file.
    pub fn named(&mut self, atlas: &InputFile, name: &str, warnings: &mut Warnings) -> Result<Option<InputFile>> {
        let path = components(name.trim());
        let Some(bare) = path.last() else { return Ok(None) };
        self.refusals.remove(&fold_case(bare));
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
        match found {
            Some(file) => {
                self.warn_of_substitute(atlas, name, &file, warnings);
                Ok(Some(file))
            }
            None if is_absolute(name) => Ok(self.absolute(atlas, name)),
            None => Ok(None),
        }
    }

    fn absolute(&mut self, from: &InputFile, name: &str) -> Option<InputFile> {
        let is_allowed_share =
            || self.extra_roots.iter().any(|root| root.has_root() && Path::new(name).starts_with(root));
        if is_network_path(name) && matches!(self.store, Store::Disk) && !is_allowed_share() {
            self.refusals.insert(key_of(name), "is a network path, outside the root folder".to_owned());
            return None;
        }
        let file = self.store.get(Path::new(name)).filter(|file| self.reaches(from, file))?;
        self.consulted.push(file.path.clone());
        Some(file)
    }

    fn warn_of_substitute(&self, from: &InputFile, name: &str, used: &InputFile, warnings: &mut Warnings) {
        let used = used.path.display();
        match self.refusal(name) {
            Some(refusal) => {
                warnings.add(&from.path, format!("{refusal}; using \"{used}\" in its place{}", Remedy::Root.hint()));
            }
            None => warnings.add(&from.path, format!("it names \"{name}\"; using \"{used}\" in its place")),
        }
    }

    /// The cause to report when `from` names a file that was not found.
    pub fn missing(&self, from: &InputFile, name: &str) -> Cause {
        if let Some(refusal) = self.refusal(name) {
            return refusal;
        }
        if self.garbled.contains(&from.path) && !name.is_ascii() {
            return Cause::not_found(format!("\"{name}\" is missing, perhaps since the atlas's encoding is not UTF-8"));
        }
        Cause::not_found(format!("\"{name}\" is missing"))
    }

    /// The cause, if a file of this name was passed over for being outside the root folder.
    pub fn refusal(&self, name: &str) -> Option<Cause> {
        let reason = self.refusals.get(&key_of(name))?;
        Some(Cause::not_found(format!("\"{name}\" {reason}")).with_remedy(Remedy::Root))
    }

    /// The file at a path relative to the project folder, which is the nearest folder above `from` that has the file
    /// `marker`. With no marker, it is the nearest folder that has the path. Failing that, suffixes of the path are
    /// tried beside `from`.
    pub fn in_project(
        &mut self,
        from: &InputFile,
        marker: &str,
        name: &str,
        warnings: &mut Warnings,
    ) -> Result<Option<InputFile>> {
        let path = components(name);
        self.refusals.remove(&key_of(name));
        let levels = self.levels_up_to(from, &[marker]).or_else(|| self.levels_up_to(from, &path)).unwrap_or(0);
        if let Some(file) = self.find_unique(from, &above(levels, &path))? {
            return Ok(Some(file));
        }
        for start in path.len().saturating_sub(MAX_ENDING).max(1)..path.len() {
            if let Some(file) = self.find_unique(from, &path[start..])? {
                self.warn_of_substitute(from, name, &file, warnings);
                return Ok(Some(file));
            }
        }
        Ok(None)
    }

    /// The files with these extensions in the project that `from` is in. If no folder has the file `marker`, the folder
    /// of `from` is searched.
    pub fn all_in_project(&mut self, from: &InputFile, marker: &str, extensions: &[&str]) -> Result<Vec<InputFile>> {
        let levels = self.levels_up_to(from, &[marker]).unwrap_or(0);
        let mut files = self.store.below(&folder_above(from, levels))?;
        files.retain(|file| has_extension(&file.name(), extensions) && self.reaches(from, file));
        Ok(files)
    }

    /// How many levels to go up from the folder of `from` until there is a file at `path`.
    fn levels_up_to(&mut self, from: &InputFile, path: &[&str]) -> Option<usize> {
        (0..self.depth_of(from)).find(|&levels| !self.find(from, &above(levels, path)).is_empty())
    }

    /// The files with this extension in the nearest folder that has any, searching from the folder of `from` up to the
    /// root folder.
    pub fn nearest_above(&mut self, from: &InputFile, extension: &str) -> Vec<InputFile> {
        let ending = format!(".{extension}");
        for levels in 0..self.depth_of(from) {
            let is_wanted = |name: &str| fold_case(name).ends_with(&ending) && !name.starts_with("._");
            let mut files = self.store.within(&folder_above(from, levels), is_wanted);
            files.retain(|file| self.reaches(from, file));
            if !files.is_empty() {
                files.sort_by(|one, other| one.path.cmp(&other.path));
                self.consulted.extend(files.iter().map(|file| file.path.clone()));
                return files;
            }
        }
        Vec::new()
    }

    /// How many folders hold the file, counting its own and the topmost.
    fn depth_of(&self, file: &InputFile) -> usize {
        let real = real_path(folder_of(file)).filter(|_| matches!(self.store, Store::Disk));
        real.as_deref().unwrap_or(folder_of(file)).ancestors().count()
    }

    /// The file of this name beside `other`, in any letter case.
    pub fn beside(&mut self, other: &InputFile, name: &str) -> Result<Option<InputFile>> {
        self.find_unique(other, &[name])
    }

    /// The image of an atlas page. For a single-page atlas, an image with the atlas's own name is the fallback.
    pub fn page(
        &mut self,
        atlas: &InputFile,
        name: &str,
        is_only_page: bool,
        warnings: &mut Warnings,
    ) -> Result<InputFile> {
        if let Some(file) = self.named(atlas, name, warnings)? {
            // A renamed copy of an atlas still names the original's image.
            let mut own_names = default_image_names(&atlas.name());
            own_names.push(format!("{}.png", atlas.name()));
            let has_own_name = own_names.iter().any(|own| fold_case(own) == fold_case(&file.name()));
            if is_only_page
                && !has_own_name
                && let Ok(Some(own)) = self.image_of_own_name(atlas)
            {
                let message = format!(
                    "it names {}, which is used, but {} is beside it and may be meant",
                    file.name(),
                    own.name()
                );
                warnings.add(&atlas.path, message);
            }
            return Ok(file);
        }
        let missing = if name.is_empty() { Cause::not_found("it names no image") } else { self.missing(atlas, name) };
        if !is_only_page {
            return Err(atlas.error(missing.prefixed("the page ").suffixed("; put it beside the atlas")));
        }
        let is_garbled = self.garbled.contains(&atlas.path) && !name.is_ascii();
        let mut found = self.image_of_own_name(atlas)?;
        if found.is_none() && is_garbled {
            found = self.only_image_beside(atlas);
        }
        if let Some(file) = found {
            let hint = self.refusal(name).map_or("", |_| Remedy::Root.hint());
            warnings.add(&atlas.path, format!("{missing}; using {}{hint}", file.path.display()));
            return Ok(file);
        }
        let own_names = default_image_names(&atlas.name());
        let refusal = self.refusal(name).or_else(|| own_names.iter().find_map(|own| self.refusal(own)));
        let missing = missing.suffixed(", and no image beside it has the atlas's name").with_remedy(Remedy::Image);
        Err(atlas.error(refusal.unwrap_or(missing)))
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
        let is_image = |name: &str| has_extension(name, &IMAGE_EXTENSIONS) && !is_junk(name);
        let mut images = self.store.within(folder_of(atlas), is_image);
        images.retain(|image| self.reaches(atlas, image));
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
        let mut found = self.find(atlas, path);
        let consulted = match found.as_slice() {
            [] if path.last().is_some_and(|name| self.refusal(name).is_some()) => return Ok(None),
            [] => folder_of(atlas).join(path.iter().collect::<PathBuf>()),
            [file] => file.path.clone(),
            [one, other, ..] => {
                let wanted = path.join("/");
                let one = one.path.display();
                let other = other.path.display();
                let cause = Cause::new(ErrorKind::Ambiguous, format!("\"{wanted}\" may be {one} or {other}"));
                return Err(atlas.error(cause.with_remedy(Remedy::Image)));
            }
        };
        self.consulted.push(consulted);
        Ok(found.pop())
    }

    fn find(&mut self, from: &InputFile, path: &[&str]) -> Vec<InputFile> {
        let mut found = self.store.find(&mut self.index, from, path);
        found.retain(|file| self.reaches(from, file));
        found
    }

    /// Whether `file` is within the root folder. If it is not, the reason is kept for the message.
    fn reaches(&mut self, from: &InputFile, file: &InputFile) -> bool {
        let Some(reason) = self.why_not(from, &file.path) else { return true };
        self.refusals.insert(fold_case(&file.name()), reason);
        false
    }

    /// Why `from` may not name this path, which need not exist.
    pub fn why_not(&mut self, from: &InputFile, path: &Path) -> Option<String> {
        if !matches!(self.store, Store::Disk) {
            return None;
        }
        self.root.get_or_insert_with(|| Root::of_file(&from.path, &self.extra_roots)).refusal(path)
    }

    /// The file at exactly this path from the folder of `from`, in any letter case.
    pub fn relative(&mut self, from: &InputFile, name: &str) -> Result<Option<InputFile>> {
        if is_absolute(name) { Ok(self.absolute(from, name)) } else { self.find_unique(from, &components(name)) }
    }

    /// The wanted files in the folder that is `levels` above that of `from`, and in those below it.
    pub fn all_below(
        &mut self,
        from: &InputFile,
        levels: usize,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<InputFile>> {
        let folder = folder_above(from, levels);
        if self.why_not(from, &folder.join("any")).is_some() {
            return Ok(Vec::new());
        }
        let mut files = self.store.below(&folder)?;
        files.retain(|file| is_wanted(&file.name()) && self.reaches(from, file));
        Ok(files)
    }

    /// How many levels above the folder of `from` there is one of this name.
    pub fn levels_to_folder(&self, from: &InputFile, name: &str) -> Option<usize> {
        let real = real_path(folder_of(from)).filter(|_| matches!(self.store, Store::Disk));
        real.as_deref().unwrap_or(folder_of(from)).ancestors().position(|folder| folder.ends_with(name))
    }
}

/// The path that a name in the file `from` stands for, with either separator. A network path is refused unless it is in
/// one of `roots`, since even looking at it would contact another computer.
pub(crate) fn resolve(from: &Path, name: &str, roots: &[PathBuf]) -> Result<PathBuf, Cause> {
    if is_network_path(name) && !roots.iter().any(|root| root.has_root() && Path::new(name).starts_with(root)) {
        let cause = Cause::not_found(format!("\"{name}\" is a network path, outside the root folder"));
        return Err(cause.with_remedy(Remedy::Root));
    }
    if is_absolute(name) {
        let foreign =
            || Cause::not_found(format!("\"{name}\" is a path of another system; make it relative to this file"));
        return Some(PathBuf::from(name)).filter(|path| path.is_absolute()).ok_or_else(foreign);
    }
    let mut path = from.parent().unwrap_or(Path::new("")).to_owned();
    path.extend(components(name));
    if path.as_os_str().is_empty() {
        path.push(".");
    }
    // A final separator says that it is a folder.
    if name.ends_with(['/', '\\']) {
        path.push("");
    }
    Ok(path)
}

/// The case-folded last part of a path.
fn key_of(name: &str) -> String {
    fold_case(components(name.trim()).last().unwrap_or(&""))
}

fn above<'a>(levels: usize, path: &[&'a str]) -> Vec<&'a str> {
    [&vec![".."; levels], path].concat()
}

fn folder_above(file: &InputFile, levels: usize) -> PathBuf {
    let parents: PathBuf = std::iter::repeat_n("..", levels).collect();
    folder_of(file).join(parents)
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
