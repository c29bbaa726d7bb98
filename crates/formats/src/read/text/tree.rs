//! The tree of values that JSON, XML attributes, plists, YAML and libGDX's entries are all read into.
//!
//! It keeps key order and duplicate keys, and accepts loose spellings such as numbers in strings. An optional value of
//! the wrong type counts as missing, and is remembered so that [`Value::visit_mistyped`] can warn of it.

use std::cell::Cell;
use std::fmt;
use std::time::Duration;

use super::decode;
use crate::anim::Direction;
use crate::error::Cause;

#[derive(Debug)]
pub enum Value {
    Null,
    Bool(bool),
    /// Kept apart from other numbers, since durations in nanoseconds need all 64 bits.
    Integer(u64),
    Number(f64),
    Text(String),
    List(Vec<Value>),
    Object(Vec<Member>),
}

#[derive(Debug)]
pub struct Member {
    pub key: Box<str>,
    pub value: Value,
    /// What a reader expected, if the value was not that.
    expected: Cell<Option<&'static &'static str>>,
}

impl Member {
    pub fn new(key: impl Into<Box<str>>, value: Value) -> Self {
        Self { key: key.into(), value, expected: Cell::new(None) }
    }
}

/// A type that a value can be converted to.
pub trait FromValue<'a>: Sized {
    const EXPECTED: &'static str;

    fn from_value(value: &'a Value) -> Option<Self>;
}

impl Value {
    /// Text from a syntax that has no types, where a blank value is a missing one.
    pub fn untyped(text: impl Into<String> + AsRef<str>) -> Self {
        if text.as_ref().trim().is_empty() { Self::Null } else { Self::Text(text.into()) }
    }

    fn member(&self, key: &str) -> Option<&Member> {
        let found = self.members().iter().find(|member| member.key.trim().eq_ignore_ascii_case(key));
        found.filter(|member| !matches!(member.value, Self::Null))
    }

    /// The value of a key in any letter case, unless it is null.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.member(key).map(|member| &member.value)
    }

    pub fn members(&self) -> &[Member] {
        if let Self::Object(members) = self { members } else { &[] }
    }

    pub fn read<'a, T: FromValue<'a>>(&'a self, what: &str) -> Result<T, Cause> {
        T::from_value(self).ok_or_else(|| Cause::corrupt(format!("{what} is {self}, but must be {}", T::EXPECTED)))
    }

    /// A value that may be missing. One of the wrong type is left out with a warning.
    pub fn optional<'a, T: FromValue<'a>>(&'a self, key: &str) -> Option<T> {
        self.convert(key, &T::EXPECTED, T::from_value)
    }

    /// Like [`optional`](Self::optional), for a value of several parts. `expected` describes it in the warning.
    pub fn optional_with<'a, T>(
        &'a self,
        key: &str,
        expected: &'static &'static str,
        read: impl FnOnce(&'a Self) -> Result<T, Cause>,
    ) -> Option<T> {
        self.convert(key, expected, |value| read(value).ok())
    }

    fn convert<'a, T>(
        &'a self,
        key: &str,
        expected: &'static &'static str,
        read: impl FnOnce(&'a Self) -> Option<T>,
    ) -> Option<T> {
        let member = self.member(key)?;
        let value = read(&member.value);
        if value.is_none() {
            member.expected.set(Some(expected));
        }
        value
    }

    /// Like [`optional`](Self::optional), for a value whose loss is not worth a warning.
    pub fn hint<'a, T: FromValue<'a>>(&'a self, key: &str) -> Option<T> {
        T::from_value(self.get(key)?)
    }

    pub fn required<'a, T: FromValue<'a>>(&'a self, key: &str) -> Result<T, Cause> {
        let value = self.get(key).ok_or_else(|| Cause::corrupt(format!("{key:?} is missing")))?;
        match T::from_value(value) {
            Some(converted) => Ok(converted),
            None => value.read(&format!("{key:?}")),
        }
    }

    /// The list at a key, or an empty one if there is none.
    pub fn list(&self, key: &str) -> &[Self] {
        self.optional(key).unwrap_or_default()
    }

    /// Calls `warn` for each value that was left out for its type. `owner` names the entry that this value is in.
    pub fn visit_mistyped(&self, owner: &str, warn: &mut impl FnMut(String)) {
        let name = ["name", "filename"].into_iter().find_map(|key| self.hint::<&str>(key));
        let owner = name.unwrap_or(owner);
        if let Self::List(items) = self {
            for item in items {
                item.visit_mistyped(owner, warn);
            }
        }
        for Member { key, value, expected } in self.members() {
            if let Some(expected) = expected.take() {
                let place = if owner.is_empty() { String::new() } else { format!("in {owner:?}, ") };
                warn(format!("{place}{key:?} is {value}, but must be {expected}; that value is left out"));
            }
            match value {
                // Here the keys are the entries' names.
                Self::Object(frames) if key.eq_ignore_ascii_case("frames") => {
                    for frame in frames {
                        frame.value.visit_mistyped(&frame.key, warn);
                    }
                }
                _ => value.visit_mistyped(owner, warn),
            }
        }
    }
}

macro_rules! from_value {
    ($($kind:ty, $expected:literal, $value:ident => $read:expr;)+) => {
        $(impl<'a> FromValue<'a> for $kind {
            const EXPECTED: &'static str = $expected;

            fn from_value($value: &'a Value) -> Option<Self> {
                $read
            }
        })+
    };
}

from_value! {
    &'a Value, "an object", value => matches!(value, Value::Object(_)).then_some(value);
    &'a [Value], "a list", value => if let Value::List(items) = value { Some(items) } else { None };
    &'a str, "text", value => if let Value::Text(text) = value { Some(text) } else { None };
    f64, "a number", value => match value {
        Value::Integer(integer) => Some(*integer as f64),
        Value::Number(number) => Some(*number).filter(|number| number.is_finite()),
        Value::Text(text) => decode::number(text),
        _ => None,
    };
    f32, "a number", value => f64::from_value(value).map(|number| number as f32).filter(|number| number.is_finite());
    i32, "a number of pixels", value => f64::from_value(value).and_then(decode::pixels);
    u64, "a whole number from 0", value => match value {
        Value::Integer(integer) => Some(*integer),
        _ => f64::from_value(value).filter(|number| *number >= 0.0 && number.fract() == 0.0).map(|number| number as u64),
    };
    u32, "a whole number from 0 to 4294967295", value => u64::from_value(value)?.try_into().ok();
    usize, "a whole number from 0", value => u64::from_value(value)?.try_into().ok();
    bool, "true or false", value => match value {
        Value::Bool(flag) => Some(*flag),
        Value::Text(text) => decode::boolean(text),
        _ => u64::from_value(value).filter(|number| *number <= 1).map(|number| number == 1),
    };
    String, "text", value => match value {
        Value::Text(text) => Some(text.clone()),
        Value::Integer(_) | Value::Number(_) => Some(value.to_string()),
        _ => None,
    };
    Direction, "forward, reverse, pingpong or pingpong_reverse", value => {
        match <&str>::from_value(value)?.to_ascii_lowercase().replace(['_', '-', ' '], "").as_str() {
            "" | "forward" => Some(Direction::Forward),
            "reverse" => Some(Direction::Reverse),
            "pingpong" => Some(Direction::PingPong),
            "pingpongreverse" => Some(Direction::PingPongReverse),
            _ => None,
        }
    };
    Duration, "a number of milliseconds from 0", value => {
        f64::from_value(value).filter(|ms| *ms >= 0.0).map(|ms| Duration::from_nanos((ms * 1e6).round() as u64))
    };
    [f64; 2], "2 numbers", value => comma_separated(value, Some);
    [i32; 2], "2 numbers", value => comma_separated(value, decode::pixels);
    [i32; 4], "4 numbers", value => comma_separated(value, decode::pixels);
}

/// Numbers in text such as `1, 2` or `{{1,2},{3,4}}`.
fn comma_separated<T, const N: usize>(value: &Value, convert: fn(f64) -> Option<T>) -> Option<[T; N]> {
    let parts = <&str>::from_value(value)?.split(',').take(N + 1);
    let numbers = parts.map(|part| convert(decode::number(part.trim_matches(['{', '}', ' ']))?));
    numbers.collect::<Option<Vec<T>>>()?.try_into().ok()
}

/// The short form in which messages quote a value.
impl fmt::Display for Value {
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
