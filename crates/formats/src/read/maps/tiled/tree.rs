//! Gives Tiled's XML the shape of its JSON, so that one reader serves both.

use crate::error::Result;
use crate::read::maps::builder::MapBuilder;
use crate::read::text::xml::{self, Element};
use crate::read::text::{Member, Value, json};

/// Parses the builder's current file.
pub(in crate::read::maps) fn parse(builder: &mut MapBuilder<'_>) -> Result<Value> {
    let text = builder.job.read_text(&builder.file)?;
    if !text.trim_start().starts_with('<') {
        return json::parse(&text).map_err(|cause| builder.error(cause));
    }
    let xml::Document { root, fault } = xml::parse(&text).map_err(|cause| builder.error(cause))?;
    if let Some(cause) = fault {
        let error = builder.error(cause);
        builder.job.warnings.forgive_error(error, "what comes before that is read")?;
    }
    if root.descendants().chain([&root]).any(|element| !element.is_well_formed) {
        builder.warn("an element's attributes are not valid XML, and some are left out");
    }
    Ok(Value::Object(members(root)))
}

/// What an `<image>` gives the element that it is in. JSON has no `imagedata`.
fn image_members(image: Element) -> Vec<Member> {
    let rename = |member: Member| {
        let key = match &*member.key {
            "source" => "image",
            "trans" => "transparentcolor",
            "width" => "imagewidth",
            "data" => "imagedata",
            _ => return None,
        };
        Some(Member::new(key, member.value))
    };
    members(image).into_iter().filter_map(rename).collect()
}

fn members(element: Element) -> Vec<Member> {
    let Element { name, attributes, children, text, .. } = element;
    let mut own = if let Value::Object(attributes) = attributes { attributes } else { Vec::new() };
    match &*name {
        "layer" => own.push(Member::new("type", Value::Text("tilelayer".to_owned()))),
        "objectgroup" | "imagelayer" | "group" => own.push(Member::new("type", Value::Text(name.clone()))),
        "data" | "chunk" | "property" | "item" | "text" if !text.trim().is_empty() => {
            let key = match &*name {
                "data" | "chunk" => "data",
                "text" => "text",
                _ => "value",
            };
            own.push(Member::new(key, Value::Text(text.replace("\r\n", "\n"))));
        }
        _ => {}
    }
    let mut lists = Vec::<(&str, Vec<Value>)>::new();
    for child in children {
        let list = match (&*name, &*child.name) {
            (_, "data" | "properties" | "animation") => {
                own.extend(members(child));
                continue;
            }
            (_, "image") => {
                own.extend(image_members(child));
                continue;
            }
            ("map" | "group", "layer" | "objectgroup" | "imagelayer" | "group") => "layers",
            ("map", "tileset") => "tilesets",
            ("data" | "chunk", "tile") => "data",
            ("objectgroup", "object") => "objects",
            (_, "tile") => "tiles",
            (_, "chunk") => "chunks",
            (_, "frame") => "animation",
            (_, "property") => "properties",
            (_, "item") => "value",
            _ => {
                own.push(Member::new(child.name.clone(), Value::Object(members(child))));
                continue;
            }
        };
        let child = Value::Object(members(child));
        match lists.iter_mut().find(|(key, _)| *key == list) {
            Some((_, items)) => items.push(child),
            None => lists.push((list, vec![child])),
        }
    }
    own.extend(lists.into_iter().map(|(key, items)| Member::new(key, Value::List(items))));
    own
}
