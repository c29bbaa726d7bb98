//! Parses the first document of a YAML file. Scalars stay text, and aliases are not expanded.

use saphyr_parser::{Event, Parser};

use super::decode::check_nesting;
use super::tree::{Member, Value};
use crate::error::Cause;

pub fn parse(text: &str) -> Result<Value, Cause> {
    // The items of each open sequence, or the keys and values of each open mapping.
    let mut open: Vec<Vec<Value>> = Vec::new();
    for event in Parser::new_from_str(text) {
        let invalid = |error| Cause::corrupt(format!("it is not valid YAML: {error}")).with_source(error);
        let value = match event.map_err(invalid)?.0 {
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                open.push(Vec::new());
                check_nesting(open.len())?;
                continue;
            }
            Event::SequenceEnd => Value::List(open.pop().unwrap_or_default()),
            Event::MappingEnd => mapping(open.pop().unwrap_or_default()),
            // The parser gives an empty value as "~".
            Event::Scalar(text, ..) if text != "~" => Value::untyped(text),
            Event::Scalar(..) | Event::Alias(_) => Value::Null,
            _ => continue,
        };
        match open.last_mut() {
            Some(parent) => parent.push(value),
            None => return Ok(value),
        }
    }
    Ok(Value::Null)
}

fn mapping(keys_and_values: Vec<Value>) -> Value {
    let mut items = keys_and_values.into_iter();
    let pairs = std::iter::from_fn(|| items.next().zip(items.next()));
    let members = pairs.filter_map(|(key, value)| Some(Member::new(key.read::<&str>("a key").ok()?, value)));
    Value::Object(members.collect())
}
