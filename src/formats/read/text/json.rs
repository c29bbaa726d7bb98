//! A JSON tree that keeps key order and duplicate keys, and accepts loose spellings such as numbers in strings.

use std::fmt;

use serde_core::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use super::decode;
use crate::error::Cause;
use crate::formats::files::TRUNCATED;

/// serde_json's own recursion limit, for the error message.
const MAX_DEPTH: usize = 127;

#[derive(Debug)]
pub enum Json {
    Null,
    Bool(bool),
    /// Kept apart from other numbers, since durations in nanoseconds need all 64 bits.
    Integer(u64),
    Number(f64),
    Text(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

/// A type that a JSON value can be converted to.
pub trait FromJson<'a>: Sized {
    const EXPECTED: &'static str;

    fn from_json(value: &'a Json) -> Option<Self>;
}

impl Json {
    pub fn parse(text: &str) -> Result<Self, Cause> {
        serde_json::from_str(text).map_err(|error| {
            let cause = match error.to_string() {
                _ if error.is_eof() => Cause::corrupt(TRUNCATED),
                message if message.starts_with("recursion") => {
                    Cause::past_limit(format!("it nests deeper than the limit of {MAX_DEPTH}"))
                }
                message => Cause::corrupt(format!("it is not valid JSON: {message}")),
            };
            cause.with_source(error)
        })
    }

    /// The value of a key in any letter case, unless it is null.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let found = self.entries().iter().find(|(name, _)| name.trim().eq_ignore_ascii_case(key));
        found.map(|(_, value)| value).filter(|value| !matches!(value, Self::Null))
    }

    pub fn entries(&self) -> &[(String, Self)] {
        if let Self::Object(entries) = self { entries } else { &[] }
    }

    pub fn read<'a, T: FromJson<'a>>(&'a self, what: &str) -> Result<T, Cause> {
        T::from_json(self).ok_or_else(|| Cause::corrupt(format!("{what} is {self}, but must be {}", T::EXPECTED)))
    }

    pub fn optional<'a, T: FromJson<'a>>(&'a self, key: &str) -> Result<Option<T>, Cause> {
        self.get(key).map(|value| T::from_json(value).map_or_else(|| value.read(&format!("{key:?}")), Ok)).transpose()
    }

    pub fn required<'a, T: FromJson<'a>>(&'a self, key: &str) -> Result<T, Cause> {
        self.optional(key)?.ok_or_else(|| Cause::corrupt(format!("{key:?} is missing")))
    }

    /// The list at a key, or an empty one if the key is missing.
    pub fn list(&self, key: &str) -> Result<&[Self], Cause> {
        Ok(self.optional(key)?.unwrap_or_default())
    }
}

macro_rules! from_json {
    ($($kind:ty, $expected:literal, $value:ident => $read:expr;)+) => {
        $(impl<'a> FromJson<'a> for $kind {
            const EXPECTED: &'static str = $expected;

            fn from_json($value: &'a Json) -> Option<Self> {
                $read
            }
        })+
    };
}

from_json! {
    &'a Json, "an object", value => matches!(value, Json::Object(_)).then_some(value);
    &'a [Json], "a list", value => if let Json::List(items) = value { Some(items) } else { None };
    f64, "a number", value => match value {
        Json::Integer(integer) => Some(*integer as f64),
        Json::Number(number) => Some(*number),
        Json::Text(text) => decode::number(text),
        _ => None,
    };
    f32, "a number", value => f64::from_json(value).map(|number| number as f32).filter(|number| number.is_finite());
    i32, "a number of pixels", value => f64::from_json(value).and_then(decode::pixels);
    u64, "a whole number from 0", value => match value {
        Json::Integer(integer) => Some(*integer),
        _ => f64::from_json(value).filter(|number| *number >= 0.0 && number.fract() == 0.0).map(|number| number as u64),
    };
    u32, "a whole number from 0 to 4294967295", value => u64::from_json(value)?.try_into().ok();
    usize, "a whole number from 0", value => u64::from_json(value)?.try_into().ok();
    bool, "true or false", value => match value {
        Json::Bool(flag) => Some(*flag),
        Json::Text(text) => decode::boolean(text),
        _ => u64::from_json(value).filter(|number| *number <= 1).map(|number| number == 1),
    };
    String, "text", value => match value {
        Json::Text(text) => Some(text.clone()),
        Json::Integer(_) | Json::Number(_) => Some(value.to_string()),
        _ => None,
    };
}

/// The short form in which error messages quote a value.
impl fmt::Display for Json {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => write!(out, "null"),
            Self::Bool(flag) => write!(out, "{flag}"),
            Self::Integer(integer) => write!(out, "{integer}"),
            Self::Number(number) => write!(out, "{number:?}"),
            Self::Text(text) => write!(out, "\"{text:.40}\""),
            Self::List(_) => write!(out, "a list"),
            Self::Object(_) => write!(out, "an object"),
        }
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(JsonVisitor)
    }
}

struct JsonVisitor;

impl<'de> Visitor<'de> for JsonVisitor {
    type Value = Json;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Json, E> {
        Ok(Json::Bool(flag))
    }

    fn visit_u64<E>(self, integer: u64) -> Result<Json, E> {
        Ok(Json::Integer(integer))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Json, E> {
        Ok(Json::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Json, E> {
        Ok(Json::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json, E> {
        Ok(Json::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Json, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Json::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Json, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose()).collect::<Result<_, _>>().map(Json::Object)
    }
}
