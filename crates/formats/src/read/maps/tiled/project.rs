//! The custom classes of the Tiled project that a map is in.

use std::collections::HashMap;

use super::tree;
use crate::error::Result;
use crate::files::InputFile;
use crate::read::maps::builder::MapBuilder;
use crate::read::maps::values::text;
use crate::read::text::Value;

pub(super) struct Class {
    /// The file that defines it.
    pub file: InputFile,
    /// The name of another project in the same folder that also defines this class.
    pub rival: Option<String>,
    definition: Value,
}

impl Class {
    /// Each member has the same form as a property.
    pub fn members(&self) -> &[Value] {
        self.definition.hint("members").unwrap_or_else(|| self.definition.list("properties"))
    }

    /// Whether it is a class of `map`, `layer`, `object`, `tile` or `tileset`.
    pub fn is_for(&self, usage: &str) -> bool {
        let usages = self.definition.hint::<&[Value]>("useAs");
        usages.is_none_or(|usages| usages.iter().any(|known| matches!(known, Value::Text(known) if known == usage)))
    }
}

/// The classes by their names. There are none if the map is in no project.
pub(super) fn read(builder: &mut MapBuilder<'_>) -> Result<HashMap<String, Class>> {
    let mut classes = HashMap::<String, Class>::new();
    for file in builder.job.locator.nearest_above(builder.map_file, "tiled-project") {
        let own = builder.within(file.clone(), read_project);
        for (name, class) in builder.forgive_file(own)?.unwrap_or_default() {
            match classes.get_mut(&name) {
                Some(first) => first.rival = Some(file.name().into_owned()),
                None => {
                    classes.insert(name, class);
                }
            }
        }
    }
    Ok(classes)
}

fn read_project(builder: &mut MapBuilder<'_>) -> Result<HashMap<String, Class>> {
    let project = tree::parse(builder)?;
    let mut classes = HashMap::new();
    // Before Tiled 1.9, the classes of objects and tiles were in a file of their own.
    if let Some(name) = project.optional::<&str>("objectTypesFile").filter(|name| !name.is_empty()) {
        let object_types = builder.find(name).and_then(|file| builder.within(file, read_object_types));
        classes = builder.forgive_file(object_types)?.unwrap_or_default();
    }
    let types = take_members(project, "propertyTypes").flat_map(items);
    classes.extend(types.filter(|entry| entry.hint("type") == Some("class")).map(|entry| named(builder, entry)));
    Ok(classes)
}

fn read_object_types(builder: &mut MapBuilder<'_>) -> Result<HashMap<String, Class>> {
    let entries = match tree::parse(builder)? {
        Value::List(entries) => entries,
        xml => take_members(xml, "objecttype").collect(),
    };
    Ok(entries.into_iter().map(|entry| named(builder, entry)).collect())
}

fn named(builder: &MapBuilder<'_>, definition: Value) -> (String, Class) {
    (text(&definition, "name"), Class { file: builder.file.clone(), rival: None, definition })
}

fn take_members(object: Value, key: &str) -> impl Iterator<Item = Value> {
    let members = if let Value::Object(members) = object { members } else { Vec::new() };
    members.into_iter().filter(move |member| &*member.key == key).map(|member| member.value)
}

fn items(list: Value) -> Vec<Value> {
    if let Value::List(items) = list { items } else { Vec::new() }
}
