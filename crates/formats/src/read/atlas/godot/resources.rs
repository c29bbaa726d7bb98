//! Godot's text resources and scenes, and the references between them.

use std::collections::HashMap;
use std::rc::Rc;

use tscn::{Document, Section, SectionKind, Value};

use crate::error::{Cause, Error, Result};
use crate::files::InputFile;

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

pub(super) type ResourceKey = (usize, usize);

impl ResourceFile {
    pub fn parse(file: &InputFile, text: &str) -> Result<Rc<Self>> {
        let invalid = |error| Cause::corrupt(format!("it is not a valid Godot file: {error}")).with_source(error);
        let document = Document::parse(text).map_err(|error| file.error(invalid(error)))?;
        let with_ids = document.sections.iter().enumerate().filter_map(|(index, section)| {
            Some(((section.kind == SectionKind::ExtResource, id(&section.field("id")?.value)?), index))
        });
        Ok(Rc::new(Self { file: file.clone(), by_id: with_ids.collect(), document }))
    }

    pub fn sections(self: &Rc<Self>, kind: SectionKind) -> impl Iterator<Item = Resource> {
        let indices =
            (0..self.document.sections.len()).filter(move |&index| self.document.sections[index].kind == kind);
        indices.map(|section| Resource { owner: Rc::clone(self), section })
    }

    pub fn is_godot_3(&self) -> bool {
        let format = self.document.header().field("format").and_then(|field| field.value.as_num());
        format.is_some_and(|format| format < 3.0)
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

    /// A property that may be missing. One of the wrong type is an error.
    pub fn read<'a, T>(&'a self, key: &str, convert: impl FnOnce(&'a Value) -> Option<T>) -> Result<Option<T>> {
        let Some(value) = self.property(key) else { return Ok(None) };
        let mistyped = || Cause::corrupt(format!("the {key:?} of a {:?} is not of the right type", self.class()));
        convert(value).map(Some).ok_or_else(|| self.error(mistyped()))
    }

    /// Identifies the resource by its file and its section.
    pub fn key(&self) -> ResourceKey {
        (Rc::as_ptr(&self.owner).addr(), self.section)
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
