//! Finds the project that goes with the files that a user opens.

use std::path::{Path, PathBuf};

use super::{EXTENSION, Project, plan};
use crate::error::{Error, Result, require};
use crate::files;
use crate::fs;
use crate::join::name_of;
use crate::names::sort_naturally;
use crate::warnings::Warnings;

impl Project {
    /// The project of a file, a folder, a pattern or several images. It is the one that is saved beside them, such as
    /// `hero.kine.toml` for `hero.png`, or else a new one that will be. A project file is its own project.
    ///
    /// You have named these files yourself, so this project reads them wherever they are.
    ///
    /// # Errors
    /// If there are no paths, or the project file has a mistake.
    pub fn beside(paths: &[impl AsRef<Path>]) -> Result<Self> {
        let paths: Vec<PathBuf> = paths.iter().map(|path| path.as_ref().to_owned()).collect();
        require!(!paths.is_empty(), "there are no files to read");
        if let [path] = &paths[..]
            && Self::is_named_so(path)
        {
            return Self::open(path);
        }
        let named: Vec<PathBuf> = pattern_of(&paths).map_or(paths.clone(), |pattern| vec![pattern]);
        let named: Vec<PathBuf> = named.iter().map(|path| with_name(path)).collect();
        let folder = common_folder(&named);
        let sources: Vec<String> = named.iter().map(|path| relative(path, folder)).collect();
        let stem = name_of(&named[0]);
        let whole_name = named[0].file_name().unwrap_or_default().to_string_lossy().replace('%', "");
        // `hero.png` and `hero.gif` cannot share `hero.kine.toml`.
        let names = [stem.clone(), whole_name].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
        let mut free = None;
        for (tried, name) in names.enumerate() {
            let path = folder.join(format!("{name}.{EXTENSION}"));
            if fs::exists(&path) {
                let project = Self::open(&path)?;
                if matches!(&project.plan.sources[..], [only] if are_same(&only.paths, &sources)) {
                    return Ok(Self { given: paths, ..project });
                }
            } else {
                free.get_or_insert(path);
                if tried > 0 {
                    break;
                }
            }
        }
        let value = match &sources[..] {
            [one] => toml_edit::Value::from(one),
            _ => sources.iter().collect(),
        };
        let text = format!("version = {}\n\n[[source]]\npath = {value}\n", plan::VERSION);
        let project = Self::parse(free.unwrap_or_default(), &text);
        let project = project.map_err(|error| Error::invalid(error.message()).with_path(&paths[0]))?;
        Ok(Self { given: paths, ..project })
    }
}

/// `.` and `..` have no name to go by.
fn with_name(path: &Path) -> PathBuf {
    let plain: PathBuf = path.components().collect();
    if plain.file_name().is_some() { plain } else { path.canonicalize().unwrap_or(plain) }
}

fn common_folder(paths: &[PathBuf]) -> &Path {
    let holds_all = |folder: &&Path| paths.iter().all(|path| path.starts_with(folder));
    paths[0].ancestors().skip(1).find(holds_all).unwrap_or(Path::new(""))
}

fn relative(path: &Path, folder: &Path) -> String {
    let text = path.strip_prefix(folder).unwrap_or(path).to_string_lossy();
    text.replace(std::path::MAIN_SEPARATOR, "/").replace(char::is_control, "\u{fffd}")
}

fn are_same(stated: &[String], wanted: &[String]) -> bool {
    let plain = |path: &String| path.replace('\\', "/").trim_start_matches("./").trim_end_matches('/').to_owned();
    stated.iter().map(plain).eq(wanted.iter().map(plain))
}

/// The folder or the pattern that stands for exactly these images. Unlike a list, it takes in frames that are added later.
fn pattern_of(paths: &[PathBuf]) -> Option<PathBuf> {
    let [first, _, ..] = paths else { return None };
    let name = first.file_name()?.to_str()?;
    let end = name.rfind('.').unwrap_or(name.len());
    let end = name[..end].rfind(|character: char| character.is_ascii_digit())? + 1;
    let start = name[..end].trim_end_matches(|character: char| character.is_ascii_digit()).len();
    let with = |number: &str| first.with_file_name(format!("{}{number}{}", &name[..start], &name[end..]));
    let lists_them = |candidate: &PathBuf| {
        let mut listed = files::list(candidate, &[], &mut Warnings::default()).unwrap_or_default();
        sort_naturally(&mut listed, |path| path.to_string_lossy().into_owned());
        listed.iter().map(|path| path.file_name()).eq(paths.iter().map(|path| path.file_name()))
    };
    let are_together = paths.iter().all(|path| path.parent() == first.parent());
    // In a page, the top folder is not one that the user has.
    let least = if cfg!(target_arch = "wasm32") { 2 } else { 1 };
    let is_named = |folder: &&Path| folder.file_name().is_some() && folder.components().count() >= least;
    let folder = first.parent().filter(is_named).map(Path::to_owned);
    let candidates = folder.into_iter().chain([with(&format!("%0{}d", end - start)), with("%d")]);
    candidates.filter(|_| are_together).find(lists_them)
}
