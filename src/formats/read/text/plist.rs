//! Reads Apple's property lists, which are XML or binary.

use serde_core::de::{Deserialize, Deserializer};

use super::tree::{Member, Value};
use super::visitor;
use super::xml::Element;
use crate::error::Cause;

pub const BINARY_MAGIC: &[u8] = b"bplist00";
/// A binary list may use one object many times, so a small file can describe a vast tree. This holds 100,000 frames.
const MAX_BINARY_TREE_BYTES: u64 = 96 << 20;

pub fn from_xml(element: &Element) -> Value {
    match element.name.to_ascii_lowercase().as_str() {
        "plist" => element.children.first().map_or(Value::Null, from_xml),
        "array" => Value::List(element.children.iter().map(from_xml).collect()),
        "dict" => {
            let pairs = element.children.array_windows().filter(|[key, value]| key.is("key") && !value.is("key"));
            Value::Object(pairs.map(|[key, value]| Member::new(key.text.as_str(), from_xml(value))).collect())
        }
        flag @ ("true" | "false") => Value::Bool(flag == "true"),
        _ => Value::untyped(element.text.trim()),
    }
}

pub fn parse_binary(bytes: &[u8]) -> Result<Value, Cause> {
    let invalid = |error| Cause::corrupt(format!("it is not a valid binary plist: {error}")).with_source(error);
    plist::from_bytes(bytes).map(|Bounded(root)| root).map_err(invalid)
}

struct Bounded(Value);

impl<'de> Deserialize<'de> for Bounded {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        visitor::build(parser, MAX_BINARY_TREE_BYTES).map(Self)
    }
}
