//! Godot's text resources and scenes, and the references between them.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use tscn::{Document, Section, SectionKind, Value};

use crate::error::{Cause, Error, Result};
use crate::formats::files::InputFile;
use crate::formats::names::has_extension;
use crate::formats::read::job::Job;

/// A parsed `.tres` or `.tscn`.
pub(super) struct ResourceFile {
    pub file: InputFile,
    pub document: Document,
    /// The index of each sub-resource's or external resource's section, by whether it is external and by its id.
    by_id: HashMap<(bool, String), usize>,
}

/// A resource that is written out in a file's section.
#[derive(Clone)]
pub(super) struct Resource {
    pub owner: Rc<ResourceFile>,
    pub section: usize,
}

pub(super) enum Target {
    Resource(Resource),
    /// Any other file, such as an image.
    File(InputFile),
}

impl ResourceFile {
    pub fn parse(file: &InputFile, text: &str) -> Result<Rc<Self>> {
        let invalid = |error| Cause::corrupt(format!("it is not a valid Godot file: {error}")).with_source(error);
        let document = Document::parse(text).map_err(|error| file.error(invalid(error)))?;
        let with_ids = document.sections.iter().enumerate().filter_map(|(index, section)| {
            Some(((section.kind == SectionKind::ExtResource, id(&section.field("id")?.value)?), index))
        });
        Ok(Rc::new(Self { file: file.clone(), by_id: with_ids.collect(), document }))
    }
}

/// Godot 3 has numbers as ids, and Godot 4 has text.
fn id(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned).or(value.as_num().map(|number| number.to_string()))
}

impl Resource {
    pub fn section(&self) -> &Section {
        &self.owner.document.sections[self.section]
    }

    pub fn class(&self) -> &str {
        let is_main = self.section().kind == SectionKind::Resource;
        if is_main { self.owner.document.header() } else { self.section() }.field_str("type").unwrap_or_default()
    }

    pub fn property(&self, key: &str) -> Option<&Value> {
        self.section().prop(key).map(|property| &property.value)
    }

    pub fn error(&self, cause: Cause) -> Error {
        self.owner.file.error(cause)
    }

    /// The section that an `ExtResource` or a `SubResource` in this one refers to.
    pub fn referenced(&self, reference: &Value) -> Option<Self> {
        let Value::Call { name, args } = reference else { return None };
        let is_external = ["SubResource", "ExtResource"].iter().position(|known| known == name)? == 1;
        Some(Self {
            owner: Rc::clone(&self.owner),
            section: *self.owner.by_id.get(&(is_external, id(args.first()?)?))?,
        })
    }
}

/// Follows references to other files, each of which is looked for and parsed once.
#[derive(Default)]
pub(super) struct Loader {
    found: HashMap<(PathBuf, String), Option<InputFile>>,
    parsed: HashMap<PathBuf, Result<Rc<ResourceFile>>>,
}

impl Loader {
    /// The resource itself, or what it stands for if it is external.
    pub fn resolve(&mut self, job: &mut Job, resource: Resource) -> Result<Target> {
        if resource.section().kind != SectionKind::ExtResource {
            return Ok(Target::Resource(resource));
        }
        let (from, path) = (&resource.owner.file, resource.section().field_str("path").unwrap_or_default());
        let key = (from.path.clone(), path.to_owned());
        if !self.found.contains_key(&key) {
            let found = match path.strip_prefix("res://") {
                Some(path) => job.locator.in_project(from, "project.godot", path, &mut job.warnings)?,
                None => job.locator.named(from, path, &mut job.warnings)?,
            };
            self.found.insert(key.clone(), found);
        }
        let file = self.found[&key].clone().ok_or_else(|| from.error(job.locator.missing(from, path)))?;
        if !has_extension(path, &["tres"]) {
            return Ok(Target::File(file));
        }
        let parsed = self.parsed.entry(file.path.clone());
        let owner = parsed.or_insert_with(|| ResourceFile::parse(&file, &job.read_text(&file)?));
        let owner = Rc::clone(owner.as_ref().map_err(Error::duplicate)?);
        let main = owner.document.sections.iter().position(|section| section.kind == SectionKind::Resource);
        let section = main.ok_or_else(|| file.error(Cause::corrupt("it has no [resource] section")))?;
        Ok(Target::Resource(Resource { owner, section }))
    }
}
