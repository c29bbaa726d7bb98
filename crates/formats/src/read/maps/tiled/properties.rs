//! Tiled's custom properties, and the defaults that classes give them.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use super::project::{self, Class};
use crate::error::{Cause, Result};
use crate::map::{Properties, Property};
use crate::read::maps::builder::MapBuilder;
use crate::read::maps::values::{self, text};
use crate::read::text::Value;

/// How deep classes and lists may nest. It also stops a class that contains itself.
const MAX_DEPTH: usize = 64;

/// Reads properties. The project is read when a class is first needed.
#[derive(Default)]
pub(super) struct Classes {
    project: OnceCell<HashMap<String, Class>>,
    defaults: RefCell<HashMap<String, Rc<Properties>>>,
}

impl Classes {
    /// The class of a map, a layer, a tileset or a tile, and its properties over that class's defaults.
    pub fn read(&self, builder: &mut MapBuilder<'_>, owner: &Value, usage: &str) -> Result<(String, Properties)> {
        let class = text(owner, "class");
        let own = self.own(builder, owner)?;
        let properties = self.resolve(builder, &class, &[usage], &[&own])?;
        Ok((class, properties))
    }

    /// The properties that `owner` states itself. One that is unset is null, so that it hides an inherited value.
    pub fn own(&self, builder: &mut MapBuilder<'_>, owner: &Value) -> Result<Properties> {
        // Before Tiled 1.2, its JSON had them as an object.
        if let Some(Property::Class(old)) = owner.hint::<&Value>("properties").map(values::untyped) {
            return Ok(old);
        }
        let entries = owner.hint::<&[Value]>("properties").unwrap_or_default();
        if entries.iter().any(|entry| matches!(entry.hint("type"), Some("class" | "list"))) {
            self.load(builder)?;
        }
        self.read_entries(builder, entries)
    }

    /// Lays each of `layers` over the one before, and all over the defaults of a class that has one of these usages.
    pub fn resolve(
        &self,
        builder: &mut MapBuilder<'_>,
        class: &str,
        usages: &[&str],
        layers: &[&Properties],
    ) -> Result<Properties> {
        let defaults = self.defaults(builder, class, usages)?;
        let mut all = Properties::default();
        for layer in defaults.as_deref().into_iter().chain(layers.iter().copied()) {
            builder.reserve_copy(size_of_all(layer)).map_err(|cause| builder.error(cause))?;
            all = overlay(all, layer.clone(), |_, over| over);
        }
        Ok(values::without_nulls(all))
    }

    fn load(&self, builder: &mut MapBuilder<'_>) -> Result<()> {
        if self.project.get().is_none() {
            let classes = project::read(builder)?;
            self.project.get_or_init(|| classes);
        }
        Ok(())
    }

    fn class(&self, name: &str) -> Option<&Class> {
        self.project.get()?.get(name)
    }

    fn defaults(&self, builder: &mut MapBuilder<'_>, name: &str, usages: &[&str]) -> Result<Option<Rc<Properties>>> {
        if name.is_empty() {
            return Ok(None);
        }
        self.load(builder)?;
        let Some(class) = self.class(name).filter(|class| usages.iter().any(|usage| class.is_for(usage))) else {
            return Ok(None);
        };
        if !self.defaults.borrow().contains_key(name) {
            let defaults = builder.within(class.file.clone(), |builder| {
                if let Some(rival) = &class.rival {
                    builder.warn(format!("its class {name:?} is used, but {rival} has one too, which may be meant"));
                }
                self.read_entries(builder, class.members())
            })?;
            self.defaults.borrow_mut().insert(name.to_owned(), Rc::new(defaults));
        }
        Ok(self.defaults.borrow().get(name).cloned())
    }

    /// A bad entry is left out with a warning.
    fn read_entries(&self, builder: &mut MapBuilder<'_>, entries: &[Value]) -> Result<Properties> {
        let mut properties = Properties::default();
        for entry in entries {
            let name = text(entry, "name");
            let value =
                self.whole(builder, entry, 0).map_err(|cause| cause.prefixed(format!("the property {name:?}: ")));
            if let Some(value) = builder.forgive(value)? {
                properties.0.push((name, value));
            }
        }
        Ok(properties)
    }

    /// An entry's value. A class value has every member, with defaults for the members that the entry does not state.
    fn whole(&self, builder: &mut MapBuilder<'_>, entry: &Value, depth: usize) -> Result<Property, Cause> {
        let stated = self.stated(builder, entry, value_of(entry), depth)?;
        let Property::Class(_) = stated else { return Ok(stated) };
        let mut defaults = Properties::default();
        for member in self.members_of(entry) {
            let value = self.whole(builder, member, depth + 1)?;
            defaults.0.push((text(member, "name"), value));
        }
        builder.reserve_copy(size_of_all(&defaults))?;
        Ok(merge(Property::Class(defaults), stated))
    }

    /// `value` as the type that `entry` has. A class has only the members that are stated.
    fn stated(
        &self,
        builder: &mut MapBuilder<'_>,
        entry: &Value,
        value: Option<&Value>,
        depth: usize,
    ) -> Result<Property, Cause> {
        if depth > MAX_DEPTH {
            return Err(Cause::corrupt(format!("its class contains itself, or nests deeper than {MAX_DEPTH}")));
        }
        let kind = entry.optional("type").unwrap_or("string");
        match (kind, value) {
            // In XML each member has its own type.
            ("class", None) => {
                let mut members = Properties::default();
                for member in entry.list("properties") {
                    let value = self.stated(builder, member, value_of(member), depth + 1)?;
                    members.0.push((text(member, "name"), value));
                }
                Ok(Property::Class(members))
            }
            // In JSON the members' types are only in the class definition.
            ("class", Some(Value::Object(stated))) => {
                let declared = self.members_of(entry).iter().filter_map(|member| Some((member.hint("name")?, member)));
                let declared: HashMap<&str, &Value> = declared.collect();
                let mut members = Properties::default();
                for member in stated {
                    let value = match declared.get(&*member.key) {
                        Some(declared) => self.stated(builder, declared, Some(&member.value), depth + 1)?,
                        None => values::untyped(&member.value),
                    };
                    members.0.push((member.key.to_string(), value));
                }
                Ok(Property::Class(members))
            }
            ("list", Some(Value::List(items))) => {
                let items = items.iter().map(|item| match item {
                    Value::Object(_) => self.whole(builder, item, depth + 1),
                    bare => Ok(values::untyped(bare)),
                });
                Ok(Property::List(items.collect::<Result<_, _>>()?))
            }
            (_, Some(value)) => simple(kind, value),
            (_, None) => Ok(unstated(kind)),
        }
    }

    /// The members of an entry's class, if the project defines the class.
    fn members_of(&self, entry: &Value) -> &[Value] {
        entry.hint("propertytype").and_then(|name| self.class(name)).map_or(&[], Class::members)
    }
}

/// The class of a tile or an object. Tiled 1.9 calls it `class`, and other versions `type`.
pub(super) fn class_or_type(owner: &Value) -> Option<String> {
    ["class", "type"].into_iter().find_map(|key| owner.optional::<String>(key).filter(|class| !class.is_empty()))
}

/// An entry's value. In a file of object types, the key is `default`.
fn value_of(entry: &Value) -> Option<&Value> {
    entry.get("value").or(entry.get("default"))
}

fn simple(kind: &str, value: &Value) -> Result<Property, Cause> {
    Ok(match (kind, value) {
        ("color", Value::Text(unset)) if unset.is_empty() => Property::Null,
        ("bool", _) => Property::Bool(value.read("it")?),
        ("int", _) => values::integer(value)?,
        ("float", _) => Property::Float(value.read("it")?),
        ("color", _) => Property::Color(value.read("it")?),
        ("file", _) => Property::File(value.read("it")?),
        ("object", _) => Property::Object(value.read::<u32>("it")?.to_string()),
        _ => values::untyped(value),
    })
}

/// What a property with no value has.
fn unstated(kind: &str) -> Property {
    match kind {
        "string" => Property::Text(String::new()),
        "bool" => Property::Bool(false),
        "int" => Property::Int(0),
        "float" => Property::Float(0.0),
        "file" => Property::File(String::new()),
        "object" => Property::Object("0".to_owned()),
        "list" => Property::List(Vec::new()),
        _ => Property::Null,
    }
}

/// `over`, with the members that it lacks taken from `under`, at any depth.
fn merge(under: Property, over: Property) -> Property {
    match (under, over) {
        (Property::Class(under), Property::Class(over)) => {
            Property::Class(values::without_nulls(overlay(under, over, merge)))
        }
        (_, over) => over,
    }
}

/// The properties that only `under` has, and then those of `over`. `combine` merges a property that both have.
fn overlay(under: Properties, over: Properties, combine: fn(Property, Property) -> Property) -> Properties {
    if under.0.is_empty() {
        return over;
    }
    let positions: HashMap<String, usize> = over.0.iter().map(|(name, _)| name.clone()).zip(0..).collect();
    let mut over = over.0;
    let mut all = Vec::new();
    for (name, value) in under.0 {
        match positions.get(&name) {
            Some(&at) => over[at].1 = combine(value, std::mem::replace(&mut over[at].1, Property::Null)),
            None => all.push((name, value)),
        }
    }
    all.append(&mut over);
    all.shrink_to_fit();
    Properties(all)
}

/// About the bytes that a copy takes.
pub(super) fn size_of_all(properties: &Properties) -> usize {
    // An allocation takes some bytes more than it is asked for.
    const OVERHEAD: usize = 32;
    fn size_of_one(value: &Property) -> usize {
        let within = match value {
            Property::Text(text) | Property::File(text) | Property::Object(text) => OVERHEAD + text.len(),
            Property::List(items) => OVERHEAD + items.iter().map(size_of_one).sum::<usize>(),
            Property::Class(members) => OVERHEAD + size_of_all(members),
            _ => 0,
        };
        size_of::<Property>() + within
    }
    properties.0.iter().map(|(name, value)| size_of::<String>() + OVERHEAD + name.len() + size_of_one(value)).sum()
}
