//! Finds the files that Godot's resources refer to, by their `uid` or by their path.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use tscn::SectionKind;

use super::resources::{Resource, ResourceFile};
use crate::error::{Cause, Error, Result};
use crate::files::{HEAD_BYTES, InputFile};
use crate::names::{has_extension, split_extension};
use crate::read::job::Job;
use crate::read::text;
use crate::warnings::Warnings;

const PROJECT_FILE: &str = "project.godot";

pub(super) enum Target {
    Resource(Resource),
    /// Any other file, such as an image.
    File(InputFile),
}

/// Follows references to other files, each of which is looked for and parsed once.
#[derive(Default)]
pub(super) struct Loader {
    /// Keyed by the referring file, the path and the `uid`.
    found: HashMap<(PathBuf, String, String), Option<InputFile>>,
    parsed: HashMap<PathBuf, Result<Rc<ResourceFile>>>,
    /// The project's files by their `uid`s, and by the paths of their imported copies. It is read when first needed.
    index: Option<HashMap<String, InputFile>>,
}

impl Loader {
    /// The resource itself, or what it stands for if it is external.
    pub fn resolve(&mut self, job: &mut Job, resource: Resource) -> Result<Target> {
        if resource.section().kind != SectionKind::ExtResource {
            return Ok(Target::Resource(resource));
        }
        let file = self.file_of(job, &resource)?;
        if !has_extension(&file.name(), &["tres"]) {
            return Ok(Target::File(file));
        }
        let main = self.parse(job, &file)?.sections(SectionKind::Resource).next();
        main.map(Target::Resource).ok_or_else(|| file.error(Cause::corrupt("it has no [resource] section")))
    }

    /// The scene that an external resource stands for.
    pub fn scene(&mut self, job: &mut Job, external: &Resource) -> Result<Rc<ResourceFile>> {
        let file = self.file_of(job, external)?;
        self.parse(job, &file)
    }

    /// The image that Godot imported as `copy`, a file in its hidden cache.
    pub fn source_of(&mut self, job: &mut Job, from: &InputFile, copy: &str) -> Result<InputFile> {
        let source = self.look_up(job, from, copy)?;
        source.ok_or_else(|| from.error(Cause::not_found(format!("no image of the project is imported as {copy:?}"))))
    }

    fn parse(&mut self, job: &mut Job, file: &InputFile) -> Result<Rc<ResourceFile>> {
        let parsed = self.parsed.entry(file.path.clone()).or_insert_with(|| {
            let text = job.read_text(file)?;
            // The trees of all these files stay in memory together.
            job.reserve(text::parsed_bytes(&text) / 4).map_err(|cause| file.error(cause))?;
            ResourceFile::parse(file, &text)
        });
        parsed.as_ref().map(Rc::clone).map_err(Error::duplicate)
    }

    fn file_of(&mut self, job: &mut Job, external: &Resource) -> Result<InputFile> {
        let from = &external.owner.file;
        let path = external.section().field_str("path").unwrap_or_default();
        let uid =
            if path.starts_with("uid://") { path } else { external.section().field_str("uid").unwrap_or_default() };
        let key = (from.path.clone(), path.to_owned(), uid.to_owned());
        if !self.found.contains_key(&key) {
            let found = self.find(job, from, path, uid)?;
            self.found.insert(key.clone(), found);
        }
        self.found[&key].clone().ok_or_else(|| from.error(job.locator.missing(from, path)))
    }

    /// Godot goes by the `uid`, since the path is stale once a file has moved. The path is tried first only because
    /// that spares reading the whole project.
    fn find(&mut self, job: &mut Job, from: &InputFile, path: &str, uid: &str) -> Result<Option<InputFile>> {
        let by_path = |job: &mut Job, warnings: &mut Warnings| match path.strip_prefix("res://") {
            Some(path) => job.locator.in_project(from, PROJECT_FILE, path, warnings),
            None => job.locator.named(from, path, warnings),
        };
        if !uid.is_empty() {
            let mut doubts = Warnings::default();
            if let Some(file) = by_path(job, &mut doubts)?.filter(|_| doubts.take().is_empty())
                && uid_of(job, &file).is_none_or(|own| own == uid)
            {
                return Ok(Some(file));
            }
            if let Some(file) = self.look_up(job, from, uid)? {
                return Ok(Some(file));
            }
        }
        let mut warnings = std::mem::take(&mut job.warnings);
        let found = by_path(job, &mut warnings);
        job.warnings = warnings;
        found
    }

    fn look_up(&mut self, job: &mut Job, from: &InputFile, key: &str) -> Result<Option<InputFile>> {
        let index = self.index.get_or_insert_with(|| read_index(job, from));
        let Some(file) = index.get(key) else { return Ok(None) };
        let name = file.name();
        let name = if has_extension(&name, &["import"]) { split_extension(&name).0 } else { &name };
        job.locator.beside(file, name)
    }
}

fn read_index(job: &mut Job, from: &InputFile) -> HashMap<String, InputFile> {
    let files = job.locator.all_in_project(from, PROJECT_FILE, &["import", "tres", "tscn"]).unwrap_or_else(|error| {
        job.warnings.lose(error, "files that have moved are not looked for");
        Vec::new()
    });
    let mut index = HashMap::new();
    for file in files {
        let head = head_of(&file);
        let copies = settings(&head).filter(|(key, _)| *key == "path" || key.starts_with("path."));
        let copies = copies.filter(|_| has_extension(&file.name(), &["import"])).map(|(_, path)| path);
        for key in copies.chain(stated_uid(&head)) {
            index.entry(key.to_owned()).or_insert_with(|| file.clone());
        }
    }
    index
}

/// A text resource states its own `uid`. An image's `uid` is in the `.import` file beside it.
fn uid_of(job: &mut Job, file: &InputFile) -> Option<String> {
    let head = if has_extension(&file.name(), &["tres", "tscn"]) { head_of(file) } else { import_settings(job, file) };
    stated_uid(&head).map(str::to_owned)
}

fn stated_uid(head: &str) -> Option<&str> {
    // In a resource, the lines after the first have the uids of other files.
    let own = if head.trim_start().starts_with("[gd_") { head.trim_start().lines().next()? } else { head };
    let start = own.find("\"uid://")? + 1;
    own[start..].split('"').next()
}

/// The text of the `.import` file of an image, which is empty if it has none.
pub(super) fn import_settings(job: &mut Job, image: &InputFile) -> String {
    let file = job.locator.beside(image, &format!("{}.import", image.name()));
    file.ok().flatten().map(|file| head_of(&file)).unwrap_or_default()
}

/// The `key=value` lines of an `.import` file.
pub(super) fn settings(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let pairs = text.lines().filter_map(|line| line.split_once('='));
    pairs.map(|(key, value)| (key.trim(), value.trim().trim_matches('"')))
}

/// An image's `.import` file is about a thousand bytes long.
fn head_of(file: &InputFile) -> String {
    text::decode(&file.head(4 * HEAD_BYTES).unwrap_or_default()).0
}
