//! Parses XML, with the bare `&` and `<` that Adobe Animate writes in names. Declared entities are not expanded.

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::decode::check_nesting;
use super::tree::{Member, Value};
use crate::error::Cause;
use crate::files::TRUNCATED;

pub struct Element {
    /// Its name, without a namespace.
    pub name: String,
    /// An object whose values are text.
    pub attributes: Value,
    /// Whether its attributes could all be told apart.
    pub is_well_formed: bool,
    pub children: Vec<Element>,
    pub text: String,
}

pub struct Document {
    pub root: Element,
    /// What stopped the parser before the root's end. The tree has all that came before it.
    pub fault: Option<Cause>,
}

impl Element {
    fn new(tag: &BytesStart<'_>) -> Self {
        let mut members = Vec::new();
        let mut is_well_formed = true;
        // The check for duplicates takes quadratic time.
        for attribute in tag.attributes().with_checks(false) {
            let Ok(attribute) = attribute else {
                is_well_formed = false;
                break;
            };
            let raw = attribute.value.replace("\r\n", " ").replace(['\t', '\n', '\r'], " ");
            // Text with a bare ampersand is from a program that escapes nothing.
            let text = unescape(&raw).unwrap_or(raw.as_str().into());
            members.push(Member::new(attribute.key.local_name().into_inner(), Value::untyped(text)));
        }
        let name = tag.local_name().into_inner().to_owned();
        let attributes = Value::Object(members);
        Self { name, attributes, is_well_formed, children: Vec::new(), text: String::new() }
    }

    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// The elements within it at any depth, in the order of the file.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut stack = vec![self.children.iter()];
        std::iter::from_fn(move || {
            loop {
                if let Some(element) = stack.last_mut()?.next() {
                    stack.push(element.children.iter());
                    return Some(element);
                }
                stack.pop();
            }
        })
    }
}

pub fn parse(text: &str) -> Result<Document, Cause> {
    let mut reader = quick_xml::Reader::from_str(text);
    let config = reader.config_mut();
    config.allow_dangling_amp = true;
    config.expand_empty_elements = true;
    let mut open: Vec<Element> = Vec::new();
    let fault = loop {
        let text = match reader.read_event() {
            Ok(Event::Start(tag)) => {
                open.push(Element::new(&tag));
                check_nesting(open.len() - 1)?;
                continue;
            }
            Ok(Event::End(_)) => match close(&mut open) {
                Some(root) => return Ok(Document { root, fault: None }),
                None => continue,
            },
            Ok(Event::Text(text)) => text.to_string(),
            Ok(Event::CData(text)) => text.to_string(),
            Ok(Event::GeneralRef(name)) => {
                let raw = format!("&{};", &*name);
                unescape(&raw).map_or_else(|_| raw.clone(), String::from)
            }
            Ok(Event::Eof) | Err(quick_xml::Error::Syntax(_)) => break Cause::corrupt(TRUNCATED),
            Ok(_) => continue,
            Err(error) => break Cause::corrupt(format!("it is not valid XML: {error}")).with_source(error),
        };
        // White space between elements is layout.
        if let Some(element) = open.last_mut().filter(|element| element.children.is_empty()) {
            element.text += &text;
        }
    };
    while !open.is_empty() {
        if let Some(root) = close(&mut open) {
            return Ok(Document { root, fault: Some(fault) });
        }
    }
    Err(fault)
}

/// Ends the innermost element, and returns it if it is the root.
fn close(open: &mut Vec<Element>) -> Option<Element> {
    let element = open.pop()?;
    let Some(parent) = open.last_mut() else { return Some(element) };
    parent.children.push(element);
    None
}
