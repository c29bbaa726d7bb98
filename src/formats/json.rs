//! JSON that keeps the order of keys and their repeats, and is lenient about how values are spelt.

use std::fmt;

use serde_core::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use super::file::CUT_SHORT;
use super::text;

/// It is serde_json's own limit.
const MAX_DEPTH: usize = 127;

#[derive(Debug)]
pub(super) enum Json {
    Null,
    Bool(bool),
    /// Apart from other numbers, since nanoseconds need all 64 bits.
    Whole(u64),
    Number(f64),
    Text(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

/// A kind of value that a key may hold.
pub(super) trait FromJson<'a>: Sized {
    const EXPECTED: &'static str;

    fn from_json(value: &'a Json) -> Option<Self>;
}

impl Json {
    pub fn parse(text: &str) -> Result<Self, String> {
        serde_json::from_str(text).map_err(|cause| match cause.to_string() {
            _ if cause.is_eof() => CUT_SHORT.to_owned(),
            message if message.starts_with("recursion") => format!("it nests deeper than the limit of {MAX_DEPTH}"),
            message => format!("it is not valid JSON: {message}"),
        })
    }

    /// The value of a key in any letter case, unless it is null.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let found = self.entries().iter().find(|(known, _)| known.trim().eq_ignore_ascii_case(key));
        found.map(|(_, value)| value).filter(|value| !matches!(value, Self::Null))
    }

    pub fn entries(&self) -> &[(String, Self)] {
        if let Self::Object(entries) = self { entries } else { &[] }
    }

    pub fn read<'a, T: FromJson<'a>>(&'a self, what: &str) -> Result<T, String> {
        T::from_json(self).ok_or_else(|| format!("{what} is {self}, but must be {}", T::EXPECTED))
    }

    pub fn optional<'a, T: FromJson<'a>>(&'a self, key: &str) -> Result<Option<T>, String> {
        self.get(key).map(|value| T::from_json(value).map_or_else(|| value.read(&format!("{key:?}")), Ok)).transpose()
    }

    pub fn required<'a, T: FromJson<'a>>(&'a self, key: &str) -> Result<T, String> {
        self.optional(key)?.ok_or_else(|| format!("{key:?} is missing"))
    }

    /// The list at a key, which is empty if there is none.
    pub fn list(&self, key: &str) -> Result<&[Self], String> {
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
        Json::Whole(whole) => Some(*whole as f64),
        Json::Number(number) => Some(*number),
        Json::Text(text) => text::number(text),
        _ => None,
    };
    f32, "a number", value => f64::from_json(value).map(|number| number as f32).filter(|number| number.is_finite());
    i32, "a number of pixels", value => f64::from_json(value).and_then(text::pixels);
    u64, "a whole number from 0", value => match value {
        Json::Whole(whole) => Some(*whole),
        _ => f64::from_json(value).filter(|number| *number >= 0.0 && number.fract() == 0.0).map(|number| number as u64),
    };
    u32, "a whole number from 0 to 4294967295", value => u64::from_json(value)?.try_into().ok();
    usize, "a whole number from 0", value => u64::from_json(value)?.try_into().ok();
    bool, "true or false", value => match value {
        Json::Bool(flag) => Some(*flag),
        Json::Text(text) => text::boolean(text),
        _ => u64::from_json(value).filter(|number| *number <= 1).map(|number| number == 1),
    };
    String, "text", value => match value {
        Json::Text(text) => Some(text.clone()),
        Json::Whole(_) | Json::Number(_) => Some(value.to_string()),
        _ => None,
    };
}

/// How a message quotes a value.
impl fmt::Display for Json {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => write!(out, "null"),
            Self::Bool(flag) => write!(out, "{flag}"),
            Self::Whole(whole) => write!(out, "{whole}"),
            Self::Number(number) => write!(out, "{number:?}"),
            Self::Text(text) => write!(out, "\"{text:.40}\""),
            Self::List(_) => write!(out, "a list"),
            Self::Object(_) => write!(out, "an object"),
        }
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Builder)
    }
}

struct Builder;

impl<'de> Visitor<'de> for Builder {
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

    fn visit_u64<E>(self, whole: u64) -> Result<Json, E> {
        Ok(Json::Whole(whole))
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
