//! Builds a tree from any parser that speaks serde.

use std::cell::Cell;
use std::fmt;

use serde_core::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::decode::MAX_NESTING;
use super::tree::{Member, Value};

/// It is an error if the tree takes more than `max_bytes`.
pub(super) fn build<'de, D: Deserializer<'de>>(parser: D, max_bytes: u64) -> Result<Value, D::Error> {
    TreeVisitor { depth: 0, bytes_left: &Cell::new(max_bytes) }.deserialize(parser)
}

#[derive(Clone, Copy)]
struct TreeVisitor<'a> {
    depth: usize,
    bytes_left: &'a Cell<u64>,
}

impl TreeVisitor<'_> {
    fn spend<E: Error>(self, bytes: usize) -> Result<(), E> {
        match self.bytes_left.get().checked_sub(bytes as u64) {
            Some(left) if self.depth <= MAX_NESTING => {
                self.bytes_left.set(left);
                Ok(())
            }
            _ => Err(E::custom("it is too large or too deeply nested")),
        }
    }
}

impl<'de> DeserializeSeed<'de> for TreeVisitor<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Value, D::Error> {
        self.spend(size_of::<Member>())?;
        parser.deserialize_any(Self { depth: self.depth + 1, ..self })
    }
}

impl<'de> Visitor<'de> for TreeVisitor<'_> {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Value, E> {
        self.spend(bytes.len())?;
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Bool(flag))
    }

    fn visit_u64<E>(self, integer: u64) -> Result<Value, E> {
        Ok(Value::Integer(integer))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Number(number))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Value, E> {
        self.spend(text.len())?;
        Ok(Value::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let mut list = Vec::new();
        while let Some(item) = items.next_element_seed(self)? {
            list.push(item);
        }
        Ok(Value::List(list))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut members = Vec::new();
        while let Some(key) = entries.next_key::<Box<str>>()? {
            self.spend(key.len())?;
            members.push(Member::new(key, entries.next_value_seed(self)?));
        }
        Ok(Value::Object(members))
    }
}
