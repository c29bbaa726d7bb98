//! Finding the parts of a skeleton by name.

use std::collections::HashMap;

use crate::error::{Error, Result, require};

/// An error message lists no more names than this.
const MAX_LISTED: usize = 30;

/// The names of one kind of part, in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Names {
    kind: &'static str,
    list: Vec<String>,
    indices: HashMap<String, usize>,
}

impl Names {
    pub fn new<'a>(kind: &'static str, names: impl IntoIterator<Item = &'a String>) -> Result<Self> {
        let mut known = Self { kind, ..Self::default() };
        for name in names {
            require!(!known.contains(name), "there is more than one {kind} {name:?}");
            known.find_or_add(name);
        }
        Ok(known)
    }

    /// The index of a name, which is added if it is new.
    pub fn find_or_add(&mut self, name: &str) -> usize {
        if let Some(&index) = self.indices.get(name) {
            return index;
        }
        let index = self.list.len();
        self.indices.insert(name.to_owned(), index);
        self.list.push(name.to_owned());
        index
    }

    pub fn contains(&self, name: &str) -> bool {
        self.indices.contains_key(name)
    }

    pub fn find(&self, name: &str) -> Result<usize> {
        self.indices.get(name).copied().ok_or_else(|| {
            let listed = if self.list.is_empty() { "none".to_owned() } else { self.listed() };
            Error::invalid(format!("there is no {} {name:?}; there are: {listed}", self.kind))
        })
    }

    fn listed(&self) -> String {
        let more = if self.list.len() > MAX_LISTED { " and more" } else { "" };
        self.list[..self.list.len().min(MAX_LISTED)].join(", ") + more
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.list.iter().map(String::as_str)
    }

    pub fn list(&self) -> &[String] {
        &self.list
    }
}

/// Prefixes an error with the part that it is about.
pub(super) fn with_context<T>(kind: &str, name: &str, result: Result<T>) -> Result<T> {
    result.map_err(|error| error.prefixed(format_args!("the {kind} {name:?}: ")))
}
