//! Reads Apple's property lists, which are XML or binary.

use super::tree::{Member, Value};
use super::xml::Element;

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

#[cfg(feature = "engines")]
pub fn parse_binary(bytes: &[u8]) -> Result<Value, crate::error::Cause> {
    use serde_core::de::{Deserialize, Deserializer};

    use crate::error::Cause;

    /// A binary list may use one object many times, so a small file can describe a vast tree. This holds 100,000
    /// frames.
    const MAX_TREE_BYTES: u64 = 96 << 20;

    struct Bounded(Value);

    impl<'de> Deserialize<'de> for Bounded {
        fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
            super::visitor::build(parser, MAX_TREE_BYTES).map(Self)
        }
    }

    let invalid = |error| Cause::corrupt(format!("it is not a valid binary plist: {error}")).with_source(error);
    plist::from_bytes(bytes).map(|Bounded(root)| root).map_err(invalid)
}
